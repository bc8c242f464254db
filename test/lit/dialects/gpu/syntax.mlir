// RUN: dimopt %s --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --syntax=mlir19 --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s
// RUN: dimopt %s --syntax=mlir24 --mlir-print-op-generic | dimopt --mlir-print-local-scope | filecheck %s

module attributes {gpu.container_module} {
  // CHECK: gpu.module @device [#nvvm.target] {
  gpu.module @device [#nvvm.target] {
    // CHECK: gpu.func @ids(%arg0: f32) workgroup(%arg1 : memref<4xf32, 3> {a.b}) private(%arg2 : memref<1xf32, 5>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    gpu.func @ids(%x: f32) workgroup(%shared: memref<4xf32, 3> {a.b}) private(%own: memref<1xf32, 5>)
        kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      // CHECK: %thread_id_x = gpu.thread_id x
      %0 = gpu.thread_id x
      // CHECK: %block_id_y = gpu.block_id y
      %1 = gpu.block_id y
      // CHECK: %block_dim_z = gpu.block_dim z
      %2 = gpu.block_dim z
      // CHECK: %grid_dim_x = gpu.grid_dim x
      %3 = gpu.grid_dim x
      // CHECK: %global_id_y = gpu.global_id y
      %4 = gpu.global_id y
      // CHECK: %cluster_id_z = gpu.cluster_id z
      %5 = gpu.cluster_id z
      // CHECK: %cluster_dim_x = gpu.cluster_dim x
      %6 = gpu.cluster_dim x
      // CHECK: %cluster_dim_blocks_y = gpu.cluster_dim_blocks y
      %7 = gpu.cluster_dim_blocks y
      // CHECK: %cluster_block_id_z = gpu.cluster_block_id z
      %8 = gpu.cluster_block_id z
      // CHECK: gpu.lane_id upper_bound 32
      %lane = gpu.lane_id upper_bound 32
      // CHECK: gpu.subgroup_id : index
      %group = gpu.subgroup_id : index
      // CHECK: gpu.num_subgroups upper_bound 4 : index
      %groups = gpu.num_subgroups upper_bound 4 : index
      // CHECK: gpu.subgroup_size : index
      %size = gpu.subgroup_size : index
      // CHECK-NEXT: gpu.barrier
      gpu.barrier
      // CHECK-NEXT: gpu.return
      gpu.return
    }
  }

  // CHECK-LABEL: @host
  func.func @host(%n: index, %k: i32, %x: f32) {
    // CHECK: %0 = gpu.launch async clusters(%arg15, %arg16, %arg17) in (%arg18 = %arg0, %arg19 = %arg0, %arg20 = %arg0)
    // CHECK-SAME: blocks(%arg3, %arg4, %arg5) in (%arg9 = %arg0, %arg10 = %arg0, %arg11 = %arg0)
    // CHECK-SAME: threads(%arg6, %arg7, %arg8) in (%arg12 = %arg0, %arg13 = %arg0, %arg14 = %arg0)
    // CHECK-SAME: dynamic_shared_memory_size %arg1 workgroup(%arg21 : memref<4xf32, 3>) {
    // CHECK-NEXT: gpu.terminator
    %token = gpu.launch async clusters(%cx, %cy, %cz) in (%nx = %n, %ny = %n, %nz = %n)
        blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n)
        dynamic_shared_memory_size %k workgroup(%shared: memref<4xf32, 3>) {
      gpu.terminator
    }
    // CHECK: gpu.launch_func async [%0] @device::@ids blocks in (%arg1, %arg1, %arg1) threads in (%arg1, %arg1, %arg1) : i32 args(%arg2 : f32)
    %done = gpu.launch_func async [%token] @device::@ids
        blocks in (%k, %k, %k) threads in (%k, %k, %k) : i32 args(%x : f32)
    return
  }
}
