// RUN: dimopt %s --canonicalize --mlir-print-local-scope --check-each --allow-inconclusive | filecheck %s

// CHECK-LABEL: @composes
// CHECK-NEXT: %[[R:.+]] = affine.apply affine_map<()[s0] -> (s0 * 2 + 3)>()[%arg0]
// CHECK-NEXT: return %[[R]], %arg1
func.func @composes(%a: index, %b: index) -> (index, index) {
  %c12 = arith.constant 12 : index
  %scaled = affine.apply affine_map<(i, j) -> (i * 8 + j)>(%a, %c12)
  %quarter = affine.apply affine_map<(i) -> (i floordiv 4)>(%scaled)
  %same = affine.apply affine_map<(i, j, k) -> (i + j - k)>(%a, %b, %a)
  return %quarter, %same : index, index
}

// CHECK-LABEL: @rounds_down_and_up
// CHECK-DAG: %[[FLOOR:.+]] = arith.constant -3 : index
// CHECK-DAG: %[[CEIL:.+]] = arith.constant -2 : index
// CHECK-DAG: %[[MOD:.+]] = arith.constant 2 : index
// CHECK: return %[[FLOOR]], %[[CEIL]], %[[MOD]]
func.func @rounds_down_and_up() -> (index, index, index) {
  %n = arith.constant -7 : index
  %floor = affine.apply affine_map<(i) -> (i floordiv 3)>(%n)
  %ceil = affine.apply affine_map<(i) -> (i ceildiv 3)>(%n)
  %mod = affine.apply affine_map<(i) -> (i mod 3)>(%n)
  return %floor, %ceil, %mod : index, index, index
}

// CHECK-LABEL: @keeps_division_by_zero
// CHECK: affine.apply affine_map<() -> (5 floordiv 0)>()
func.func @keeps_division_by_zero(%go: i1) -> index {
  %c0 = arith.constant 0 : index
  %r = scf.if %go -> index {
    %q = affine.apply affine_map<()[n] -> (5 floordiv n)>()[%c0]
    scf.yield %q : index
  } else {
    scf.yield %c0 : index
  }
  return %r : index
}

// CHECK-LABEL: @extrema
// CHECK-NEXT: %[[MIN:.+]] = affine.min affine_map<()[s0] -> (-s0 + 25, 9, s0)>()[%arg0]
// CHECK-NEXT: %[[MAX:.+]] = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%arg0]
// CHECK-NEXT: return %[[MIN]], %[[MAX]]
func.func @extrema(%a: index) -> (index, index) {
  %inner = affine.min affine_map<(i) -> (i, 16)>(%a)
  %least = affine.min affine_map<(i, m) -> (9, m, 25 - i)>(%a, %inner)
  %most = affine.max affine_map<(i) -> (i + 2, i - 1)>(%a)
  return %least, %most : index, index
}

// CHECK-LABEL: @counters
// CHECK: affine.for %[[I:.+]] = 2 to affine_map<()[s0] -> (s0 + 1)>()[%{{.+}}] {
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%[[I]]) {
// CHECK-NEXT: affine.store %[[I]], %{{.+}}[%[[I]] - 2]
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @counters(%buffer: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %buffer, %c0 : memref<?xindex>
  %end = affine.apply affine_map<(n) -> (n + 1)>(%n)
  affine.for %i = max affine_map<()[k] -> (0, k)>()[%c2] to %end {
    %back = affine.apply affine_map<(i)[k] -> (i - k)>(%i)[%c2]
    affine.if affine_set<(i)[k] : (i >= 0, k - 2 == 0)>(%back)[%c2] {
      affine.store %i, %buffer[%back] : memref<?xindex>
    } else {
    }
  }
  return
}

// CHECK-LABEL: @trivial_regions
// CHECK-NEXT: %[[C3:.+]] = arith.constant 3 : index
// CHECK-NEXT: return %arg0, %[[C3]], %arg0
func.func @trivial_regions(%a: index) -> (index, index, index) {
  %never = affine.for %i = 4 to 4 iter_args(%x = %a) -> index { affine.yield %i : index }
  %once = affine.for %i = 3 to 8 step 5 iter_args(%x = %a) -> index { affine.yield %i : index }
  %taken = affine.if affine_set<(i) : (i - 4 >= 0)>(%once) -> index {
    affine.yield %once : index
  } else {
    affine.yield %a : index
  }
  return %never, %once, %taken : index, index, index
}

// CHECK-LABEL: @there_and_back
// CHECK-NEXT: %[[C0:.+]] = arith.constant 0 : index
// CHECK-NEXT: %[[PARTS:.+]]:2 = affine.delinearize_index %arg0 into (8) : index, index
// CHECK-NEXT: return %arg0, %[[C0]], %[[PARTS]]#0, %[[PARTS]]#1
func.func @there_and_back(%a: index) -> (index, index, index, index) {
  %c8 = arith.constant 8 : index
  %parts:3 = affine.delinearize_index %a into (1, %c8) : index, index, index
  %whole = affine.linearize_index [%parts#0, %parts#1, %parts#2] by (1, 8) : index
  %rows = affine.linearize_index disjoint [%parts#0, %parts#2] by (16) : index
  %again:2 = affine.delinearize_index %rows into (16) : index, index
  return %whole, %parts#1, %again#0, %again#1 : index, index, index, index
}

// Without `disjoint`, the inner index may carry into the outer.
// CHECK-LABEL: @overlapping
// CHECK: affine.linearize_index [%arg0, %arg1] by (4)
// CHECK: affine.delinearize_index
func.func @overlapping(%a: index, %b: index) -> index {
  %c0 = arith.constant 0 : index
  %joined = affine.linearize_index [%c0, %a, %b] by (2, 4) : index
  %parts:2 = affine.delinearize_index %joined into (4) : index, index
  return %parts#0 : index
}

// CHECK-LABEL: @constant_indices
// CHECK-NEXT: %[[C:.+]] = arith.constant 43 : index
// CHECK-NEXT: return %[[C]]
func.func @constant_indices() -> index {
  %n = arith.constant 23 : index
  %parts:2 = affine.delinearize_index %n into (6, 5) : index, index
  %joined = affine.linearize_index [%parts#0, %parts#1] by (10) : index
  return %joined : index
}
