// RUN: dimopt %s --lower-affine --split-input-file --verify-diagnostics --check-each | filecheck %s

// CHECK-LABEL: @divisions
// CHECK: %[[NEGATIVE:.+]] = arith.cmpi slt, %arg0, %c0
// CHECK: %[[DIVIDEND:.+]] = arith.select %[[NEGATIVE]]
// CHECK: arith.divsi %[[DIVIDEND]], %c4
// CHECK: arith.remsi %arg0, %c3
// CHECK: arith.divsi %arg0, %c5
// CHECK: arith.maxsi
func.func @divisions(%n: index) -> (index, index, index) {
  %floor = affine.apply affine_map<(i) -> (i floordiv 4)>(%n)
  %rest = affine.apply affine_map<(i) -> (i mod 3)>(%n)
  %ceiling = affine.max affine_map<(i) -> (i ceildiv 5, -9)>(%n)
  return %floor, %rest, %ceiling : index, index, index
}

// CHECK-LABEL: @loops
// CHECK: %[[END:.+]] = arith.minsi %arg0, %c8
// CHECK: scf.for %[[I:.+]] = %c0 to %[[END]] step %c2 iter_args
// CHECK: arith.cmpi sge
// CHECK: arith.cmpi eq
// CHECK: %[[INSIDE:.+]] = arith.andi
// CHECK: scf.if %[[INSIDE]] {
// CHECK: %[[NEXT:.+]] = arith.addi %[[I]], %c1
// CHECK: memref.store %{{.+}}, %arg1[%[[NEXT]]]
// CHECK: %[[READ:.+]] = memref.load %arg1[%[[I]]]
// CHECK: scf.yield %[[READ]]
func.func @loops(%n: index, %buffer: memref<8xf32>, %x: f32) -> f32 {
  %last = affine.for %i = 0 to min affine_map<()[n] -> (n, 8)>()[%n] step 2 iter_args(%y = %x) -> f32 {
    affine.if affine_set<(i) : (i - 2 >= 0, i mod 4 == 0)>(%i) {
      affine.store %y, %buffer[%i + 1] : memref<8xf32>
    }
    %read = affine.load %buffer[%i] : memref<8xf32>
    affine.yield %read : f32
  }
  return %last : f32
}

// CHECK-LABEL: @transposes
// CHECK: arith.divsi
// CHECK: arith.remsi
// CHECK: arith.muli
func.func @transposes(%n: index) -> index {
  %parts:2 = affine.delinearize_index %n into (6) : index, index
  %swapped = affine.linearize_index [%parts#1, %parts#0] by (6, 4) : index
  return %swapped : index
}

// -----

func.func @negative_modulus(%n: index) -> index {
  // expected-error @below {{modulo by non-positive value is not supported}}
  %rest = affine.apply affine_map<(i) -> (i mod -3)>(%n)
  return %rest : index
}

// -----

func.func @unknown() {
  // expected-error @below {{is not an affine op that can be lowered}}
  "affine.dma_wait"() : () -> ()
  return
}

// -----

// CHECK-LABEL: @parallel_and_vectors
// CHECK: %[[UPPER:.+]] = arith.minsi
// CHECK: scf.parallel (%[[I:.+]]) = (%{{.+}}) to (%[[UPPER]]) step (%c2{{.*}}) init (%c1_i32) -> i32
// CHECK: memref.prefetch %arg1[%[[I]]], read, locality<1>, data
// CHECK: vector.load %arg1[%[[I]]]
// CHECK: vector.store
// CHECK: scf.reduce(
// CHECK: arith.muli
// CHECK: scf.parallel (%{{.+}}) = (%c0{{.*}}) to (%c1
func.func @parallel_and_vectors(%n: index, %buffer: memref<8xi32>) -> i32 {
  %product = affine.parallel (%i) = (0) to (min(symbol(%n), 8)) step (2) reduce ("muli") -> i32 {
    affine.prefetch %buffer[%i], read, locality<1>, data : memref<8xi32>
    %pair = affine.vector_load %buffer[%i] : memref<8xi32>, vector<2xi32>
    %doubled = arith.addi %pair, %pair : vector<2xi32>
    affine.vector_store %doubled, %buffer[%i] : memref<8xi32>, vector<2xi32>
    %term = affine.load %buffer[%i + 1] : memref<8xi32>
    affine.yield %term : i32
  }
  affine.parallel () = () to () {
    affine.store %product, %buffer[0] : memref<8xi32>
  }
  return %product : i32
}
