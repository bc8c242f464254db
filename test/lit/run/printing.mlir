// mlir-runner.mlir holds mlir-runner to the same text, spaces included.
// RUN: dimopt-run %s | filecheck %s

func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dF32(memref<2xf32>) attributes {llvm.emit_c_interface}
func.func private @printF64(f64)
func.func private @printI64(i64)
func.func private @printComma()
func.func private @printNewline()

memref.global "private" @cube : memref<2x2x3xf32> = dense<[[[1.0, 2.5, 3.0], [4.0, 5.0, 6.0]], [[7.0, 8.0, 9.0], [1.0e10, 1.0e-5, -0.0]]]>
memref.global "private" @single : memref<f32> = dense<0.1>
memref.global "private" @pair : memref<2xf32> = dense<[0x7F800000, 0x7FC00000]>
memref.global "private" @roots : memref<2xcomplex<f32>> = dense<[(0.0, 1.0), (0.5, -1.0)]>

func.func @numbers() {
  // CHECK: 0.333333
  // CHECK-NEXT: 1.23457e+08
  // CHECK-NEXT: ( 1.5, -inf )
  // CHECK-NEXT: ( 1, 0 )
  // CHECK-NEXT: -3
  // CHECK-NEXT: 18446744073709551615
  // CHECK-NEXT: ( 7 )
  %third = arith.constant 0.3333333333 : f64
  %large = arith.constant 123456789.0 : f32
  %halves = arith.constant dense<[1.5, 0xFC00]> : vector<2xf16>
  %flags = arith.constant dense<[true, false]> : vector<2xi1>
  %small = arith.constant -3 : i8
  %index = arith.constant -1 : index
  %boxed = arith.constant dense<7> : vector<i32>
  vector.print %third : f64
  vector.print %large : f32
  vector.print %halves : vector<2xf16>
  vector.print %flags : vector<2xi1>
  vector.print %small : i8
  vector.print %index : index
  vector.print %boxed : vector<i32>
  // CHECK-NEXT: {braces} stay: ( -3, -3 )
  vector.print str "{braces} stay: "
  vector.print punctuation <open>
  vector.print %small : i8 punctuation <comma>
  vector.print %small : i8 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print punctuation <newline>
  // CHECK-NEXT: 0.333333, -3
  %wide = arith.extsi %small : i8 to i64
  call @printF64(%third) : (f64) -> ()
  call @printComma() : () -> ()
  call @printI64(%wide) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

func.func @memrefs() {
  // CHECK-NEXT: Unranked Memref base@ = 0x0 rank = 3 offset = 0 sizes = [2, 2, 3] strides = [6, 3, 1] data =
  // CHECK-NEXT: 1, 2.5, 3],
  // CHECK-NEXT: [4, 5, 6]],
  // CHECK-NEXT: 7, 8, 9],
  // CHECK-NEXT: [1e+10, 1e-05, -0]]]
  %cube = memref.get_global @cube : memref<2x2x3xf32>
  %any = memref.cast %cube : memref<2x2x3xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  // CHECK-NEXT: Unranked Memref base@ = 0x0 rank = 2 offset = 6 sizes = [2, 2] strides = [3, 2]{{$}}
  %view = memref.subview %cube[1, 0, 0] [1, 2, 2] [1, 1, 2] : memref<2x2x3xf32> to memref<2x2xf32, strided<[3, 2], offset: 6>>
  %any_view = memref.cast %view : memref<2x2xf32, strided<[3, 2], offset: 6>> to memref<*xf32>
  call @printMemrefShapeF32(%any_view) : (memref<*xf32>) -> ()
  // CHECK-NEXT: rank = 0 offset = 0 sizes = [] strides = [] data =
  // CHECK-NEXT: [0.1]
  %single = memref.get_global @single : memref<f32>
  %any_single = memref.cast %single : memref<f32> to memref<*xf32>
  call @printMemrefF32(%any_single) : (memref<*xf32>) -> ()
  // CHECK-NEXT: {{^}}Memref base@ = 0x0 rank = 1
  // CHECK-NEXT: [inf, nan]
  %pair = memref.get_global @pair : memref<2xf32>
  call @printMemref1dF32(%pair) : (memref<2xf32>) -> ()
  // CHECK: [(0,1), (0.5,-1)]
  %roots = memref.get_global @roots : memref<2xcomplex<f32>>
  %any_roots = memref.cast %roots : memref<2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%any_roots) : (memref<*xcomplex<f32>>) -> ()
  // A slice of a tensor is printed as the view that bufferization makes of it.
  // CHECK-NEXT: rank = 2 offset = 4 sizes = [1, 2] strides = [3, 1] data =
  // CHECK-NEXT: 5, 6]]
  %five = arith.constant 5 : i32
  %six = arith.constant 6 : i32
  %table = tensor.from_elements %six, %six, %six, %six, %five, %six : tensor<2x3xi32>
  %slice = tensor.extract_slice %table[1, 1] [1, 2] [1, 1] : tensor<2x3xi32> to tensor<1x2xi32>
  %any_slice = tensor.cast %slice : tensor<1x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any_slice) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  call @numbers() : () -> ()
  call @memrefs() : () -> ()
  return
}
