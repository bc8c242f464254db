// The index ops have the folds, facts and bounds of their counterparts in arith.
// RUN: dimopt %s --int-range-optimizations --simplify-bounds --canonicalize | filecheck %s

// CHECK-LABEL: @folds
// CHECK-DAG: %[[SIX:.*]] = arith.constant 6 : index
// CHECK: return %[[SIX]], %arg0
func.func @folds(%x: index) -> (index, index) {
  %zero = index.constant 0
  %two = index.constant 2
  %three = index.constant 3
  %six = index.mul %two, %three
  %same = index.add %x, %zero
  return %six, %same : index, index
}

// CHECK-LABEL: @remainder_is_small
// CHECK: return %true
func.func @remainder_is_small(%x: index) -> i1 {
  %eight = index.constant 8
  %rest = index.remu %x, %eight
  %small = arith.cmpi ult, %rest, %eight : index
  return %small : i1
}

// CHECK-LABEL: @counters_are_below_their_bounds
// CHECK: vector.print %true
// CHECK: vector.print %true
func.func @counters_are_below_their_bounds(%n: index) {
  %zero = index.constant 0
  %one = index.constant 1
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
    %least = index.mins %i, %n
    %below = arith.cmpi slt, %least, %n : index
    vector.print %below : i1
  }
  affine.parallel (%i) = (0) to (min(symbol(%n), 8)) {
    %below = arith.cmpi slt, %i, %n : index
    vector.print %below : i1
  }
  return
}

// CHECK-LABEL: @a_write_keeps_the_size
// CHECK: return %true
func.func @a_write_keeps_the_size(%t: tensor<?xf32>, %v: vector<4xf32>, %mask: vector<4xi1>) -> i1 {
  %zero = index.constant 0
  %written = vector.mask %mask { vector.transfer_write %v, %t[%zero] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  %before = tensor.dim %t, %zero : tensor<?xf32>
  %after = tensor.dim %written, %zero : tensor<?xf32>
  %same = arith.cmpi eq, %before, %after : index
  return %same : i1
}
