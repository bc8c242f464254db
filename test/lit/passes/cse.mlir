// RUN: dimopt %s --cse --check-each | filecheck %s

// CHECK-LABEL: func.func @commutative
// CHECK:       %[[SUM:.+]] = arith.addi
// CHECK-NEXT:  %[[A:.+]] = arith.subi
// CHECK-NEXT:  %[[B:.+]] = arith.subi
// CHECK-NEXT:  return %[[SUM]], %[[SUM]], %[[A]], %[[B]]
func.func @commutative(%a: i8, %b: i8) -> (i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.addi %b, %a : i8
  %dead = arith.muli %0, %1 : i8
  %also_dead = arith.muli %dead, %1 : i8
  %2 = arith.subi %a, %b : i8
  %3 = arith.subi %b, %a : i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: func.func @zeros_differ
// CHECK-COUNT-2: arith.constant
func.func @zeros_differ() -> (f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  return %0, %1 : f32, f32
}

// Only an op that dominates can stand in for another.
// CHECK-LABEL: func.func @dominance
// CHECK:       %[[XOR:.+]] = arith.xori
// CHECK-NOT:   arith.xori
// CHECK:       arith.muli %[[XOR]], %[[XOR]]
// CHECK:       2 preds
// CHECK-NEXT:  arith.muli %[[XOR]], %[[XOR]]
func.func @dominance(%c: i1, %a: i8, %b: i8) -> (i8, i8) {
  %0 = arith.xori %a, %b : i8
  cf.cond_br %c, ^side, ^end(%0 : i8)
^side:
  %1 = arith.xori %a, %b : i8
  %2 = arith.muli %1, %1 : i8
  cf.br ^end(%2 : i8)
^end(%r: i8):
  %3 = arith.muli %0, %0 : i8
  return %r, %3 : i8, i8
}

// CHECK-LABEL: func.func @reads
// CHECK:       %[[FIRST:.+]] = memref.load
// CHECK-NEXT:  scf.if
// CHECK:       %[[AGAIN:.+]] = memref.load
// CHECK-NEXT:  return %[[FIRST]], %[[FIRST]], %[[AGAIN]]
func.func @reads(%m: memref<i8>, %c: i1, %x: i8) -> (i8, i8, i8) {
  %0 = memref.load %m[] : memref<i8>
  %1 = memref.load %m[] : memref<i8>
  scf.if %c {
    memref.store %x, %m[] : memref<i8>
  }
  %2 = memref.load %m[] : memref<i8>
  return %0, %1, %2 : i8, i8, i8
}

// An unknown op may write anything, and each allocation is a new one.
// CHECK-LABEL: func.func private @effects
// CHECK-COUNT-2: memref.alloc
// CHECK-NEXT:  memref.load
// CHECK-NEXT:  "other.op"
// CHECK-NEXT:  memref.load
func.func private @effects(%m: memref<i8>) -> (memref<i8>, memref<i8>, i8, i8) {
  %a = memref.alloc() : memref<i8>
  %b = memref.alloc() : memref<i8>
  %0 = memref.load %m[] : memref<i8>
  %unused = "other.op"() : () -> i8
  %1 = memref.load %m[] : memref<i8>
  return %a, %b, %0, %1 : memref<i8>, memref<i8>, i8, i8
}

// CHECK-LABEL: func.func @regions
// CHECK:       %[[SAME:.+]] = tensor.generate
// CHECK:       %[[OTHER:.+]] = tensor.generate
// CHECK:       return %[[SAME]], %[[SAME]], %[[OTHER]]
func.func @regions() -> (tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>) {
  %0 = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %i : index
  } : tensor<2x2xindex>
  %1 = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %i : index
  } : tensor<2x2xindex>
  %2 = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<2x2xindex>
  return %0, %1, %2 : tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>
}
