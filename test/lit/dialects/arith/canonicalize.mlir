// RUN: dimopt %s --canonicalize --check-each --allow-inconclusive | filecheck %s

// CHECK-LABEL: func.func @integers_wrap
// CHECK:       return %c44_i8, %c-33_i8, %c52_i8, %true
func.func @integers_wrap() -> (i8, i8, i8, i1) {
  %three = arith.constant 3 : i8
  %hundred = arith.constant 100 : i8
  %minus = arith.constant -100 : i8
  %0 = arith.muli %three, %hundred : i8
  %1 = arith.divsi %minus, %three : i8
  %2 = arith.divui %minus, %three : i8
  %3 = arith.cmpi ugt, %minus, %hundred : i8
  return %0, %1, %2, %3 : i8, i8, i8, i1
}

// CHECK-LABEL: func.func @floats_round_in_their_type
// CHECK:       %[[SAME:.+]] = arith.constant 2.048000e+03 : f16
// CHECK-NEXT:  return %[[SAME]]
func.func @floats_round_in_their_type() -> f16 {
  %big = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %0 = arith.addf %big, %one : f16
  return %0 : f16
}

// CHECK-LABEL: func.func private @undefined_results_stay
// CHECK:       arith.divsi
// CHECK-NEXT:  arith.remui
// CHECK-NEXT:  arith.shli
// CHECK-NEXT:  arith.addi
func.func private @undefined_results_stay() -> (i8, i8, i8, i8) {
  %lowest = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %0 = arith.divsi %lowest, %minus : i8
  %1 = arith.remui %lowest, %zero : i8
  %2 = arith.shli %minus, %lowest : i8
  %3 = arith.addi %lowest, %minus overflow<nsw> : i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: func.func private @vast_splat
// CHECK-NEXT:  arith.constant dense<6> : tensor<1000000x1000000xi32>
func.func private @vast_splat() -> tensor<1000000x1000000xi32> {
  %three = arith.constant dense<3> : tensor<1000000x1000000xi32>
  %0 = arith.addi %three, %three : tensor<1000000x1000000xi32>
  return %0 : tensor<1000000x1000000xi32>
}

// CHECK-LABEL: func.func @identities
// CHECK:       return %arg0, %c0_i8, %arg0, %arg1, %arg0, %false, %arg0
func.func @identities(%x: i8, %y: i8, %c: i1) -> (i8, i8, i8, i8, i8, i1, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %0 = arith.addi %zero, %x : i8
  %1 = arith.remsi %x, %one : i8
  %difference = arith.subi %x, %y : i8
  %2 = arith.addi %y, %difference : i8
  %mixed = arith.xori %x, %y : i8
  %3 = arith.xori %mixed, %x : i8
  %4 = arith.select %c, %x, %x : i8
  %5 = arith.cmpi slt, %x, %x : i8
  %wide = arith.extui %x : i8 to i32
  %6 = arith.trunci %wide : i32 to i8
  return %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i8, i8, i1, i8
}

// CHECK-LABEL: func.func @rewrites
// CHECK:       arith.addi %arg0, %c-2_i8 : i8
// CHECK-NEXT:  arith.cmpi ule, %arg0, %c5_i8
// CHECK-NEXT:  arith.extui %arg0 : i8 to i64
func.func @rewrites(%x: i8) -> (i8, i1, i64) {
  %true = arith.constant true
  %three = arith.constant 3 : i8
  %five = arith.constant 5 : i8
  %more = arith.addi %x, %three overflow<nsw> : i8
  %0 = arith.subi %more, %five : i8
  %above = arith.cmpi ult, %five, %x : i8
  %1 = arith.xori %above, %true : i1
  %wide = arith.extui %x : i8 to i16
  %2 = arith.extsi %wide : i16 to i64
  return %0, %1, %2 : i8, i1, i64
}

// None of these is an identity: -0.0 + 0.0 is 0.0, a product may wrap, a narrow type loses bits.
// CHECK-LABEL: func.func @tempting
// CHECK:       arith.addf
// CHECK:       arith.divui
// CHECK:       arith.index_cast %{{.*}} : i8 to index
func.func @tempting(%f: f32, %x: i8, %n: index) -> (f32, i8, index) {
  %zero = arith.constant 0.0 : f32
  %four = arith.constant 4 : i8
  %0 = arith.addf %f, %zero : f32
  %product = arith.muli %x, %four : i8
  %1 = arith.divui %product, %four : i8
  %narrow = arith.index_cast %n : index to i8
  %2 = arith.index_cast %narrow : i8 to index
  return %0, %1, %2 : f32, i8, index
}

// CHECK-LABEL: func.func @hoisted_once
// CHECK-NEXT:  arith.constant 7
// CHECK-NOT:   arith.constant
func.func @hoisted_once(%c: i1, %m: memref<i8>) -> i8 {
  scf.if %c {
    %inner = arith.constant 7 : i8
    memref.store %inner, %m[] : memref<i8>
  }
  %outer = arith.constant 7 : i8
  return %outer : i8
}

// A promise survives only if the merged constant does not wrap.
// CHECK-LABEL: func.func @merged_promises
// CHECK:       arith.subi %arg0, %c5_i8 overflow<nsw, nuw> : i8
// CHECK-NEXT:  arith.addi %arg0, %c-56_i8 overflow<nuw> : i8
func.func @merged_promises(%x: i8) -> (i8, i8) {
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i8
  %c100 = arith.constant 100 : i8
  %0 = arith.subi %x, %c2 overflow<nsw, nuw> : i8
  %1 = arith.subi %0, %c3 overflow<nsw, nuw> : i8
  %2 = arith.addi %x, %c100 overflow<nsw, nuw> : i8
  %3 = arith.addi %2, %c100 overflow<nsw, nuw> : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: func.func @only_exact_conversions_fold
// CHECK:       %[[HALF:.+]] = arith.constant 5.000000e-01 : bf16
// CHECK:       %[[TENTH:.+]] = arith.truncf
// CHECK-NEXT:  return %[[HALF]], %[[TENTH]]
func.func @only_exact_conversions_fold() -> (bf16, bf16) {
  %half = arith.constant 0.5 : f32
  %tenth = arith.constant 0.1 : f32
  %0 = arith.truncf %half downward : f32 to bf16
  %1 = arith.truncf %tenth : f32 to bf16
  return %0, %1 : bf16, bf16
}

// CHECK-LABEL: func.func @fast_math_changes_no_bits
// CHECK:       arith.truncf
// CHECK-NEXT:  arith.extf
// CHECK-NEXT:  arith.mulf
func.func @fast_math_changes_no_bits(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.truncf %x fastmath<contract> : f32 to f16
  %1 = arith.extf %0 fastmath<contract> : f16 to f32
  %2 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  return %1, %2 : f32, f32
}
