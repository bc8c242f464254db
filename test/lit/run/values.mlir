// RUN: dimopt-run %s | filecheck %s
// RUN: dimopt-run %s --ordered | filecheck %s

// CHECK: PASS @slices
func.func @slices() {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %row = tensor.extract_slice %t[1, 2] [1, 3] [1, -1] : tensor<2x3xi32> to tensor<3xi32>
  check.expect_eq_const(%row, dense<[6, 5, 4]> : tensor<3xi32>) : tensor<3xi32>
  %u = tensor.insert_slice %row into %t[0, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<2x3xi32>
  %both = tensor.concat dim(0) %u, %t : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<4x3xi32>
  %shape = arith.constant dense<12> : tensor<1xindex>
  %flat = tensor.reshape %both(%shape) : (tensor<4x3xi32>, tensor<1xindex>) -> tensor<12xi32>
  check.expect_eq_const(%flat, dense<[6, 5, 4, 4, 5, 6, 1, 2, 3, 4, 5, 6]> : tensor<12xi32>) : tensor<12xi32>
  return
}

// CHECK: PASS @padding_sees_its_position
func.func @padding_sees_its_position() {
  %c9 = arith.constant 9 : index
  %t = tensor.from_elements %c9 : tensor<1x1xindex>
  %p = tensor.pad %t low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %x = affine.linearize_index [%i, %j] by (2, 3) : index
    tensor.yield %x : index
  } : tensor<1x1xindex> to tensor<2x3xindex>
  check.expect_eq_const(%p, dense<[[0, 1, 2], [9, 4, 5]]> : tensor<2x3xindex>) : tensor<2x3xindex>
  return
}

// CHECK: PASS @gather_and_scatter
func.func @gather_and_scatter() {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %columns = tensor.gather %t[%from] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  check.expect_eq_const(%columns, dense<[[3, 6], [1, 4]]> : tensor<2x2xi32>) : tensor<2x2xi32>
  %to = arith.constant dense<[[0], [1]]> : tensor<2x1xindex>
  %r = tensor.scatter %columns into %t[%to] scatter_dims([1]) unique
      : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  check.expect_eq_const(%r, dense<[[3, 1, 3], [6, 4, 6]]> : tensor<2x3xi32>) : tensor<2x3xi32>
  return
}

// CHECK: PASS @masked_and_repeated_rows
func.func @masked_and_repeated_rows() {
  %t = arith.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
  %at = arith.constant dense<[1, 99, 1, 0]> : tensor<4xi32>
  %on = arith.constant dense<[true, false, true, true]> : tensor<4xi1>
  %g = iree_linalg_ext.gather dimension_map = [0]
      ins(%t, %at, %on : tensor<4xi32>, tensor<4xi32>, tensor<4xi1>) outs(%at : tensor<4xi32>) -> tensor<4xi32>
  check.expect_eq_const(%g, dense<[20, 99, 20, 10]> : tensor<4xi32>) : tensor<4xi32>
  %s = iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
      ins(%t, %at, %on : tensor<4xi32>, tensor<4xi32>, tensor<4xi1>) outs(%t : tensor<4xi32>) {
  ^bb0(%update: i32, %old: i32):
    %new = arith.subi %update, %old : i32
    iree_linalg_ext.yield %new : i32
  } -> tensor<4xi32>
  check.expect_eq_const(%s, dense<[30, 40, 30, 40]> : tensor<4xi32>) : tensor<4xi32>
  return
}

// CHECK: PASS @pack_and_unpack
func.func @pack_and_unpack() {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<2x2x2xi32>
  %p = linalg.pack %t padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1]
      inner_tiles = [2] into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  check.expect_eq_const(%p, dense<[[[1, 2], [4, 5]], [[3, 0], [6, 0]]]> : tensor<2x2x2xi32>) : tensor<2x2x2xi32>
  %f = tensor.empty() : tensor<2x3xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %f
      : tensor<2x2x2xi32> -> tensor<2x3xi32>
  check.expect_eq(%u, %t) : tensor<2x3xi32>
  return
}

// CHECK: PASS @what_is_not_chosen_may_be_undefined
func.func @what_is_not_chosen_may_be_undefined() {
  %ones = arith.constant dense<1> : tensor<2xi8>
  %counts = arith.constant dense<[3, 8]> : tensor<2xi8>
  %fits = arith.constant dense<[true, false]> : tensor<2xi1>
  %shifted = arith.shli %ones, %counts : tensor<2xi8>
  %r = arith.select %fits, %shifted, %ones : tensor<2xi1>, tensor<2xi8>
  check.expect_eq_const(%r, dense<[8, 1]> : tensor<2xi8>) : tensor<2xi8>
  return
}

