// RUN: not dimopt-run %s 2>&1 | filecheck %s

// A misused op without effects gives poison, and its error is raised only if that is used.

// CHECK: PASS @forwarded_and_dropped
func.func @forwarded_and_dropped() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %good = tensor.extract_slice %t[%c1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %bad = tensor.extract_slice %t[%c3] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %worse = arith.addi %bad, %good : tensor<2xi32>
  %r:2 = scf.if %true -> (tensor<2xi32>, tensor<2xi32>) {
    scf.yield %worse, %good : tensor<2xi32>, tensor<2xi32>
  } else {
    scf.yield %good, %good : tensor<2xi32>, tensor<2xi32>
  }
  %last = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %r#0) -> tensor<2xi32> {
    %chosen = arith.select %true, %r#1, %a : tensor<2xi32>
    scf.yield %chosen : tensor<2xi32>
  }
  cf.br ^next(%last, %bad : tensor<2xi32>, tensor<2xi32>)
^next(%kept: tensor<2xi32>, %dropped: tensor<2xi32>):
  check.expect_eq_const(%kept, dense<[2, 3]> : tensor<2xi32>) : tensor<2xi32>
  return
}

// CHECK: PASS @dropped_in_some_iterations
func.func @dropped_in_some_iterations() {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r = tensor.generate {
  ^bb0(%i: index):
    %x = tensor.extract %t[%i] : tensor<2xi32>
    %inside = arith.cmpi ult, %i, %c2 : index
    %selected = arith.select %inside, %x, %zero : i32
    tensor.yield %selected : i32
  } : tensor<4xi32>
  check.expect_eq_const(%r, dense<[1, 2, 0, 0]> : tensor<4xi32>) : tensor<4xi32>
  %s = tensor.generate {
  ^bb0(%i: index):
    %x = tensor.extract %t[%i] : tensor<2xi32>
    %inside = arith.cmpi ult, %i, %c2 : index
    %guarded = scf.if %inside -> i32 {
      %twice = arith.addi %x, %x : i32
      scf.yield %twice : i32
    } else {
      scf.yield %zero : i32
    }
    tensor.yield %guarded : i32
  } : tensor<4xi32>
  check.expect_eq_const(%s, dense<[2, 4, 0, 0]> : tensor<4xi32>) : tensor<4xi32>
  return
}

// CHECK: FAIL @the_cause_is_blamed
func.func @the_cause_is_blamed() {
  %c5 = arith.constant 5 : index
  // CHECK-NEXT: poison.mlir:[[# @LINE + 1]]:{{.*}} op assumption does not hold: 5 is not a multiple of 4
  %n = util.assume.int %c5<udiv = 4> : index
  %t = tensor.empty(%n) : tensor<?xf32>
  %rank = tensor.rank %t : tensor<?xf32>
  %ok = arith.cmpi ne, %rank, %c5 : index
  check.expect_true(%ok) : i1
  return
}

// Upstream does not hoist a division that may trap, so it fails even if nothing uses it.
// CHECK: FAIL @division_in_an_unused_op
func.func @division_in_an_unused_op() {
  %true = arith.constant true
  %unused = tensor.generate {
  ^bb0(%i: index):
    // CHECK-NEXT: poison.mlir:[[# @LINE + 1]]:{{.*}} op divides 0 by zero
    %q = arith.divui %i, %i : index
    tensor.yield %q : index
  } : tensor<4xindex>
  check.expect_true(%true) : i1
  return
}
