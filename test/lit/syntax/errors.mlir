// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%x: i8) {
  // expected-error @below {{expected ':'}}
  %0 = arith.addi %x, %x i8
  return
}

// -----

func.func @f() {
  // expected-error @below {{use of undeclared SSA value name}}
  %0 = arith.addi %y, %y : i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{expects different type than prior uses: 'i16' vs 'i8'}}
  %0 = arith.addi %x, %x : i16
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{redefinition of SSA value '%x'}}
  %x = arith.addi %x, %x : i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{reference to invalid result number}}
  %0 = arith.addi %x#1, %x : i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{operation defines 1 results but was provided 2 to bind}}
  %0:2 = arith.addi %x, %x : i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{custom op 'arith.addii' is unknown; did you mean 'arith.addi'?}}
  %0 = arith.addii %x, %x : i8
  return
}

// -----

func.func @f() {
  // expected-error @below {{print the input with --mlir-print-op-generic upstream}}
  stablehlo.send
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to an undefined block}}
  cf.br ^nowhere
}

// -----

func.func @f() {
  cf.br ^a
^a:
  return
// expected-error @below {{redefinition of block '^a'}}
^a:
  return
}

// -----

// expected-error @below {{expected 0 operand types but had 1}}
"x.y"() : (i8) -> ()

// -----

// expected-error @below {{expected function type}}
"x.y"() : i8

// -----

#a = 1
// expected-error @below {{redefinition of attribute alias id 'a'}}
#a = 2

// -----

// expected-error @below {{undefined symbol alias id 'missing'}}
"x.y"() {a = #missing} : () -> ()

// -----

// expected-error @below {{expected attribute value}}
"x.y"() {a = } : () -> ()

// -----

// expected-error @below {{expected ',' or ']'}}
"x.y"() {a = [1 2]} : () -> ()

// -----

// expected-error @below {{duplicate key 'b'}}
"x.y"() {a = {b, b}} : () -> ()

// -----

// expected-error @below {{integer constant out of range}}
"x.y"() {a = 256 : i8} : () -> ()

// -----

// expected-error @below {{add a trailing dot}}
"x.y"() {a = 1 : f32} : () -> ()

// -----

// expected-error @below {{unknown escape in string literal}}
"x.y"() {a = "\q"} : () -> ()

// -----

// expected-error @below {{inferred shape of elements literal ([2]) does not match type ([3])}}
"x.y"() {a = dense<[1, 2]> : tensor<3xi8>} : () -> ()

// -----

// expected-error @below {{ranks are not consistent}}
"x.y"() {a = dense<[[1], 2]> : tensor<2x1xi8>} : () -> ()

// -----

// expected-error @below {{elements hex data size is invalid}}
"x.y"() {a = dense<"0x010203"> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{must have static shape}}
"x.y"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @below {{non-affine expression}}
"x.y"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @below {{use of undeclared identifier}}
"x.y"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @below {{expected non-function type}}
"x.y"() {a = tensor<4xfloat>} : () -> ()

// -----

// expected-error @below {{invalid tensor element type}}
"x.y"() {a = tensor<4xtensor<4xf32>>} : () -> ()

// -----

// expected-error @below {{vector types must have positive constant sizes}}
"x.y"() {a = vector<?xf32>} : () -> ()

// -----

// expected-error @below {{expected the number of strides to match the rank}}
"x.y"() {a = memref<4xf32, strided<[1, 1]>>} : () -> ()

// -----

// expected-error @below {{invalid dimension}}
"x.y"() {a = tensor<99999999999999999999xf32>} : () -> ()

// -----

// expected-error @below {{custom op 'stream.tensor.clone' is unknown, because dimopt has no 'stream' dialect; print the input}}
%0 = stream.tensor.clone

// -----

// expected-error @below {{because dimopt has no 'arth' dialect; did you mean 'arith.addi'?}}
%0 = arth.addi

// -----

// expected-error @below {{custom op 'iree_linalg_ext.fft' is unknown; print the input}}
%0 = iree_linalg_ext.fft
