// RUN: dimopt %s --canonicalize --lower-affine | filecheck %s

// The sizes contradict the source's, so no cast could bring them together.
// CHECK-LABEL: func.func @impossible_expansion
// CHECK:       tensor.expand_shape {{.*}} into tensor<?x2xf32>
func.func @impossible_expansion(%t: tensor<6xf32>) -> tensor<?x2xf32> {
  %vague = tensor.cast %t : tensor<6xf32> to tensor<?xf32>
  %r = tensor.expand_shape %vague [[0, 1]] output_shape [0, 2] : tensor<?xf32> into tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// CHECK-LABEL: func.func @yield_of_an_unknown_op
// CHECK:       affine.yield
func.func @yield_of_an_unknown_op() {
  "other.loop"() ({
    affine.yield
  }) : () -> ()
  return
}

// Only mlir24 would take the two casts as one.
// CHECK-LABEL:   func.func @stride_of_a_unit_axis
// CHECK-COUNT-2: memref.cast
func.func @stride_of_a_unit_axis(%m: memref<1x4xf32>) -> memref<1x4xf32, strided<[5, 1]>> {
  %0 = memref.cast %m : memref<1x4xf32> to memref<1x4xf32, strided<[?, 1]>>
  %1 = memref.cast %0 : memref<1x4xf32, strided<[?, 1]>> to memref<1x4xf32, strided<[5, 1]>>
  return %1 : memref<1x4xf32, strided<[5, 1]>>
}

// No arith.constant is a ui8.
// CHECK-LABEL: func.func @unsigned_element
// CHECK:       tensor.extract
func.func @unsigned_element() -> ui8 {
  %0 = arith.constant dense<3> : tensor<ui8>
  %1 = tensor.extract %0[] : tensor<ui8>
  return %1 : ui8
}
