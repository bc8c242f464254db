"""Tiles a structured op by cloning it onto slices of its operands."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from dimopt.analysis.progression import Progression
from dimopt.dialects.linalg.build import generalize
from dimopt.dialects.linalg.ops import GenericOp, IndexOp, LinalgOp
from dimopt.dialects.memref.ops import LoadOp
from dimopt.dialects.tensor.ops import ExtractOp
from dimopt.dialects.tensor.size_builder import ANY_SIZE, ONE, ZERO
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import (
    SINCE_MLIR22,
    TILING,
    AffineExpr,
    AffineMap,
    IteratorType,
    MemRefType,
    Operation,
    TensorType,
    Value,
    style_of,
)
from dimopt.ir.affine import Const, Dim
from dimopt.ir.layouts import strided_layout
from dimopt.ir.structure import Structure, structure_of
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.tiling.nest import ExtentRanges, Nest, ResultNest, Tile
from dimopt.transforms.tiling.slices import Output, Slicer
from dimopt.transforms.tiling.windows import Subscript, is_overrun


def is_view(op: Operation) -> bool:
    """Whether it only rearranges its first operand, so that a slice may be taken through it."""
    return getattr(TILING.of(op), "is_view", False)


def is_tileable(op: Operation) -> bool:
    if TILING.of(op):
        return bool(op.results) and not is_view(op)
    return structure_of(op) is not None


def nest_of(op: Operation, slicer: Slicer, ranges: ExtentRanges = ()) -> Nest:
    """The op must be tileable. `ranges` is what the facts say of a structured op's extents."""
    if structure := structure_of(op):
        return StructuredNest(structure, slicer, ranges)
    model = TILING.of(op)
    assert model
    return ResultNest(model(op, slicer), slicer)


