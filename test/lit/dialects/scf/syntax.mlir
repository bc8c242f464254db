// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @counted
func.func @counted(%n: index, %k: i32, %x: f32) -> f32 {
  // CHECK: %0 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg2) -> (f32) {
  // CHECK-NEXT: scf.yield %arg4 : f32
  %last = scf.for %i = %n to %n step %n iter_args(%carried = %x) -> f32 {
    scf.yield %carried : f32
  }
  // CHECK: scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1 : i32 {
  // CHECK-NEXT: } {note}
  scf.for unsigned %i = %k to %k step %k : i32 {
    scf.yield
  } {note}
  return %last : f32
}

// CHECK-LABEL: @choices
func.func @choices(%c: i1, %n: index) {
  // CHECK: scf.if %arg0 {
  // CHECK-NEXT: }
  // CHECK-NEXT: %0 = scf.if %arg0 -> (index) {
  // CHECK: } else {
  scf.if %c {}
  %either = scf.if %c -> index { scf.yield %n : index } else { scf.yield %n : index }
  // CHECK: %1:2 = scf.index_switch %arg1 -> i1, index
  // CHECK-NEXT: case -3 {
  // CHECK: default {
  %picked:2 = scf.index_switch %n -> i1, index
  case -3 { scf.yield %c, %n : i1, index }
  default { scf.yield %c, %n : i1, index }
  // CHECK: %2 = scf.execute_region -> i1 no_inline {
  // CHECK: ^bb1:
  %once = scf.execute_region -> i1 no_inline {
    cf.br ^end
  ^end:
    scf.yield %c : i1
  }
  return
}

// CHECK-LABEL: @until
func.func @until(%c: i1, %n: index) {
  // CHECK: %0 = scf.while (%arg2 = %arg0) : (i1) -> index {
  // CHECK-NEXT: scf.condition(%arg2) %arg1 : index
  // CHECK-NEXT: } do {
  // CHECK-NEXT: ^bb0(%arg2: index):
  // CHECK: } attributes {note}
  %end = scf.while (%go = %c) : (i1) -> index {
    scf.condition(%go) %n : index
  } do {
  ^body(%seen: index):
    scf.yield %c : i1
  } attributes {note}
  return
}

// CHECK-LABEL: @grid
func.func @grid(%n: index, %part: tensor<2xf32>, %whole: tensor<?xf32>) {
  // CHECK: scf.forall (%arg3, %arg4) in (%arg0, 4) {
  // CHECK-NEXT: } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  scf.forall (%i, %j) in (%n, 4) {} {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  // CHECK: scf.forall (%arg3) = (0) to (%arg0) step (2) shared_outs(%arg4 = %arg2) -> (tensor<?xf32>) {
  // CHECK-NEXT: scf.forall.in_parallel {
  %filled = scf.forall (%i) = (0) to (%n) step (2) shared_outs(%out = %whole) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return
}
