"""Affine expressions together with the values that they are applied to, and their normal form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from dimopt.dialects.affine.ops import AffineApplyOp, MapOp
from dimopt.dialects.affine.scope import is_counter, is_dim, is_symbol
from dimopt.ir import AffineExpr, AffineMap, Block, OpFoldResult, Value, constant_int
from dimopt.ir.affine import Binary, Const, Dim, Symbol, fits_i64
from dimopt.ir.affine_simplify import flatten, is_linear, is_writable, leaves_of, simplify, size_of

# Composing a chain without limit gives expressions of exponential size.
_LARGEST_COMPOSED = 64
_MOST_CANCELLED = 4
_MOST_RESULTS = 16
# A producer is normally in normal form already, so few rounds find anything.
_MOST_ROUNDS = 8

_UNUSED = Const(0)


@cache
def _substituted(
    expr: AffineExpr, dims: tuple[AffineExpr, ...], symbols: tuple[AffineExpr, ...]
) -> AffineExpr:
    """Most programs apply the same few maps many times."""
    return expr.substitute(dims, symbols)


class Applied(NamedTuple):
    exprs: tuple[AffineExpr, ...]
    dims: tuple[Value, ...]
    symbols: tuple[Value, ...]

    @classmethod
    def of(cls, map_: AffineMap, inputs: Sequence[Value]) -> Applied:
        return cls(map_.results, tuple(inputs[: map_.dim_count]), tuple(inputs[map_.dim_count :]))

    @classmethod
    def of_mixed(cls, exprs: Iterable[AffineExpr], inputs: Sequence[OpFoldResult]) -> Applied:
        """Where `Dim(i)` means `inputs[i]`."""
        dims = tuple(each for each in inputs if isinstance(each, Value))
        meanings = [
            Const(each) if isinstance(each, int) else Dim(dims.index(each)) for each in inputs
        ]
        return cls(tuple(expr.substitute(meanings, ()) for expr in exprs), dims, ())

    @property
    def map(self) -> AffineMap:
        return AffineMap(len(self.dims), len(self.symbols), self.exprs)

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.dims + self.symbols

    @property
    def is_writable(self) -> bool:
        return all(map(is_writable, self.exprs))

    def value_of(self, expr: AffineExpr) -> OpFoldResult | None:
        """What an expression is, if it is just a number or one of the inputs."""
        if isinstance(expr, Dim | Symbol):
            return (self.dims if isinstance(expr, Dim) else self.symbols)[expr.position]
        return expr.value if isinstance(expr, Const) else None

    def expr_of(self, value: Value) -> AffineExpr:
        """The dim or symbol that one of the inputs is."""
        if value in self.dims:
            return Dim(self.dims.index(value))
        return Symbol(self.symbols.index(value))

    def rebound(
        self,
        dims: Iterable[Value],
        symbols: Iterable[Value],
        known: dict[Value, AffineExpr] | None = None,
    ) -> Applied:
        """Over other inputs. Each old one is among them, is given by `known`, or is not used."""
        new_symbols = dict.fromkeys(symbols)
        new_dims = [value for value in dict.fromkeys(dims) if value not in new_symbols]
        meanings: dict[Value, AffineExpr] = {value: Dim(n) for n, value in enumerate(new_dims)}
        meanings.update((value, Symbol(n)) for n, value in enumerate(new_symbols))
        meanings.update(known or {})
        for_dims = tuple(meanings.get(value, _UNUSED) for value in self.dims)
        for_symbols = tuple(meanings.get(value, _UNUSED) for value in self.symbols)
        exprs = tuple(_substituted(expr, for_dims, for_symbols) for expr in self.exprs)
        return Applied(exprs, tuple(new_dims), tuple(new_symbols))

    def simplified(self) -> Applied:
        """With simplified expressions, and only the inputs that they still mention."""
        simpler = self._replace(exprs=tuple(map(simplify, self.exprs)))
        leaves = {leaf for expr in simpler.exprs for leaf in leaves_of(expr)}
        dims = [value for n, value in enumerate(self.dims) if Dim(n) in leaves]
        symbols = [value for n, value in enumerate(self.symbols) if Symbol(n) in leaves]
        return (
            simpler if len(dims + symbols) == len(self.inputs) else simpler.rebound(dims, symbols)
        )

    def with_inputs_of(self, producer: MapOp) -> tuple[Applied, Applied]:
        """Itself and `producer`'s expressions, both over the inputs of either."""
        inner = Applied.of(producer.map, producer.operands)
        dims, symbols = self.dims + inner.dims, self.symbols + inner.symbols
        return self.rebound(dims, symbols), inner.rebound(dims, symbols)


