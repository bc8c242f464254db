// RUN: dimopt %s --block-dynamic-dims --check-facts -o %t && filecheck %s < %t
// RUN: dimopt %t --block-dynamic-dims | diff - %t

!v = tensor<?xf32>
!m = tensor<?x4xf32>

// Elementwise ops of arith and math are computations too.
// CHECK-LABEL: func.func @arith_on_tensors
// CHECK:       tensor.splat {{.*}} : tensor<?x4xf32>
// CHECK:       math.absf {{.*}} : tensor<?x4xf32>
// CHECK:       arith.select {{.*}} : tensor<?x4xi1>, tensor<?x4xf32>
// CHECK:       arith.select %arg2, {{.*}} : tensor<?x4xf32>
// CHECK:       tensor.bitcast {{.*}} to tensor<?x4xi32>
func.func @arith_on_tensors(%a: !v, %b: !v, %c: i1, %x: f32) -> (!v, !v, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %a, %c0 : !v
  %n = util.assume.int %d<umax = 24, udiv = 4> : index
  %s = tensor.splat %x[%n] : !v
  %t = arith.addf %a, %s : !v
  %u = math.absf %t : !v
  %less = arith.cmpf olt, %t, %b : !v
  %each = arith.select %less, %t, %u : tensor<?xi1>, !v
  %either = arith.select %c, %each, %b : !v
  %bits = tensor.bitcast %either : !v to tensor<?xi32>
  %twice = arith.addi %bits, %bits : tensor<?xi32>
  return %each, %either, %twice : !v, !v, tensor<?xi32>
}

// Under a scalar condition, the other arm may have any size.
// CHECK-LABEL: func.func @select_of_other_size
// CHECK:       arith.addf {{.*}} : tensor<?x4xf32>
// CHECK:       arith.select {{.*}} : tensor<?xf32>
func.func @select_of_other_size(%a: !v, %b: !v, %c: i1) -> !v {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %a, %c0 : !v
  %n = util.assume.int %d<umax = 24, udiv = 4> : index
  %used = util.optimization_barrier %n : index
  %t = arith.addf %a, %a : !v
  %either = arith.select %c, %t, %b : !v
  return %either : !v
}

// A shared output is blocked only if each thread writes whole blocks.
// CHECK-LABEL: func.func @forall
// CHECK:       scf.forall {{.*}} -> (tensor<?x4x4xf32>)
// CHECK-NOT:   _shape
// CHECK:       parallel_insert_slice {{.*}} : tensor<?x4xf32> into tensor<?x4x4xf32>
// CHECK:       scf.forall {{.*}} -> (tensor<?x4x4xf32>)
// CHECK-NOT:   _shape
// CHECK:       parallel_insert_slice {{.*}} : tensor<?x4x4xf32> into tensor<?x4x4xf32>
// CHECK:       scf.forall {{.*}} -> (tensor<?x4xf32>)
func.func @forall(%a: !m, %n0: index) -> (!m, !m, !m) {
  %n = util.assume.int %n0<umax = 24, udiv = 4> : index
  %t = arith.addf %a, %a : !m
  %e = tensor.empty(%n) : !m
  %u = linalg.copy ins(%t : !m) outs(%e : !m) -> !m
  %columns = scf.forall (%j) in (4) shared_outs(%out = %u) -> !m {
    %column = tensor.extract_slice %out[0, %j] [%n, 1] [1, 1] : !m to !v
    %square = arith.mulf %column, %column : !v
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %square into %out[0, %j] [%n, 1] [1, 1] : !v into !m
    }
  }
  %tiles = scf.forall (%i) = (0) to (%n) step (8) shared_outs(%out = %columns) -> !m {
    %size = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %tile = tensor.extract_slice %t[%i, 0] [%size, 4] [1, 1] : !m to !m
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i, 0] [%size, 4] [1, 1] : !m into !m
    }
  }
  %rows = scf.forall (%i) in (%n) shared_outs(%out = %tiles) -> !m {
    %row = tensor.extract_slice %a[%i, 0] [1, 4] [1, 1] : !m to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into !m
    }
  }
  return %columns, %tiles, %rows : !m, !m, !m
}

// No reshape is left between the first op and the last.
// CHECK-LABEL: func.func @regions
// CHECK:       arith.addf {{.*}} : tensor<?x4xf32>
// CHECK-NOT:   _shape
// CHECK:       flow.dispatch.region -> (tensor<?x4xf32>{
// CHECK-NOT:   _shape
// CHECK:       affine.yield {{.*}} : tensor<?x4xf32>
func.func @regions(%a: !v, %k: index, %c: i1) -> !v {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %a, %c0 : !v
  %n = util.assume.int %d<umax = 24, udiv = 4> : index
  %used = util.optimization_barrier %n : index
  %t = arith.addf %a, %a : !v
  %dispatched = flow.dispatch.region -> (!v{%n}) {
    %s = arith.mulf %t, %t : !v
    flow.return %s : !v
  }
  %switched = scf.index_switch %k -> !v
  case 1 {
    scf.yield %t : !v
  }
  default {
    scf.yield %dispatched : !v
  }
  %once = scf.execute_region -> !v {
    cf.cond_br %c, ^early, ^late
  ^early:
    scf.yield %switched : !v
  ^late:
    %s = arith.negf %switched : !v
    scf.yield %s : !v
  }
  %looped = affine.for %i = 0 to 2 iter_args(%x = %once) -> !v {
    %s = arith.addf %x, %t : !v
    affine.yield %s : !v
  }
  return %looped : !v
}

