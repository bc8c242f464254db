// RUN: dimopt %s --expand-variable-dims --split-input-file --verify-diagnostics

// expected-note @below {{the variable is declared here}}
flow.variable @shape mutable : !shapex.ranked_shape<[?]>
func private @elsewhere(!iree.ptr<!shapex.ranked_shape<[?]>>)
func @main() {
  %at = flow.variable.address @shape : !iree.ptr<!shapex.ranked_shape<[?]>>
  // expected-error @below {{cannot expand @shape: its address escapes into 'func.call'}}
  call @elsewhere(%at) : (!iree.ptr<!shapex.ranked_shape<[?]>>) -> ()
  return
}

// -----

// expected-note @below {{the variable is declared here}}
util.global private mutable @state : tensor<?xf32>
util.func public @main() -> !util.ptr<tensor<?xf32>> {
  %at = util.global.address @state : !util.ptr<tensor<?xf32>>
  // expected-error @below {{cannot expand @state: its address escapes into 'util.return'}}
  util.return %at : !util.ptr<tensor<?xf32>>
}

// -----

// expected-note @below {{the variable is declared here}}
util.global private mutable @state : tensor<?xf32>
util.func public @main() {
  // expected-error @below {{cannot expand @state: 'other.reset' uses it in an unknown way}}
  "other.reset"() {what = @state} : () -> ()
  util.return
}

// -----

// expected-error @below {{cannot expand @shape: the sizes in its initial value}}
flow.variable @shape #other.shape<3> : !shapex.ranked_shape<[?]>
