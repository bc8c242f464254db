// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{represented as array of two values}}
  %0 = complex.constant [1.0 : f32] : complex<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{each part to be a number of type 'f32'}}
  %0 = complex.constant [1.0 : f32, 2.0 : f64] : complex<f32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{must be complex type with floating-point elements}}
  %0 = complex.abs %f : f32
  return
}

// -----

func.func @f(%c: complex<f32>) {
  // expected-error @below {{must be int/float/complex}}
  %0 = complex.bitcast %c : complex<f32> to index
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{either input or output has a complex type}}
  %0 = complex.bitcast %f : f32 to i32
  return
}

// -----

func.func @f(%c: complex<f32>) {
  // expected-error @below {{casting bitwidths do not match}}
  %0 = complex.bitcast %c : complex<f32> to i32
  return
}

// -----

func.func @f(%c: complex<f32>, %i: index) {
  // expected-error @below {{must be signless integer}}
  %0 = complex.powi %c, %i : complex<f32>, index
  return
}
