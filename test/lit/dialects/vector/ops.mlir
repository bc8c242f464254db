// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func @elements(%arg0: vector<4x4xf32>, %arg1: vector<4xf32>, %arg2: f32, %arg3: index, %arg4: vector<[4]xf32>) {
    %0 = vector.extract %arg0[%arg3, 1] : f32 from vector<4x4xf32>
    %1 = vector.extract %arg0[-1] : vector<4xf32> from vector<4x4xf32>
    %2 = vector.insert %arg1, %arg0 [%arg3] : vector<4xf32> into vector<4x4xf32>
    %3 = vector.extract_strided_slice %arg0 {offsets = [1], sizes = [2], strides = [1]} : vector<4x4xf32> to vector<2x4xf32>
    %4 = vector.insert_strided_slice %arg1, %arg0 {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<4x4xf32>
    %5 = vector.scalable.extract %arg4[4] : vector<4xf32> from vector<[4]xf32>
    %6 = vector.scalable.insert %arg1, %arg4[0] : vector<4xf32> into vector<[4]xf32>
    %7 = vector.from_elements %arg2, %arg2 : vector<1x2xf32>
    %8:4 = vector.to_elements %arg1 : vector<4xf32>
    %9 = vector.step : vector<[2]xindex>
    %vscale = vector.vscale
    return
  }
  func.func @reshapes(%arg0: vector<4x4xf32>, %arg1: vector<4xf32>) {
    %0 = vector.broadcast %arg1 : vector<4xf32> to vector<[2]x4xf32>
    %1 = vector.shape_cast %arg0 : vector<4x4xf32> to vector<2x8xf32>
    %2 = vector.bitcast %arg1 : vector<4xf32> to vector<16xi8>
    %3 = vector.transpose %arg0, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
    %4 = vector.shuffle %arg1, %arg1 [0, 7, -1] : vector<4xf32>, vector<4xf32>
    %5 = vector.interleave %arg1, %arg1 : vector<4xf32> -> vector<8xf32>
    %res1, %res2 = vector.deinterleave %arg1 : vector<4xf32> -> vector<2xf32>
    %alloca = memref.alloca() : memref<2x3xf32>
    %6 = vector.type_cast %alloca : memref<2x3xf32> to memref<vector<2x3xf32>>
    return
  }
  func.func @reductions(%arg0: vector<4x4xf32>, %arg1: vector<4xf32>, %arg2: f32) {
    %0 = vector.fma %arg1, %arg1, %arg1 : vector<4xf32>
    %1 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg1, %arg1, %arg2 {note} : vector<4xf32>, vector<4xf32> into f32
    %2 = vector.outerproduct %arg1, %arg1, %arg0 {kind = #vector.kind<maxnumf>} : vector<4xf32>, vector<4xf32>
    %3 = vector.outerproduct %arg1, %arg2 : vector<4xf32>, f32
    %4 = vector.reduction <add>, %arg1, %arg2 fastmath<nnan> : vector<4xf32> into f32
    %5 = vector.multi_reduction <mul>, %arg0, %arg1 [0] : vector<4x4xf32> to vector<4xf32>
    %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = true, reduction_dim = 0 : i64} : vector<4x4xf32>, vector<4xf32>
    return
  }
  func.func @memory(%arg0: vector<4xf32>, %arg1: f32, %arg2: index, %arg3: memref<?x?xf32>, %arg4: tensor<?xf32>, %arg5: vector<4xi1>, %arg6: vector<4xi32>) {
    %0 = vector.transfer_read %arg3[%arg2, %arg2], %arg1, %arg5 : memref<?x?xf32>, vector<4xf32>
    %1 = vector.transfer_read %arg3[%arg2, %arg2], %arg1 {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (0, d0)>} : memref<?x?xf32>, vector<2x4xf32>
    %2 = vector.transfer_write %arg0, %arg4[%arg2] {in_bounds = [true]} : vector<4xf32>, tensor<?xf32>
    vector.transfer_write %arg0, %arg3[%arg2, %arg2], %arg5 : vector<4xf32>, memref<?x?xf32>
    %3 = vector.load %arg3[%arg2, %arg2] {alignment = 8 : i64, nontemporal = true} : memref<?x?xf32>, vector<4xf32>
    vector.store %arg0, %arg3[%arg2, %arg2] : memref<?x?xf32>, vector<4xf32>
    %4 = vector.maskedload %arg3[%arg2, %arg2], %arg5, %arg0 {alignment = 8 : i64} : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg3[%arg2, %arg2], %arg5, %arg0 : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
    %5 = vector.expandload %arg3[%arg2, %arg2], %arg5, %arg0 : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.compressstore %arg3[%arg2, %arg2], %arg5, %arg0 : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
    %6 = vector.gather %arg4[%arg2] [%arg6], %arg5, %arg0 : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %7 = vector.scatter %arg4[%arg2] [%arg6], %arg5, %arg0 : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
    return
  }
  func.func @masks(%arg0: vector<4xf32>, %arg1: f32, %arg2: index, %arg3: tensor<?xf32>, %arg4: vector<4xi1>) {
    %0 = vector.create_mask %arg2, %arg2 : vector<[4]x2xi1>
    %1 = vector.constant_mask [1, 2] : vector<4x4xi1>
    %2 = vector.mask %arg4, %arg0 { vector.transfer_read %arg3[%arg2], %arg1 : tensor<?xf32>, vector<4xf32> } {note} : vector<4xi1> -> vector<4xf32>
    %3 = vector.mask %arg4 { vector.yield %arg0 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    vector.mask %arg4 { vector.yield } : vector<4xi1>
    return
  }
  func.func @printing(%arg0: vector<4xf32>) {
    vector.print %arg0 : vector<4xf32> punctuation <comma>
    vector.print str "done\0A"
    vector.print
    return
  }
}
