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
