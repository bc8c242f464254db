// RUN: dimopt %s --print-dim-facts | filecheck %s

// CHECK-LABEL: @through_small_tensors
// CHECK:       tensor.empty{{.*}}"axis 0: a multiple of 16 in [0, 4080]"
// CHECK:       tensor.reshape{{.*}}"axis 0: a multiple of 16 in [0, 4080]"
func.func @through_small_tensors(%blocks: i8, %x: tensor<?x1xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %sixteen = arith.constant dense<16> : tensor<1xi32>
  %wide = arith.extui %blocks : i8 to i32
  %boxed = tensor.from_elements %wide : tensor<1xi32>
  %shape = arith.muli %boxed, %sixteen : tensor<1xi32>
  %element = tensor.extract %shape[%c0] : tensor<1xi32>
  %size = arith.index_cast %element : i32 to index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %flat = tensor.reshape %x(%shape) : (tensor<?x1xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %empty, %flat : tensor<?xf32>, tensor<?xf32>
}

// The first quotient is exact. The second is not, as an arbitrary integer's products may wrap.
// CHECK-LABEL: @common_factor
// CHECK:       tensor.empty{{.*}}"axis 0: exactly 2", "axis 1: in [0, {{[0-9]+}}]"
func.func @common_factor(%x: tensor<?x32xf32>, %any: index) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %n = tensor.dim %x, %c0 : tensor<?x32xf32>
  %a = arith.muli %n, %c32 : index
  %b = arith.muli %n, %c16 : index
  %exact = arith.divui %a, %b : index
  %c = arith.muli %any, %c32 : index
  %d = arith.muli %any, %c16 : index
  %wrapped = arith.divui %c, %d : index
  %empty = tensor.empty(%exact, %wrapped) : tensor<?x?xf32>
  return %empty : tensor<?x?xf32>
}
