// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      func.func @expectations(%arg0: i32, %arg1: tensor<2xi32>, %arg2: tensor<2xf32>, %arg3: !hal.device, %arg4: !hal.buffer_view) {
// CHECK-NEXT:   check.expect_true(%arg0) : i32
// CHECK-NEXT:   check.expect_false(%arg0) : i32
// CHECK-NEXT:   check.expect_all_true(%arg1) : tensor<2xi32>
// CHECK-NEXT:   check.expect_eq<%arg3>(%arg4, %arg4) : !hal.buffer_view
// CHECK-NEXT:   check.expect_eq_const(%arg1, dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
// CHECK-NEXT:   check.expect_almost_eq(%arg2, %arg2) : tensor<2xf32>
// CHECK-NEXT:   check.expect_almost_eq(%arg2, %arg2, atol 5.000000e-01) : tensor<2xf32>
// CHECK-NEXT:   check.expect_almost_eq_const(%arg2, dense<1.000000e+00> : tensor<2xf32>, atol 0.000000e+00, rtol 2.500000e-01) : tensor<2xf32>
// CHECK-NEXT:   return
func.func @expectations(%arg0: i32, %arg1: tensor<2xi32>, %arg2: tensor<2xf32>, %arg3: !hal.device, %arg4: !hal.buffer_view) {
  check.expect_true(%arg0) : i32
  check.expect_false(%arg0) : i32
  check.expect_all_true(%arg1) : tensor<2xi32>
  check.expect_eq<%arg3>(%arg4, %arg4) : !hal.buffer_view
  check.expect_eq_const(%arg1, dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
  check.expect_almost_eq(%arg2, %arg2) : tensor<2xf32>
  check.expect_almost_eq(%arg2, %arg2, atol 5.000000e-01) : tensor<2xf32>
  check.expect_almost_eq_const(%arg2, dense<1.000000e+00> : tensor<2xf32>, atol 0.000000e+00, rtol 2.500000e-01) : tensor<2xf32>
  return
}
