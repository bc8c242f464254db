// RUN: dimopt %s --assume-dims="function=main argument=0 axis=1 multiple-of=16 min=16 max=4096" \
// RUN:   --assume-dims="function=exported multiple-of=8" --assume-dims="function=count argument=1 max=9 form=assume" \
// RUN:   --canonicalize --print-dim-facts | filecheck %s
// RUN: dimopt %s --assume-dims="axis=1 multiple-of=16" | not dimopt-run - --function=main --input=2x24xf32=1 2>&1 \
// RUN:   | filecheck %s --check-prefix=BROKEN
// RUN: not dimopt %s --assume-dims="function=mian min=1" 2>&1 | filecheck %s --check-prefix=NAME
// RUN: not dimopt %s --assume-dims="argument=1 min=1" 2>&1 | filecheck %s --check-prefix=ARGUMENT
// RUN: not dimopt %s --assume-dims="axis=0 multiple-of=4" 2>&1 | filecheck %s --check-prefix=STATIC
// RUN: not dimopt %s --assume-dims="min=17 max=31 multiple-of=16" 2>&1 | filecheck %s --check-prefix=EMPTY
// RUN: dimopt %s --assume-dims="function=exported multiple-of=8" --int-range-optimizations --simplify-bounds -o %t
// RUN: not dimopt-run %t --function=exported --input=12xf32=1 2>&1 | filecheck %s --check-prefix=CHECKED
// RUN: dimopt %t --lower-to-upstream | filecheck %s --check-prefix=LOWERED
// RUN: dimopt %s --assume-dims="function=exported multiple-of=8 form=assume" | filecheck %s --check-prefix=UNCHECKED
// RUN: not dimopt %s --assume-dims="function=exported min=1 max=128 form=assume" \
// RUN:   --assume-dims="function=exported multiple-of=256" 2>&1 | filecheck %s --check-prefix=CONTRADICTS

// CHECKED:       error: 'util.status.check_ok' op failed: axis 0 of argument 0 must be a multiple of 8
// LOWERED:       cf.assert %{{.+}}, "axis 0 of argument 0 must be a multiple of 8"
// UNCHECKED-NOT: check_ok
// UNCHECKED:     util.assume.int
// CONTRADICTS:   cannot be promised that axis 0 of argument 0 is a multiple of 256: it is already known to be in [1, 128]

// BROKEN:   axis 1 of argument 0 must be a multiple of 16
// NAME:     there is no function @mian with a body; did you mean 'main'?
// ARGUMENT: error: 'func.func' op has no argument 1: it takes 1
// STATIC:   error: 'func.func' op has 'tensor<2x?xf32>' for argument 0, whose axis 0 is not a multiple of 4
// EMPTY:    no size is at least 17 and at most 31 and a multiple of 16

// CHECK-LABEL: func.func @main
// CHECK-SAME:  "argument 0 axis 1: unknown, and later a multiple of 16 in [16, 4096]"
// CHECK:       cf.assert %{{.+}}, "axis 1 of argument 0 must be at least 16"
// CHECK:       cf.assert %{{.+}}, "axis 1 of argument 0 must be at most 4096"
// CHECK:       cf.assert %{{.+}}, "axis 1 of argument 0 must be a multiple of 16"
// CHECK:       arith.addf{{.*}}"axis 1: a multiple of 16 in [16, 4096]"
func.func @main(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %twice = arith.addf %x, %x : tensor<2x?xf32>
  return %twice : tensor<2x?xf32>
}

// CHECK-LABEL: func.func @count
// CHECK:       %[[N:.+]] = util.assume.int %arg1<umax = 9> : index
// CHECK:       tensor.splat %arg0[%[[N]]] {dimopt.facts = ["axis 0: in [0, 9]"]
func.func @count(%x: f32, %n: index) -> tensor<?xf32> {
  %t = tensor.splat %x[%n] : tensor<?xf32>
  return %t : tensor<?xf32>
}

// CHECK-LABEL: util.func public @exported$async
// CHECK:       util.status.check_ok %{{.+}}, "axis 0 of argument 0 must be a multiple of 8"
// CHECK:       %[[SIZE:.+]] = util.assume.int %{{.+}}<udiv = 8> : index
// CHECK:       %[[TIED:.+]] = flow.tensor.tie_shape %{{.+}} : tensor<?xf32>{%[[SIZE]]}
// CHECK:       arith.negf %[[TIED]] {dimopt.facts = ["axis 0: a multiple of 8, at least 0"]
util.func public @exported$async(%view: !hal.buffer_view) -> tensor<?xf32> {
  %size = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %t = hal.tensor.import %view : !hal.buffer_view -> tensor<?xf32>{%size}
  %negated = arith.negf %t : tensor<?xf32>
  util.return %negated : tensor<?xf32>
}

util.func public @exported(%view: !hal.buffer_view) -> tensor<?xf32> {
  %t = util.call @exported$async(%view) : (!hal.buffer_view) -> tensor<?xf32>
  util.return %t : tensor<?xf32>
}
