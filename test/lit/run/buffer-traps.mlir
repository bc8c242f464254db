// RUN: not dimopt-run %s 2>&1 | filecheck %s

// Calling this makes a function one of those that are run.
func.func private @use(%x: f32) {
  %is_number = arith.cmpf ord, %x, %x : f32
  check.expect_true(%is_number) : i1
  return
}

memref.global "private" @four : memref<4xf32> = dense<1.0>

// CHECK: FAIL @reinterpret_past_the_end
// CHECK: is out of bounds: a view of 2 at offset 1 with strides [3] reaches element 4 of 4
func.func @reinterpret_past_the_end() {
  %c1 = arith.constant 1 : index
  %m = memref.get_global @four : memref<4xf32>
  %view = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [3]
      : memref<4xf32> to memref<2xf32, strided<[3], offset: 1>>
  %x = memref.load %view[%c1] : memref<2xf32, strided<[3], offset: 1>>
  call @use(%x) : (f32) -> ()
  return
}

// CHECK: FAIL @cast_to_another_layout
// CHECK: gives a view with offset 1 and strides [1] the type 'memref<2xf32>'
func.func @cast_to_another_layout() {
  %c1 = arith.constant 1 : index
  %m = memref.get_global @four : memref<4xf32>
  %part = memref.subview %m[%c1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
  %plain = memref.cast %part : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32>
  %x = memref.load %plain[%c1] : memref<2xf32>
  call @use(%x) : (f32) -> ()
  return
}

// CHECK: FAIL @use_after_realloc
// CHECK: reads memory that has been freed
func.func @use_after_realloc() {
  %c0 = arith.constant 0 : index
  %old = memref.alloc() : memref<1xf32>
  %new = memref.realloc %old : memref<1xf32> to memref<2xf32>
  %x = memref.load %old[%c0] : memref<1xf32>
  call @use(%x) : (f32) -> ()
  return
}

// CHECK: FAIL @write_to_a_read_only_tensor
// CHECK: writes to memory that is read-only
func.func @write_to_a_read_only_tensor() {
  %x = arith.constant 1.0 : f32
  %t = tensor.empty() : tensor<f32>
  %m = bufferization.to_buffer %t read_only : tensor<f32> to memref<f32>
  memref.store %x, %m[] : memref<f32>
  call @use(%x) : (f32) -> ()
  return
}
