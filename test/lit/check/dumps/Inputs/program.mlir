memref.global "private" constant @scale : memref<1xi32> = dense_resource<three>

func.func private @scaled(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %global = memref.get_global @scale : memref<1xi32>
  %scale = memref.load %global[%c0] : memref<1xi32>
  %product = arith.muli %x, %scale : i32
  return %product : i32
}

func.func @main(%x: i32) -> i32 {
  %twice = arith.addi %x, %x : i32
  %result = call @scaled(%twice) : (i32) -> i32
  return %result : i32
}

{-# dialect_resources: { builtin: { three: "0x0400000003000000" } } #-}
