// RUN: dimopt %s --inline --check-each | filecheck %s
// RUN: dimopt %s --inline=default-pipeline= --explain 2>&1 >/dev/null | filecheck %s --check-prefix=WHY

// CHECK-NOT: @double
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
// CHECK-NOT: @quadruple
func.func private @quadruple(%x: i32) -> i32 {
  %y = call @double(%x) : (i32) -> i32
  %z = call @double(%y) : (i32) -> i32
  return %z : i32
}
// CHECK-LABEL: @folds_through_calls
// CHECK-NEXT: arith.constant 12 : i32
func.func @folds_through_calls() -> i32 {
  %c3 = arith.constant 3 : i32
  %r = call @quadruple(%c3) : (i32) -> i32
  return %r : i32
}

func.func private @at_least_one(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %small = arith.cmpi slt, %x, %c1 : i32
  cf.cond_br %small, ^one, ^same
^one:
  return %c1 : i32
^same:
  %y = arith.muli %x, %x : i32
  return %y : i32
}
// CHECK-LABEL: @branches
// CHECK: cf.cond_br
// CHECK: scf.if
// CHECK-NEXT: call @at_least_one
// WHY-DAG: @at_least_one is not inlined: the callee branches, and the call is in a region of one block
func.func @branches(%x: i32, %c: i1) -> i32 {
  %a = call @at_least_one(%x) : (i32) -> i32
  %b = scf.if %c -> i32 {
    %inner = func.call @at_least_one(%a) : (i32) -> i32
    scf.yield %inner : i32
  } else {
    scf.yield %a : i32
  }
  return %b : i32
}

func.func private @kept(%x: i32) -> i32 attributes {no_inline} {
  return %x : i32
}
func.func private @countdown(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %go = arith.cmpi eq, %x, %c1 : i32
  %r = scf.if %go -> i32 {
    %less = arith.subi %x, %c1 : i32
    %rest = func.call @countdown(%less) : (i32) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
// CHECK-LABEL: @left_alone
// CHECK-NEXT: call @kept
// CHECK-NEXT: call @countdown
// WHY-DAG: @kept is not inlined: it is marked as never to be inlined
// WHY-DAG: @countdown is not inlined: the callee is recursive
func.func @left_alone(%x: i32) -> i32 {
  %a = call @kept(%x) : (i32) -> i32
  %b = call @countdown(%a) : (i32) -> i32
  return %b : i32
}

// Nothing uses the variable, but it stays, and so must its initializer.
// CHECK: func.func private @first_value
flow.variable @unused init(@first_value) : i32 attributes {sym_visibility = "private"}
func.func private @first_value() -> i32 {
  %c1 = arith.constant 1 : i32
  return %c1 : i32
}
