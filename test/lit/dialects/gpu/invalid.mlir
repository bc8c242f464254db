// RUN: dimopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{expected one of: x, y, z}}
  %0 = gpu.thread_id w
  return
}

// -----

// expected-error @below {{can only be attached to 'builtin.module'}}
func.func @f() attributes {gpu.container_module} { return }

// -----

// expected-error @below {{must be a dense i32 array of exactly 3 elements}}
func.func @f() attributes {gpu.known_block_size = array<i32: 8>} { return }

// -----

func.func @f(%n: i1) {
  // expected-error @below {{sizes must be index, or 32-bit or 64-bit signless integers}}
  gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) : i1
  return
}

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  gpu.module @device {}
  return
}

// -----

// expected-error @below {{must hold GPU target attributes}}
gpu.module @device [f32] {}

// -----

// expected-error @below {{must be an offloading attribute}}
gpu.module @device <1> {}

// -----

func.func @fence_of_a_number() {
  // expected-error @below {{must hold GPU address spaces}}
  gpu.barrier memfence [1]
  return
}

// -----

gpu.module @device {
  // expected-error @below {{can have no other attribute named 'kernel'}}
  gpu.func @twice() kernel attributes {kernel = 1} {
    gpu.return
  }
}

// -----

// expected-error @below {{expects parent op 'gpu.module'}}
gpu.func @k() { gpu.return }

// -----

// expected-error @below {{attribute 'targets' must have at least 1 element}}
gpu.module @device [] {}

// -----

// expected-error @below {{region should have no arguments}}
gpu.module @device {
^bb0(%x: f32):
}

// -----

gpu.module @device {
  // expected-error @below {{expected body with at least one block}}
  gpu.func @k()
}

// -----

gpu.module @device {
  // expected-error @below {{expected void return type for kernel function}}
  gpu.func @k(%x: f32) -> f32 kernel { gpu.return %x : f32 }
}

// -----

gpu.module @device {
  // expected-error @below {{expected memref type in attribution}}
  gpu.func @k() workgroup(%a: f32) { gpu.return }
}

// -----

gpu.module @device {
  // expected-error @below {{expected memory space private in attribution}}
  gpu.func @k() private(%a: memref<f32, #gpu.address_space<workgroup>>) { gpu.return }
}

// -----

gpu.module @device {
  // expected-error @below {{attribute 'known_grid_size' must have 3 elements}}
  gpu.func @k() attributes {known_grid_size = array<i32: 1>} { gpu.return }
}

// -----

gpu.module @device {
  // expected-error @below {{expected body region argument #0 to be of type 'f32'}}
  "gpu.func"() <{function_type = (f32) -> ()}> ({ ^bb0(%a: i32): gpu.return }) {sym_name = "k"} : () -> ()
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{blocks expects 3 ids and 3 sizes}}
  gpu.launch blocks(%a) in (%b = %n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected at least 12 arguments to body region}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
^bb0(%a: index):
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{cluster size must be all present}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0>}> ({
^bb0(%a: index):
    gpu.terminator
  }) : (index, index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{expected ids and sizes of type index}}
  "gpu.launch"(%n, %n, %n, %n, %n, %n) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
^bb0(%a0: i32, %a1: i32, %a2: i32, %a3: i32, %a4: i32, %a5: i32, %a6: i32, %a7: i32, %a8: i32, %a9: i32, %a10: i32, %a11: i32):
    gpu.terminator
  }) : (index, index, index, index, index, index) -> ()
  return
}

// -----

func.func @f() {
  scf.execute_region {
    // expected-error @below {{expects parent op 'gpu.launch'}}
    gpu.terminator
  }
  return
}

// -----

module {
  gpu.module @device { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @below {{to have the 'gpu.container_module' attribute}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @below {{kernel container 'other' is undefined}}
    gpu.launch_func @other::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  module @device {}
  func.func @host(%n: index) {
    // expected-error @below {{kernel module 'device' is undefined}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @below {{kernel function '@device::@other' is undefined}}
    gpu.launch_func @device::@other blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { memref.global @k : memref<f32> }
  func.func @host(%n: index) {
    // expected-error @below {{is not a function}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @k(%x: f32) { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @below {{kernel function is missing the 'gpu.kernel' attribute}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @below {{got 0 kernel operands but expected 1}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @device { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @host(%n: index) {
    // expected-error @below {{type of function argument 0 does not match}}
    gpu.launch_func @device::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}
