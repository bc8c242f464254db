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
