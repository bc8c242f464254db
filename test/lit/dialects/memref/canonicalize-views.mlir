// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @taken_apart_and_put_back
// CHECK:       memref.store %arg1, %arg0[%c1, %c1]
// CHECK-NEXT:  return %c3
func.func @taken_apart_and_put_back(%m: memref<?x3xi8>, %x: i8) -> index {
  %c1 = arith.constant 1 : index
  %vague = memref.cast %m : memref<?x3xi8> to memref<?x?xi8>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %vague : memref<?x?xi8> -> memref<i8>, index, index, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [%offset], sizes: [%sizes#0, %sizes#1], strides: [%strides#0, %strides#1] : memref<i8> to memref<?x?xi8, strided<[?, ?], offset: ?>>
  memref.store %x, %0[%c1, %c1] : memref<?x?xi8, strided<[?, ?], offset: ?>>
  return %strides#0 : index
}

// CHECK-LABEL: func.func @reinterpreted_twice
// CHECK:       %[[VIEW:.+]] = memref.reinterpret_cast %arg0 to offset: [5], sizes: [2], strides: [-2]
// CHECK-NEXT:  memref.load %[[VIEW]]
func.func @reinterpreted_twice(%m: memref<8xi8>) -> i8 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %back = arith.constant -2 : index
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [2, 3], strides: [3, 1] : memref<8xi8> to memref<2x3xi8, strided<[3, 1], offset: 1>>
  %1 = memref.reinterpret_cast %0 to offset: [5], sizes: [%c2], strides: [%back] : memref<2x3xi8, strided<[3, 1], offset: 1>> to memref<?xi8, strided<[?], offset: 5>>
  %2 = memref.load %1[%c1] : memref<?xi8, strided<[?], offset: 5>>
  return %2 : i8
}

// CHECK-LABEL: func.func @transposed_twice
// CHECK:       memref.transpose %arg0 (d0, d1, d2) -> (d1, d2, d0)
// CHECK-NEXT:  memref.load
func.func @transposed_twice(%m: memref<2x3x4xi8>) -> i8 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = memref.transpose %m (i, j, k) -> (j, i, k) : memref<2x3x4xi8> to memref<3x2x4xi8, strided<[4, 12, 1]>>
  %1 = memref.transpose %0 (i, j, k) -> (i, k, j) : memref<3x2x4xi8, strided<[4, 12, 1]>> to memref<3x4x2xi8, strided<[4, 1, 12]>>
  %2 = memref.load %1[%c2, %c2, %c1] : memref<3x4x2xi8, strided<[4, 1, 12]>>
  return %2 : i8
}

// CHECK-LABEL: func.func @static_views
// CHECK:       %[[WORDS:.+]] = memref.view %arg0[%c0][] : memref<8xi8> to memref<4xi16>
// CHECK-NEXT:  %[[SQUARE:.+]] = memref.expand_shape %[[WORDS]] {{.+}} into memref<2x2xi16>
// CHECK-NEXT:  memref.load %[[SQUARE]]
func.func @static_views(%m: memref<8xi8>) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %0 = memref.view %m[%c0][] : memref<8xi8> to memref<8xi8>
  %1 = memref.memory_space_cast %0 : memref<8xi8> to memref<8xi8, 1>
  %2 = memref.memory_space_cast %1 : memref<8xi8, 1> to memref<8xi8>
  %3 = memref.view %2[%c0][%c4] : memref<8xi8> to memref<?xi16>
  %4 = memref.expand_shape %3 [[0, 1]] output_shape [%c2, 2] : memref<?xi16> into memref<?x2xi16>
  %5 = memref.load %4[%c1, %c0] : memref<?x2xi16>
  return %5 : i16
}

// The size is read before the shape buffer changes.
// CHECK-LABEL: func.func @size_of_reshape
// CHECK:       memref.store %c6
// CHECK-NEXT:  %[[SIZE:.+]] = memref.load
// CHECK-NEXT:  memref.store %c0
// CHECK-NEXT:  return %[[SIZE]]
func.func @size_of_reshape(%m: memref<2x3xi8>) -> index {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %shape = memref.alloca() : memref<1xindex>
  memref.store %c6, %shape[%c0] : memref<1xindex>
  %0 = memref.reshape %m(%shape) : (memref<2x3xi8>, memref<1xindex>) -> memref<?xi8>
  memref.store %c0, %shape[%c0] : memref<1xindex>
  %1 = memref.dim %0, %c0 : memref<?xi8>
  return %1 : index
}

// Only the scope that frees something before its function ends is kept.
// CHECK-LABEL: func.func @scopes
// CHECK-NEXT:  memref.store
// CHECK-NEXT:  memref.alloca_scope
// CHECK-NOT:   memref.alloca_scope
func.func @scopes(%m: memref<i8>, %x: i8) {
  memref.alloca_scope {
    memref.store %x, %m[] : memref<i8>
  }
  memref.alloca_scope {
    %0 = memref.alloca() : memref<i8>
    memref.copy %m, %0 : memref<i8> to memref<i8>
  }
  memref.alloca_scope {
    %0 = memref.alloca() : memref<i8>
    memref.copy %m, %0 : memref<i8> to memref<i8>
  }
  return
}

memref.global "private" constant @sevens : memref<256xi8> = dense<7>

// CHECK-LABEL: func.func @any_element_of_a_splat
// CHECK:       return %c7_i8
func.func @any_element_of_a_splat(%i: index) -> i8 {
  %0 = memref.get_global @sevens : memref<256xi8>
  %1 = memref.load %0[%i] : memref<256xi8>
  return %1 : i8
}
