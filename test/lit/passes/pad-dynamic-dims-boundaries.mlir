// RUN: dimopt %s --split-input-file --pad-dynamic-dims='multiple=4 hostile-tail' --check-each --explain -o /dev/null 2>&1 | filecheck %s

// CHECK: remark: 'iree_linalg_ext.sort' is a boundary, and runs on real tensors, as it would compare real elements with the tail
func.func @sort(%x: tensor<?xi32>) -> tensor<?xi32> {
  %y = arith.muli %x, %x : tensor<?xi32>
  %r = iree_linalg_ext.sort dimension(0) outs(%y : tensor<?xi32>) {
  ^bb0(%a: i32, %b: i32):
    %less = arith.cmpi slt, %a, %b : i32
    iree_linalg_ext.yield %less : i1
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// CHECK: remark: 'iree_linalg_ext.scan' is a boundary, {{.*}} its final total would include the tail
func.func @total(%x: tensor<?xi32>, %start: tensor<i32>) -> tensor<i32> {
  %y = arith.muli %x, %x : tensor<?xi32>
  %r:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%y : tensor<?xi32>) outs(%y, %start : tensor<?xi32>, tensor<i32>) {
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    iree_linalg_ext.yield %s : i32
  } -> tensor<?xi32>, tensor<i32>
  return %r#1 : tensor<i32>
}

// -----

// CHECK: remark: 'tensor.insert_slice' is a boundary, {{.*}} its tail would overwrite real elements
func.func @update(%x: tensor<?xf32>, %cache: tensor<9xf32>) -> tensor<9xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %y = arith.negf %x : tensor<?xf32>
  %r = tensor.insert_slice %y into %cache[0] [%n] [1] : tensor<?xf32> into tensor<9xf32>
  return %r : tensor<9xf32>
}

// -----

// CHECK: remark: 'func.call' is a boundary, {{.*}} nothing says how to pad it
func.func private @reverse_sign(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.negf %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func @calls(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = math.absf %x : tensor<?xf32>
  %z = call @reverse_sign(%y) : (tensor<?xf32>) -> tensor<?xf32>
  %r = arith.addf %z, %x : tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK: remark: 'tensor.extract_slice' is a boundary, {{.*}} one of its sizes depends on data
func.func @data(%x: tensor<?xf32>, %count: tensor<index>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %y = arith.negf %x : tensor<?xf32>
  %most = tensor.dim %x, %c0 : tensor<?xf32>
  %wanted = tensor.extract %count[] : tensor<index>
  %n = arith.minui %wanted, %most : index
  %r = tensor.extract_slice %y[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK: remark: nothing is padded, as the function's arguments have no dynamic dim
func.func @static(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = arith.negf %x : tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

// CHECK: remark: 'tensor.cast' is a boundary, {{.*}} as its result may go unused
func.func @hoisted_cast(%x: tensor<?xf32>, %y: tensor<1xf32>, %c: i1) -> (tensor<1xf32>, tensor<?xf32>) {
  %negated = arith.negf %x : tensor<?xf32>
  %one = tensor.cast %negated : tensor<?xf32> to tensor<1xf32>
  %chosen = arith.select %c, %one, %y : tensor<1xf32>
  %squared = arith.mulf %negated, %negated : tensor<?xf32>
  return %chosen, %squared : tensor<1xf32>, tensor<?xf32>
}

// -----

// In `cache[-n:]` the offset does not grow with n, so the tail would leave the cache.
// CHECK: remark: 'tensor.extract_slice' is a boundary, {{.*}} a longer slice might run past the end of its source
func.func @last_rows(%x: tensor<?xf32>, %t: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %e = math.exp %t : tensor<?xf32>
  %m = tensor.dim %t, %c0 : tensor<?xf32>
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %o = arith.subi %m, %n : index
  %s = tensor.extract_slice %e[%o] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %y = arith.addf %x, %s : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// CHECK: remark: 'tensor.concat' is a boundary, {{.*}} no constant of type 'complex<f32>' to pad with
func.func @complex_concat(%x: tensor<?xf32>) -> tensor<?xcomplex<f32>> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xcomplex<f32>>
  %c = linalg.map ins(%x : tensor<?xf32>) outs(%e : tensor<?xcomplex<f32>>) (%a: f32, %o: complex<f32>) {
    %z = complex.create %a, %a : complex<f32>
    linalg.yield %z : complex<f32>
  }
  %r = tensor.concat dim(0) %c, %c : (tensor<?xcomplex<f32>>, tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>>
  return %r : tensor<?xcomplex<f32>>
}

// -----

// CHECK: remark: 'tensor.pad' is a boundary, {{.*}} its border is computed
func.func @assertion_in_a_border(%x: tensor<?xf32>, %v: f32) -> tensor<?xf32> {
  %f = arith.negf %x : tensor<?xf32>
  %w = arith.negf %v : f32
  %p = tensor.pad %f low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %w : f32
  } : tensor<?xf32> to tensor<?xf32>
  %q = tensor.pad %p low[0] high[1] {
  ^bb0(%i: index):
    %ok = arith.cmpf ord, %v, %v : f32
    cf.assert %ok, "nan"
    tensor.yield %w : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %q : tensor<?xf32>
}
