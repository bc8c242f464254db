// RUN: dimopt %s --print-dim-facts | filecheck %s

// The sizes must agree only if the branch is taken.
// CHECK-LABEL: func.func @equal_only_where_it_runs
// CHECK-SAME:  "argument 0 axis 0: unknown"
// CHECK:       arith.addf{{.*}}"axis 0: a multiple of 16, at least 0"
// CHECK:       } {dimopt.facts = ["axis 0: unknown"]
func.func @equal_only_where_it_runs(%t: tensor<?xf32>, %x: index, %c: i1) -> tensor<?xf32> {
  %n = util.assume.int %x<udiv = 16> : index
  %other = tensor.empty(%n) : tensor<?xf32>
  %r = scf.if %c -> tensor<?xf32> {
    %sum = arith.addf %t, %other : tensor<?xf32>
    scf.yield %sum : tensor<?xf32>
  } else {
    scf.yield %t : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @guard
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 24 in [0, 192]"
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 2 in [0, 200]"
func.func @guard(%x: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c12 = arith.constant 12 : index
  %n = util.assume.int %x<umax = 100> : index
  %twice = arith.muli %n, %c2 : index
  %rest = arith.remui %n, %c12 : index
  %divides = arith.cmpi eq, %rest, %c0 : index
  scf.if %divides {
    %t = tensor.empty(%twice) : tensor<?xf32>
  }
  %t = tensor.empty(%twice) : tensor<?xf32>
  return
}

// A run may end at the assertion, so nothing after it speaks for what comes before.
// CHECK-LABEL: func.func @assertion
// CHECK:       tensor.empty{{.*}}"axis 0: unknown"
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 8 in [0, 56]"
func.func @assertion(%n: index) {
  %c64 = arith.constant 64 : index
  %before = tensor.empty(%n) : tensor<?xf32>
  %small = arith.cmpi slt, %n, %c64 : index
  cf.assert %small, "too large"
  %assumed = util.assume.int %n<udiv = 8> : index
  %after = tensor.empty(%n) : tensor<?xf32>
  %used = util.optimization_barrier %assumed : index
  return
}

// CHECK-LABEL: func.func @carried_tensors
// CHECK:       } {dimopt.facts = ["result 0 axis 0: a multiple of 24, at least 24", "result 1 axis 0: a multiple of 5 in [0, 50]"
func.func @carried_tensors(%page: tensor<24xf32>, %t: tensor<?xf32>, %trips: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.cast %page : tensor<24xf32> to tensor<?xf32>
  %r:2 = scf.for %i = %c0 to %trips step %c1 iter_args(%all = %first, %same = %t) -> (tensor<?xf32>, tensor<?xf32>) {
    %more = tensor.concat dim(0) %all, %page : (tensor<?xf32>, tensor<24xf32>) -> tensor<?xf32>
    %negated = arith.negf %same : tensor<?xf32>
    scf.yield %more, %negated : tensor<?xf32>, tensor<?xf32>
  }
  %size = tensor.dim %t, %c0 : tensor<?xf32>
  %n = util.assume.int %size<umax = 50, udiv = 5> : index
  return %n : index
}

// CHECK-LABEL: func.func @counters
// CHECK:       tensor.empty{{.*}}["axis 0: 2 mod 6 in [2, 56]", "axis 1: a multiple of 12 in [0, 108]"]
// CHECK:       tensor.empty{{.*}}"axis 0: exactly 120"
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 5 in [0, 115]"
// CHECK:       tensor.empty{{.*}}"axis 0: 1 mod 3 in [1, 7]"
func.func @counters() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %c12 = arith.constant 12 : index
  %c60 = arith.constant 60 : index
  %total = scf.for %i = %c2 to %c60 step %c6 iter_args(%sum = %c0) -> index {
    %t = tensor.empty(%i, %sum) : tensor<?x?xf32>
    %next = arith.addi %sum, %c12 : index
    scf.yield %next : index
  }
  %t = tensor.empty(%total) : tensor<?xf32>
  affine.for %i = 0 to %total step 5 {
    %u = tensor.empty(%i) : tensor<?xf32>
  }
  scf.forall (%i) = (1) to (9) step (3) {
    %u = tensor.empty(%i) : tensor<?xf32>
  }
  return
}

// CHECK-LABEL: func.func @while
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 12 in [0, 96]"
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 12, at least 108"
func.func @while() {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c100 = arith.constant 100 : index
  %last = scf.while (%i = %c0) : (index) -> index {
    %more = arith.cmpi slt, %i, %c100 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %t = tensor.empty(%i) : tensor<?xf32>
    %next = arith.addi %i, %c12 : index
    scf.yield %next : index
  }
  %t = tensor.empty(%last) : tensor<?xf32>
  return
}

// CHECK-LABEL: func.func @branches
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 12 in [0, 96]"
func.func @branches() {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c100 = arith.constant 100 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %done = arith.cmpi sge, %i, %c100 : index
  cf.cond_br %done, ^exit, ^body
^body:
  %t = tensor.empty(%i) : tensor<?xf32>
  %next = arith.addi %i, %c12 : index
  cf.br ^head(%next : index)
^exit:
  return
}

// CHECK-LABEL: func.func @switch_and_affine_guard
// CHECK:       tensor.empty{{.*}}"axis 0: exactly 7"
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 4 in [0, 20]"
func.func @switch_and_affine_guard(%n: index) {
  scf.index_switch %n
  case 7 {
    %t = tensor.empty(%n) : tensor<?xf32>
    scf.yield
  }
  default {
  }
  affine.if affine_set<()[s0] : (s0 mod 4 == 0, 21 - s0 >= 0)>()[%n] {
    %t = tensor.empty(%n) : tensor<?xf32>
  }
  return
}
