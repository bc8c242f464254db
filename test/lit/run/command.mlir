// RUN: dimopt-run %s --input='2x2xf32=[[1 2][3 4.5]]' --input=-3 | filecheck %s
// CHECK:      EXEC @main
// CHECK-NEXT: result[0]: hal.buffer_view
// CHECK-NEXT: 2x2xf32=[2 4][6 9]
// CHECK-NEXT: result[1]: i8=-6

// Outputs can be read back as inputs, several from one file.
// RUN: dimopt-run %s --input=2x2xf32=1 --input=100 --output=@%t.npy --output=+%t.npy
// RUN: dimopt-run %s --input='*%t.npy' --output=@%t.bin --output=- | filecheck %s --check-prefix=AGAIN
// AGAIN: result[1]: i8=-112

// RUN: dimopt-run --module=%s --input=2x2xf32=@%t.bin --input=1 --expected_output=2x2xf32=8.00005 \
// RUN:   --expected_output='(ignored)' | filecheck %s --check-prefix=SAME
// SAME: [SUCCESS]

// RUN: not dimopt-run %s --input=2x2xf32=1 --input=1 --expected_output=2x2xf32=2,2,3,2 \
// RUN:   --expected_output=3 | filecheck %s --check-prefix=DIFFERENT
// DIFFERENT:      [FAILED] result[0]: element [1, 0] is 2.0, not 3.0 (1 of 4 differ)
// DIFFERENT-NEXT: [FAILED] result[1]: the value is 2, not 3

// RUN: not dimopt-run %s --input=2x3xf32=1 --input=1 2>&1 | filecheck %s --check-prefix=SHAPE
// SHAPE: error: 'func.func' op needs argument 0 to be a 'tensor<?x2xf32>', but it is 2x3 of float32

// RUN: not dimopt-run %s --input=2x2xf32=1 --input=300 2>&1 | filecheck %s --check-prefix=RANGE
// RANGE: needs argument 1 to be a 'i8', but it is 300

// RUN: not dimopt-run %s --input='2x2xf32=1 2 3' 2>&1 | filecheck %s --check-prefix=COUNT
// COUNT: cannot read the value '2x2xf32=1 2 3': it lists 3 elements, not 4 or one for all

// RUN: %python -c "import numpy; numpy.save(r'%t.pickled.npy', numpy.array([{}]))"
// RUN: not dimopt-run %s --input=@%t.pickled.npy 2>&1 | filecheck %s --check-prefix=PICKLE
// PICKLE: cannot read the value {{.*}} Object arrays cannot be loaded

// RUN: not dimopt-run %s --function=mian 2>&1 | filecheck %s --check-prefix=NAME
// NAME: there is no function 'mian'; did you mean 'main'?
func.func @main(%t: tensor<?x2xf32>, %n: i8) -> (tensor<?x2xf32>, i8) {
  %u = arith.addf %t, %t : tensor<?x2xf32>
  %m = arith.addi %n, %n : i8
  return %u, %m : tensor<?x2xf32>, i8
}

// A memref argument is an output too, and an undefined element shows as `?`.
// RUN: dimopt-run %s --function=fill --input=3xbf16=1.5 | filecheck %s --check-prefix=MEMREF
// MEMREF:      result[0]: index=1
// MEMREF-NEXT: result[1]: hal.buffer_view
// MEMREF-NEXT: 3xbf16=1.5 ? 1.5
func.func @fill(%m: memref<3xbf16>) -> index {
  %c1 = arith.constant 1 : index
  %poison = ub.poison : bf16
  memref.store %poison, %m[%c1] : memref<3xbf16>
  return %c1 : index
}

// A buffer view takes an array, and a fence takes nothing.
// RUN: dimopt-run %s --function=model --input=32xi32=7 --output_max_element_count=2 \
// RUN:   | filecheck %s --check-prefix=VIEW
// VIEW: 32xi32=7 7...
// RUN: not dimopt-run %s --function=model --input=24xi32=7 2>&1 | filecheck %s --check-prefix=FACT
// FACT: 24, which comes from axis 0 of argument 1, is not a multiple of 16 (udiv = 16)
util.func public @model(%wait: !hal.fence, %view: !hal.buffer_view) -> !hal.buffer_view {
  %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %size = util.assume.int %n<umin = 16, udiv = 16> : index
  %t = hal.tensor.import wait(%wait) => %view : !hal.buffer_view -> tensor<?xi32>{%size}
  %r = hal.tensor.export %t : tensor<?xi32>{%size} -> !hal.buffer_view
  util.return %r : !hal.buffer_view
}

// RUN: not dimopt-run %s --function=allocate --input=1000000 --max-memory=1M 2>&1 \
// RUN:   | filecheck %s --check-prefix=MEMORY
// MEMORY: 'tensor.empty' op needs 3.815 MiB of memory for 1000000 elements, but the limit is 1 MiB
func.func @allocate(%n: index) {
  %e = tensor.empty(%n) : tensor<?xf32>
  return
}

// RUN: dimopt-run %s --function=swap --call-first='swap 5' --input=6 | filecheck %s --check-prefix=STATE
// STATE: result[0]: i32=5
util.global private mutable @last : i32
util.func public @swap(%new: i32) -> i32 {
  %old = util.global.load @last : i32
  util.global.store %new, @last : i32
  util.return %old : i32
}

// RUN: not dimopt-run %s --function=weights 2>&1 | filecheck %s --check-prefix=MISSING
// MISSING: needs the data of 'elided', which is not in the file
// RUN: dimopt-run %s --function=weights --seed=1 | filecheck %s --check-prefix=SEEDED
// SEEDED: 2xf32={{[0-9]}}
func.func @weights() -> tensor<2xf32> {
  %w = arith.constant dense_resource<elided> : tensor<2xf32>
  return %w : tensor<2xf32>
}

// In a loop that may be endless, a small matmul counts for the time that it takes.
// RUN: not dimopt-run %s --function=squares --input=100 --max-steps=5000 2>&1 | filecheck %s --check-prefix=STEPS
// STEPS: past its limit of 5000 steps
func.func @squares(%n: index) {
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<0.0> : tensor<2x2xf32>
  %r = scf.while (%i = %n) : (index) -> index {
    %more = arith.cmpi sgt, %i, %c1 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %b = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
    %next = arith.subi %i, %c1 : index
    scf.yield %next : index
  }
  return
}

// RUN: env PYTHONIOENCODING=ascii dimopt-run %s --function=café | filecheck %s --check-prefix=ASCII
// ASCII: EXEC @caf\xe9
func.func @"café"() -> i32 {
  %c = arith.constant 1 : i32
  return %c : i32
}

// Integers this wide are kept as text, since each would take megabytes.
// RUN: not dimopt-run %s --function=wide 2>&1 | filecheck %s --check-prefix=WIDE
// WIDE: there is no arithmetic for the type 'i16777215'
func.func @wide() -> tensor<2xi16777215> {
  %c = arith.constant dense<[0, 1]> : tensor<2xi16777215>
  return %c : tensor<2xi16777215>
}
