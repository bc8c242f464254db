// RUN: dimopt-run %s --function=count --call-first=count | filecheck %s
// RUN: not dimopt-run %s --function=external 2>&1 | filecheck %s --check-prefix=EXTERN

ml_program.global private @step(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @total : tensor<2xi32>
ml_program.global private @weights(#ml_program.extern : tensor<2xi32>) : tensor<2xi32>

// CHECK: 2xi32=2 4
func.func @count() -> tensor<2xi32> {
  %step = ml_program.global_load_const @step : tensor<2xi32>
  %old = ml_program.global_load @total : tensor<2xi32>
  %new = arith.addi %old, %step : tensor<2xi32>
  ml_program.global_store @total = %new : tensor<2xi32>
  return %new : tensor<2xi32>
}

// EXTERN: needs the data of 'weights'
func.func @external() -> tensor<2xi32> {
  %weights = ml_program.global_load @weights : tensor<2xi32>
  return %weights : tensor<2xi32>
}
