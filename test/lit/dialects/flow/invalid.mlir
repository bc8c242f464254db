// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<?xf32>) {
  // expected-error @below {{value set has 1 dynamic dimensions but only 0 dimension values are attached}}
  %0 = flow.tensor.tie_shape %t : tensor<?xf32>
  return
}

// -----

// Its custom form has no place for a second type.
func.func @looser_than_its_value() {
  // expected-error @below {{value does not have the result's type}}
  %0 = "flow.tensor.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<?xi32>
  return
}

// -----

func.func @f(%t: !flow.dispatch.tensor<readonly:tensor<?xf32>>) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = flow.dispatch.tie_shape %t : !flow.dispatch.tensor<readonly:tensor<?xf32>>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{all of {source, result} have same element type}}
  %0 = flow.tensor.reshape %t : tensor<4xf32> -> tensor<4xi32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = flow.tensor.bitcast %t : tensor<4xf32> -> tensor<?xi32>
  return
}

// -----

// expected-error @below {{value does not have the result's type 'tensor<?x?xi32>'}}
%0 = flow.tensor.dynamic_constant dense<1> : tensor<2xi32> -> tensor<?x?xi32>

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = flow.dispatch.region -> (tensor<?xf32>) {
    flow.return %t : tensor<?xf32>
  }
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{expected its region to return (tensor<4xf32>)}}
  %0 = flow.dispatch.region -> (tensor<4xf32>) {
    // expected-note @below {{returned here}}
    flow.return %t : tensor<2xf32>
  }
  return
}

// -----

// expected-error @below {{expected no block arguments}}
flow.dispatch.region {
^entry(%a: index):
  flow.return
}

// -----

// expected-error @below {{workload operands and workgroup count args mismatch}}
flow.dispatch.region {
} count(%a: index) -> (index, index, index) {
  flow.return %a, %a, %a : index, index, index
}

// -----

// expected-error @below {{variables can have either an initializer or an initial value}}
flow.variable @v init(@first) 1 : i32
func private @first() -> i32

// -----

// expected-error @below {{initializer function @missing not found}}
flow.variable @v init(@missing) : i32

// -----

// expected-error @below {{initializer type mismatch}}
flow.variable @v init(@first) : i32
func private @first() -> i64

// -----

flow.variable @v : i32
func @f(%x: i32) {
  // expected-error @below {{variable @v is not mutable and cannot be stored to}}
  flow.variable.store %x, @v : i32
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{value set has 2 dynamic dimensions but only 1}}
  %0 = flow.tensor.empty : tensor<?x?xf32>{%n}
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{value set has 1 dynamic dimensions but only 0}}
  %0 = flow.tensor.clone %t : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{requires the same element type}}
  %0 = flow.tensor.encode %t : tensor<?xf32>{%n} -> tensor<?xi32, #iree_encoding.identity>{%n}
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index, %p: tensor<1xi32>) {
  // expected-error @below {{requires the same element type for the update and its target}}
  %0 = flow.tensor.update %p, %t[%n] : tensor<1xi32> -> %t as tensor<?xf32>{%n}
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{requires the same rank and element type}}
  %0 = flow.tensor.slice %t[%n for %n] : tensor<?xf32>{%n} -> tensor<1x1xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{value set has 1 dynamic dimensions but only 0}}
  flow.dispatch @e::@k(%t) : (tensor<?xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  // expected-error @below {{tied operand not found for result reference %t}}
  %0 = flow.dispatch @e::@k(%n) : (index) -> %t
  return
}

// -----

func.func @f() {
  // expected-error @below {{is tied to an operand that does not exist}}
  %0 = "flow.dispatch"() <{entry_points = [@e::@k], operandSegmentSizes = array<i32: 0, 0, 0, 0>, tied_operands = [0 : index]}> : () -> tensor<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{at least one entry point reference is required}}
  flow.dispatch {}() : () -> ()
  return
}

// -----

flow.executable @e {
  flow.executable.export @k workgroups(%a: index) -> (index, index, index) {
    flow.return %a, %a, %a : index, index, index
  }
}
func.func @f(%n: index) {
  // expected-error @below {{workload operands and workgroup count args mismatch}}
  flow.dispatch @e::@k[%n, %n]() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{workload operands and workgroup count args mismatch}}
  flow.dispatch.workgroups() : () -> () = () {
    flow.return
  } count(%a: index) -> (index, index, index) {
    flow.return %a, %a, %a : index, index, index
  }
  return
}

// -----

func.func @f(%n: index) {
  flow.dispatch.workgroups() : () -> () = () {
    // expected-error @below {{use of undeclared SSA value name}}
    %0 = arith.addi %n, %n : index
    flow.return
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected its region to return (index, index, index)}}
  flow.dispatch.workgroups[%n]() : () -> () = () {
    flow.return
  } count(%a: index) -> (index, index, index) {
    // expected-note @below {{returned here}}
    flow.return %a : index
  }
  return
}

// -----

flow.executable @e {
  // expected-error @below {{expected its region to return (index, index, index)}}
  flow.executable.export @k workgroups() -> (index, index, index) {
    // expected-note @below {{returned here}}
    flow.return
  }
}

// -----

// expected-error @below {{expects parent op 'flow.executable'}}
flow.executable.export @k

// -----

func.func @f() {
  // expected-error @below {{dimension 3 out of bounds}}
  %0 = flow.dispatch.workgroup.id[3] : index
  return
}
