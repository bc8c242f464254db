"""The `convert-variables-to-vm` pass."""

from __future__ import annotations

from dimopt.dialects.util.base import GlobalLike
from dimopt.dialects.vm.ops import VMGlobal
from dimopt.ir import INDEX, Operation
from dimopt.lowering.variables_to_vm import lower, lower_indirect_accesses, plan_lowerings
from dimopt.passes.base import Context, ModulePass, Option, one_of


def _word_size(text: str) -> int:
    return int(one_of("32", "64")(text))


class ConvertVariablesToVm(ModulePass):
    """Lowers the integer and `index` variables of `flow` and `hal` to `vm.global.i32` or `.i64`.

    Initial values get the new type, and loads and stores get casts. Variables of other types are
    left alone. An `index` that is known only at run time is checked when it is stored, and stops
    the program if it does not fit in `index-bits`.

    It is an error if a constant does not fit, or if the address of a variable escapes and its type
    would have to change. The module is then left unchanged.

    ```mlir
    hal.variable @rows mutable = 4 : index
    func @main(%new: index) -> index {
      %old = hal.variable.load @rows : index
      hal.variable.store %new, @rows : index
      return %old : index
    }
    ```
    """

    index_bits = Option(_word_size, 32, "The width of `index` in the virtual machine: 32 or 64.")

    def run_on(self, op: Operation, context: Context) -> None:
        plans = plan_lowerings(op, self.index_bits)
        for plan, kind in plans.items():
            variable = plan.variable
            message = f"@{variable.sym_name} is now a {kind.name}"
            if variable.global_type is INDEX and self.index_bits < INDEX.width and plan.stores:
                message += f", so each stored index is checked to fit in {self.index_bits} bits"
            context.explain(variable.location, message, variable=variable.sym_name, op=kind.name)
            context.statistics["lowered variable"] += 1
            lower(plan, kind)
        lower_indirect_accesses(op)
        for variable in op.find(GlobalLike) if context.explains else ():
            if not isinstance(variable, VMGlobal):
                context.explain(
                    variable.location,
                    f"@{variable.sym_name} stays: it is no flow or hal variable of at most 64 "
                    "integer bits",
                    variable=variable.sym_name,
                )
