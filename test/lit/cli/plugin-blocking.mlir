// RUN: env PYTHONPATH=%S/../../../examples/plugin dimopt %s --load-plugin=saturate --block-dynamic-dims | filecheck %s

// An op of a plug-in is blocked through its own model, with no reshape around it.
// CHECK:      %[[FILLED:.*]] = linalg.fill {{.*}} -> tensor<?x16xf32>
// CHECK-NEXT: %[[CLAMPED:.*]] = saturate.clamp %[[FILLED]] : tensor<?x16xf32>
// CHECK-NEXT: tensor.collapse_shape %[[CLAMPED]]
func.func @main(%n: index, %x: f32) -> tensor<?xf32> {
  %size = util.assume.int %n<umin = 16, umax = 4096, udiv = 16> : index
  %empty = tensor.empty(%size) : tensor<?xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %clamped = saturate.clamp %filled : tensor<?xf32>
  return %clamped : tensor<?xf32>
}
