"""`linalg.generic`, and the ops that stand in the body of a linalg op."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.linalg.base import SCALAR_OR_RANKED, LinalgOp, looped_element
from dimopt.dialects.linalg.directives import ARROW, INS, ITERATOR, OUTS
from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    FOLD,
    INDEX,
    PURE,
    TENSOR_OR_MEMREF,
    TERMINATOR,
    AffineMap,
    Attr,
    Body,
    Operands,
    Operation,
    OptionalAttr,
    Region,
    Result,
    Results,
    TensorType,
)
from dimopt.syntax import kinds

_OPS_WITH_BODIES = ("linalg.generic", "linalg.map", "linalg.reduce")


class InsAndOutsOp(LinalgOp):
    """A nest whose operands are two lists."""

    inputs = Operands(SCALAR_OR_RANKED)
    outputs = Operands(TENSOR_OR_MEMREF)
    result_tensors = Results(TensorType)

    @property
    def input_count(self) -> int:
        return self.segments[0]


class GenericOp(InsAndOutsOp, name="linalg.generic"):
    """A loop nest with its maps, its kinds of loop and its body all written out."""

    indexing_maps = Attr(kinds.MAPS)
    iterator_types = Attr(kinds.ListOf(ITERATOR))
    doc = OptionalAttr(kinds.STRING)
    library_call = OptionalAttr(kinds.STRING)
    region = Body()

    syntax = (
        f"`` custom<GenericTraits>() `` custom<LeadingAttrs>() {INS} {OUTS} "
        f"`` custom<GenericAttrs>() $region {ARROW}"
    )

    def loop_maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps

    def iterators(self) -> Sequence[str]:
        return self.iterator_types

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.segments[0] + ["out"] * self.segments[1]


class YieldOp(Operation, name="linalg.yield"):
    """Gives the new value of each output's element."""

    values = Operands()

    syntax = "($values^)? attr-dict (`:` type($values)^)?"
    traits = (PURE, TERMINATOR)
    parents = _OPS_WITH_BODIES

    def verify(self) -> None:
        holder = self.parent_op
        assert isinstance(holder, LinalgOp)
        outputs = holder.outs
        if len(self.operands) != len(outputs):
            raise self.error(
                f"expected number of yield values ({len(self.operands)}) to match the number of "
                f"inits / outs operands of the enclosing LinalgOp ({len(outputs)})"
            )
        for number, (value, output) in enumerate(zip(self.operands, outputs, strict=True), 1):
            if value.type is not (element := looped_element(output.type)):
                raise self.error(
                    f"type of yield operand {number} ('{value.type}') doesn't match the element "
                    f"type of the enclosing linalg.generic op ('{element}')"
                )


class IndexOp(Operation, name="linalg.index"):
    """The counter of one loop of the op around it."""

    dim = Attr(kinds.INT64)
    result = Result(INDEX)

    syntax = "$dim attr-dict `:` type($result)"
    traits = (PURE,)
    promises = {FOLD, FACTS, BOUNDS, EXECUTE}
    parents = _OPS_WITH_BODIES

    def verify(self) -> None:
        holder = self.parent_op
        assert isinstance(holder, LinalgOp)
        count = len(holder.iterators())
        if not 0 <= self.dim < count:
            raise self.error(
                f"expected dim ({self.dim}) to be lower than the number of loops ({count}) of the "
                "enclosing LinalgOp"
            )
