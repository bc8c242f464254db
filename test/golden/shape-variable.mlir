// dimopt --expand-variable-dims --canonicalize --symbol-dce
flow.variable @cache mutable : !shapex.ranked_shape<[8,?]>
func @resize(%length: index) -> (index, index) {
  %old = flow.variable.load @cache : !shapex.ranked_shape<[8,?]>
  %heads = shapex.ranked_dim %old[0] : !shapex.ranked_shape<[8,?]> -> index
  %was = shapex.ranked_dim %old[1] : !shapex.ranked_shape<[8,?]> -> index
  %new = shapex.make_ranked_shape %length : (index) -> !shapex.ranked_shape<[8,?]>
  flow.variable.store %new, @cache : !shapex.ranked_shape<[8,?]>
  return %heads, %was : index, index
}
