// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected the number of indexing_map (1) to be equal to the number of input/output operands (2)}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

// The region of a named op in generic form is verified before it is dropped.
func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{expected type of bb argument #0 ('f64')}}
  %0 = "linalg.exp"(%t, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f64, %out: f64):
    %1 = math.exp %in : f64
    linalg.yield %1 : f64
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{expects regions to end with 'linalg.yield'}}
  %0 = "linalg.exp"(%t, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    %1 = math.exp %in : f32
    scf.yield %1 : f32
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = "linalg.exp"(%t, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    %1 = math.exp %in : f32
    // expected-error @below {{must yield one value}}
    linalg.yield
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = "linalg.exp"(%t, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    // expected-error @below {{does not dominate this use}}
    %1 = math.exp %1 : f32
    linalg.yield %1 : f32
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = "linalg.exp"(%t, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    // expected-error @below {{expected 1 operand, but found 2}}
    %1 = "math.exp"(%in, %in) : (f32, f32) -> f32
    linalg.yield %1 : f32
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%image: tensor<1x4x1xf32>, %filter: tensor<1x1x1xf32>) {
  // expected-error @below {{an index into operand #0 overflows}}
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<9223372036854775807> : vector<1xi64>}
    ins(%image, %filter : tensor<1x4x1xf32>, tensor<1x1x1xf32>)
    outs(%image : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return
}

// -----

func.func @f(%t: tensor<4xindex>) {
  %0 = linalg.map outs(%t : tensor<4xindex>) (%out: index) {
    // expected-error @below {{expected dim (-1) to be lower than the number of loops (1)}}
    %1 = linalg.index -1 : index
    linalg.yield %1 : index
  }
  return
}

// -----

#maps = [affine_map<(i) -> (i floordiv -1)>, affine_map<(i) -> (i)>]
func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{has a divisor less than 1}}
  %0 = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel"]}
      ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: memref<i1>) {
  // expected-error @below {{cannot compute 'sub' of 'i1' and 'i1'}}
  linalg.sub ins(%m, %m : memref<i1>, memref<i1>) outs(%m : memref<i1>)
  return
}

// -----

func.func @f(%t: tensor<8xf32>, %tiles: tensor<2x4xf32>, %n: index) {
  // expected-error @below {{mismatch in inner tile sizes}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%n] into %tiles
    : tensor<8xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @no_bits(%x: i0, %t: tensor<3xf32>) {
  // expected-error @below {{could not cast operand of type 'i0' to 'f32'}}
  %r = linalg.fill ins(%x : i0) outs(%t : tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32, %t: tensor<4xf32>) {
  %0 = "linalg.fill"(%x, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    // expected-error @below {{is no part of what 'linalg.fill' computes}}
    "scf.execute_region"() ({ "scf.yield"(%0) : (tensor<4xf32>) -> () }) : () -> tensor<4xf32>
    linalg.yield %in : f32
  }) : (f32, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

#kk = affine_map<(m, n, k) -> (k, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
!m = tensor<4x4xf32>
func.func @f(%m: !m) {
  // expected-error @below {{expected indexing maps to be projected permutations}}
  %0 = linalg.matmul indexing_maps = [#kk, #kn, #mn] ins(%m, %m : !m, !m) outs(%m : !m) -> !m
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %t: tensor<2x?xf32>) {
  // expected-error @below {{mismatch in inner tile sizes}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xf32> -> tensor<2x?xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %t: tensor<2x0xf32>) {
  %c2 = arith.constant 2 : index
  // expected-error @below {{mismatch in inner tile sizes}}
  %0 = tensor.pack %a inner_dims_pos = [0] inner_tiles = [%c2] into %t : tensor<4xf32> -> tensor<2x0xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<4xf16>) {
  // expected-error @below {{input and output have same element type}}
  %0 = linalg.softmax dimension(0) ins(%a : tensor<4xf32>) outs(%b : tensor<4xf16>) -> tensor<4xf16>
  return
}

// -----

!t = tensor<4xindex>
func.func @f(%a: !t) {
  // expected-error @below {{cannot compute 'add' of 'index' and 'index'}}
  %0 = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  return
}

// -----

!c = tensor<complex<f32>>
func.func @f(%a: tensor<4xf32>, %c: !c) {
  // expected-error @below {{no cast to complex}}
  %0 = linalg.dot ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%c : !c) -> !c
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{unexpected symbols in indexing_map #0}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected indexing_map #1 to have 1 dim(s)}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{expected operand #0 rank (2) to match the result rank of indexing_map (1)}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{non-invertible}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%w: tensor<5xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{operand #1 has shape's dimension #0 to be 5, but found 4}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{to be greater than or equal to 7, but found 4}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{unexpected result less than 0}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{unexpected iterator_type ("window")}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["window"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%b: memref<4xf32>) {
  // expected-error @below {{expected iterator_types array attribute}}
  linalg.generic {} outs(%b : memref<4xf32>) {}
  return
}

// -----

func.func @f(%r: tensor<*xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{must be a scalar, or a ranked tensor or memref}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%r : tensor<*xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%b: memref<4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{expected to have pure tensor or buffer semantics}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%b : memref<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{to match type of corresponding result}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<5xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected as many non-induction variable region arguments}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected type of bb argument #1 ('f16')}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f16):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expects regions to end with 'linalg.yield'}}
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    "other.end"() : () -> ()
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
  // expected-error @below {{expected number of yield values (0)}}
    linalg.yield
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %x: index) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
  // expected-error @below {{type of yield operand 1 ('index')}}
    linalg.yield %x : index
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
  // expected-error @below {{expected dim (1) to be lower than the number of loops (1)}}
    %1 = linalg.index 1 : index
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects parent op}}
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expects 2 inputs and 1 output, but has 1 and 1}}
  %0 = linalg.add ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%z: tensor<f32>, %v: tensor<4xf32>) {
  // expected-error @below {{expected op with scalar input}}
  %0 = linalg.fill ins(%z : tensor<f32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%h: tensor<4xf16>, %v: tensor<4xf32>) {
  // expected-error @below {{cannot compute 'add' of 'f16' and 'f32'}}
  %0 = linalg.add ins(%h, %v : tensor<4xf16>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<4xi32>) {
  // expected-error @below {{cannot compute 'exp' of 'i32'}}
  %0 = linalg.exp ins(%i : tensor<4xi32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{cannot compute 'select'}}
  %0 = linalg.select ins(%v, %v, %v : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%h: tensor<4xf16>, %v: tensor<4xf32>) {
  // expected-error @below {{computes 'f16', which doesn't match}}
  %0 = linalg.exp ins(%h : tensor<4xf16>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%u: tensor<4xui8>, %v: tensor<4xf32>) {
  // expected-error @below {{could not cast operand of type 'ui8' to 'f32'}}
  %0 = linalg.copy ins(%u : tensor<4xui8>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{has a body that its name does not imply}}
  %0 = "linalg.exp"(%v, %v) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{must have 3 affine maps}}
  %0 = linalg.matmul indexing_maps = [affine_map<(i) -> (i)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{Unexpected dim expression in map result}}
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{Invalid broadcast requested}}
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%v, %m : tensor<4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%c: tensor<4x4x4xf32>) {
  // expected-error @below {{Invalid output map result dimension}}
  %0 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, n, m)>] ins(%c, %c : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%c : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{expected 3 indexing maps}}
  %0 = linalg.contract indexing_maps = [affine_map<(i) -> (i)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{not a projected permutation}}
  %0 = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m + n, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %z: tensor<f32>) {
  // expected-error @below {{iteration spaces of provided affine_maps differ}}
  %0 = linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i, j) -> ()>] ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%z : tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{dim at index 2 not used to access any operand}}
  %0 = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{dim at index 2 is neither a contracting dim}}
  %0 = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{do not specify a contracting dimension}}
  %0 = linalg.contract indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>] ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%d: tensor<1x4x1xf32>, %e: tensor<1x1x1xf32>) {
  // expected-error @below {{incorrect element type for index attribute 'strides'}}
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<1> : vector<1xi32>} ins(%d, %e : tensor<1x4x1xf32>, tensor<1x1x1xf32>) outs(%d : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return
}

