// RUN: dimopt %s --split-input-file --canonicalize --check-each --check-facts 2>&1 | filecheck %s

// CHECK-NOT: error

// A binding that nothing needs goes, and the inputs still fit the dispatch.
// CHECK-LABEL: func.func @unused_binding
// CHECK-NOT:   binding(1)
// CHECK:       return
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
func.func @unused_binding() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %used = hal.interface.binding.subspan layout(#layout) binding(0) : memref<4xf32>
  %unused = hal.interface.binding.subspan layout(#layout) binding(1) : memref<4xf32>
  memref.store %one, %used[%c0] : memref<4xf32>
  return
}

// -----

// A name need not be UTF-8.
// CHECK-LABEL: func.func @"\FF"
func.func @"\FF"(%x: i8) -> i8 {
  %unused = arith.addi %x, %x : i8
  return %x : i8
}

// -----

// The facts say that there are just enough tiles, so no input may have more.
// CHECK-LABEL: func.func @spare_tiles
func.func @spare_tiles(%a: tensor<4xf32>, %tiles: tensor<?x3xf32>, %s: f32) -> tensor<?x3xf32> {
  %r = linalg.pack %a padding_value(%s : f32) inner_dims_pos = [0] inner_tiles = [3]
      into %tiles : tensor<4xf32> -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// But an unpack may be given more tiles than it needs.
// CHECK-LABEL: func.func @dropped_tiles
func.func @dropped_tiles(%tiles: tensor<?x3xf32>, %a: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [3]
      into %a : tensor<?x3xf32> -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-NOT: error
