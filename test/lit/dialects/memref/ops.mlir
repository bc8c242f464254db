// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK: memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 64 : i64}
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 64}
// CHECK: memref.global @scratch : memref<2xf32> = uninitialized
memref.global @scratch : memref<2xf32> = uninitialized
// CHECK: memref.global @elsewhere : memref<f32>
memref.global @elsewhere : memref<f32>

// CHECK-LABEL: func.func @buffers
func.func @buffers(%n: index) {
  // CHECK: %alloc = memref.alloc(%arg0) {alignment = 16 : i64} : memref<?xf32>
  %0 = memref.alloc(%n) {alignment = 16} : memref<?xf32>
  // CHECK: %alloca = memref.alloca()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
  %1 = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  // CHECK: %0 = memref.get_global @table : memref<2xi32>
  %2 = memref.get_global @table : memref<2xi32>
  // CHECK: %1 = memref.load %alloc[%arg0] {nontemporal = true} : memref<?xf32>
  %3 = memref.load %0[%n] {nontemporal = true} : memref<?xf32>
  // CHECK: memref.store %1, %alloc[%arg0] {alignment = 4 : i64} : memref<?xf32>
  memref.store %3, %0[%n] {alignment = 4} : memref<?xf32>
  // CHECK: memref.copy %alloc, %alloca : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  memref.copy %0, %1 : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  // CHECK: %dim = memref.dim %alloc, %arg0 : memref<?xf32>
  %4 = memref.dim %0, %n : memref<?xf32>
  // CHECK: %2 = memref.rank %alloc : memref<?xf32>
  %5 = memref.rank %0 : memref<?xf32>
  // CHECK: memref.dealloc %alloc : memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @views
func.func @views(%m: memref<8x4xf32>, %n: index) {
  // CHECK: %cast = memref.cast %arg0 : memref<8x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
  %0 = memref.cast %m : memref<8x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
  // CHECK: %cast_0 = memref.cast %arg0 : memref<8x4xf32> to memref<*xf32>
  %1 = memref.cast %m : memref<8x4xf32> to memref<*xf32>
  // CHECK: %subview = memref.subview %arg0[2, 1] [4, 1] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[4], offset: 9>>
  %2 = memref.subview %m[2, 1] [4, 1] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[4], offset: 9>>
  // CHECK: %subview_1 = memref.subview %arg0[%arg1, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, affine_map<(d0, d1)[s0] -> (d0 * 4 + s0 + d1)>>
  %3 = memref.subview %m[%n, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, affine_map<(i, j)[s] -> (i * 4 + s + j)>>
  // CHECK: %expand_shape = memref.expand_shape %subview {{\[}}[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[4], offset: 9>> into memref<2x2xf32, strided<[8, 4], offset: 9>>
  %4 = memref.expand_shape %2 [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[4], offset: 9>> into memref<2x2xf32, strided<[8, 4], offset: 9>>
  // CHECK: %collapse_shape = memref.collapse_shape %expand_shape {{\[}}[0, 1]] : memref<2x2xf32, strided<[8, 4], offset: 9>> into memref<4xf32, strided<[4], offset: 9>>
  %5 = memref.collapse_shape %4 [[0, 1]] : memref<2x2xf32, strided<[8, 4], offset: 9>> into memref<4xf32, strided<[4], offset: 9>>
  // CHECK: %assume_align = memref.assume_alignment %arg0, 32 : memref<8x4xf32>
  %6 = memref.assume_alignment %m, 32 : memref<8x4xf32>
  return
}

// CHECK:      func.func @layouts(%arg0: memref<?x4xf32>, %arg1: index, %arg2: memref<?xi8>, %arg3: memref<1xindex>) {
// CHECK-NEXT:   %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT:   %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%arg1], sizes: [2], strides: [3] : memref<f32> to memref<2xf32, strided<[3], offset: ?>>
// CHECK-NEXT:   %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<?x4xf32> -> index
// CHECK-NEXT:   %view = memref.view %arg2[%arg1][%arg1] : memref<?xi8> to memref<?x2xf32>
// CHECK-NEXT:   %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
// CHECK-NEXT:   %reshape = memref.reshape %arg0(%arg3) : (memref<?x4xf32>, memref<1xindex>) -> memref<?xf32>
// CHECK-NEXT:   %memspacecast = memref.memory_space_cast %arg0 : memref<?x4xf32> to memref<?x4xf32, 1>
// CHECK-NEXT:   return
func.func @layouts(%arg0: memref<?x4xf32>, %arg1: index, %arg2: memref<?xi8>, %arg3: memref<1xindex>) {
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [%arg1], sizes: [2], strides: [3] : memref<f32> to memref<2xf32, strided<[3], offset: ?>>
  %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<?x4xf32> -> index
  %view = memref.view %arg2[%arg1][%arg1] : memref<?xi8> to memref<?x2xf32>
  %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
  %reshape = memref.reshape %arg0(%arg3) : (memref<?x4xf32>, memref<1xindex>) -> memref<?xf32>
  %memspacecast = memref.memory_space_cast %arg0 : memref<?x4xf32> to memref<?x4xf32, 1>
  return
}

// CHECK:      func.func @atomics_and_scopes(%arg0: memref<?xf32>, %arg1: index, %arg2: f32) {
// CHECK-NEXT:   memref.prefetch %arg0[%arg1], write, locality<2>, data : memref<?xf32>
// CHECK-NEXT:   %0 = memref.atomic_rmw maxnumf %arg2, %arg0[%arg1] : (f32, memref<?xf32>) -> f32
// CHECK-NEXT:   %1 = memref.generic_atomic_rmw %arg0[%arg1] : memref<?xf32> {
// CHECK-NEXT:   ^bb0(%arg3: f32):
// CHECK-NEXT:     memref.atomic_yield %arg3 : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   %2 = memref.alloca_scope -> (f32) {
// CHECK-NEXT:     memref.alloca_scope.return %1 : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   %3 = memref.realloc %arg0(%arg1) : memref<?xf32> to memref<?xf32>
// CHECK-NEXT:   return
func.func @atomics_and_scopes(%arg0: memref<?xf32>, %arg1: index, %arg2: f32) {
  memref.prefetch %arg0[%arg1], write, locality<2>, data : memref<?xf32>
  %0 = memref.atomic_rmw maxnumf %arg2, %arg0[%arg1] : (f32, memref<?xf32>) -> f32
  %1 = memref.generic_atomic_rmw %arg0[%arg1] : memref<?xf32> {
  ^bb0(%arg3: f32):
    memref.atomic_yield %arg3 : f32
  }
  %2 = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %1 : f32
  }
  %3 = memref.realloc %arg0(%arg1) : memref<?xf32> to memref<?xf32>
  return
}
