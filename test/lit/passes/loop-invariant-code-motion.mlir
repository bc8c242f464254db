// RUN: dimopt %s --loop-invariant-code-motion --check-each | filecheck %s

// CHECK-LABEL: @nest
// CHECK: arith.muli %arg1, %arg2
// CHECK-NEXT: arith.divsi %{{.*}}, %c3
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.remsi
// CHECK-NEXT: affine.apply
// CHECK-NEXT: memref.load
func.func @nest(%m: memref<4xindex>, %a: index, %b: index) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 4 {
    scf.for %j = %i to %c3 step %c3 {
      %product = arith.muli %a, %b : index
      %third = arith.divsi %product, %c3 : index
      %shifted = arith.addi %third, %i : index
      %may_trap = arith.remsi %a, %b : index
      %also = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%a, %b]
      %read = memref.load %m[%c3] : memref<4xindex>
      %sum = arith.addi %shifted, %read : index
      memref.store %sum, %m[%j] : memref<4xindex>
    }
  }
  return
}
