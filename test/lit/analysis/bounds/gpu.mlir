// RUN: dimopt %s --test-affine-reify-value-bounds --verify-diagnostics -o /dev/null

func.func @dynamic_launch(%clusters: index, %blocks: index, %threads: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%cw = %c1, %ch = %clusters, %cd = %c1)
             blocks(%bx, %by, %bz) in (%gw = %c1, %gh = %blocks, %gd = %c1)
             threads(%tx, %ty, %tz) in (%bw = %c1, %bh = %threads, %bd = %c1) {
    // expected-remark @below {{true}}
    "test.compare"(%ch, %clusters) {cmp = "EQ"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%gh, %c1) {cmp = "GE"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%cy, %clusters) {cmp = "LT"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%by, %blocks) {cmp = "LT"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%ty, %threads) {cmp = "LT"} : (index, index) -> ()
    // expected-error @below {{unknown}}
    "test.compare"(%ty, %blocks) {cmp = "LT"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%tx, %c0) {cmp = "EQ"} : (index, index) -> ()
    %thread = gpu.thread_id y
    %global = gpu.global_id y
    %total = arith.muli %blocks, %threads : index
    // expected-remark @below {{true}}
    "test.compare"(%thread, %ty) {cmp = "EQ"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%global, %total) {cmp = "LT"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%global, %thread) {cmp = "GE"} : (index, index) -> ()
    gpu.terminator
  }
  return
}

gpu.module @kernels {
  gpu.func @unknown_sizes() kernel {
    %thread = gpu.thread_id z
    %width = gpu.block_dim x
    %depth = gpu.block_dim z
    %lane = gpu.lane_id
    %lanes = gpu.subgroup_size : index
    // expected-remark @below {{true}}
    "test.compare"(%thread, %depth) {cmp = "LT"} : (index, index) -> ()
    // expected-error @below {{unknown}}
    "test.compare"(%thread, %width) {cmp = "LT"} : (index, index) -> ()
    // expected-remark @below {{true}}
    "test.compare"(%lane, %lanes) {cmp = "LT"} : (index, index) -> ()
    gpu.return
  }

  gpu.func @known_sizes() kernel attributes {known_block_size = array<i32: 32, 2, 1>,
                                             known_grid_size = array<i32: 5, 1, 1>} {
    %c159 = arith.constant 159 : index
    %global = gpu.global_id x
    // expected-remark @below {{true}}
    "test.compare"(%global, %c159) {cmp = "LE"} : (index, index) -> ()
    // expected-error @below {{unknown}}
    "test.compare"(%global, %c159) {cmp = "LT"} : (index, index) -> ()
    gpu.return
  }
}
