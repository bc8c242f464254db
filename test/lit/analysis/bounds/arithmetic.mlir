// RUN: dimopt %s --test-affine-reify-value-bounds --verify-diagnostics -o /dev/null

func.func @index_arithmetic_is_exact(%n: index, %m: index) {
  %c1 = arith.constant 1 : index
  %next = arith.addi %n, %c1 : index
  %back = arith.subi %next, %n : index
  // expected-remark @below {{true}}
  "test.compare"(%next, %n) {cmp = "GT"} : (index, index) -> ()
  // expected-remark @below {{false}}
  "test.compare"(%next, %n) {cmp = "EQ"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%back, %c1) {cmp = "EQ"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%next, %m) {cmp = "LE"} : (index, index) -> ()
  return
}

// Only `index` is exact: 127 + 1 is -128 in i8.
func.func @narrow_integers_wrap(%x: i8) {
  %one = arith.constant 1 : i8
  %wrapping = arith.addi %x, %one : i8
  %checked = arith.addi %x, %one overflow<nsw> : i8
  %before = arith.index_cast %x : i8 to index
  %a = arith.index_cast %wrapping : i8 to index
  %b = arith.index_cast %checked : i8 to index
  // expected-error @below {{unknown}}
  "test.compare"(%a, %before) {cmp = "GT"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%b, %before) {cmp = "GT"} : (index, index) -> ()
  return
}

func.func @rounding(%n: index) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %c-5 = arith.constant -5 : index
  %down = arith.floordivsi %n, %c5 : index
  %up = arith.ceildivsi %n, %c5 : index
  %toward_zero = arith.divsi %n, %c5 : index
  %rest = arith.remsi %n, %c5 : index
  %unsigned_rest = arith.remui %n, %c5 : index
  // expected-remark @below {{true}}
  "test.compare"(%down, %toward_zero) {cmp = "LE"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%toward_zero, %up) {cmp = "LE"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%toward_zero, %down) {cmp = "EQ"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%rest, %c-5) {cmp = "GT"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%rest, %c0) {cmp = "GE"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%unsigned_rest, %c0) {cmp = "GE"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%unsigned_rest, %c5) {cmp = "LT"} : (index, index) -> ()
  return
}

func.func @nested_remainders(%n: index) {
  %coarse = affine.apply affine_map<()[s0] -> (s0 mod 12)>()[%n]
  %fine = affine.apply affine_map<()[s0] -> (s0 mod 3)>()[%n]
  %other = affine.apply affine_map<()[s0] -> (s0 mod 5)>()[%n]
  // expected-remark @below {{true}}
  "test.compare"(%fine, %coarse) {cmp = "LE"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%other, %coarse) {cmp = "LE"} : (index, index) -> ()
  return
}

func.func @shifts_and_masks(%n: index) {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %eighths = arith.shrsi %n, %c3 : index
  %whole = arith.shli %eighths, %c3 : index
  %rest = arith.andi %n, %c7 : index
  %sum = arith.addi %whole, %rest : index
  // expected-remark @below {{true}}
  "test.compare"(%sum, %n) {cmp = "EQ"} : (index, index) -> ()
  return
}

func.func @dynamic_divisor(%t: tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?x?xf32>
  %d = tensor.dim %t, %c1 : tensor<?x?xf32>
  %q = arith.divui %n, %d : index
  %r = arith.remui %n, %d : index
  %whole = arith.muli %q, %d : index
  // expected-remark @below {{true}}
  "test.compare"(%q, %n) {cmp = "LE"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%r, %d) {cmp = "LT"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%whole, %n) {cmp = "LE"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%whole, %n) {cmp = "EQ"} : (index, index) -> ()
  return
}

func.func @clamp(%n: index, %low: index, %high: index) {
  %above = arith.maxsi %n, %low : index
  %clamped = arith.minsi %above, %high : index
  %is_less = arith.cmpi slt, %low, %high : index
  %greater = arith.select %is_less, %high, %low : index
  // expected-remark @below {{true}}
  "test.compare"(%clamped, %high) {cmp = "LE"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%clamped, %low) {cmp = "GE"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%greater, %low) {cmp = "GE"} : (index, index) -> ()
  scf.if %is_less {
    // expected-remark @below {{true}}
    "test.compare"(%clamped, %low) {cmp = "GE"} : (index, index) -> ()
  }
  return
}

// A negative number is large when it is read as unsigned.
func.func @unsigned_minimum(%n: index) {
  %c9 = arith.constant 9 : index
  %least = arith.minui %n, %c9 : index
  // expected-remark @below {{true}}
  "test.compare"(%least, %c9) {cmp = "LE"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%least, %n) {cmp = "LE"} : (index, index) -> ()
  return
}

func.func @row_major_offset(%rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.muli %rows, %columns : index
  scf.forall (%i, %j) in (%rows, %columns) {
    %start = arith.muli %i, %columns : index
    %offset = arith.addi %start, %j : index
    // expected-remark @below {{true}}
    "test.compare"(%offset, %c0) {cmp = "GE"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%offset, %count) {cmp = "LT"} : (index, index) -> ()
    // expected-error @below {{unknown}}
    "test.compare"(%offset, %rows) {cmp = "LT"} : (index, index) -> ()
  }
  return
}

func.func @digits(%n: index) {
  %c7 = arith.constant 7 : index
  %digits:3 = affine.delinearize_index %n into (4, 7) : index, index, index
  %again = affine.linearize_index [%digits#0, %digits#1, %digits#2] by (4, 7) : index
  // expected-remark @below {{true}}
  "test.compare"(%digits#2, %c7) {cmp = "LT"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%digits#0, %c7) {cmp = "LT"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%again, %n) {cmp = "EQ"} : (index, index) -> ()
  return
}
