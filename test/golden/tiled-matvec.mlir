// dimopt --continuous-tile=target-sizes=6 --canonicalize --cse
func.func @main(%a: tensor<?x8xf32>, %x: tensor<8xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.matvec ins(%a, %x : tensor<?x8xf32>, tensor<8xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
