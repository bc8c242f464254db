"""What only some eras of `hal` can say."""

from __future__ import annotations

from dimopt.dialects.hal.ops import InterfaceWorkgroupIDOp, TensorImportOp, WorkgroupOp
from dimopt.dialects.util.ops import AssumeIntOp, Assumption
from dimopt.ir import CONVERT, UNTIL_MLIR19, UNTIL_MLIR22, Era
from dimopt.rewrite import Rewriter


@CONVERT.model(TensorImportOp)
def import_without_hints(op: TensorImportOp, era: Era) -> None:
    if op.byte_offset is not None and era & UNTIL_MLIR22:
        raise op.error(f"cannot be written in {era.label}, which has no 'offset' for it")
    if era & UNTIL_MLIR19:
        Rewriter.before(op).update(op, consume=False)  # It only lets the buffer be reused.


@CONVERT.model(WorkgroupOp)
def bound_as_assumption(op: WorkgroupOp, era: Era) -> None:
    """mlir19 has no `upper_bound`, but `util.assume.int` keeps the fact."""
    if op.upper_bound is None or not era & UNTIL_MLIR19:
        return
    highest = op.upper_bound - isinstance(op, InterfaceWorkgroupIDOp)
    Rewriter.before(op).update(op, upper_bound=None)
    if highest >= 0:
        assumed = AssumeIntOp.create(values=[op.result], assumptions=[[Assumption(umax=highest)]])
        rewriter = Rewriter.after(op)
        rewriter.insert(assumed)
        rewriter.replace_uses(op.result, assumed.results[0], lambda user: user is not assumed)
