// RUN: dimopt %s --split-input-file --specialize-dims=sizes=s0:4 --verify-diagnostics | filecheck %s

// One dim is fixed, on both arguments that have it, and the other stays.
// CHECK-LABEL: func.func @subset(%arg0: tensor<4x?xf32>, %arg1: tensor<4xf32>) -> tensor<8xf32>
// CHECK-SAME:    dimopt.specialized = [array<i64: 0, 0, 4>, array<i64: 1, 0, 4>]
// CHECK-NEXT:    linalg.reduce {{.*}} ins(%arg0 : tensor<4x?xf32>) outs(%arg1 : tensor<4xf32>)
func.func @subset(%x: tensor<?x?xf32>, %start: tensor<?xf32>) -> tensor<?xf32> {
  %sums = linalg.reduce { arith.addf } ins(%x : tensor<?x?xf32>) outs(%start : tensor<?xf32>) dimensions = [1]
  %both = tensor.concat dim(0) %sums, %sums : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %both : tensor<?xf32>
}

// -----

// A buffer view is checked before anything else runs.
// CHECK-LABEL: util.func public @views$async
// CHECK:         %[[N:.*]] = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0]
// CHECK-NEXT:    arith.cmpi eq, %[[N]], %c4
// CHECK:         util.status.check_ok {{.*}} "argument 0 axis 0 must be 4, the size that the function is specialized for"
// CHECK-NEXT:    hal.tensor.import wait(%arg1) => %arg0 : !hal.buffer_view -> tensor<4x6xf32>
// CHECK-NOT:     ?
// CHECK:         hal.tensor.export {{.*}} : tensor<12x2xf32> -> !hal.buffer_view
// CHECK:       util.func public @views({{.*}}dimopt.specialized = [array<i64: 0, 0, 4>]
util.func public @views$async(%view: !hal.buffer_view, %wait: !hal.fence, %signal: !hal.fence) -> !hal.buffer_view {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %dim = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %x = hal.tensor.import wait(%wait) => %view : !hal.buffer_view -> tensor<?x6xf32>{%dim}
  %n = util.assume.int %dim<umin = 2, udiv = 2> : index
  %tied = flow.tensor.tie_shape %x : tensor<?x6xf32>{%n}
  %rows = arith.muli %n, %c3 : index
  %shape = tensor.from_elements %rows, %c2 : tensor<2xindex>
  %pairs = tensor.reshape %tied(%shape) : (tensor<?x6xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %done = hal.tensor.barrier join(%pairs : tensor<?x?xf32>) => %signal : !hal.fence
  %out = hal.tensor.export %done : tensor<?x?xf32>{%rows, %c2} -> !hal.buffer_view
  util.return %out : !hal.buffer_view
}
util.func public @views(%view: !hal.buffer_view) -> !hal.buffer_view {
  %none = util.null : !hal.fence
  %r = util.call @views$async(%view, %none, %none) : (!hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}

// -----

// A callee is copied for each size. Another caller of the entry keeps a general copy.
// CHECK:       func.func private @doubled_static(%arg0: tensor<4xf32>) -> tensor<8xf32>
// CHECK:       func.func private @doubled_static_0(%arg0: tensor<8xf32>) -> tensor<16xf32>
// CHECK:       func.func private @doubled(%arg0: tensor<?xf32>)
// CHECK:       func.func private @main_dynamic(%arg0: tensor<?xf32>)
// CHECK:       func.func @main(%arg0: tensor<4xf32>) -> tensor<16xf32>
// CHECK:       func.func @other
// CHECK-NEXT:    call @main_dynamic(%arg0)
func.func private @doubled(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %a = call @doubled(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %b = call @doubled(%a) : (tensor<?xf32>) -> tensor<?xf32>
  return %b : tensor<?xf32>
}
func.func @other(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = call @main(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// Only the size that depends on the trip count stays, and an unknown op keeps its types.
// CHECK-LABEL: func.func @loop(%arg0: tensor<4xf32>, %arg1: index) -> (tensor<4xf32>, tensor<?xf32>)
// CHECK:         scf.for {{.*}} -> (tensor<4xf32>, tensor<?xf32>)
// CHECK:         "other.use"({{.*}}) : (tensor<?xf32>) -> ()
func.func @loop(%x: tensor<?xf32>, %trips: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %trips step %c1 iter_args(%same = %x, %growing = %x) -> (tensor<?xf32>, tensor<?xf32>) {
    %next = arith.negf %same : tensor<?xf32>
    %longer = tensor.concat dim(0) %growing, %same : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next, %longer : tensor<?xf32>, tensor<?xf32>
  }
  "other.use"(%r#0) : (tensor<?xf32>) -> ()
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}

// -----

// An integer is checked too. An assertion about a dim that stays dynamic is kept.
// CHECK-LABEL: func.func @integer(%arg0: index, %arg1: tensor<?xf32>) -> tensor<4xf32>
// CHECK:         cf.assert {{.*}} "argument 0 must be 4,
// CHECK:         cf.assert {{.*}} "too long"
func.func @integer(%n: index, %x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %length = tensor.dim %x, %c0 : tensor<?xf32>
  %fits = arith.cmpi ule, %length, %n : index
  cf.assert %fits, "too long"
  %empty = tensor.empty(%n) : tensor<?xf32>
  return %empty : tensor<?xf32>
}

// -----

// A branch that this size never takes need not make sense for it.
// CHECK-LABEL: func.func @untaken(%arg0: tensor<4xf32>, %arg1: i1) -> tensor<4xf32>
func.func @untaken(%x: tensor<?xf32>, %is_eight: i1) -> tensor<?xf32> {
  %r = scf.if %is_eight -> tensor<?xf32> {
    %ones = arith.constant dense<1.0> : tensor<8xf32>
    %loose = tensor.cast %ones : tensor<8xf32> to tensor<?xf32>
    %sum = arith.addf %x, %loose : tensor<?xf32>
    scf.yield %sum : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// -----

// A recursive call may pass any size. A masked op's region has no room for a cast.
// CHECK:       func.func private @recursive_dynamic(%arg0: tensor<?xf32>
// CHECK-LABEL: func.func @recursive(%arg0: tensor<4xf32>
// CHECK:         vector.mask %arg1 { vector.transfer_read %arg0[%c0], {{.*}} : tensor<4xf32>
func.func @recursive(%x: tensor<?xf32>, %mask: vector<2xi1>) -> vector<2xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %v = vector.mask %mask { vector.transfer_read %x[%c0], %zero : tensor<?xf32>, vector<2xf32> } : vector<2xi1> -> vector<2xf32>
  %rest = call @recursive(%x, %mask) : (tensor<?xf32>, vector<2xi1>) -> vector<2xf32>
  %sum = arith.addf %v, %rest : vector<2xf32>
  return %sum : vector<2xf32>
}

// -----

func.func @window_too_long(%x: tensor<?xf32>, %w: tensor<3xf32>, %out: tensor<6xf32>) -> tensor<6xf32> {
  // expected-error @below {{cannot be 4, because of this 'linalg.conv_1d'; it must be at least 8}}
  %r = linalg.conv_1d ins(%x, %w : tensor<?xf32>, tensor<3xf32>) outs(%out : tensor<6xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// -----

// expected-error @below {{cannot check the size of argument 0 axis 0}}
func.func @binding(%b: !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>, %n: index) -> tensor<?xf32> {
  %t = iree_tensor_ext.dispatch.tensor.load %b, offsets = [0], sizes = [%n], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xf32>>{%n} -> tensor<?xf32>
  return %t : tensor<?xf32>
}

// -----

func.func @outside_the_range(%n: index) -> tensor<?xf32> {
  // expected-error @below {{s0 (argument 0) cannot be 4, because of this 'util.assume.int'; it must be a multiple of 16 in [16, 64]}}
  %size = util.assume.int %n<umin = 16, umax = 64, udiv = 16> : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  return %empty : tensor<?xf32>
}

// -----

func.func @no_other_size_fits(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %three = tensor.concat dim(0) %y, %y, %y : (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %two = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  // expected-error @below {{s0 (argument 0 axis 0) cannot be 4, because of this 'arith.addf'; it must be a multiple of 3}}
  %sum = arith.addf %two, %three : tensor<?xf32>
  return %sum : tensor<?xf32>
}

// -----

// expected-error @below {{has no dim 's0'; all the sizes of its arguments are static}}
func.func @static(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
