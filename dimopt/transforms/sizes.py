"""Builds the IR that computes a symbolic size."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

from dimopt.analysis.shapes import Atom, Size
from dimopt.analysis.shapes import operators as sym
from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.build import compare
from dimopt.dialects.arith.whole_floats import PRECISION
from dimopt.ir import I64, INDEX, IntegerType, Operation, OpFoldResult, Type, Value
from dimopt.ir.affine import fits_i64
from dimopt.rewrite import Builder

_BINARY: dict[object, type[Operation]] = {
    sym.FLOORDIV: ops.FloorDivSIOp,
    sym.TRUNCDIV: ops.DivSIOp,
    sym.REM: ops.RemSIOp,
    sym.MIN: ops.MinSIOp,
    sym.MAX: ops.MaxSIOp,
    sym.AND: ops.AndIOp,
    sym.OR: ops.OrIOp,
    sym.XOR: ops.XOrIOp,
}


def fits_index(size: Size) -> bool:
    """Whether `index` ops can compute it. They cannot hold 64 bits that are read as unsigned."""
    return all(fits_i64(coefficient) for _, coefficient in size.terms) and all(
        all(map(fits_index, atom.operands))
        and not (atom.operator is sym.UNSIGNED and atom.operands[-1].offset >= INDEX.width)
        for atom in size.atoms
    )


class SymbolicSizeBuilder:
    """Computes sizes as `index` values from those of their dims, and each part only once.

    Each size must pass `fits_index`.
    What it has built is reused, so it must dominate the places where the builder goes later.
    """

    def __init__(self, builder: Builder, dims: Mapping[str, OpFoldResult]) -> None:
        self.builder = builder
        self._dims = dims
        self._numbers = {name: size for name, size in dims.items() if isinstance(size, int)}
        self._built: dict[Size, Value] = {}

    def mixed(self, size: Size | int) -> OpFoldResult:
        """A number if the size is constant, and else a value."""
        size = Size.of(size).substitute(self._numbers)
        return self.value(size) if size.constant is None else size.constant

    def value(self, size: Size | int) -> Value:
        size = Size.of(size).substitute(self._numbers)
        if size not in self._built:
            self._built[size] = self._build(size)
        return self._built[size]

    def _build(self, size: Size) -> Value:
        if size.constant is not None:
            return self.builder.constant(size.constant)
        if atom := size.atom:
            return self._apply(atom) if atom.operator else self.builder.index(self._dims[atom.text])
        *others, (monomial, coefficient) = size.terms
        if others:
            kind = ops.AddIOp if coefficient > 0 else ops.SubIOp
            return self._op(
                kind, self.value(Size(others)), self.value(Size([(monomial, abs(coefficient))]))
            )
        if coefficient != 1:
            return self._op(ops.MulIOp, self.value(Size([(monomial, 1)])), self.value(coefficient))
        factors = [self.value(Size.of(atom)) for atom in monomial]
        return reduce(lambda a, b: self._op(ops.MulIOp, a, b), factors)

    def _apply(self, atom: Atom) -> Value:
        head, first, last = atom.operator, atom.operands[0], atom.operands[-1]
        if head in _BINARY:
            return self._op(_BINARY[head], self.value(first), self.value(last))
        if head is sym.MOD:
            return self.value(first - Size.of(Atom(sym.FLOORDIV, first, last)) * last)
        if head is sym.SELECT:
            arms = map(self.value, atom.operands[1:])
            return self._op(ops.SelectOp, self._test("ne", first), *arms)
        if head is sym.WRAP or head is sym.UNSIGNED:
            if last.offset >= 64:
                return self.value(first)
            narrow = self._op(casts.IndexCastOp, self.value(first), to=IntegerType(last.offset))
            return self._op(casts.IndexCastOp if head is sym.WRAP else casts.IndexCastUIOp, narrow)
        if head is sym.FLOAT:
            type_ = next(type_ for type_, bits in PRECISION.items() if bits == last)
            number = self._op(casts.IndexCastOp, self.value(first), to=I64)
            number = self._op(casts.FPToSIOp, self._op(casts.SIToFPOp, number, to=type_), to=I64)
            return self._op(casts.IndexCastOp, number)
        return self._op(
            casts.IndexCastUIOp, self._test("eq" if head is sym.IS_ZERO else "sge", first)
        )

    def _test(self, predicate: str, size: Size) -> Value:
        """The `i1` that compares the size with 0."""
        return compare(self.builder, predicate, self.value(size), self.value(0))

    def _op(self, kind: type[Operation], *operands: Value, to: Type = INDEX) -> Value:
        return self.builder.value(kind(operands, [to]))
