// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

func.func @outer() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  func.func private @inner()
  return
}

// -----

// expected-error @below {{expected non-empty function body}}
func.func @f() {}

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i8 {plain})

// -----

// expected-error @below {{same number of elements}}
"func.func"() <{sym_name = "f", function_type = () -> (), res_attrs = [{}]}> ({}) : () -> ()

// -----

// expected-error @below {{visibility expected to be one of}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "secret"}> ({}) : () -> ()

// -----

// expected-error @below {{entry block must have 1 arguments}}
func.func @f(i8) {
  return
}

// -----

// expected-error @below {{type of entry block argument #0}}
func.func @f(i8) {
^entry(%x: i16):
  return
}

// -----

func.func @f() -> i8 {
  // expected-error @below {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}

// -----

func.func @f(%x: i16) -> i8 {
  // expected-error @below {{type of return operand 0}}
  return %x : i16
}

// -----

// expected-error @below {{expects parent op 'func.func'}}
func.return

// -----

func.func @f() {
  // expected-error @below {{'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{incorrect number of operands for callee}}
  call @f() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{incorrect number of results for callee}}
  %0 = call @f() : () -> i8
  return
}

// -----

func.func @f(%x: i8, %y: i16) {
  // expected-error @below {{operand type mismatch}}
  call @f(%y, %x) : (i16, i8) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to undefined function 'nowhere'}}
  %0 = func.constant @nowhere : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to function with mismatched type}}
  %0 = func.constant @f : () -> i32
  return
}

// -----

func.func @f() {
  %callee = func.constant @f : () -> ()
  // expected-error @below {{match the type of its callee}}
  %0 = "func.call_indirect"(%callee) : (() -> ()) -> i32
  return
}
