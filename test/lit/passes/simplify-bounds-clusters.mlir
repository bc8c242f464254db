// RUN: dimopt %s --int-range-optimizations --simplify-bounds --check-facts | filecheck %s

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

// The size argument is the number of clusters, and an id is its block's id over the cluster size.
// CHECK-LABEL: func.func @cluster_count
// CHECK:       memref.store %c3,
// CHECK-NEXT:  memref.store %c3,
// CHECK-NEXT:  memref.store %true,
func.func @cluster_count(%sizes: memref<2xindex>, %out: memref<i1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%cw = %c2, %ch = %c1, %cd = %c1)
             blocks(%bx, %by, %bz) in (%gw = %c6, %gh = %c1, %gd = %c1)
             threads(%tx, %ty, %tz) in (%bw = %c1, %bh = %c1, %bd = %c1) {
    %count = gpu.cluster_dim x
    %id = gpu.cluster_id x
    %half = arith.divui %bx, %c2 : index
    %same = arith.cmpi eq, %id, %half : index
    memref.store %cw, %sizes[%c0] : memref<2xindex>
    memref.store %count, %sizes[%c1] : memref<2xindex>
    memref.store %same, %out[] : memref<i1>
    gpu.terminator
  }
  return
}
