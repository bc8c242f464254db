// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @below {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(i) -> (i)>()[%n]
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

func.func @f(%n: index) {
  // expected-error @below {{mapping must produce one value}}
  %0 = affine.apply affine_map<(i) -> (i, i)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{operand count and affine map dimension and symbol count must match}}
  %0 = affine.min affine_map<(i) -> (i)>(%n, %n)
  return
}

// -----

func.func @f() {
  // expected-error @below {{affine map expect at least one result}}
  %0 = affine.max affine_map<() -> ()>()
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires 'min' prefix}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{dim operand count and affine map dim count must match}}
  affine.for %i = 0 to affine_map<(i) -> (i)>() {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{symbol operand count and affine map symbol count must match}}
  affine.for %i = 0 to affine_map<(i) -> (i)>(%n)[%n] {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected step to be representable as a positive signed integer}}
  affine.for %i = 0 to 4 step -1 {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected body to have a single index argument}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (4)>, step = 1 : index, operandSegmentSizes = array<i32: 0, 0, 0>}> ({
^bb0(%i: i32):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected upper bound map to have at least one result}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> ()>, step = 1 : index, operandSegmentSizes = array<i32: 0, 0, 0>}> ({
^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{operand count and affine map dimension and symbol count must match}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<(i) -> (i)>, step = 1 : index, operandSegmentSizes = array<i32: 0, 0, 0>}> ({
^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error @below {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{operand cannot be used as a dimension id}}
    affine.if affine_set<(i) : (i >= 0)>(%i) {}
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
    // expected-error @below {{only terminates affine.if/for/parallel regions}}
    affine.yield
  }
  return
}

// -----

func.func @f(%x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @below {{parent of yield must have same number of results}}
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32) {
  %r = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    // expected-error @below {{types mismatch between yield op and its parent}}
    affine.yield %i : index
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{affine map num results must equal memref rank}}
  %0 = affine.load %m[0, 0] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expects as many subscripts as affine map inputs}}
  %0 = "affine.load"(%m) <{map = affine_map<(i) -> (i)>}> : (memref<4xf32>) -> f32
  return
}

// -----

func.func @f(%n: index, %x: f32, %m: memref<4xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{must be a valid dimension or symbol identifier}}
    affine.store %x, %m[%i] : memref<4xf32>
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{for each basis element and up to one extra}}
  %0 = affine.delinearize_index %n into (2, 3) : index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %n into (2, 0) : index, index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{mismatch between dynamic and static basis}}
  %0 = "affine.delinearize_index"(%n, %n) <{static_basis = array<i64: 2>}> : (index, index) -> index
  return
}

// -----

func.func @f() {
  // expected-error @below {{one induction variable of index type for each step}}
  affine.parallel (%p) = (0) to (4) step (1, 1) {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{one group of upper bounds for each step}}
  affine.parallel (%p) = (0) to (4, 4) {}
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{a reduction must be specified for each output}}
  %0 = affine.parallel (%p) = (0) to (4) -> f32 { affine.yield %f : f32 }
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%p) = (0) to (4) reduce ("addi") -> f32 { affine.yield %f : f32 }
  return
}

// -----

func.func @f(%m: memref<?x?xf32>) {
  // expected-error @below {{same elemental type}}
  %0 = affine.vector_load %m[0, 0] : memref<?x?xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %m: memref<?x?xf32>) {
  // expected-error @below {{num results must equal memref rank}}
  affine.vector_store %v, %m[0] : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<?x?xf32>) {
  // expected-error @below {{needs a locality from 0 to 3}}
  affine.prefetch %m[0, 0], read, locality<4>, data : memref<?x?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{a vector of rank 1 or more}}
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<f32>
  return
}
