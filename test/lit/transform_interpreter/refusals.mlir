// RUN: dimopt %s --transform-interpreter --split-input-file --verify-diagnostics

func.func @main(%a: tensor<3x8xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x8xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.addf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{tiling is not thread safe at axis #1}}
  transform.structured.tile_using_forall %op num_threads [1, 2] : (!op) -> (!op, !op)
}

// -----

func.func @main(%a: tensor<3x8xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x8xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.addf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{the mapping has 2 entries for 1 loops}}
  transform.structured.tile_using_forall %op num_threads [3] (mapping = [#gpu.thread<x>, #gpu.thread<y>]) : (!op) -> (!op, !op)
}

// -----

func.func @main(%a: tensor<3x8xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x8xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.subf %acc, %x : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{output #0 is not updated by one associative and commutative op}}
  transform.structured.tile_reduction_using_for %op by tile_sizes = [0, 4] : (!op) -> (!op, !op, !op, !op)
}

// -----

func.func @main(%a: tensor<3x8xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x8xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %term = arith.mulf %acc, %x : f32
    %new = arith.addf %acc, %term : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{output #0 is not updated by one associative and commutative op}}
  transform.structured.split_reduction %op {split_factor = 2} : (!op) -> (!op, !op, !op, !op)
}

// -----

func.func @main(%a: tensor<3x8xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x8xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.addf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{the reduction's extent, 8, is not a multiple of 3}}
  transform.structured.split_reduction %op {split_factor = 3} : (!op) -> (!op, !op, !op, !op)
}

// -----

func.func @main(%a: tensor<3x?xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x?xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.addf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{the extent of dimension 1 has no known upper bound}}
  transform.structured.pad %op {padding_dimensions = [1]} : (!op) -> (!op, !op, !op)
}

// -----

func.func @main(%a: tensor<3x5xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x5xi32>) outs(%init : tensor<3xi32>) {
  ^bb0(%x: i32, %acc: i32):
    %new = arith.divsi %acc, %x : i32
    linalg.yield %new : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{its body has a 'arith.divsi', which is not safe to run on padding}}
  transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [0]} : (!op) -> (!op, !op, !op)
}

// -----

func.func @main(%a: tensor<3x5xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x5xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.addf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{expects a padding value of type 'f32', got 0 : i32}}
  transform.structured.pad %op {padding_values = [0 : i32]} : (!op) -> (!op, !op, !op)
}

// -----

func.func @main(%a: tensor<3x8xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x8xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %new = arith.addf %x, %acc : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.generic"]} in %top : (!op) -> !op
  // expected-error @below {{iterator_interchange has length (3) different from the number of loops}}
  transform.structured.interchange %op iterator_interchange = [2, 1, 0] : (!op) -> !op
}

// -----

func.func @main(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.exp ins(%a : tensor<8xf32>) outs(%b : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["linalg.exp"]} in %top : (!op) -> !op
  %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!op) -> (!op, !op)
  %for = transform.cast %loop : !op to !transform.op<"scf.for">
  // expected-error @below {{failed to peel the last iteration: its step divides its range}}
  transform.loop.peel %for : (!transform.op<"scf.for">) -> (!op, !op)
}

// -----

func.func @main(%buffer: memref<index>, %n: index) {
  // expected-note @below {{target op}}
  %old = memref.load %buffer[] : memref<index>
  scf.for %i = %n to %n step %n {
    %new = arith.addi %old, %i : index
    memref.store %new, %buffer[] : memref<index>
  }
  return
}
!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%top: !op):
  %op = transform.structured.match ops{["memref.load"]} in %top : (!op) -> !op
  %loop = transform.structured.match ops{["scf.for"]} in %top : (!op) -> !op
  // expected-error @below {{could not fuse memref.load: it may have side effects}}
  transform.structured.fuse_into_containing_op %op into %loop : (!op, !op) -> (!op, !op)
}
