// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

// CHECK-LABEL: func.func @one_grid
// CHECK:       scf.parallel (%[[I:.+]], %[[K:.+]]) = (%c0, %c1) to (%c2, %c3) step (%c1, %c1)
// CHECK-NEXT:  memref.store %arg1, %arg0[%[[I]], %c2, %[[K]]]
func.func @one_grid(%m: memref<2x3x3xi8>, %x: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%i, %j) = (%c0, %c2) to (%c2, %c3) step (%c1, %c2) {
    scf.parallel (%k) = (%c1) to (%c3) step (%c1) {
      memref.store %x, %m[%i, %j, %k] : memref<2x3x3xi8>
    }
  }
  return
}

// CHECK-LABEL:   func.func @triangle
// CHECK-COUNT-2: scf.parallel
func.func @triangle(%m: memref<3x3xi8>, %x: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    scf.parallel (%j) = (%c0) to (%i) step (%c1) {
      memref.store %x, %m[%i, %j] : memref<3x3xi8>
    }
  }
  return
}

// CHECK-LABEL: func.func @one_point
// CHECK:       %[[R:.+]] = arith.muli %arg0, %c3
// CHECK-NEXT:  return %[[R]]
func.func @one_point(%x: index) -> index {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %0 = scf.parallel (%i) = (%c3) to (%c4) step (%c3) init (%x) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %1 = arith.muli %a, %b : index
      scf.reduce.return %1 : index
    }
  }
  return %0 : index
}
