// RUN: dimopt %s --split-input-file --mlir-print-op-generic --mlir-print-debuginfo \
// RUN:   | dimopt --split-input-file --mlir-print-op-generic | filecheck %s

// The arguments of an implied body have a location.
// CHECK: "linalg.exp"
func.func @f(%t: tensor<4xf32>) {
  %0 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// Properties date a file, even if an op after them has its name of 2021.
// CHECK: "affine.apply"(%{{.+}}) <{map = #map}>
func.func @f(%n: index) {
  %0 = affine.apply affine_map<(i) -> (i * 2)>(%n)
  %1 = constant 9 : index
  return
}

// -----

// Empty options keep the spelling of their era.
// CHECK: options = ""
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %0 = "transform.apply_registered_pass"(%root) <{options = "", pass_name = "cse"}>
    : (!transform.any_op) -> !transform.any_op
}

// -----

// An `assume_alignment` with no result dates a file in generic form too.
// CHECK: "hal.buffer_view.dim"(%{{.+}}) {index = 0 : index}
func.func @f(%view: !hal.buffer_view, %m: memref<4xf32>) {
  %0 = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  memref.assume_alignment %m, 64 : memref<4xf32>
  return
}

// -----

// No literal in a map can be the least integer.
// CHECK: "affine.for"
func.func @f() {
  affine.for %i = -9223372036854775808 to 4 {
  }
  return
}

// -----

// Only a unit attribute called `kernel` makes a kernel.
// CHECK: "gpu.func"
// CHECK: kernel = array<i32>
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @f() attributes {kernel = array<i32>} { gpu.return }
  }
}

// -----

// A map keeps the argument for its init, even beside an op of an era that had none.
// CHECK: "linalg.map"
// CHECK-NEXT: ^bb0(%{{.+}}: f32):
func.func @f(%t: tensor<2x2xf32>) {
  %0 = linalg.matmul_transpose_a ins(%t, %t : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = "linalg.map"(%t) ({
  ^bb0(%init: f32):
    linalg.yield %init : f32
  }) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

// An op in the spelling of 2021, in a later file, has the properties that it would read back with.
// CHECK: "vm.global.i32"() <{is_mutable, sym_name = "old"
func.func private @new()
vm.global.i32 @old mutable : i32
