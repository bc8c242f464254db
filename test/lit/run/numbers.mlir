// RUN: not dimopt-run %s 2>/dev/null | filecheck %s

// The small floats have no infinity, no -0 or no NaN. Rounding must not step onto what they lack.
// CHECK: PASS @directed_rounding
func.func @directed_rounding() {
  %x = util.unfoldable_constant dense<[-0.0009, -0.0001, 1000.0, 1.0625]> : tensor<4xf32>
  %0 = arith.truncf %x toward_zero : tensor<4xf32> to tensor<4xf8E4M3FNUZ>
  check.expect_eq_const(%0, dense<[0.0, 0.0, 240.0, 1.0]> : tensor<4xf8E4M3FNUZ>) : tensor<4xf8E4M3FNUZ>
  %1 = arith.truncf %x downward : tensor<4xf32> to tensor<4xf8E4M3FN>
  check.expect_eq_const(%1, dense<[0x81, 0x81, 448.0, 1.0]> : tensor<4xf8E4M3FN>) : tensor<4xf8E4M3FN>
  %2 = arith.truncf %x upward : tensor<4xf32> to tensor<4xf4E2M1FN>
  check.expect_eq_const(%2, dense<[-0.0, -0.0, 6.0, 1.5]> : tensor<4xf4E2M1FN>) : tensor<4xf4E2M1FN>
  %3 = arith.truncf %x to_nearest_away : tensor<4xf32> to tensor<4xf8E4M3>
  check.expect_eq_const(%3, dense<[-0.0, -0.0, 0x78, 1.125]> : tensor<4xf8E4M3>) : tensor<4xf8E4M3>
  return
}

// CHECK: PASS @exponent_only
func.func @exponent_only() {
  %x = util.unfoldable_constant dense<[0.875, 3.0, 0.5]> : tensor<3xf32>
  %0 = arith.truncf %x : tensor<3xf32> to tensor<3xf8E8M0FNU>
  check.expect_eq_const(%0, dense<[0.5, 2.0, 0.5]> : tensor<3xf8E8M0FNU>) : tensor<3xf8E8M0FNU>
  %1 = arith.truncf %x upward : tensor<3xf32> to tensor<3xf8E8M0FNU>
  check.expect_eq_const(%1, dense<[1.0, 4.0, 0.5]> : tensor<3xf8E8M0FNU>) : tensor<3xf8E8M0FNU>
  return
}

// The product is not rounded, so it neither overflows nor underflows.
// CHECK: PASS @fused_at_the_ends
func.func @fused_at_the_ends() {
  %a = util.unfoldable_constant dense<[1.0e308, 1.0e308, 1.0e308, -1.0e-300]> : tensor<4xf64>
  %b = util.unfoldable_constant dense<[2.0, 2.0, 2.0, 1.0e-300]> : tensor<4xf64>
  %c = util.unfoldable_constant dense<[-1.0e308, 0xFFF0000000000000, 1.0, 0.0]> : tensor<4xf64>
  %r = math.fma %a, %b, %c : tensor<4xf64>
  check.expect_eq_const(%r, dense<[1.0e308, 0xFFF0000000000000, 0x7FF0000000000000, -0.0]> : tensor<4xf64>) : tensor<4xf64>
  return
}

// CHECK: FAIL @signed_zero
func.func @signed_zero() {
  %z = util.unfoldable_constant dense<-0.0> : tensor<1xf32>
  check.expect_eq_const(%z, dense<0.0> : tensor<1xf32>) : tensor<1xf32>
  return
}

// An i1 takes a byte, unless the shapes say that eight share one.
// CHECK: PASS @booleans
func.func @booleans() {
  %mask = util.unfoldable_constant dense<[1, 0, 1, 1, 0, 0, 0, 0]> : tensor<8xi1>
  %bytes = flow.tensor.bitcast %mask : tensor<8xi1> -> tensor<8xi8>
  check.expect_eq_const(%bytes, dense<[1, 0, 1, 1, 0, 0, 0, 0]> : tensor<8xi8>) : tensor<8xi8>
  %packed = flow.tensor.bitcast %mask : tensor<8xi1> -> tensor<1xi8>
  check.expect_eq_const(%packed, dense<13> : tensor<1xi8>) : tensor<1xi8>
  return
}

// The last arguments of a launch are the cluster's id and the number of clusters.
// CHECK: PASS @clusters
func.func @clusters() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %seen = memref.alloc() : memref<6xindex>
  gpu.launch clusters(%cx, %cy, %cz) in (%nx = %c2, %ny = %c1, %nz = %c1)
             blocks(%bx, %by, %bz) in (%gx = %c6, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %sum = arith.addi %cx, %nx : index
    memref.store %sum, %seen[%bx] : memref<6xindex>
    gpu.terminator
  }
  %t = bufferization.to_tensor %seen : memref<6xindex> to tensor<6xindex>
  check.expect_eq_const(%t, dense<[3, 3, 4, 4, 5, 5]> : tensor<6xindex>) : tensor<6xindex>
  return
}
