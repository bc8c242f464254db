// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @pad_of_pad
// CHECK:       %[[HIGH:.+]] = affine.apply #{{.+}}()[%arg2]
// CHECK-NEXT:  tensor.pad %arg0 low[3, 1] high[%[[HIGH]], 2]
// CHECK-NOT:   tensor.pad
func.func @pad_of_pad(%x: tensor<?x2xi8>, %c: i8, %n: index) -> tensor<?x5xi8> {
  %0 = tensor.pad %x low[1, 0] high[%n, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %c : i8
  } : tensor<?x2xi8> to tensor<?x4xi8>
  %1 = tensor.pad %0 low[2, 1] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %c : i8
  } : tensor<?x4xi8> to tensor<?x5xi8>
  return %1 : tensor<?x5xi8>
}

// Another scalar, a border that depends on the place, and `nofold` each keep two pads apart.
// CHECK-LABEL:   func.func @pads_that_differ
// CHECK-COUNT-4: tensor.pad
func.func @pads_that_differ(%x: tensor<2xindex>, %c: index, %d: index) -> tensor<6xindex> {
  %0 = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xindex> to tensor<3xindex>
  %1 = tensor.pad %0 low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %c : index
  } : tensor<3xindex> to tensor<4xindex>
  %2 = tensor.pad %1 low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %d : index
  } : tensor<4xindex> to tensor<5xindex>
  %3 = tensor.pad %2 nofold low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %d : index
  } : tensor<5xindex> to tensor<6xindex>
  return %3 : tensor<6xindex>
}

// CHECK-LABEL: func.func @rows_then_columns
// CHECK-NEXT:  %[[WINDOW:.+]] = tensor.extract_slice %arg0[2, 1] [3, 2] [1, 1]
// CHECK-NEXT:  tensor.pad %[[WINDOW]] low[0, 0] high[1, 2]
// CHECK-NOT:   tensor.pad
func.func @rows_then_columns(%x: tensor<6x6xi8>, %c: i8) -> tensor<4x4xi8> {
  %0 = tensor.extract_slice %x[2, 0] [3, 6] [1, 1] : tensor<6x6xi8> to tensor<3x6xi8>
  %1 = tensor.pad %0 low[0, 0] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %c : i8
  } : tensor<3x6xi8> to tensor<4x6xi8>
  %2 = tensor.extract_slice %1[0, 1] [4, 2] [1, 1] : tensor<4x6xi8> to tensor<4x2xi8>
  %3 = tensor.pad %2 low[0, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %c : i8
  } : tensor<4x2xi8> to tensor<4x4xi8>
  return %3 : tensor<4x4xi8>
}

// The second slice cuts into the axis that the first pad grew.
// CHECK-LABEL:   func.func @rows_twice
// CHECK-COUNT-2: tensor.pad
func.func @rows_twice(%x: tensor<6xi8>, %c: i8) -> tensor<4xi8> {
  %0 = tensor.extract_slice %x[2] [2] [1] : tensor<6xi8> to tensor<2xi8>
  %1 = tensor.pad %0 low[0] high[2] {
  ^bb0(%i: index):
    tensor.yield %c : i8
  } : tensor<2xi8> to tensor<4xi8>
  %2 = tensor.extract_slice %1[0] [3] [1] : tensor<4xi8> to tensor<3xi8>
  %3 = tensor.pad %2 low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %c : i8
  } : tensor<3xi8> to tensor<4xi8>
  return %3 : tensor<4xi8>
}
