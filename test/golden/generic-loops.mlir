// dimopt --convert-linalg-to-loops --lower-affine --mlir-print-op-generic --mlir-print-debuginfo
func.func @main(%x: memref<?xi8>, %y: memref<?xi8>, %sum: memref<i8>) {
  linalg.dot ins(%x, %y : memref<?xi8>, memref<?xi8>) outs(%sum : memref<i8>)
  return
}
