// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @below {{branch has 1 operands for successor #0, but target block has 0}}
  cf.br ^end(%n : index)
^end:
  return
}

// -----

func.func @f(%n: index, %c: i1, %x: f32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #1}}
  cf.cond_br %c, ^end(%x : f32), ^end(%n : index)
^end(%y: f32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{expects number of branch weights to match number of successors: 1 vs 2}}
  cf.cond_br %c weights([1]), ^end, ^end
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^end, ^end
^end:
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{operand #0 must be i1}}
  "cf.assert"(%n) <{msg = ""}> : (index) -> ()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs an integer flag}}
  cf.switch %i : index, [default: ^a]
  ^a:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{should match case value type}}
  "cf.switch"(%n)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 0, 0>, case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>}> : (i32) -> ()
  ^a:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{number of case values should match}}
  "cf.switch"(%n)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 0, 0>, case_operand_segments = array<i32: 0>}> : (i32) -> ()
  ^a:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{to divide its case operands among cases}}
  "cf.switch"(%n)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 0, 0>, case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>}> : (i32) -> ()
  ^a:
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{branch has 1 operands for successor #1}}
  cf.switch %n : i32, [default: ^a, 1: ^a(%n : i32)]
  ^a:
  return
}
