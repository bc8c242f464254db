// mlir-runner.mlir holds mlir-runner to the same lines.
// RUN: dimopt-run %s | filecheck %s --match-full-lines

func.func @parallel(%from: index, %to: index) {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %low = arith.constant -99 : i64
  // CHECK: 9
  // CHECK-NEXT: 9
  %sum, %most = scf.parallel (%i, %j) = (%from, %from) to (%to, %to) step (%c2, %c2) init (%zero, %low) -> (i64, i64) {
    %product = arith.muli %i, %j : index
    %term = arith.index_cast %product : index to i64
    scf.reduce(%term, %term : i64, i64) {
    ^bb0(%a: i64, %b: i64):
      %c = arith.addi %a, %b : i64
      scf.reduce.return %c : i64
    }, {
    ^bb0(%a: i64, %b: i64):
      %c = arith.maxsi %a, %b : i64
      scf.reduce.return %c : i64
    }
  }
  vector.print %sum : i64
  vector.print %most : i64
  // CHECK-NEXT: 3
  // CHECK-NEXT: -inf
  %three = affine.parallel (%i) = (max(1, symbol(%from))) to (min(symbol(%to) + 1, 9)) step (2) reduce ("muli") -> i64 {
    %term = arith.index_cast %i : index to i64
    affine.yield %term : i64
  }
  %nothing = affine.parallel (%i) = (0) to (symbol(%from)) reduce ("maximumf") -> f32 {
    %term = arith.constant 1.0 : f32
    affine.yield %term : f32
  }
  vector.print %three : i64
  vector.print %nothing : f32
  return
}

func.func @switch(%flag: i8) {
  %ten = arith.constant 10 : i8
  cf.switch %flag : i8, [
    default: ^show(%flag : i8),
    -1: ^show(%ten : i8),
    3: ^silent,
    4: ^never
  ]
^show(%shown: i8):
  vector.print %shown : i8
  return
^silent:
  return
^never:
  ub.unreachable
}

func.func @main() {
  %from = arith.constant -1 : index
  %to = arith.constant 4 : index
  call @parallel(%from, %to) : (index, index) -> ()
  // CHECK-NEXT: 10
  // CHECK-NEXT: 5
  %minus_one = arith.constant -1 : i8
  %three = arith.constant 3 : i8
  %five = arith.constant 5 : i8
  %switch = func.constant @switch : (i8) -> ()
  func.call_indirect %switch(%minus_one) : (i8) -> ()
  func.call_indirect %switch(%three) : (i8) -> ()
  func.call_indirect %switch(%five) : (i8) -> ()
  return
}
