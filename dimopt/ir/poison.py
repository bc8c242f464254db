"""Which ops pass poison on, and which use it. The interpreter and the analyses share these rules.

Upstream hoists ops without effects out of loops that may never run, so a misused one, such as a
slice that is out of bounds, cannot be undefined behaviour where it stands. Its results are poison.
Only a use of that poison, by an op with effects, a branch or a return, is undefined.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dimopt.ir.functions import BranchLike
from dimopt.ir.interfaces import STRUCTURE
from dimopt.ir.operation import Operation
from dimopt.ir.region_branch import RegionBranch
from dimopt.ir.traits import NO_EFFECT, RECURSIVE_EFFECTS, SPECULATED, TERMINATOR
from dimopt.ir.types import TensorType
from dimopt.ir.values import Value


def propagates_poison(op: Operation) -> bool:
    """Whether its results become poison if it is misused, or if a strict operand is poison.

    For any other op, both are undefined behaviour.
    """
    return TERMINATOR not in op.traits and _may_be_hoisted(op)


def _may_be_hoisted(op: Operation) -> bool:
    if op.effects() is not NO_EFFECT:
        return SPECULATED in op.traits
    if not op.regions or RECURSIVE_EFFECTS not in op.traits:
        return True
    blocks = (block for region in op.regions for block in region.blocks)
    return all(_may_be_hoisted(inner) for block in blocks for inner in block.ops)


def strict_operands(op: Operation) -> Sequence[Value]:
    """The values that the op depends on. Control flow and `select` only forward the others."""
    holder = op.parent_op if TERMINATOR in op.traits else op
    if isinstance(op, BranchLike):
        forwarded = sum(len(op.successor_operands(each)) for each in range(len(op.successors)))
        return op.operands[: len(op.operands) - forwarded]
    if isinstance(holder, RegionBranch):
        sources = {source for carried in holder.carried_values() for source in carried.sources}
        return [value for index, value in enumerate(op.operands) if (op, index) not in sources]
    if choices := op.chosen_operands():
        return [value for index, value in enumerate(op.operands) if index not in choices]
    if op.regions and STRUCTURE.of(op):
        return [*op.operands, *_gathered_tensors(op)]
    return op.operands


def _gathered_tensors(op: Operation) -> Iterator[Value]:
    """The outer tensors that a structured op's body reads, which are inputs in all but name."""
    for body in op.regions[0].blocks:
        for inner in body.ops:
            for value in () if inner.regions or inner.chosen_operands() else inner.operands:
                if isinstance(value.type, TensorType) and value.block is not body:
                    yield value
