// RUN: dimopt %s --split-input-file --verify-diagnostics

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

// expected-error @below {{'operandSegmentSizes' must be an i32 dense array}}
%0 = "memref.alloc"() <{operandSegmentSizes = array<i8: 0, 0>}> : () -> memref<f32>

// -----

func.func @f(%image: tensor<1x4x1xf32>, %filter: tensor<1x1x1xf32>) {
  // expected-error @below {{an index into operand #0 overflows}}
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<9223372036854775807> : vector<1xi64>}
    ins(%image, %filter : tensor<1x4x1xf32>, tensor<1x1x1xf32>)
    outs(%image : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return
}

// -----

// expected-error @below {{must be TransformParamTypeInterface instance}}
%0 = transform.param.constant 1 -> !transform.param<i128>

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

func.func @outer() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  func.func private @inner()
  return
}

// -----

func.func @no_bits(%x: i0, %t: tensor<3xf32>) {
  // expected-error @below {{could not cast operand of type 'i0' to 'f32'}}
  %r = linalg.fill ins(%x : i0) outs(%t : tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

#zero = affine_map<() -> (0)>
func.func @backwards() {
  // expected-error @below {{expected step to be representable as a positive signed integer}}
  "affine.for"() <{lowerBoundMap = #zero, upperBoundMap = #zero, operandSegmentSizes = array<i32: 0, 0, 0>, step = -1 : index}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @holds_a_variable() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  util.global private @inner : index
  return
}

// -----

func.func @holds_a_buffer() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  memref.global "private" @inner : memref<f32>
  return
}

// -----

// expected-error @below {{can only be attached to operations with symbol tables}}
func.func @f() attributes {transform.with_named_sequence} { return }

// -----

// expected-error @below {{can only be attached to 'builtin.module'}}
func.func @f() attributes {gpu.container_module} { return }

// -----

// expected-error @below {{must be a dense i32 array of exactly 3 elements}}
func.func @f() attributes {gpu.known_block_size = array<i32: 8>} { return }

// -----

// expected-error @below {{'transform.target_tag' must be a string}}
func.func @f() attributes {transform.target_tag = 1} { return }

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

// expected-error @below {{unknown attribute 'transform.with_named_sequences'; did you mean}}
module attributes {transform.with_named_sequences} {}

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

// expected-error @below {{'transform.readonly' must be a unit attribute}}
func.func @f() attributes {transform.readonly = 1} { return }

// -----

// expected-error @below {{attribute 'value' failed to satisfy constraint}}
%0 = "ub.poison"() <{value = 1 : index}> : () -> bf16

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects at least one handle to replicate}}
  "transform.replicate"(%root) : (!transform.any_op) -> ()
}

// -----

func.func @f(%a: tensor<4xf32>, %t: tensor<2x?xf32>) {
  // expected-error @below {{mismatch in inner tile sizes}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xf32> -> tensor<2x?xf32>
  return
}

// -----

util.global @g : i64
util.func @f() {
  // expected-error @below {{is 'i64' but the pointer is to 'i32'}}
  %p = util.global.address @g : !util.ptr<i32>
  util.return
}

// -----

func.func @f(%n: i1) {
  // expected-error @below {{sizes must be index, or 32-bit or 64-bit signless integers}}
  gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) : i1
  return
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expected valid attribute name}}
  %0 = transform.apply_registered_pass "cse" with options = {"" = 1} to %root
    : (!transform.any_op) -> !transform.any_op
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

hal.executable @kernels {
  // expected-error @below {{unbalanced brackets or quotes}}
  hal.executable.variant @cpu target(<"llvm-cpu", "elf>) {}
}

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  gpu.module @device {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  builtin.module @named {}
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

func.func @f(%x: tensor<?xi8>) {
  // expected-error @below {{input and output have the same dimensions}}
  %0 = arith.extsi %x : tensor<?xi8> to tensor<3xi16>
  return
}

// -----

func.func @mapped_to_a_number() {
  // expected-error @below {{Device Mapping array attribute}}
  scf.forall (%i) in (4) {} {mapping = [1]}
  return
}

// -----

func.func @mapped_to_an_address_space() {
  // expected-error @below {{Device Mapping array attribute}}
  scf.forall (%i) in (4) {} {mapping = [#gpu.address_space<global>]}
  return
}

// -----

// expected-error @below {{must hold GPU target attributes}}
gpu.module @device [f32] {}

// -----

// expected-error @below {{must be an offloading attribute}}
gpu.module @device <1> {}

// -----

func.func @fence_of_a_number() {
  // expected-error @below {{must hold GPU address spaces}}
  gpu.barrier memfence [1]
  return
}

// -----

func.func @builtin_poison() {
  // expected-error @below {{must be a poison attribute}}
  %0 = "ub.poison"() <{value = sparse<[0], [1]> : tensor<2xi32>}> : () -> i32
  return
}

// -----

// expected-error @below {{expected a 64-bit signed integer or '?'}}
func.func private @least_stride(memref<4xf32, strided<[-9223372036854775808]>>)

// -----

gpu.module @device {
  // expected-error @below {{can have no other attribute named 'kernel'}}
  gpu.func @twice() kernel attributes {kernel = 1} {
    gpu.return
  }
}

// -----

// Its custom form has no place for a second type.
func.func @looser_than_its_value() {
  // expected-error @below {{value does not have the result's type}}
  %0 = "flow.tensor.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<?xi32>
  return
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{must be any transform handle or parameter}}
  %0 = transform.split_handle %root : (!transform.any_op) -> !transform.param<f32>
}
