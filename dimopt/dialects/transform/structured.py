"""The steps that find, split and tile structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.transform.base import HANDLE, SIZES, ConsumingOp, TransformOp
from dimopt.dialects.transform.handles import SIGNATURE, keywords
from dimopt.ir import (
    CONVERT,
    DYNAMIC,
    I1,
    I32,
    SINCE_MLIR22,
    Attr,
    DenseArrayAttr,
    DictionaryAttr,
    Era,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax.kinds import (
    INT64,
    INT64_ARRAY,
    PRESENT,
    STRING,
    TYPE,
    Choice,
    IntegerArray,
    ListOf,
    Raw,
)


class MatchOp(TransformOp, name="transform.structured.match"):
    """The ops at or under the target that meet every condition, inner ones first."""

    target = Operand(HANDLE)
    matched = Result(HANDLE)
    ops = OptionalAttr(ListOf(STRING))
    interface = OptionalAttr(Choice("LinalgOp TilingInterface LoopLikeInterface", I32))
    op_attrs = OptionalAttr(Raw(DictionaryAttr))
    filter_result_type = OptionalAttr(TYPE)
    filter_operand_types = OptionalAttr(ListOf(TYPE))

    syntax = (
        "(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)? "
        "(`filter_result_type` `=` $filter_result_type^)? "
        f"(`filter_operand_types` `=` $filter_operand_types^)? `in` $target {SIGNATURE}"
    )


class GeneralizeOp(ConsumingOp, name="transform.structured.generalize"):
    """Turns each named linalg op into a `linalg.generic`."""

    target = Operand(HANDLE)
    transformed = Result(HANDLE)

    syntax = f"$target {SIGNATURE}"


class SizesOp(TransformOp):
    """Works out sizes for a loop: as params, or as handles to new ops that compute them."""

    target = Operand(HANDLE)
    dimension = Attr(INT64)
    target_size = Attr(INT64)

    def verify(self) -> None:
        if len(set(self.result_types)) > 1:
            raise self.error("expects all results type to be the same")

    def result_names(self) -> Sequence[str]:
        return [field.name for field in self.schema.results]


class ContinuousTileSizesOp(SizesOp, name="transform.structured.continuous_tile_sizes"):
    """Shrinking tile sizes that cover a loop, and how much of it each one covers."""

    tile_sizes = Result(SIZES)
    chunk_sizes = Result(SIZES)

    syntax = (
        f"$target {keywords('$dimension, $target_size')} attr-dict `:` custom<SharedResultType>()"
    )

    def verify(self) -> None:
        super().verify()
        for key in ("dimension", "target_size"):
            if getattr(self, key) < 0:
                raise self.error(
                    f"attribute '{key}' failed to satisfy constraint: "
                    "64-bit signless integer attribute whose value is non-negative"
                )


class MultiTileSizesOp(SizesOp, name="transform.structured.multitile_sizes"):
    """Two tile sizes, `divisor` apart, that cover a loop, and where the second takes over."""

    divisor = Attr(INT64, default=1)
    low_size = Result(SIZES)
    high_size = Result(SIZES)
    split_point = Result(SIZES)

    syntax = (
        f"$target {keywords('$dimension, $target_size, $divisor')} "
        "attr-dict `:` custom<SharedResultType>()"
    )


class SplitOp(ConsumingOp, name="transform.structured.split"):
    """Cuts each op in two along a loop, or with `multiway`, one op into chunks.

    Since mlir22 one result holds all the pieces. Before, a second held the later halves.
    """

    target = Operand(HANDLE)
    dynamic_chunk_sizes = OptionalOperand(SIZES)
    pieces = Results(HANDLE)
    dimension = Attr(INT64)
    static_chunk_sizes = Attr(INT64)
    multiway = Attr(PRESENT, default=False)

    syntax = "custom<SplitTarget>($static_chunk_sizes) attr-dict `:` custom<SplitTypes>()"
    promises = {CONVERT}

    def verify(self) -> None:
        if len(self.pieces) not in (1, 2):
            raise self.error(f"expected 1 or 2 results, but found {len(self.pieces)}")
        if (self.static_chunk_sizes == DYNAMIC) == (self.dynamic_chunk_sizes is None):
            raise self.error("expects either a dynamic or a static split point to be provided")

    def adopt_generic(self) -> None:
        self.eras = Era.MLIR19 if len(self.results) == 2 else SINCE_MLIR22

    def result_names(self) -> Sequence[str]:
        return ("first", "second") if len(self.pieces) == 2 else ()


class TileUsingForOp(ConsumingOp, name="transform.structured.tile_using_for"):
    """Puts each op in a nest of `scf.for`, with a loop for each size that is not 0."""

    target = Operand(HANDLE)
    dynamic_sizes = Operands(SIZES)
    tiled_linalg_op = Result(HANDLE)
    loops = Results(HANDLE)
    static_sizes = Attr(INT64_ARRAY, default=())
    scalable_sizes = Attr(IntegerArray(I1), default=())
    interchange = Attr(INT64_ARRAY, default=())

    syntax = (
        "$target `tile_sizes` custom<TileSizeList>($static_sizes, $scalable_sizes) "
        f"(`interchange` `=` $interchange^)? {SIGNATURE}"
    )

    def adopt_generic(self) -> None:
        if self.attributes.pop("operandSegmentSizes", None):
            self.eras = Era.MLIR24
        if order := self.attributes.pop("static_interchange", None):
            self.attributes["interchange"] = order

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        order = form.inherent.pop("interchange")
        if self.interchange:
            form.inherent["static_interchange" if era is Era.MLIR24 else "interchange"] = order
        if era is Era.MLIR24:  # It has three more groups of operands, for packed sizes and orders.
            groups = (1, len(self.dynamic_sizes), 0, 0, 0)
            form.inherent["operandSegmentSizes"] = DenseArrayAttr(groups, I32)

    def verify(self) -> None:
        sizes = self.static_sizes
        if sizes.count(DYNAMIC) != len(self.dynamic_sizes):
            raise self.error(
                f"expected {sizes.count(DYNAMIC)} dynamic sizes, but has {len(self.dynamic_sizes)}"
            )
        if len(sizes) != len(self.scalable_sizes):
            raise self.error(
                f"expected same number of sizes ({len(sizes)}) "
                f"and scalable sizes ({len(self.scalable_sizes)})"
            )
        if (tiled := len(sizes) - sizes.count(0)) != len(self.loops):
            raise self.error(
                f"expected number of loops to tile ({tiled}) "
                f"to match number of `loops` results ({len(self.loops)})"
            )

    def result_names(self) -> Sequence[str]:
        return ("tiled_linalg_op", "loops")[: len(self.results)]
