// mlir-runner.mlir holds mlir-runner to the same lines.
// RUN: dimopt-run %s | filecheck %s --match-full-lines
// RUN: dimopt-run %s --ordered | filecheck %s --match-full-lines

func.func @elements() {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  // CHECK: ( 4, 5, 6 )
  %row = vector.extract %m[1] : vector<3xi32> from vector<2x3xi32>
  vector.print %row : vector<3xi32>
  // CHECK-NEXT: 2
  %one = vector.extract %m[0, %c1] : i32 from vector<2x3xi32>
  vector.print %one : i32
  // CHECK-NEXT: ( ( 1, 2, 3 ), ( 4, 7, 6 ) )
  %put = vector.insert %seven, %m[1, %c1] : i32 into vector<2x3xi32>
  vector.print %put : vector<2x3xi32>
  // CHECK-NEXT: ( ( 2, 3 ), ( 5, 6 ) )
  %part = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
  vector.print %part : vector<2x2xi32>
  // CHECK-NEXT: ( ( 1, 2, 3 ), ( 4, 7, 2 ) )
  %pair = vector.from_elements %seven, %one : vector<2xi32>
  %patched = vector.insert_strided_slice %pair, %m {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  vector.print %patched : vector<2x3xi32>
  // CHECK-NEXT: 5
  %each:4 = vector.to_elements %part : vector<2x2xi32>
  vector.print %each#2 : i32
  // CHECK-NEXT: ( 0, 1, 2 )
  %step = vector.step : vector<3xindex>
  vector.print %step : vector<3xindex>
  return
}

func.func @reshapes() {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %column = arith.constant dense<[[1], [2]]> : vector<2x1xi32>
  // CHECK-NEXT: ( ( ( 1, 1 ), ( 2, 2 ) ) )
  %wide = vector.broadcast %column : vector<2x1xi32> to vector<1x2x2xi32>
  vector.print %wide : vector<1x2x2xi32>
  // CHECK-NEXT: ( ( ( 1, 4 ) ), ( ( 2, 5 ) ), ( ( 3, 6 ) ) )
  %cube = vector.shape_cast %m : vector<2x3xi32> to vector<1x2x3xi32>
  %turned = vector.transpose %cube, [2, 0, 1] : vector<1x2x3xi32> to vector<3x1x2xi32>
  vector.print %turned : vector<3x1x2xi32>
  // CHECK-NEXT: ( 2, 6, 1 )
  %flat = vector.shape_cast %m : vector<2x3xi32> to vector<6xi32>
  %even, %odd = vector.deinterleave %flat : vector<6xi32> -> vector<3xi32>
  %picked = vector.shuffle %even, %odd [3, 5, 0] : vector<3xi32>, vector<3xi32>
  vector.print %picked : vector<3xi32>
  // CHECK-NEXT: ( 2, 1, 4, 3, 6, 5 )
  %swapped = vector.interleave %odd, %even : vector<3xi32> -> vector<6xi32>
  vector.print %swapped : vector<6xi32>
  // CHECK-NEXT: ( 1, 2, -1, -8 )
  %bytes = arith.constant dense<[33, -113]> : vector<2xi8>
  %nibbles = vector.bitcast %bytes : vector<2xi8> to vector<4xi4>
  vector.print %nibbles : vector<4xi4>
  return
}

#matmul = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (j, i)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @reductions() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %half = arith.constant 0.5 : f32
  %v = arith.constant dense<[1.0, -2.0, 4.0]> : vector<3xf32>
  %a = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : vector<2x3xf32>
  %b = arith.constant dense<[[1.0, 0.0, 1.0], [0.0, 2.0, 0.0]]> : vector<2x3xf32>
  %acc = arith.constant dense<[[100.0, 200.0], [300.0, 400.0]]> : vector<2x2xf32>
  // CHECK-NEXT: ( ( 104, 210 ), ( 304, 410 ) )
  %product = vector.contract #matmul %a, %b, %acc : vector<2x3xf32>, vector<2x3xf32> into vector<2x2xf32>
  vector.print %product : vector<2x2xf32>
  // The order of the sum shows: the ones are lost before the large terms cancel.
  // CHECK-NEXT: 0
  %uneven = arith.constant dense<[1.0e8, 1.0, 1.0, -1.0e8]> : vector<4xf32>
  %sum = vector.reduction <add>, %uneven : vector<4xf32> into f32
  vector.print %sum : f32
  // CHECK-NEXT: -4
  %times = vector.reduction <mul>, %v, %half : vector<3xf32> into f32
  vector.print %times : f32
  // CHECK-NEXT: 1
  %first_two = vector.create_mask %c2 : vector<3xi1>
  %most = vector.mask %first_two { vector.reduction <maximumf>, %v, %half : vector<3xf32> into f32 } : vector<3xi1> -> f32
  vector.print %most : f32
  // CHECK-NEXT: 3
  // CHECK-NEXT: -1
  // CHECK-NEXT: -7
  %n = arith.constant dense<[3, -1, 5]> : vector<3xi8>
  %least_unsigned = vector.reduction <minui>, %n : vector<3xi8> into i8
  %least = vector.reduction <minsi>, %n : vector<3xi8> into i8
  %parity = vector.reduction <xor>, %n : vector<3xi8> into i8
  vector.print %least_unsigned : i8
  vector.print %least : i8
  vector.print %parity : i8
  // CHECK-NEXT: ( 6, 5, 13 )
  %columns = vector.multi_reduction <add>, %a, %v [0] : vector<2x3xf32> to vector<3xf32>
  vector.print %columns : vector<3xf32>
  // CHECK-NEXT: ( ( 2, 0, 7 ), ( 6, 1, 14 ) )
  %two = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  %outer = vector.outerproduct %two, %v, %a : vector<2xf32>, vector<3xf32>
  vector.print %outer : vector<2x3xf32>
  // CHECK-NEXT: ( 2, 2, 20 )
  %fused = vector.fma %v, %v, %v : vector<3xf32>
  vector.print %fused : vector<3xf32>
  return
}

