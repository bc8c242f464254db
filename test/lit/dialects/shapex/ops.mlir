// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      func @shapes(%arg0: index, %arg1: tensor<2x?xf32>) {
// CHECK-NEXT:   %0 = shapex.make_ranked_shape %arg0 : (index) -> !shapex.ranked_shape<[2,?]>
// CHECK-NEXT:   %rs2_3 = shapex.const_ranked_shape : !shapex.ranked_shape<[2,3]>
// CHECK-NEXT:   %1 = shapex.ranked_dim %0[1] : !shapex.ranked_shape<[2,?]> -> index
// CHECK-NEXT:   %2:2 = shapex.ranked_dims %0 : !shapex.ranked_shape<[2,?]> -> index, index
// CHECK-NEXT:   %3 = shapex.get_ranked_shape %arg1 : tensor<2x?xf32> -> !shapex.ranked_shape<[2,?]>
// CHECK-NEXT:   %4 = shapex.tie_shape %arg1, %0 : tensor<2x?xf32>, !shapex.ranked_shape<[2,?]>
// CHECK-NEXT:   return
func @shapes(%arg0: index, %arg1: tensor<2x?xf32>) {
  %0 = shapex.make_ranked_shape %arg0 : (index) -> !shapex.ranked_shape<[2,?]>
  %rs2_3 = shapex.const_ranked_shape : !shapex.ranked_shape<[2,3]>
  %1 = shapex.ranked_dim %0[1] : !shapex.ranked_shape<[2,?]> -> index
  %2:2 = shapex.ranked_dims %0 : !shapex.ranked_shape<[2,?]> -> index, index
  %3 = shapex.get_ranked_shape %arg1 : tensor<2x?xf32> -> !shapex.ranked_shape<[2,?]>
  %4 = shapex.tie_shape %arg1, %0 : tensor<2x?xf32>, !shapex.ranked_shape<[2,?]>
  return
}
