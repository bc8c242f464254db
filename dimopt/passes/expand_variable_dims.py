"""The `expand-variable-dims` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, ModulePass
from dimopt.transforms.variable_dims import expand, plan_expansions


class ExpandVariableDims(ModulePass):
    """Stores each dim of a global variable in a variable of its own, so that it can be analysed.

    A variable `@v` of type `!shapex.ranked_shape` is replaced by `@v_d0`, `@v_d1`, and so on. The
    variable for a static dim is private and immutable. The variable for a dynamic dim is mutable,
    starts at 0, and has the visibility that `@v` had.

    A `util.global` `@g` of a dynamic tensor type is kept, and gains a variable `@g__dN` for each
    dynamic axis N. Each load of `@g` is tied to those sizes with `flow.tensor.tie_shape`. A public
    mutable global is left alone, because a write from outside the module would not update its dims.
    If a new name is already taken, it gets a numbered suffix.

    Initial values, initializers and stores through an address all update the dims. It is an error
    if an address is used for anything but a load or a store, or if an unknown op mentions the
    variable. The module is then left unchanged. Run `canonicalize` and `symbol-dce` afterwards to
    clean up.

    ```mlir
    util.global private mutable @cache : tensor<?x8xf32> = dense<0.0> : tensor<16x8xf32>
    util.func public @swap(%new: tensor<?x8xf32>) -> tensor<?x8xf32> {
      %old = util.global.load @cache : tensor<?x8xf32>
      util.global.store %new, @cache : tensor<?x8xf32>
      util.return %old : tensor<?x8xf32>
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        plans = plan_expansions(op)
        if not plans:
            context.explain(
                op.location,
                "no variable holds a shape, or a dynamic tensor that only this module writes",
            )
        for plan in plans:
            variable = plan.variable
            names = [dim.sym_name for dim in expand(plan).values()]
            context.statistics["expanded variable"] += 1
            context.explain(
                variable.location,
                f"the dims of @{variable.sym_name} are now in "
                f"{', '.join(f'@{name}' for name in names) or 'its type'} "
                f"(loads: {len(plan.loads)}, stores: {len(plan.stores)})",
                variable=variable.sym_name,
                dims=names,
            )
