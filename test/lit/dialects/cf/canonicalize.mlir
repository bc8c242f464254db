// RUN: dimopt %s --canonicalize --check-each | filecheck %s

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
