// RUN: dimopt %s | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt | filecheck %s

// CHECK:      ml_program.global private mutable @state(dense<4> : tensor<4xi32>) : tensor<?xi32> {note}
// CHECK-NEXT: ml_program.global private @weights(#ml_program.extern : tensor<4xi32>) : tensor<4xi32>
// CHECK-NEXT: ml_program.global public mutable @unset : tensor<4xi32>
// CHECK-NEXT: func.func @accesses() {
// CHECK-NEXT:   %state = ml_program.global_load @state : tensor<?xi32>
// CHECK-NEXT:   %weights = ml_program.global_load_const @weights : tensor<4xi32>
// CHECK-NEXT:   ml_program.global_store @state = %state : tensor<?xi32>
// CHECK-NEXT:   return
ml_program.global private mutable @state(dense<4> : tensor<4xi32>) : tensor<?xi32> {note}
ml_program.global private @weights(#ml_program.extern : tensor<4xi32>) : tensor<4xi32>
ml_program.global public mutable @unset : tensor<4xi32>
func.func @accesses() {
  %state = ml_program.global_load @state : tensor<?xi32>
  %weights = ml_program.global_load_const @weights : tensor<4xi32>
  ml_program.global_store @state = %state : tensor<?xi32>
  return
}