def normalize(applied: Applied, place: Block) -> Applied:
    """Inlines constants and `affine.apply` ops, makes symbols of what may be, and simplifies."""
    applied = _settled(applied, place)
    for _ in range(_MOST_ROUNDS):
        start = applied
        for value in start.inputs:
            if isinstance(value.op, AffineApplyOp) and value in applied.inputs:
                applied = _composed(applied, value.op, place) or applied
        if applied is start:
            break
    return applied


def _settled(applied: Applied, place: Block) -> Applied:
    constants: dict[Value, AffineExpr] = {
        value: Const(number)
        for value in applied.inputs
        if (number := constant_int(value)) is not None and fits_i64(number)
    }
    promoted = [value for value in applied.dims if is_symbol(value, place)]
    applied = applied.rebound(applied.dims, (*applied.symbols, *promoted), constants).simplified()
    return without_counters_as_symbols(applied, place)


def without_counters_as_symbols(applied: Applied, place: Block) -> Applied:
    """Makes dims of the symbols that follow an affine loop's counter, if the map allows it."""
    counters = [v for v in applied.symbols if is_counter(v, place)]
    if not counters:
        return applied
    symbols = [value for value in applied.symbols if value not in counters]
    demoted = applied.rebound((*applied.dims, *counters), symbols)
    return demoted if demoted.is_writable else applied


def _composed(applied: Applied, producer: AffineApplyOp, place: Block) -> Applied | None:
    if size_of(producer.map.results[0]) > _LARGEST_COMPOSED:
        return None
    outer, inner = applied.with_inputs_of(producer)
    composed = outer.rebound(outer.dims, outer.symbols, {producer.result: inner.exprs[0]})
    if any(size_of(expr) > _MOST_CANCELLED * _LARGEST_COMPOSED for expr in composed.exprs):
        return None
    composed = _settled(composed, place)
    for old, new in zip(applied.exprs, composed.exprs, strict=True):
        if size_of(new) > max(size_of(old), _LARGEST_COMPOSED):
            return None
    return composed if composed.is_writable else None


def with_factors_as_symbols(applied: Applied, place: Block) -> Applied:
    """Makes symbols of the dims that multiply or divide other dims, where they may be symbols."""
    factors = {
        position
        for expr in applied.exprs
        for part in expr.walk()
        if isinstance(part, Binary) and part.operator != "+"
        for position in part.rhs.dims
    }
    values = [applied.dims[position] for position in sorted(factors)]
    allowed = [value for value in values if is_dim(value, place) is False]
    return applied.rebound(applied.dims, (*applied.symbols, *allowed))


def normalize_extremum(kind: type[MapOp], applied: Applied, place: Block, sign: int) -> Applied:
    """The normal form of a minimum (`sign` 1) or a maximum (-1), with nested ones merged."""
    for value in map(applied.value_of, applied.exprs):
        if isinstance(value, Value) and isinstance(value.op, kind):
            outer, inner = applied.with_inputs_of(value.op)
            others = [expr for expr in outer.exprs if outer.value_of(expr) is not value]
            merged = outer._replace(exprs=(*others, *inner.exprs))
            applied = merged if len(merged.exprs) <= _MOST_RESULTS else applied
    applied = normalize(applied, place)
    applied = applied._replace(exprs=tightest(applied.exprs, sign)).simplified()
    variables = [*map(Dim, range(len(applied.dims))), *map(Symbol, range(len(applied.symbols)))]

    def coefficients(expr: AffineExpr) -> list[int]:
        flat = flatten(expr)
        return [*(flat.terms.get(variable, 0) for variable in variables), flat.constant]

    if all(
        is_linear(expr) and flatten(expr).terms.keys() <= {*variables} for expr in applied.exprs
    ):
        return applied._replace(exprs=tuple(sorted(applied.exprs, key=coefficients)))
    return applied


def tightest(exprs: Iterable[AffineExpr], sign: int) -> tuple[AffineExpr, ...]:
    """Of those that differ only by a constant, keeps the least (`sign` 1) or greatest (-1)."""
    best: dict[frozenset[tuple[AffineExpr, int]], AffineExpr] = {}
    for expr in exprs:
        flat = flatten(expr)
        key = flat.direction
        if key not in best or sign * flat.constant < sign * flatten(best[key]).constant:
            best[key] = expr
    return tuple(best.values())
