// RUN: dimopt %s --split-input-file --verify-diagnostics

Here is the file that fails:
// expected-error @+1 {{this is a Markdown code fence}}
```mlir
func.func private @f()
```

// -----

// expected-error @+1 {{starts with a timestamp, as in a CI log}}
2026-03-04T05:06:07.1234567Z func.func private @f()

// -----

// expected-error @+1 {{starts with a timestamp, as in a CI log}}
[05:06:07] func.func private @f()

// -----

func.func private @f()
// expected-error @+1 {{is a diagnostic from another run}}
model.mlir:4:8: warning: something odd

// -----

// expected-error @+1 {{is a shell command}}
$ mlir-opt model.mlir

// -----

// expected-error @+1 {{is quoted with '>'}}
> func.func private @f()

// -----

// expected-error @+1 {{has curly quotes}}
func.func private @f() attributes {name = “f”}
