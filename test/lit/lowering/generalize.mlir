// RUN: dimopt %s --linalg-generalize-named-ops --check-each --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func.func @pooling
// CHECK:      linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1 * 2 + d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>,
// CHECK-SAME:   iterator_types = ["parallel", "parallel", "parallel", "reduction"]} {{.*}} attrs = {note}
// CHECK:        %[[WIDE:.+]] = arith.extui %in : i8 to i32
// CHECK-NEXT:   arith.maxui %out, %[[WIDE]]
func.func @pooling(%image: tensor<1x4x2xi8>, %window: tensor<2xi8>, %out: tensor<1x2x2xi32>) -> tensor<1x2x2xi32> {
  %0 = linalg.pooling_nwc_max_unsigned {note, strides = dense<2> : vector<1xi64>}
      ins(%image, %window : tensor<1x4x2xi8>, tensor<2xi8>) outs(%out : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  return %0 : tensor<1x2x2xi32>
}

// CHECK-LABEL: func.func @written_body
// CHECK: linalg.generic {{.*}} iterator_types = ["reduction", "parallel"]} ins(%arg0 : memref<2x3xf32>)
// CHECK:   arith.subf %out, %in
// CHECK: linalg.softmax
func.func @written_body(%a: memref<2x3xf32>, %out: memref<3xf32>) {
  linalg.reduce { arith.subf } ins(%a : memref<2x3xf32>) outs(%out : memref<3xf32>) dimensions = [0]
  linalg.softmax dimension(0) ins(%out : memref<3xf32>) outs(%out : memref<3xf32>)
  return
}
