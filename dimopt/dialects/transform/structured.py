"""The steps that find, split, pad and rewrite structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.transform.base import HANDLE, SIZES, ConsumingOp, TransformOp
from dimopt.dialects.transform.handles import SIGNATURE, keywords
from dimopt.dialects.transform.tiling import INTEGERS, verify_size_list
from dimopt.ir import (
    CONVERT,
    DYNAMIC,
    I32,
    SINCE_MLIR22,
    ArrayAttr,
    Attr,
    DictionaryAttr,
    Era,
    Operand,
    Operands,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
    join_mixed,
)
from dimopt.syntax.kinds import (
    ARRAY,
    INT64,
    INT64_ARRAY,
    PRESENT,
    STRING,
    TYPE,
    Choice,
    ListOf,
    Raw,
)

COPY_BACK_OPS = ("bufferization.materialize_in_destination", "linalg.copy", "none")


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


class InterchangeOp(ConsumingOp, name="transform.structured.interchange"):
    """Reorders the loops of each `linalg.generic`."""

    target = Operand(HANDLE)
    transformed = Result(HANDLE)
    iterator_interchange = Attr(INT64_ARRAY, default=())

    syntax = f"$target (`iterator_interchange` `=` $iterator_interchange^)? {SIGNATURE}"

    def verify(self) -> None:
        if sorted(order := self.iterator_interchange) != [*range(len(order))]:
            found = ", ".join(map(str, order))
            raise self.error(f"expects iterator_interchange to be a permutation, found {found}")


class PadOp(ConsumingOp, name="transform.structured.pad"):
    """Pads the operands of each op, so that the given loops have static or rounded extents."""

    target = Operand(HANDLE)
    pad_to_multiple_of = Operands(SIZES)
    padded = Result(HANDLE)
    pad = Result(HANDLE)
    copy = Result(HANDLE)
    padding_values = Attr(ARRAY, default=ArrayAttr(()))
    padding_dimensions = Attr(INTEGERS, default=())
    static_pad_to_multiple_of = Attr(INT64_ARRAY, default=())
    nofold_flags = Attr(INTEGERS, default=(), known_in=SINCE_MLIR22)
    pack_paddings = Attr(INTEGERS, default=(), known_in=Era.MLIR19)
    transpose_paddings = Attr(ListOf(INTEGERS), default=())
    copy_back_op = Attr(STRING, default=COPY_BACK_OPS[0])
    use_prescribed_tensor_shapes = Attr(PRESENT, default=False, known_in=SINCE_MLIR22)

    syntax = f"""
        $target
        (`pad_to_multiple_of` custom<MixedList>($pad_to_multiple_of, $static_pad_to_multiple_of)^)?
        (`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)?
        @mlir24 prop-dict {SIGNATURE}
    """
    promises = {CONVERT}

    @property
    def multiples(self) -> list[OpFoldResult]:
        return join_mixed(self.static_pad_to_multiple_of, self.pad_to_multiple_of)

    def verify(self) -> None:
        verify_size_list(self, self.static_pad_to_multiple_of, self.pad_to_multiple_of)
        if set(flags := [*self.nofold_flags, *self.pack_paddings]) - {0, 1}:
            raise self.error(f"expects nofold_flags to contain booleans (0/1), found {flags}")
        if min(loops := self.padding_dimensions, default=0) < 0:
            raise self.error(
                f"expects padding_dimensions to contain positive integers, found {[*loops]}"
            )
        if self.multiples and len(self.multiples) != len(loops):
            raise self.error("expects as many multiples as padding_dimensions")
        for order in self.transpose_paddings:
            if sorted(order) != [*range(len(order))]:
                raise self.error(
                    f"expects transpose_paddings to be a permutation, found {[*order]}"
                )
        if self.copy_back_op not in COPY_BACK_OPS:
            raise self.error("invalid copy_back_op")

    def result_names(self) -> Sequence[str]:
        return ("padded", "pad", "copy")


class SplitReductionOp(ConsumingOp, name="transform.structured.split_reduction"):
    """Makes each op's first reduction into several parallel ones, which a last op merges."""

    target = Operand(HANDLE)
    init_or_alloc_op = Result(HANDLE)
    fill_op = Result(HANDLE)
    split_linalg_op = Result(HANDLE)
    combining_linalg_op = Result(HANDLE)
    split_factor = Attr(INT64, default=0)
    insert_split_dimension = Attr(INT64, default=0)
    inner_parallel = Attr(PRESENT, default=False)
    use_scaling_algorithm = Attr(PRESENT, default=False)
    use_alloc = Attr(PRESENT, default=False)

    syntax = f"$target @mlir24 prop-dict {SIGNATURE}"

    def result_names(self) -> Sequence[str]:
        return [field.name for field in self.schema.results]
