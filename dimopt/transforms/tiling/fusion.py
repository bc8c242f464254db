"""Computes the slices that a tile needs inside its loops, from tiles of their producers.

The tile of `exp(matmul(a, b))` at rows `i` becomes `exp(matmul(a[i], b))`, not `exp(whole[i])`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from dimopt.dialects.linalg.build import named
from dimopt.dialects.linalg.ops import CopyOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.ops import EmptyOp
from dimopt.dialects.tensor.size_builder import ZERO
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import TILING, Block, Operation, TensorType, Value, effects_of, is_dead
from dimopt.ir.affine import Const
from dimopt.ir.affine_simplify import simplify
from dimopt.ir.structure import structure_of
from dimopt.ir.traits import NO_EFFECT
from dimopt.rewrite import Builder, Listener, Rewriter
from dimopt.rewrite.builder import NO_LISTENER
from dimopt.transforms.tiling.nest import Nest
from dimopt.transforms.tiling.slices import Output, Slicer
from dimopt.transforms.tiling.structured import is_tileable, is_view, nest_of

MAX_FUSED = 64
"""The most producers that are computed for one operand of a tile. The rest stay outside."""


class Fusion(Slicer):
    """A slicer for `op` that fuses the producers that `accepts` allows.

    A slice is taken through casts, slices and reshapes when there is a producer behind them, and
    with `moves_views` always. With `private_outputs`, a tile that reduces starts from a tensor of
    its own and not from a slice of the whole output; its loops must then be independent.
    """

    def __init__(
        self,
        op: Operation,
        accepts: Callable[[Operation], bool] = lambda producer: True,
        *,
        slices_whole: bool = False,
        moves_views: bool = False,
        private_outputs: bool = False,
    ) -> None:
        super().__init__(op, slices_whole)
        self._accepts = accepts
        self._moves_views = moves_views
        self._private_outputs = private_outputs
        self.fused: dict[Operation, None] = {}
        """The ops that have been fused or looked through, each after those that it reads."""
        self._deferred: set[tuple[Operation, int]] = set()
        """The output operands, by op and position, whose producers run inside the loops."""
        self._computed: dict[tuple[Block, Value, tuple[Span, ...]], Value] = {}
        self._depth = 0
        self._budget = MAX_FUSED

    def initial_values(self, nest: Nest, loops: Collection[int]) -> list[Value]:
        """What the loops start from, when the ops that initialize the outputs move inside them.

        Such an op moves only if each element of the output belongs to exactly one tile.
        """
        inits = [*nest.destinations(Builder.before(nest.op))]
        root = structure_of(nest.op)
        if root is None or not all(map(nest.is_independent, loops)):
            return inits
        for index, init in enumerate(inits):
            axes = nest.loops_of_result(index)
            if None in axes or len(set(axes)) < len(axes):
                continue
            place = [Span(ZERO, ZERO, is_whole=loop not in loops) for loop in axes]
            operand = (nest.op, root.input_count + index)
            # The chains of two outputs could meet, so each of those gives up just one op.
            for _ in range(MAX_FUSED if len(inits) == 1 else 1):
                producer = structure_of(init.op) if init.op and len(init.op.results) == 1 else None
                if producer is None or self._plan(init, place) is None:
                    break
                self._deferred.add(operand)
                operand, init = (producer.op, producer.input_count), producer.outputs[0]
            inits[index] = init
        return inits

    def slice(self, builder: Builder, value: Value, spans: Sequence[Span]) -> Value:
        if self._depth == 0:
            self._budget = MAX_FUSED
        key = (builder.block, value, tuple(spans))
        if key not in self._computed:
            part = None
            if self._budget and not all(span.is_whole for span in spans):
                part = self._through_view(builder, value, spans)
                part = part or self._compute(builder, value, spans, None)
            self._computed[key] = part or self.extract(builder, value, spans)
        return self._computed[key]

    def destination(self, builder: Builder, output: Output, spans: Sequence[Span]) -> Value:
        init, current = output.op.operands[output.position], output.current
        is_private = self._private_outputs and (output.is_reduced or self._depth > 0)
        is_private = is_private and self.needs_slice(current, spans)
        if is_private and (not output.is_read or isinstance(init.op, EmptyOp)):
            return self._empty(builder, current, spans)
        if current is init:
            part = self.slice(builder, init, spans)
        elif (output.op, output.position) in self._deferred:
            computed = self._compute(builder, init, spans, [current])
            assert computed
            part = computed
        else:
            part = self.extract(builder, current, spans, is_output=True)
        if is_private and output.is_reduced and part.op and is_view(part.op):
            copy = named(CopyOp, [part], self._empty(builder, current, spans))
            return builder.insert(copy).results[0]
        return part

    def erase_dead_producers(self, listener: Listener = NO_LISTENER) -> None:
        for op in reversed(self.fused):
            if is_dead(op):
                Rewriter.before(op, listener).erase(op)

    def _plan(self, value: Value, place: Sequence[Span]) -> tuple[Nest, dict[int, Span]] | None:
        """The producer of `value` and the part of it that gives this slice, if it may be fused."""
        op = value.op
        if op is None or not self._can_fuse(op):
            return None
        nest = nest_of(op, self)
        spans = nest.spans_for_result(value.index, place)
        return None if spans is None else (nest, spans)

    def _can_fuse(self, op: Operation) -> bool:
        return is_tileable(op) and effects_of(op) is NO_EFFECT and self._accepts(op)

    def _compute(
        self, builder: Builder, value: Value, place: Sequence[Span], carried: Sequence[Value] | None
    ) -> Value | None:
        plan = self._plan(value, place)
        if plan is None:
            return None
        nest, spans = plan
        with self._fusing(nest.op):
            part = nest.tile(builder, spans, carried).values[value.index]
        return self._as_slice(builder, part, value, place)

    def _through_view(self, builder: Builder, value: Value, place: Sequence[Span]) -> Value | None:
        op = value.op
        if op is None or not is_view(op) or not (self._moves_views or self._hides_producer(op)):
            return None
        make_model = TILING.of(op)
        assert make_model
        model = make_model(op, self)
        if not model.can_tile(place):
            return None
        with self._fusing(op):
            _, part = model.tile(builder, place, None)
        return self._as_slice(builder, part, value, place)

    def _hides_producer(self, view: Operation) -> bool:
        op: Operation | None = view
        for _ in range(MAX_FUSED):
            if op is None or not is_view(op):
                break
            op = op.operands[0].op
        return op is not None and self._can_fuse(op)

    @contextmanager
    def _fusing(self, op: Operation) -> Iterator[None]:
        self._budget = max(self._budget - 1, 0)
        self._depth += 1
        yield
        self._depth -= 1
        self.fused[op] = None

    def _as_slice(
        self, builder: Builder, part: Value, whole: Value, place: Sequence[Span]
    ) -> Value:
        """`part`, with the type that `extract` would have given it."""
        type_ = whole.type
        assert isinstance(type_, TensorType)
        if self.needs_slice(whole, place):
            sizes = [simplify(span.size) for span in place]
            type_ = type_.with_shape([s.value if isinstance(s, Const) else None for s in sizes])
        return tensor.cast(builder, part, type_)

    def _empty(self, builder: Builder, whole: Value, place: Sequence[Span]) -> Value:
        type_ = whole.type
        assert isinstance(type_, TensorType)
        sizes = [self.sizes.mixed(builder, span.size) for span in place]
        return tensor.empty(builder, sizes, type_.element, type_.encoding)
