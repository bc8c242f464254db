// RUN: dimopt %s --split-input-file --pad-dynamic-dims='multiple=4 hostile-tail' --check-each -o /dev/null
// RUN: dimopt %s --split-input-file --version-dynamic-dims='sizes=s0:3..4 align=2 hostile-tail' --canonicalize --check-each --explain -o /dev/null 2>&1 | filecheck %s
// RUN: dimopt %s --split-input-file --version-dynamic-dims=sizes=s0:0 --canonicalize -o /dev/null
// RUN: dimopt %s --split-input-file --version-dynamic-dims='largest=9223372036854775807 max-versions=1' | dimopt --split-input-file -o /dev/null

// A collapsed axis has a tail after each row, which a scan must not run through.
func.func @scan_of_collapsed_rows(%x: tensor<?x?xf32>, %z: tensor<f32>) -> tensor<?xf32> {
  %e = arith.negf %x : tensor<?x?xf32>
  %f = tensor.collapse_shape %e [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %r:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%f : tensor<?xf32>) outs(%f, %z : tensor<?xf32>, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %s = arith.addf %a, %b : f32
    iree_linalg_ext.yield %s : f32
  } -> tensor<?xf32>, tensor<f32>
  return %r#0 : tensor<?xf32>
}

// -----

// A nested region uses a value that each version has its own copy of.
func.func @capture_in_a_scan(%x: tensor<?xf32>, %z: tensor<f32>, %k: f32) -> tensor<?xf32> {
  %f = arith.negf %x : tensor<?xf32>
  %kk = arith.negf %k : f32
  %r:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%f : tensor<?xf32>) outs(%f, %z : tensor<?xf32>, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.cmpf olt, %a, %b : f32
    %s = scf.if %c -> f32 { scf.yield %kk : f32 } else { scf.yield %b : f32 }
    iree_linalg_ext.yield %s : f32
  } -> tensor<?xf32>, tensor<f32>
  return %r#0 : tensor<?xf32>
}

// -----

// The output lacks the loop, so it is a sum whatever the iterator type says.
func.func @sum_marked_parallel(%x: tensor<?xi32>, %z: tensor<i32>) -> tensor<i32> {
  %c = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]} ins(%x : tensor<?xi32>) outs(%z : tensor<i32>) {
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %c : tensor<i32>
}

// -----

// The divisor is the same in the tail, but the dividend there is -128.
func.func @least_over_minus_one(%x: tensor<?xi8>, %k: i1) -> tensor<?xi8> {
  %one = arith.constant 1 : i8
  %top = arith.constant 127 : i8
  %m = arith.constant -1 : i8
  %d = arith.select %k, %m, %one : i8
  %c = linalg.map ins(%x : tensor<?xi8>) outs(%x : tensor<?xi8>) (%a: i8, %o: i8) {
    %s = arith.addi %a, %one : i8
    %q = arith.divsi %s, %d : i8
    linalg.yield %q : i8
  }
  return %c : tensor<?xi8>
}

// -----

// The table cannot be lengthened, and a static loop of size 0 would not verify.
func.func @unsigned_window(%x: tensor<?xf32>, %t: tensor<40xui8>) -> (tensor<?xui8>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xui8>
  %c = linalg.generic {indexing_maps = [affine_map<(i) -> (2 * i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%t : tensor<40xui8>) outs(%e : tensor<?xui8>) {
  ^bb0(%a: ui8, %b: ui8):
    linalg.yield %a : ui8
  } -> tensor<?xui8>
  return %c, %x : tensor<?xui8>, tensor<?xf32>
}

// -----

// In a version for another size, the cast must still verify.
func.func @cast_for_one_branch(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<3xf32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %z = arith.constant dense<0.0> : tensor<3xf32>
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %f = arith.negf %x : tensor<?xf32>
  %s = tensor.cast %f : tensor<?xf32> to tensor<3xf32>
  %g = math.absf %f : tensor<?xf32>
  %is = arith.cmpi eq, %n, %c3 : index
  %r = scf.if %is -> tensor<3xf32> { scf.yield %s : tensor<3xf32> } else { scf.yield %z : tensor<3xf32> }
  return %g, %r : tensor<?xf32>, tensor<3xf32>
}

// -----

// All that has a `?` is computed from constants.
func.func @only_weights(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<2xf32>) {
  %w = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %d = tensor.cast %w : tensor<2xf32> to tensor<?xf32>
  %c = linalg.add ins(%d, %d : tensor<?xf32>, tensor<?xf32>) outs(%w : tensor<2xf32>) -> tensor<2xf32>
  %k = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%d : tensor<?xf32>) outs(%w : tensor<2xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  } -> tensor<2xf32>
  return %x, %k : tensor<?xf32>, tensor<2xf32>
}

// -----

// Inside an `scf.if`, %i would not be a symbol.
// CHECK: no version is made, as the 'affine.for' on line {{[0-9]+}} cannot be put in a branch
func.func @affine_symbol(%m: memref<4xf32>, %p: memref<i1>, %x: tensor<?xf32>) -> (tensor<?xf32>, f32) {
  %f = arith.negf %x : tensor<?xf32>
  %b = memref.load %p[] : memref<i1>
  %i = arith.index_castui %b : i1 to index
  affine.for %j = 0 to 2 {
    %k = affine.apply affine_map<(d)[s] -> (d + s)>(%j)[%i]
    %v = affine.load %m[%k] : memref<4xf32>
    affine.store %v, %m[%j] : memref<4xf32>
  }
  %v = affine.load %m[0] : memref<4xf32>
  %g = math.absf %f : tensor<?xf32>
  return %g, %v : tensor<?xf32>, f32
}
