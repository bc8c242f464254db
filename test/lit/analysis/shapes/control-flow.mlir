// RUN: dimopt %s --split-input-file --shapes | filecheck %s

// Each call has its own sizes.
// CHECK: @main(s0, s1) -> ((2*s0), (4*s1))
func.func private @doubled(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %a = call @doubled(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %b = call @doubled(%y) : (tensor<?xf32>) -> tensor<?xf32>
  %c = call @doubled(%b) : (tensor<?xf32>) -> tensor<?xf32>
  return %a, %c : tensor<?xf32>, tensor<?xf32>
}

// -----

// CHECK:      Heavy ops
// CHECK-NEXT: dot s0, 2 times  4*s0 operations
// CHECK-NEXT: dot s1           2*s1 operations
func.func private @norm(%x: tensor<?xf32>, %sum: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%x, %x : tensor<?xf32>, tensor<?xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>, %sum: tensor<f32>) -> tensor<f32> {
  %a = call @norm(%x, %sum) : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  %b = call @norm(%y, %a) : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  %c = call @norm(%x, %b) : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  return %c : tensor<f32>
}

// -----

// An op that may not run, or whose result is never used, does not merge dims.
// CHECK: @main(s0, s1, s2) -> (s0)
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>, %z: tensor<?xf32>, %flag: i1) -> tensor<?xf32> {
  %unused = arith.addf %x, %z : tensor<?xf32>
  %r = scf.if %flag -> tensor<?xf32> {
    %sum = arith.addf %x, %y : tensor<?xf32>
    scf.yield %sum : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// -----

// A loop keeps one size and changes the other, which gets a name of its own.
// CHECK: @main(s0) -> (s0, u{{[0-9]}})
// CHECK: known only at run time ('scf.for' on line
func.func @main(%x: tensor<?xf32>, %trips: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %trips step %c1 iter_args(%same = %x, %growing = %x) -> (tensor<?xf32>, tensor<?xf32>) {
    %next = arith.negf %same : tensor<?xf32>
    %longer = tensor.concat dim(0) %growing, %same : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next, %longer : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}

// -----

// A narrow integer may wrap, and recursion is not followed.
// CHECK: @main(s0) -> (wrap(s0, 8), u{{[0-9]}})
func.func private @again(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = call @again(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %byte = arith.index_cast %n : index to i8
  %size = arith.index_cast %byte : i8 to index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %r = call @again(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %empty, %r : tensor<?xf32>, tensor<?xf32>
}
