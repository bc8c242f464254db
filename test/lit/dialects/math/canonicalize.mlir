// RUN: dimopt %s --canonicalize --check-each | filecheck %s

// CHECK-LABEL: func.func @rounding
// CHECK-DAG:   %[[AWAY:.+]] = arith.constant dense<[-3.000000e+00, -0.000000e+00, 2.000000e+00]>
// CHECK-DAG:   %[[EVEN:.+]] = arith.constant dense<[-2.000000e+00, -0.000000e+00, 2.000000e+00]>
// CHECK-DAG:   %[[DOWN:.+]] = arith.constant dense<[-3.000000e+00, -1.000000e+00, 1.000000e+00]>
// CHECK:       return %[[AWAY]], %[[EVEN]], %[[DOWN]]
func.func @rounding() -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %x = arith.constant dense<[-2.5, -0.25, 1.5]> : tensor<3xf32>
  %away = math.round %x : tensor<3xf32>
  %even = math.roundeven %x : tensor<3xf32>
  %down = math.floor %x : tensor<3xf32>
  return %away, %even, %down : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

// A NaN's bits, and the last digits of `exp`, depend on the machine.
// CHECK-LABEL: func.func @only_what_is_exact
// CHECK-DAG:   %[[ROOT:.+]] = arith.constant 1.500000e+00
// CHECK-DAG:   %[[FALSE:.+]] = arith.constant false
// CHECK:       %[[NAN:.+]] = math.sqrt
// CHECK:       %[[EXP:.+]] = math.exp
// CHECK:       return %[[ROOT]], %[[NAN]], %[[EXP]], %[[FALSE]]
func.func @only_what_is_exact() -> (f32, f32, f32, i1) {
  %x = arith.constant -2.25 : f32
  %magnitude = math.absf %x : f32
  %root = math.sqrt %magnitude : f32
  %nan = math.sqrt %x : f32
  %exp = math.exp %x : f32
  %is_inf = math.isinf %x : f32
  return %root, %nan, %exp, %is_inf : f32, f32, f32, i1
}

// CHECK-LABEL: func.func @integers
// CHECK-DAG:   %[[ABS:.+]] = arith.constant dense<[0, 6, -128]>
// CHECK-DAG:   %[[LEADING:.+]] = arith.constant dense<[8, 5, 0]>
// CHECK-DAG:   %[[TRAILING:.+]] = arith.constant dense<[8, 1, 7]>
// CHECK-DAG:   %[[CUBES:.+]] = arith.constant dense<[0, -40, 0]>
// CHECK:       return %[[ABS]], %[[LEADING]], %[[TRAILING]], %[[CUBES]]
func.func @integers() -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %x = arith.constant dense<[0, 6, -128]> : tensor<3xi8>
  %three = arith.constant dense<3> : tensor<3xi8>
  %abs = math.absi %x : tensor<3xi8>
  %leading = math.ctlz %x : tensor<3xi8>
  %trailing = math.cttz %x : tensor<3xi8>
  %cubes = math.ipowi %x, %three : tensor<3xi8>
  return %abs, %leading, %trailing, %cubes : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// CHECK-LABEL: func.func @applied_twice
// CHECK-NEXT:  math.ceil %arg0
// CHECK-NEXT:  return
func.func @applied_twice(%x: f32) -> f32 {
  %once = math.ceil %x : f32
  %twice = math.ceil %once : f32
  return %twice : f32
}
