// RUN: not dimopt-run %s --function=true_as_index 2>&1 | filecheck %s --check-prefix=INDEX
// RUN: not dimopt-run %s --function=too_wide 2>&1 | filecheck %s --check-prefix=WIDE
// RUN: not dimopt-run %s --function=negative_shape 2>&1 | filecheck %s --check-prefix=SHAPE
// RUN: not dimopt-run %s --function=summed_counter 2>&1 | filecheck %s --check-prefix=COUNTER
// RUN: not dimopt-run %s --function=lost_axis --input=4xf32=1 2>&1 | filecheck %s --check-prefix=AXIS
// RUN: not dimopt-run %s --function=softmax_of_bits 2>&1 | filecheck %s --check-prefix=SOFTMAX
// RUN: not dimopt-run %s --function=shared_maximum 2>&1 | filecheck %s --check-prefix=ROWS
// RUN: dimopt-run %s --function=wide_index | filecheck %s --check-prefix=WRAPPED
// RUN: not dimopt-run %s --function=tensor_of_vectors 2>&1 | filecheck %s --check-prefix=NESTED
// RUN: not dimopt-run %s --function=no_pointer 2>&1 | filecheck %s --check-prefix=POINTER
// RUN: not dimopt-run %s --function=null_tensor 2>&1 | filecheck %s --check-prefix=NULL
// RUN: not dimopt-run %s --function=unset_unranked 2>&1 | filecheck %s --check-prefix=UNSET
// RUN: not dimopt-run %s --function=wide_coordinates 2>&1 | filecheck %s --check-prefix=REPEATED
// RUN: not dimopt-run %s --function=negative_divisor --input=-15 2>&1 | filecheck %s --check-prefix=DIVISOR
// RUN: not dimopt-run %s --function=no_bits --input=2xi32=1 2>&1 | filecheck %s --check-prefix=BITS