func.func @transfers() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %buffer = memref.alloca() : memref<2x3xi32>
  vector.transfer_write %m, %buffer[%c0, %c0] {in_bounds = [true, true]} : vector<2x3xi32>, memref<2x3xi32>
  // CHECK-NEXT: ( ( 5, 6, -1 ), ( -1, -1, -1 ) )
  %padded = vector.transfer_read %buffer[%c1, %c1], %pad : memref<2x3xi32>, vector<2x3xi32>
  vector.print %padded : vector<2x3xi32>
  // The mask is in the order of the memref's axes, not of the vector's.
  // CHECK-NEXT: ( ( 1, -1 ), ( 2, -1 ), ( -1, -1 ) )
  %corner = vector.create_mask %c1, %c2 : vector<2x3xi1>
  %turned = vector.transfer_read %buffer[%c0, %c0], %pad, %corner {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x3xi32>, vector<3x2xi32>
  vector.print %turned : vector<3x2xi32>
  // CHECK-NEXT: ( ( 3, 3 ), ( 6, 6 ), ( -1, -1 ) )
  %repeated = vector.transfer_read %buffer[%c0, %c2], %pad {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<2x3xi32>, vector<3x2xi32>
  vector.print %repeated : vector<3x2xi32>
  // CHECK-NEXT: ( ( 1, 3, 6 ), ( 4, 5, 6 ) )
  %top = vector.constant_mask [1, 3] : vector<2x3xi1>
  vector.mask %top { vector.transfer_write %repeated, %buffer[%c0, %c1] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi32>, memref<2x3xi32> } : vector<2x3xi1>
  %after = vector.transfer_read %buffer[%c0, %c0], %pad : memref<2x3xi32>, vector<2x3xi32>
  vector.print %after : vector<2x3xi32>
  // CHECK-NEXT: ( 4, 5, 6 )
  %whole = memref.alloca() : memref<vector<2x3xi32>>
  memref.store %m, %whole[] : memref<vector<2x3xi32>>
  %rows = vector.type_cast %whole : memref<vector<2x3xi32>> to memref<2xvector<3xi32>>
  %row = memref.load %rows[%c1] : memref<2xvector<3xi32>>
  vector.print %row : vector<3xi32>
  return
}

func.func @loads_and_stores() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %six = arith.constant dense<[10, 11, 12, 13, 14, 15]> : vector<6xi32>
  %others = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %offsets = arith.constant dense<[4, 99, -1, 99]> : vector<4xi32>
  %buffer = memref.alloca() : memref<6xi32>
  vector.store %six, %buffer[%c0] : memref<6xi32>, vector<6xi32>
  // CHECK-NEXT: ( 13, -2, 15, -4 )
  %masked = vector.maskedload %buffer[%c3], %mask, %others : memref<6xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %masked : vector<4xi32>
  // CHECK-NEXT: ( 13, -2, 14, -4 )
  %expanded = vector.expandload %buffer[%c3], %mask, %others : memref<6xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %expanded : vector<4xi32>
  // CHECK-NEXT: ( 15, -2, 10, -4 )
  %gathered = vector.gather %buffer[%c1][%offsets], %mask, %others : memref<6xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %gathered : vector<4xi32>
  // CHECK-NEXT: ( -3, 15, 10, 13, 14, 13 )
  vector.maskedstore %buffer[%c3], %mask, %expanded : memref<6xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %buffer[%c1], %mask, %gathered : memref<6xi32>, vector<4xi1>, vector<4xi32>
  %spread = arith.constant dense<[13, 0, -3, 0]> : vector<4xi32>
  vector.scatter %buffer[%c1][%offsets], %mask, %spread : memref<6xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  %after = affine.vector_load %buffer[0] : memref<6xi32>, vector<6xi32>
  vector.print %after : vector<6xi32>
  // CHECK-NEXT: ( -3, -1, -2, -3, -4, 13 )
  affine.vector_store %others, %buffer[%c0 + 1] : memref<6xi32>, vector<4xi32>
  affine.prefetch %buffer[%c0 + 64], read, locality<3>, data : memref<6xi32>
  %last = vector.load %buffer[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %last : vector<6xi32>
  return
}

func.func @main() {
  call @elements() : () -> ()
  call @reshapes() : () -> ()
  call @reductions() : () -> ()
  call @transfers() : () -> ()
  call @loads_and_stores() : () -> ()
  return
}
