// RUN: dimopt %s --sccp --check-each | filecheck %s

// The second branch is never taken, so the 7 that it passes does not count.
// CHECK-LABEL: func.func @through_blocks
// CHECK:       ^bb3:
// CHECK-NEXT:  return %c1_i8
func.func @through_blocks(%n: i4) -> i8 {
  %c1 = arith.constant 1 : i8
  %c7 = arith.constant 7 : i8
  %step = arith.constant 1 : i4
  cf.br ^loop(%c1, %n : i8, i4)
^loop(%x: i8, %i: i4):
  %same = arith.cmpi eq, %x, %c1 : i8
  %left = arith.subi %i, %step : i4
  cf.cond_br %same, ^test, ^loop(%c7, %left : i8, i4)
^test:
  %more = arith.cmpi ugt, %i, %step : i4
  cf.cond_br %more, ^loop(%x, %left : i8, i4), ^end
^end:
  return %x : i8
}

// CHECK-LABEL: func.func @through_regions
// CHECK:       %[[R:.+]]:2 = scf.for
// CHECK:       return %cst, %[[R]]#1
func.func @through_regions(%y: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1.0 : f32
  %0:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %one, %sum = %one) -> (f32, f32) {
    %positive = arith.cmpf oge, %x, %one : f32
    %1 = scf.if %positive -> f32 {
      %2 = arith.mulf %x, %x : f32
      scf.yield %2 : f32
    } else {
      scf.yield %y : f32
    }
    %3 = arith.addf %sum, %x : f32
    scf.yield %1, %3 : f32, f32
  }
  return %0#0, %0#1 : f32, f32
}

// CHECK-LABEL: func.func private @scale
// CHECK:       %[[PRODUCT:.+]] = arith.muli %arg0, %c3_i8
// CHECK-NEXT:  return %[[PRODUCT]], %c6_i8
func.func private @scale(%x: i8, %by: i8) -> (i8, i8) {
  %0 = arith.muli %x, %by : i8
  %1 = arith.addi %by, %by : i8
  return %0, %1 : i8, i8
}

// Anyone may call a public function.
// CHECK-LABEL: func.func @twice
// CHECK-NEXT:  arith.addi %arg0, %arg0
func.func @twice(%x: i8) -> i8 {
  %0 = arith.addi %x, %x : i8
  return %0 : i8
}

// CHECK-LABEL: func.func @through_calls
// CHECK:       %[[TWICE:.+]] = call @twice
// CHECK-NEXT:  return %{{.+}}#0, %c6_i8, %[[TWICE]]
func.func @through_calls(%x: i8) -> (i8, i8, i8) {
  %c3 = arith.constant 3 : i8
  %0:2 = call @scale(%c3, %c3) : (i8, i8) -> (i8, i8)
  %1:2 = call @scale(%x, %c3) : (i8, i8) -> (i8, i8)
  %2 = call @twice(%c3) : (i8) -> i8
  return %1#0, %0#1, %2 : i8, i8, i8
}

// CHECK-LABEL: func.func @shared_output_is_written
// CHECK:       %[[R:.+]] = scf.forall
// CHECK:       return %[[R]]
func.func @shared_output_is_written(%x: tensor<1xi8>) -> tensor<2xi8> {
  %zeros = arith.constant dense<0> : tensor<2xi8>
  %0 = scf.forall (%i) in (2) shared_outs(%out = %zeros) -> tensor<2xi8> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %out[%i] [1] [1] : tensor<1xi8> into tensor<2xi8>
    }
  }
  return %0 : tensor<2xi8>
}
