"""What the ops of iree_linalg_ext share."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.linalg.base import DestinationOp
from dimopt.ir import (
    I32,
    PURE,
    TERMINATOR,
    Block,
    DenseArrayAttr,
    Operands,
    Operation,
    Results,
    TensorType,
    Type,
)

ARROW = "(`->` type($result_tensors)^)?"


class ExtOp(DestinationOp):
    """An op of this dialect with outputs."""

    result_tensors = Results(TensorType)

    def verify_body(self, arguments: Sequence[Type], yielded: Type) -> None:
        block: Block = self.regions[0].entry
        if len(block.arguments) != len(arguments):
            raise self.error(f"region block should have {len(arguments)} arguments")
        for argument, wanted in zip(block.arguments, arguments, strict=True):
            if argument.type is not wanted:
                raise self.error(
                    f"region block argument #{argument.index} should be of type '{wanted}' "
                    f"but got '{argument.type}'"
                )
        terminator = block.terminator
        if not isinstance(terminator, YieldOp):
            raise self.error("expects regions to end with 'iree_linalg_ext.yield'")
        if terminator.operand_types != (yielded,):
            raise terminator.error(f"should yield a single value of type '{yielded}'")

    def verify_axis(self, axis: int, rank: int) -> None:
        if not 0 <= axis < rank:
            raise self.error(f"dimension must be within [0, {rank})")

    @property
    def two_segments(self) -> DenseArrayAttr:
        """Where the inputs end, as the generic form said while the operands were two lists."""
        return DenseArrayAttr((len(self.ins), len(self.outs)), I32)


class YieldOp(Operation, name="iree_linalg_ext.yield"):
    """Gives the value of a region."""

    values = Operands()

    syntax = "attr-dict ($values^ `:` type($values))?"
    traits = (PURE, TERMINATOR)
