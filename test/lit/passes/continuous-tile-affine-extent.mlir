// RUN: dimopt %s --continuous-tile=target-sizes=2 --check-each | filecheck %s

// With an offset in the extent, the chunks cannot be shown to add up to it.
// CHECK-LABEL: func.func @extent_by_affine_apply
// CHECK: scf.for
// CHECK: linalg.add {{.*}} -> tensor<2xi32>
// CHECK: linalg.add {{.*}} -> tensor<1xi32>
// CHECK-NOT: linalg.add
func.func @extent_by_affine_apply(%a: tensor<40xi32>, %n: index) -> tensor<?xi32> {
  %size = affine.apply affine_map<()[s0] -> (s0 - 2)>()[%n]
  %part = tensor.extract_slice %a[2] [%size] [1] : tensor<40xi32> to tensor<?xi32>
  %r = linalg.add ins(%part, %part : tensor<?xi32>, tensor<?xi32>) outs(%part : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
