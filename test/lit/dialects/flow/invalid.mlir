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
