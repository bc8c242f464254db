// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// `mlir-opt-22 --canonicalize` changes the result of each of these.

// CHECK-LABEL:   func.func @through_one_bit
// CHECK-COUNT-2: arith.index_cast
func.func @through_one_bit(%n: index) -> index {
  %bit = arith.index_cast %n : index to i1
  %back = arith.index_cast %bit : i1 to index
  return %back : index
}

// The quotient is 0 when the counter is.
// CHECK-LABEL: func.func @ceiling_of_a_remainder
// CHECK:       affine.store {{.*}} ceildiv 6
func.func @ceiling_of_a_remainder(%n: index, %x: i8, %m: memref<2xi8>) {
  affine.for %i = -2 to min affine_map<()[s0] -> (s0, 4)>()[%n] step 2 {
    affine.store %x, %m[(%i mod 4) ceildiv 6] : memref<2xi8>
  }
  return
}

// The last axis is dropped, not the first.
// CHECK-LABEL: func.func @rank_reducing_slice
// CHECK:       [1, 1, 2] : tensor<1x?x4xi8> to tensor<1x?xi8>
func.func @rank_reducing_slice(%t: tensor<1x?x4xi8>, %n: index) -> tensor<1x?xi8> {
  %c2 = arith.constant 2 : index
  %r = tensor.extract_slice %t[0, 0, 0] [1, %n, 1] [1, 1, %c2] : tensor<1x?x4xi8> to tensor<1x?xi8>
  return %r : tensor<1x?xi8>
}

// The first output is never written.
// CHECK-LABEL: func.func @untouched_output
func.func @untouched_output(%t: tensor<2xf32>, %part: tensor<1xf32>) -> tensor<?xf32> {
  %loose = tensor.cast %t : tensor<2xf32> to tensor<?xf32>
  %r:2 = scf.forall (%i) in (2) shared_outs(%a = %loose, %b = %loose)
      -> (tensor<?xf32>, tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %b[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %r#0 : tensor<?xf32>
}
