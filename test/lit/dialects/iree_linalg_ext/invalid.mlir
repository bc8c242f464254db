// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{expected an indexing map for each operand}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %s : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

util.func @f(%at: tensor<2xi32>, %t: tensor<2xindex>) {
  // expected-error @below {{expected region to have scalar argument of integer or float types}}
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
      ins(%t, %at : tensor<2xindex>, tensor<2xi32>) outs(%t : tensor<2xindex>) {
  ^bb0(%new: index, %old: index):
    iree_linalg_ext.yield %new : index
  } -> tensor<2xindex>
  util.return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{Mismatched map domain for Value}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %s : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{failed to verify op's indexing maps}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h + s)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %s : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{Rank Mismatch for Key. Expected: 2 Got: 1}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %v, %v, %s : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %n: tensor<4x5xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{Shape Mismatch for Key at position 1. Expected: 4 Got: 5}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %n, %v, %s : tensor<4xf32>, tensor<4x5xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %x: index, %z: tensor<f32>) {
  // expected-error @below {{must be floating-point}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %x : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, index) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{expects 1 block argument of a floating-point type}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %s : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: i32):
    iree_linalg_ext.yield %a : i32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %s: f32, %z: tensor<f32>) {
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %s : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
  // expected-error @below {{expected dim (2) to be lower than the number of loops (2)}}
    %1 = iree_linalg_ext.index 2 : index
    iree_linalg_ext.yield %a : f32
  } -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %s: f32, %z: tensor<f32>) {
  // expected-error @below {{expects regions to end with 'iree_linalg_ext.yield'}}
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(h, s) -> (h)>, affine_map<(h, s) -> (s, h)>, affine_map<(h, s) -> (s)>, affine_map<(h, s) -> ()>, affine_map<(h, s) -> ()>]} ins(%v, %m, %v, %s : tensor<4xf32>, tensor<4x4xf32>, tensor<4xf32>, f32) outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    "other.end"() : () -> ()
  } -> tensor<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects parent op}}
  %0 = iree_linalg_ext.index 0 : index
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{of integer element type}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{dimension map is invalid}}
  %0 = iree_linalg_ext.gather dimension_map = [1] ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%h: tensor<4xf16>, %i: tensor<4xi32>, %v: tensor<4xf32>) {
  // expected-error @below {{to have one element type}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%h, %i : tensor<4xf16>, tensor<4xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{expected indices to be equal to batch rank or batch rank + 1}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %j: tensor<4x2xi32>) {
  // expected-error @below {{size of dimension map must match the last dimension of indices}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %j : tensor<4xf32>, tensor<4x2xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %k: tensor<5xi32>) {
  // expected-error @below {{mismatch in shape of indices}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %k : tensor<4xf32>, tensor<5xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %i: tensor<4xi32>, %n: tensor<4x5xf32>) {
  // expected-error @below {{a slice of size 5 exceeds}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%m, %i : tensor<4x4xf32>, tensor<4xi32>) outs(%n : tensor<4x5xf32>) -> tensor<4x5xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>, %k: tensor<5xi32>) {
  // expected-error @below {{expected mask to be integers in the shape of the batch}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %i, %k : tensor<4xf32>, tensor<4xi32>, tensor<5xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{region block should have 2 arguments}}
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) {
  ^bb0(%p: f32):
    iree_linalg_ext.yield %p : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{region block argument #1 should be of type 'f32'}}
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) {
  ^bb0(%p: f32, %q: i32):
    iree_linalg_ext.yield %p : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>, %y: i1) {
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) {
  ^bb0(%p: f32, %q: f32):
  // expected-error @below {{should yield a single value of type 'f32'}}
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %z: tensor<f32>) {
  // expected-error @below {{dimension must be within [0, 1)}}
  %0:2 = iree_linalg_ext.scan dimension(1) inclusive(true) ins(%v : tensor<4xf32>) outs(%v, %z : tensor<4xf32>, tensor<f32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %p : f32
  } -> tensor<4xf32>, tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %h: tensor<4xf16>, %z: tensor<f32>) {
  // expected-error @below {{expected input/output element types to be identical}}
  %0:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%v : tensor<4xf32>) outs(%h, %z : tensor<4xf16>, tensor<f32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %p : f32
  } -> tensor<4xf16>, tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{incompatible input/accumulator shapes}}
  %0:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%v : tensor<4xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %p : f32
  } -> tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected at least one `outs` operand}}
  "iree_linalg_ext.sort"() <{dimension = 0, operandSegmentSizes = array<i32: 0, 0>}> ({
    iree_linalg_ext.yield
  }) : () -> ()
  return
}

