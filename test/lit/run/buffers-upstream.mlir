// REQUIRES: mlir-runner
// RUN: %python %S/../lowering/Inputs/agree.py %s %s | filecheck %s

// Each function gives the same outputs in dimopt-run and when LLVM compiles it.

// CHECK: @metadata_of_a_view agrees
// inputs: 5x6xf32
func.func @metadata_of_a_view(%m: memref<?x?xf32>) -> (index, index, index, f32) {
  %part = memref.subview %m[1, 2] [2, 2] [2, 3] : memref<?x?xf32> to memref<2x2xf32, strided<[?, 3], offset: ?>>
  %turned = memref.transpose %part (i, j) -> (j, i) : memref<2x2xf32, strided<[?, 3], offset: ?>> to memref<2x2xf32, strided<[3, ?], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %turned
      : memref<2x2xf32, strided<[3, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
  %column = memref.reinterpret_cast %base to offset: [%offset], sizes: [2], strides: [%strides#1]
      : memref<f32> to memref<2xf32, strided<[?], offset: ?>>
  %c1 = arith.constant 1 : index
  %x = memref.load %column[%c1] : memref<2xf32, strided<[?], offset: ?>>
  memref.store %x, %base[] : memref<f32>
  return %offset, %strides#0, %strides#1, %x : index, index, index, f32
}

// CHECK: @bytes_as_words agrees
// inputs: 24xi8
func.func @bytes_as_words(%bytes: memref<24xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %words = memref.view %bytes[%c8][%c2] : memref<24xi8> to memref<?x2xi32>
  %x = memref.load %words[%c1, %c0] : memref<?x2xi32>
  memref.store %x, %words[%c0, %c1] : memref<?x2xi32>
  return %x : i32
}

// CHECK: @reshape_in_a_scope agrees
// inputs: 2x6xf32
func.func @reshape_in_a_scope(%m: memref<2x6xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %x = memref.alloca_scope -> (f32) {
    %shape = memref.alloca() : memref<2xindex>
    memref.store %c4, %shape[%c0] : memref<2xindex>
    memref.store %c3, %shape[%c1] : memref<2xindex>
    %r = memref.reshape %m(%shape) : (memref<2x6xf32>, memref<2xindex>) -> memref<?x?xf32>
    memref.prefetch %r[%c3, %c1], read, locality<1>, data : memref<?x?xf32>
    %found = memref.load %r[%c3, %c1] : memref<?x?xf32>
    memref.alloca_scope.return %found : f32
  }
  return %x : f32
}

// CHECK: @atomics agrees
// inputs: 3xi32 i32=-5
func.func @atomics(%m: memref<3xi32>, %v: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.atomic_rmw addi %v, %m[%c0] : (i32, memref<3xi32>) -> i32
  %b = memref.atomic_rmw maxu %v, %m[%c1] : (i32, memref<3xi32>) -> i32
  %c = memref.atomic_rmw assign %a, %m[%c2] : (i32, memref<3xi32>) -> i32
  %d = memref.generic_atomic_rmw %m[%c0] : memref<3xi32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %v : i32
    memref.atomic_yield %new : i32
  }
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK: @through_tensors agrees
// inputs: 4xf32 4xf32
func.func @through_tensors(%source: memref<?xf32>, %target: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %t = bufferization.to_tensor %source restrict : memref<?xf32> to tensor<?xf32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %changed = tensor.insert %one into %copy[%c0] : tensor<?xf32>
  bufferization.materialize_in_destination %changed in writable %target : (tensor<?xf32>, memref<?xf32>) -> ()
  %buffer = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %first = memref.load %buffer[%c0] : memref<?xf32>
  return %first : f32
}

// CHECK: @grows agrees
// inputs: 2xf32
func.func @grows(%m: memref<2xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %twin = bufferization.clone %m : memref<2xf32> to memref<2xf32>
  %longer = memref.realloc %twin(%c9) : memref<2xf32> to memref<?xf32>
  %x = memref.load %longer[%c1] : memref<?xf32>
  return %x : f32
}

// CHECK: @ownership agrees
// inputs: 2xf32
func.func @ownership(%m: memref<2xf32>) -> (i32, i32) {
  %true = arith.constant true
  %new = memref.alloc() : memref<2xf32>
  %alias = memref.cast %new : memref<2xf32> to memref<?xf32>
  %owned:2 = bufferization.dealloc (%new : memref<2xf32>) if (%true) retain (%alias, %m : memref<?xf32>, memref<2xf32>)
  %a = arith.extui %owned#0 : i1 to i32
  %b = arith.extui %owned#1 : i1 to i32
  return %a, %b : i32, i32
}
