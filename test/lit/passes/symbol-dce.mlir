// RUN: dimopt %s --split-input-file --symbol-dce --check-each --allow-inconclusive | filecheck %s
// RUN: dimopt %s --split-input-file --symbol-dce --explain 2>&1 | filecheck %s --check-prefix=EXPLAIN

// CHECK:      module {
// CHECK-NEXT:   util.global public @exported
// CHECK-NEXT:   util.global private @read_by_helper
// CHECK-NEXT:   func.func private @helper
// CHECK:        }
// CHECK-NEXT:   func.func @main
// EXPLAIN: remark: removed @read_by_dead: private and unused
util.global public @exported = 0 : i32
util.global private @read_by_helper = 1 : i32
util.global private @read_by_dead = 2 : i32
func.func private @helper() -> i32 {
  %x = util.global.load @read_by_helper : i32
  return %x : i32
}
func.func private @ping() -> i32 {
  %x = call @pong() : () -> i32
  return %x : i32
}
func.func private @pong() -> i32 {
  %x = util.global.load @read_by_dead : i32
  %y = call @ping() : () -> i32
  return %y : i32
}
func.func @main() -> i32 {
  %x = call @helper() : () -> i32
  return %x : i32
}

// -----

// An initializer is kept through its variable, and a variable for its initializer's effects.
// CHECK:      module {
// CHECK-NEXT:   flow.variable @log
// CHECK-NEXT:   flow.variable @noisy
// CHECK-NEXT:   func private @noisy_first
// CHECK:        }
// CHECK-NEXT:   func @main
flow.variable @log mutable 0 : i32
flow.variable @quiet init(@quiet_first) : i32 attributes {sym_visibility = "private"}
flow.variable @noisy init(@noisy_first) : i32 attributes {sym_visibility = "private"}
func private @quiet_first() -> i32 {
  %one = constant 1 : i32
  return %one : i32
}
func private @noisy_first() -> i32 {
  %one = constant 1 : i32
  flow.variable.store %one, @log : i32
  return %one : i32
}
func @main() -> i32 {
  %log = flow.variable.load @log : i32
  return %log : i32
}

// -----

// Mentions in other dialects' attributes count, and nested modules are cleaned too.
// CHECK:      util.global private @device
// CHECK-NEXT: module @inner {
// CHECK-NEXT:   func.func private @named_from_outside
// CHECK-NEXT: }
// CHECK-NEXT: func.func @main
module attributes {other.default = #other.affinity<@device>} {
  util.global private @device : !hal.device
  module @inner {
    func.func private @named_from_outside()
    func.func private @unnamed()
  }
  module @hidden attributes {sym_visibility = "private"} {
    func.func private @with_its_module()
  }
  func.func @main() attributes {other.callback = @inner::@named_from_outside} {
    return
  }
}
