// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{push constant ordinal out of bounds}}
%0 = hal.interface.constant.load layout(<constants = 1, bindings = []>) ordinal(1) : i32

// -----

hal.executable @kernels {
  // expected-error @below {{unbalanced brackets or quotes}}
  hal.executable.variant @cpu target(<"llvm-cpu", "elf>) {}
}

// -----

// expected-error @below {{binding ordinal 1 out of bounds}}
%0 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(1) : memref<f32>

// -----

// expected-error @below {{has 1 dynamic dimensions but 0 associated dimension SSA values}}
%0 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) : memref<?xf32>

// -----

// expected-error @below {{expected one of: None, ReadOnly, Indirect}}
%0 = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>]>) binding(0) flags(Cached) : memref<f32>

// -----

func.func @f(%view: !hal.buffer_view) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = hal.tensor.import %view : !hal.buffer_view -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = hal.tensor.export %t : tensor<?xf32> -> !hal.buffer_view
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %storage: !hal.buffer) {
  // expected-error @below {{value set has 1 dynamic dimensions}}
  %0 = hal.tensor.alias %t : tensor<?xf32> to %storage : !hal.buffer
  return
}

// -----

// expected-error @below {{expects parent op 'hal.executable'}}
hal.executable.variant @alone target(<"llvm-cpu", "elf">) {
}

// -----

// expected-error @below {{must have both a condition region and a fallback, or neither}}
hal.executable.export @e layout(<bindings = []>) fallback(@other)

// -----

// expected-error @below {{expected '-> (index, index, index)'}}
hal.executable.export @e layout(<bindings = []>) count(%n: index) -> index {
  hal.return %n : index
}

// -----

// expected-error @below {{expected its region to return (index, index, index)}}
hal.executable.export @e layout(<bindings = []>) {
^entry(%device: !hal.device, %n: index):
  // expected-note @below {{returned here}}
  hal.return %n : index
}
