// RUN: dimopt %s --split-input-file --verify-diagnostics --lower-to-upstream | filecheck %s

// Scripts and kernels are functions, but do not become `func.func`.
// CHECK: transform.named_sequence @nothing
// CHECK: gpu.func @kernel() kernel
module attributes {transform.with_named_sequence} {
  transform.named_sequence @nothing() {
    transform.yield
  }
  transform.named_sequence @caller() {
    transform.include @nothing failures(propagate) () : () -> ()
    transform.yield
  }
}
gpu.module @device {
  gpu.func @kernel() kernel {
    gpu.return
  }
}

// -----

func.func @f(%t: tensor<12xf32>) {
  // expected-error @below {{unless it keeps the number of elements}}
  %0 = flow.tensor.reshape %t : tensor<12xf32> -> tensor<12x4xf32>
  return
}

// -----

util.global private @signed = 1 : si8
func.func @f() -> si8 {
  // expected-error @below {{an integer constant must be signless}}
  %0 = util.global.load @signed : si8
  return %0 : si8
}

// -----

func.func @f(%v: tensor<4xui8>) {
  // expected-error @below {{cannot be lowered: arith does not take 'ui8'}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %v : tensor<4xui8>, tensor<4xui8>)
      outs(%v : tensor<4xui8>) -> tensor<4xui8>
  return
}

// -----

func.func @f(%v: tensor<4xi8>, %at: tensor<4xi0>) {
  // expected-error @below {{cannot be lowered: arith does not take 'i0'}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%v, %at : tensor<4xi8>, tensor<4xi0>)
      outs(%v : tensor<4xi8>) -> tensor<4xi8>
  return
}
