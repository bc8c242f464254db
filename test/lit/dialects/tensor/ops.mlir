// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func.func @making
func.func @making(%n: index, %x: f32) {
  // CHECK: %0 = tensor.empty(%arg0) : tensor<?x4xf32, "packed">
  %0 = tensor.empty(%n) : tensor<?x4xf32, "packed">
  // CHECK: %splat = tensor.splat %arg1 : tensor<4xf32>
  %1 = tensor.splat %x : tensor<4xf32>
  // CHECK: %splat_0 = tensor.splat %arg1[%arg0, %arg0] : tensor<?x?xf32>
  %2 = tensor.splat %x[%n, %n] : tensor<?x?xf32>
  // CHECK: %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2x1xf32>
  %3 = tensor.from_elements %x, %x : tensor<2x1xf32>
  // CHECK: %from_elements_1 = tensor.from_elements : tensor<0xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  // CHECK: %generated = tensor.generate %arg0 {
  %5 = tensor.generate %n {
  ^bb0(%i: index):
    // CHECK: tensor.yield %arg2 : index
    tensor.yield %i : index
  } : tensor<?xindex>
  return
}

// CHECK-LABEL: func.func @shapes
func.func @shapes(%t: tensor<?x4xf32>, %n: index, %shape: tensor<1xi32>) {
  // CHECK: %cast = tensor.cast %arg0 : tensor<?x4xf32> to tensor<*xf32>
  %0 = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  // CHECK: %0 = tensor.bitcast %arg0 : tensor<?x4xf32> to tensor<?x4xui32>
  %1 = tensor.bitcast %t : tensor<?x4xf32> to tensor<?x4xui32>
  // CHECK: %dim = tensor.dim {note} %cast, %arg1 : tensor<*xf32>
  %2 = tensor.dim {note} %0, %n : tensor<*xf32>
  // CHECK: %rank = tensor.rank %cast : tensor<*xf32>
  %3 = tensor.rank %0 : tensor<*xf32>
  // CHECK: %reshape = tensor.reshape %arg0(%arg2) : (tensor<?x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  %4 = tensor.reshape %t(%shape) : (tensor<?x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  // CHECK: %expanded = tensor.expand_shape %arg0 {{\[}}[0, 1], [2]] output_shape [%arg1, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
  %5 = tensor.expand_shape %t [[0, 1], [2]] output_shape [%n, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
  // CHECK: %collapsed = tensor.collapse_shape %arg0 {{\[}}[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %6 = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  // CHECK: %concat = tensor.concat dim(1) %arg0, %arg0 : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  %7 = tensor.concat dim(1) %t, %t : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  return
}

// CHECK-LABEL: func.func @parts
func.func @parts(%t: tensor<?x4xf32>, %n: index, %rows: tensor<3x1xindex>) {
  // CHECK: %extracted = tensor.extract %arg0[%arg1, %arg1] : tensor<?x4xf32>
  %0 = tensor.extract %t[%n, %n] : tensor<?x4xf32>
  // CHECK: %inserted = tensor.insert %extracted into %arg0[%arg1, %arg1] : tensor<?x4xf32>
  %1 = tensor.insert %0 into %t[%n, %n] : tensor<?x4xf32>
  // CHECK: %extracted_slice = tensor.extract_slice %arg0[%arg1, 1] [%arg1, 1] [2, %arg1] : tensor<?x4xf32> to tensor<?xf32>
  %2 = tensor.extract_slice %t[%n, 1] [%n, 1] [2, %n] : tensor<?x4xf32> to tensor<?xf32>
  // CHECK: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, 3] [%arg1, 1] [1, 1] : tensor<?xf32> into tensor<?x4xf32>
  %3 = tensor.insert_slice %2 into %t[0, 3] [%n, 1] [1, 1] : tensor<?xf32> into tensor<?x4xf32>
  // CHECK: %gather = tensor.gather %arg0[%arg2] gather_dims([0]) : (tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  %4 = tensor.gather %t[%rows] gather_dims([0]) : (tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  // CHECK: %scatter = tensor.scatter %gather into %arg0[%arg2] scatter_dims([0]) unique : (tensor<3x4xf32>, tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<?x4xf32>
  %5 = tensor.scatter %4 into %t[%rows] scatter_dims([0]) unique : (tensor<3x4xf32>, tensor<?x4xf32>, tensor<3x1xindex>) -> tensor<?x4xf32>
  // CHECK: %padded = tensor.pad %arg0 nofold low[%arg1, 1] high[0, 2] {
  %6 = tensor.pad %t nofold low[%n, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    // CHECK: tensor.yield %extracted : f32
    tensor.yield %0 : f32
  } : tensor<?x4xf32> to tensor<?x7xf32>
  %7 = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<?x4xf32> {
    scf.forall.in_parallel {
      // CHECK: tensor.parallel_insert_slice %extracted_slice into %arg4[0, %arg3] [%arg1, 1] [1, 1] : tensor<?xf32> into tensor<?x4xf32>
      tensor.parallel_insert_slice %2 into %out[0, %i] [%n, 1] [1, 1] : tensor<?xf32> into tensor<?x4xf32>
    }
  }
  return
}
