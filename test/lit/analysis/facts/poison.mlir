// RUN: dimopt %s --print-dim-facts | filecheck %s
// RUN: dimopt-check %s %s --check-facts

// A misused op without effects only gives poison. It describes its own results, but it says
// something about its operands only where those results are sure to be used.

// CHECK-LABEL: func.func @used_only_in_a_loop
// CHECK-SAME:  "argument 0 axis 0: unknown"
// CHECK:       flow.tensor.tie_shape{{.*}}"axis 0: a multiple of 16, at least 0"
// CHECK:       arith.negf{{.*}}"axis 0: a multiple of 16, at least 0"
func.func @used_only_in_a_loop(%x: tensor<?xf32>, %trips: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %n = util.assume.int %size<udiv = 16> : index
  %tied = flow.tensor.tie_shape %x : tensor<?xf32>{%n}
  %r = scf.for %i = %c0 to %trips step %c1 iter_args(%last = %x) -> tensor<?xf32> {
    %negated = arith.negf %tied : tensor<?xf32>
    scf.yield %negated : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @unused
// CHECK-SAME:  "argument 0 axis 0: unknown"
func.func @unused(%x: tensor<?xf32>) -> tensor<?xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %x : tensor<?xf32>
}

// CHECK-LABEL: func.func @may_not_be_selected
// CHECK-SAME:  "argument 0 axis 0: unknown"
func.func @may_not_be_selected(%x: tensor<?xf32>, %y: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  %r = arith.select %c, %four, %y : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @used_after_an_assertion
// CHECK-SAME:  "argument 0 axis 0: unknown, and later exactly 4"
func.func @used_after_an_assertion(%x: tensor<?xf32>, %c: i1) -> tensor<4xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  cf.assert %c, "may stop"
  return %four : tensor<4xf32>
}

// The first value reaches the result through every iteration. The second is overwritten.
// CHECK-LABEL: func.func @carried
// CHECK-SAME:  ["argument 0 axis 0: exactly 4", "argument 1 axis 0: unknown"]
func.func @carried(%x: tensor<?xf32>, %y: tensor<?xf32>, %trips: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  %second = tensor.cast %y : tensor<?xf32> to tensor<4xf32>
  %r:2 = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %first, %b = %second) -> (tensor<4xf32>, tensor<4xf32>) {
    %negated = arith.negf %a : tensor<4xf32>
    scf.yield %negated, %negated : tensor<4xf32>, tensor<4xf32>
  }
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xf32>
}

// A whole branch can be hoisted too, so what its arms have in common stays with its result.
// CHECK-LABEL: func.func @unused_branch
// CHECK-SAME:  "argument 0 axis 0: unknown"
// CHECK:       } {dimopt.facts = ["axis 0: a multiple of 8, at least 0"]
func.func @unused_branch(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %r = scf.execute_region -> tensor<?xf32> {
    %size = tensor.dim %x, %c0 : tensor<?xf32>
    %n = util.assume.int %size<udiv = 8> : index
    %is_empty = arith.cmpi eq, %n, %c0 : index
    cf.cond_br %is_empty, ^done, ^done
  ^done:
    scf.yield %x : tensor<?xf32>
  }
  return %y : tensor<?xf32>
}

// These have effects here, but upstream and IREE hoist them as if they were pure.
// CHECK-LABEL: func.func @unused_buffer
// CHECK-SAME:  "argument 0 axis 0: unknown"
func.func @unused_buffer(%x: tensor<?xf32>) -> tensor<?xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  %buffer = bufferization.to_buffer %four : tensor<4xf32> to memref<4xf32>
  %view = hal.tensor.export %four : tensor<4xf32> -> !hal.buffer_view
  return %x : tensor<?xf32>
}

// A tensor that a body reads counts as an operand, even if the body never runs.
// CHECK-LABEL: func.func @gathered_from
// CHECK-SAME:  "argument 0 axis 0: exactly 4"
func.func @gathered_from(%table: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %four = tensor.cast %table : tensor<?xf32> to tensor<4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%out : tensor<?xf32>) {
  ^bb0(%old: f32):
    %first = tensor.extract %four[%c0] : tensor<4xf32>
    linalg.yield %first : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
