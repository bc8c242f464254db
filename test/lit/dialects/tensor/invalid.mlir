// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{operand type 'tensor<8x4xf32>' and result type 'tensor<8x4xi16>' are cast incompatible}}
  tensor.bitcast %t : tensor<8x4xf32> to tensor<8x4xi16>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{operand type 'tensor<8x4xf32>' and result type 'tensor<8x5xf32>' are cast incompatible}}
  tensor.cast %t : tensor<8x4xf32> to tensor<8x5xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires at least one input}}
  tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %v: tensor<?xf32>) {
  // expected-error @below {{rank of concatenated inputs must match result rank}}
  tensor.concat dim(0) %t, %v : (tensor<8x4xf32>, tensor<?xf32>) -> tensor<?x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{inputs and result element type must match}}
  tensor.concat dim(0) %t : (tensor<8x4xf32>) -> tensor<8x4xi32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{concatenation dim must be less than the tensor rank}}
  tensor.concat dim(2) %t : (tensor<8x4xf32>) -> tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{concatenation dim must be less than the tensor rank}}
  tensor.concat dim(-1) %t : (tensor<8x4xf32>) -> tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{result type 'tensor<15x4xf32>' does not match inferred shape 'tensor<16x4xf32>' static sizes}}
  tensor.concat dim(0) %t, %t : (tensor<8x4xf32>, tensor<8x4xf32>) -> tensor<15x4xf32>
  return
}

// -----

func.func @f(%z: tensor<f32>, %i: index) {
  // expected-error @below {{operand #0 must be non-0-ranked or unranked, but got 'tensor<f32>'}}
  tensor.dim %z, %i : tensor<f32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{incorrect number of dynamic sizes, has 1, expected 0}}
  tensor.empty(%i) : tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %i: index) {
  // expected-error @below {{incorrect number of indices for extract_element}}
  tensor.extract %t[%i] : tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %i: index, %x: f32) {
  // expected-error @below {{incorrect number of indices}}
  tensor.insert %x into %t[%i] : tensor<8x4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expected 2 elements, but got 1}}
  tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'tensor.from_elements' 'result' must be statically shaped tensor of any type values, but got 'tensor<?xf32>'}}
  tensor.from_elements %x : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  tensor.splat %x : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected 2 offset values, got 1}}
  tensor.extract_slice %t[0] [1] [1] : tensor<8x4xf32> to tensor<1xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %i: index) {
  // expected-error @below {{offset 0 is out-of-bounds: 8 >= 8}}
  tensor.extract_slice %t[8, 0] [%i, 4] [1, 1] : tensor<8x4xf32> to tensor<?x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 9 >= 8}}
  tensor.extract_slice %t[6, 0] [4, 4] [1, 1] : tensor<8x4xf32> to tensor<4x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected type to be 'tensor<4x4xf32>' or a rank-reduced version. (size mismatch)}}
  tensor.extract_slice %t[0, 0] [4, 4] [1, 1] : tensor<8x4xf32> to tensor<?x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %i: index) {
  // expected-error @below {{expected type to be 'tensor<?x4xf32>' or a rank-reduced version. (size mismatch)}}
  tensor.extract_slice %t[0, 0] [%i, 4] [1, 1] : tensor<8x4xf32> to tensor<4x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected element type to be 'f32'}}
  tensor.extract_slice %t[0, 0] [4, 4] [1, 1] : tensor<8x4xf32> to tensor<4x4xi32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %v: tensor<?xf32>) {
  // expected-error @below {{expected type to be 'tensor<4x1xf32>' or a rank-reduced version. (size mismatch)}}
  tensor.insert_slice %v into %t[0, 0] [4, 1] [1, 1] : tensor<?xf32> into tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected collapsed rank (2) to equal the number of reassociation maps (1).}}
  tensor.expand_shape %t [[0, 1]] output_shape [8, 4] : tensor<8x4xf32> into tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 6}}
  tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, 4] : tensor<8x4xf32> into tensor<2x3x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %i: index) {
  // expected-error @below {{expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  tensor.expand_shape %t [[0, 1], [2]] output_shape [2, %i, 4] : tensor<8x4xf32> into tensor<2x?x4xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 8}}
  tensor.expand_shape %v [[0, 1]] output_shape [2, 4] : tensor<?xf32> into tensor<2x4xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>, %i: index) {
  // expected-error @below {{expected number of static shape dims to be equal to the output rank (2) but found 1 inputs instead}}
  tensor.expand_shape %v [[0, 1]] output_shape [%i] : tensor<?xf32> into tensor<?x4xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>, %i: index) {
  // expected-error @below {{expected collapsed type to be 'tensor<?xi32>', but got 'tensor<?xf32>'}}
  tensor.expand_shape %v [[0, 1]] output_shape [%i, 4] : tensor<?xf32> into tensor<?x4xi32>
  return
}

// -----

