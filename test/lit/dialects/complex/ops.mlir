// Each op is written as mlir-opt 22 prints it, and must come back unchanged from both forms.
// RUN: grep -v '^//' %s > %t && echo >> %t
// RUN: dimopt %s --mlir-print-local-scope | diff %t -
// RUN: dimopt %s --mlir-print-op-generic | dimopt --mlir-print-local-scope | diff %t -
module {
  func.func @complex(%arg0: f32, %arg1: complex<f32>, %arg2: i32) {
    %0 = complex.add %arg1, %arg1 : complex<f32>
    %1 = complex.sub %arg1, %arg1 : complex<f32>
    %2 = complex.mul %arg1, %arg1 : complex<f32>
    %3 = complex.div %arg1, %arg1 : complex<f32>
    %4 = complex.pow %arg1, %arg1 : complex<f32>
    %5 = complex.atan2 %arg1, %arg1 : complex<f32>
    %6 = complex.eq %arg1, %arg1 : complex<f32>
    %7 = complex.neq %arg1, %arg1 : complex<f32>
    %8 = complex.re %arg1 : complex<f32>
    %9 = complex.im %arg1 : complex<f32>
    %10 = complex.abs %arg1 : complex<f32>
    %11 = complex.angle %arg1 : complex<f32>
    %12 = complex.neg %arg1 : complex<f32>
    %13 = complex.conj %arg1 : complex<f32>
    %14 = complex.sign %arg1 : complex<f32>
    %15 = complex.sqrt %arg1 : complex<f32>
    %16 = complex.rsqrt %arg1 : complex<f32>
    %17 = complex.exp %arg1 : complex<f32>
    %18 = complex.expm1 %arg1 : complex<f32>
    %19 = complex.log %arg1 : complex<f32>
    %20 = complex.log1p %arg1 : complex<f32>
    %21 = complex.sin %arg1 : complex<f32>
    %22 = complex.cos %arg1 : complex<f32>
    %23 = complex.tan %arg1 : complex<f32>
    %24 = complex.tanh %arg1 fastmath<nnan> : complex<f32>
    %25 = complex.powi %arg1, %arg2 : complex<f32>, i32
    %26 = complex.create %arg0, %arg0 : complex<f32>
    %27 = complex.bitcast %arg1 : complex<f32> to i64
    %cst = complex.constant [1.000000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
    return
  }
}
