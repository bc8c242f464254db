"""The values that loops and branches carry."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dimopt.dialects.flow.ops import DispatchRegionOp
from dimopt.dialects.scf.families import Conditional, CountingLoop
from dimopt.dialects.scf.ops import ExecuteRegionOp, ForallOp, IndexSwitchOp, WhileOp
from dimopt.ir import PURE, Operation, Region, Value

ControlFlow = (
    CountingLoop
    | WhileOp
    | ForallOp
    | Conditional
    | IndexSwitchOp
    | ExecuteRegionOp
    | DispatchRegionOp
)


class Thread(NamedTuple):
    """A value that control flow carries: the operands that feed it, and where it appears."""

    feeds: Sequence[tuple[Operation, int]]
    values: Sequence[Value]


def threads_of(op: ControlFlow) -> list[Thread]:
    first = len(op.operands) - len(op.results)
    match op:
        case CountingLoop():
            return [
                Thread([(op, first + r.index), (op.body_block.terminator, r.index)], [argument, r])
                for argument, r in zip(op.iter_args, op.results, strict=True)
            ]
        case ForallOp():
            return [
                Thread([(op, first + r.index)], [argument, r])
                for argument, r in zip(op.region_out_args, op.results, strict=True)
            ]
        case WhileOp():
            before, after = op.before.entry, op.after.entry
            entering = [
                Thread([(op, argument.index), (after.terminator, argument.index)], [argument])
                for argument in before.arguments
            ]
            return entering + [
                Thread([(before.terminator, 1 + r.index)], [argument, r])
                for argument, r in zip(after.arguments, op.results, strict=True)
            ]
    return _yielded(op, [op.body] if isinstance(op, DispatchRegionOp) else op.regions)


def _yielded(op: Operation, regions: Sequence[Region]) -> list[Thread]:
    """The results, if every way out of the regions is a plain yield of them."""
    ends = [block.terminator for region in regions for block in region.blocks]
    ends = [end for end in ends if not end.successors]
    if ends and all(PURE in end.traits and len(end.operands) == len(op.results) for end in ends):
        return [Thread([(end, r.index) for end in ends], [r]) for r in op.results]
    return []
