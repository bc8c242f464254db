"""Keeps the blocked and the flat form of each tensor, and makes either from the other once."""

from __future__ import annotations

from dimopt.dialects.arith.ops import AddIOp, DivUIOp, MulIOp
from dimopt.dialects.memref import layouts
from dimopt.dialects.memref.views import ExpandShapeOp as ExpandMemRefOp
from dimopt.dialects.tensor import build
from dimopt.dialects.tensor.ops import CollapseShapeOp, EmptyOp, SplatOp
from dimopt.dialects.tensor.tracing import Origin, trace_size
from dimopt.interfaces.blocking import Factors, Views, blocked_axes
from dimopt.ir import (
    INDEX,
    MemRefType,
    Operation,
    OpFoldResult,
    ShapedType,
    Type,
    Value,
    constant_int,
    is_dead,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.dominance import Dominance
from dimopt.rewrite import Builder, Listener, Rewriter
from dimopt.rewrite.constants import constant_home

_NO_WRAP = frozenset({"nsw", "nuw"})


class TensorViews(Views, Listener):
    """A rebuilt op's users get a `collapse_shape` of it, which stays only if one needs it."""

    def __init__(self) -> None:
        self._blocked: dict[Value, tuple[Value, Factors]] = {}
        self._made: dict[tuple[object, ...], Value] = {}
        self._quotients: dict[tuple[Value, int], Value] = {}
        self._products: dict[tuple[Value, int], Value] = {}
        self._collapses: dict[tuple[Type, Factors], Operation] = {}
        self._leftovers: list[Operation] = []
        self._dominance = Dominance()

    def inserted(self, op: Operation) -> None:
        if not op.regions:
            self._leftovers.append(op)

    def erase_unused(self) -> None:
        for op in reversed(self._leftovers):
            if op.parent and op.results and is_dead(op):
                Rewriter.before(op).erase(op)

    def _reuse(self, b: Builder, *key: object) -> Value | None:
        value = self._made.get(key)
        assert b.anchor
        return value if value and self._dominance.is_available(value, b.anchor) else None

    def constant(self, b: Builder, number: int) -> Value:
        home = constant_home(b.block)
        if (home, number) not in self._made:
            self._made[home, number] = b.at(home, home.first).constant(number)
        return self._made[home, number]

    def quotient(self, b: Builder, size: OpFoldResult, factor: int) -> OpFoldResult:
        if isinstance(size, int):
            return size // factor
        if (known := constant_int(size)) is not None:
            return self.constant(b, known // factor)
        found = self._quotients.get((size, factor)) or self._reuse(b, "/", size, factor)
        if found is None:
            found = b.insert(
                DivUIOp.create(lhs=size, rhs=self.constant(b, factor), result=size.type)
            ).result
            self._made["/", size, factor] = found
            self._products[found, factor] = size
        return found

    def _product(self, b: Builder, count: Value, factor: int) -> Value:
        if found := self._products.get((count, factor)):
            return found
        rhs = self.constant(b, factor)
        op = MulIOp.create(lhs=count, rhs=rhs, result=count.type, overflow_flags=_NO_WRAP)
        self._quotients[op.result, factor] = count
        return b.insert(op).result

    def size(self, b: Builder, value: Value, axis: int) -> OpFoldResult:
        """It is found with no use of a `collapse_shape`, which would keep that alive."""
        assert isinstance(value.type, ShapedType)
        if (static := value.type.shape[axis]) is not None:
            return static
        factor, origin = 1, (value, axis) if value in self._blocked else trace_size(value, axis)
        if isinstance(origin, tuple) and origin[0] in self._blocked:
            source, factors = self._blocked[origin[0]]
            factor, origin = (
                factors[origin[1]],
                trace_size(source, blocked_axes(factors)[origin[1]][0]),
            )
        count = self._size_value(b, origin)
        return self._product(b, count, factor) if factor > 1 else count

    def _size_value(self, b: Builder, origin: Origin) -> Value:
        if not isinstance(origin, tuple):
            return self.constant(b, origin) if isinstance(origin, int) else origin
        found = self._reuse(b, "dim", origin) or build.size_value(b, origin)
        self._made["dim", origin] = found
        return found

    def flat_index(self, b: Builder, outer: Value, inner: Value, factor: int) -> Value:
        start = b.insert(MulIOp.create(lhs=outer, rhs=self.constant(b, factor), result=INDEX))
        return b.insert(AddIOp.create(lhs=start.result, rhs=inner, result=INDEX)).result

    def factors_of(self, value: Value) -> Factors | None:
        return self._blocked[value][1] if value in self._blocked else None

    def blocked(self, b: Builder, value: Value, factors: Factors) -> Value:
        if max(factors, default=1) == 1:
            return value
        if self.factors_of(value) == factors:
            return self._blocked[value][0]
        found = self._reuse(b, "view", value, factors) or self._expand(b, value, factors)
        self._made["view", value, factors] = found
        return found

    def _expand(self, b: Builder, value: Value, factors: Factors) -> Value:
        sizes = self.split(b, [self.size(b, value, axis) for axis in range(len(factors))], factors)
        groups = blocked_axes(factors)
        if isinstance(value.op, EmptyOp):
            self._leftovers.append(value.op)
            return build.empty(b, sizes, value.op.result.type.element)
        static, dynamic = split_mixed(sizes)
        if isinstance(value.op, SplatOp):
            self._leftovers.append(value.op)
            blocked = value.op.aggregate.type.with_shape(shape_of_mixed(sizes))
            splat = SplatOp.create(input=value.op.input, dynamic_sizes=dynamic, aggregate=blocked)
            return b.insert(splat).aggregate
        if not isinstance(value.type, MemRefType):
            return build.expand_shape(b, value, groups, sizes)
        type_ = layouts.expanded_type(value.type, shape_of_mixed(sizes), groups)
        fields = {"output_shape": dynamic, "static_output_shape": static, "result": type_}
        return b.insert(ExpandMemRefOp.create(src=value, reassociation=groups, **fields)).result

    def flat(self, b: Builder, value: Value, factors: Factors) -> Value:
        if max(factors, default=1) == 1:
            return value
        if like := self._collapses.get((value.type, factors)):
            op = CollapseShapeOp([value], like.result_types, dict(like.attributes))
            flat = b.insert(op).results[0]
        else:
            flat = build.collapse_shape(b, value, blocked_axes(factors))
            self._collapses[value.type, factors] = flat.owner
        self._blocked[flat] = value, factors
        return flat
