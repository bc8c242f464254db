// RUN: dimopt %s --int-range-optimizations --simplify-bounds | filecheck %s

// Eight blocks in clusters of two make four clusters, so an id need not be below the operand.
// CHECK:      gpu.launch clusters(%[[ID:[a-z0-9]+]],
// CHECK-NEXT:   %[[KEPT:.+]] = arith.cmpi ult, %[[ID]], %c2
// CHECK-NEXT:   memref.store %[[KEPT]]
// CHECK-NEXT:   memref.store %true
func.func @cluster_id(%out: memref<2xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%cw = %c2, %ch = %c1, %cd = %c1)
             blocks(%bx, %by, %bz) in (%gw = %c8, %gh = %c1, %gd = %c1)
             threads(%tx, %ty, %tz) in (%bw = %c1, %bh = %c1, %bd = %c1) {
    %below_operand = arith.cmpi ult, %cx, %c2 : index
    memref.store %below_operand, %out[%c0] : memref<2xi1>
    %below_argument = arith.cmpi ult, %cx, %cw : index
    memref.store %below_argument, %out[%c1] : memref<2xi1>
    gpu.terminator
  }
  return
}
