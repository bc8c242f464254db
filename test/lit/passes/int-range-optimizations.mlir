// RUN: dimopt %s --int-range-optimizations --check-each | filecheck %s
// RUN: dimopt %s --int-range-optimizations --explain -o /dev/null 2>&1 | filecheck %s --check-prefix=WHY

// CHECK-LABEL: func.func @constants
// CHECK-NOT:   arith.remui
// CHECK-NOT:   arith.cmpi
// CHECK:       return %c0_i64, %true, %false
// WHY:         remark: 'arith.remui' is always 0, as its operands are a multiple of 24 in [24, 1008] and exactly 12
// WHY:         remark: 'arith.cmpi' is always true
// WHY:         remark: int-range-optimizations: constant x3, unsigned x1
func.func @constants(%x: i64) -> (i64, i1, i1) {
  %c4 = arith.constant 4 : i64
  %c12 = arith.constant 12 : i64
  %c100 = arith.constant 100 : i64
  %n = util.assume.int %x<umin = 96, umax = 4096, udiv = 96> : i64
  %quarter = arith.ceildivsi %n, %c4 : i64
  %rest = arith.remui %quarter, %c12 : i64
  %large = arith.cmpi sgt, %n, %c12 : i64
  %hundred = arith.cmpi eq, %n, %c100 : i64
  return %rest, %large, %hundred : i64, i1, i1
}

