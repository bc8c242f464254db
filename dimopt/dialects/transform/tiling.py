"""The steps that tile ops and fuse them into loops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.transform.base import HANDLE, SIZES, ConsumingOp
from dimopt.dialects.transform.handles import SIGNATURE, keywords
from dimopt.ir import (
    CONVERT,
    DYNAMIC,
    I1,
    I32,
    SINCE_MLIR22,
    Attr,
    DenseArrayAttr,
    Era,
    Operand,
    Operands,
    Operation,
    OpFoldResult,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
    Value,
    join_mixed,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax import Directive, Draft, OpParser, Printer
from dimopt.syntax.directives import MixedList
from dimopt.syntax.generic import SEGMENTS
from dimopt.syntax.kinds import ARRAY, INT64, INT64_ARRAY, PRESENT, IntegerArray, ListOf

INTEGERS = ListOf(INT64)


def verify_size_list(op: Operation, static: Sequence[int], dynamic: Sequence[Value]) -> None:
    if (wanted := static.count(DYNAMIC)) != len(dynamic):
        raise op.error(f"expected {wanted} dynamic sizes, but has {len(dynamic)}")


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
        if self.attributes.pop(SEGMENTS, None):
            self.eras = Era.MLIR24
        if order := self.attributes.pop("static_interchange", None):
            self.attributes["interchange"] = order

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        order = form.inherent.pop("interchange")
        if self.interchange:
            form.inherent["static_interchange" if era is Era.MLIR24 else "interchange"] = order
        if era is Era.MLIR24:  # It has three more groups of operands, for packed sizes and orders.
            groups = (1, len(self.dynamic_sizes), 0, 0, 0)
            form.inherent[SEGMENTS] = DenseArrayAttr(groups, I32)

    def verify(self) -> None:
        sizes = self.static_sizes
        verify_size_list(self, sizes, self.dynamic_sizes)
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


class PackedOrMixedList(Directive):
    """`[4, %size]`, or `*(%sizes)` for one handle that holds all the entries."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        if parser.accept("*"):
            parser.expect("(")
            draft.parts[self.names[0]] = [parser.operand()]
            parser.expect(")")
        else:
            MixedList(self.fields[1:]).read(parser, draft)

    def write(self, printer: Printer, op: Any) -> None:
        if packed := getattr(op, self.names[0]):
            printer.write(f"*({printer.name(packed)})")
        else:
            MixedList(self.fields[1:]).write(printer, op)


class TileUsingForallOp(ConsumingOp, name="transform.structured.tile_using_forall"):
    """Puts each op in an `scf.forall`, given the number of threads or the size of their tiles."""

    target = Operand(HANDLE)
    num_threads = Operands(SIZES)
    tile_sizes = Operands(SIZES)
    packed_num_threads = OptionalOperand(SIZES)
    packed_tile_sizes = OptionalOperand(SIZES)
    tiled_op = Result(HANDLE)
    forall_op = Result(HANDLE)
    static_num_threads = Attr(INT64_ARRAY, default=())
    static_tile_sizes = Attr(INT64_ARRAY, default=())
    mapping = OptionalAttr(ARRAY)

    syntax = f"""
        $target (`num_threads`
        custom<PackedOrMixedList>($packed_num_threads, $num_threads, $static_num_threads)^)?
        (`tile_sizes`
        custom<PackedOrMixedList>($packed_tile_sizes, $tile_sizes, $static_tile_sizes)^)?
        (`` `(` `mapping` `=` $mapping^ `)`)? {SIGNATURE}
    """

    @property
    def counts_threads(self) -> bool:
        return bool(self.static_num_threads or self.packed_num_threads)

    def verify(self) -> None:
        verify_size_list(self, self.static_num_threads, self.num_threads)
        verify_size_list(self, self.static_tile_sizes, self.tile_sizes)
        given = [self.static_num_threads, self.packed_num_threads]
        given += [self.static_tile_sizes, self.packed_tile_sizes]
        if sum(map(bool, given)) != 1:
            raise self.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if not (self.static_num_threads or self.packed_num_threads):
            del form.inherent["static_num_threads"]
        if self.counts_threads:
            del form.inherent["static_tile_sizes"]

    def result_names(self) -> Sequence[str]:
        return ("tiled_op", "forall_op")


class FuseLists(Directive):
    """`tile_sizes [4, %n] interchange [1, 0]`. In mlir19 the sizes have no keyword."""

    def _lists(self) -> dict[str, MixedList]:
        return {"tile_sizes": MixedList(self.fields[:2]), "interchange": MixedList(self.fields[2:])}

    def read(self, parser: OpParser, draft: Draft) -> None:
        unread = self._lists()
        if parser.peek() == "[":
            unread.pop("tile_sizes").read(parser, draft)
            draft.saw(Era.MLIR19)
        while parser.peek() in unread:
            if parser.peek() == "tile_sizes":
                draft.saw(SINCE_MLIR22)
            unread.pop(parser.take()).read(parser, draft)

    def write(self, printer: Printer, op: Any) -> None:
        for keyword, entries in self._lists().items():
            if entries.is_present(op):
                is_bare = keyword == "tile_sizes" and printer.era is Era.MLIR19
                printer.write(" " if is_bare else f" {keyword} ")
                entries.write(printer, op)


