// RUN: dimopt %s --canonicalize=test-convergence --check-each | filecheck %s

memref.global "private" constant @table : memref<2x2xi8> = dense<[[1, 2], [3, 4]]>
memref.global "private" @variable : memref<2x2xi8> = dense<7>

// CHECK-LABEL: func.func @counters_have_bounds
// CHECK:       affine.for %[[I:.+]] = 0 to 8 step 4
// CHECK-NEXT:  affine.for %[[J:.+]] = 0 to 4 {
// CHECK-NEXT:  affine.load %arg0[%[[I]] floordiv 4, %[[J]] mod 2]
// CHECK-NEXT:  affine.store %{{.+}}, %arg1[1, %[[J]]]
// CHECK-NEXT:  affine.store %{{.+}}, %arg1[(%[[J]] - 1) floordiv 4 + 1, (%[[J]] + %[[I]]) mod 3]
func.func @counters_have_bounds(%from: memref<2x2xi8>, %to: memref<2x4xi8>) {
  affine.for %i = 0 to 8 step 4 {
    affine.for %j = 0 to min affine_map<(i) -> (4, 8 - i)>(%i) {
      %0 = affine.load %from[(%i + %j) floordiv 4, (%i + %j) mod 2] : memref<2x2xi8>
      affine.store %0, %to[(%j + 1) ceildiv 4, %j mod 4] : memref<2x4xi8>
      affine.store %0, %to[(%j - 1) floordiv 4 + 1, (%i + %j) mod 3] : memref<2x4xi8>
    }
  }
  return
}

// CHECK-LABEL: func.func @empty_loops
// CHECK-NEXT:  return %arg1, %arg1, %arg0
func.func @empty_loops(%x: i8, %y: i8) -> (i8, i8, i8) {
  %0 = affine.for %i = 0 to 10 iter_args(%a = %x) -> i8 {
    affine.yield %y : i8
  }
  %1:2 = affine.for %i = 0 to 1 iter_args(%a = %x, %b = %y) -> (i8, i8) {
    affine.yield %b, %a : i8, i8
  }
  return %0, %1#0, %1#1 : i8, i8, i8
}

// CHECK-LABEL: func.func @constant_globals
// CHECK:       %[[LOADED:.+]] = affine.load
// CHECK-NEXT:  return %c3_i8, %[[LOADED]]
func.func @constant_globals() -> (i8, i8) {
  %table = memref.get_global @table : memref<2x2xi8>
  %variable = memref.get_global @variable : memref<2x2xi8>
  %0 = affine.load %table[1, 0] : memref<2x2xi8>
  %1 = affine.load %variable[1, 0] : memref<2x2xi8>
  return %0, %1 : i8, i8
}

// CHECK-LABEL: func.func @parallel_bounds
// CHECK-NEXT:  affine.parallel (%[[I:.+]]) = (1) to (3)
// CHECK-NEXT:  affine.vector_load %arg0[%[[I]] * 2] : memref<8xi8>
func.func @parallel_bounds(%m: memref<8xi8>, %out: memref<8xi8>) {
  %c1 = arith.constant 1 : index
  %vague = memref.cast %m : memref<8xi8> to memref<?xi8>
  affine.parallel (%i) = (%c1) to (%c1 + 2) {
    %0 = affine.apply affine_map<(i) -> (i * 2)>(%i)
    %1 = affine.vector_load %vague[%0] : memref<?xi8>, vector<2xi8>
    affine.vector_store %1, %out[%0] : memref<8xi8>, vector<2xi8>
  }
  return
}