// 3 * 100 is 44 in i8. A power of two survives wrapping, and nsw rules it out.
// CHECK-LABEL: func.func @wrapping
// CHECK:       %[[REST:.+]] = arith.remsi
// CHECK-NEXT:  arith.muli
// CHECK-NEXT:  return %[[REST]], %c0_i8, %c0_i8
func.func @wrapping(%x: i8) -> (i8, i8, i8) {
  %c3 = arith.constant 3 : i8
  %c4 = arith.constant 4 : i8
  %c12 = arith.constant 12 : i8
  %wraps = arith.muli %x, %c12 : i8
  %0 = arith.remsi %wraps, %c3 : i8
  %1 = arith.remsi %wraps, %c4 : i8
  %fits = arith.muli %x, %c12 overflow<nsw> : i8
  %2 = arith.remsi %fits, %c3 : i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: func.func @no_ops
// CHECK:       %[[N:.+]] = util.assume.int
// CHECK:       return %[[N]], %[[N]], %[[N]], %[[N]], %[[N]], %[[N]], %[[N]] :
func.func @no_ops(%x: index) -> (index, index, index, index, index, index, index) {
  %c16 = arith.constant 16 : index
  %c255 = arith.constant 255 : index
  %n = util.assume.int %x<umin = 16, umax = 240, udiv = 16> : index
  %0 = arith.minsi %c255, %n : index
  %1 = arith.maxui %0, %c16 : index
  %2 = arith.remsi %1, %c255 : index
  %3 = arith.andi %n, %c255 : index
  %tiles = arith.ceildivsi %n, %c16 : index
  %4 = arith.muli %tiles, %c16 : index
  %5 = affine.apply affine_map<()[s0] -> ((s0 ceildiv 8) * 8)>()[%n]
  %short = arith.index_cast %n : index to i16
  %6 = arith.index_cast %short : i16 to index
  return %0, %1, %2, %3, %4, %5, %6 : index, index, index, index, index, index, index
}

// 240 is negative in i8, and the operand need not be a multiple of 32.
// CHECK-LABEL: func.func @not_no_ops
// CHECK:       %[[BACK:.+]] = arith.index_cast %{{.+}} : i8 to index
// CHECK:       %[[ROUNDED:.+]] = arith.muli
// CHECK:       return %[[BACK]], %[[ROUNDED]]
func.func @not_no_ops(%x: index) -> (index, index) {
  %c32 = arith.constant 32 : index
  %n = util.assume.int %x<umin = 16, umax = 240, udiv = 16> : index
  %byte = arith.index_cast %n : index to i8
  %0 = arith.index_cast %byte : i8 to index
  %tiles = arith.divui %n, %c32 : index
  %1 = arith.muli %tiles, %c32 : index
  return %0, %1 : index, index
}

// CHECK-LABEL: func.func @unsigned_under_a_guard
// CHECK:       arith.cmpi sge
// CHECK:       arith.divui
// CHECK:       arith.cmpi ult
// CHECK:       } else {
// CHECK:       arith.floordivsi
func.func @unsigned_under_a_guard(%x: i32) -> (i32, i1) {
  %c0 = arith.constant 0 : i32
  %c7 = arith.constant 7 : i32
  %natural = arith.cmpi sge, %x, %c0 : i32
  %r:2 = scf.if %natural -> (i32, i1) {
    %q = arith.floordivsi %x, %c7 : i32
    %small = arith.cmpi slt, %q, %c7 : i32
    scf.yield %q, %small : i32, i1
  } else {
    %q = arith.floordivsi %x, %c7 : i32
    scf.yield %q, %natural : i32, i1
  }
  return %r#0, %r#1 : i32, i1
}

// The first assertion is still checked. Only the second is known to hold.
// CHECK-LABEL: func.func @assertions
// CHECK:       %[[SMALL:.+]] = arith.cmpi ult
// CHECK:       cf.assert %[[SMALL]], "first"
// CHECK:       cf.assert %true, "second"
func.func @assertions(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %first = arith.cmpi ult, %x, %c8 : i32
  cf.assert %first, "first"
  %second = arith.cmpi sle, %x, %c8 : i32
  cf.assert %second, "second"
  %n = util.assume.int %x<umax = 7> : i32
  return %n : i32
}

// The counter is 2 mod 3, whatever its step.
// CHECK-LABEL: func.func @negative_start
// CHECK:       scf.for
// CHECK:       arith.remsi
func.func @negative_start(%x: index) -> index {
  %start = arith.constant -4 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %end = arith.minsi %x, %c9 : index
  %r = scf.for %i = %start to %end step %c3 iter_args(%last = %c3) -> index {
    %rest = arith.remsi %i, %c3 : index
    scf.yield %rest : index
  }
  return %r : index
}

// CHECK-LABEL: func.func @equal_sizes
// CHECK:       return %{{.+}}, %true
func.func @equal_sizes(%a: tensor<?xf32>, %b: tensor<?xf32>) -> (tensor<?xf32>, i1) {
  %c0 = arith.constant 0 : index
  %sum = arith.addf %a, %b : tensor<?xf32>
  %m = tensor.dim %a, %c0 : tensor<?xf32>
  %n = tensor.dim %b, %c0 : tensor<?xf32>
  %same = arith.cmpi eq, %m, %n : index
  return %sum, %same : tensor<?xf32>, i1
}

// CHECK-LABEL: func.func @bases
// CHECK:       return %c0, %true
func.func @bases(%x: index) -> (index, i1) {
  %c64 = arith.constant 64 : index
  %n = util.assume.int %x<umax = 63, udiv = 8> : index
  %row, %column = affine.delinearize_index %n into (16, 4) : index, index
  %back = affine.linearize_index [%column, %row] by (4, 16) : index
  %inside = arith.cmpi slt, %back, %c64 : index
  return %column, %inside : index, i1
}

// CHECK-LABEL: func.func @assumption_is_kept
// CHECK:       util.assume.int %arg0<umin = 4, umax = 4>
// CHECK:       return %c4
func.func @assumption_is_kept(%x: index) -> index {
  %n = util.assume.int %x<umin = 4, umax = 4> : index
  return %n : index
}

// The quotient is small only where the product is not poison, which says nothing about %n.
// CHECK-LABEL: func.func @quotient_of_poison
// CHECK:       %[[SMALL:.+]] = arith.cmpi slt
// CHECK:       return %[[SMALL]],
func.func @quotient_of_poison(%n: index, %k: index) -> (i1, index) {
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %large = arith.constant 4611686018427387905 : index
  %rest = arith.remui %k, %c8 : index
  %m = arith.addi %rest, %c2 : index
  %product = arith.muli %n, %m overflow<nsw> : index
  %quotient = arith.divsi %product, %m : index
  %small = arith.cmpi slt, %n, %large : index
  %chosen = arith.select %small, %quotient, %c2 : index
  return %small, %chosen : i1, index
}
