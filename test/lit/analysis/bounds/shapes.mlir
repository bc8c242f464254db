// RUN: dimopt %s --test-affine-reify-value-bounds --verify-diagnostics -o /dev/null

func.func @concat_and_collapse(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) {
  %c0 = arith.constant 0 : index
  %joined = tensor.concat dim(0) %a, %b : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %flat = tensor.collapse_shape %joined [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  %rows_a = tensor.dim %a, %c0 : tensor<?x3xf32>
  %rows_b = tensor.dim %b, %c0 : tensor<?x3xf32>
  %length = tensor.dim %flat, %c0 : tensor<?xf32>
  %wanted = affine.apply affine_map<()[s0, s1] -> ((s0 + s1) * 3)>()[%rows_a, %rows_b]
  // expected-remark @below {{true}}
  "test.compare"(%length, %wanted) {cmp = "EQ"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%length, %rows_a) {cmp = "GT"} : (index, index) -> ()
  return
}

func.func @operands_of_one_loop(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
                           outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %root = math.sqrt %product : tensor<?x?xf32>
  %rows = tensor.dim %root, %c0 : tensor<?x?xf32>
  %rows_a = tensor.dim %a, %c0 : tensor<?x?xf32>
  %rows_b = tensor.dim %b, %c0 : tensor<?x?xf32>
  // expected-remark @below {{true}}
  "test.compare"(%rows, %rows_a) {cmp = "EQ"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%rows, %rows_b) {cmp = "EQ"} : (index, index) -> ()
  return
}

func.func @index_in_a_body(%m: memref<?xindex>, %n: index) {
  %view = memref.subview %m[0] [%n] [1] : memref<?xindex> to memref<?xindex, strided<[1]>>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]}
      outs(%view : memref<?xindex, strided<[1]>>) {
  ^bb0(%out: index):
    %i = linalg.index 0 : index
    // expected-remark @below {{true}}
    "test.compare"(%i, %n) {cmp = "LT"} : (index, index) -> ()
    // expected-error @below {{unknown}}
    "test.compare"(%out, %n) {cmp = "LT"} : (index, index) -> ()
    linalg.yield %i : index
  }
  return
}

// One condition picks a whole tensor, so the arms need not match.
func.func @select_a_tensor(%flag: i1, %a: tensor<?xf32>, %b: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %picked = arith.select %flag, %a, %b : tensor<?xf32>
  %size = tensor.dim %picked, %c0 : tensor<?xf32>
  %size_a = tensor.dim %a, %c0 : tensor<?xf32>
  // expected-error @below {{unknown}}
  "test.compare"(%size, %size_a) {cmp = "EQ"} : (index, index) -> ()
  scf.if %flag {
    // expected-remark @below {{true}}
    "test.compare"(%size, %size_a) {cmp = "EQ"} : (index, index) -> ()
  }
  return
}

func.func @assumption(%n: index) {
  %c64 = arith.constant 64 : index
  %assumed = util.assume.int %n<umin = 1, umax = 70, udiv = 16> : index
  // expected-remark @below {{true}}
  "test.compare"(%assumed, %n) {cmp = "EQ"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%assumed, %c64) {cmp = "LE"} : (index, index) -> ()
  return
}
