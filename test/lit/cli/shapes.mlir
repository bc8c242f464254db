// RUN: dimopt %s --shapes | filecheck %s
// RUN: dimopt %s --shapes=json | filecheck %s --check-prefix=JSON
// RUN: dimopt %s --assume-dims="dim=s1 multiple-of=8" --shapes | filecheck %s --check-prefix=ASSUMED
// RUN: dimopt %s --specialize-dims=sizes=s1:8 --shapes | filecheck %s --check-prefix=STATIC
// RUN: dimopt %s --optimize-dynamic-dims=sizes=s1:8 --shapes | filecheck %s --check-prefix=TUNED
// RUN: dimopt %s --shapes --function=impossible | filecheck %s --check-prefix=NEVER
// RUN: not dimopt %s --shapes --function=mian 2>&1 | filecheck %s --check-prefix=TYPO
// RUN: not dimopt %s --cse --function=main 2>&1 | filecheck %s --check-prefix=IDLE
// RUN: not dimopt %s --assume-dims="dim=s7 min=1" 2>&1 | filecheck %s --check-prefix=NAME

// CHECK:       @main(1xs1x32, 32x96, 128x96) -> (s1x96)
// CHECK:       Dims
// CHECK-NEXT:    s0  exactly 1                argument 0 axis 0
// CHECK-NEXT:    s1  in [0, 128] (line {{[0-9]+}})  argument 0 axis 1
// CHECK:       Constraints
// CHECK-NEXT:    it runs only with s0 = 1 ('cf.assert' on line {{[0-9]+}})
// CHECK:       Heavy ops, with their shares of the arithmetic at s0 = 1, s1 = 128
// CHECK-NEXT:    100%  matmul s1x96x32, 2 times  12288*s1 operations
// CHECK:       Next
// CHECK-NEXT:    --optimize-dynamic-dims='target=cpu sizes=s1:1..128'
// CHECK:         --specialize-dims=sizes=s0:1,s1:128

// JSON:      "name": "s1",
// JSON-NEXT: "argument": 0,
// JSON-NEXT: "axis": 1,
// JSON-NEXT: "min": 0,
// JSON-NEXT: "max": 128,
// JSON-NEXT: "divisor": 1,
// JSON:      "kind": "matmul",
// JSON:      "count": 2,

// ASSUMED: s1  a multiple of 8 in [0, 128]

// STATIC:     none: all the sizes of its arguments are static
// STATIC:     matmul 8x96x32, 2 times  98304 operations
// STATIC-NOT: Next

// TUNED:      Next
// TUNED-NEXT:   --specialize-dims

// NEVER:     no sizes satisfy the program, so it fails on every input ('arith.addf' on line
// NEVER-NOT: Next

// TYPO: there is no function @mian with a body; did you mean 'main'?
// IDLE: --function is for --shapes and --report
// NAME: has no dim 's7'; it has s0 (argument 0 axis 0), s1 (argument 0 axis 1)
func.func @main(%x: tensor<?x?x32xf32>, %w: tensor<32x96xf32>, %positions: tensor<128x96xf32>) -> tensor<?x96xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %batch = tensor.dim %x, %c0 : tensor<?x?x32xf32>
  %length = tensor.dim %x, %c1 : tensor<?x?x32xf32>
  %is_single = arith.cmpi eq, %batch, %c1 : index
  cf.assert %is_single, "one sequence at a time"
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x?x32xf32> into tensor<?x32xf32>
  %start = tensor.extract_slice %positions[0, 0] [%length, 96] [1, 1] : tensor<128x96xf32> to tensor<?x96xf32>
  %a = linalg.matmul ins(%rows, %w : tensor<?x32xf32>, tensor<32x96xf32>) outs(%start : tensor<?x96xf32>) -> tensor<?x96xf32>
  %b = linalg.matmul ins(%rows, %w : tensor<?x32xf32>, tensor<32x96xf32>) outs(%a : tensor<?x96xf32>) -> tensor<?x96xf32>
  return %b : tensor<?x96xf32>
}

func.func @impossible(%x: tensor<?xf32>, %more: tensor<1xf32>) -> tensor<?xf32> {
  %longer = tensor.concat dim(0) %x, %more : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  %sum = arith.addf %x, %longer : tensor<?xf32>
  return %sum : tensor<?xf32>
}
