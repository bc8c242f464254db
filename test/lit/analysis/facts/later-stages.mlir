// RUN: dimopt %s --print-dim-facts | filecheck %s

// The sizes that the ops after linalg list, or take over from an operand.

// CHECK:         "argument 0 axis 0: a multiple of 16 in [16, 64]"
// CHECK-COUNT-6: dimopt.facts = ["axis 0: a multiple of 16 in [16, 64]"]
util.func @f(%t: tensor<?xf32>, %size: index, %x: f32) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %n = util.assume.int %size<umin = 16, umax = 64, udiv = 16> : index
  %splat = flow.tensor.splat %x : tensor<?xf32>{%n}
  %made = flow.dispatch @e::@k(%t) : (tensor<?xf32>{%n}) -> tensor<?xf32>{%n}
  %buffer = bufferization.to_buffer %made : tensor<?xf32> to memref<?xf32>
  %back = bufferization.to_tensor %buffer : memref<?xf32> to tensor<?xf32>
  %set = iree_encoding.set_encoding %splat : tensor<?xf32> -> tensor<?xf32, #iree_encoding.identity>
  %plain = iree_encoding.unset_encoding %set : tensor<?xf32, #iree_encoding.identity> -> tensor<?xf32>{%n}
  util.return %plain, %back, %t : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}
