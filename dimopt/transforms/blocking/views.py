"""Keeps the blocked and the flat form of each tensor, and makes either from the other once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from dimopt.dialects.arith.ops import DivUIOp, MulIOp
from dimopt.dialects.memref import layouts
from dimopt.dialects.memref.views import ExpandShapeOp as ExpandMemRefOp
from dimopt.dialects.tensor import build
from dimopt.dialects.tensor.ops import CollapseShapeOp, EmptyOp, SplatOp
from dimopt.dialects.tensor.tracing import Origin, trace_size
from dimopt.ir import (
    MemRefType,
    Mixed,
    Operation,
    ShapedType,
    Type,
    Value,
    constant_int,
    is_dead,
    shape_of_mixed,
    split_mixed,
)
from dimopt.ir.dominance import Dominance
from dimopt.rewrite import Builder, Listener
from dimopt.rewrite.constants import constant_home

Factors = tuple[int, ...]
"""One for each axis of the flat form; 1 leaves the axis whole."""

ShapedT = TypeVar("ShapedT", bound=ShapedType)

_NO_WRAP = frozenset({"nsw", "nuw"})


def groups_of(factors: Factors) -> list[list[int]]:
    """For each flat axis, its one or two blocked axes."""
    groups: list[list[int]] = []
    for factor in factors:
        start = groups[-1][-1] + 1 if groups else 0
        groups.append([start, start + 1] if factor > 1 else [start])
    return groups


def blocked_type(type_: ShapedT, factors: Factors) -> ShapedT:
    pairs = zip(type_.shape, factors, strict=True)
    return type_.with_shape(n for size, f in pairs for n in ((size, f) if f > 1 else (size,)))


class Views(Listener):
    """A rebuilt op's users get a `collapse_shape` of it, which stays only if one needs it."""

    def __init__(self) -> None:
        self.blocked: dict[Value, tuple[Value, Factors]] = {}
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
                op.erase()

    def _reuse(self, b: Builder, *key: object) -> Value | None:
        value = self._made.get(key)
        assert b.anchor
        return value if value and self._dominance.is_available(value, b.anchor) else None

    def constant(self, b: Builder, number: int) -> Value:
        home = constant_home(b.block)
        if (home, number) not in self._made:
            self._made[home, number] = b.at(home, home.first).constant(number)
        return self._made[home, number]

    def quotient(self, b: Builder, size: Mixed, factor: int) -> Mixed:
        """`size / factor`, which must be exact."""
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

    def size(self, b: Builder, value: Value, axis: int) -> Mixed:
        """The size of an axis of the flat form, found with no use of a `collapse_shape`."""
        assert isinstance(value.type, ShapedType)
        if (static := value.type.shape[axis]) is not None:
            return static
        factor, origin = 1, (value, axis) if value in self.blocked else trace_size(value, axis)
        if isinstance(origin, tuple) and origin[0] in self.blocked:
            source, factors = self.blocked[origin[0]]
            factor, origin = (
                factors[origin[1]],
                trace_size(source, groups_of(factors)[origin[1]][0]),
            )
        count = self._size_value(b, origin)
        return self._product(b, count, factor) if factor > 1 else count

    def _size_value(self, b: Builder, origin: Origin) -> Value:
        if not isinstance(origin, tuple):
            return self.constant(b, origin) if isinstance(origin, int) else origin
        found = self._reuse(b, "dim", origin) or build.size_value(b, origin)
        self._made["dim", origin] = found
        return found

    def split(
        self, b: Builder, numbers: Sequence[Mixed], factors: Factors, inner: int | None = None
    ) -> list[Mixed]:
        """Each number counted in blocks, then `inner`, which by default is the block's size."""
        entries: list[Mixed] = []
        for number, factor in zip(numbers, factors, strict=True):
            if factor == 1:
                entries.append(number)
            else:
                entries += [self.quotient(b, number, factor), factor if inner is None else inner]
        return entries

    def has(self, value: Value, factors: Factors) -> bool:
        return value in self.blocked and self.blocked[value][1] == factors

    def view(self, b: Builder, value: Value, factors: Factors) -> Value:
        """`value` with its axes blocked."""
        if max(factors, default=1) == 1:
            return value
        if self.has(value, factors):
            return self.blocked[value][0]
        found = self._reuse(b, "view", value, factors) or self._expand(b, value, factors)
        self._made["view", value, factors] = found
        return found

    def _expand(self, b: Builder, value: Value, factors: Factors) -> Value:
        sizes = self.split(b, [self.size(b, value, axis) for axis in range(len(factors))], factors)
        groups = groups_of(factors)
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

    def flatten(self, b: Builder, value: Value, factors: Factors) -> Value:
        """The flat form of a newly blocked value."""
        if max(factors, default=1) == 1:
            return value
        if like := self._collapses.get((value.type, factors)):
            op = CollapseShapeOp([value], like.result_types, dict(like.attributes))
            flat = b.insert(op).results[0]
        else:
            flat = build.collapse_shape(b, value, groups_of(factors))
            self._collapses[value.type, factors] = flat.owner
        self.blocked[flat] = value, factors
        return flat
