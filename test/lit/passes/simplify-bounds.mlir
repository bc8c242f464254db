// RUN: dimopt %s --simplify-bounds --mlir-print-local-scope --check-each | filecheck %s
// RUN: dimopt %s --simplify-bounds --explain -o /dev/null 2>&1 | filecheck %s --check-prefix=WHY

// CHECK-LABEL: func.func @full_tiles
// CHECK-NOT:   affine.min
// CHECK:       tensor.extract_slice %{{.+}}[%{{.+}}] [8] [1] : tensor<?xf32> to tensor<8xf32>
// WHY:         remark: affine.min: the least arm is always '8'
func.func @full_tiles(%t: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %dim = tensor.dim %t, %c0 : tensor<?xf32>
  %n = affine.apply affine_map<()[s0] -> ((s0 floordiv 8) * 8)>()[%dim]
  %r = scf.for %i = %c0 to %n step %c8 iter_args(%out = %t) -> tensor<?xf32> {
    %size = affine.min affine_map<(d0)[s0] -> (8, s0 - d0)>(%i)[%n]
    %tile = tensor.extract_slice %t[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %negated = arith.negf %tile : tensor<?xf32>
    %next = tensor.insert_slice %negated into %out[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// The last tile may be short, but no tile is longer than the whole.
// CHECK-LABEL: func.func @partial_tile
// CHECK:       affine.min affine_map<(d0)[s0] -> (-d0 + s0, 8)>
// WHY:         remark: affine.min: the least arm is always '8' or '-d0 + s0'
func.func @partial_tile(%t: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c8 iter_args(%total = %c0) -> index {
    %size = affine.min affine_map<(d0)[s0] -> (8, s0, -d0 + s0)>(%i)[%n]
    %next = arith.addi %total, %size : index
    scf.yield %next : index
  }
  return %r : index
}

// n - i cannot wrap, as 0 <= i < n.
// CHECK-LABEL: func.func @arith_tiles
// CHECK-NOT:   arith.minsi
// WHY:         remark: arith.minsi: the second operand is always the lesser
func.func @arith_tiles(%t: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %dim = tensor.dim %t, %c0 : tensor<?xf32>
  %extra = arith.remui %dim, %c6 : index
  %n = arith.subi %dim, %extra : index
  %r = scf.for %i = %c0 to %n step %c6 iter_args(%total = %c0) -> index {
    %left = arith.subi %n, %i : index
    %size = arith.minsi %left, %c6 : index
    %next = arith.addi %total, %size : index
    scf.yield %next : index
  }
  return %r : index
}

// CHECK-LABEL: func.func @a_sum_may_wrap
// CHECK:       %[[KEPT:.+]] = arith.cmpi sgt
// CHECK:       return %[[KEPT]], %true
// WHY:         remark: arith.cmpi: kept, as the operands' difference is unbounded
// WHY:         remark: arith.cmpi: the comparison is always true
func.func @a_sum_may_wrap(%n: index) -> (i1, i1) {
  %c1 = arith.constant 1 : index
  %wrapping = arith.addi %n, %c1 : index
  %checked = arith.addi %n, %c1 overflow<nsw> : index
  %a = arith.cmpi sgt, %wrapping, %n : index
  %b = arith.cmpi sgt, %checked, %n : index
  return %a, %b : i1, i1
}

// 3 * n wraps to numbers that 3 does not divide.
// CHECK-LABEL: func.func @a_product_may_wrap
// CHECK:       arith.cmpi eq
func.func @a_product_may_wrap(%n: index) -> i1 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %thrice = arith.muli %n, %c3 : index
  %rest = arith.remsi %thrice, %c3 : index
  %divides = arith.cmpi eq, %rest, %c0 : index
  return %divides : i1
}

// CHECK-LABEL: func.func @guards_in_a_loop
// CHECK-NOT:   .if
// CHECK-NOT:   cf.assert
// CHECK:       tensor.extract
func.func @guards_in_a_loop(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = affine.for %i = 0 to %n iter_args(%total = %zero) -> i32 {
    %inside = arith.cmpi ult, %i, %n : index
    cf.assert %inside, "in bounds"
    %x = affine.if affine_set<(d0)[s0] : (s0 - d0 - 1 >= 0)>(%i)[%n] -> i32 {
      %element = tensor.extract %t[%i] : tensor<?xi32>
      affine.yield %element : i32
    } else {
      affine.yield %zero : i32
    }
    %next = scf.if %inside -> i32 {
      %sum = arith.addi %total, %x : i32
      scf.yield %sum : i32
    } else {
      scf.yield %total : i32
    }
    affine.yield %next : i32
  }
  return %r : i32
}

// An assertion proves those after it, and never itself.
// CHECK-LABEL: func.func @assertions
// CHECK:       cf.assert %{{.+}}, "strictly"
// CHECK-NOT:   cf.assert
func.func @assertions(%a: index, %b: index) -> index {
  %strictly = arith.cmpi slt, %a, %b : index
  %loosely = arith.cmpi sle, %a, %b : index
  cf.assert %strictly, "strictly"
  cf.assert %loosely, "loosely"
  return %a : index
}

// CHECK-LABEL: func.func @padded_to_a_constant
// CHECK:       tensor<?xf32> to tensor<32xf32>
// WHY:         remark: tensor.pad: axis 0 of the result is always 32
func.func @padded_to_a_constant(%t: tensor<32xf32>, %wanted: index, %x: f32) -> tensor<?xf32> {
  %c32 = arith.constant 32 : index
  %n = arith.minui %wanted, %c32 : index
  %missing = arith.subi %c32, %n : index
  %head = tensor.extract_slice %t[0] [%n] [1] : tensor<32xf32> to tensor<?xf32>
  %padded = tensor.pad %head low[0] high[%missing] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %padded : tensor<?xf32>
}

// CHECK-LABEL: func.func @every_thread_is_in_its_block
// CHECK:       gpu.launch
// CHECK-NOT:   scf.if
// CHECK:       memref.store
func.func @every_thread_is_in_its_block(%m: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gw = %c1, %gh = %c1, %gd = %c1)
             threads(%tx, %ty, %tz) in (%bw = %n, %bh = %c1, %bd = %c1) {
    %thread = gpu.thread_id x
    %width = gpu.block_dim x
    %inside = arith.cmpi ult, %thread, %width : index
    scf.if %inside {
      memref.store %x, %m[%thread] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}

// The first index of a disjoint linearization may be negative, and the others may not.
// CHECK-LABEL: func.func @negative_first_index
// CHECK:       arith.maxsi
func.func @negative_first_index(%row: index, %column: index) -> index {
  %c0 = arith.constant 0 : index
  %flat = affine.linearize_index disjoint [%row, %column] by (4, 8) : index
  %clamped = arith.maxsi %flat, %c0 : index
  return %clamped : index
}
