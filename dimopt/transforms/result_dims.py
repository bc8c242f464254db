"""The patterns that compute a `dim` of an op's result from that op's operands."""

from __future__ import annotations

from dimopt.dialects.scf.loop_patterns import dim_of_carried_tensor
from dimopt.dialects.tensor.dim_patterns import dim_by_arithmetic, dim_from_origin
from dimopt.dialects.tensor.ops import DimOp
from dimopt.dialects.tensor.sized import DimLike
from dimopt.dialects.tensor.tracing import Origin, step_back
from dimopt.ir import Value
from dimopt.ir.structure import structure_of
from dimopt.rewrite import Outcome, Pattern, PatternSet, Rewriter


def _step_to_input(value: Value, axis: int) -> Origin | None:
    origin = step_back(value, axis)
    nest = structure_of(value.op) if value.op and isinstance(origin, tuple) else None
    loop = nest.result_maps[value.index].bare_dims[axis] if nest else None
    return nest.axes_of(loop)[0] if nest and loop is not None else origin


def dim_of_operand(op: DimLike, rewriter: Rewriter) -> Outcome:
    """dim(matmul(a, b), 1) -> dim(b, 1), and so through any op that passes a size on."""
    return dim_from_origin(op, rewriter, _step_to_input)


RESULT_DIMS = PatternSet(
    "result dims",
    [
        Pattern(dim_of_operand, DimLike),
        Pattern(dim_by_arithmetic, DimLike),
        Pattern(dim_of_carried_tensor, DimOp),
    ],
)
