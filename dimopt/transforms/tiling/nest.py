"""Runs a structured op on a part of its loop nest, by cloning it onto slices of its operands."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from dimopt.analysis.progression import Progression
from dimopt.dialects.linalg.build import generalize
from dimopt.dialects.linalg.ops import GenericOp, IndexOp, LinalgOp
from dimopt.dialects.memref import build as memref
from dimopt.dialects.memref.ops import LoadOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.ops import ExtractOp
from dimopt.dialects.tensor.sized import shape_of
from dimopt.ir import (
    SINCE_MLIR22,
    AffineExpr,
    AffineMap,
    MemRefType,
    Mixed,
    Operation,
    ShapedType,
    TensorType,
    Value,
    style_of,
)
from dimopt.ir.affine import Const, Dim
from dimopt.ir.layouts import strided_layout
from dimopt.ir.structure import IteratorType, Structure, structure_of
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.tiling.sizes import ANY_EXTENT, ONE, ZERO, Known, Sizes, collected
from dimopt.transforms.tiling.windows import Span, Subscript, is_overrun


class Part(NamedTuple):
    """The op that runs a part of the nest, and the whole outputs once it has."""

    op: Operation
    outputs: Sequence[Value]


class _Slice(NamedTuple):
    value: Value
    offsets: list[Mixed]
    sizes: list[Mixed]


class Nest:
    """A structured op that is about to be replaced. `known` says what its extents may be.

    With `slices_everything`, a static operand is sliced even where the slice is all of it, as
    upstream's scripts do.
    """

    def __init__(self, op: Operation, known: Known, slices_everything: bool = False) -> None:
        self.op = op
        self.structure = _structure(op)
        self.slices_everything = slices_everything
        self.sizes = Sizes(op)
        self.extents = [self._extent(loop, values) for loop, values in enumerate(known)]
        self.parts: dict[Operation, Known] = {}
        """The ops that `run_part` has made, with what is known of their extents."""

    def _extent(self, loop: int, known: Progression) -> AffineExpr:
        if known.low == known.high:
            return Const(known.low)
        axes = self.structure.axes_of(loop)
        if not axes:
            raise self.op.error(f"has no operand that gives the extent of loop {loop}")
        return self.sizes.settled(self.sizes.assume(self.sizes.of_axis(*axes[0]), known))

    def obstacle(self, loops: Collection[int], uneven: Collection[int] = ()) -> str | None:
        """Why these loops cannot be cut up. The pieces of the `uneven` ones have dynamic sizes."""
        structure = self.structure
        for loop in loops:
            if not 0 <= loop < len(structure.loops):
                return f"dimension {loop} does not exist in target op"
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
        if expr.dims.isdisjoint(loops):
            return True
        subscript = Subscript.of(expr)
        if subscript is None:
            return False
        return all(loop not in loops for loop in subscript.descending) or all(
            loop not in uneven if loop in loops else isinstance(self.extents[loop], Const)
            for loop in subscript.descending
        )

    def run_part(
        self, builder: Builder, spans: Mapping[int, Span], outputs: Sequence[Value]
    ) -> Part:
        """Runs the loops of `spans` over just those, and the other loops whole."""
        structure = self.structure
        uneven = [loop for loop, span in spans.items() if not isinstance(span.size, Const)]
        slices, maps, gathered = [], [], []
        for position, operand in enumerate([*structure.inputs, *outputs]):
            map_ = structure.maps[position]
            # What no slice can follow is read inside the body, and the operand only gives extents.
            exprs = [e if self._has_window(e, spans, uneven) else ZERO for e in map_.results]
            if exprs != list(map_.results):
                gathered.append(position)
            windows = [
                self._window(builder, spans, position, axis, expr)
                for axis, expr in enumerate(exprs)
            ]
            maps.append(AffineMap(map_.dim_count, 0, [expr for _, expr in windows]))
            is_cut = any(not expr.dims.isdisjoint(spans) for expr in exprs)
            slices.append(self._slice(builder, operand, [span for span, _ in windows], is_cut))
        op = builder.insert(self._clone([each.value for each in slices], maps))
        if gathered:
            op = self._gather(op, gathered, spans)
        else:
            self._offset_indices(op, spans)
        extents = [spans[n].size if n in spans else each for n, each in enumerate(self.extents)]
        self.parts[op] = [self.sizes.range(self.sizes.assume(each, ANY_EXTENT)) for each in extents]
        wholes = [
            self._put_back(builder, result, output, slice_)
            for result, output, slice_ in zip(
                op.results, outputs, slices[structure.input_count :], strict=False
            )
        ]
        return Part(op, wholes or outputs)

    def _window(
        self,
        builder: Builder,
        spans: Mapping[int, Span],
        position: int,
        axis: int,
        expr: AffineExpr,
    ) -> tuple[Span, AffineExpr]:
        """The part of an axis that is touched, and the subscript within that part."""
        sizes = self.sizes
        used = {loop: spans.get(loop) or Span(ZERO, self.extents[loop]) for loop in expr.dims}
        if isinstance(expr, Dim):
            return used[expr.position], expr
        whole = sizes.of_axis(self.op.operands[position], axis)
        subscript = Subscript.of(expr)
        if subscript is None or expr.dims.isdisjoint(spans):
            return Span(ZERO, whole), expr
        if any(span.size is ZERO for span in used.values()):
            return Span(ZERO, ZERO), expr
        (offset, size), constant = subscript.window(used)
        if not all(sizes.is_at_most(ONE, span.size) for span in used.values()):
            # An empty loop touches nothing, so nothing keeps its window inside the axis.
            offset = sizes.minimum(builder, sizes.maximum(builder, offset, ZERO), whole)
            size = sizes.minimum(builder, size, collected(whole - offset))
            size = sizes.maximum(builder, size, ZERO)
        return Span(offset, size), expr + (constant - subscript.constant)

    def _slice(self, builder: Builder, operand: Value, spans: list[Span], is_cut: bool) -> _Slice:
        type_ = operand.type
        if not spans or not isinstance(type_, ShapedType):
            return _Slice(operand, [], [])
        is_whole = [span.size for span in spans] == [Const(size or 0) for size in type_.shape]
        if type_.static_shape is not None and is_whole:
            is_cut = self.slices_everything
        # `broadcast` wants an axis to be static in all its operands, if it is in one.
        gains_a_size = any(
            size is None and isinstance(span.size, Const)
            for size, span in zip(type_.shape, spans, strict=True)
        )
        if not (is_cut or gains_a_size):
            return _Slice(operand, [], [])
        offsets = [self.sizes.mixed(builder, span.offset) for span in spans]
        sizes = [self.sizes.mixed(builder, span.size) for span in spans]
        cut = tensor.extract_slice if isinstance(type_, TensorType) else memref.subview
        return _Slice(cut(builder, operand, offsets, sizes, [1] * len(spans)), offsets, sizes)

    def _put_back(self, builder: Builder, part: Value, whole: Value, slice_: _Slice) -> Value:
        value, offsets, sizes = slice_
        if value is whole:
            return part
        return tensor.insert_slice(builder, part, whole, offsets, sizes, [1] * len(sizes))

    def _clone(self, operands: list[Value], maps: list[AffineMap]) -> Operation:
        structure = self.structure
        if tuple(maps) != structure.maps:
            return structure.expanded(operands, maps, structure.loops)
        op = self.op.clone()
        op.set_operands(operands)
        for result, output in zip(op.results, operands[structure.input_count :], strict=False):
            result.type = output.type
        return op

    def _in_whole_nest(self, counter: Value, span: Span | None) -> AffineExpr:
        # A loop's counter is a symbol to mlir22's affine maps, and before that only a dim.
        is_dim = not style_of(self.op).eras & SINCE_MLIR22
        return self.sizes.variable(counter, is_dim) + (span.offset if span else 0)

    def _offset_indices(self, op: Operation, spans: Mapping[int, Span]) -> None:
        for read, loop in _structure(op).index_reads():
            if loop in spans and spans[loop].offset is not ZERO:
                counter = read.results[0]
                users = set(counter.users)
                index = self._in_whole_nest(counter, spans[loop])
                counter.replace_uses(
                    self.sizes.value(Builder.after(read), index), users.__contains__
                )

    def _gather(self, op: Operation, positions: list[int], spans: Mapping[int, Span]) -> Operation:
        """Makes the body read the inputs at `positions` from the whole operands, by index."""
        op = generalized(op)
        self._offset_indices(op, spans)
        body = op.regions[0].entry
        builder = Builder(body, body.first, op.location)
        for position in positions:
            exprs, source = self.structure.maps[position].results, self.op.operands[position]
            counters: list[AffineExpr] = [ZERO] * len(self.extents)
            for loop in sorted({loop for expr in exprs for loop in expr.dims}):
                counter = builder.insert(IndexOp.create(dim=loop)).results[0]
                counters[loop] = self._in_whole_nest(counter, spans.get(loop))
            indices = [self.sizes.value(builder, expr.substitute(counters, ())) for expr in exprs]
            kind = ExtractOp if isinstance(source.type, TensorType) else LoadOp
            argument = body.arguments[position]
            argument.replace_uses(builder.insert(kind([source, *indices], [argument.type])).result)
        return op

    def finish(self, outputs: Sequence[Value]) -> None:
        """Erases the op, now that `outputs` hold what it computed."""
        Rewriter.before(self.op).replace(self.op, outputs[: len(self.op.results)])


def generalized(op: Operation) -> GenericOp:
    """Replaces a named linalg op by its `linalg.generic`."""
    if isinstance(op, GenericOp):
        return op
    assert isinstance(op, LinalgOp)
    rewriter = Rewriter.before(op)
    generic = rewriter.insert(generalize(op))
    rewriter.replace(op, generic.results)
    return generic


def _structure(op: Operation) -> Structure:
    structure = structure_of(op)
    assert structure
    return structure


def inner_first(root: Operation) -> list[Operation]:
    """`root` and the ops under it in the order of the text, but each after those inside it."""
    ops, pending = [], [root]
    while pending:
        ops.append(op := pending.pop())
        pending += [each for region in op.regions for block in region.blocks for each in block.ops]
    return ops[::-1]
