// RUN: dimopt %s --version-dynamic-dims='sizes=s0:1,s1:20..32' --canonicalize --check-each | filecheck %s

// The weight is transposed once, ahead of the versions.
// CHECK:      linalg.transpose
// CHECK:      arith.cmpi eq, %dim, %c1
// CHECK-NEXT: arith.cmpi sge, %dim_{{.}}, %c20
// CHECK-NEXT: arith.cmpi sle, %dim_{{.}}, %c24
// CHECK:      scf.if
// CHECK-NOT:  linalg.transpose
// CHECK:        linalg.matmul {{.*}} -> tensor<24x2xf32>
// CHECK:      } else {
// CHECK:        linalg.matmul {{.*}} -> tensor<32x2xf32>
// CHECK:      } else {
// CHECK-NOT:    tensor.pad
// CHECK:        linalg.matmul {{.*}} -> tensor<?x2xf32>

// DEFINE: %{ladder} = dimopt %s --explain -o /dev/null --version-dynamic-dims

// By default the batch is 1. What would grow by over half, such as 9 or 10, has no version.
// RUN: %{ladder}=largest=64 2>&1 | filecheck %s --check-prefix=DEFAULT
// DEFAULT: s0 has static versions for 1
// DEFAULT: s1 has static versions for 6..8, 11..16, 17..24, 25..32, 33..40, 41..48, 49..56, 57..64
// DEFAULT: made 8 static versions for s0 = 1 and s1 from 6 to 64, and a general one for all other sizes

// A ladder gets coarser to keep to the limit, and then loses its smallest steps.
// RUN: %{ladder}='sizes=s1:1..256 max-versions=10' 2>&1 | filecheck %s --check-prefix=COARSE
// COARSE: s1 has static versions for 6..8, 11..16, 17..24, 25..32, 33..48, 49..64, 65..96, 97..128, 129..192, 193..256
// RUN: %{ladder}='sizes=s1:5,1..256 max-versions=3' 2>&1 | filecheck %s --check-prefix=FEW
// FEW: s1 has static versions for 5, 86..128, 171..256

// A short dim is not aligned, and a listed size is not padded.
// RUN: %{ladder}='sizes=s0:1..3,s1:0,7' 2>&1 | filecheck %s --check-prefix=LISTS
// LISTS: made 6 static versions for s0 = 1, 2, 3 and s1 = 0, 7,

// RUN: not %{ladder}='sizes=s0:1,2,3 max-versions=2' 2>&1 | filecheck %s --check-prefix=MANY
// MANY: error: 'func.func' op would need 3 versions for these sizes, but max-versions is 2
// RUN: not %{ladder}=sizes=s2:4 2>&1 | filecheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: 'func.func' op has no dim 's2'; it has s0 (argument 0 axis 0), s1 (argument 0 axis 1)

func.func @main(%x: tensor<?x?x3xf32>) -> tensor<?x2xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %flat = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x?x3xf32> into tensor<?x3xf32>
  %stored = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %blank = tensor.empty() : tensor<3x2xf32>
  %weight = linalg.transpose ins(%stored : tensor<2x3xf32>) outs(%blank : tensor<3x2xf32>) permutation = [1, 0]
  %rows = tensor.dim %flat, %c0 : tensor<?x3xf32>
  %empty = tensor.empty(%rows) : tensor<?x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x2xf32>) -> tensor<?x2xf32>
  %r = linalg.matmul ins(%flat, %weight : tensor<?x3xf32>, tensor<3x2xf32>) outs(%zeros : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