// An index is cast with its sign, here as in the lowering.
// INDEX: 'iree_linalg_ext.gather' op is out of bounds{{.*}}-1
func.func @true_as_index() -> tensor<2xi32> {
  %table = arith.constant dense<[1, 2]> : tensor<2xi32>
  %at = arith.constant dense<[true, false]> : tensor<2xi1>
  %r = iree_linalg_ext.gather dimension_map = [0] ins(%table, %at : tensor<2xi32>, tensor<2xi1>)
      outs(%table : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// WIDE: error: 'arith.constant' op cannot be run: there is no arithmetic for the type 'i16777215'
func.func @too_wide() -> i16777215 {
  %r = arith.constant 8 : i16777215
  return %r : i16777215
}

// SHAPE: error: 'shapex.make_ranked_shape' op is given an impossible shape
func.func @negative_shape() {
  %n = arith.constant -1 : index
  %shape = shapex.make_ranked_shape %n : (index) -> !shapex.ranked_shape<[?]>
  %used = util.optimization_barrier %shape : !shapex.ranked_shape<[?]>
  return
}

// COUNTER: error: {{.*}} its scores depend on a loop that they sum over
#q = affine_map<(m, h, s, n) -> (m, h)>
#k = affine_map<(m, h, s, n) -> (s, h)>
#v = affine_map<(m, h, s, n) -> (s, n)>
#none = affine_map<(m, h, s, n) -> ()>
#out = affine_map<(m, h, s, n) -> (m, n)>
!m = tensor<2x2xf32>
func.func @summed_counter() -> !m {
  %m = arith.constant dense<1.0> : !m
  %scale = arith.constant 1.0 : f32
  %r = iree_linalg_ext.attention {indexing_maps = [#q, #k, #v, #none, #out]}
      ins(%m, %m, %m, %scale : !m, !m, !m, f32) outs(%m : !m) {
  ^bb0(%score: f32):
    %h = iree_linalg_ext.index 1 : index
    %whole = arith.index_cast %h : index to i32
    %bias = arith.sitofp %whole : i32 to f32
    iree_linalg_ext.yield %bias : f32
  } -> !m
  return %r : !m
}

// AXIS: error: {{.*}} has a type with too few axes for a slice of 2x2
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
!binding = !iree_tensor_ext.dispatch.tensor<readonly:tensor<2x2xf32>>
func.func @lost_axis() {
  %b = hal.interface.binding.subspan layout(#layout) binding(0) : !binding
  %t = iree_tensor_ext.dispatch.tensor.load %b, offsets = [0, 0], sizes = [2, 2], strides = [1, 1]
      : !binding -> tensor<2xf32>
  %used = util.optimization_barrier %t : tensor<2xf32>
  return
}

// SOFTMAX: error: 'linalg.softmax' op can be run only on floating-point elements
func.func @softmax_of_bits() {
  %t = arith.constant dense<true> : tensor<2xi1>
  %r = linalg.softmax dimension(0) ins(%t : tensor<2xi1>) outs(%t : tensor<2xi1>) -> tensor<2xi1>
  return
}

// ROWS: error: {{.*}} its maximum and sum do not have one element for each row of scores
#row = affine_map<(m, h, s, n) -> (m)>
!r = tensor<2xf32>
func.func @shared_maximum() {
  %m = arith.constant dense<1.0> : !m
  %r = arith.constant dense<1.0> : !r
  %scale = arith.constant 1.0 : f32
  %0:3 = iree_linalg_ext.online_attention {indexing_maps = [#v, #k, #v, #none, #out, #row, #row]}
      ins(%m, %m, %m, %scale : !m, !m, !m, f32) outs(%m, %r, %r : !m, !r, !r) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !m, !r, !r
  return
}

// WRAPPED: 1xi32=7
func.func @wide_index() -> tensor<1xi32> {
  %table = arith.constant dense<7> : tensor<1xi32>
  %at = arith.constant dense<18446744073709551616> : tensor<1xi128>
  %r = iree_linalg_ext.gather dimension_map = [0] ins(%table, %at : tensor<1xi32>, tensor<1xi128>)
      outs(%table : tensor<1xi32>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}

// NESTED: error: 'tensor.splat' op cannot be run: the elements that it works on are not single numbers
func.func @tensor_of_vectors() {
  %pair = arith.constant dense<1> : vector<2xi8>
  %t = tensor.splat %pair : tensor<5xvector<2xi8>>
  return
}

// POINTER: error: 'flow.variable.address' op cannot be run: 'index' is not a pointer
flow.variable @count 1 : index
func.func @no_pointer() -> index {
  %0 = flow.variable.address @count : index
  return %0 : index
}

// NULL: error: 'util.null' op cannot be run: it gives a 'tensor<?xf32>' that refers to nothing
func.func @null_tensor() -> tensor<?xf32> {
  %0 = "util.null"() : () -> tensor<?xf32>
  %1 = tensor.concat dim(0) %0, %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// UNSET: error: 'flow.variable.load' op cannot be run: it gives a 'tensor<*xf32>' that refers to
flow.variable @unranked mutable : tensor<*xf32>
func.func @unset_unranked() -> index {
  %0 = flow.variable.load @unranked : tensor<*xf32>
  %1 = tensor.rank %0 : tensor<*xf32>
  return %1 : index
}

// Coordinates are cast to indices before they are compared.
// REPEATED: 'tensor.scatter' op promises unique coordinates, but one is repeated
func.func @wide_coordinates() -> tensor<2xi32> {
  %t = arith.constant dense<7> : tensor<2xi32>
  %at = arith.constant dense<[[0], [18446744073709551616]]> : tensor<2x1xi128>
  %r = tensor.scatter %t into %t[%at] scatter_dims([0]) unique
      : (tensor<2xi32>, tensor<2xi32>, tensor<2x1xi128>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// The lowering, here as upstream, is right only for a positive one.
// DIVISOR: 'affine.apply' op meets a negative divisor: 5 floordiv -15
func.func @negative_divisor(%n: index) -> index {
  %0 = affine.apply affine_map<()[s0] -> (5 floordiv s0)>()[%n]
  return %0 : index
}

// BITS: 'hal.tensor.import' op cannot be run: it takes 'i32' for 'i0', and one has no bits
func.func @no_bits(%view: !hal.buffer_view) {
  %0 = hal.tensor.import %view : !hal.buffer_view -> tensor<2xi32> as tensor<2xi0>
  return
}
