// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  %0 = arith.addi %1, %1 : i8
  // expected-note @below {{operand defined here}}
  %1 = arith.constant 1 : i8
  return
}

// -----

func.func @f(%c: i1) -> i8 {
  cf.cond_br %c, ^a, ^b
^a:
  // expected-note @+1 {{operand defined here}}
  %0 = arith.constant 1 : i8
  cf.br ^b
^b:
  return %0 : i8
  // expected-error @above {{does not dominate}}
}

// -----

%0 = arith.constant 1 : i8
// expected-note @below {{required by region isolation constraints}}
func.func @f() -> i8 {
  return %0 : i8 // expected-error {{using value defined outside the region}}
}

// -----

func.func @f() {
  // expected-error @below {{block with no terminator}}
  %0 = arith.constant 1 : i8
}

// -----

// expected-error @below {{empty block: expect at least a terminator}}
func.func @f(%x: i8) {
}

// -----

func.func @f() {
  // expected-error @below {{must be the last operation in the parent block}}
  return
  return
}

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @f() {
^entry:
  cf.br ^entry
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^a
^a(%y: i8):
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{type mismatch for bb argument #0}}
  cf.br ^a(%x : i8)
^a(%y: i16):
  return
}

// -----

// expected-note @below {{see existing symbol definition here}}
func.func private @f()
// expected-error @below {{redefinition of symbol named 'f'}}
func.func private @f()

// -----

// expected-error @below {{'operandSegmentSizes' attribute for specifying operand segments must have 2 elements}}
%0 = "memref.alloc"() : () -> memref<f32>
