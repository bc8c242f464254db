"""Sizes and offsets as affine expressions, which become ops only when they are needed.

An expression is read back through the ops that computed it. So a later step sees that a piece of
`n floordiv 6 * 6` rows divides into tiles of 6, and that chunks which add up to `n` leave nothing.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from dimopt.analysis.lattice import MAX_SIZE
from dimopt.analysis.progression import Progression, exactly
from dimopt.dialects.affine.ops import AffineApplyOp, AffineMaxOp, AffineMinOp, MapOp
from dimopt.dialects.affine.scope import is_symbol
from dimopt.dialects.memref import ops as memref
from dimopt.dialects.tensor import ops as tensor
from dimopt.ir import (
    AffineExpr,
    AffineMap,
    Mixed,
    Operation,
    ShapedType,
    TensorType,
    Value,
    constant_int,
)
from dimopt.ir.affine import Binary, Const, Dim, Symbol, fits_i64
from dimopt.rewrite import Builder

ANY_INDEX = Progression(-MAX_SIZE - 1, MAX_SIZE, 1)
ANY_EXTENT = Progression(0, MAX_SIZE, 1)
ZERO, ONE = Const(0), Const(1)

# Past these, a value is taken as it is and not read through.
_MOST_DEPTH = 16
_MOST_NODES = 200

Known = Sequence[Progression]
"""The values that the extent of each of an op's loops may have."""

Leaf = Value | tuple[Value, int]
"""An `index` value, or an axis of a tensor or memref."""


