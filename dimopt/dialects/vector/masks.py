"""The vector ops that make masks, and the one that applies a mask to another op."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.scf.base import Yield
from dimopt.dialects.vector.base import (
    MASK,
    Axis,
    ListsIntegers,
    Maskable,
    VectorOp,
    axes_of,
    vectors_that,
)
from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    INDEX,
    RECURSIVE_EFFECTS,
    Attr,
    Block,
    Body,
    Operand,
    Operands,
    Operation,
    OptionalOperand,
    Result,
    Results,
    UnknownOp,
    Value,
)
from dimopt.syntax import Directive, Draft, OpParser, Printer, kinds


def _verify_size_count(op: Operation, count: int) -> None:
    """A mask of rank 0 takes one size, as if it had one element."""
    wanted = len(axes_of(op.results[0].type)) or 1
    if count != wanted:
        raise op.error(f"must specify {wanted} mask size{'s' * (wanted > 1)}, but has {count}")


class CreateMaskOp(VectorOp, name="vector.create_mask"):
    """The mask that is set where each coordinate is below the size given for its axis."""

    sizes = Operands(INDEX)
    result = Result(MASK)

    syntax = "$sizes attr-dict `:` type($result)"

    def verify(self) -> None:
        _verify_size_count(self, len(self.sizes))


class ConstantMaskOp(ListsIntegers, name="vector.constant_mask"):
    """The same with constant sizes. A scalable axis is set whole or not at all."""

    sizes = Attr(kinds.INT64_ARRAY, "mask_dim_sizes")
    result = Result(MASK)

    syntax = "$sizes attr-dict `:` type($result)"
    listed_key = "mask_dim_sizes"

    def verify(self) -> None:
        _verify_size_count(self, len(self.sizes))
        for size, axis in zip(self.sizes, axes_of(self.result.type) or [Axis(1)], strict=True):
            if not 0 <= size <= axis.size:
                raise self.error("array attr of size out of bounds of vector result dimension size")
            if axis.is_scalable and size not in (0, axis.size):
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(self.sizes) and not all(self.sizes):
            raise self.error("expected all mask dim sizes to be zeros, as one of them is")


class YieldOp(Yield, name="vector.yield"):
    """Ends the region of a `vector.mask`."""


class MaskedRegion(Directive):
    """`{ op }` on one line. The op's results have no names, and are yielded implicitly."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        region = parser.region()
        if not region.blocks:
            region.append(Block())
        block = region.entry
        if not isinstance(block.last, YieldOp):
            results = block.last.results if block.last else ()
            block.insert(YieldOp(results, location=draft.location))
        draft.parts["body"] = [region]

    def write(self, printer: Printer, op: Any) -> None:
        printer.write("{ ")
        printer.inline_op(op.body.entry.first)
        printer.write(" }")


_RANKED_MASK = vectors_that(
    "vector of 1-bit signless integer values, of rank 1 or more",
    lambda type_: MASK.accepts(type_) and type_.rank,
)


class MaskOp(Operation, name="vector.mask"):
    """Runs one op on only the lanes whose mask is set."""

    mask = Operand(_RANKED_MASK)
    passthru = OptionalOperand()
    body = Body()
    values = Results()

    syntax = """
        $mask (`,` $passthru^)? custom<MaskedRegion>() attr-dict
        `:` type($mask) `` custom<ArrowTypes>($values)
    """
    traits = (RECURSIVE_EFFECTS,)
    promises = {FACTS, BOUNDS, EXECUTE}

    @property
    def masked(self) -> Operation | None:
        """The op that it masks. It may also hold nothing but its terminator."""
        first = self.body.entry.first
        return None if isinstance(first, YieldOp) else first

    @property
    def yielded_values(self) -> Sequence[Value]:
        return self.body.entry.terminator.operands

    def verify(self) -> None:
        block = self.body.entry
        if block.arguments:
            raise self.error("region should have no arguments")
        if not isinstance(block.last, YieldOp):
            raise self.error("expects a terminator within the mask region")
        if len(block.ops) > 2:
            raise self.error("expects only one operation to mask")
        if block.last.operand_types != self.result_types:
            raise self.error("expects its results to match mask region yielded values")
        if self.passthru and self.result_types != (self.passthru.type,):
            raise self.error("expects passthru type to match result type")

    def verify_regions(self) -> None:
        masked = self.masked
        if masked is None:
            return
        if masked.results != self.yielded_values:
            raise self.error("expects the terminator to yield the results of the masked operation")
        if isinstance(masked, UnknownOp):
            return
        if not isinstance(masked, Maskable):
            raise self.error("expects a MaskableOpInterface within the mask region")
        if self.mask.type is not masked.mask_type:
            raise self.error(f"expects a '{masked.mask_type}' mask for the maskable operation")
        if self.passthru and not masked.takes_passthru:
            raise self.error("doesn't expect a passthru argument for this maskable operation")


def enclosing_mask(op: Operation) -> MaskOp | None:
    """The `vector.mask` that masks `op`, if one does."""
    holder = op.parent_op
    return holder if isinstance(holder, MaskOp) else None
