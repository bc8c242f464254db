// Narrowing an index global is right for the indices that fit, and no other is tried.
// RUN: dimopt %s --cse --convert-variables-to-vm --check-each --allow-inconclusive --check-facts 2>&1 | filecheck %s --check-prefix=RIGHT
// RIGHT:     warning: the check of 'convert-variables-to-vm' on @opaque is inconclusive: before, it cannot be run
// RIGHT-NOT: warning
// RIGHT:     vm.global.i32

// The first pass that differs is named. The reproducer brings the globals to the same state, and
// makes up the same missing data.
// RUN: rm -rf %t && env PYTHONPATH=%S/Inputs not dimopt %s --load-plugin=faulty_pass --cse --swap-subtractions --canonicalize --check-each --reproducer=%t 2>&1 | filecheck %s --check-prefix=WRONG
// RUN: sh %t/level/run.sh | filecheck %s --check-prefix=AGAIN
// WRONG:      error: @level differs after the pass 'swap-subtractions': result 0 is
// WRONG-NEXT:   after @drain(
// WRONG-NEXT:   dimopt-run {{.+}} --seed=0 '--call-first=drain
// AGAIN:      result[0]: index=[[LEVEL:.+]]
// AGAIN:      2xf32=[[WEIGHTS:.+]]
// AGAIN-NOT:  index=[[LEVEL]]
// AGAIN:      2xf32=[[WEIGHTS]]

hal.variable @water mutable = 100 : index attributes {sym_visibility = "private"}

func.func @level() -> (index, tensor<2xf32>) {
  %water = hal.variable.load @water : index
  %weights = arith.constant dense_resource<elsewhere> : tensor<2xf32>
  return %water, %weights : index, tensor<2xf32>
}

func.func @drain(%amount: index) {
  %old = hal.variable.load @water : index
  %new = arith.subi %old, %amount : index
  hal.variable.store %new, @water : index
  return
}

func.func @opaque() -> i32 {
  %r = "unknown.op"() : () -> i32
  return %r : i32
}
