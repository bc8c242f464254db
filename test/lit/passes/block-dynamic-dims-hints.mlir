// RUN: dimopt %s --block-dynamic-dims --explain -o %t 2>&1 | filecheck %s

// Each hint names the argument that the size comes from, however it gets there.
// CHECK: --assume-dims='function=imported argument=0 axis=1 multiple-of=N'
util.func @imported(%view: !hal.buffer_view) -> tensor<2x?xf32> {
  %size = hal.buffer_view.dim<%view : !hal.buffer_view>[1] : index
  %x = hal.tensor.import %view : !hal.buffer_view -> tensor<2x?xf32>{%size}
  %twice = arith.addf %x, %x : tensor<2x?xf32>
  util.return %twice : tensor<2x?xf32>
}

// CHECK: --assume-dims='function=integer argument=1 multiple-of=N'
// CHECK: is always 32 (from line {{[0-9]+}}): left whole, as it needs a static type
func.func @integer(%x: f32, %n: index) -> tensor<?x?xf32> {
  %c32 = arith.constant 32 : index
  %empty = tensor.empty(%n, %c32) : tensor<?x?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %filled : tensor<?x?xf32>
}
