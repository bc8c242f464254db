// RUN: dimopt %s --split-input-file --pass-pipeline='builtin.module(any(print-dim-facts))' | filecheck %s

// A private function gets what all its callers pass, and each caller gets its own result.
// CHECK-LABEL: func.func private @doubled
// CHECK-SAME:  "argument 0 axis 0: a multiple of 4 in [0, 24]"
func.func private @doubled(%t: tensor<?xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @public
// CHECK-SAME:  "argument 0 axis 0: unknown"
func.func @public(%t: tensor<?xf32>) -> tensor<?xf32> {
  return %t : tensor<?xf32>
}

// CHECK-LABEL: func.func private @escapes
// CHECK-SAME:  "argument 0 axis 0: unknown"
func.func private @escapes(%t: tensor<?xf32>) {
  return
}

// CHECK-LABEL: func.func private @recursive
// CHECK-SAME:  "argument 0 axis 0: unknown"
func.func private @recursive(%t: tensor<?xf32>, %other: tensor<?xf32>) {
  call @recursive(%other, %t) : (tensor<?xf32>, tensor<?xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @main
// CHECK:       call @doubled{{.*}}"axis 0: a multiple of 16 in [0, 48]"
// CHECK:       call @doubled{{.*}}"axis 0: a multiple of 24 in [0, 48]"
// CHECK:       call @public{{.*}}"axis 0: a multiple of 8 in [0, 24]"
func.func @main(%x: index, %y: index, %any: tensor<?xf32>) attributes {callback = @escapes} {
  %m, %n = util.assume.int %x<umax = 24, udiv = 8>, %y<umax = 24, udiv = 12> : index, index
  %a = tensor.empty(%m) : tensor<?xf32>
  %b = tensor.empty(%n) : tensor<?xf32>
  %0 = call @doubled(%a) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = call @doubled(%b) : (tensor<?xf32>) -> tensor<?xf32>
  %2 = call @public(%a) : (tensor<?xf32>) -> tensor<?xf32>
  call @escapes(%a) : (tensor<?xf32>) -> ()
  call @recursive(%a, %any) : (tensor<?xf32>, tensor<?xf32>) -> ()
  return
}

// -----

func.func private @needs_eights(%n: index) {
  %assumed = util.assume.int %n<udiv = 8> : index
  %used = util.optimization_barrier %assumed : index
  return
}

func.func private @may_exit()

// CHECK-LABEL: func.func @from_the_callee
// CHECK:       tensor.empty{{.*}}["axis 0: a multiple of 8, at least 0", "axis 1: unknown"]
func.func @from_the_callee(%m: index, %n: index) {
  %t = tensor.empty(%m, %n) : tensor<?x?xf32>
  call @needs_eights(%m) : (index) -> ()
  call @may_exit() : () -> ()
  call @needs_eights(%n) : (index) -> ()
  return
}

// -----

util.global private @fixed = 24 : index
util.global private @initialized : index
util.global private @read_early : index
util.global private mutable @by_address = 8 : index
util.global private mutable @escaped = 8 : index
util.global public mutable @open = 8 : index
util.global private mutable @cache : tensor<?xf32>

util.initializer {
  %c6 = arith.constant 6 : index
  util.global.store %c6, @initialized : index
  %unset = util.global.load @read_early : index
  util.global.store %c6, @read_early : index
  util.return
}

util.func public @step(%page: tensor<12xf32>) -> !util.ptr<index> {
  %old = util.global.load @cache : tensor<?xf32>
  %new = tensor.concat dim(0) %old, %page : (tensor<?xf32>, tensor<12xf32>) -> tensor<?xf32>
  util.global.store %new, @cache : tensor<?xf32>
  %c20 = arith.constant 20 : index
  %near = util.global.address @by_address : !util.ptr<index>
  util.global.store.indirect %c20, %near : index -> !util.ptr<index>
  %far = util.global.address @escaped : !util.ptr<index>
  util.return %far : !util.ptr<index>
}

// CHECK-LABEL: util.func public @read
// CHECK:       util.global.load @cache{{.*}}"axis 0: a multiple of 12, at least 0"
// CHECK:       ["axis 0: exactly 24", "axis 1: exactly 6", "axis 2: a multiple of 6 in [0, 6]", "axis 3: 8 mod 12 in [8, 20]", "axis 4: unknown", "axis 5: unknown"]
util.func public @read() {
  %cache = util.global.load @cache : tensor<?xf32>
  %0 = util.global.load @fixed : index
  %1 = util.global.load @initialized : index
  %2 = util.global.load @read_early : index
  %3 = util.global.load @by_address : index
  %4 = util.global.load @escaped : index
  %5 = util.global.load @open : index
  %t = tensor.empty(%0, %1, %2, %3, %4, %5) : tensor<?x?x?x?x?x?xf32>
  util.return
}
