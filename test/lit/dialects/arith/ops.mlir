// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK-LABEL: func.func @constants
func.func @constants() {
  // CHECK-NEXT: %c-3 = arith.constant -3 : index
  %c-3 = arith.constant -3 : index
  // CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
  %c7_i8 = arith.constant 7 : i8
  // CHECK-NEXT: %true = arith.constant true
  %true = arith.constant true
  // CHECK-NEXT: %cst = arith.constant {note} 1.500000e+00 : f16
  %cst = arith.constant {note} 1.500000e+00 : f16
  // CHECK-NEXT: %cst_0 = arith.constant dense<[1, 2]> : vector<2xi32>
  %cst_0 = arith.constant dense<[1, 2]> : vector<2xi32>
  return
}

// CHECK-LABEL: func.func @integers
func.func @integers(%arg0: i32, %arg1: tensor<?xi32>, %arg2: i1) {
  // CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i32
  %0 = arith.addi %arg0, %arg0 : i32
  // CHECK-NEXT: %1 = arith.subi %arg0, %arg0 : i32
  %1 = arith.subi %arg0, %arg0 : i32
  // CHECK-NEXT: %2 = arith.muli %arg0, %arg0 : i32
  %2 = arith.muli %arg0, %arg0 : i32
  // CHECK-NEXT: %3 = arith.divsi %arg0, %arg0 : i32
  %3 = arith.divsi %arg0, %arg0 : i32
  // CHECK-NEXT: %4 = arith.divui %arg0, %arg0 : i32
  %4 = arith.divui %arg0, %arg0 : i32
  // CHECK-NEXT: %5 = arith.ceildivsi %arg0, %arg0 : i32
  %5 = arith.ceildivsi %arg0, %arg0 : i32
  // CHECK-NEXT: %6 = arith.ceildivui %arg0, %arg0 : i32
  %6 = arith.ceildivui %arg0, %arg0 : i32
  // CHECK-NEXT: %7 = arith.floordivsi %arg0, %arg0 : i32
  %7 = arith.floordivsi %arg0, %arg0 : i32
  // CHECK-NEXT: %8 = arith.remsi %arg0, %arg0 : i32
  %8 = arith.remsi %arg0, %arg0 : i32
  // CHECK-NEXT: %9 = arith.remui %arg0, %arg0 : i32
  %9 = arith.remui %arg0, %arg0 : i32
  // CHECK-NEXT: %10 = arith.andi %arg0, %arg0 : i32
  %10 = arith.andi %arg0, %arg0 : i32
  // CHECK-NEXT: %11 = arith.ori %arg0, %arg0 : i32
  %11 = arith.ori %arg0, %arg0 : i32
  // CHECK-NEXT: %12 = arith.xori %arg0, %arg0 : i32
  %12 = arith.xori %arg0, %arg0 : i32
  // CHECK-NEXT: %13 = arith.shli %arg0, %arg0 : i32
  %13 = arith.shli %arg0, %arg0 : i32
  // CHECK-NEXT: %14 = arith.shrsi %arg0, %arg0 : i32
  %14 = arith.shrsi %arg0, %arg0 : i32
  // CHECK-NEXT: %15 = arith.shrui %arg0, %arg0 : i32
  %15 = arith.shrui %arg0, %arg0 : i32
  // CHECK-NEXT: %16 = arith.maxsi %arg0, %arg0 : i32
  %16 = arith.maxsi %arg0, %arg0 : i32
  // CHECK-NEXT: %17 = arith.maxui %arg0, %arg0 : i32
  %17 = arith.maxui %arg0, %arg0 : i32
  // CHECK-NEXT: %18 = arith.minsi %arg0, %arg0 : i32
  %18 = arith.minsi %arg0, %arg0 : i32
  // CHECK-NEXT: %19 = arith.minui %arg0, %arg0 : i32
  %19 = arith.minui %arg0, %arg0 : i32
  // CHECK-NEXT: %20 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
  %20 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
  // CHECK-NEXT: %21 = arith.divsi %arg0, %arg0 exact : i32
  %21 = arith.divsi %arg0, %arg0 exact : i32
  // CHECK-NEXT: %22 = arith.cmpi ule, %arg1, %arg1 : tensor<?xi32>
  %22 = arith.cmpi ule, %arg1, %arg1 : tensor<?xi32>
  // CHECK-NEXT: %23 = arith.select %arg2, %arg0, %arg0 : i32
  %23 = arith.select %arg2, %arg0, %arg0 : i32
  // CHECK-NEXT: %24 = arith.select %22, %arg1, %arg1 : tensor<?xi1>, tensor<?xi32>
  %24 = arith.select %22, %arg1, %arg1 : tensor<?xi1>, tensor<?xi32>
  // CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
  %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
  // CHECK-NEXT: %diff, %borrow = arith.subui_extended %arg0, %arg0 : i32, i1
  %diff, %borrow = arith.subui_extended %arg0, %arg0 : i32, i1
  // CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
  %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
  // CHECK-NEXT: %low_0, %high_1 = arith.mului_extended %arg0, %arg0 : i32
  %low_0, %high_1 = arith.mului_extended %arg0, %arg0 : i32
  return
}

