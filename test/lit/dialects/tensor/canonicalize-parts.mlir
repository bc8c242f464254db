// RUN: dimopt %s --canonicalize --check-each --allow-inconclusive | filecheck %s

// CHECK-LABEL: func.func @whole_slices
// CHECK-NEXT:  return %arg0, %arg1
func.func @whole_slices(%t: tensor<?x4xf32>, %u: tensor<8xf32>, %v: tensor<8xf32>) -> (tensor<?x4xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x4xf32>
  %all = tensor.extract_slice %t[0, 0] [%n, 4] [1, 1] : tensor<?x4xf32> to tensor<?x4xf32>
  %over = tensor.insert_slice %u into %v[%c0] [8] [1] : tensor<8xf32> into tensor<8xf32>
  return %all, %over : tensor<?x4xf32>, tensor<8xf32>
}

// Equal types do not make equal sizes.
// CHECK-LABEL: func.func @prefix
// CHECK:       tensor.extract_slice
func.func @prefix(%t: tensor<?xf32>, %u: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %u, %c0 : tensor<?xf32>
  %part = tensor.extract_slice %t[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %part : tensor<?xf32>
}

// The first axis of size 1 stays and the last goes, as before the size was known.
// CHECK-LABEL: func.func @constant_operands
// CHECK-NEXT:  tensor.extract_slice %arg0[1, 3, 0] [1, 3, 1] [1, 1, 1] : tensor<2x7x2xf32> to tensor<1x3xf32>
// CHECK-NEXT:  tensor.cast %{{.+}} : tensor<1x3xf32> to tensor<1x?xf32>
func.func @constant_operands(%t: tensor<2x7x2xf32>) -> tensor<1x?xf32> {
  %c3 = arith.constant 3 : index
  %part = tensor.extract_slice %t[1, %c3, 0] [1, %c3, 1] [1, 1, 1] : tensor<2x7x2xf32> to tensor<1x?xf32>
  return %part : tensor<1x?xf32>
}

// MLIR would refuse the offset as a number.
// CHECK-LABEL: func.func @nothing_at_the_end
// CHECK:       tensor.extract_slice %arg0[%c8] [0] [1]
func.func @nothing_at_the_end(%t: tensor<8xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %part = tensor.extract_slice %t[%c8] [%c0] [1] : tensor<8xf32> to tensor<?xf32>
  return %part : tensor<?xf32>
}

// CHECK-LABEL: func.func @slices_and_casts
// CHECK-NEXT:  %[[PART:.+]] = tensor.extract_slice %arg0[0] [2] [1] : tensor<8xf32> to tensor<2xf32>
// CHECK-NEXT:  %[[NEW:.+]] = tensor.insert_slice %[[PART]] into %arg0[4] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT:  tensor.cast %[[NEW]]
func.func @slices_and_casts(%t: tensor<8xf32>) -> tensor<?xf32> {
  %c2 = arith.constant 2 : index
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %part = tensor.extract_slice %vague[0] [%c2] [1] : tensor<?xf32> to tensor<?xf32>
  %new = tensor.insert_slice %part into %vague[4] [%c2] [1] : tensor<?xf32> into tensor<?xf32>
  return %new : tensor<?xf32>
}

// CHECK-LABEL: func.func @same_slice_twice
// CHECK-NEXT:  %[[LAST:.+]] = tensor.insert_slice %arg2 into %arg0[1]
// CHECK-NEXT:  return %arg1, %[[LAST]], %arg0
func.func @same_slice_twice(%t: tensor<8xf32>, %a: tensor<2xf32>, %b: tensor<2xf32>) -> (tensor<2xf32>, tensor<8xf32>, tensor<8xf32>) {
  %first = tensor.insert_slice %a into %t[1] [2] [3] : tensor<2xf32> into tensor<8xf32>
  %read = tensor.extract_slice %first[1] [2] [3] : tensor<8xf32> to tensor<2xf32>
  %last = tensor.insert_slice %b into %first[1] [2] [3] : tensor<2xf32> into tensor<8xf32>
  %old = tensor.extract_slice %t[1] [2] [3] : tensor<8xf32> to tensor<2xf32>
  %restored = tensor.insert_slice %old into %t[1] [2] [3] : tensor<2xf32> into tensor<8xf32>
  return %read, %last, %restored : tensor<2xf32>, tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: func.func @parallel_insertion
// CHECK:       %[[ROW:.+]] = tensor.cast %arg1 : tensor<?xf32> to tensor<2xf32>
// CHECK-NEXT:  scf.forall.in_parallel
// CHECK-NEXT:  tensor.parallel_insert_slice %[[ROW]] into %{{.+}}[%{{.+}}, 0] [1, 2] [1, 1]
func.func @parallel_insertion(%t: tensor<4x2xf32>, %row: tensor<?xf32>) -> tensor<4x2xf32> {
  %c2 = arith.constant 2 : index
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4x2xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, %c2] [1, 1] : tensor<?xf32> into tensor<4x2xf32>
    }
  }
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: func.func @known_elements
// CHECK-NEXT:  %[[FIVE:.+]] = arith.constant 5 : index
// CHECK-NEXT:  %[[SQUARE:.+]] = arith.muli %arg1, %arg1
// CHECK-NEXT:  return %[[FIVE]], %arg1, %arg0, %arg1, %[[SQUARE]]
func.func @known_elements(%a: index, %b: index) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[3, 4], [5, 6]]> : tensor<2x2xindex>
  %0 = tensor.extract %table[%c1, %c0] : tensor<2x2xindex>
  %pair = tensor.from_elements %a, %b : tensor<2xindex>
  %vague = tensor.cast %pair : tensor<2xindex> to tensor<?xindex>
  %1 = tensor.extract %vague[%c1] : tensor<?xindex>
  %splat = tensor.splat %a : tensor<9xindex>
  %2 = tensor.extract %splat[%b] : tensor<9xindex>
  %changed = tensor.insert %b into %splat[%a] : tensor<9xindex>
  %3 = tensor.extract %changed[%a] : tensor<9xindex>
  %squares = tensor.generate {
  ^bb0(%i: index):
    %square = arith.muli %i, %i : index
    tensor.yield %square : index
  } : tensor<9xindex>
  %4 = tensor.extract %squares[%b] : tensor<9xindex>
  return %0, %1, %2, %3, %4 : index, index, index, index, index
}

