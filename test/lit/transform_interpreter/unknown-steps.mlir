// RUN: dimopt %s --canonicalize | dimopt | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --transform-erase-schedule | filecheck %s --check-prefix=ERASED
// RUN: not dimopt %s --transform-interpreter 2>&1 | filecheck %s --check-prefix=ERROR
// RUN: not dimopt %s --transform-interpreter=entry-point=misspelt 2>&1 | filecheck %s --check-prefix=MISSPELT
// RUN: not dimopt %s --transform-interpreter=entry-point=patterns 2>&1 | filecheck %s --check-prefix=PATTERNS

// From the unknown step on, the text is kept. Its own names cannot clash with the printer's, and
// the aliases that it uses are written out.

// ERASED: func.func @payload
// ERASED-NOT: transform.
func.func @payload() {
  return
}

#map = affine_map<(i) -> (i + 1)>
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: @__transform_main
  // CHECK-NEXT:  %0 = transform.structured.match
  // CHECK-NEXT:  %_0:2 = transform.structured.novel %0 by affine_map<(d0) -> (d0 + 1)> "#map }" : !transform.any_op{{$}}
  // CHECK-NEXT:  transform.foreach %_0#1 : !transform.any_op {
  // CHECK-NEXT:  ^bb0(%_arg0: !transform.any_op):
  // CHECK-NEXT:    transform.print %arg0, %_arg0
  // CHECK-NEXT:  }
  // CHECK-NEXT:  transform.yield
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // ERROR: unknown-steps.mlir:{{[0-9]+}}:12: error: 'transform.structured.novel' op is not a transform op that dimopt can run
    %0:2 = transform.structured.novel %ops by #map "#map }" : !transform.any_op loc(#late)
    transform.foreach %0#1 : !transform.any_op {
    ^bb0(%arg0: !transform.any_op):
      transform.print %root, %arg0
    }
    transform.yield
  }

  // MISSPELT: did you mean 'transform.structured.generalize'?
  transform.named_sequence @misspelt(%root: !transform.any_op) {
    transform.structured.generalise %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }

  // CHECK-LABEL: @patterns
  // CHECK:         transform.apply_patterns.novel strategy = "quick"
  // CHECK-NEXT:  } : !transform.any_op
  // CHECK-NEXT:  transform.apply_cse to %arg0
  // PATTERNS: error: 'transform.apply_patterns.novel' op is not a transform op
  transform.named_sequence @patterns(%root: !transform.any_op) {
    transform.apply_patterns to %root {
      transform.apply_patterns.novel strategy = "quick"
    } : !transform.any_op
    transform.apply_cse to %root : !transform.any_op
    transform.yield
  }
}
#late = loc("script.py":1:1)
