// RUN: dimopt %s --continuous-tile=target-sizes=16 --check-each --split-input-file --explain --verify-diagnostics --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func.func @static
// CHECK:       scf.for
// CHECK:         linalg.fill {{.*}} -> tensor<16xf32>
// CHECK-NOT:   scf.for
// CHECK:       linalg.fill {{.*}} -> tensor<4xf32>
// CHECK:       linalg.fill {{.*}} -> tensor<1xf32>
func.func @static(%x: f32, %t: tensor<37xf32>) -> tensor<37xf32> {
  // expected-remark @below {{tiles 16, 4, 1 over chunks 32, 4, 1}}
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<37xf32>) -> tensor<37xf32>
  return %r : tensor<37xf32>
}

// -----

// The facts reach a private function through its callers.
// CHECK-LABEL: func.func private @multiple_of_four
// CHECK:       linalg.fill {{.*}} -> tensor<16xf32>
// CHECK:       linalg.fill {{.*}} -> tensor<8xf32>
// CHECK:       linalg.fill {{.*}} -> tensor<4xf32>
// CHECK-NOT:   linalg.fill
func.func private @multiple_of_four(%x: f32, %n: index) -> tensor<?xf32> {
  %t = tensor.empty(%n) : tensor<?xf32>
  // expected-remark @below {{tiles 16, 8, 4 over chunks that are sized at run time}}
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @caller(%x: f32, %size: index) -> tensor<?xf32> {
  %n = util.assume.int %size<umin = 0, umax = 256, udiv = 4> : index
  %r = call @multiple_of_four(%x, %n) : (f32, index) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @multiple_of_the_target
// CHECK:       scf.for
// CHECK:         linalg.fill {{.*}} -> tensor<16xf32>
// CHECK-NOT:   scf.for
func.func @multiple_of_the_target(%x: f32, %size: index) -> tensor<?xf32> {
  %n = util.assume.int %size<umin = 0, umax = 256, udiv = 16> : index
  %t = tensor.empty(%n) : tensor<?xf32>
  // expected-remark @below {{tiles 16 over}}
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// The window of a strided convolution is static too.
// CHECK-LABEL: func.func @window
// CHECK:       scf.for
// CHECK:         memref.subview %arg0[%{{.+}}] [33] [1]
// CHECK:         memref.subview %arg2[%{{.+}}] [16] [1]
func.func @window(%in: memref<67xf32>, %filter: memref<3xf32>, %out: memref<32xf32>) {
  // expected-remark @below {{tiles 16 over chunks 32}}
  linalg.generic {
      indexing_maps = [affine_map<(i, k) -> (2 * i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%in, %filter : memref<67xf32>, memref<3xf32>) outs(%out : memref<32xf32>) {
  ^bb0(%x: f32, %w: f32, %sum: f32):
    %p = arith.mulf %x, %w : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  }
  return
}

// -----

// A reversed input is sliced from its far end. No slice can follow a `floordiv`, so the body reads it.
// CHECK-LABEL: func.func @odd_maps
// CHECK:       affine.apply affine_map<(d0) -> (-d0 + 16)>
// CHECK:       linalg.generic {indexing_maps = [affine_map<(d0) -> (-d0 + 15)>
// CHECK:         tensor.extract %arg1[
func.func @odd_maps(%a: tensor<32xf32>, %b: tensor<11xf32>) -> tensor<32xf32> {
  // expected-remark @below {{tiles 16 over chunks 32}}
  %r = linalg.generic {
      indexing_maps = [affine_map<(i) -> (31 - i)>, affine_map<(i) -> (i floordiv 3)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a, %b : tensor<32xf32>, tensor<11xf32>) outs(%a : tensor<32xf32>) {
  ^bb0(%x: f32, %y: f32, %unused: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> tensor<32xf32>
  return %r : tensor<32xf32>
}

// -----

// CHECK-LABEL: func.func @left_alone
// CHECK-NOT:   tensor.extract_slice
func.func @left_alone(%a: tensor<40xf32>, %b: tensor<20xf32>, %none: tensor<0xf32>)
    -> (tensor<40xf32>, tensor<20xf32>, tensor<0xf32>) {
  // expected-remark @below {{dimension 0 is a reduction that cannot be run in pieces}}
  %soft = linalg.softmax dimension(0) ins(%a : tensor<40xf32>) outs(%a : tensor<40xf32>) -> tensor<40xf32>
  // expected-remark @below {{operand #1 is indexed by 'd0 floordiv 2', which no slice can follow}}
  %pairs = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i floordiv 2)>], iterator_types = ["reduction"]}
      ins(%a : tensor<40xf32>) outs(%b : tensor<20xf32>) {
  ^bb0(%x: f32, %sum: f32):
    %s = arith.addf %x, %sum : f32
    linalg.yield %s : f32
  } -> tensor<20xf32>
  // expected-remark @below {{it has no iterations}}
  %empty = linalg.exp ins(%none : tensor<0xf32>) outs(%none : tensor<0xf32>) -> tensor<0xf32>
  return %soft, %pairs, %empty : tensor<40xf32>, tensor<20xf32>, tensor<0xf32>
}
