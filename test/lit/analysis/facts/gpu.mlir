// RUN: dimopt %s --print-dim-facts | filecheck %s

// CHECK-LABEL: func.func @defaults
// CHECK:       ["axis 0: in [0, 4294967294]", "axis 1: in [1, 4294967295]", "axis 2: in [0, 4294967294]", "axis 3: in [1, 4294967295]", "axis 4: unknown"]
// CHECK:       ["axis 0: in [0, 4294967294]", "axis 1: in [1, 4294967295]", "axis 2: in [0, 15]", "axis 3: in [1, 16]"]
// CHECK:       ["axis 0: in [0, 127]", "axis 1: in [1, 128]", "axis 2: in [0, 3]", "axis 3: in [1, 4]"]
func.func @defaults() {
  %0 = gpu.thread_id x
  %1 = gpu.block_dim x
  %2 = gpu.block_id y
  %3 = gpu.grid_dim z
  %4 = gpu.global_id x
  %threads = tensor.empty(%0, %1, %2, %3, %4) : tensor<?x?x?x?x?xf32>
  %5 = gpu.cluster_id x
  %6 = gpu.cluster_dim x
  %7 = gpu.cluster_block_id x
  %8 = gpu.cluster_dim_blocks x
  %clusters = tensor.empty(%5, %6, %7, %8) : tensor<?x?x?x?xf32>
  %9 = gpu.lane_id
  %10 = gpu.subgroup_size : index
  %11 = gpu.subgroup_id upper_bound 4 : index
  %12 = gpu.num_subgroups upper_bound 4 : index
  %subgroups = tensor.empty(%9, %10, %11, %12) : tensor<?x?x?x?xf32>
  return
}

// Outside the launch, nothing says that its size is at least 1.
// CHECK-LABEL: func.func @launch
// CHECK:       ["axis 0: in [0, 63]", "axis 1: a multiple of 32 in [32, 64]", "axis 2: in [0, 63]", "axis 3: in [0, 255]", "axis 4: exactly 4"]
// CHECK:       ["axis 0: a multiple of 32 in [0, 64]"]
func.func @launch(%x: index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = util.assume.int %x<umax = 64, udiv = 32> : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %thread = gpu.thread_id x
    %global = gpu.global_id x
    %grid = gpu.grid_dim x
    %t = tensor.empty(%tx, %sx, %thread, %global, %grid) : tensor<?x?x?x?x?xf32>
    gpu.terminator
  }
  %t = tensor.empty(%n) : tensor<?xf32>
  return
}

// CHECK-LABEL: gpu.func @kernel
// CHECK:       ["axis 0: in [0, 11]", "axis 1: exactly 8", "axis 2: in [0, 159]"]
gpu.module @kernels {
  gpu.func @kernel() kernel
      attributes {known_block_size = array<i32: 8, 12, 1>, known_grid_size = array<i32: 20, 1, 1>} {
    %thread = gpu.thread_id y
    %size = gpu.block_dim x
    %global = gpu.global_id x
    %t = tensor.empty(%thread, %size, %global) : tensor<?x?x?xf32>
    gpu.return
  }
}
