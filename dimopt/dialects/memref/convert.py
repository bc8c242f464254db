"""Moves memref ops between eras."""

from __future__ import annotations

from dimopt.dialects.arith.atomic_kinds import ATOMIC_KIND_IN_MLIR19
from dimopt.dialects.memref import ops
from dimopt.dialects.memref.views import can_cast
from dimopt.dialects.tensor.convert import readable_slice
from dimopt.ir import CONVERT, SINCE_MLIR22, Era, Operation
from dimopt.rewrite import Rewriter

CONVERT.model(ops.SubViewOp)(readable_slice)


@CONVERT.model(ops.CastOp)
def cast_that_keeps_every_stride(op: ops.CastOp, era: Era) -> None:
    if era is not Era.MLIR24 and not can_cast(op.source.type, op.dest.type):
        raise op.error(f"cannot be written in {era.label}, where an axis of 1 keeps its stride")


@CONVERT.model(ops.LoadOp, ops.StoreOp)
def without_newer_hints(op: ops.LoadOp | ops.StoreOp, era: Era) -> None:
    """An access does the same without its hints, so those that the era lacks are dropped."""
    if not era & SINCE_MLIR22:
        Rewriter.before(op).update(op, alignment=None)
    if era is not Era.MLIR24 and isinstance(op, ops.LoadOp):
        Rewriter.before(op).update(op, invariant=None)


@CONVERT.model(ops.AssumeAlignmentOp)
def assumption_with_result(op: ops.AssumeAlignmentOp, era: Era) -> None:
    """Since mlir22 the promise is about the op's result, which the later ops then use."""
    has_result = bool(era & SINCE_MLIR22)
    if has_result == bool(op.results):
        return
    memref = op.memref
    twin = type(op)([memref], [memref.type] * has_result, op.attributes)
    rewriter = Rewriter.before(op)
    rewriter.insert(twin)
    if op.result:
        rewriter.replace_uses(op.result, memref)
    rewriter.erase(op)
    if twin.result:
        rewriter.replace_uses(memref, twin.result, lambda user: _comes_after(user, twin))


def _comes_after(user: Operation, op: Operation) -> bool:
    """Whether `user` is later in the block of `op`, or is inside an op that is."""
    peer = next((each for each in (user, *user.ancestors()) if each.parent is op.parent), None)
    return peer is not None and op.is_before(peer)


@CONVERT.model(ops.AtomicRMWOp)
def atomic_of_known_kind(op: ops.AtomicRMWOp, era: Era) -> None:
    if not era & SINCE_MLIR22 and op.kind not in ATOMIC_KIND_IN_MLIR19.keywords:
        raise op.error(f"cannot be written in {era.label}, which has no kind '{op.kind}'")
