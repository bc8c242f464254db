// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%i: index) {
  // expected-error @below {{incorrect number of dynamic sizes, has 1, expected 0}}
  memref.alloc(%i) : memref<4xf32>
  return
}

// -----

// expected-error @below {{'operandSegmentSizes' must be an i32 dense array}}
%0 = "memref.alloc"() <{operandSegmentSizes = array<i8: 0, 0>}> : () -> memref<f32>

// -----

func.func @holds_a_buffer() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  memref.global "private" @inner : memref<f32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{symbol operand count does not equal memref symbol count: expected 0, got 1}}
  memref.alloc()[%i] : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{symbol operand count does not equal memref symbol count: expected 2, got 0}}
  memref.alloc() : memref<4xf32, strided<[?], offset: ?>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is a power of two > 0}}
  memref.alloc() {alignment = 3} : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is a power of two > 0}}
  memref.alloc() {alignment = -4} : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x4xf32>) {
  // expected-error @below {{incorrect number of indices for load, expected 2 but got 1}}
  memref.load %m[%i] : memref<8x4xf32>
  return
}

// -----

func.func @f(%i: index, %x: f32, %m: memref<8x4xf32>) {
  // expected-error @below {{store index operand count not equal to memref rank}}
  memref.store %x, %m[%i] : memref<8x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>, %w: memref<?xf32>) {
  // expected-error @below {{requires the same shape for all operands}}
  memref.copy %m, %w : memref<8x4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{operand type 'memref<8x4xf32>' and result type 'memref<8x4xf32, strided<[5, 1]>>' are cast incompatible}}
  memref.cast %m : memref<8x4xf32> to memref<8x4xf32, strided<[5, 1]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{operand type 'memref<8x4xf32>' and result type 'memref<8x4xf32, 1>' are cast incompatible}}
  memref.cast %m : memref<8x4xf32> to memref<8x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x4xf32, strided<[4, 1], offset: 4>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x4xf32>'}}
  memref.subview %m[1, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x2xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x2xf32>'}}
  memref.subview %m[0, 0] [2, 2] [1, 1] : memref<8x4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x4xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x4xf32, strided<[4, 1], offset: ?>>'}}
  memref.subview %m[0, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, strided<[4, 1], offset: ?>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x4xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x4xf32, strided<[?, 1]>>'}}
  memref.subview %m[0, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, strided<[?, 1]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{different memory spaces specified for base memref type 'memref<8x4xf32>' and subview memref type 'memref<2x4xf32, 1>'}}
  memref.subview %m[0, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x4xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<3x4xf32>'}}
  memref.subview %m[0, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<3x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<1x1xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<1xf32, strided<[7]>>'}}
  memref.subview %m[0, 0] [1, 1] [1, 1] : memref<8x4xf32> to memref<1xf32, strided<[7]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<1x4xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<4xf32, strided<[4]>>'}}
  memref.subview %m[0, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[4]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected result type to be 'memref<1x4xf32, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<1x4xf32, strided<[9, 1]>>'}}
  memref.subview %m[0, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<1x4xf32, strided<[9, 1]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected expanded type to be 'memref<2x4x4xf32>' but found 'memref<2x4x4xf32, strided<[16, 4, 1]>>'}}
  memref.expand_shape %m [[0, 1], [2]] output_shape [2, 4, 4] : memref<8x4xf32> into memref<2x4x4xf32, strided<[16, 4, 1]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{invalid output shape provided at pos 0}}
  memref.expand_shape %m [[0, 1], [2]] output_shape [4, 2, 4] : memref<8x4xf32> into memref<2x4x4xf32>
  return
}

// -----

func.func @f(%w: memref<?xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 8}}
  memref.expand_shape %w [[0, 1]] output_shape [2, 4] : memref<?xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 32}}
  memref.collapse_shape %m [[0, 1]] : memref<8x4xf32> into memref<?xf32>
  return
}

// -----

func.func @f(%g: memref<8x4xf32, strided<[5, 1]>>) {
  // expected-error @below {{invalid source layout map or collapsing non-contiguous dims}}
  memref.collapse_shape %g [[0, 1]] : memref<8x4xf32, strided<[5, 1]>> into memref<32xf32, strided<[1]>>
  return
}

// -----

func.func @f(%g: memref<8x4xf32, strided<[5, 1]>>) {
  // expected-error @below {{expected expanded type to be 'memref<8x1x4x1xf32, strided<[5, 4, 1, 1]>>' but found 'memref<8x1x4x1xf32>'}}
  memref.expand_shape %g [[0], [1, 2, 3]] output_shape [8, 1, 4, 1] : memref<8x4xf32, strided<[5, 1]>> into memref<8x1x4x1xf32>
  return
}

