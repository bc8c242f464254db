// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// CHECK-LABEL: func.func @round_trips
// CHECK-NEXT:  return %arg0, %arg0
func.func @round_trips(%t: tensor<?x4xf32>) -> (tensor<?x4xf32>, tensor<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x4xf32>
  %split = tensor.expand_shape %t [[0], [1, 2]] output_shape [%n, 2, 2] : tensor<?x4xf32> into tensor<?x2x2xf32>
  %a = tensor.collapse_shape %split [[0], [1, 2]] : tensor<?x2x2xf32> into tensor<?x4xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %b = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %a, %b : tensor<?x4xf32>, tensor<?x4xf32>
}

// With two unknown sizes in a group, equal types are not enough.
// CHECK-LABEL: func.func @two_unknowns
// CHECK:       %[[SWAPPED:.+]] = tensor.expand_shape
// CHECK-NEXT:  return %arg0, %[[SWAPPED]]
func.func @two_unknowns(%t: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %t, %c0 : tensor<?x?xf32>
  %n = tensor.dim %t, %c1 : tensor<?x?xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %same = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  %swapped = tensor.expand_shape %flat [[0, 1]] output_shape [%n, %m] : tensor<?xf32> into tensor<?x?xf32>
  return %same, %swapped : tensor<?x?xf32>, tensor<?x?xf32>
}

// The types could be cast to each other, but the rows differ.
// CHECK-LABEL: func.func @regrouped
// CHECK:       tensor.collapse_shape
// CHECK:       tensor.expand_shape
func.func @regrouped(%t: tensor<?x2xf32>) -> tensor<2x?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x2xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

// CHECK-LABEL: func.func @pairs_become_one
// CHECK-NEXT:  tensor.collapse_shape %arg0 {{.}}[0, 1, 2]]
// CHECK-NEXT:  tensor.expand_shape %arg0 {{.}}[0], [1], [2, 3, 4]] output_shape [2, 3, 2, 2, 2]
// CHECK-NEXT:  tensor.expand_shape %arg0 {{.}}[0], [1], [2, 3]] output_shape [2, 3, 4, 2]
// CHECK-NEXT:  tensor.collapse_shape %arg0 {{.}}[0], [1, 2]]
// CHECK-NEXT:  return
func.func @pairs_become_one(%t: tensor<2x3x8xf32>) -> (tensor<48xf32>, tensor<2x3x2x2x2xf32>, tensor<2x3x4x2xf32>, tensor<2x24xf32>) {
  %rows = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x8xf32> into tensor<6x8xf32>
  %flat = tensor.collapse_shape %rows [[0, 1]] : tensor<6x8xf32> into tensor<48xf32>
  %halves = tensor.expand_shape %t [[0], [1], [2, 3]] output_shape [2, 3, 2, 4] : tensor<2x3x8xf32> into tensor<2x3x2x4xf32>
  %fine = tensor.expand_shape %halves [[0], [1], [2], [3, 4]] output_shape [2, 3, 2, 2, 2] : tensor<2x3x2x4xf32> into tensor<2x3x2x2x2xf32>
  %coarser = tensor.collapse_shape %fine [[0], [1], [2, 3], [4]] : tensor<2x3x2x2x2xf32> into tensor<2x3x4x2xf32>
  %planes = tensor.expand_shape %flat [[0, 1]] output_shape [2, 24] : tensor<48xf32> into tensor<2x24xf32>
  return %flat, %fine, %coarser, %planes : tensor<48xf32>, tensor<2x3x2x2x2xf32>, tensor<2x3x4x2xf32>, tensor<2x24xf32>
}

// CHECK-LABEL: func.func @casts_move_after
// CHECK-NEXT:  tensor.collapse_shape %arg0 {{.*}} into tensor<24xf32>
// CHECK-NEXT:  tensor.cast
// CHECK-NEXT:  tensor.expand_shape %arg0 {{.*}} output_shape [3, 2, 4]
// CHECK-NEXT:  tensor.cast
func.func @casts_move_after(%t: tensor<6x4xf32>) -> (tensor<?xf32>, tensor<?x2x4xf32>) {
  %c3 = arith.constant 3 : index
  %vague = tensor.cast %t : tensor<6x4xf32> to tensor<?x4xf32>
  %flat = tensor.collapse_shape %vague [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %split = tensor.expand_shape %vague [[0, 1], [2]] output_shape [%c3, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
  return %flat, %split : tensor<?xf32>, tensor<?x2x4xf32>
}

// CHECK-LABEL: func.func @reshaped_contents
// CHECK-NEXT:  arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
// CHECK-NEXT:  tensor.splat %arg0 : tensor<2x2xi32>
// CHECK-NEXT:  return
func.func @reshaped_contents(%x: i32) -> (tensor<4xi32>, tensor<2x2xi32>) {
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %flat = tensor.collapse_shape %table [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %splat = tensor.splat %x : tensor<4xi32>
  %square = tensor.expand_shape %splat [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  return %flat, %square : tensor<4xi32>, tensor<2x2xi32>
}

// CHECK-LABEL: func.func @reshape_and_back
// CHECK-NEXT:  return %arg0
func.func @reshape_and_back(%t: tensor<6xf32>) -> tensor<6xf32> {
  %matrix = arith.constant dense<[2, 3]> : tensor<2xindex>
  %vector = arith.constant dense<6> : tensor<1xindex>
  %a = tensor.reshape %t(%matrix) : (tensor<6xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %b = tensor.reshape %a(%vector) : (tensor<?x?xf32>, tensor<1xindex>) -> tensor<6xf32>
  return %b : tensor<6xf32>
}
