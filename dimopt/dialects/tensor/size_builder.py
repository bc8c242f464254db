"""Builds sizes and offsets as affine expressions, which become ops only when they are needed."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.facts.expressions import Inputs
from dimopt.analysis.lattice import MAX_SIZE
from dimopt.analysis.progression import Progression
from dimopt.dialects.affine import build as affine
from dimopt.dialects.affine.compose import Applied
from dimopt.dialects.affine.ops import AffineApplyOp, AffineMaxOp, AffineMinOp, MapOp
from dimopt.dialects.affine.scope import is_symbol
from dimopt.dialects.tensor.build import size_value
from dimopt.dialects.tensor.sized import DimLike, shape_of
from dimopt.dialects.tensor.tracing import Origin, trace_size
from dimopt.ir import AffineExpr, Axis, Block, Operation, OpFoldResult, Value, constant_int
from dimopt.ir.affine import Const, Dim, Symbol, fits_i64
from dimopt.ir.affine_simplify import leaves_of, simplify
from dimopt.rewrite import Builder

ANY_INDEX = Progression(-MAX_SIZE - 1, MAX_SIZE, 1)
ANY_SIZE = Progression(0, MAX_SIZE, 1)
POSITIVE = Progression(1, MAX_SIZE, 1)
ZERO, ONE = Const(0), Const(1)

_MAX_DIM_OPS = 16
"""How many `dim` ops in a row are looked through for the origin of a size."""


class SizeBuilder:
    """The index arithmetic of code that is inserted just ahead of `op`.

    Each symbol of an expression stands for an `index` value or for an axis of a tensor. The
    builder analyses no IR. It is told the range of each symbol, and the facts analysis evaluates
    expressions over those ranges, so that a `min` or `max` whose outcome is known is left out.
    """

    def __init__(self, op: Operation) -> None:
        self.op = op
        self._previous = op.previous
        self._inputs: list[Value | Axis] = []
        self._symbols: dict[Value | Axis, Symbol] = {}
        self._ranges = Inputs(0, ())
        self._is_dim: dict[Value, bool] = {}
        self._axis_values: dict[AffineExpr, Value] = {}
        self._emitted: dict[tuple[Block, AffineExpr], OpFoldResult] = {}

    # From values to expressions.

    def of(self, size: OpFoldResult) -> AffineExpr:
        """A number, or a value that is available at `op`."""
        expr = self._of_origin(size)
        if isinstance(size, Value) and isinstance(size.op, DimLike):
            self._axis_values.setdefault(expr, size)
        return expr

    def of_axis(self, shaped: Value, axis: int) -> AffineExpr:
        return self.assume(self._of_origin(trace_size(shaped, axis)), ANY_SIZE)

    def shape_of(self, shaped: Value) -> list[AffineExpr]:
        return [self.of_axis(shaped, axis) for axis in range(len(shape_of(shaped.type)))]

    def results_of(self, op: MapOp) -> list[AffineExpr]:
        """The expressions of an `affine.apply`, `min` or `max`, over its own operands."""
        inputs, count = [*map(self.of, op.operands)], op.map.dim_count
        return [expr.substitute(inputs[:count], inputs[count:]) for expr in op.map.results]

    def definition_of(self, size: OpFoldResult) -> AffineExpr:
        """Like `of`, but for the result of an `affine.apply` it gives that op's expression."""
        if isinstance(size, Value) and isinstance(size.op, AffineApplyOp):
            return self.results_of(size.op)[0]
        return self.of(size)

    def variable(self, value: Value, values: Progression, is_dim: bool = True) -> AffineExpr:
        """A value of the new code, such as a loop's counter, that is one of `values`."""
        self._is_dim[value] = is_dim
        return self.assume(self._symbol(value), values)

    def _of_origin(self, origin: Origin) -> AffineExpr:
        for _ in range(_MAX_DIM_OPS):
            dim = origin.op if isinstance(origin, Value) else None
            if not isinstance(dim, DimLike) or dim.axis is None:
                break
            origin = trace_size(dim.source, dim.axis)
        if isinstance(origin, tuple):
            return self.assume(self._symbol(origin), ANY_SIZE)
        if (number := constant_int(origin)) is not None and fits_i64(number):
            return Const(number)
        assert isinstance(origin, Value)
        return self._symbol(origin)

    def _symbol(self, meaning: Value | Axis) -> Symbol:
        if meaning not in self._symbols:
            self._symbols[meaning] = Symbol(len(self._inputs))
            self._inputs.append(meaning)
            self._ranges.values.append(ANY_INDEX)
        return self._symbols[meaning]

    # What their ranges decide.

    def assume(self, expr: AffineExpr, values: Progression) -> AffineExpr:
        """Records that `expr` is one of `values` wherever it is defined, and returns it."""
        self._ranges.require(expr, values)
        return expr

    def range(self, expr: AffineExpr) -> Progression:
        return self._ranges.evaluate(expr) or ANY_INDEX

    def folded(self, expr: AffineExpr) -> AffineExpr:
        """A constant if it can have only one value, and otherwise itself."""
        low, high, _ = self.range(expr)
        return Const(low) if low == high and fits_i64(low) else expr

    def is_at_most(self, a: AffineExpr, b: AffineExpr) -> bool:
        return self.range(a).high <= self.range(b).low or self.range(simplify(b - a)).low >= 0

    def divides(self, divisor: AffineExpr, expr: AffineExpr) -> bool:
        if isinstance(divisor, Const):
            return divisor.value > 0 and self.range(expr).divisor % divisor.value == 0
        return divisor is expr

    # From expressions to values.

    def minimum(self, builder: Builder, a: AffineExpr, b: AffineExpr) -> AffineExpr:
        if self.is_at_most(a, b) or self.is_at_most(b, a):
            return a if self.is_at_most(a, b) else b
        return self._computed(builder, AffineMinOp, [a, b], self.range(a).minimum(self.range(b)))

    def maximum(self, builder: Builder, a: AffineExpr, b: AffineExpr) -> AffineExpr:
        if self.is_at_most(a, b) or self.is_at_most(b, a):
            return b if self.is_at_most(a, b) else a
        return self._computed(builder, AffineMaxOp, [a, b], self.range(a).maximum(self.range(b)))

    def clamp(self, builder: Builder, expr: AffineExpr, limit: AffineExpr) -> AffineExpr:
        """The nearest number in `[0, limit]`."""
        return self.minimum(builder, self.maximum(builder, expr, ZERO), limit)

    def named(self, builder: Builder, expr: AffineExpr, values: Progression) -> AffineExpr:
        """Computes `expr`, which is one of `values`, so that later expressions stay short."""
        expr = self.folded(simplify(expr))
        if isinstance(expr, Const | Symbol):
            return expr
        return self._computed(builder, AffineApplyOp, [expr], values)

    def _computed(
        self, builder: Builder, kind: type[MapOp], exprs: list[AffineExpr], values: Progression
    ) -> AffineExpr:
        applied = self.applied([*map(simplify, exprs)])
        result = builder.index(affine.emit(builder, kind, applied))
        return self.variable(result, values, is_dim=bool(applied.dims))

    def mixed(self, builder: Builder, expr: AffineExpr) -> OpFoldResult:
        """A number or a value. The builder must be past all that it has built in its block."""
        expr = simplify(expr)
        for block in (self.op.block, builder.block):
            if (block, expr) in self._emitted:
                return self._emitted[block, expr]
        result = affine.emit(builder, AffineApplyOp, self.applied([expr]))
        self._emitted[builder.block, expr] = result
        return result

    def value(self, builder: Builder, expr: AffineExpr) -> Value:
        return builder.index(self.mixed(builder, expr))

    def applied(self, exprs: Sequence[AffineExpr]) -> Applied:
        """The expressions as an affine map over just the values that they mention."""
        mentioned = [leaf for expr in exprs for leaf in sorted(_symbols_in(expr), key=_position)]
        values = {each: self._value_of(each) for each in mentioned}
        dims = [each for each, value in values.items() if self._takes_as_dim(value)]
        symbols = [each for each in values if each not in dims]
        renamed: list[AffineExpr] = [ZERO] * len(self._inputs)
        for make, group in ((Dim, dims), (Symbol, symbols)):
            for position, each in enumerate(group):
                renamed[each.position] = make(position)
        return Applied(
            tuple(expr.substitute((), renamed) for expr in exprs),
            tuple(values[each] for each in dims),
            tuple(values[each] for each in symbols),
        )

    def _takes_as_dim(self, value: Value) -> bool:
        if value not in self._is_dim:
            self._is_dim[value] = not is_symbol(value, self.op.block)
        return self._is_dim[value]

    def _value_of(self, symbol: Symbol) -> Value:
        meaning = self._inputs[symbol.position]
        if isinstance(meaning, Value):
            return meaning
        if symbol not in self._axis_values:
            # The `dim` op goes ahead of all the new code, since any of it may need the size.
            block, previous = self.op.block, self._previous
            builder = Builder(block, previous.next if previous else block.first, self.op.location)
            self._axis_values[symbol] = size = size_value(builder, meaning)
            self._previous = size.op
        return self._axis_values[symbol]


def _symbols_in(expr: AffineExpr) -> list[Symbol]:
    return [leaf for leaf in leaves_of(expr) if isinstance(leaf, Symbol)]


def _position(symbol: Symbol) -> int:
    return symbol.position
