"""The `expand-variable-dims` pass."""

from __future__ import annotations

from dimopt.ir import Operation
from dimopt.passes.base import Context, ModulePass
from dimopt.transforms.variable_dims import expand, plan_expansions


class ExpandVariableDims(ModulePass):
    """Gives the dims of a variable variables of their own, so that they fold and carry facts.

    A variable `@v` of type `!shapex.ranked_shape` is replaced by `@v_d0`, `@v_d1`, and so on.
    That of a static dim is private and immutable. That of a dynamic dim is mutable, starts at 0,
    and is as visible as `@v` was.

    A `util.global` `@g` of a dynamic tensor type stays, gains `@g__dN` for each dynamic axis N, and
    each load of it is tied to those with `flow.tensor.tie_shape`. A public mutable one is left
    alone, because a write from outside the module would not update its dims. A name that is taken
    gets a numbered suffix.

    Initial values, initializers and accesses through an address all keep the dims right. An
    address that is used for anything but a load or a store is an error, as is a mention by an
    unknown op; nothing is changed then. Run `canonicalize` and `symbol-dce` afterwards.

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
