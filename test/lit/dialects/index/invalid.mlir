// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%i: index) {
  // expected-error @below {{are cast incompatible}}
  %0 = index.casts %i : index to index
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{are cast incompatible}}
  %0 = index.castu %n : i32 to i64
  return
}

// -----

func.func @f(%i: index, %n: i32) {
  // expected-error @below {{operand #0 must be index}}
  %0 = "index.add"(%n, %i) : (i32, index) -> index
  return
}
