// dimopt --block-dynamic-dims --explain --syntax=mlir24
#layout = #hal.pipeline.layout<constants = 2, bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
func.func @row_sums() {
  %zero = arith.constant 0.0 : f32
  %given = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %columns = hal.interface.constant.load layout(#layout) ordinal(1) : index
  %rows = util.assume.int %given<umin = 16, umax = 4080, udiv = 32> : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : !flow.dispatch.tensor<readonly:tensor<?x?xf32>>{%rows, %columns}
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !flow.dispatch.tensor<writeonly:tensor<?xf32>>{%rows}
  %x = flow.dispatch.tensor.load %in, offsets = [0, 0], sizes = [%rows, %columns], strides = [1, 1] : !flow.dispatch.tensor<readonly:tensor<?x?xf32>>{%rows, %columns} -> tensor<?x?xf32>
  %empty = tensor.empty(%rows) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.reduce { arith.addf } ins(%x : tensor<?x?xf32>) outs(%zeros : tensor<?xf32>) dimensions = [1]
  flow.dispatch.tensor.store %sums, %out, offsets = [0], sizes = [%rows], strides = [1] : tensor<?xf32> -> !flow.dispatch.tensor<writeonly:tensor<?xf32>>{%rows}
  return
}
