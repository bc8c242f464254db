// RUN: dimopt %s --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | filecheck %s

// CHECK: func.func @f(%arg0: f32 loc(unknown))
// CHECK-NEXT: arith.negf %arg0 : f32 loc(unknown)
// CHECK-NEXT: return %0 : f32 loc(unknown)
func.func @f(%x: f32 loc("model.py":3:9)) -> f32 {
  %y = arith.negf %x : f32 loc("model.py":4:5)
  return %y : f32
}
