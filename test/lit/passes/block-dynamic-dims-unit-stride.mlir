// RUN: dimopt %s --block-dynamic-dims --check-each | filecheck %s

// MLIR takes `strided<[1]>` for the identity layout, and so wants none on the expanded view.
// CHECK-LABEL: func.func @unit_stride
// CHECK: memref.expand_shape {{.*}} : memref<?xi32, strided<[1]>> into memref<?x4xi32>
func.func @unit_stride(%buffer: memref<12xi32>, %n: index, %x: i32) {
  %size = util.assume.int %n<umin = 4, umax = 12, udiv = 4> : index
  %view = memref.subview %buffer[0] [%size] [1] : memref<12xi32> to memref<?xi32, strided<[1]>>
  linalg.fill ins(%x : i32) outs(%view : memref<?xi32, strided<[1]>>)
  return
}
