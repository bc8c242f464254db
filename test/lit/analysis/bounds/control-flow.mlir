// RUN: dimopt %s --test-affine-reify-value-bounds --verify-diagnostics -o /dev/null

func.func @counter_moves_in_steps(%n: index) {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c18 = arith.constant 18 : index
  %c22 = arith.constant 22 : index
  scf.for %i = %c3 to %c22 step %c5 {
    // expected-remark @below {{true}}
    "test.compare"(%i, %c18) {cmp = "LE"} : (index, index) -> ()
    // expected-error @below {{unknown}}
    "test.compare"(%i, %c18) {cmp = "LT"} : (index, index) -> ()
  }
  scf.for %i = %c3 to %n step %c5 {
    // expected-remark @below {{true}}
    "test.compare"(%n, %c3) {cmp = "GT"} : (index, index) -> ()
  }
  // expected-error @below {{unknown}}
  "test.compare"(%n, %c3) {cmp = "GT"} : (index, index) -> ()
  return
}

func.func @counting(%start: index, %n: index, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %c0) -> index {
    // expected-remark @below {{true}}
    "test.compare"(%so_far, %i) {cmp = "LE"} : (index, index) -> ()
    %more = arith.addi %so_far, %c1 : index
    %next = arith.select %flag, %more, %so_far : index
    scf.yield %next : index
  }
  // expected-remark @below {{true}}
  "test.compare"(%count, %c0) {cmp = "GE"} : (index, index) -> ()
  // With a negative %n the loop does not run, and the count is 0.
  // expected-error @below {{unknown}}
  "test.compare"(%count, %n) {cmp = "LE"} : (index, index) -> ()
  %trips = arith.maxsi %n, %c0 : index
  // expected-remark @below {{true}}
  "test.compare"(%count, %trips) {cmp = "LE"} : (index, index) -> ()
  return
}

func.func @doubling_has_no_linear_bound(%start: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c0 to %n step %c1 iter_args(%x = %start) -> index {
    %twice = arith.addi %x, %x : index
    scf.yield %twice : index
  }
  // expected-error @below {{unknown}}
  "test.compare"(%result, %start) {cmp = "GE"} : (index, index) -> ()
  return
}

// A size is at least 0, but only in the arm that makes the tensor.
func.func @an_arm_keeps_its_facts(%n: index, %flag: i1) {
  %c0 = arith.constant 0 : index
  %size = scf.if %flag -> index {
    %empty = tensor.empty(%n) : tensor<?xf32>
    %dim = tensor.dim %empty, %c0 : tensor<?xf32>
    scf.yield %dim : index
  } else {
    scf.yield %n : index
  }
  // expected-remark @below {{true}}
  "test.compare"(%size, %n) {cmp = "EQ"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%size, %c0) {cmp = "GE"} : (index, index) -> ()
  return
}

func.func @guards(%a: index, %b: index, %c: index) {
  %first = arith.cmpi slt, %a, %b : index
  %second = arith.cmpi sle, %b, %c : index
  %both = arith.andi %first, %second : i1
  scf.if %both {
    // expected-remark @below {{true}}
    "test.compare"(%a, %c) {cmp = "LT"} : (index, index) -> ()
  } else {
    // expected-error @below {{unknown}}
    "test.compare"(%a, %b) {cmp = "GE"} : (index, index) -> ()
    scf.if %second {
      // expected-remark @below {{true}}
      "test.compare"(%a, %b) {cmp = "GE"} : (index, index) -> ()
    }
  }
  affine.if affine_set<()[s0, s1] : (s0 - s1 - 2 >= 0)>()[%a, %b] {
    // expected-remark @below {{true}}
    "test.compare"(%a, %b) {cmp = "GT"} : (index, index) -> ()
  } else {
    // expected-error @below {{unknown}}
    "test.compare"(%a, %b) {cmp = "GT"} : (index, index) -> ()
  }
  return
}

func.func @assertions_count_only_afterwards(%a: index, %b: index) {
  %ordered = arith.cmpi slt, %a, %b : index
  // expected-error @below {{unknown}}
  "test.compare"(%a, %b) {cmp = "LT"} : (index, index) -> ()
  cf.assert %ordered, "ordered"
  // expected-remark @below {{true}}
  "test.compare"(%a, %b) {cmp = "LT"} : (index, index) -> ()
  return
}

func.func @branches(%a: index, %b: index) {
  %ordered = arith.cmpi slt, %a, %b : index
  cf.cond_br %ordered, ^less(%a : index), ^other
^less(%x: index):
  // expected-remark @below {{true}}
  "test.compare"(%x, %b) {cmp = "LT"} : (index, index) -> ()
  cf.br ^join
^other:
  // expected-remark @below {{false}}
  "test.compare"(%a, %b) {cmp = "LT"} : (index, index) -> ()
  cf.br ^join
^join:
  // expected-error @below {{unknown}}
  "test.compare"(%a, %b) {cmp = "LT"} : (index, index) -> ()
  return
}

func.func @while_loop(%start: index, %limit: index) {
  %c2 = arith.constant 2 : index
  %end = scf.while (%x = %start) : (index) -> index {
    %goes_on = arith.cmpi slt, %x, %limit : index
    scf.condition(%goes_on) %x : index
  } do {
  ^bb0(%x: index):
    // expected-remark @below {{true}}
    "test.compare"(%x, %limit) {cmp = "LT"} : (index, index) -> ()
    %next = arith.addi %x, %c2 : index
    scf.yield %next : index
  }
  // expected-remark @below {{true}}
  "test.compare"(%end, %limit) {cmp = "GE"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%end, %start) {cmp = "GE"} : (index, index) -> ()
  return
}

func.func @affine_loop(%n: index, %m: index) {
  affine.for %i = 0 to min affine_map<()[s0, s1] -> (s0, s1)>()[%n, %m] {
    // expected-remark @below {{true}}
    "test.compare"(%i, %n) {cmp = "LT"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%i, %m) {cmp = "LT"} : (index, index) -> ()
  }
  return
}

func.func @switch(%key: index) {
  %c4 = arith.constant 4 : index
  scf.index_switch %key
  case 4 {
    // expected-remark @below {{true}}
    "test.compare"(%key, %c4) {cmp = "EQ"} : (index, index) -> ()
    scf.yield
  }
  default {
    // expected-remark @below {{false}}
    "test.compare"(%key, %c4) {cmp = "EQ"} : (index, index) -> ()
  }
  return
}
