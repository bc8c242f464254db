// RUN: dimopt %s --canonicalize --check-each --allow-inconclusive | filecheck %s

// CHECK-LABEL: @constant_path
// CHECK-NEXT: return %arg1
func.func @constant_path(%a: f32, %b: f32) -> f32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^first(%true : i1), ^end(%a : f32)
^first(%went: i1):
  %stayed = arith.xori %went, %true : i1
  cf.cond_br %stayed, ^end(%a : f32), ^end(%b : f32)
^end(%r: f32):
  return %r : f32
}

// CHECK-LABEL: @diamond
// CHECK-NEXT: %[[R:.+]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %[[R]]
func.func @diamond(%c: i1, %a: f32, %b: f32) -> f32 {
  cf.cond_br %c, ^left, ^right(%b : f32)
^left:
  cf.br ^end(%a : f32)
^right(%x: f32):
  cf.br ^end(%x : f32)
^end(%r: f32):
  return %r : f32
}

// CHECK-LABEL: @loop_arguments
// CHECK: cf.br ^bb1(%c0_i8 : i8)
// CHECK-NEXT: ^bb1(%[[I:[^ ]+]]: i8):
// CHECK-NEXT: arith.cmpi slt, %[[I]], %arg0
func.func @loop_arguments(%limit: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  cf.br ^head(%c0, %limit, %c0 : i8, i8, i8)
^head(%i: i8, %end: i8, %unread: i8):
  %go = arith.cmpi slt, %i, %end : i8
  cf.cond_br %go, ^body, ^exit
^body:
  %next = arith.addi %i, %c1 : i8
  cf.br ^head(%next, %end, %i : i8, i8, i8)
^exit:
  return %i : i8
}

// An endless loop is not removed.
// CHECK-LABEL: func.func private @spins
// CHECK: ^bb1:
// CHECK-NEXT: cf.br ^bb1
func.func private @spins() {
  cf.br ^ping
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// Case 3 does what the default does, and each later switch is decided by the way in.
// CHECK-LABEL: func.func @switches
// CHECK:       cf.switch %arg0 : i2, [
// CHECK-NEXT:    default: ^[[END:.+]](%c5_i8 : i8),
// CHECK-NEXT:    1: ^[[END]](%c7_i8 : i8),
// CHECK-NEXT:    2: ^[[END]](%arg1 : i8)
// CHECK-NEXT:  ]
// CHECK-NOT:   cf.switch
func.func @switches(%flag: i2, %x: i8) -> i8 {
  %c5 = arith.constant 5 : i8
  %c7 = arith.constant 7 : i8
  cf.switch %flag : i2, [default: ^other, 1: ^one, 2: ^forward(%x : i8), 3: ^other]
^other:
  cf.switch %flag : i2, [default: ^end(%c5 : i8), 2: ^end(%c7 : i8)]
^one:
  cf.switch %flag : i2, [default: ^end(%x : i8), 1: ^end(%c7 : i8)]
^forward(%y: i8):
  cf.br ^end(%y : i8)
^end(%result: i8):
  return %result : i8
}

// CHECK-LABEL: func.func @known_callee
// CHECK-NEXT:  call @switches(%arg0, %arg1)
func.func @known_callee(%flag: i2, %x: i8) -> i8 {
  %f = func.constant @switches : (i2, i8) -> i8
  %0 = func.call_indirect %f(%flag, %x) : (i2, i8) -> i8
  return %0 : i8
}

// CHECK-LABEL: func.func @one_side_is_unreachable
// CHECK-NEXT:  return %arg1
func.func @one_side_is_unreachable(%c: i1, %x: i8) -> i8 {
  cf.cond_br %c, ^never, ^always
^never:
  ub.unreachable
^always:
  return %x : i8
}
