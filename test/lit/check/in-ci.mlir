// The verdicts as data.
// RUN: rm -rf %t && mkdir %t && sed 's/arith.maximumf/arith.minimumf/' %s > %t/wrong.mlir
// RUN: not dimopt-check %s %t/wrong.mlir --function=main --json | filecheck %s --check-prefix=JSON
// JSON:      "outcome": "differs",
// JSON:      "function": "main",
// JSON:      "kind": "value",
// JSON:      "output": "result 0",
// JSON:      "wrong_elements": 2,
// JSON:      "culprit": {
// JSON-NEXT:   "op": "arith.minimumf",
// JSON:        "counterpart": {
// JSON-NEXT:     "op": "arith.maximumf",

// With the real weights, which equal the given input, the change makes no difference.
// RUN: %python -c "import numpy, safetensors.numpy as s; w = numpy.array([1, 2], 'f4'); s.save_file({'w': w}, '%t/w.safetensors'); numpy.savez('%t/x.npz', w)"
// RUN: dimopt-check %s %t/wrong.mlir --input=@%t/x.npz --parameters=model=%t/w.safetensors | filecheck %s --check-prefix=SAME
// SAME: @main: agrees (1 input, 2 elements compared)

// The reproducer loads them too.
// RUN: not dimopt-check %s %t/wrong.mlir --input=2xf32=0 --parameters=model=%t/w.safetensors --reproducer=%t
// RUN: sh %t/main/run.sh | filecheck %s --check-prefix=AGAIN
// AGAIN: 2xf32=1 2
// AGAIN: 2xf32=0 0

// A change that cannot be checked within the limits has a status of its own, and is still printed.
// RUN: bash -c 'dimopt %s --canonicalize --check-each --max-steps=2; echo "exit $?"' 2>&1 | filecheck %s --check-prefix=DOUBT
// RUN: dimopt %s --canonicalize --check-each --max-steps=2 --allow-inconclusive
// DOUBT: warning: the check of 'canonicalize' on @main is inconclusive: {{.+}} limit of 2 steps
// DOUBT: util.func public @main
// DOUBT: exit 3

// A compiler may strip assertions on purpose.
// RUN: sed '/^  cf.assert/d' %s > %t/stripped.mlir
// RUN: not dimopt-check %s %t/stripped.mlir --function=guarded | filecheck %s --check-prefix=STRIPPED
// RUN: dimopt-check %s %t/stripped.mlir --function=guarded --allow-dropped-assertions
// STRIPPED: it fails an assertion only before: {{.+}} must be set
// STRIPPED: give --allow-dropped-assertions

util.func public @guarded(%flag: i1) -> i1 {
  cf.assert %flag, "must be set"
  util.return %flag : i1
}

util.global private @w = #flow.parameter.named<"model"::"w"> : tensor<2xf32>
util.func public @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %unused = arith.constant 0 : i32
  %w = util.global.load @w : tensor<2xf32>
  %r = arith.maximumf %x, %w : tensor<2xf32>
  util.return %r : tensor<2xf32>
}
