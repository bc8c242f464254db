// RUN: dimopt %s --print-op-stats 2>&1 >/dev/null | filecheck %s
// RUN: dimopt %s --print-op-stats=json 2>&1 >/dev/null | filecheck %s --check-prefix=JSON
// RUN: not dimopt %s --convert-linalg-to-affine-loops 2>&1 | filecheck %s --check-prefix=UPSTREAM
// RUN: not dimopt %s -p one-shot-bufferize 2>&1 | filecheck %s --check-prefix=UPSTREAM
// RUN: not dimopt %s --lower-afine 2>&1 | filecheck %s --check-prefix=SLIP

// CHECK: Operations encountered:
// CHECK: arith.negf , 2
// CHECK-NEXT: builtin.module , 1
// JSON: "arith.negf" : 2,
// UPSTREAM: looks like an upstream pass, which dimopt does not have; run it with mlir-opt
// SLIP: did you mean '--lower-affine'?
func.func @f(%x: f32) -> f32 {
  %y = arith.negf %x : f32
  %z = arith.negf %y : f32
  return %z : f32
}
