// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f() {
  scf.forall (%i) in (4) {
    "scf.forall.in_parallel"() ({
      // expected-error @below {{expects parent op}}
      scf.yield
    }) : () -> ()
  }
  return
}

// -----

func.func @mapped_to_a_number() {
  // expected-error @below {{Device Mapping array attribute}}
  scf.forall (%i) in (4) {} {mapping = [1]}
  return
}

// -----

func.func @mapped_to_an_address_space() {
  // expected-error @below {{Device Mapping array attribute}}
  scf.forall (%i) in (4) {} {mapping = [#gpu.address_space<global>]}
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{mismatch in number of loop-carried values and defined values}}
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32, f32) {}
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{mismatch in number of loop-carried values and defined values}}
  "scf.for"(%n, %n, %n, %x) ({
^bb0(%i: index):
    scf.yield
  }) : (index, index, index, f32) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{mismatch in number of basic block args}}
  "scf.for"(%n, %n, %n) ({
^bb0(%i: index, %a: f32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected induction variable to be same type as bounds and step}}
  "scf.for"(%n, %n, %n) ({
^bb0(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{types mismatch between 0th iter operand and defined value}}
  "scf.for"(%n, %n, %n, %x) ({
^bb0(%i: index, %a: i32):
    scf.yield
  }) : (index, index, index, f32) -> (i32)
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{types mismatch between 0th iter region arg and defined value}}
  "scf.for"(%n, %n, %n, %x) ({
^bb0(%i: index, %a: i32):
    scf.yield
  }) : (index, index, index, f32) -> (f32)
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @below {{region branch point has 0 operands, but region successor needs 1}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {}
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @below {{must have an else block if defining values}}
  %r = scf.if %c -> f32 { scf.yield %x : f32 }
  return
}

// -----

func.func @f(%n: index, %c: i1, %x: f32) {
  // expected-error @below {{should match successor input type #0}}
  %r = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %n : index }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{region #0 should have no arguments}}
  scf.if %c {
^bb0(%a: f32):
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{expects regions to end with 'scf.yield'}}
  "scf.if"(%c) ({ "some.end"() : () -> () }, {}) : (i1) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expected as many input types as operands}}
  scf.while (%a = %x) : () -> () {} do {}
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.yield
  } do {
^bb0(%b: f32):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @below {{expects the 'after' region to terminate with 'scf.yield'}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.condition(%c) %a : f32
  } do {
^bb0(%b: f32):
    scf.condition(%c)
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @below {{from Operation scf.condition to Region #1}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.condition(%c) %a : f32
  } do {
^bb0(%b: i32):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @below {{from Operation scf.condition to parent}}
  %r = scf.while (%a = %x) : (f32) -> i32 {
    scf.condition(%c) %a : f32
  } do {
^bb0(%b: f32):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %x: f32) {
  // expected-error @below {{from Operation scf.yield to Region #0}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.condition(%c) %a : f32
  } do {
^bb0(%b: f32):
    scf.yield
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{region cannot have any arguments}}
  scf.execute_region {
^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{region branch point has 1 operands, but region successor needs 0}}
  scf.execute_region { scf.yield %x : f32 }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{has duplicate case value: 2}}
  scf.index_switch %n case 2 { scf.yield } case 2 { scf.yield } default {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{has 0 case regions but 1 case values}}
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{region #0 should have no arguments}}
  scf.index_switch %n default {
^bb0(%a: f32):
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 1 upper bound values, got 2}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4, 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected 0 dynamic upper bound values}}
  "scf.forall"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : (index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{produces 1 results, but has only 0 outputs}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: index):
    scf.forall.in_parallel {}
  }) : () -> f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{region expects 1 arguments}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: index, %j: index):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects 0-th block argument to be an index}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: i32):
    scf.forall.in_parallel {}
  }) : () -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{type mismatch between 0-th output}}
  "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: index, %o: f32):
    scf.forall.in_parallel {}
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expects regions to end with 'scf.forall.in_parallel'}}
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({
^bb0(%i: index):
    "some.end"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{mapping attribute size must match op rank}}
  scf.forall (%i, %j) in (2, 2) {} {mapping = [#gpu.thread<x>]}
  return
}

// -----

func.func @f(%x: f32) {
  scf.forall (%i) in (2) {
    // expected-error @below {{expected only tensor.parallel_insert_slice ops}}
    scf.forall.in_parallel { %0 = arith.addf %x, %x : f32 }
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  scf.forall (%i) in (2) {
    scf.forall.in_parallel {
      // expected-error @below {{may only insert into an output block argument}}
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{as many lower bounds, upper bounds and steps}}
  scf.parallel (%p) = (%i, %i) to (%i) step (%i) {}
  return
}

// -----

func.func @f(%i: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{constant step operand must be positive}}
  scf.parallel (%p) = (%i) to (%i) step (%zero) {}
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{expects 1 induction variables of index type}}
  scf.parallel (%p, %q) = (%i) to (%i) step (%i) {}
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  // expected-error @below {{one initial value for each result}}
  "scf.parallel"(%i, %i, %i, %f) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
  ^bb0(%p: index):
    scf.reduce
  }) : (index, index, index, f32) -> ()
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  // expected-error @below {{region branch point has 0 operands}}
  %0 = scf.parallel (%p) = (%i) to (%i) step (%i) init (%f) -> f32 {}
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  %0 = scf.parallel (%p) = (%i) to (%i) step (%i) init (%f) -> f32 {
  // expected-error @below {{one region for each of its 1 operands}}
  "scf.reduce"(%f) : (f32) -> () }
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  %0 = scf.parallel (%p) = (%i) to (%i) step (%i) init (%f) -> f32 {
  // expected-error @below {{two block arguments with type 'f32'}}
  scf.reduce(%f : f32) { ^bb0(%l: f32): scf.reduce.return %l : f32 } }
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  %0 = scf.parallel (%p) = (%i) to (%i) step (%i) init (%f) -> f32 {
  // expected-error @below {{terminated with an 'scf.reduce.return' op}}
  scf.reduce(%f : f32) { ^bb0(%l: f32, %r: f32): ub.unreachable } }
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  %0 = scf.parallel (%p) = (%i) to (%i) step (%i) init (%f) -> f32 {
  // expected-error @below {{must have type 'f32'}}
  scf.reduce(%f : f32) { ^bb0(%l: f32, %r: f32): scf.reduce.return %i : index } }
  return
}
