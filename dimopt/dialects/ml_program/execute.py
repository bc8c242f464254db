"""The globals of `ml_program` at run time."""

from __future__ import annotations

from dimopt.dialects.ml_program.ops import GlobalOp
from dimopt.dialects.util.execute import declare_global
from dimopt.interp import Frame
from dimopt.interp.globals import GlobalStorage
from dimopt.ir import EXECUTE, OpaqueAttr


@EXECUTE.model(GlobalOp)
def declare(op: GlobalOp, frame: Frame) -> GlobalStorage:
    """An external value is asked for by the name of its global."""
    value = op.initial_value
    if isinstance(value, OpaqueAttr) and value.name == "#ml_program.extern":
        return GlobalStorage(lambda: frame.machine.provided(op.sym_name, op.global_type))
    return declare_global(op, frame)
