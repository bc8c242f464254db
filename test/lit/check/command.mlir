// RUN: dimopt %s --block-dynamic-dims | dimopt-check %s - --check-facts | filecheck %s --check-prefix=RIGHT
// RIGHT: @scale: agrees ({{[0-9]+}} inputs, {{[0-9]+}} elements compared)
// RIGHT: @halve: agrees

// A difference is shrunk to one block, and its reproducer shows both values again.
// RUN: rm -rf %t && mkdir %t && sed 's/arith.mulf/arith.addf/; s/arith.divsi/arith.divui/' %s > %t/wrong.mlir
// RUN: bash -c 'dimopt-check %s %t/wrong.mlir --reproducer=%t; echo "exit $?"; sh %t/scale/run.sh' | filecheck %s --check-prefix=WRONG
// WRONG:      @scale: differs
// WRONG-NEXT:   wrong.mlir:{{[0-9]+}}:8: the first op that goes wrong is '{{.+}}'
// WRONG-NEXT:     %r = {{.*}}addf
// WRONG-NEXT:   command.mlir:{{[0-9]+}}:8: its counterpart is '{{.+}}'
// WRONG-NEXT:     %r = {{.*}}mulf
// WRONG-NEXT:   of its result is
// WRONG-NEXT:   of result 0 is {{.+}} before and {{.+}} after, off by {{.+}}; it is the worst of 4 in 4 that differ
// WRONG-NEXT:   argument 0: 4xf32=
// WRONG-NEXT:   argument 1: i64=4
// WRONG-NEXT:   dimopt-run {{.+}}before.mlir --function=scale --ordered --input=@{{.+}}input0.npy
// WRONG:      @halve: differs
// WRONG:        result 0 is 0 before and 127 after
// WRONG-NEXT:   argument 0: i8=-1
// WRONG:      exit 1
// WRONG:      4xf32=[[SQUARES:.+]]
// WRONG-NOT:  [[SQUARES]]

// Given inputs take the place of generated ones.
// RUN: dimopt-check %s %t/wrong.mlir --function=halve --input=6 | filecheck %s --check-prefix=GIVEN
// GIVEN: @halve: agrees (1 input, 1 element compared)

// RUN: bash -c 'dimopt-check %s %s --function=scale --input=3xf32=1 --input=3; echo "exit $?"' | filecheck %s --check-prefix=NOTHING
// NOTHING:      @scale: inconclusive{{$}}
// NOTHING-NEXT:   before, it traps on the given input: {{.+}} assumption does not hold
// NOTHING-NEXT: exit 3

// RUN: bash -c 'dimopt-check %s %s --function=half; echo "exit $?"; echo "func.func" | dimopt-check %s -; echo "exit $?"' 2>&1 | filecheck %s --check-prefix=CALL
// CALL:      there is no public function 'half'; did you mean 'halve'?
// CALL-NEXT: exit 2
// CALL:      <stdin>:{{.+}} error:
// CALL:      exit 2

func.func @scale(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %size = util.assume.int %n<umin = 4, umax = 64, udiv = 4> : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %copy = linalg.copy ins(%a : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %r = arith.mulf %copy, %copy : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @halve(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %r = arith.divsi %x, %two : i8
  return %r : i8
}
