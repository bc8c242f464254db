// A program in the style of upstream's integration tests: it takes nothing, and prints.
func.func private @printMemrefF32(memref<*xf32>)

memref.global "private" @table : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1.0 : f32
  %table = memref.get_global @table : memref<2x3xf32>
  %tail = vector.transfer_read %table[%c1, %c1], %pad : memref<2x3xf32>, vector<[4]xf32>
  vector.print %tail : vector<[4]xf32>
  %unranked = memref.cast %table : memref<2x3xf32> to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  return
}
