// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{rank no greater than vector rank}}
  %0 = vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{position attribute #1 to be a non-negative integer}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>) {
  // expected-error @below {{expected result type to be 'vector<4xf32>'}}
  %0 = vector.extract %a[0] : f32 from vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index) {
  // expected-error @below {{mismatch between dynamic and static positions}}
  %0 = "vector.extract"(%v, %i) <{static_position = array<i64: 0>}> : (vector<4xf32>, index) -> f32
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %f: f32) {
  // expected-error @below {{cannot put a 'f32' at a position of 1 indices}}
  %0 = vector.insert %f, %a[0] : f32 into vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %n: i32) {
  // expected-error @below {{needs the element type of 'i32' to be that of its result}}
  %0 = vector.insert %n, %v[0] : i32 into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{offsets, sizes and strides attributes of same size}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [], strides = [1]} : vector<4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{offsets attribute of rank no greater than vector rank}}
  %0 = vector.extract_strided_slice %v {offsets = [0, 0], sizes = [1, 1], strides = [1, 1]} : vector<4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{strides to be confined to [1, 2)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [2]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{slice of size 2 at offset 3 of dimension 0}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{must take the whole of a scalable dimension}}
  %0 = vector.extract_strided_slice %s {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{offsets of same size as destination vector rank}}
  %0 = vector.insert_strided_slice %v, %a {offsets = [0], strides = [1]} : vector<4xf32> into vector<4x4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{strides of same size as source vector rank}}
  %0 = vector.insert_strided_slice %v, %a {offsets = [0, 0], strides = [1, 1]} : vector<4xf32> into vector<4x4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{source rank to be no greater than destination rank}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1, 1]} : vector<4x4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{must replace the whole of a scalable dimension}}
  %0 = vector.insert_strided_slice %v, %s {offsets = [0], strides = [1]} : vector<4xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{a multiple of the length of 'vector<4xf32>'}}
  %0 = vector.scalable.extract %s[2] : vector<4xf32> from vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{must be scalable vector of rank 1}}
  %0 = vector.scalable.insert %v, %v[0] : vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{expected 2 elements, but got 1}}
  %0 = vector.from_elements %f : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{expected 4 results, but got 1}}
  %0 = "vector.to_elements"(%v) : (vector<4xf32>) -> f32
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{source type is not a vector or the result's element type}}
  %0 = vector.broadcast %n : i32 to vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>) {
  // expected-error @below {{source rank higher than destination rank}}
  %0 = vector.broadcast %a : vector<4x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{dimension mismatch (4 vs. 8)}}
  %0 = vector.broadcast %v : vector<4xf32> to vector<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{different number of elements at source (4) and result (5)}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<5xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{different number of scalable dims}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{have same rank}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<2x2xi32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>) {
  // expected-error @below {{may change only the size of the innermost dimension}}
  %0 = vector.bitcast %a : vector<4x4xf32> to vector<2x4xi32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xi8>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>) {
  // expected-error @below {{expected a permutation of its 2 dimensions}}
  %0 = vector.transpose %a, [0, 0] : vector<4x4xf32> to vector<4x4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{operands that differ only in their leading dimension}}
  %0 = vector.shuffle %a, %v [0] : vector<4x4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{mask index #2 out of range}}
  %0 = vector.shuffle %v, %v [0, 8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{needs a mask that is not empty}}
  %0 = vector.shuffle %v, %v [] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{expected 'vector<8xf32>', but got 'vector<4xf32>'}}
  %0 = vector.interleave %v, %v : vector<4xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{expected 'vector<8xf32>', but got 'vector<4xf32>'}}
  %0:2 = vector.deinterleave %v : vector<4xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<?x?xf32>) {
  // expected-error @below {{needs a statically shaped memref}}
  %0 = vector.type_cast %m : memref<?x?xf32> to memref<vector<4x4xf32>>
  return
}

// -----

func.func @f(%y: memref<8xf32, strided<[2]>>) {
  // expected-error @below {{needs a memref with identity layout}}
  %0 = vector.type_cast %y : memref<8xf32, strided<[2]>> to memref<vector<8xf32>>
  return
}

// -----

func.func @f(%w: memref<4x8xf32>) {
  // expected-error @below {{same memory space}}
  %0 = vector.type_cast %w : memref<4x8xf32> to memref<vector<4x8xf32>, 3>
  return
}

// -----

func.func @f(%w: memref<4x8xf32>) {
  // expected-error @below {{same underlying scalar type}}
  %0 = vector.type_cast %w : memref<4x8xf32> to memref<vector<4x8xi32>>
  return
}

