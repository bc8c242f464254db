// RUN: dimopt %s --canonicalize --mlir-print-local-scope --check-each | filecheck %s

// CHECK-LABEL: func.func @static_size_and_rank
// CHECK-DAG:   %[[FOUR:.+]] = arith.constant 4
// CHECK-DAG:   %[[TWO:.+]] = arith.constant 2
// CHECK:       return %[[FOUR]], %[[TWO]]
func.func @static_size_and_rank(%t: tensor<?x4xf32>) -> (index, index) {
  %c1 = arith.constant 1 : index
  %any = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %size = tensor.dim %any, %c1 : tensor<*xf32>
  %rank = tensor.rank %any : tensor<*xf32>
  return %size, %rank : index, index
}

// CHECK-LABEL: func.func @through_producers
// CHECK-NEXT:  return %arg0
func.func @through_producers(%n: index, %x: f32) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = tensor.empty(%n) : tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %changed = tensor.insert %x into %filled[%c0] : tensor<?xf32>
  %size = tensor.dim %changed, %c0 : tensor<?xf32>
  %wide = tensor.splat %x[%size] : tensor<2x2x?xf32>
  %row = tensor.extract_slice %wide[1, 0, 0] [1, 2, %size] [1, 1, 1] : tensor<2x2x?xf32> to tensor<2x?xf32>
  %bits = tensor.bitcast %row : tensor<2x?xf32> to tensor<2x?xi32>
  %last = tensor.dim %bits, %c1 : tensor<2x?xi32>
  return %last : index
}

// CHECK-LABEL: func.func @computed_sizes
// CHECK:       affine.apply affine_map<()[s0] -> (s0 * 4)>
// CHECK:       affine.apply affine_map<()[s0] -> (s0 + 3)>
// CHECK:       affine.apply affine_map<()[s0] -> (s0 + 5)>
// CHECK-NEXT:  return
func.func @computed_sizes(%t: tensor<?x4xf32>, %u: tensor<5x4xf32>, %x: f32) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %a = tensor.dim %flat, %c0 : tensor<?xf32>
  %padded = tensor.pad %t low[1, 0] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x4xf32> to tensor<?x4xf32>
  %b = tensor.dim %padded, %c0 : tensor<?x4xf32>
  %joined = tensor.concat dim(0) %t, %u : (tensor<?x4xf32>, tensor<5x4xf32>) -> tensor<?x4xf32>
  %c = tensor.dim %joined, %c0 : tensor<?x4xf32>
  return %a, %b, %c : index, index, index
}

// CHECK-LABEL: func.func @size_from_a_shape_tensor
// CHECK-NEXT:  %[[SIZE:.+]] = arith.constant 3 : index
// CHECK-NEXT:  return %[[SIZE]]
func.func @size_from_a_shape_tensor(%t: tensor<6xf32>) -> index {
  %c1 = arith.constant 1 : index
  %shape = arith.constant dense<[2, 3]> : tensor<2xi32>
  %r = tensor.reshape %t(%shape) : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %size = tensor.dim %r, %c1 : tensor<?x?xf32>
  return %size : index
}

// CHECK-LABEL: func.func @cast_chains
// CHECK:       %[[NARROW:.+]] = tensor.cast %arg0 : tensor<?x?xf32> to tensor<4x?xf32>
// CHECK:       %[[KEPT:.+]] = tensor.cast %[[NARROW]]
// CHECK:       return %arg0, %[[KEPT]], %arg0
func.func @cast_chains(%t: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %any = tensor.cast %t : tensor<?x?xf32> to tensor<*xf32>
  %back = tensor.cast %any : tensor<*xf32> to tensor<?x?xf32>
  %narrow = tensor.cast %t : tensor<?x?xf32> to tensor<4x?xf32>
  %kept = tensor.cast %narrow : tensor<4x?xf32> to tensor<?x?xf32>
  %bits = tensor.bitcast %t : tensor<?x?xf32> to tensor<?x?xi32>
  %floats = tensor.bitcast %bits : tensor<?x?xi32> to tensor<?x?xf32>
  return %back, %kept, %floats : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: func.func @constant_sizes
// CHECK:       %[[EMPTY:.+]] = tensor.empty(%arg0) : tensor<4x?xf32>
// CHECK:       tensor.cast %[[EMPTY]] : tensor<4x?xf32> to tensor<?x?xf32>
// CHECK:       tensor.splat %arg1 : tensor<4xf32>
// CHECK:       } : tensor<4xindex>
func.func @constant_sizes(%n: index, %x: f32) -> (tensor<?x?xf32>, tensor<?xf32>, tensor<?xindex>) {
  %c4 = arith.constant 4 : index
  %empty = tensor.empty(%c4, %n) : tensor<?x?xf32>
  %splat = tensor.splat %x[%c4] : tensor<?xf32>
  %iota = tensor.generate %c4 {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return %empty, %splat, %iota : tensor<?x?xf32>, tensor<?xf32>, tensor<?xindex>
}

// CHECK-LABEL: func.func @pads
// CHECK:       tensor.pad %arg0 low[2] high[1]
// CHECK:       } : tensor<4xf32> to tensor<7xf32>
// CHECK-NEXT:  %[[MARKED:.+]] = tensor.pad %arg0 nofold
// CHECK:       return %padded, %arg0, %[[MARKED]]
func.func @pads(%t: tensor<4xf32>, %x: f32) -> (tensor<7xf32>, tensor<4xf32>, tensor<4xf32>) {
  %c2 = arith.constant 2 : index
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %padded = tensor.pad %vague low[%c2] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %sharp = tensor.cast %padded : tensor<?xf32> to tensor<7xf32>
  %same = tensor.pad %t low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  %marked = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %sharp, %same, %marked : tensor<7xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @concats
// CHECK:       tensor.concat dim(0) %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
// CHECK:       return %{{.+}}, %arg0
func.func @concats(%t: tensor<4xf32>, %none: tensor<0xf32>) -> (tensor<?xf32>, tensor<4xf32>) {
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %twice = tensor.concat dim(0) %vague, %none, %t : (tensor<?xf32>, tensor<0xf32>, tensor<4xf32>) -> tensor<?xf32>
  %once = tensor.concat dim(0) %none, %t : (tensor<0xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %twice, %once : tensor<?xf32>, tensor<4xf32>
}
