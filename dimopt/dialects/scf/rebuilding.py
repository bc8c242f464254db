"""Rebuilds an op that has regions with fewer operands, results or block arguments."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from dimopt.ir import Block, Operation, Type, Value
from dimopt.rewrite import Rewriter

T = TypeVar("T")
OpT = TypeVar("OpT", bound=Operation)


def without(items: Iterable[T], positions: Collection[int], offset: int = 0) -> list[T]:
    """The items but those at `positions`, which count from `offset`."""
    return [item for at, item in enumerate(items, -offset) if at not in positions]


def drop_operands(
    rewriter: Rewriter, op: Operation, positions: Collection[int], offset: int = 0
) -> None:
    rewriter.set_operands(op, without(op.operands, positions, offset))


def drop_arguments(
    rewriter: Rewriter, block: Block, positions: Collection[int], offset: int = 0
) -> None:
    rewriter.erase_arguments(block, {position + offset for position in positions})


def rebuilt(rewriter: Rewriter, op: OpT, operands: Sequence[Value], types: Sequence[Type]) -> OpT:
    """Inserts a twin that takes over the op's regions. Only its last operand list may differ."""
    segments = op.segments and (*op.segments[:-1], len(operands) - sum(op.segments[:-1]))
    regions = [region.take() for region in op.regions]
    twin = type(op)(operands, types, dict(op.attributes), regions, (), segments)
    twin.inherit(op)
    return rewriter.insert(twin)


def with_fewer_results(
    rewriter: Rewriter,
    op: Operation,
    operands: Sequence[Value],
    dropped: Mapping[int, Value | None],
) -> None:
    """Replaces the op with a twin that lacks some results, each unused or given a value."""
    twin = rebuilt(rewriter, op, operands, without(op.result_types, dropped))
    kept = dict(zip(without(op.results, dropped), twin.results, strict=True))
    for result in op.results:
        if new := dropped.get(result.index, result):
            rewriter.replace_uses(result, kept.get(new, new))
    rewriter.erase(op)


def is_defined_outside(value: Value, op: Operation) -> bool:
    """For a value that is visible at the top level of one of the op's regions."""
    return value.block.owner is not op
