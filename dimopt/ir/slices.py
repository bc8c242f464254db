"""The ops that a value is computed from."""

from __future__ import annotations

from collections.abc import Iterable

from dimopt.ir.operation import Operation
from dimopt.ir.traits import Effect
from dimopt.ir.values import Value


def backward_slice(values: Iterable[Value]) -> list[Operation] | None:
    """The ops that compute `values` from nothing, each after those that it uses.

    None if that takes a block argument, an op with a region, or one that touches memory.
    """
    ordered: dict[Operation, None] = {}
    entered: set[Operation] = set()
    pending = [value.op for value in values]
    while pending:
        op = pending[-1]
        if op is None or op.regions or op.effects() & (Effect.READ | Effect.WRITE):
            return None
        if op in entered:
            ordered[op] = None
            pending.pop()
        else:
            entered.add(op)
            pending += [value.op for value in op.operands if value.op not in entered]
    return [*ordered]
