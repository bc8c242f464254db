// RUN: not dimopt-run %s --max-steps=10000 2>&1 | filecheck %s

// An op without effects fails only when its result is used, as it is by a barrier.

memref.global "private" constant @table : memref<index> = dense<0>

// Calling this makes a function one of those that are run.
func.func private @finish() {
  %true = arith.constant true
  check.expect_true(%true) : i1
  return
}

// CHECK: FAIL @division_by_zero
func.func @division_by_zero() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op divides 3 by zero
  %q = arith.divui %c3, %c0 : index
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @division_overflow
func.func @division_overflow() {
  %a = arith.constant -128 : i8
  %b = arith.constant -1 : i8
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op overflows: -128 / -1 does not fit in i8
  %q = arith.divsi %a, %b : i8
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @affine_division
func.func @affine_division() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op meets division by zero: 3 floordiv 0
  %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%c3, %c0]
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @zero_basis
func.func @zero_basis() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op needs a positive basis, but is given 0
  %q:2 = affine.delinearize_index %c3 into (4, %c0) : index, index
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @extract
func.func @extract() {
  %c4 = arith.constant 4 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: the access reaches index 4 of axis 0, whose size is 4
  %x = tensor.extract %t[%c4] : tensor<4xi32>
  %used = util.optimization_barrier %x : i32
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @negative_index
func.func @negative_index() {
  %minus1 = arith.constant -1 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %x = arith.constant 0 : i32
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: the access reaches index -1
  %u = tensor.insert %x into %t[%minus1] : tensor<4xi32>
  %used = util.optimization_barrier %u : tensor<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @slice
func.func @slice() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: the slice at offset 1 with size 3 and stride 2 reaches index 5
  %s = tensor.extract_slice %t[%c1] [%c3] [2] : tensor<4xi32> to tensor<?xi32>
  %used = util.optimization_barrier %s : tensor<?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @inserted_size
func.func @inserted_size() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %a = tensor.empty(%c3) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op needs the inserted value to be 2, but it is 3
  %s = tensor.insert_slice %a into %t[0] [%c2] [1] : tensor<?xi32> into tensor<4xi32>
  %used = util.optimization_barrier %s : tensor<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @negative_size
func.func @negative_size() {
  %minus1 = arith.constant -1 : index
  %n = util.optimization_barrier %minus1 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is given a negative size: -1
  %e = tensor.empty(%n) : tensor<?xf32>
  %used = util.optimization_barrier %e : tensor<?xf32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @cast
func.func @cast() {
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op gives a value of shape 3 the type 'tensor<4xi32>'
  %t = tensor.cast %a : tensor<?xi32> to tensor<4xi32>
  %used = util.optimization_barrier %t : tensor<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @dim
func.func @dim() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  %axis = util.optimization_barrier %c1 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op asks for axis 1 of a value of rank 1
  %n = tensor.dim %a, %axis : tensor<?xi32>
  %used = util.optimization_barrier %n : index
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @expansion
func.func @expansion() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op cannot expand axis 0, whose size is 3, into 1x2
  %e = tensor.expand_shape %a [[0, 1]] output_shape [%c1, 2] : tensor<?xi32> into tensor<?x2xi32>
  %used = util.optimization_barrier %e : tensor<?x2xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @reshape
func.func @reshape() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op cannot reshape 3 into 2x2
  %r = flow.tensor.reshape %a : tensor<?xi32>{%c3} -> tensor<2x?xi32>{%c2}
  %used = util.optimization_barrier %r : tensor<2x?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @tie
func.func @tie() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op needs the value whose sizes it states to be 4, but it is 3
  %r = flow.tensor.tie_shape %a : tensor<?xi32>{%c4}
  %used = util.optimization_barrier %r : tensor<?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @elementwise_sizes
func.func @elementwise_sizes() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  %b = tensor.empty(%c4) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op has operands whose sizes disagree: axis 0 of 3 is 3, but axis 0 of 4 is 4
  %r = arith.addi %a, %b : tensor<?xi32>
  %used = util.optimization_barrier %r : tensor<?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @loop_sizes
func.func @loop_sizes() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  %b = tensor.empty(%c4) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op has operands whose sizes disagree
  %r = linalg.copy ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>
  %used = util.optimization_barrier %r : tensor<?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @concat_sizes
func.func @concat_sizes() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = tensor.empty(%c3) : tensor<1x?xi32>
  %b = tensor.empty(%c4) : tensor<1x?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op has operands whose sizes disagree
  %r = tensor.concat dim(0) %a, %b : (tensor<1x?xi32>, tensor<1x?xi32>) -> tensor<2x?xi32>
  %used = util.optimization_barrier %r : tensor<2x?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @window
func.func @window() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  %b = tensor.empty(%c4) : tensor<?xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: 'd0 + d1' reaches index 4 of axis 0, whose size is 4
  %r = linalg.conv_1d ins(%b, %a : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
  %used = util.optimization_barrier %r : tensor<?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @partial_tile
func.func @partial_tile() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = tensor.empty(%c3) : tensor<?xi32>
  %d = tensor.empty(%c2) : tensor<?x2xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op has no padding value, but 3 does not fill whole tiles
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<?xi32> -> tensor<?x2xi32>
  %used = util.optimization_barrier %r : tensor<?x2xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @gather
func.func @gather() {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: a slice reaches index 4
  %r = iree_linalg_ext.gather dimension_map = [0] ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
  %used = util.optimization_barrier %r : tensor<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @repeated_coordinate
func.func @repeated_coordinate() {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %at = arith.constant dense<1> : tensor<4x1xindex>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op promises unique coordinates, but one is repeated
  %r = tensor.scatter %t into %t[%at] scatter_dims([0]) unique : (tensor<4xi32>, tensor<4xi32>, tensor<4x1xindex>) -> tensor<4xi32>
  %used = util.optimization_barrier %r : tensor<4xi32>
  call @finish() : () -> ()
  return
}

// The blame goes to the op inside, with the values of the first iteration that fails.
// CHECK: FAIL @in_a_body
func.func @in_a_body() {
  %c5 = arith.constant 5 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = tensor.generate %c5 {
  ^bb0(%i: index):
    // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: the access reaches index 4
    %x = tensor.extract %t[%i] : tensor<4xi32>
    tensor.yield %x : i32
  } : tensor<?xi32>
  %used = util.optimization_barrier %r : tensor<?xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @assertion
func.func @assertion() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %ok = arith.cmpi ugt, %c1, %c2 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op failed: too small
  cf.assert %ok, "too small"
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @assumption
func.func @assumption() {
  %c5 = arith.constant 5 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op assumption does not hold: 5 is not a multiple of 4 (udiv = 4)
  %n = util.assume.int %c5<umin = 4, udiv = 4> : index
  %used = util.optimization_barrier %n : index
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @rows_are_not_mixed
func.func @rows_are_not_mixed() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op assumption does not hold
  %n:2 = util.assume.int %c1[<umax = 1>, <umin = 4>], %c4[<umax = 1>, <umin = 4>] : index, index
  %used = util.optimization_barrier %n#0 : index
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @undefined_index
func.func @undefined_index() {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %e = tensor.empty() : tensor<index>
  %i = tensor.extract %e[] : tensor<index>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op uses an undefined value as an index
  %x = tensor.extract %t[%i] : tensor<4xi32>
  %used = util.optimization_barrier %x : i32
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @poison_condition
func.func @poison_condition() {
  %most = arith.constant 127 : i8
  %sum = arith.addi %most, %most overflow<nsw> : i8
  %bit = arith.trunci %sum : i8 to i1
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op uses an undefined value as a condition
  scf.if %bit {
    func.call @finish() : () -> ()
  }
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @step
func.func @step() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %step = util.optimization_barrier %c0 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op needs a positive step, but it is 0
  scf.for %i = %c0 to %c4 step %step {
  }
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @load
func.func @load() {
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is out of bounds: the access reaches index 4
  %x = memref.load %m[%c4] : memref<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @use_after_free
func.func @use_after_free() {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xi32>
  memref.dealloc %m : memref<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op reads memory that has been freed
  %x = memref.load %m[%c0] : memref<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @double_free
func.func @double_free() {
  %m = memref.alloc() : memref<4xi32>
  memref.dealloc %m : memref<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op frees memory that has been freed already
  memref.dealloc %m : memref<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @store_to_a_constant
func.func @store_to_a_constant() {
  %c1 = arith.constant 1 : index
  %m = memref.get_global @table : memref<index>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op writes to memory that is read-only
  memref.store %c1, %m[] : memref<index>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @empty_is_not_zero
func.func @empty_is_not_zero() {
  %e = tensor.empty() : tensor<2xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op failed: element [0] is undefined, not 0
  check.expect_eq_const(%e, dense<0> : tensor<2xi32>) : tensor<2xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @expectation
func.func @expectation() {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op failed: element [2] is 3, not 9 (1 of 4 differ)
  check.expect_eq_const(%t, dense<[1, 2, 9, 4]> : tensor<4xi32>) : tensor<4xi32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @thread_bound
func.func @thread_bound() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op is 2, which breaks its upper bound of 2
    %id = gpu.thread_id x upper_bound 2
    %used = util.optimization_barrier %id : index
    gpu.terminator
  }
  call @finish() : () -> ()
  return
}

// The rest are not the program's fault.
// CHECK: FAIL @barrier
func.func @barrier() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op cannot be run: threads run one after another
    gpu.barrier
    gpu.terminator
  }
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @unknown_op
func.func @unknown_op() {
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op cannot be run: dimopt does not know what it computes
  "other.op"() : () -> ()
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @huge_splat
func.func @huge_splat() {
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op needs 3.638 TiB of memory for 1000000x1000000 elements
  %t = arith.constant dense<1.0> : tensor<1000000x1000000xf32>
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @long_loop
func.func @long_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 1000000000000 : index
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op takes the run past its limit of 10000 steps
  scf.for %i = %c0 to %n step %c1 {
  }
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @endless_loop
func.func @endless_loop() {
  %true = arith.constant true
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op takes the run past its limit of 10000 steps
  scf.while : () -> () {
    scf.condition(%true)
  } do {
    scf.yield
  }
  call @finish() : () -> ()
  return
}

// CHECK: FAIL @endless_recursion
func.func @endless_recursion() {
  // CHECK-NEXT: traps.mlir:[[# @LINE + 1]]:{{.*}} op nests calls more than 1000 deep
  call @endless_recursion() : () -> ()
  call @finish() : () -> ()
  return
}

// A failure does not stop the functions after it.
// CHECK: PASS @fine
func.func @fine() {
  call @finish() : () -> ()
  return
}
