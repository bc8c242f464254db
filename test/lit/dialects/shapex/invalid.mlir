// RUN: dimopt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected '?' or a non-negative size}}
func private @f(!shapex.ranked_shape<[-1]>)

// -----

// expected-error @below {{number of dynamic dims doesn't match number of operands}}
%0 = shapex.make_ranked_shape : () -> !shapex.ranked_shape<[?]>

// -----

// expected-error @below {{must be a fully static ranked_shape}}
%0 = shapex.const_ranked_shape : !shapex.ranked_shape<[?]>

// -----

func @f(%s: !shapex.ranked_shape<[?]>) {
  // expected-error @below {{index 1 out of bounds of shape}}
  %0 = shapex.ranked_dim %s[1] : !shapex.ranked_shape<[?]> -> index
  return
}

// -----

func @f(%s: !shapex.ranked_shape<[?,2]>) {
  // expected-error @below {{expected 2 results, one for each dim, but has 1}}
  %0 = shapex.ranked_dims %s : !shapex.ranked_shape<[?,2]> -> index
  return
}

// -----

func @f(%t: tensor<3xf32>) {
  // expected-error @below {{cannot have the shape}}
  %0 = shapex.get_ranked_shape %t : tensor<3xf32> -> !shapex.ranked_shape<[4]>
  return
}

// -----

func @f(%t: tensor<?xf32>, %s: !shapex.ranked_shape<[?,?]>) {
  // expected-error @below {{cannot have the shape}}
  %0 = shapex.tie_shape %t, %s : tensor<?xf32>, !shapex.ranked_shape<[?,?]>
  return
}
