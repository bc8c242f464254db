// RUN: dimopt %s --test-affine-reify-value-bounds --split-input-file --verify-diagnostics

// An unknown op may stand for a terminator, which the block cannot do without.
func.func @last(%n: index) {
  %zero = arith.subi %n, %n : index
  // expected-error @+1 {{cannot be replaced by a bound}}
  %bound = "test.reify_bound"(%zero) : (index) -> index
}

// -----

func.func @nested(%n: index) -> index {
  %zero = arith.subi %n, %n : index
  // expected-error @+1 {{cannot be replaced by a bound}}
  %bound = "test.reify_bound"(%zero) ({
    "some.effect"() : () -> ()
  }) : (index) -> index
  return %bound : index
}
