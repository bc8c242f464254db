// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// CHECK-LABEL: func.func @sizes
// CHECK-NEXT:  %[[FOUR:.+]] = arith.constant 4
// CHECK-NEXT:  return %arg0, %[[FOUR]]
func.func @sizes(%n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %buffer = memref.alloc(%n) : memref<?x4xf32>
  %vague = memref.cast %buffer : memref<?x4xf32> to memref<?x?xf32>
  %rows = memref.dim %vague, %c0 : memref<?x?xf32>
  %columns = memref.dim %vague, %c1 : memref<?x?xf32>
  return %rows, %columns : index, index
}

// CHECK-LABEL: func.func @constant_size
// CHECK:       %[[BUFFER:.+]] = memref.alloc() {alignment = 16 : i64} : memref<4xf32>
// CHECK-NEXT:  memref.copy %arg0, %[[BUFFER]]
// CHECK-NEXT:  memref.load %[[BUFFER]]
// CHECK-NEXT:  memref.dealloc %[[BUFFER]]
func.func @constant_size(%m: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %buffer = memref.alloc(%c4) {alignment = 16} : memref<?xf32>
  memref.copy %m, %buffer : memref<4xf32> to memref<?xf32>
  %x = memref.load %buffer[%c0] : memref<?xf32>
  memref.dealloc %buffer : memref<?xf32>
  return %x : f32
}

// CHECK-LABEL: func.func @nothing_to_observe
// CHECK-NEXT:  return
func.func @nothing_to_observe(%m: memref<4xf32>, %x: f32) {
  %buffer = memref.alloc() : memref<f32>
  memref.store %x, %buffer[] : memref<f32>
  memref.dealloc %buffer : memref<f32>
  %all = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32, strided<[1]>>
  memref.copy %m, %all : memref<4xf32> to memref<4xf32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @constant_view
// CHECK:       %[[VIEW:.+]] = memref.subview %arg0[2, 1] [2, 1] [2, 1] : memref<8x4xf32> to memref<2xf32, strided<[8], offset: 9>>
// CHECK-NEXT:  memref.store %arg1, %[[VIEW]]
func.func @constant_view(%m: memref<8x4xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %vague = memref.cast %m : memref<8x4xf32> to memref<?x?xf32>
  %view = memref.subview %vague[%c2, %c1] [%c2, 1] [%c2, 1] : memref<?x?xf32> to memref<?xf32, strided<[?], offset: ?>>
  memref.store %x, %view[%c1] : memref<?xf32, strided<[?], offset: ?>>
  return
}

// CHECK-LABEL: func.func @reshapes
// CHECK:       %[[FLAT:.+]] = memref.collapse_shape %arg0 {{.*}} into memref<32xf32>
// CHECK-NEXT:  memref.store %arg1, %[[FLAT]]
func.func @reshapes(%m: memref<8x4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %split = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 4, 4] : memref<8x4xf32> into memref<2x4x4xf32>
  %vague = memref.cast %split : memref<2x4x4xf32> to memref<?x4x4xf32>
  %flat = memref.collapse_shape %vague [[0, 1, 2]] : memref<?x4x4xf32> into memref<?xf32>
  memref.store %x, %flat[%c0] : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @weaker_alignment
// CHECK-NEXT:  memref.assume_alignment %arg0, 64
// CHECK-NEXT:  memref.load
func.func @weaker_alignment(%m: memref<f32>) -> f32 {
  %a = memref.assume_alignment %m, 64 : memref<f32>
  %b = memref.assume_alignment %a, 16 : memref<f32>
  %x = memref.load %b[] : memref<f32>
  return %x : f32
}
