// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func @index(%arg0: index, %arg1: i32) {
    %0 = index.add %arg0, %arg0
    %1 = index.sub %arg0, %arg0
    %2 = index.mul %arg0, %arg0
    %3 = index.divs %arg0, %arg0
    %4 = index.divu %arg0, %arg0
    %5 = index.ceildivs %arg0, %arg0
    %6 = index.ceildivu %arg0, %arg0
    %7 = index.floordivs %arg0, %arg0
    %8 = index.rems %arg0, %arg0
    %9 = index.remu %arg0, %arg0
    %10 = index.maxs %arg0, %arg0
    %11 = index.maxu %arg0, %arg0
    %12 = index.mins %arg0, %arg0
    %13 = index.minu %arg0, %arg0
    %14 = index.shl %arg0, %arg0
    %15 = index.shrs %arg0, %arg0
    %16 = index.shru %arg0, %arg0
    %17 = index.and %arg0, %arg0
    %18 = index.or %arg0, %arg0
    %19 = index.xor %arg0, %arg0
    %20 = index.cmp slt(%arg0, %arg0)
    %21 = index.casts %arg0 : index to si32
    %22 = index.castu %arg1 : i32 to index
    %23 = index.sizeof
    %idx-3 = index.constant -3
    %true = index.bool.constant true
    return
  }
}
