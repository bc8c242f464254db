// RUN: dimopt %s --expand-variable-dims --check-each | filecheck %s

// The size of this initial value is only known once it has been loaded.
// CHECK:      util.global private @weights__d0 : index
// CHECK-NEXT: util.initializer {
// CHECK-NEXT:   %weights = util.global.load @weights
// CHECK:        %[[SIZE:.+]] = tensor.dim %weights
// CHECK-NEXT:   util.global.store %[[SIZE]], @weights__d0
util.global private @weights = #flow.parameter.named<"model"::"weights"> : tensor<?xf32>
