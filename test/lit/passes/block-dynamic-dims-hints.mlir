// RUN: dimopt %s --block-dynamic-dims --explain -o %t 2>&1 | filecheck %s

// Each hint names the dim that the size comes from, however it gets there.
// CHECK: --assume-dims='function=imported dim=s0 multiple-of=N'
util.func @imported(%view: !hal.buffer_view) -> tensor<2x?xf32> {
  %size = hal.buffer_view.dim<%view : !hal.buffer_view>[1] : index
  %x = hal.tensor.import %view : !hal.buffer_view -> tensor<2x?xf32>{%size}
  %twice = arith.addf %x, %x : tensor<2x?xf32>
  util.return %twice : tensor<2x?xf32>
}

// CHECK: --assume-dims='function=integer dim=s0 multiple-of=N'
// CHECK: is always 32 (from line {{[0-9]+}}): left whole, as it needs a static type
func.func @integer(%x: f32, %n: index) -> tensor<?x?xf32> {
  %c32 = arith.constant 32 : index
  %empty = tensor.empty(%n, %c32) : tensor<?x?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %filled : tensor<?x?xf32>
}

// A dim gets one remark and one hint, however many ops and products have it.
// CHECK:      remark: s0 (axis 0 of 'tensor<?x?xf32>'), in 2 ops, {{.*}} --assume-dims='function=product dim=s0 multiple-of=N'
// CHECK:      remark: s1 (axis 1 of 'tensor<?x?xf32>'), in 2 ops, {{.*}} --assume-dims='function=product dim=s1 multiple-of=N'
// CHECK:      remark: s0*s1 (axis 0 of 'tensor<?xf32>'), in 1 op, {{.*}} no divisor is known of s0 or s1{{$}}
func.func @product(%x: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xf32>) {
  %a = arith.addf %x, %x : tensor<?x?xf32>
  %b = arith.mulf %x, %x : tensor<?x?xf32>
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %c = arith.negf %flat : tensor<?xf32>
  return %a, %b, %c : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xf32>
}

// A divisor of the dim would not be one of these sizes, so there is no hint.
// CHECK: remark: s0 + 1 (axis 0 of 'tensor<?xf32>'), {{.*}} left whole, as no divisor is known{{$}}
// CHECK: remark: s1 (axis 0 of 'tensor<?xf32>'), {{.*}} left whole, as it is too small to split{{$}}
// CHECK: remark: u0 (axis 0 of 'tensor<?xf32>'), {{.*}} from 'tensor.splat' on line {{[0-9]+}}; state one there with util.assume.int
func.func @hopeless(%x: tensor<?xf32>, %new: tensor<1xf32>, %n: index, %counts: tensor<?xindex>, %fill: f32)
    -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %longer = tensor.concat dim(0) %x, %new : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  %a = arith.negf %longer : tensor<?xf32>
  %few = util.assume.int %n<umax = 1> : index
  %tiny = tensor.splat %fill[%few] : tensor<?xf32>
  %b = arith.negf %tiny : tensor<?xf32>
  %count = tensor.extract %counts[%few] : tensor<?xindex>
  %some = tensor.splat %fill[%count] : tensor<?xf32>
  %c = arith.negf %some : tensor<?xf32>
  return %a, %b, %c : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK: remark: this assumption states nothing, as its result is unused
func.func @unused_assumption(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %n = util.assume.int %size<udiv = 16> : index
  %negated = arith.negf %x : tensor<?xf32>
  return %negated : tensor<?xf32>
}
