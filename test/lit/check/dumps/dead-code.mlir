// RUN: sed -n 's/^.. LOG: //p' %s > %t.log
// RUN: not dimopt-check %s --dump=%t.log | filecheck %s

// No input takes the branch. That stays known when a pass rewrites it so that the analyses cannot
// tell, but it does not excuse a second branch that never runs.

func.func @f(%x: i32) -> i32 {
  %never = arith.cmpi ne, %x, %x : i32
  %0 = scf.if %never -> i32 {
    %1 = arith.muli %x, %x : i32
    scf.yield %1 : i32
  } else {
    scf.yield %x : i32
  }
  return %0 : i32
}

// CHECK: 1  agrees        obscure
// LOG: // -----// IR Dump After Obscure (obscure) //----- //
// LOG: func.func @f(%x: i32) -> i32 {
// LOG:   %c2 = arith.constant 2 : i32
// LOG:   %square = arith.muli %x, %x : i32
// LOG:   %never = arith.cmpi eq, %square, %c2 : i32
// LOG:   %0 = scf.if %never -> i32 {
// LOG:     scf.yield %square : i32
// LOG:   } else {
// LOG:     scf.yield %x : i32
// LOG:   }
// LOG:   return %0 : i32
// LOG: }

// CHECK: 2  inconclusive  add-branch
// LOG: // -----// IR Dump After AddBranch (add-branch) //----- //
// LOG: func.func @f(%x: i32) -> i32 {
// LOG:   %c2 = arith.constant 2 : i32
// LOG:   %square = arith.muli %x, %x : i32
// LOG:   %never = arith.cmpi eq, %square, %c2 : i32
// LOG:   %0 = scf.if %never -> i32 {
// LOG:     scf.yield %square : i32
// LOG:   } else {
// LOG:     scf.yield %x : i32
// LOG:   }
// LOG:   %1 = scf.if %never -> i32 {
// LOG:     scf.yield %c2 : i32
// LOG:   } else {
// LOG:     scf.yield %0 : i32
// LOG:   }
// LOG:   return %1 : i32
// LOG: }