// -----

func.func @f(%w: memref<4x8xf32>) {
  // expected-error @below {{concatenated result and operand shapes to be equal}}
  %0 = vector.type_cast %w : memref<4x8xf32> to memref<vector<8x4xf32>>
  return
}

// -----

func.func @f(%x: vector<4xi32>) {
  // expected-error @below {{must be vector of floats}}
  %0 = vector.fma %x, %x, %x : vector<4xi32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32, %h: vector<4xf16>) {
  // expected-error @below {{lhs and rhs have same element type}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %h, %f : vector<4xf32>, vector<4xf16> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{an indexing map for each vector operand}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{indexing map 0 to have no symbols}}
  %0 = vector.contract {indexing_maps = [affine_map<(i)[s] -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{indexing map 1 to have 1 number of inputs}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i, j) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{indexing map 2 to have 0 number of outputs}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{indexing map 0 to be a projected permutation}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  %two = arith.constant dense<0.0> : vector<2xf32>
  // expected-error @below {{disagree on loop d0: 4 vs. 2}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %two, %f : vector<4xf32>, vector<2xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{at least one contracting dimension pair}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{all dimensions to be either a LHS or a RHS dimension}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{an accumulator that has just the parallel dimensions}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32) {
  // expected-error @below {{unsupported reduction type 'f32' for kind 'xor'}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<xor>} %v, %v, %f : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{expected 1-d vector for operand #2}}
  %0 = vector.outerproduct %v, %a : vector<4xf32>, vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{either both or only #2 operand dim to be scalable}}
  %0 = vector.outerproduct %s, %v : vector<[4]xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>) {
  // expected-error @below {{unsupported reduction rank: 2}}
  %0 = vector.reduction <add>, %a : vector<4x4xf32> into f32
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{distinct reduction dimensions below 2}}
  %0 = vector.multi_reduction <add>, %a, %v [2] : vector<4x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %v: vector<4xf32>) {
  // expected-error @below {{reduction dimension 2 has to be less than 2}}
  %0:2 = vector.scan <add>, %a, %v {inclusive = true, reduction_dim = 2} : vector<4x4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %z: vector<f32>) {
  // expected-error @below {{the initial value to be a 'vector<4xf32>'}}
  %0:2 = vector.scan <add>, %a, %z {inclusive = true, reduction_dim = 0} : vector<4x4xf32>, vector<f32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{requires 2 indices}}
  %0 = vector.transfer_read %m[%i], %f : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{requires two types}}
  %0 = vector.transfer_read %m[%i, %i], %f : memref<?x?xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32, %i: index) {
  // expected-error @below {{requires memref or ranked tensor type}}
  %0 = vector.transfer_read %v[%i], %f : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %t: tensor<?xf32>) {
  // expected-error @below {{expected a permutation_map for a vector of this rank}}
  %0 = vector.transfer_read %t[%i], %f : tensor<?xf32>, vector<4x4xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %t: tensor<?xf32>) {
  // expected-error @below {{an integral multiple of the bitwidth}}
  %0 = vector.transfer_read %t[%i], %f : tensor<?xf32>, vector<3xi8>
  return
}

// -----

