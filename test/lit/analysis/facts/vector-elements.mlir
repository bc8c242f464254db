// RUN: dimopt %s --int-range-optimizations --block-dynamic-dims | filecheck %s

// A vector that fills a tensor is one element, and has no loops of its own.
// CHECK: linalg.fill ins(%{{.+}} : vector<2xi8>)
func.func @f(%x: vector<2xi8>, %size: index) -> tensor<?xvector<2xi8>> {
  %n = util.assume.int %size<umin = 0, umax = 256, udiv = 16> : index
  %t = tensor.empty(%n) : tensor<?xvector<2xi8>>
  %r = linalg.fill ins(%x : vector<2xi8>) outs(%t : tensor<?xvector<2xi8>>) -> tensor<?xvector<2xi8>>
  return %r : tensor<?xvector<2xi8>>
}
