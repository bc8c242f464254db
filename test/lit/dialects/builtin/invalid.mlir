// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{region should have no arguments}}
module {
^entry(%x: i8):
}

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  builtin.module @named {}
  return
}

// -----

// expected-error @below {{expected a 64-bit signed integer or '?'}}
func.func private @least_stride(memref<4xf32, strided<[-9223372036854775808]>>)

// -----

// expected-error @below {{can only contain attributes with dialect-prefixed names}}
module attributes {plain} {}

// -----

// expected-error @below {{expects region #0 to have 0 or 1 blocks}}
module {
^a:
^b:
}

// -----

// expected-error @below {{region #0 ('body') must not be empty}}
"builtin.module"() ({}) : () -> ()

// -----

// expected-error @below {{expected at least one result}}
"builtin.unrealized_conversion_cast"() : () -> ()
