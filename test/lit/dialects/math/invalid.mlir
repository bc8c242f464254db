// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%v: tensor<?xf32>, %i: index) {
  // expected-error @below {{requires the same shape for all operands and results}}
  math.fpowi %v, %i : tensor<?xf32>, index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{result #0 must be floating-point-like, but got 'index'}}
  math.exp %i : index
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{result #0 must be signless-integer-like, but got 'f32'}}
  math.ctlz %x : f32
  return
}