// CHECK-LABEL: func.func @constant_tensors
// CHECK-DAG:   arith.constant dense<[1, 2]> : tensor<2xi8>
// CHECK-DAG:   arith.constant dense<2> : tensor<3xi8>
// CHECK-NOT:   tensor.
func.func @constant_tensors() -> (tensor<2xi8>, tensor<3xi8>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %pair = tensor.from_elements %one, %two : tensor<2xi8>
  %splat = tensor.splat %two : tensor<9xi8>
  %same = tensor.insert %two into %splat[%c0] : tensor<9xi8>
  %part = tensor.extract_slice %same[1] [3] [2] : tensor<9xi8> to tensor<3xi8>
  return %pair, %part : tensor<2xi8>, tensor<3xi8>
}

// CHECK-LABEL: func.func @concat_shares_sizes
// CHECK-NEXT:  %[[B:.+]] = tensor.cast %arg1 : tensor<?x?xi8> to tensor<?x3xi8>
// CHECK-NEXT:  tensor.concat dim(0) %arg0, %[[B]] : {{.+}} -> tensor<?x3xi8>
func.func @concat_shares_sizes(%a: tensor<?x3xi8>, %b: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<?x3xi8>, tensor<?x?xi8>) -> tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

// CHECK-LABEL: func.func @one_element_is_cast
// CHECK:       %[[ONE:.+]] = tensor.extract %arg0
// CHECK-NEXT:  arith.index_cast %[[ONE]] : i32 to index
func.func @one_element_is_cast(%shape: tensor<2xi32>) -> index {
  %c1 = arith.constant 1 : index
  %0 = arith.index_cast %shape : tensor<2xi32> to tensor<2xindex>
  %1 = tensor.extract %0[%c1] : tensor<2xindex>
  return %1 : index
}

// CHECK-LABEL: func.func @gathered_splat
// CHECK-NEXT:  arith.constant dense<7> : tensor<2x3xi8>
func.func @gathered_splat() -> tensor<2x3xi8> {
  %table = arith.constant dense<7> : tensor<5x3xi8>
  %rows = arith.constant dense<[[4], [1]]> : tensor<2x1xindex>
  %0 = tensor.gather %table[%rows] gather_dims([0]) : (tensor<5x3xi8>, tensor<2x1xindex>) -> tensor<2x3xi8>
  return %0 : tensor<2x3xi8>
}

// CHECK-LABEL: func.func @complex_elements
// CHECK-NEXT:  arith.constant dense<[(3.000000e+00,4.000000e+00), (1.000000e+00,2.000000e+00)]>
// CHECK-NEXT:  return
func.func @complex_elements() -> tensor<2xcomplex<f32>> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %both = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %0 = tensor.extract %both[%c0] : tensor<2xcomplex<f32>>
  %1 = tensor.extract %both[%c1] : tensor<2xcomplex<f32>>
  %2 = tensor.from_elements %1, %0 : tensor<2xcomplex<f32>>
  return %2 : tensor<2xcomplex<f32>>
}
