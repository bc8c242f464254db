// RUN: dimopt %s --expand-variable-dims --canonicalize --block-dynamic-dims --check-each | filecheck %s
// RUN: dimopt %s --expand-variable-dims --canonicalize --block-dynamic-dims \
// RUN:   | dimopt-run - --input=16x8xf32=1 --input=8xf32=2 --expected_output=48xf32=16

// The cache starts with 16 rows and every store adds 16, so its row count is a multiple of 16.
// The fact travels through `@keys__d0`, and the product with the cache is blocked by it.
// CHECK:       util.global private mutable @keys__d0 = 16 : index
// CHECK-LABEL: @step
// CHECK:       util.global.store %{{.+}}, @keys__d0
// CHECK-LABEL: @scores
// CHECK:       tensor.expand_shape {{.*}} into tensor<?x16x8xf32>
// CHECK:       linalg.generic {{.*}} outs(%{{.+}} : tensor<?x16xf32>)
util.global private mutable @keys : tensor<?x8xf32> = dense<1.0> : tensor<16x8xf32>

util.func public @step(%page: tensor<16x8xf32>) {
  %old = util.global.load @keys : tensor<?x8xf32>
  %grown = tensor.concat dim(0) %old, %page : (tensor<?x8xf32>, tensor<16x8xf32>) -> tensor<?x8xf32>
  util.global.store %grown, @keys : tensor<?x8xf32>
  util.return
}

util.func public @scores(%query: tensor<8xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %keys = util.global.load @keys : tensor<?x8xf32>
  %rows = tensor.dim %keys, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%rows) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %scores = linalg.matvec ins(%keys, %query : tensor<?x8xf32>, tensor<8xf32>)
                          outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  util.return %scores : tensor<?xf32>
}

util.func public @main(%page: tensor<16x8xf32>, %query: tensor<8xf32>) -> tensor<?xf32> {
  util.call @step(%page) : (tensor<16x8xf32>) -> ()
  util.call @step(%page) : (tensor<16x8xf32>) -> ()
  %scores = util.call @scores(%query) : (tensor<8xf32>) -> tensor<?xf32>
  util.return %scores : tensor<?xf32>
}

// One store of unknown size is enough to lose the fact.
// CHECK-LABEL: @double_values
// CHECK:       linalg.add {{.*}} -> tensor<?xf32>
util.global private mutable @values : tensor<?xf32> = dense<1.0> : tensor<16xf32>

util.func public @set_values(%new: tensor<?xf32>) {
  util.global.store %new, @values : tensor<?xf32>
  util.return
}

util.func public @double_values() -> tensor<?xf32> {
  %old = util.global.load @values : tensor<?xf32>
  %new = linalg.add ins(%old, %old : tensor<?xf32>, tensor<?xf32>) outs(%old : tensor<?xf32>) -> tensor<?xf32>
  util.return %new : tensor<?xf32>
}
