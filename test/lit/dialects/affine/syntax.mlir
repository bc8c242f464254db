// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @maps
func.func @maps(%a: index, %b: index) {
  // CHECK: affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%arg0)[%arg1]
  %0 = affine.apply affine_map<(i)[n] -> (i * n)>(%a)[%b]
  // CHECK: affine.min affine_map<(d0) -> (d0, 4)>(%arg0) {note}
  %1 = affine.min affine_map<(i) -> (i, 4)>(%a) {note}
  // CHECK: affine.max affine_map<()[s0] -> (s0, 0)>()[%arg1]
  %2 = affine.max affine_map<()[n] -> (n, 0)>()[%b]
  // CHECK: affine.delinearize_index %arg0 into (%arg1, 8) : index, index, index
  %3:3 = affine.delinearize_index %a into (%b, 8) : index, index, index
  // CHECK: affine.linearize_index disjoint [%arg0, %arg1] by (2, %arg1) : index
  %4 = affine.linearize_index disjoint [%a, %b] by (2, %b) : index
  return
}

// CHECK-LABEL: @loops
func.func @loops(%n: index, %buffer: memref<?x?xf32>, %x: f32) {
  // CHECK: affine.for %arg3 = -2 to %arg0 step 3 {
  affine.for %i = -2 to %n step 3 {
    // CHECK: affine.for %arg4 = max affine_map<(d0) -> (d0, 0)>(%arg3) to 9 iter_args(%arg5 = %arg2) -> (f32) {
    %last = affine.for %j = max affine_map<(i) -> (i, 0)>(%i) to 9 iter_args(%y = %x) -> f32 {
      // CHECK: affine.load %arg1[%arg4 + 1, symbol(%arg0) - 1] : memref<?x?xf32>
      %z = affine.load %buffer[%j + 1, symbol(%n) - 1] : memref<?x?xf32>
      // CHECK: affine.yield %{{.+}} : f32
      affine.yield %z : f32
    }
    // CHECK: affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>(%arg3)[%arg0] {
    affine.if affine_set<(i)[n] : (i - n >= 0, i mod 2 == 0)>(%i)[%n] {
      // CHECK-NEXT: affine.store %0, %arg1[%arg3 floordiv 2, 0] : memref<?x?xf32>
      affine.store %last, %buffer[%i floordiv 2, 0] : memref<?x?xf32>
    // CHECK-NEXT: } else {
    } else {
    }
  }
  return
}

// CHECK-LABEL: @flag_as_a_bool
func.func @flag_as_a_bool(%a: index) {
  // CHECK: affine.linearize_index [%arg0] by (4) : index
  %0 = "affine.linearize_index"(%a) <{
    disjoint = false, operandSegmentSizes = array<i32: 1, 0>, static_basis = array<i64: 4>
  }> : (index) -> index
  return
}