// -----

func.func @f(%h: tensor<4xf16>, %v: tensor<4xf32>, %y: i1) {
  // expected-error @below {{to match in number and element type}}
  %0 = iree_linalg_ext.sort dimension(0) ins(%h : tensor<4xf16>) outs(%v : tensor<4xf32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>, %y: i1) {
  // expected-error @below {{expected operand 1 to have same shape}}
  %0:2 = iree_linalg_ext.sort dimension(0) outs(%v, %w : tensor<4xf32>, tensor<5xf32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>, tensor<5xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %h: tensor<4xf16>, %i: tensor<4xi32>, %y: i1) {
  // expected-error @below {{input and output value element types must match}}
  %0:2 = iree_linalg_ext.arg_compare dimension(0) ins(%m : tensor<4x4xf32>) outs(%h, %i : tensor<4xf16>, tensor<4xi32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf16>, tensor<4xi32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %v: tensor<4xf32>, %y: i1) {
  // expected-error @below {{output index must have integer or index element type}}
  %0:2 = iree_linalg_ext.arg_compare dimension(0) ins(%m : tensor<4x4xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @f(%n: tensor<4x5xf32>, %v: tensor<4xf32>, %i: tensor<4xi32>, %y: i1) {
  // expected-error @below {{output shape must match input shape with reduction dimension removed}}
  %0:2 = iree_linalg_ext.arg_compare dimension(0) ins(%n : tensor<4x5xf32>) outs(%v, %i : tensor<4xf32>, tensor<4xi32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>, tensor<4xi32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %j: tensor<4x2xi32>, %v: tensor<4xf32>, %i: tensor<4xi32>, %x: index, %y: i1) {
  // expected-error @below {{index_base must not be used with explicit indices}}
  %0:2 = iree_linalg_ext.arg_compare dimension(0) ins(%m, %j : tensor<4x4xf32>, tensor<4x2xi32>) outs(%v, %i : tensor<4xf32>, tensor<4xi32>) index_base(%x : index) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>, tensor<4xi32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %j: tensor<4x2xi32>, %v: tensor<4xf32>, %i: tensor<4xi32>, %y: i1) {
  // expected-error @below {{explicit indices must have the input's shape}}
  %0:2 = iree_linalg_ext.arg_compare dimension(0) ins(%m, %j : tensor<4x4xf32>, tensor<4x2xi32>) outs(%v, %i : tensor<4xf32>, tensor<4xi32>) {
  ^bb0(%p: f32, %q: f32):
    iree_linalg_ext.yield %y : i1
  } -> tensor<4xf32>, tensor<4xi32>
  return
}

// -----

func.func @f(%a0: tensor<8xf32>, %o0: tensor<2xf32>, %o1: tensor<2xi32>) {
  // expected-error @below {{dimension must be within [0, 1)}}
  %0:2 = iree_linalg_ext.topk dimension(1) ins(%a0 : tensor<8xf32>) outs(%o0, %o1 : tensor<2xf32>, tensor<2xi32>) {
  ^bb0(%x: f32, %y: f32):
    %c = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xf32>, tensor<2xi32>
  return
}

// -----

func.func @f(%a0: tensor<8xf32>, %o0: tensor<2xf16>, %o1: tensor<2xi32>) {
  // expected-error @below {{expected input/output value types to be identical}}
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%a0 : tensor<8xf32>) outs(%o0, %o1 : tensor<2xf16>, tensor<2xi32>) {
  ^bb0(%x: f32, %y: f32):
    %c = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xf16>, tensor<2xi32>
  return
}

// -----

func.func @f(%a0: tensor<8xf32>, %o0: tensor<2xf32>, %o1: tensor<2xf32>) {
  // expected-error @below {{output index must have integer or index element type}}
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%a0 : tensor<8xf32>) outs(%o0, %o1 : tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    %c = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xf32>, tensor<2xf32>
  return
}

// -----

func.func @f(%a0: tensor<8xf32>, %o0: tensor<2xf32>, %o1: tensor<3xi32>) {
  // expected-error @below {{output indices/values shape must match}}
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%a0 : tensor<8xf32>) outs(%o0, %o1 : tensor<2xf32>, tensor<3xi32>) {
  ^bb0(%x: f32, %y: f32):
    %c = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xf32>, tensor<3xi32>
  return
}

// -----

func.func @f(%a0: tensor<8x3xf32>, %o0: tensor<2x4xf32>, %o1: tensor<2x4xi32>) {
  // expected-error @below {{incompatible input/output shapes}}
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%a0 : tensor<8x3xf32>) outs(%o0, %o1 : tensor<2x4xf32>, tensor<2x4xi32>) {
  ^bb0(%x: f32, %y: f32):
    %c = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %c : i1
  } -> tensor<2x4xf32>, tensor<2x4xi32>
  return
}

// -----

func.func @f(%a0: tensor<8xf32>, %a1: tensor<2xi32>, %o0: tensor<2xf32>, %o1: tensor<2xi32>) {
  // expected-error @below {{explicit indices must have the input's shape}}
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%a0, %a1 : tensor<8xf32>, tensor<2xi32>) outs(%o0, %o1 : tensor<2xf32>, tensor<2xi32>) {
  ^bb0(%x: f32, %y: f32):
    %c = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xf32>, tensor<2xi32>
  return
}

// -----

func.func @f(%a0: tensor<8xf32>, %o0: tensor<2xf32>, %o1: tensor<2xi32>) {
  // expected-error @below {{region block argument #0 should be of type 'f32'}}
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%a0 : tensor<8xf32>) outs(%o0, %o1 : tensor<2xf32>, tensor<2xi32>) {
  ^bb0(%x: f16, %y: f16):
    %c = arith.cmpf ogt, %x, %y : f16
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xf32>, tensor<2xi32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf16>) {
  // expected-error @below {{element types to be identical}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf16>) -> tensor<4x9xf16>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected batch_pos, m_pos and k_pos to be a permutation of [0, 2)}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [0] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected input_k_perm to be a permutation}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [1, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected output_perm to be a permutation}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected a stride and a dilation for each of m_pos}}
  %0 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected 1 kernel_size values, got 0}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [] m_offset = [0] * [1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected at least one m_offset and one k_offset}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [] * [] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected output rank to be the sum of batch, k and m ranks}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [0, 0] * [2, 1] k_offset = [0] * [1] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected inner k_strides to be 1}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] m_offset = [0] * [1] k_offset = [0] * [2] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected 2 offsets values, got 1}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0] output_sizes = [[4], [3, 3]] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{to have a list for each output dimension}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0, 0] output_sizes = [[4, 3, 3]] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected 3 output_sizes values, got 2}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0, 0] output_sizes = [[4], [9]] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>, %p: f32) {
  // expected-error @below {{expected 2 input_pad_low values, got 1}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0, 0] output_sizes = [[4], [3, 3]] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1] input_pad_low = [1] input_pad_high = [1] pad_value(%p : f32)
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x3xf32>, %o: tensor<4x9xf32>) {
  // expected-error @below {{expected a pad_value}}
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3] offsets = [0, 0] output_sizes = [[4], [3, 3]] batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1] output_pad_low = [0, 0] output_pad_high = [1, 0]
      ins(%a : tensor<6x3xf32>) outs(%o : tensor<4x9xf32>) -> tensor<4x9xf32>
  return
}

// -----

func.func @f(%a: tensor<6x2xi32>, %o: tensor<4x2xi32>) {
  // expected-error @below {{expected both input_k_perm and output_perm, or neither}}
  %0 = "iree_linalg_ext.im2col"(%a, %o) <{batch_pos = array<i64>, dilations = array<i64: 1>, k_pos = array<i64: 1>, m_pos = array<i64: 0>, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0>, output_perm = array<i64: 1, 0>, static_k_offset = array<i64: 0>, static_k_strides = array<i64: 1>, static_kernel_size = array<i64: 2>, static_m_offset = array<i64: 1>, static_m_strides = array<i64: 1>, strides = array<i64: 2>}> : (tensor<6x2xi32>, tensor<4x2xi32>) -> tensor<4x2xi32>
  return
}