// -----

func.func @f(%d: tensor<1x4x1xf32>, %e: tensor<1x1x1xf32>) {
  // expected-error @below {{incorrect shape for index attribute 'dilations'}}
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : vector<2xi64>} ins(%d, %e : tensor<1x4x1xf32>, tensor<1x1x1xf32>) outs(%d : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return
}

// -----

func.func @f(%d: tensor<1x4x1xf32>, %e: tensor<1x1x1xf32>) {
  // expected-error @below {{'strides' has a 0}}
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<0> : vector<1xi64>} ins(%d, %e : tensor<1x4x1xf32>, tensor<1x1x1xf32>) outs(%d : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return
}

// -----

func.func @f(%w: tensor<5xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{expected shape of input ([5]) to match shape of output ([4])}}
  %0 = linalg.map { math.exp } ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>)
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{expected equal number of inputs and outputs}}
  %0 = linalg.reduce { arith.addf } ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %n: tensor<4x5xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{expects all inputs to have the same shapes}}
  %0:2 = linalg.reduce { arith.addf } ins(%m, %n : tensor<4x4xf32>, tensor<4x5xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %z: tensor<f32>) {
  // expected-error @below {{should be in increasing order}}
  %0 = linalg.reduce { arith.addf } ins(%m : tensor<4x4xf32>) outs(%z : tensor<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{should be in the range [0, 1]}}
  %0 = linalg.reduce { arith.addf } ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%n: tensor<4x5xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{init dimensions [4] doesn't match input dimensions after reduction [5]}}
  %0 = linalg.reduce { arith.addf } ins(%n : tensor<4x5xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{permutation is not valid}}
  %0 = linalg.transpose ins(%m : tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{input rank 2 does not match init rank 1}}
  %0 = linalg.transpose ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{size of permutation 1 does not match}}
  %0 = linalg.transpose ins(%m : tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) permutation = [0]
  return
}

