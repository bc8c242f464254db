// RUN: dimopt-run %s --function=add --constant=2 --input=4xi32=1,2,30,40 --input=2x2xi32=9 | filecheck %s
// RUN: not dimopt-run %s --function=add --constant=4 --input=4xi32=0 --input=4xi32=0 2>&1 \
// RUN:   | filecheck %s --check-prefix=SHORT
// RUN: dimopt-run %s --function=nibbles --workgroup_count=2 --input=0xi8 --input=2xi8=0x21,0x43 \
// RUN:   | filecheck %s --check-prefix=PACKED
// RUN: dimopt-run %s --function=grid --input=4xi4=1,1,1,1 | filecheck %s --check-prefix=GRID

#layout = #hal.pipeline.layout<constants = 1, bindings = [
    #hal.pipeline.binding<storage_buffer, ReadOnly>, #hal.pipeline.binding<storage_buffer>]>
!input = !iree_tensor_ext.dispatch.tensor<readonly:tensor<?xi32>>
!output = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xi32>>

hal.executable public @kernels {
  hal.executable.variant public @cpu target(<"llvm-cpu", "embedded-elf-x86_64">) {
    hal.executable.export public @grid layout(#layout) count(%device: !hal.device) -> (index, index, index) {
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      hal.return %c3, %c1, %c1 : index, index, index
    } attributes {workgroup_size = [7 : index, 1 : index, 1 : index]}
    builtin.module {
      // The export gives the grid and the size, and a list of i4 is packed.
      // GRID: 4xi4=7 7 7 1
      func.func @grid() {
        %id = hal.interface.workgroup.id[0] : index
        %size = hal.interface.workgroup.size[0] : index
        %v = arith.index_cast %size : index to i4
        %m = hal.interface.binding.subspan layout(#layout) binding(1) : memref<4xi4>
        memref.store %v, %m[%id] : memref<4xi4>
        return
      }

      // Offsets are in bytes, and what is not written keeps its contents.
      // CHECK:     2x2xi32=[9 31][42 9]
      // CHECK-NOT: result[1]
      // SHORT: op is out of bounds: 4 of i32 at offset 8 needs 24 bytes, but binding 0 has 16
      func.func @add() {
        %c4 = arith.constant 4 : index
        %c8 = arith.constant 8 : index
        %0 = hal.interface.constant.load layout(#layout) ordinal(0) : i32
        %n = arith.index_castui %0 : i32 to index
        %low = hal.interface.binding.subspan layout(#layout) binding(0) : !input{%n}
        %high = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c8) : !input{%n}
        %out = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c4) : !output{%n}
        %a = iree_tensor_ext.dispatch.tensor.load %low, offsets = [0], sizes = [%n], strides = [1]
            : !input{%n} -> tensor<?xi32>
        %b = iree_tensor_ext.dispatch.tensor.load %high, offsets = [0], sizes = [%n], strides = [1]
            : !input{%n} -> tensor<?xi32>
        %sum = arith.addi %a, %b : tensor<?xi32>
        iree_tensor_ext.dispatch.tensor.store %sum, %out, offsets = [0], sizes = [%n], strides = [1]
            : tensor<?xi32> -> !output{%n}
        return
      }

      // Two i4 share a byte, low half first. Each workgroup clears the low half of one.
      // PACKED: 2xi8=32 64
      func.func @nibbles() {
        %zero = arith.constant 0 : i4
        %id = hal.interface.workgroup.id[0] : index
        %at = arith.addi %id, %id : index
        %m = hal.interface.binding.subspan layout(#layout) binding(1) : memref<4xi4>
        memref.store %zero, %m[%at] : memref<4xi4>
        return
      }
    }
  }
}
