// RUN: dimopt %s | filecheck %s --check-prefix=KEPT
// RUN: dimopt %s --syntax=mlir22 | filecheck %s --check-prefix=NEWER
// RUN: dimopt %S/ops.mlir --syntax=mlir24 | filecheck %s --check-prefix=MLIR24
// RUN: dimopt %S/ops.mlir --syntax=mlir24 | dimopt --syntax=mlir22 --mlir-print-local-scope > %t
// RUN: dimopt %S/ops.mlir --mlir-print-local-scope | diff %t -
// RUN: not dimopt %S/ops.mlir --syntax=mlir19 2>&1 | filecheck %s --check-prefix=UNSAYABLE
// RUN: dimopt %s --syntax=mlir19 --mlir-print-op-generic | filecheck %s --check-prefix=GENERIC19
// RUN: dimopt %s --syntax=mlir19 --mlir-print-op-generic | dimopt-run | filecheck %s
// RUN: dimopt %s --syntax=mlir24 | dimopt-run | filecheck %s

// MLIR24: vector.extract_strided_slice %arg0 offsets = [1], sizes = [2], strides = [1] :
// MLIR24: vector.insert_strided_slice %arg1, %arg0 offsets = [1, 0], strides = [1] :
// MLIR24: vector.scan <add>, %arg0, %arg1 reduction_dim = 0, inclusive = true :
// MLIR24: vector.load {{.*}}] alignment = 8 nontemporal = true :
// MLIR24: vector.maskedload {{.*}}, %arg0 alignment = 8 :
// UNSAYABLE: 'vector.scatter' op cannot be written in mlir19, where it takes only memrefs

func.func @main() {
  %one = arith.constant 1 : i32
  %six = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi32>
  // KEPT: vector.splat %c1_i32 : vector<2xi32>
  // KEPT: vector.extractelement %cst[%c1_i32 : i32] : vector<6xi32>
  // KEPT: vector.insertelement %1, %0[%c1_i32 : i32] : vector<2xi32>
  // NEWER: vector.broadcast %c1_i32 : i32 to vector<2xi32>
  // NEWER: vector.extract %cst[%c1] : i32 from vector<6xi32>
  // NEWER: vector.insert %1, %0 [%c1_0] : i32 into vector<2xi32>
  // CHECK: ( 1, 2 )
  %ones = vector.splat %one : vector<2xi32>
  %two = vector.extractelement %six[%one : i32] : vector<6xi32>
  %pair = vector.insertelement %two, %ones[%one : i32] : vector<2xi32>
  vector.print %pair : vector<2xi32>
  // KEPT: vector.flat_transpose %cst {columns = 3 : i32, rows = 2 : i32}
  // NEWER: vector.transpose
  // CHECK-NEXT: ( 1, 3, 5, 2, 4, 6 )
  %turned = vector.flat_transpose %six {rows = 2 : i32, columns = 3 : i32} : vector<6xi32> -> vector<6xi32>
  vector.print %turned : vector<6xi32>
  // KEPT: vector.matrix_multiply
  // NEWER: vector.contract
  // CHECK-NEXT: ( 9, 12, 15 )
  %product = vector.matrix_multiply %six, %pair {lhs_rows = 3 : i32, lhs_columns = 2 : i32, rhs_columns = 1 : i32} : (vector<6xi32>, vector<2xi32>) -> vector<3xi32>
  vector.print %product : vector<3xi32>
  // GENERIC19: "vector.shuffle"({{.*}}) <{mask = [1, 0]}>
  // GENERIC19: "vector.step"() : () -> vector<2xindex>
  // GENERIC19-NEXT: arith.index_cast
  // GENERIC19-NEXT: vector.extract
  // CHECK-NEXT: ( 2, 1 )
  // CHECK-NEXT: 1
  %swapped = vector.shuffle %pair, %pair [1, 0] : vector<2xi32>, vector<2xi32>
  vector.print %swapped : vector<2xi32>
  %step = vector.step : vector<2xi8>
  %each:2 = vector.to_elements %step : vector<2xi8>
  vector.print %each#1 : i8
  // mlir-opt would take the next result for the operand of a bare print.
  // KEPT: vector.print punctuation <newline>
  vector.print punctuation <newline>
  %last = arith.constant 0 : i8
  return
}
