"""Finds the tensors that are the same in every call, so that copies of a model can share them."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.linalg.payloads import fill_value
from dimopt.dialects.tensor.ops import EmptyOp
from dimopt.ir import Operation, TensorType, Value, is_speculatable
from dimopt.rewrite import Rewriter


def _is_invariant(op: Operation, known: dict[Operation, bool]) -> bool:
    """Whether it is computed from constants and immutable globals alone."""
    pending = [op]
    while pending:
        each = pending[-1]
        inner = each.walk()
        sources = [v.op for user in inner for v in user.operands if v.block.owner not in inner]
        if None in sources or not is_speculatable(each):
            known[pending.pop()] = False
        elif waiting := [source for source in sources if source and source not in known]:
            pending += waiting
        else:
            known[pending.pop()] = all(source and known[source] for source in sources)
    return known[op]


class Weights:
    """Remembers its answers, so ask it only about ops that do not change meanwhile."""

    def __init__(self) -> None:
        self._known: dict[Operation, bool] = {}

    def __contains__(self, value: Value) -> bool:
        if value.op is None or not isinstance(value.type, TensorType) or value.type.dynamic_axes:
            return False
        return (
            self._known[value.op]
            if value.op in self._known
            else _is_invariant(value.op, self._known)
        )


def hoist_weights(ops: Sequence[Operation]) -> list[Operation]:
    """Moves the ops that make weights ahead of this run of ops, and gives those that are left.

    A fill stays, as a back end fuses it with the op that uses it.
    """
    weights, moved = Weights(), set()
    for op in ops:
        is_blank = isinstance(op, EmptyOp) or any(map(fill_value, op.results))
        if not is_blank and any(result in weights for result in op.results):
            moved.add(op)
    for op in reversed(ops):
        if op in moved:
            moved.update(v.op for each in op.walk() for v in each.operands if v.op)
    left = [op for op in ops if op not in moved]
    if not left:
        return [*ops]
    for op in ops:
        if op in moved:
            Rewriter.before(left[0]).move(op)
    return left