func.func @f(%f: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{result dims of the same rank as the vector type}}
  %0 = vector.transfer_read %m[%i, %i], %f {permutation_map = affine_map<(i, j) -> (i, j)>} : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{one dim for each axis of its base}}
  %0 = vector.transfer_read %m[%i, %i], %f {permutation_map = affine_map<(i) -> (i)>} : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{distinct dims or the constant 0}}
  %0 = vector.transfer_read %m[%i, %i], %f {permutation_map = affine_map<(i, j) -> (i, i)>} : memref<?x?xf32>, vector<4x4xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{in_bounds attr of same rank}}
  %0 = vector.transfer_read %m[%i, %i], %f {in_bounds = [true, true]} : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %k: vector<4xi1>, %u: memref<2xvector<4xf32>>) {
  // expected-error @below {{does not support masks with vector element type}}
  %0 = vector.transfer_read %u[%i], %v, %k : memref<2xvector<4xf32>>, vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %m: memref<?x?xf32>, %b: vector<4x4xi1>) {
  // expected-error @below {{mask operand type ('vector<4x4xi1>') don't match}}
  "vector.transfer_write"(%v, %m, %i, %i, %b) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 2, 1>, permutation_map = affine_map<(i, j) -> (j)>}> : (vector<4xf32>, memref<?x?xf32>, index, index, vector<4x4xi1>) -> ()
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{should not have broadcast dimensions}}
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : vector<4xf32>, memref<?x?xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %t: tensor<?xf32>, %k: vector<4xi1>, %x: vector<4xi32>) {
  // expected-error @below {{must have a result if its base is a tensor}}
  vector.scatter %t[%i][%x], %k, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %u: memref<2xvector<4xf32>>) {
  // expected-error @below {{base memref and vector types should match}}
  %0 = vector.load %u[%i] : memref<2xvector<4xf32>>, vector<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %y: memref<8xf32, strided<[2]>>) {
  // expected-error @below {{most minor memref dim must have unit stride}}
  vector.store %v, %y[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<?x?xf32>, %k: vector<4xi1>, %x: vector<4xi32>) {
  // expected-error @below {{a base with the element type of 'vector<4xi32>'}}
  vector.maskedstore %m[%i, %i], %k, %x : memref<?x?xf32>, vector<4xi1>, vector<4xi32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %m: memref<?x?xf32>, %b: vector<4x4xi1>) {
  // expected-error @below {{the type of 'mask' to match that of 'result'}}
  %0 = vector.maskedload %m[%i, %i], %b, %v : memref<?x?xf32>, vector<4x4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4x4xf32>, %i: index, %t: tensor<?xf32>, %k: vector<4xi1>, %x: vector<4xi32>) {
  // expected-error @below {{one offset for each element of 'vector<4x4xf32>'}}
  %0 = vector.gather %t[%i][%x], %k, %a : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4x4xf32> into vector<4x4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{must specify 2 mask sizes, but has 1}}
  %0 = vector.create_mask %i : vector<4x4xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{out of bounds of vector result dimension size}}
  %0 = vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'none set' or 'all set' scalable dimensions}}
  %0 = vector.constant_mask [2] : vector<[4]xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{all mask dim sizes to be zeros}}
  %0 = vector.constant_mask [0, 2] : vector<4x4xi1>
  return
}

// -----

func.func @f(%k: vector<4xi1>) {
  // expected-error @below {{region should have no arguments}}
  vector.mask %k { ^bb0(%extra: i32): vector.yield } : vector<4xi1>
  return
}

// -----

func.func @f(%k: vector<4xi1>) {
  // expected-error @below {{expects a terminator within the mask region}}
  "vector.mask"(%k) ({ ub.unreachable }) : (vector<4xi1>) -> ()
  return
}

// -----

func.func @f(%k: vector<4xi1>) {
  // expected-error @below {{expects only one operation to mask}}
  vector.mask %k { vector.print vector.print } : vector<4xi1>
  return
}

// -----

func.func @f(%f: f32, %k: vector<4xi1>) {
  // expected-error @below {{results to match mask region yielded values}}
  vector.mask %k { vector.yield %f : f32 } : vector<4xi1>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32, %k: vector<4xi1>) {
  // expected-error @below {{passthru type to match result type}}
  %0 = vector.mask %k, %f { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32, %k: vector<4xi1>) {
  // expected-error @below {{yield the results of the masked operation}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 vector.yield %f : f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @below {{expects a MaskableOpInterface}}
  %0 = vector.mask %k { arith.addf %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %b: vector<4x4xi1>) {
  // expected-error @below {{expects a 'vector<4xi1>' mask}}
  %0 = vector.mask %b { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4x4xi1> -> f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %f: f32, %k: vector<4xi1>) {
  // expected-error @below {{doesn't expect a passthru argument}}
  %0 = vector.mask %k, %f { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be vector of rank 1 of index}}
  %0 = vector.step : vector<4xi1>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{no source and no punctuation when it prints a string}}
  vector.print %f : f32 str "x"
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{a position for a 1-D vector}}
  %0 = vector.extractelement %v[] : vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot take a 'vector<4xf32>' for a 2x3 matrix}}
  %0 = vector.flat_transpose %v {rows = 2 : i32, columns = 3 : i32} : vector<4xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xsi32>, %acc: si32) {
  // expected-error @below {{only supports signless integer types}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %acc : vector<4xsi32>, vector<4xsi32> into si32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %acc: tensor<2xf32>) {
  // expected-error @below {{unsupported reduction type 'tensor<2xf32>'}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %acc : vector<4xf32>, vector<4xf32> into tensor<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %t: tensor<f32>) {
  // expected-error @below {{needs the element type of 'tensor<f32>'}}
  %0 = vector.insert %t, %v[0] : tensor<f32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<i1>) {
  // expected-error @below {{of rank 1 or more}}
  vector.mask %m { vector.yield } : vector<i1>
  return
}
