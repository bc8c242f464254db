// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{initial value type mismatch; global "g" is 'i32' but initial value provided is 'i64'}}
util.global @g : i32 = 1 : i64

// -----

func.func @holds_a_variable() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  util.global private @inner : index
  return
}

// -----

util.global @g : i64
util.func @f() {
  // expected-error @below {{is 'i64' but the pointer is to 'i32'}}
  %p = util.global.address @g : !util.ptr<i32>
  util.return
}

// -----

// expected-error @below {{expected a typed attribute, or ':' and the global's type}}
util.global @g = [1]

// -----

util.initializer {
  // expected-error @below {{undefined global: @missing}}
  %0 = util.global.load @missing : i32
  util.return
}

// -----

util.global @g : i32
util.initializer {
  // expected-error @below {{global "g" is 'i32' but load is 'i64'}}
  %0 = util.global.load @g : i64
  util.return
}

// -----

util.global mutable @g : i32
util.initializer {
  // expected-error @below {{is marked as immutable but the global is mutable}}
  %0 = util.global.load immutable @g : i32
  util.return
}

// -----

util.global mutable @g : tensor<?xf32>
util.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{global "g" is 'tensor<?xf32>' but store is 'tensor<4xf32>'}}
  util.global.store %t, @g : tensor<4xf32>
  util.return
}

// -----

util.initializer {
  // expected-error @below {{undefined global: @missing}}
  %0 = util.global.address @missing : !util.ptr<i32>
  util.return
}

// -----

util.func @f(%p: !util.ptr<i32>) {
  // expected-error @below {{global pointer is 'i32' but load is 'i64'}}
  %0 = util.global.load.indirect %p : !util.ptr<i32> -> i64
  util.return
}

// -----

util.func @f(%p: !util.ptr<i32>, %x: f32) {
  // expected-error @below {{global pointer is 'i32' but store is 'f32'}}
  util.global.store.indirect %x, %p : f32 -> !util.ptr<i32>
  util.return
}

// -----

util.func @f(%a: index) {
  // expected-error @below {{expected operand #1 to have 2 assumptions but it has 3}}
  %0:2 = util.assume.int %a[<>, <>], %a[<>, <>, <>] : index, index
  util.return
}

// -----

util.func @f(%a: index) {
  // expected-error @below {{expected 1 assumption rows to match number of operands}}
  %0 = "util.assume.int"(%a) <{assumptions = []}> : (index) -> index
  util.return
}

// -----

// expected-error @below {{expected 1 or more operands}}
"util.assume.int"() <{assumptions = []}> : () -> ()

// -----

util.func @f(%a: index) {
  // expected-error @below {{expected one of: umin, umax, udiv}}
  %0 = util.assume.int %a<smin = 1> : index
  util.return
}

// -----

util.func @f(%a: index) {
  // expected-error @below {{duplicate key 'umin'}}
  %0 = util.assume.int %a<umin = 1, umin = 2> : index
  util.return
}

// -----

// expected-error @below {{value does not have the result's type 'f32'}}
%0 = "util.unfoldable_constant"() <{value = 1 : i32}> : () -> f32

// -----

// expected-error @below {{tied operand not found for result reference %b}}
util.func private @f(%a: tensor<4xf32>) -> %b

// -----

// expected-error @below {{has a result that is tied to an operand that does not exist}}
"util.func"() <{function_type = () -> i32, sym_name = "f", sym_visibility = "private", tied_operands = [0 : index]}> ({}) : () -> ()

// -----

util.func private @in_place(%a: tensor<4xf32>) -> %a
util.func @f(%a: tensor<4xf32>) {
  // expected-error @below {{function tied operands mismatch}}
  %0 = util.call @in_place(%a) : (tensor<4xf32>) -> tensor<4xf32>
  util.return
}

// -----

// expected-error @below {{must have no arguments and no results}}
util.initializer {
^entry(%a: i32):
  util.return
}

// -----

func.func @f() {
  // expected-error @below {{expects parent op to be one of 'util.initializer, util.func'}}
  util.return
}
