// RUN: dimopt %s --loop-invariant-code-motion --int-range-optimizations --simplify-bounds \
// RUN:   --block-dynamic-dims --canonicalize -o %t
// RUN: dimopt-run %t --function=reshape --input=20xf32=1 | filecheck %s --check-prefix=RESHAPE
// RUN: dimopt-run %t --function=slice --input=2xf32=1 | filecheck %s --check-prefix=SLICE
// RUN: dimopt-run %t --function=assumption --input=5 --input=0 | filecheck %s --check-prefix=ASSUMPTION
// RUN: not dimopt-run %t --function=cast_after_assertion --input=6xf32=1 2>&1 | filecheck %s --check-prefix=CAST
// RUN: dimopt-run %t --function=unused_cast --input=6xf32=1 --input=4xf32=1 --input=0 | filecheck %s --check-prefix=SHARED
// RUN: dimopt %s --pad-dynamic-dims="function=assumed_size multiple=4" \
// RUN:   | dimopt-run - --function=assumed_size --input=5xf32=1 --input=0 | filecheck %s --check-prefix=PADDED
// RUN: dimopt %t --lower-to-upstream=assert-assumptions \
// RUN:   | dimopt-run - --function=assumption --input=5 --input=0 | filecheck %s --check-prefix=ASSUMPTION

// Once hoisted, these ops run on inputs that their loops never gave them. They prove nothing.

// RESHAPE: 20xf32=-1
func.func @reshape(%x: tensor<?xf32>) -> (tensor<?xf32>, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %rows = arith.divui %n, %c16 : index
  %rest = arith.remui %n, %c16 : index
  %divides = arith.cmpi eq, %rest, %c0 : index
  %trips = arith.select %divides, %rows, %c0 : index
  %sum = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %zero) -> f32 {
    %grid = tensor.expand_shape %x [[0, 1]] output_shape [%rows, 16] : tensor<?xf32> into tensor<?x16xf32>
    %first = tensor.extract %grid[%i, %c0] : tensor<?x16xf32>
    %next = arith.addf %a, %first : f32
    scf.yield %next : f32
  }
  %negated = arith.negf %x : tensor<?xf32>
  return %negated, %sum : tensor<?xf32>, f32
}

// SLICE: index=0
func.func @slice(%t: tensor<?xf32>) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %length = arith.subi %n, %c4 : index
  %sum = scf.for %i = %c0 to %length step %c1 iter_args(%a = %zero) -> f32 {
    %tail = tensor.extract_slice %t[4] [%length] [1] : tensor<?xf32> to tensor<?xf32>
    %x = tensor.extract %tail[%i] : tensor<?xf32>
    %next = arith.addf %a, %x : f32
    scf.yield %next : f32
  }
  %count = arith.maxsi %length, %c0 : index
  return %sum, %count : f32, index
}

// ASSUMPTION: index=5
func.func @assumption(%n: index, %trips: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %rest = arith.remui %n, %c16 : index
  %sum = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %rest) -> index {
    %assumed = util.assume.int %n<udiv = 16> : index
    %next = arith.addi %a, %assumed : index
    scf.yield %next : index
  }
  return %sum : index
}

// CAST: 'cf.assert' op failed: expected 4 elements
func.func @cast_after_assertion(%x: tensor<?xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %y = linalg.negf ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %ok = arith.cmpi eq, %n, %c4 : index
  cf.assert %ok, "expected 4 elements"
  %r = tensor.cast %y : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// PADDED: 5xf32=-1
func.func @assumed_size(%x: tensor<?xf32>, %trips: index) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %hoisted = util.assume.int %size<udiv = 3> : index
  %negated = arith.negf %x : tensor<?xf32>
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%old = %c0) -> index {
    scf.yield %hoisted : index
  }
  return %negated, %last : tensor<?xf32>, index
}

// SHARED: 6xf32=-1
func.func @unused_cast(%x: tensor<?xf32>, %y: tensor<4xf32>, %fits: i1) -> (tensor<?xf32>, tensor<4xf32>) {
  %negated = linalg.negf ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  %four = tensor.cast %negated : tensor<?xf32> to tensor<4xf32>
  %chosen = arith.select %fits, %four, %y : tensor<4xf32>
  return %negated, %chosen : tensor<?xf32>, tensor<4xf32>
}
