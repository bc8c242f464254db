// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{immutable global must have an initial value}}
ml_program.global private @g : i32

// -----

ml_program.global private @fixed(0 : i32) : i32
func.func @f(%v: i32) {
  // expected-error @below {{cannot store to an immutable global @fixed}}
  ml_program.global_store @fixed = %v : i32
  return
}

// -----

ml_program.global private mutable @state : i32
func.func @f() {
  // expected-error @below {{cannot load as const from mutable global @state}}
  %0 = ml_program.global_load_const @state : i32
  return
}

// -----

ml_program.global private mutable @state : i32
func.func @f() {
  // expected-error @below {{global type mismatch}}
  %0 = ml_program.global_load @state : i64
  return
}

// -----

func.func @f() {
  // expected-error @below {{undefined global: @absent}}
  %0 = ml_program.global_load @absent : i32
  return
}
