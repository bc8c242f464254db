// The size comes as two words; indices and floats share a binding; and the output lies in the
// same binding as the input, at an offset that must be chosen to clear it.

// RUN: dimopt %s --block-dynamic-dims | dimopt-check %s - | filecheck %s --check-prefix=RIGHT
// RIGHT: @lookup: agrees

// RUN: sed 's/extract %%table\[%%i\]/extract %%table[%%c0]/' %s | not dimopt-check %s - | filecheck %s --check-prefix=WRONG
// WRONG:      @lookup: differs
// WRONG-NEXT:   the first op that goes wrong is 'tensor.extract'
// WRONG:        element [{{[0-9]+}}] of binding 0 is
// WRONG:        push constants: 8 0 {{[0-9]+}}

#layout = #hal.pipeline.layout<constants = 3, bindings = [#hal.pipeline.binding<storage_buffer>]>
!table = !flow.dispatch.tensor<readonly:tensor<16xf32>>
!rows = !flow.dispatch.tensor<readonly:tensor<?xi64>>
!found = !flow.dispatch.tensor<writeonly:tensor<?xf32>>
func.func @lookup() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c32 = arith.constant 32 : i64
  %low = hal.interface.constant.load layout(#layout) ordinal(0) : i32
  %high = hal.interface.constant.load layout(#layout) ordinal(1) : i32
  %place = hal.interface.constant.load layout(#layout) ordinal(2) : i32
  %low64 = arith.extui %low : i32 to i64
  %high64 = arith.extui %high : i32 to i64
  %shifted = arith.shli %high64, %c32 : i64
  %both = arith.ori %low64, %shifted : i64
  %count = arith.index_castui %both : i64 to index
  %bytes = arith.index_castui %place : i32 to index
  %n, %offset = util.assume.int %count<umin = 8, umax = 512, udiv = 8>, %bytes<udiv = 64> : index, index
  %b0 = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : !table
  %b1 = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c64) : !rows{%n}
  %b2 = hal.interface.binding.subspan layout(#layout) binding(0) offset(%offset) : !found{%n}
  %table = flow.dispatch.tensor.load %b0, offsets = [0], sizes = [16], strides = [1] : !table -> tensor<16xf32>
  %rows = flow.dispatch.tensor.load %b1, offsets = [0], sizes = [%n], strides = [1] : !rows{%n} -> tensor<?xi64>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.map ins(%rows : tensor<?xi64>) outs(%empty : tensor<?xf32>) (%row: i64) {
    %i = arith.index_cast %row : i64 to index
    %v = tensor.extract %table[%i] : tensor<16xf32>
    linalg.yield %v : f32
  }
  flow.dispatch.tensor.store %r, %b2, offsets = [0], sizes = [%n], strides = [1] : tensor<?xf32> -> !found{%n}
  return
}
