// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// CHECK-LABEL: @dims_of_a_made_shape
// CHECK-NEXT:  %c2 = constant 2 : index
// CHECK-NEXT:  return %c2, %arg0
func @dims_of_a_made_shape(%n: index) -> (index, index) {
  %shape = shapex.make_ranked_shape %n : (index) -> !shapex.ranked_shape<[2,?]>
  %dims:2 = shapex.ranked_dims %shape : !shapex.ranked_shape<[2,?]> -> index, index
  return %dims#0, %dims#1 : index, index
}

// CHECK-LABEL: @taken_apart_and_made_again
// CHECK-NEXT:  %[[SHAPE:.+]] = shapex.get_ranked_shape %arg0
// CHECK-NEXT:  %[[TIED:.+]] = shapex.tie_shape %arg0, %[[SHAPE]]
// CHECK-NEXT:  return %[[TIED]], %[[SHAPE]]
func @taken_apart_and_made_again(%t: tensor<?xf32>) -> (tensor<?xf32>, !shapex.ranked_shape<[?]>) {
  %shape = shapex.get_ranked_shape %t : tensor<?xf32> -> !shapex.ranked_shape<[?]>
  %n = shapex.ranked_dim %shape[0] : !shapex.ranked_shape<[?]> -> index
  %same = shapex.make_ranked_shape %n : (index) -> !shapex.ranked_shape<[?]>
  %once = shapex.tie_shape %t, %same : tensor<?xf32>, !shapex.ranked_shape<[?]>
  %twice = shapex.tie_shape %once, %shape : tensor<?xf32>, !shapex.ranked_shape<[?]>
  %again = shapex.get_ranked_shape %twice : tensor<?xf32> -> !shapex.ranked_shape<[?]>
  return %twice, %again : tensor<?xf32>, !shapex.ranked_shape<[?]>
}

// CHECK-LABEL: @static
// CHECK-NEXT:  %rs4 = shapex.const_ranked_shape
// CHECK-NEXT:  return %arg0, %rs4
func @static(%t: tensor<4xf32>) -> (tensor<4xf32>, !shapex.ranked_shape<[4]>) {
  %shape = shapex.get_ranked_shape %t : tensor<4xf32> -> !shapex.ranked_shape<[4]>
  %tied = shapex.tie_shape %t, %shape : tensor<4xf32>, !shapex.ranked_shape<[4]>
  return %tied, %shape : tensor<4xf32>, !shapex.ranked_shape<[4]>
}
