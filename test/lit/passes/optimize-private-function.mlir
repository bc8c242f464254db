// A private function that is asked for by name is optimized where it stands, and is not inlined away.
// RUN: dimopt %s --optimize-dynamic-dims=function=layer --check-each | filecheck %s

// CHECK: func.func private @layer({{.*}} attributes {dimopt.optimized}
// CHECK: call @layer
func.func private @activation(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = math.exp %x : tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func private @layer(%x: tensor<?xf32>) -> tensor<?xf32> {
  %sum = linalg.add ins(%x, %x : tensor<?xf32>, tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  %y = call @activation(%sum) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = call @layer(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