class StructuredNest(Nest):
    def __init__(self, structure: Structure, slicer: Slicer, ranges: ExtentRanges = ()) -> None:
        super().__init__(structure.op, slicer)
        self.structure = structure
        ranges = ranges or [ANY_SIZE] * len(structure.loops)
        self.extents = [self._extent(loop, values) for loop, values in enumerate(ranges)]

    def _extent(self, loop: int, values: Progression) -> AffineExpr:
        if (static := self.structure.static_extent(loop)) is not None:
            return Const(static)
        axes = self.structure.axes_of(loop)
        if not axes:
            raise self.op.error(f"has no operand that gives the extent of loop {loop}")
        return self.sizes.folded(self.sizes.assume(self.sizes.of_axis(*axes[0]), values))

    @property
    def _output_maps(self) -> Sequence[AffineMap]:
        return self.structure.maps[self.structure.input_count :]

    def is_independent(self, loop: int) -> bool:
        is_parallel = self.structure.loops[loop] is IteratorType.PARALLEL
        return is_parallel and all(loop in map_.bare_dims for map_ in self._output_maps)

    def loops_of_result(self, index: int) -> Sequence[int | None]:
        return self._output_maps[index].bare_dims

    def destinations(self, builder: Builder) -> Sequence[Value]:
        return self.structure.outputs[: len(self.op.results)]  # Memrefs are written in place.

    def reason_against(self, loops: Collection[int], uneven: Collection[int] = ()) -> str | None:
        if reason := super().reason_against(loops):
            return reason
        structure = self.structure
        for loop in loops:
            if structure.loops[loop] is IteratorType.INDIVISIBLE:
                return f"dimension {loop} is a reduction that cannot be run in pieces"
        for position, map_ in enumerate(structure.maps):
            is_output = position >= structure.input_count
            missing = [loop for loop in loops if loop not in map_.bare_dims]
            if is_output and missing and structure.body() is None:
                return (
                    f"each piece of dimension {missing[0]} would update operand #{position} again"
                )
            type_ = self.op.operands[position].type
            if isinstance(type_, MemRefType) and strided_layout(type_) is None:
                return f"operand #{position} has a layout that is not strided"
            can_gather = not is_output and isinstance(self.op, LinalgOp)
            for expr in map_.results:
                if not (can_gather or self._has_window(expr, loops, uneven)):
                    return f"operand #{position} is indexed by '{expr}', which no slice can follow"
        return self._overrun

    @cached_property
    def _overrun(self) -> str | None:
        """MLIR lets such an op pass only while some loop is dynamic, which a tile's is not."""
        extents = [each.value if isinstance(each, Const) else None for each in self.extents]
        for position, map_ in enumerate(self.structure.maps if 0 not in extents else ()):
            sizes = shape_of(self.op.operands[position].type) if map_.results else ()
            for axis, (expr, size) in enumerate(zip(map_.results, sizes, strict=True)):
                if is_overrun(expr, extents, size):
                    return f"axis {axis} of operand #{position} does not fit the loops"
        return None

    def _has_window(
        self, expr: AffineExpr, loops: Collection[int], uneven: Collection[int]
    ) -> bool:
        """Whether the elements that a tile reaches by this subscript make a slice."""
        if expr.dims.isdisjoint(loops):
            return True
        subscript = Subscript.of(expr)
        if subscript is None:
            return False
        return all(loop not in loops for loop in subscript.descending) or all(
            loop not in uneven if loop in loops else isinstance(self.extents[loop], Const)
            for loop in subscript.descending
        )

    def build_tile(
        self, builder: Builder, spans: Mapping[int, Span], carried: Sequence[Value] | None
    ) -> Tile:
        structure, count = self.structure, self.structure.input_count
        uneven = [loop for loop, span in spans.items() if not isinstance(span.size, Const)]
        currents = [*(carried or ()), *structure.outputs[len(carried or ()) :]]
        operands, places, maps, gathered = [], [], [], []
        for position, map_ in enumerate(structure.maps):
            # What no slice can follow is read inside the body, and the operand only gives extents.
            exprs = [e if self._has_window(e, spans, uneven) else ZERO for e in map_.results]
            if exprs != list(map_.results):
                gathered.append(position)
            windows = [self.window(builder, spans, position, *each) for each in enumerate(exprs)]
            maps.append(AffineMap(map_.dim_count, 0, [expr for _, expr in windows]))
            places.append(place := [span for span, _ in windows])
            if position < count:
                operands.append(self.slicer.slice(builder, self.op.operands[position], place))
            else:
                output = self._output(position, currents[position - count])
                operands.append(self.slicer.destination(builder, output, place))
        op = self._clone(builder, operands, maps)
        if gathered:
            op = self._gather(op, gathered, spans)
        else:
            self._offset_indices(op, spans)
        return Tile(op, op.results, places[count:][: len(op.results)])

    def window(
        self,
        builder: Builder,
        spans: Mapping[int, Span],
        position: int,
        axis: int,
        expr: AffineExpr,
    ) -> tuple[Span, AffineExpr]:
        """The part of an operand's axis that a tile touches, and the subscript within that part."""
        sizes = self.sizes
        used = {loop: spans.get(loop) or Span.whole(self.extents[loop]) for loop in expr.dims}
        if isinstance(expr, Dim):
            return used[expr.position], expr
        length = sizes.of_axis(self.op.operands[position], axis)
        subscript = Subscript.of(expr)
        if subscript is None or expr.dims.isdisjoint(spans):
            return Span.whole(length), expr
        if any(span.size is ZERO for span in used.values()):
            return Span(ZERO, ZERO), expr
        (offset, size, _), constant = subscript.window(used)
        if not all(sizes.is_at_most(ONE, span.size) for span in used.values()):
            # An empty loop touches nothing, so nothing keeps its window inside the axis.
            offset = sizes.clamp(builder, offset, length)
            size = sizes.maximum(builder, sizes.minimum(builder, size, length - offset), ZERO)
        return Span(offset, size), expr + (constant - subscript.constant)

    def _output(self, position: int, current: Value) -> Output:
        structure = self.structure
        body, map_ = structure.body(), structure.maps[position]
        is_reduced = any(loop is not IteratorType.PARALLEL for loop in structure.loops)
        is_covered = map_.is_projected_permutation and len(map_.results) == map_.dim_count
        is_read = body is None or bool(body.arguments[position].users) or not is_covered
        return Output(self.op, position, current, is_read, is_reduced)

    def _clone(self, builder: Builder, operands: list[Value], maps: list[AffineMap]) -> Operation:
        structure = self.structure
        if tuple(maps) != structure.maps:
            return builder.insert(structure.expanded(operands, maps, structure.loops))
        op = builder.clone(self.op)
        rewriter = Rewriter.before(op, builder.listener)
        rewriter.set_operands(op, operands)
        for result, output in zip(op.results, operands[structure.input_count :], strict=False):
            rewriter.set_type(result, output.type)
        return op

    def _in_whole_nest(self, counter: Value, span: Span | None) -> AffineExpr:
        # A loop's counter is a symbol to mlir22's affine maps, and before that only a dim.
        is_dim = not style_of(self.op).eras & SINCE_MLIR22
        return self.sizes.variable(counter, ANY_SIZE, is_dim) + (span.offset if span else 0)

    def _offset_indices(self, tile: Operation, spans: Mapping[int, Span]) -> None:
        """Makes each `linalg.index` of the tile count over the whole op."""
        structure = structure_of(tile)
        for read, loop in structure.index_reads() if structure else ():
            if loop in spans and spans[loop].offset is not ZERO:
                counter, rewriter = read.results[0], Rewriter.after(read)
                users = set(counter.users)
                index = self.sizes.value(rewriter, self._in_whole_nest(counter, spans[loop]))
                rewriter.replace_uses(counter, index, users.__contains__)

    def _gather(self, op: Operation, positions: list[int], spans: Mapping[int, Span]) -> Operation:
        """Makes the body read the inputs at `positions` from the whole operands, by index."""
        op = generalized(op)
        self._offset_indices(op, spans)
        body = op.regions[0].entry
        rewriter = Rewriter(body, body.first, op.location)
        for position in positions:
            exprs, source = self.structure.maps[position].results, self.op.operands[position]
            counters: list[AffineExpr] = [ZERO] * len(self.extents)
            for loop in sorted({loop for expr in exprs for loop in expr.dims}):
                counter = rewriter.insert(IndexOp.create(dim=loop)).results[0]
                counters[loop] = self._in_whole_nest(counter, spans.get(loop))
            indices = [self.sizes.value(rewriter, expr.substitute(counters, ())) for expr in exprs]
            kind = ExtractOp if isinstance(source.type, TensorType) else LoadOp
            argument = body.arguments[position]
            element = rewriter.insert(kind([source, *indices], [argument.type]))
            rewriter.replace_uses(argument, element.results[0])
        return op


def generalized(op: Operation) -> GenericOp:
    """Replaces a named linalg op by its `linalg.generic`."""
    if isinstance(op, GenericOp):
        return op
    assert isinstance(op, LinalgOp)
    rewriter = Rewriter.before(op)
    generic = rewriter.insert(generalize(op))
    rewriter.replace(op, generic.results)
    return generic