// A block may come before the one that defines what it uses.
// CHECK-LABEL: func.func @blocks_out_of_order
// CHECK-NOT:   expand_shape
// CHECK:       linalg.add {{.*}} -> tensor<?x4xf32>
// CHECK-NOT:   _shape
// CHECK:       linalg.add {{.*}} -> tensor<?x4xf32>
func.func @blocks_out_of_order(%a: !v, %n0: index) -> !v {
  %c0 = arith.constant 0 : index
  %n = util.assume.int %n0<umax = 32, udiv = 4> : index
  cf.br ^first
^second:
  %e2 = tensor.empty(%d) : !v
  %s = linalg.add ins(%r, %r : !v, !v) outs(%e2 : !v) -> !v
  %d2 = tensor.dim %s, %c0 : !v
  %e3 = tensor.empty(%d2) : !v
  %t = linalg.add ins(%s, %s : !v, !v) outs(%e3 : !v) -> !v
  return %t : !v
^first:
  %e = tensor.empty(%n) : !v
  %r = linalg.add ins(%a, %a : !v, !v) outs(%e : !v) -> !v
  %d = tensor.dim %r, %c0 : !v
  cf.br ^second
}

// A multiple of 12 that grows by 8 is a multiple of 4.
// CHECK-LABEL: func.func @growing
// CHECK:       scf.for {{.*}} -> (tensor<?x4xf32>)
// CHECK:       linalg.add {{.*}} -> tensor<?x12xf32>
func.func @growing(%a: !v, %k0: index) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = util.assume.int %k0<umax = 3> : index
  %d = tensor.dim %a, %c0 : !v
  %n = util.assume.int %d<umax = 24, udiv = 12> : index
  %used = util.optimization_barrier %n : index
  %r = scf.for %i = %c0 to %k step %c1 iter_args(%t = %a) -> !v {
    %p = tensor.pad %t low[0] high[8] {
    ^bb0(%j: index):
      %z = arith.constant 1.0 : f32
      tensor.yield %z : f32
    } : !v to !v
    %s = linalg.add ins(%p, %p : !v, !v) outs(%p : !v) -> !v
    scf.yield %s : !v
  }
  %s = linalg.add ins(%r, %r : !v, !v) outs(%r : !v) -> !v
  %u = linalg.add ins(%a, %a : !v, !v) outs(%a : !v) -> !v
  %c = tensor.concat dim(0) %s, %u : (!v, !v) -> !v
  return %c : !v
}

// What the body needs says nothing of the result of a loop that may not run.
// CHECK-LABEL: func.func @zero_trip
// CHECK:       scf.for {{.*}} -> (tensor<?xf32>)
// CHECK:       linalg.add {{.*}} -> tensor<?x4xf32>
// CHECK:       linalg.add {{.*}} -> tensor<?xf32>
func.func @zero_trip(%a: !v, %k0: index, %n0: index) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = util.assume.int %k0<umax = 1> : index
  %n = util.assume.int %n0<umax = 8, udiv = 4> : index
  %e = tensor.empty(%n) : !v
  %r = scf.for %i = %c0 to %k step %c1 iter_args(%t = %a) -> !v {
    %s = linalg.add ins(%t, %t : !v, !v) outs(%e : !v) -> !v
    scf.yield %s : !v
  }
  %s = linalg.add ins(%r, %r : !v, !v) outs(%r : !v) -> !v
  return %s : !v
}

// The columns are always 8, which blocks would only hide.
// CHECK-LABEL: func.func @static_beside
// CHECK:       linalg.add {{.*}} -> tensor<?x4x?xf32>
// CHECK-NOT:   collapse_shape
// CHECK:       linalg.generic {{.*}} : tensor<?x4x?xf32>, tensor<8x4xf32>)
func.func @static_beside(%a: tensor<?x?xf32>, %w: tensor<8x4xf32>, %o: !m) -> !m {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = util.assume.int %d<umax = 24, udiv = 4> : index
  %used = util.optimization_barrier %n : index
  %s = linalg.add ins(%a, %a : tensor<?x?xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  %r = linalg.matmul ins(%s, %w : tensor<?x?xf32>, tensor<8x4xf32>) outs(%o : !m) -> !m
  return %r : !m
}
