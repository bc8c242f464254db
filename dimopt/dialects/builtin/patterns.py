"""Folds of the builtin dialect."""

from __future__ import annotations

from dimopt.dialects.builtin.ops import UnrealizedConversionCastOp
from dimopt.ir import FOLD
from dimopt.rewrite import Folded


@FOLD.model(UnrealizedConversionCastOp)
def cast_to_same_types(op: UnrealizedConversionCastOp) -> Folded:
    """cast(x) -> x, and cast(cast(x)) -> x, when the types come out as they went in."""
    if op.operand_types == op.result_types:
        return op.inputs
    source = op.inputs[0].op if op.inputs else None
    if isinstance(source, UnrealizedConversionCastOp) and source.outputs == op.inputs:
        return source.inputs if source.operand_types == op.result_types else None
    return None