// -----

func.func @f(%h: memref<1x?x1xf32, strided<[9, 3, 2]>>) {
  // expected-error @below {{expected collapsed type to be 'memref<?xf32, strided<[?]>>' but found 'memref<?xf32>'}}
  memref.collapse_shape %h [[0, 1, 2]] : memref<1x?x1xf32, strided<[9, 3, 2]>> into memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{alignment must be power of 2}}
  memref.assume_alignment %m, 3 : memref<8x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{alignment must be power of 2}}
  memref.assume_alignment %m, 0 : memref<8x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'none' does not reference a valid global memref}}
  memref.get_global @none : memref<4xf32>
  return
}

// -----

func.func @f(%w: memref<?xf32>, %q: memref<?xi32>) {
  // expected-error @below {{requires the same element type for all operands}}
  memref.copy %w, %q : memref<?xf32> to memref<?xi32>
  return
}

// -----

func.func @f(%w: memref<?xf32>) {
  // expected-error @below {{expected result element type to be 'f32'}}
  memref.subview %w[0] [1] [1] : memref<?xf32> to memref<1xi32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 8 >= 8}}
  memref.subview %m[7, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 28>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{requires the same type for all operands and results}}
  "memref.assume_alignment"(%m) <{alignment = 4 : i32}> : (memref<8x4xf32>) -> memref<?xf32>
  return
}

// -----

// expected-error @below {{type should be static shaped memref}}
memref.global @g : memref<?xf32>

// -----

// expected-error @below {{type should be static shaped memref}}
"memref.global"() <{sym_name = "g", type = memref<?xf32>}> : () -> ()

// -----

// expected-error @below {{initial value should be a unit or elements attribute}}
memref.global @g : memref<2xf32> = "zeros"

// -----

// expected-error @below {{initial value expected to be of type 'tensor<2xi8>'}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<0> : tensor<3xi8>}> : () -> ()

// -----

memref.global @g : memref<2xf32>
func.func @f() {
  // expected-error @below {{does not match type 'memref<2xf32>' of the global memref @g}}
  memref.get_global @g : memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{different memory spaces}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<4xf32> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{different element types}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected 1 size values, got 2}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2, 2], strides: [1] : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected result type with offset = 1 instead of 0}}
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected 4 results, but found 3}}
  %0:3 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index, index
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected the base buffer to be a 'memref<f32>'}}
  %0:4 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<1xf32>, index, index, index
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{must be 1D memref of i8 values}}
  %0 = memref.view %m[%i][] : memref<4xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @below {{unsupported layout for result}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<1xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @below {{incorrect number of dynamic sizes}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{expected a permutation map}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x3xf32> to memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{of same rank as the input}}
  %0 = memref.transpose %m (i) -> (i) : memref<2x3xf32> to memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{is not equivalent to the transposed input type}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected a shape of signless integers or indices}}
  %0 = memref.reshape %m(%m) : (memref<4xf32>, memref<4xf32>) -> memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %s: memref<1xindex>) {
  // expected-error @below {{length of shape operand differs from the result's memref rank}}
  %0 = memref.reshape %m(%s) : (memref<4xf32>, memref<1xindex>) -> memref<?x?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{are cast incompatible}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @below {{unsupported layout for source}}
  %0 = memref.realloc %m : memref<4xf32, strided<[2]>> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{incorrect number of dynamic sizes}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{needs a locality from 0 to 3}}
  memref.prefetch %m[%i], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected 1 indices, but got 0}}
  memref.prefetch %m[], read, locality<0>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index, %v: f32) {
  // expected-error @below {{with kind 'addi' expects an integer type}}
  %0 = memref.atomic_rmw addi %v, %m[%i] : (f32, memref<4xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<index>, %v: index) {
  // expected-error @below {{expects integer or floating-point elements}}
  %0 = memref.atomic_rmw assign %v, %m[] : (index, memref<index>) -> index
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expected a single block argument}}
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    memref.atomic_yield %a : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{expects its region to end with 'memref.atomic_yield'}}
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%a: f32):
    flow.return
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%a: f32):
    // expected-error @below {{may have side effects}}
    memref.store %a, %m[%i] : memref<4xf32>
    memref.atomic_yield %a : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%a: f32):
    // expected-error @below {{types mismatch between yield op}}
    memref.atomic_yield %i : index
  }
  return
}
