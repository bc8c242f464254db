// RUN: dimopt %s --mlir-elide-elementsattrs-if-larger=2 --mlir-elide-resource-strings-if-larger=16 --verify-roundtrip | dimopt | filecheck %s --check-prefix=ELIDED
// RUN: dimopt %s --mlir-print-skip-regions --no-implicit-module | filecheck %s --check-prefix=SKIPPED
// RUN: echo "-mlir-print-op-generic=true '--pass-pipeline=func.func(cse, canonicalize)'" > %t.flags
// RUN: dimopt %s @%t.flags --mlir-print-skip-regions --mlir-print-skip-regions=false | filecheck %s --check-prefix=FLAGS
// RUN: not dimopt %s --mlir-print-op-generic=maybe 2>&1 | filecheck %s --check-prefix=MAYBE
// RUN: echo 'module {} module {}' | not dimopt --no-implicit-module 2>&1 | filecheck %s --check-prefix=TWO

// ELIDED:      dense<[1, 2]>
// ELIDED-NEXT: dense_resource<__elided__> : tensor<3xi8>
// ELIDED-NEXT: dense<7>
// ELIDED-NOT:  long:
// ELIDED:      short: "0x010000000102"
// ELIDED-NOT:  long:

// SKIPPED-NOT: module
// SKIPPED:     func.func @constants() {...}

// FLAGS:      "func.func"
// FLAGS-NEXT: "func.return"

// MAYBE: --mlir-print-op-generic takes true or false, but got 'maybe'
// TWO:   error: source must contain a single top-level operation, found: 2
func.func @constants() {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi8>
  %1 = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
  %2 = arith.constant dense<7> : tensor<3xi8>
  %3 = arith.constant dense_resource<short> : tensor<2xi8>
  %4 = arith.constant dense_resource<long> : tensor<3xi8>
  return
}

{-#
  dialect_resources: {builtin: {short: "0x010000000102", long: "0x01000000010203"}}
#-}
