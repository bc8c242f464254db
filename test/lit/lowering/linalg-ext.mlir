// RUN: dimopt %s --lower-to-upstream --check-each > %t
// RUN: filecheck %s < %t
// RUN: filecheck %s --check-prefix=GONE < %t

// GONE-NOT: iree_linalg_ext

// inputs: 3x4x2xf32 3xi1=1,0,1 3x2xf32
// CHECK-LABEL: func.func @gather
// CHECK: scf.if
// CHECK: arith.index_cast
func.func @gather(%table: tensor<3x4x2xf32>, %on: tensor<3xi1>, %old: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %rows = arith.constant dense<[[3, 2], [0, 1], [1, 0]]> : tensor<3x2xi32>
  %0 = iree_linalg_ext.gather dimension_map = [1, 0]
      ins(%table, %rows, %on : tensor<3x4x2xf32>, tensor<3x2xi32>, tensor<3xi1>) outs(%old : tensor<3x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// inputs: 3x2xi32 4x2xi32
// CHECK-LABEL: func.func @scatter
// CHECK: arith.subi
func.func @scatter(%updates: tensor<3x2xi32>, %table: tensor<4x2xi32>) -> tensor<4x2xi32> {
  %rows = arith.constant dense<[3, 0, 3]> : tensor<3xi64>
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
      ins(%updates, %rows : tensor<3x2xi32>, tensor<3xi64>) outs(%table : tensor<4x2xi32>) {
  ^bb0(%new: i32, %old: i32):
    %difference = arith.subi %new, %old : i32
    iree_linalg_ext.yield %difference : i32
  } -> tensor<4x2xi32>
  return %0 : tensor<4x2xi32>
}

// inputs: 4x3xi32 3xi32 4xi32
// CHECK-LABEL: func.func @scans
// CHECK: arith.addi
// CHECK: arith.subi
func.func @scans(%a: tensor<?x3xi32>, %start: tensor<3xi32>, %last: tensor<?xi32>)
    -> (tensor<?x3xi32>, tensor<3xi32>, tensor<?x3xi32>, tensor<?xi32>) {
  %0:2 = iree_linalg_ext.scan dimension(0) inclusive(false) ins(%a : tensor<?x3xi32>) outs(%a, %start : tensor<?x3xi32>, tensor<3xi32>) {
  ^bb0(%total: i32, %x: i32):
    %sum = arith.addi %total, %x : i32
    iree_linalg_ext.yield %sum : i32
  } -> tensor<?x3xi32>, tensor<3xi32>
  %1:2 = iree_linalg_ext.scan dimension(1) inclusive(true) ins(%a : tensor<?x3xi32>) outs(%a, %last : tensor<?x3xi32>, tensor<?xi32>) {
  ^bb0(%total: i32, %x: i32):
    %rest = arith.subi %total, %x : i32
    iree_linalg_ext.yield %rest : i32
  } -> tensor<?x3xi32>, tensor<?xi32>
  return %0#0, %0#1, %1#0, %1#1 : tensor<?x3xi32>, tensor<3xi32>, tensor<?x3xi32>, tensor<?xi32>
}

// inputs: 2x5xi32=2,1,2,0,1 2x5xf32
// CHECK-LABEL: func.func @sort
// CHECK: scf.if
func.func @sort(%keys: tensor<2x5xi32>, %values: tensor<2x5xf32>) -> (tensor<2x5xi32>, tensor<2x5xf32>) {
  %0:2 = iree_linalg_ext.sort dimension(1) outs(%keys, %values : tensor<2x5xi32>, tensor<2x5xf32>) {
  ^bb0(%a: i32, %b: i32, %x: f32, %y: f32):
    %less = arith.cmpi slt, %a, %b : i32
    iree_linalg_ext.yield %less : i1
  } -> tensor<2x5xi32>, tensor<2x5xf32>
  return %0#0, %0#1 : tensor<2x5xi32>, tensor<2x5xf32>
}

// inputs: 3x6xf32 3xf32=-20,0,20 3xi32 index=100
// CHECK-LABEL: func.func @arg_max
// CHECK: arith.select
// CHECK: memref.store
func.func @arg_max(%a: memref<3x6xf32>, %best: memref<3xf32>, %where: memref<3xi32>, %base: index) {
  iree_linalg_ext.arg_compare dimension(1) ins(%a : memref<3x6xf32>) outs(%best, %where : memref<3xf32>, memref<3xi32>) index_base(%base : index) {
  ^bb0(%x: f32, %y: f32):
    %greater = arith.cmpf ogt, %x, %y : f32
    iree_linalg_ext.yield %greater : i1
  }
  return
}