class FuseOp(ConsumingOp, name="transform.structured.fuse"):
    """Tiles each op, and computes its producers inside the new loops."""

    target = Operand(HANDLE)
    dynamic_sizes = Operands(SIZES)
    dynamic_interchange = Operands(SIZES)
    transformed = Result(HANDLE)
    loops = Results(HANDLE)
    static_tile_sizes = Attr(INT64_ARRAY, default=())
    static_tile_interchange = Attr(INT64_ARRAY, default=())
    # mlir19 has the two lists under these names, which scripts often write in the braces.
    listed_sizes = OptionalAttr(INTEGERS, "tile_sizes", known_in=Era.MLIR19)
    listed_interchange = OptionalAttr(INTEGERS, "tile_interchange", known_in=Era.MLIR19)
    apply_cleanup = Attr(PRESENT, default=False)
    use_forall = Attr(PRESENT, default=False)

    syntax = f"""
        $target `` custom<FuseLists>(
            $dynamic_sizes, $static_tile_sizes, $dynamic_interchange, $static_tile_interchange
        ) {keywords("$apply_cleanup, $use_forall")} {SIGNATURE}
    """
    promises = {CONVERT}

    @property
    def sizes(self) -> Sequence[OpFoldResult]:
        return self.listed_sizes or join_mixed(self.static_tile_sizes, self.dynamic_sizes)

    @property
    def interchange(self) -> Sequence[OpFoldResult]:
        listed = self.listed_interchange
        return listed or join_mixed(self.static_tile_interchange, self.dynamic_interchange)

    def adopt_generic(self) -> None:
        if not self.segments:
            self.segments, self.eras = (1, 0, 0), Era.MLIR19
        elif self.segments[3:] == (0,):
            self.segments, self.eras = self.segments[:3], Era.MLIR24

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era is Era.MLIR19:
            lists = {"tile_sizes": self.sizes, "tile_interchange": self.interchange}
            form.inherent.clear()
            for key, entries in lists.items():
                form.inherent[key] = INTEGERS.encode([n for n in entries if isinstance(n, int)])
        elif era is Era.MLIR24:  # It has one more group of operands, for packed sizes.
            form.inherent[SEGMENTS] = DenseArrayAttr((*self.segments, 0), I32)

    def verify(self) -> None:
        verify_size_list(self, self.static_tile_sizes, self.dynamic_sizes)
        verify_size_list(self, self.static_tile_interchange, self.dynamic_interchange)
        order, count = [n for n in self.interchange if isinstance(n, int)], len(self.sizes)
        if len(self.interchange) > count or len({*order} & {*range(count)}) < len(order):
            raise self.error(f"expects distinct interchange values in range [0, {count})")
        wanted = 1 if self.use_forall else sum(size != 0 for size in self.sizes)
        if wanted != len(self.loops):
            raise self.error(f"expects {wanted} loop results")

    def result_names(self) -> Sequence[str]:
        return ("transformed", "loops")[: len(self.results)]


class FuseIntoContainingOp(ConsumingOp, name="transform.structured.fuse_into_containing_op"):
    """Computes the producers inside a loop that uses them, a slice at a time where it can."""

    producer_op = Operand(HANDLE)
    containing_op = Operand(HANDLE)
    fused_op = Result(HANDLE)
    new_containing_op = Result(HANDLE)

    syntax = f"$producer_op `into` $containing_op {SIGNATURE}"
    allows_repeated_targets = True

    def result_names(self) -> Sequence[str]:
        return ("fused_op", "new_containing_op")


class TileReductionUsingForOp(ConsumingOp, name="transform.structured.tile_reduction_using_for"):
    """Tiles the reductions of each op into partial results, which a last op merges.

    Its results are a fill for each output, the tile, a merge for each output, and the loop.
    """

    target = Operand(HANDLE)
    handles = Results(HANDLE)
    reduction_dims = Attr(INTEGERS, default=(), known_in=SINCE_MLIR22)
    tile_sizes = Attr(INTEGERS, default=())

    syntax = (
        "$target (`reduction_dims` `=` $reduction_dims^)? `by` `tile_sizes` `=` $tile_sizes "
        + SIGNATURE
    )

    def adopt_generic(self) -> None:
        if isinstance(sizes := self.attributes.get("tile_sizes"), DenseArrayAttr):
            self.update(tile_sizes=sizes.values)
            self.eras = Era.MLIR19

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era is Era.MLIR19:
            form.inherent["tile_sizes"] = DenseArrayAttr(self.tile_sizes)

    def verify(self) -> None:
        if len(self.results) < 4:
            raise self.error(f"expected 4 or more results, but found {len(self.results)}")
        verify_size_list(self, self.tile_sizes, ())

    def result_names(self) -> Sequence[str]:
        last = ("split_op", "combining_op", "for_op")
        return ("fill_op", *[""] * (len(self.results) - 4), *last)
