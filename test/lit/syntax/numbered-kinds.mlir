// The generic form gives a kind of reduction as a number, which mlir19 and mlir22 read differently.
// RUN: dimopt %s --split-input-file | filecheck %s
// RUN: dimopt %s --split-input-file --syntax=mlir19 --verify-diagnostics

// In mlir22, 4 is a kind for floats. That also settles the op before it.
// CHECK-LABEL: @shown_by_a_type
// CHECK: reduce ("mulf")
// CHECK: atomic_rmw maxs
func.func @shown_by_a_type(%m: memref<i32>, %n: i32, %x: f32) {
  %0 = "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [9], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%i: index):
    "affine.yield"(%x) : (f32) -> ()
  }) : () -> f32
  %1 = "memref.atomic_rmw"(%n, %m) <{kind = 4 : i64}> : (i32, memref<i32>) -> i32
  return
}

// -----

// CHECK-LABEL: @shown_by_a_later_op
// CHECK: atomic_rmw mulf
func.func @shown_by_a_later_op(%m: memref<f32>, %x: f32, %t: tensor<2x2xf32>) {
  %0 = "memref.atomic_rmw"(%x, %m) <{kind = 9 : i64}> : (f32, memref<f32>) -> f32
  %1 = linalg.matmul_transpose_b ins(%t, %t : tensor<2x2xf32>, tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

// CHECK-LABEL: @from_mlir22
// CHECK: atomic_rmw minnumf
// CHECK: atomic_rmw maximumf
func.func @from_mlir22(%m: memref<f32>, %x: f32) {
  %0 = "memref.atomic_rmw"(%x, %m) <{kind = 9 : i64}> : (f32, memref<f32>) -> f32
  %1 = "memref.atomic_rmw"(%x, %m) <{kind = 4 : i64}> : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK-LABEL: @not_shown
// CHECK: atomic_rmw addf
// CHECK: atomic_rmw minnumf
func.func @not_shown(%m: memref<f32>, %x: f32) {
  %0 = "memref.atomic_rmw"(%x, %m) <{kind = 0 : i64}> : (f32, memref<f32>) -> f32
  // expected-error @below {{means one thing in mlir19 and another in mlir22}}
  %1 = "memref.atomic_rmw"(%x, %m) <{kind = 9 : i64}> : (f32, memref<f32>) -> f32
  return
}