def terms_of(expr: AffineExpr) -> Counter[AffineExpr]:
    """The factor of each term of a sum, with the constant under `ONE`."""
    terms: Counter[AffineExpr] = Counter()
    pending = [(expr, 1)]
    while pending:
        expr, factor = pending.pop()
        match expr:
            case Const(value):
                terms[ONE] += factor * value
            case Binary("+", lhs, rhs):
                pending += [(rhs, factor), (lhs, factor)]
            case Binary("*", lhs, Const(value)):
                pending.append((lhs, factor * value))
            case Binary("floordiv", lhs, Const(divisor)) if divisor > 0 and factor % divisor == 0:
                # x floordiv c * c = x - x mod c, and only the latter can cancel against x.
                pending += [(lhs % divisor, -factor // divisor), (lhs, factor // divisor)]
            case _:
                terms[expr] += factor
    return terms


def collected(expr: AffineExpr) -> AffineExpr:
    """The same sum, with like terms put together."""
    return sum((term * factor for term, factor in terms_of(expr).items()), start=ZERO + 0)


def is_plain(expr: AffineExpr) -> bool:
    """Whether it is small, and multiplies and divides only by constants."""
    nodes = list(islice(expr.walk(), _MOST_NODES))
    return len(nodes) < _MOST_NODES and all(
        isinstance(node.rhs, Const) and (node.rhs.value > 0 or node.operator == "*")
        for node in nodes
        if isinstance(node, Binary) and node.operator != "+"
    )


class Sizes:
    """The arithmetic for code that takes the place of `op`. Each symbol stands for a `Leaf`."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self._previous = op.previous
        self._leaves: list[Leaf] = []
        self._expressions: dict[Leaf, AffineExpr] = {}
        self._known: dict[AffineExpr, Progression] = {}
        self._is_dim: dict[Value, bool] = {}
        self._values: dict[AffineExpr, Value] = {}  # Only those that are defined ahead of `op`.

    # From values to expressions.

    def variable(self, value: Value, is_dim: bool) -> AffineExpr:
        """A new value, such as a loop's counter, which maps take as a dim or as a symbol."""
        self._is_dim[value] = is_dim
        return self._symbol(value)

    def of(self, size: Mixed, depth: int = 0) -> AffineExpr:
        """A number, or a value that `op` could use."""
        if (number := constant_int(size)) is not None and fits_i64(number):
            return Const(number)
        assert isinstance(size, Value)
        if size not in self._expressions:
            expr = self._read_through(size, depth + 1) if depth < _MOST_DEPTH else None
            expr = self._expressions[size] = expr or self._symbol(size)
            self._values.setdefault(expr, size)
        return self._expressions[size]

    def of_axis(self, shaped: Value, axis: int, depth: int = 0) -> AffineExpr:
        assert isinstance(shaped.type, ShapedType)
        if (size := shaped.type.shape[axis]) is not None:
            return Const(size)
        if isinstance(shaped.op, tensor.ExtractSliceOp | memref.SubViewOp) and depth < _MOST_DEPTH:
            return self.assume(self.of(shaped.op.slice_size(axis), depth + 1), ANY_EXTENT)
        return self.assume(self._symbol((shaped, axis)), ANY_EXTENT)

    def _read_through(self, value: Value, depth: int) -> AffineExpr | None:
        op = value.op
        if isinstance(op, AffineApplyOp):
            inputs, count = [self.of(each, depth) for each in op.operands], op.map.dim_count
            expr = op.map.results[0].substitute(inputs[:count], inputs[count:])
            return expr if is_plain(expr) else None
        if isinstance(op, tensor.DimOp | memref.DimOp) and isinstance(op.source.type, ShapedType):
            axis = constant_int(op.index)
            if axis is not None and 0 <= axis < op.source.type.rank:
                return self.of_axis(op.source, axis, depth)
        return None

    def _symbol(self, leaf: Leaf) -> AffineExpr:
        if leaf not in self._expressions:
            self._expressions[leaf] = Symbol(len(self._leaves))
            self._leaves.append(leaf)
        return self._expressions[leaf]

    # What is known of them.

    def assume(self, expr: AffineExpr, values: Progression) -> AffineExpr:
        """Records that it is among `values` wherever it is used, and returns it."""
        self._known[expr] = self._known.get(expr, values).meet(values) or values
        return expr

    def range(self, expr: AffineExpr) -> Progression:
        if isinstance(expr, Const):
            return exactly(expr.value)
        values = ANY_INDEX
        if isinstance(expr, Binary):
            lhs, rhs = self.range(expr.lhs), self.range(expr.rhs)
            match expr.operator:
                case "+":
                    values = lhs.plus(rhs)
                case "*":
                    values = lhs.times(rhs)
                case "floordiv":
                    values = lhs.floor_divided(rhs)
                case "ceildiv":
                    values = lhs.ceil_divided(rhs)
                case "mod":
                    values = lhs.modulo(rhs)
        return values.meet(self._known.get(expr, values)) or values

    def settled(self, expr: AffineExpr) -> AffineExpr:
        """A constant, if it can have only one value."""
        low, high, _ = self.range(expr)
        return Const(low) if low == high and fits_i64(low) else expr

    def difference(self, a: AffineExpr, b: AffineExpr) -> AffineExpr:
        return self.settled(collected(a - b))

    def is_at_most(self, a: AffineExpr, b: AffineExpr) -> bool:
        return self.range(a).high <= self.range(b).low or self.range(collected(b - a)).low >= 0

    def divides(self, divisor: AffineExpr, expr: AffineExpr) -> bool:
        if isinstance(divisor, Const):
            return self.range(expr).divisor % divisor.value == 0
        return divisor is expr

    # From expressions to values.

    def minimum(self, builder: Builder, a: AffineExpr, b: AffineExpr) -> AffineExpr:
        if self.is_at_most(a, b) or self.is_at_most(b, a):
            return a if self.is_at_most(a, b) else b
        least = self._computed(builder, AffineMinOp, [a, b])
        return self.assume(least, self.range(a).minimum(self.range(b)))

    def maximum(self, builder: Builder, a: AffineExpr, b: AffineExpr) -> AffineExpr:
        if self.is_at_most(a, b) or self.is_at_most(b, a):
            return b if self.is_at_most(a, b) else a
        most = self._computed(builder, AffineMaxOp, [a, b])
        return self.assume(most, self.range(a).maximum(self.range(b)))

    def _computed(self, builder: Builder, kind: type[MapOp], exprs: list[AffineExpr]) -> AffineExpr:
        op = self.emit(builder, kind, exprs)
        return self.variable(op.result, is_dim=op.map.dim_count > 0)

    def mixed(self, builder: Builder, expr: AffineExpr) -> Mixed:
        if isinstance(expr, Const):
            return expr.value
        if isinstance(expr, Symbol):
            return self._leaf_value(expr)
        value = self._values.get(expr) or self.emit(builder, AffineApplyOp, [expr]).result
        if builder.anchor is self.op:
            self._values[expr] = value
        return value

    def value(self, builder: Builder, expr: AffineExpr) -> Value:
        return builder.index(self.mixed(builder, expr))

    def emit(self, builder: Builder, kind: type[MapOp], exprs: Sequence[AffineExpr]) -> MapOp:
        """A new op that applies a map with these results to the values that they mention."""
        mentioned = {node for expr in exprs for node in expr.walk() if isinstance(node, Symbol)}
        inputs = {
            each: self._leaf_value(each) for each in sorted(mentioned, key=lambda s: s.position)
        }
        dims = [each for each, value in inputs.items() if self._takes_as_dim(value)]
        symbols = [each for each in inputs if each not in dims]
        renamed: list[AffineExpr] = [ZERO] * len(self._leaves)
        for make, group in ((Dim, dims), (Symbol, symbols)):
            for position, each in enumerate(group):
                renamed[each.position] = make(position)
        map_ = AffineMap(len(dims), len(symbols), [expr.substitute((), renamed) for expr in exprs])
        return builder.insert(kind.create(map=map_, map_operands=map(inputs.get, dims + symbols)))

    def _takes_as_dim(self, value: Value) -> bool:
        if value not in self._is_dim:
            self._is_dim[value] = not is_symbol(value, self.op.block)
        return self._is_dim[value]

    def _leaf_value(self, symbol: Symbol) -> Value:
        leaf = self._leaves[symbol.position]
        if isinstance(leaf, Value):
            return leaf
        if symbol not in self._values:
            shaped, axis = leaf
            kind = tensor.DimOp if isinstance(shaped.type, TensorType) else memref.DimOp
            # Ahead of all the new code, since any of it may need the size.
            block, previous = self.op.block, self._previous
            builder = Builder(block, previous.next if previous else block.first, self.op.location)
            dim = kind.create(source=shaped, index=builder.constant(axis))
            self._values[symbol] = builder.insert(dim).result
            self._previous = dim
        return self._values[symbol]