// -----

func.func @f(%n: tensor<4x5xf32>) {
  // expected-error @below {{input dim 0 should match init dim 1}}
  %0 = linalg.transpose ins(%n : tensor<4x5xf32>) outs(%n : tensor<4x5xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{input rank plus added dimensions does not match init rank}}
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%m : tensor<4x4xf32>) dimensions = []
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{dimension 0 is out of range}}
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%m : tensor<4x4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %c: tensor<4x4x4xf32>) {
  // expected-error @below {{should not contain duplicates}}
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%c : tensor<4x4x4xf32>) dimensions = [1, 1]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{incompatible output shape}}
  %0 = linalg.softmax dimension(0) ins(%v : tensor<4xf32>) outs(%w : tensor<5xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{incorrect dimension specified}}
  %0 = linalg.softmax dimension(1) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%h: tensor<4xf16>, %t: tensor<2x2xf32>) {
  // expected-error @below {{have the same element type}}
  %0 = linalg.pack %h inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xf16> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>, %v: tensor<4xf32>, %x: index) {
  // expected-error @below {{expected 0 dynamic tile sizes, but has 1}}
  %0 = "linalg.unpack"(%t, %v, %x) <{inner_dims_pos = array<i64: 0>, static_inner_tiles = array<i64: 2>}> : (tensor<2x2xf32>, tensor<4xf32>, index) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{invalid zero tile factor}}
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [0] into %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{invalid inner_dims_pos vector}}
  %0 = linalg.pack %v inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{outer_dims_perm must be a permutation}}
  %0 = linalg.pack %v outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{tiling factors must equal}}
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [2, 2] into %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %c: tensor<4x4x4xf32>) {
  // expected-error @below {{packed rank != }}
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [2] into %c : tensor<4xf32> -> tensor<4x4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{mismatch in inner tile sizes}}
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%w: tensor<5xf32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{expected [3, 2] for the packed domain value, got [2, 2]}}
  %0 = linalg.pack %w inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<5xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %l: tensor<3x2xf32>) {
  // expected-error @below {{expected [2, 2] for the packed domain value, got [3, 2]}}
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [2] into %l : tensor<4xf32> -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %x: index, %t: tensor<2x2xf32>) {
  // expected-error @below {{expected padding_value has 'f32'}}
  %0 = linalg.pack %v padding_value(%x : index) inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%w: tensor<5xf32>, %l: tensor<3x2xf32>) {
  // expected-error @below {{Only full tiles are supported}}
  %0 = linalg.pack %w inner_dims_pos = [0] inner_tiles = [2] into %l : tensor<5xf32> -> tensor<3x2xf32>
  return
}
