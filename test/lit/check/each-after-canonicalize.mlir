// RUN: dimopt %s --split-input-file --canonicalize --check-each --allow-inconclusive --check-facts 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix=WARN < %t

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

// The first row allows no value.
// CHECK-LABEL: func.func @empty_row
func.func @empty_row(%x: index) -> tensor<?xf32> {
  %unused = arith.addi %x, %x : index
  %n = util.assume.int %x[<umin = 24, umax = 3>, <umin = 36, umax = 40>] : index
  %zero = arith.constant 0.0 : f32
  %t = tensor.splat %zero[%n] : tensor<?xf32>
  return %t : tensor<?xf32>
}

// -----

// If an initializer traps, so does every call, and not only the first.
// WARN: @initialized is inconclusive
util.global private mutable @g = 1 : i8
util.initializer {
  %no = arith.constant false
  cf.assert %no, "fails"
  util.return
}
util.func @initialized(%x: i8) -> i8 {
  %unused = arith.addi %x, %x : i8
  %g = util.global.load @g : i8
  util.return %g : i8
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