// CHECK: PASS @odd_widths
func.func @odd_widths() {
  %wide = arith.constant dense<[-1, 18446744073709551616]> : tensor<2xi72>
  %square = arith.muli %wide, %wide : tensor<2xi72>
  check.expect_eq_const(%square, dense<[1, 0]> : tensor<2xi72>) : tensor<2xi72>
  %bytes = arith.constant dense<[0x7F, 0x21]> : tensor<2xi8>
  %nibbles = flow.tensor.bitcast %bytes : tensor<2xi8> -> tensor<4xi4>
  %doubled = arith.addi %nibbles, %nibbles : tensor<4xi4>
  check.expect_eq_const(%doubled, dense<[-2, -2, 2, 4]> : tensor<4xi4>) : tensor<4xi4>
  return
}

// CHECK: PASS @views_share_memory
func.func @views_share_memory() {
  %m = memref.alloc() : memref<6xindex>
  affine.for %i = 0 to 6 {
    affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
      affine.store %i, %m[5 - %i] : memref<6xindex>
    } else {
      affine.store %i, %m[5] : memref<6xindex>
    }
  }
  %rows = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<6xindex> into memref<2x3xindex>
  %column = memref.subview %rows[0, 1] [2, 1] [1, 1]
      : memref<2x3xindex> to memref<2xindex, strided<[3], offset: 1>>
  %c9 = arith.constant 9 : index
  linalg.fill ins(%c9 : index) outs(%column : memref<2xindex, strided<[3], offset: 1>>)
  %before = iree_codegen.load_from_buffer %m : memref<6xindex> -> tensor<6xindex>
  linalg.fill ins(%c9 : index) outs(%m : memref<6xindex>)
  check.expect_eq_const(%before, dense<[5, 9, 3, 2, 9, 0]> : tensor<6xindex>) : tensor<6xindex>
  return
}

// CHECK: PASS @forall_reads_the_old_contents
func.func @forall_reads_the_old_contents() {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%out = %t) -> tensor<4xi32> {
    %other = affine.apply affine_map<(i) -> (2 - i)>(%i)
    %half = tensor.extract_slice %out[%other] [2] [1] : tensor<4xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %half into %out[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  check.expect_eq_const(%r, dense<[3, 4, 1, 2]> : tensor<4xi32>) : tensor<4xi32>
  return
}

func.func private @gcd(%x: index, %y: index) -> index {
  %c0 = arith.constant 0 : index
  cf.br ^test(%x, %y : index, index)
^test(%a: index, %b: index):
  %done = arith.cmpi eq, %b, %c0 : index
  cf.cond_br %done, ^exit, ^step
^step:
  %rest = arith.remui %a, %b : index
  cf.br ^test(%b, %rest : index, index)
^exit:
  return %a : index
}

// CHECK: PASS @control_flow_in_a_body
func.func @control_flow_in_a_body() {
  %c12 = arith.constant 12 : index
  %r = tensor.generate {
  ^bb0(%i: index):
    %x = scf.index_switch %i -> index
    case 1 {
      %digits:2 = affine.delinearize_index %c12 into (2, 7) : index, index
      scf.yield %digits#1 : index
    }
    default {
      %divisor = func.call @gcd(%i, %c12) : (index, index) -> index
      scf.yield %divisor : index
    }
    tensor.yield %x : index
  } : tensor<6xindex>
  check.expect_eq_const(%r, dense<[12, 5, 2, 3, 4, 1]> : tensor<6xindex>) : tensor<6xindex>
  return
}

// The access would be out of bounds in the iterations that do not reach it.
// CHECK: PASS @guarded_access
func.func @guarded_access() {
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[7, 8]> : tensor<2xindex>
  %r = tensor.generate {
  ^bb0(%i: index):
    %is_inside = arith.cmpi ult, %i, %c2 : index
    %x = scf.if %is_inside -> index {
      %inside = tensor.extract %t[%i] : tensor<2xindex>
      scf.yield %inside : index
    } else {
      scf.yield %i : index
    }
    tensor.yield %x : index
  } : tensor<4xindex>
  check.expect_eq_const(%r, dense<[7, 8, 2, 3]> : tensor<4xindex>) : tensor<4xindex>
  return
}

// CHECK: PASS @unsigned_loop
func.func @unsigned_loop() {
  %from = arith.constant 100 : i8
  %to = arith.constant 250 : i8
  %last = scf.for unsigned %i = %from to %to step %from iter_args(%x = %to) -> i8 : i8 {
    scf.yield %i : i8
  }
  %r = tensor.splat %last : tensor<1xi8>
  check.expect_eq_const(%r, dense<200> : tensor<1xi8>) : tensor<1xi8>
  return
}

// CHECK: PASS @launch
func.func @launch() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca() : memref<6xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %x = affine.apply affine_map<(b, t) -> (b * 10 + t)>(%bx, %tx)
    memref.store %x, %m[%id] : memref<6xindex>
    gpu.terminator
  }
  %r = iree_codegen.load_from_buffer %m : memref<6xindex> -> tensor<6xindex>
  check.expect_eq_const(%r, dense<[0, 1, 2, 10, 11, 12]> : tensor<6xindex>) : tensor<6xindex>
  return
}
