// mlir-runner.mlir holds mlir-runner to the same lines.
// RUN: dimopt-run %s | filecheck %s --match-full-lines

func.func @show(%x: index) {
  %signed = index.casts %x : index to i64
  vector.print %signed : i64
  return
}

func.func @indices(%a: index, %b: index) {
  // CHECK: -5
  %add = index.add %a, %b
  call @show(%add) : (index) -> ()
  // CHECK-NEXT: -9
  %sub = index.sub %a, %b
  call @show(%sub) : (index) -> ()
  // CHECK-NEXT: -14
  %mul = index.mul %a, %b
  call @show(%mul) : (index) -> ()
  // CHECK-NEXT: -3
  %divs = index.divs %a, %b
  call @show(%divs) : (index) -> ()
  // CHECK-NEXT: 9223372036854775804
  %divu = index.divu %a, %b
  call @show(%divu) : (index) -> ()
  // CHECK-NEXT: -3
  %ceildivs = index.ceildivs %a, %b
  call @show(%ceildivs) : (index) -> ()
  // CHECK-NEXT: 9223372036854775805
  %ceildivu = index.ceildivu %a, %b
  call @show(%ceildivu) : (index) -> ()
  // CHECK-NEXT: -4
  %floordivs = index.floordivs %a, %b
  call @show(%floordivs) : (index) -> ()
  // CHECK-NEXT: -1
  %rems = index.rems %a, %b
  call @show(%rems) : (index) -> ()
  // CHECK-NEXT: 1
  %remu = index.remu %a, %b
  call @show(%remu) : (index) -> ()
  // CHECK-NEXT: 2
  %maxs = index.maxs %a, %b
  call @show(%maxs) : (index) -> ()
  // CHECK-NEXT: -7
  %maxu = index.maxu %a, %b
  call @show(%maxu) : (index) -> ()
  // CHECK-NEXT: -7
  %mins = index.mins %a, %b
  call @show(%mins) : (index) -> ()
  // CHECK-NEXT: 2
  %minu = index.minu %a, %b
  call @show(%minu) : (index) -> ()
  // CHECK-NEXT: -28
  %shl = index.shl %a, %b
  call @show(%shl) : (index) -> ()
  // CHECK-NEXT: -2
  %shrs = index.shrs %a, %b
  call @show(%shrs) : (index) -> ()
  // CHECK-NEXT: 4611686018427387902
  %shru = index.shru %a, %b
  call @show(%shru) : (index) -> ()
  // CHECK-NEXT: 0
  %and = index.and %a, %b
  call @show(%and) : (index) -> ()
  // CHECK-NEXT: -5
  %or = index.or %a, %b
  call @show(%or) : (index) -> ()
  // CHECK-NEXT: -5
  %xor = index.xor %a, %b
  call @show(%xor) : (index) -> ()
  // CHECK-NEXT: 0
  %below = index.cmp ult(%a, %b)
  vector.print %below : i1
  // CHECK-NEXT: 249
  %byte = index.castu %a : index to i8
  %back = index.castu %byte : i8 to index
  vector.print %back : index
  // CHECK-NEXT: 64
  %bits = index.sizeof
  vector.print %bits : index
  // CHECK-NEXT: 1
  %true = index.bool.constant true
  vector.print %true : i1
  return
}

func.func @show_complex(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  vector.print %re : f64 punctuation <comma>
  vector.print %im : f64
  return
}

func.func @complex_numbers(%z: complex<f64>, %w: complex<f64>) {
  // CHECK-NEXT: 3.5, 3
  %add = complex.add %z, %w : complex<f64>
  call @show_complex(%add) : (complex<f64>) -> ()
  // CHECK-NEXT: 2.5, 5
  %sub = complex.sub %z, %w : complex<f64>
  call @show_complex(%sub) : (complex<f64>) -> ()
  // CHECK-NEXT: 5.5, -1
  %mul = complex.mul %z, %w : complex<f64>
  call @show_complex(%mul) : (complex<f64>) -> ()
  // CHECK-NEXT: -2, 4
  %div = complex.div %z, %w : complex<f64>
  call @show_complex(%div) : (complex<f64>) -> ()
  // CHECK-NEXT: 2.33048, -5.1492
  %pow = complex.pow %z, %w : complex<f64>
  call @show_complex(%pow) : (complex<f64>) -> ()
  // CHECK-NEXT: 1.67454, 0.200587
  %atan2 = complex.atan2 %z, %w : complex<f64>
  call @show_complex(%atan2) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.5, 1
  %neg = complex.neg %w : complex<f64>
  call @show_complex(%neg) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.5, 1
  %conj = complex.conj %w : complex<f64>
  call @show_complex(%conj) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.447214, -0.894427
  %sign = complex.sign %w : complex<f64>
  call @show_complex(%sign) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.899454, -0.555893
  %sqrt = complex.sqrt %w : complex<f64>
  call @show_complex(%sqrt) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.804496, 0.497206
  %rsqrt = complex.rsqrt %w : complex<f64>
  call @show_complex(%rsqrt) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.890808, -1.38735
  %exp = complex.exp %w : complex<f64>
  call @show_complex(%exp) : (complex<f64>) -> ()
  // CHECK-NEXT: -0.109192, -1.38735
  %expm1 = complex.expm1 %w : complex<f64>
  call @show_complex(%expm1) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.111572, -1.10715
  %log = complex.log %w : complex<f64>
  call @show_complex(%log) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.589327, -0.588003
  %log1p = complex.log1p %w : complex<f64>
  call @show_complex(%log1p) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.739792, -1.03134
  %sin = complex.sin %w : complex<f64>
  call @show_complex(%sin) : (complex<f64>) -> ()
  // CHECK-NEXT: 1.35418, 0.563421
  %cos = complex.cos %w : complex<f64>
  call @show_complex(%cos) : (complex<f64>) -> ()
  // CHECK-NEXT: 0.195577, -0.842966
  %tan = complex.tan %w : complex<f64>
  call @show_complex(%tan) : (complex<f64>) -> ()
  // CHECK-NEXT: 1.04283, -0.806877
  %tanh = complex.tanh %w : complex<f64>
  call @show_complex(%tanh) : (complex<f64>) -> ()
  // CHECK-NEXT: -7, 24
  %two = arith.constant 2 : i32
  %square = complex.powi %z, %two : complex<f64>, i32
  call @show_complex(%square) : (complex<f64>) -> ()
  // CHECK-NEXT: 5, 0.927295
  %abs = complex.abs %z : complex<f64>
  %angle = complex.angle %z : complex<f64>
  %polar = complex.create %abs, %angle : complex<f64>
  call @show_complex(%polar) : (complex<f64>) -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 1
  %same = complex.eq %z, %w : complex<f64>
  %other = complex.neq %z, %w : complex<f64>
  vector.print %same : i1
  vector.print %other : i1
  return
}

func.func @main() {
  %a = index.constant -7
  %b = index.constant 2
  call @indices(%a, %b) : (index, index) -> ()
  %z = complex.constant [3.0, 4.0] : complex<f64>
  %w = complex.constant [0.5, -1.0] : complex<f64>
  call @complex_numbers(%z, %w) : (complex<f64>, complex<f64>) -> ()
  return
}
