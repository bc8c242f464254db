// RUN: env PYTHONPATH=%root/examples/plugin dimopt %s --canonicalize --lower-saturate --load-plugin=saturate | filecheck %s

// CHECK:      %[[TWICE:.+]] = arith.shli %arg0, %c1_i32
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %[[TWICE]], %arg0
// CHECK:      arith.select %overflow, %c-1_i32, %sum
// CHECK-NEXT: return
func.func @main(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %twice = arith.addi %x, %x : i32
  %thrice = saturate.add %twice, %x : i32
  %same = saturate.add %thrice, %zero : i32
  return %same : i32
}