func.func @f(%z: tensor<f32>) {
  // expected-error @below {{rank 0 types can only be extended or collapsed with/from ones}}
  tensor.expand_shape %z [] output_shape [2] : tensor<f32> into tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{rank 0 types can only be extended or collapsed with/from ones}}
  tensor.collapse_shape %t [] : tensor<8x4xf32> into tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected reassociation map #0 to be valid and contiguous.}}
  tensor.collapse_shape %t [[1, 0]] : tensor<8x4xf32> into tensor<32xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected the reassociation maps to cover the expanded rank (2), but they cover 1.}}
  tensor.collapse_shape %t [[0]] : tensor<8x4xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 32}}
  tensor.collapse_shape %t [[0, 1]] : tensor<8x4xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>) {
  // expected-error @below {{expected the expanded type, 'tensor<?xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<?x?xf32>'.}}
  tensor.collapse_shape %v [[0], [1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %s: tensor<1xindex>) {
  // expected-error @below {{source and destination tensor should have the same number of elements}}
  tensor.reshape %t(%s) : (tensor<8x4xf32>, tensor<1xindex>) -> tensor<31xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %s: tensor<1xindex>) {
  // expected-error @below {{length of shape operand differs from the result's tensor rank}}
  tensor.reshape %t(%s) : (tensor<8x4xf32>, tensor<1xindex>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %s: tensor<1xindex>) {
  // expected-error @below {{element types of source and destination tensor types should be the same}}
  tensor.reshape %t(%s) : (tensor<8x4xf32>, tensor<1xindex>) -> tensor<?xi32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %x: f32) {
  // expected-error @below {{specified type 'tensor<8x4xf32>' does not match the inferred type 'tensor<8x5xf32>'}}
  tensor.pad %t low[0, 1] high[0, 0] { ^bb0(%a: index, %b: index): tensor.yield %x : f32 } : tensor<8x4xf32> to tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %x: f32) {
  // expected-error @below {{specified type 'tensor<8x?xf32>' does not match the inferred type 'tensor<8x5xf32>'}}
  tensor.pad %t low[0, 1] high[0, 0] { ^bb0(%a: index, %b: index): tensor.yield %x : f32 } : tensor<8x4xf32> to tensor<8x?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %x: f32) {
  // expected-error @below {{expected 2 low values, got 1}}
  tensor.pad %t low[0] high[0] { ^bb0(%a: index, %b: index): tensor.yield %x : f32 } : tensor<8x4xf32> to tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %x: f32) {
  // expected-error @below {{expected the block to have 2 arguments}}
  tensor.pad %t low[0, 0] high[0, 0] { ^bb0(%a: index): tensor.yield %x : f32 } : tensor<8x4xf32> to tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %x: f32) {
  // expected-error @below {{expected block argument 2 to be an index}}
  tensor.pad %t low[0, 0] high[0, 0] { ^bb0(%a: index, %b: i32): tensor.yield %x : f32 } : tensor<8x4xf32> to tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected yield type to match shape element type}}
  tensor.pad %t low[0, 0] high[0, 0] { ^bb0(%a: index, %b: index): tensor.yield %a : index } : tensor<8x4xf32> to tensor<8x4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  tensor.generate { ^bb0(%a: index): tensor.yield %x : f32 } : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expected the block to have 2 arguments}}
  tensor.generate { ^bb0(%a: index): tensor.yield %x : f32 } : tensor<4x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected yield type to match shape element type}}
  tensor.generate { ^bb0(%a: index): tensor.yield %a : index } : tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{result type mismatch: expected 'tensor<3x1x4xf32>' or its rank-reduced variant 'tensor<3x4xf32>' (got: 'tensor<3x5xf32>')}}
  tensor.gather %t[%ix] gather_dims([0]) : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims length must match the size of last dimension of indices}}
  tensor.gather %t[%ix] gather_dims([0, 1]) : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims value must be smaller than source rank}}
  tensor.gather %t[%ix] gather_dims([2]) : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{requires 'unique' attribute to be set}}
  tensor.scatter %t into %t[%ix] scatter_dims([0]) : (tensor<8x4xf32>, tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected 'scf.forall.in_parallel' parent, got 'func.func'}}
  tensor.parallel_insert_slice %t into %t[0, 0] [8, 4] [1, 1] : tensor<8x4xf32> into tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %k: tensor<2x2xf32>) {
  // expected-error @below {{static concatenation size mismatch along non-concatenated dimension}}
  tensor.concat dim(0) %t, %k : (tensor<8x4xf32>, tensor<2x2xf32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %d: tensor<?xindex>) {
  // expected-error @below {{cannot use shape operand with dynamic length to reshape to statically-ranked tensor type}}
  tensor.reshape %t(%d) : (tensor<8x4xf32>, tensor<?xindex>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{expected offsets to be non-negative, but got -1}}
  tensor.extract_slice %t[-1, 0] [4, 4] [1, 1] : tensor<8x4xf32> to tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>) {
  // expected-error @below {{expected rank to be smaller or equal to the other rank.}}
  tensor.extract_slice %v[0] [1] [1] : tensor<?xf32> to tensor<1x1xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>, %i: index) {
  // expected-error @below {{expected 0 dynamic offset values}}
  "tensor.extract_slice"(%v, %i) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<?xf32>, index) -> tensor<1xf32>
  return
}

// -----

func.func @f(%v: tensor<?xf32>) {
  // expected-error @below {{mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has 1 dynamic dims while output_shape has 0 values}}
  "tensor.expand_shape"(%v) <{reassociation = [[0, 1]], static_output_shape = array<i64: -9223372036854775808, 2>}> : (tensor<?xf32>) -> tensor<?x2xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims must be non-empty}}
  tensor.gather %t[%ix] gather_dims([]) : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims value must be non-negative}}
  tensor.gather %t[%ix] gather_dims([-1]) : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %p: tensor<3x2xindex>) {
  // expected-error @below {{gather_dims values must be strictly increasing}}
  tensor.gather %t[%p] gather_dims([1, 0]) : (tensor<8x4xf32>, tensor<3x2xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error @below {{source type mismatch: expected 'tensor<3x1x4xf32>' or its rank-reduced variant 'tensor<3x4xf32>' (got: 'tensor<8x4xf32>')}}
  tensor.scatter %t into %t[%ix] scatter_dims([0]) unique : (tensor<8x4xf32>, tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<8x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects regions to end with 'tensor.yield'}}
  tensor.generate { "test.end"() : () -> () } : tensor<f32>
  return
}
