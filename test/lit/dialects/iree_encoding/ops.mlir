// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

// CHECK:      func.func @there_and_back(%arg0: tensor<?x4xf32>, %arg1: index) {
// CHECK-NEXT:   %0 = iree_encoding.set_encoding {note} %arg0 : tensor<?x4xf32> -> tensor<?x4xf32, #iree_encoding.encoding<operand_index = 0 : i64, op_type = matmul, element_types = [f32, f32, f32]>>
// CHECK-NEXT:   %1 = iree_encoding.unset_encoding %0 : tensor<?x4xf32, #iree_encoding.encoding<operand_index = 0 : i64, op_type = matmul, element_types = [f32, f32, f32]>> -> tensor<?x4xf32>{%arg1}
// CHECK-NEXT:   return
func.func @there_and_back(%arg0: tensor<?x4xf32>, %arg1: index) {
  %0 = iree_encoding.set_encoding {note} %arg0 : tensor<?x4xf32> -> tensor<?x4xf32, #iree_encoding.encoding<operand_index = 0 : i64, op_type = matmul, element_types = [f32, f32, f32]>>
  %1 = iree_encoding.unset_encoding %0 : tensor<?x4xf32, #iree_encoding.encoding<operand_index = 0 : i64, op_type = matmul, element_types = [f32, f32, f32]>> -> tensor<?x4xf32>{%arg1}
  return
}

// CHECK:      func.func @open_sizes(%arg0: tensor<?xf32>, %arg1: index) {
// CHECK-NEXT:   %0 = iree_encoding.set_encoding %arg0 encoding_dims{%arg1} : tensor<?xf32> -> tensor<?xf32, #iree_encoding.testing<>>
// CHECK-NEXT:   %1 = iree_encoding.unset_encoding %0 encoding_dims{%arg1} : tensor<?xf32, #iree_encoding.testing<>> -> tensor<?xf32>{%arg1}
// CHECK-NEXT:   return
func.func @open_sizes(%arg0: tensor<?xf32>, %arg1: index) {
  %0 = iree_encoding.set_encoding %arg0 encoding_dims{%arg1} : tensor<?xf32> -> tensor<?xf32, #iree_encoding.testing<>>
  %1 = iree_encoding.unset_encoding %0 encoding_dims{%arg1} : tensor<?xf32, #iree_encoding.testing<>> -> tensor<?xf32>{%arg1}
  return
}
