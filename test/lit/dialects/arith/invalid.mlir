// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{have same type}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i32
  return
}

// -----

func.func @f(%x: tensor<?xi8>) {
  // expected-error @below {{input and output have the same dimensions}}
  %0 = arith.extsi %x : tensor<?xi8> to tensor<3xi16>
  return
}

// -----

func.func @f() {
  // expected-error @below {{integer return type must be signless}}
  %0 = arith.constant 1 : si8
  return
}

// -----

func.func @f() {
  // expected-error @below {{value must be an integer, float, or elements attribute}}
  %0 = arith.constant "one" : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{only supported for splats}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected an attribute that has a type}}
  %0 = arith.constant [1]
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{must be floating-point-like, but got 'i8'}}
  %0 = arith.mulf %x, %x : i8
  return
}

// -----

func.func @f(%x: i8, %y: i16) {
  // expected-error @below {{requires the type of 'rhs' to match}}
  %0 = "arith.addi"(%x, %y) : (i8, i16) -> i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{expected 2 operands, but found 1}}
  %0 = "arith.addi"(%x) : (i8) -> i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{requires attribute 'predicate'}}
  %0 = "arith.cmpi"(%x, %x) : (i8, i8) -> i1
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{attribute 'predicate' failed to satisfy constraint}}
  %0 = "arith.cmpi"(%x, %x) <{predicate = 10}> : (i8, i8) -> i1
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{expected one of: eq, ne}}
  %0 = arith.cmpi less, %x, %x : i8
  return
}

// -----

func.func @f(%c: tensor<2xi1>, %x: tensor<3xi8>) {
  // expected-error @below {{expected condition type to have the same shape}}
  %0 = arith.select %c, %x, %x : tensor<2xi1>, tensor<3xi8>
  return
}

// -----

func.func @f(%x: tensor<2xi8>) {
  // expected-error @below {{requires the same shape}}
  %0 = arith.extsi %x : tensor<2xi8> to tensor<3xi16>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.extsi %x : i8 to i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.trunci %x : i8 to i16
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.extf %x : f32 to f16
  return
}

// -----

func.func @f(%x: f16) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.truncf %x : f16 to bf16
  return
}

// -----

func.func @f(%x: f16) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.convertf %x : f16 to f32
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.sitofp %x : index to f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.fptoui %x : f32 to f64
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.index_cast %x : i8 to i16
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.bitcast %x : f32 to i16
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.scaling_extf %x, %x : f32, f32 to f16
  return
}

// -----

func.func @f(%x: f16, %s: vector<2xf16>) {
  // expected-error @below {{requires the same shape}}
  %0 = arith.scaling_extf %x, %s : f16, vector<2xf16> to f32
  return
}
