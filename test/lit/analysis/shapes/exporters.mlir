// RUN: dimopt %s --split-input-file --shapes | filecheck %s

// ONNX's reshape(-1) divides the element count by the other sizes.
// CHECK: @main(s0xs1x32) -> (s0xs1x2x16)
// CHECK: s0  at least 1
func.func @main(%x: tensor<?x?x32xf32>) -> tensor<?x?x?x16xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : i64
  %c32 = arith.constant 32 : i64
  %d0 = tensor.dim %x, %c0 : tensor<?x?x32xf32>
  %d1 = tensor.dim %x, %c1 : tensor<?x?x32xf32>
  %b = arith.index_cast %d0 : index to i64
  %s = arith.index_cast %d1 : index to i64
  %tokens = arith.muli %b, %s : i64
  %all = arith.muli %tokens, %c32 : i64
  %others = arith.muli %tokens, %c16 : i64
  %heads = arith.divui %all, %others : i64
  %front = tensor.from_elements %b, %s : tensor<2xi64>
  %back = tensor.from_elements %heads, %c16 : tensor<2xi64>
  %shape = tensor.concat dim(0) %front, %back : (tensor<2xi64>, tensor<2xi64>) -> tensor<4xi64>
  %r = tensor.reshape %x(%shape) : (tensor<?x?x32xf32>, tensor<4xi64>) -> tensor<?x?x?x16xf32>
  return %r : tensor<?x?x?x16xf32>
}

// -----

// JAX computes in 0-d tensors of i32. The add needs the two sizes to be equal.
// CHECK: @main(s0) -> (s0)
// CHECK: s0  a multiple of 16 in [0, 2147483632]
#scalar = affine_map<() -> ()>
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : i32
  %one = arith.constant 1.0 : f32
  %dim = tensor.dim %x, %c0 : tensor<?xf32>
  %n = arith.index_cast %dim : index to i32
  %blocks = arith.divsi %n, %c16 : i32
  %boxed = tensor.from_elements %blocks : tensor<i32>
  %out = tensor.empty() : tensor<i32>
  %product = linalg.generic {indexing_maps = [#scalar, #scalar], iterator_types = []}
      ins(%boxed : tensor<i32>) outs(%out : tensor<i32>) {
  ^bb0(%in: i32, %unused: i32):
    %p = arith.muli %in, %c16 : i32
    linalg.yield %p : i32
  } -> tensor<i32>
  %row = tensor.expand_shape %product [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %blank = tensor.empty() : tensor<2xi32>
  %shape = tensor.insert_slice %row into %blank[0] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %element = tensor.extract %shape[%c0] : tensor<2xi32>
  %size = arith.index_cast %element : i32 to index
  %ones = tensor.splat %one[%size] : tensor<?xf32>
  %sum = arith.addf %x, %ones : tensor<?xf32>
  return %sum : tensor<?xf32>
}

// -----

// A broadcast chooses between 1 and n, a cache grows, and a window strides twice.
// CHECK: @main(s0, 1) -> (s0, (s0 + 1), (floordiv(s0 + 1, 4) - 1), s0)
func.func @main(%x: tensor<?xf32>, %new: tensor<1xf32>, %v: f32)
    -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %dim = tensor.dim %x, %c0 : tensor<?xf32>
  %n = util.assume.int %dim<umax = 4096> : index
  %is_one = arith.cmpi eq, %n, %c1 : index
  %wide = arith.select %is_one, %c1, %n : index
  %broadcast = tensor.splat %v[%wide] : tensor<?xf32>
  %cache = tensor.concat dim(0) %x, %new : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  %once = affine.apply affine_map<()[s] -> ((s - 3) floordiv 2 + 1)>()[%n]
  %twice = affine.apply affine_map<()[s] -> ((s - 3) floordiv 2 + 1)>()[%once]
  %pooled = tensor.splat %v[%twice] : tensor<?xf32>
  // PyTorch's arange takes its length through floats.
  %i = arith.index_cast %n : index to i64
  %f = arith.sitofp %i : i64 to f32
  %ceil = math.ceil %f : f32
  %back = arith.fptoui %ceil : f32 to i64
  %length = arith.index_cast %back : i64 to index
  %range = tensor.splat %v[%length] : tensor<?xf32>
  return %broadcast, %cache, %pooled, %range : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// -----

// IREE's wrapper, under a name from ONNX. The mask is one longer than the cache.
// CHECK:      @torch_jit$async(s0, (s0 + 1)) -> ((s0 + 1))
// CHECK:      s0  any size  argument 0 axis 0
// CHECK:      argument 1 axis 0 must be s0 + 1
util.func public @torch_jit$async(%past: !hal.buffer_view, %mask: !hal.buffer_view, %wait: !hal.fence, %signal: !hal.fence) -> !hal.buffer_view {
  %new = arith.constant dense<1.0> : tensor<1xf32>
  %n = hal.buffer_view.dim<%past : !hal.buffer_view>[0] : index
  %m = hal.buffer_view.dim<%mask : !hal.buffer_view>[0] : index
  %a = hal.tensor.import wait(%wait) => %past : !hal.buffer_view -> tensor<?xf32>{%n}
  %b = hal.tensor.import wait(%wait) => %mask : !hal.buffer_view -> tensor<?xf32>{%m}
  %cache = tensor.concat dim(0) %a, %new : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  %masked = arith.mulf %cache, %b : tensor<?xf32>
  %view = hal.tensor.export %masked : tensor<?xf32>{%m} -> !hal.buffer_view
  util.return %view : !hal.buffer_view
}
util.func public @torch_jit(%past: !hal.buffer_view, %mask: !hal.buffer_view) -> !hal.buffer_view {
  %none = util.null : !hal.fence
  %r = util.call @torch_jit$async(%past, %mask, %none, %none) : (!hal.buffer_view, !hal.buffer_view, !hal.fence, !hal.fence) -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}

// -----

// A mask that is only read by position follows the ids. A table that the ids index does not.
// CHECK:     @main(s0, s1, s2) -> (s0)
// CHECK:     s1 only sizes a tensor that is read by index, so it follows s0
// CHECK-NOT: s2 only
// CHECK:     --specialize-dims=sizes=s0:128,s2:128
#each = affine_map<(i) -> (i)>
func.func @main(%ids: tensor<?xindex>, %mask: tensor<?xf32>, %table: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %ids, %c0 : tensor<?xindex>
  %out = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%ids : tensor<?xindex>) outs(%out : tensor<?xf32>) {
  ^bb0(%id: index, %unused: f32):
    %at = linalg.index 0 : index
    %weight = tensor.extract %mask[%at] : tensor<?xf32>
    %word = tensor.extract %table[%id] : tensor<?xf32>
    %p = arith.mulf %weight, %word : f32
    linalg.yield %p : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// An import counts even if its tensor is unused. An unsigned lower bound is one of a size.
// CHECK: @main(s0, 2xs1) -> (s0)
// CHECK: s0  at least 1
util.func @main(%x: tensor<?xf32>, %view: !hal.buffer_view) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %x, %c0 : tensor<?xf32>
  %n = util.assume.int %dim<umin = 1> : index
  %tied = flow.tensor.tie_shape %x : tensor<?xf32>{%n}
  %width = hal.buffer_view.dim<%view : !hal.buffer_view>[1] : index
  %unused = hal.tensor.import %view : !hal.buffer_view -> tensor<2x?xf32>{%width}
  util.return %tied : tensor<?xf32>
}
