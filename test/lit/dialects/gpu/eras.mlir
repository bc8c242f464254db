// RUN: dimopt %s --syntax=mlir19 --mlir-print-op-generic | filecheck %s --check-prefix=OLD
// RUN: dimopt %s --syntax=mlir24 --mlir-print-op-generic | filecheck %s --check-prefix=NEW

// OLD: dimension = #gpu<dim y>
// OLD: "gpu.barrier"() : () -> ()
// OLD: {gpu.kernel, sym_name = "k", workgroup_attributions = 0 : i64}
// OLD-NEXT: "gpu.module_end"()
// NEW: "gpu.func"() <{function_type = () -> (), kernel, sym_name = "k"}>
// NEW: dimension = #gpu.dim<y>
// NEW: "gpu.barrier"() <{scope = #gpu.barrier_scope<workgroup>}>
// NEW-NOT: module_end
gpu.module @device {
  gpu.func @k() kernel {
    %id = "gpu.thread_id"() {dimension = "y"} : () -> index
    gpu.barrier
    gpu.return
  }
  gpu.module_end
}