// CHECK-LABEL: func.func @floats
func.func @floats(%arg0: f32) {
  // CHECK-NEXT: %0 = arith.addf %arg0, %arg0 : f32
  %0 = arith.addf %arg0, %arg0 : f32
  // CHECK-NEXT: %1 = arith.subf %arg0, %arg0 : f32
  %1 = arith.subf %arg0, %arg0 : f32
  // CHECK-NEXT: %2 = arith.mulf %arg0, %arg0 : f32
  %2 = arith.mulf %arg0, %arg0 : f32
  // CHECK-NEXT: %3 = arith.divf %arg0, %arg0 : f32
  %3 = arith.divf %arg0, %arg0 : f32
  // CHECK-NEXT: %4 = arith.remf %arg0, %arg0 : f32
  %4 = arith.remf %arg0, %arg0 : f32
  // CHECK-NEXT: %5 = arith.maximumf %arg0, %arg0 : f32
  %5 = arith.maximumf %arg0, %arg0 : f32
  // CHECK-NEXT: %6 = arith.minimumf %arg0, %arg0 : f32
  %6 = arith.minimumf %arg0, %arg0 : f32
  // CHECK-NEXT: %7 = arith.maxnumf %arg0, %arg0 : f32
  %7 = arith.maxnumf %arg0, %arg0 : f32
  // CHECK-NEXT: %8 = arith.minnumf %arg0, %arg0 : f32
  %8 = arith.minnumf %arg0, %arg0 : f32
  // CHECK-NEXT: %9 = arith.maximumnumf %arg0, %arg0 : f32
  %9 = arith.maximumnumf %arg0, %arg0 : f32
  // CHECK-NEXT: %10 = arith.minimumnumf %arg0, %arg0 : f32
  %10 = arith.minimumnumf %arg0, %arg0 : f32
  // CHECK-NEXT: %11 = arith.negf %arg0 fastmath<nnan,ninf> : f32
  %11 = arith.negf %arg0 fastmath<nnan,ninf> : f32
  // CHECK-NEXT: %12 = arith.addf %arg0, %arg0 upward fastmath<fast> : f32
  %12 = arith.addf %arg0, %arg0 upward fastmath<fast> : f32
  // CHECK-NEXT: %13 = arith.cmpf une, %arg0, %arg0 : f32
  %13 = arith.cmpf une, %arg0, %arg0 : f32
  // CHECK-NEXT: %14 = arith.flush_denormals %arg0 : f32
  %14 = arith.flush_denormals %arg0 : f32
  return
}

// CHECK-LABEL: func.func @casts
func.func @casts(%arg0: i16, %arg1: f16, %arg2: f8E8M0FNU) {
  // CHECK-NEXT: %0 = arith.extsi %arg0 : i16 to i32
  %0 = arith.extsi %arg0 : i16 to i32
  // CHECK-NEXT: %1 = arith.extui %arg0 nneg : i16 to i32
  %1 = arith.extui %arg0 nneg : i16 to i32
  // CHECK-NEXT: %2 = arith.trunci %arg0 overflow<nuw> : i16 to i8
  %2 = arith.trunci %arg0 overflow<nuw> : i16 to i8
  // CHECK-NEXT: %3 = arith.index_cast %arg0 : i16 to index
  %3 = arith.index_cast %arg0 : i16 to index
  // CHECK-NEXT: %4 = arith.index_castui %3 : index to i8
  %4 = arith.index_castui %3 : index to i8
  // CHECK-NEXT: %5 = arith.sitofp %arg0 : i16 to f32
  %5 = arith.sitofp %arg0 : i16 to f32
  // CHECK-NEXT: %6 = arith.uitofp %arg0 : i16 to f32
  %6 = arith.uitofp %arg0 : i16 to f32
  // CHECK-NEXT: %7 = arith.fptosi %arg1 : f16 to i8
  %7 = arith.fptosi %arg1 : f16 to i8
  // CHECK-NEXT: %8 = arith.fptoui %arg1 : f16 to i8
  %8 = arith.fptoui %arg1 : f16 to i8
  // CHECK-NEXT: %9 = arith.extf %arg1 : f16 to f64
  %9 = arith.extf %arg1 : f16 to f64
  // CHECK-NEXT: %10 = arith.truncf %9 toward_zero : f64 to bf16
  %10 = arith.truncf %9 toward_zero : f64 to bf16
  // CHECK-NEXT: %11 = arith.convertf %arg1 : f16 to bf16
  %11 = arith.convertf %arg1 : f16 to bf16
  // CHECK-NEXT: %12 = arith.bitcast %arg1 : f16 to i16
  %12 = arith.bitcast %arg1 : f16 to i16
  // CHECK-NEXT: %13 = arith.scaling_extf %arg1, %arg2 : f16, f8E8M0FNU to f32
  %13 = arith.scaling_extf %arg1, %arg2 : f16, f8E8M0FNU to f32
  // CHECK-NEXT: %14 = arith.scaling_truncf %arg1, %arg2 : f16, f8E8M0FNU to f4E2M1FN
  %14 = arith.scaling_truncf %arg1, %arg2 : f16, f8E8M0FNU to f4E2M1FN
  return
}
