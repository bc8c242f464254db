"""The functions of sizes that are not polynomials.

Each gives a polynomial where one is exact for all operands, and otherwise an atom in normal form.
What holds only for some ranges of the operands is the solver's to find.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import gcd

from dimopt.analysis.shapes.size import Atom, Monomial, Operator, Size, divide_monomial


def _atom(head: Operator, *operands: Size | int) -> Size:
    return Size.of(Atom(head, *map(Size.of, operands)))


def operands_of(size: Size, head: Operator) -> tuple[Size, ...]:
    """Its operands if it is just an application of `head`, and else nothing."""
    atom = size.atom
    return atom.operands if atom and atom.operator is head else ()


def common_factor(*sizes: Size) -> Size:
    """The greatest single term that divides every term of them all, which must not all be 0."""
    terms = [term for size in sizes for term in size.terms]
    common: Monomial = ()
    for atom in terms[0][0]:
        if all(divide_monomial(monomial, (*common, atom)) is not None for monomial, _ in terms):
            common += (atom,)
    return Size([(common, gcd(*(coefficient for _, coefficient in terms)))])


def _in_lowest_terms(a: Size, b: Size) -> tuple[Size, Size]:
    factor = common_factor(a, b)
    dividend, divisor = a.divide_exactly(factor), b.divide_exactly(factor)
    assert dividend is not None and divisor is not None
    return dividend, divisor


def _split_multiples(a: Size, modulus: int) -> tuple[Size, Size]:
    """`(q, r)` such that `a` is `modulus * q + r`, and no term of `r` is a multiple."""
    quotient = Size((m, k // modulus) for m, k in a.terms if not m or k % modulus == 0)
    return quotient, a - quotient * modulus


def floordiv(a: Size | int, b: Size | int) -> Size:
    """The quotient, rounded down. The divisor is taken not to be 0."""
    a, b = Size.of(a), Size.of(b)
    if b == 0:
        return _atom(FLOORDIV, a, b)
    if (exact := a.divide_exactly(b)) is not None:
        return exact
    a, b = _in_lowest_terms(a, b)
    if b.constant is None:
        return _atom(FLOORDIV, a, b)
    if b.constant < 0:
        return floordiv(-a, -b)
    whole, rest = _split_multiples(a, b.constant)
    if rest.constant is not None:
        return whole
    scale, core, offset = rest.split()
    if scale < 0:
        return whole - ceildiv(-rest, b)
    inner = operands_of(core, FLOORDIV)
    if scale == 1 and inner and (inner[1].constant or 0) > 0:
        # (x // c + k) // b = (x + k * c) // (c * b), which a chain of strided windows needs.
        return whole + floordiv(inner[0] + inner[1] * offset, inner[1] * b)
    return whole + _atom(FLOORDIV, rest, b)


def ceildiv(a: Size | int, b: Size | int) -> Size:
    """The quotient, rounded up."""
    a, b = Size.of(a), Size.of(b)
    return floordiv(a + b - 1, b) if (b.constant or 0) > 0 else -floordiv(-a, b)


def truncdiv(a: Size, b: Size) -> Size:
    """The quotient, rounded toward zero."""
    if (exact := a.divide_exactly(b)) is not None:
        return exact
    if a.constant is not None and b.constant:
        return floordiv(a, b) if a.constant * b.constant > 0 else ceildiv(a, b)
    return _atom(TRUNCDIV, a, b)


def mod(a: Size | int, b: Size | int) -> Size:
    """What `floordiv` leaves."""
    a, b = Size.of(a), Size.of(b)
    if b.constant is not None and b.constant > 0:
        a = _split_multiples(a, b.constant)[1]
        return a if a.constant is not None else _atom(MOD, a, b)
    quotient = floordiv(a, b)
    is_plain = quotient.constant is not None or quotient * b == a
    return a - quotient * b if is_plain else _atom(MOD, a, b)


def rem(a: Size, b: Size) -> Size:
    """What `truncdiv` leaves."""
    quotient = truncdiv(a, b)
    return _atom(REM, a, b) if operands_of(quotient, TRUNCDIV) == (a, b) else a - quotient * b


def _extreme(head: Operator, sign: int, a: Size, b: Size) -> Size:
    if (gap := (a - b).constant) is not None:
        return a if gap * sign <= 0 else b
    for outer, inner in ((a, b), (b, a)):
        if inner in operands_of(outer, head):
            return outer
    return _atom(head, *sorted((a, b), key=lambda size: (size.constant is not None, str(size))))


def minimum(a: Size | int, b: Size | int) -> Size:
    return _extreme(MIN, 1, Size.of(a), Size.of(b))


def maximum(a: Size | int, b: Size | int) -> Size:
    return _extreme(MAX, -1, Size.of(a), Size.of(b))


def is_nonnegative(a: Size) -> Size:
    """1 if `a >= 0`, and else 0."""
    if a.constant is not None:
        return Size.of(int(a.constant >= 0))
    scale, core, offset = a.split()
    if scale < 0:
        return 1 - is_nonnegative(-1 - a)
    return _atom(IS_NONNEGATIVE, core + offset // scale)


def is_zero(a: Size) -> Size:
    """1 if `a == 0`, and else 0."""
    if a.constant is not None:
        return Size.of(int(a.constant == 0))
    scale, core, offset = a.split()
    return Size.of(0) if offset % scale else _atom(IS_ZERO, core + offset // scale)


def select(condition: Size, a: Size, b: Size) -> Size:
    """`a` if the condition is 1, and `b` if it is 0."""
    if condition.constant is not None or a == b:
        return b if condition == 0 else a
    if (1 - condition).atom:
        condition, a, b = 1 - condition, b, a
    gap = a - b
    for test in (atom for atom in condition.atoms if atom.operator is IS_ZERO):
        # In `n == 1 && ... ? 1 : n`, the arms agree wherever the first is chosen.
        if condition.divide_exactly(Size.of(test)) and gap.divide_exactly(test.operands[0]):
            return b
    for tested in operands_of(condition, IS_NONNEGATIVE):
        if gap - tested in (0, 1):
            return maximum(a, b)
        if gap + tested in (0, -1):
            return minimum(a, b)
    return b + gap * condition if gap in (1, -1) else _atom(SELECT, condition, a, b)


def wrap(a: Size, width: Size | int) -> Size:
    """`a` as a signed integer of that many bits."""
    bits = Size.of(width).constant
    assert bits

    def unwrapped(atom: Atom) -> Size:
        is_as_wide = atom.operator is WRAP and (atom.operands[1].constant or 0) >= bits
        return atom.operands[0] if is_as_wide else Size.of(atom)

    a, half = a.map_atoms(unwrapped), 1 << bits - 1
    if a.constant is not None:
        return Size.of((a.constant + half) % (2 * half) - half)
    return _atom(WRAP, a, bits)


def round_to_float(a: Size, precision: Size | int) -> Size:
    """The nearest number to `a` that has only that many significant bits."""
    if a.constant is not None:
        unit = 1 << max(a.constant.bit_length() - Size.of(precision).offset, 0)
        return Size.of(round(Fraction(a.constant, unit)) * unit)
    return a if operands_of(a, FLOAT)[1:] == (precision,) else _atom(FLOAT, a, precision)


def _bitwise(name: str, function: Callable[[int, int], int]) -> Operator:
    def apply(a: Size, b: Size) -> Size:
        if a.constant is not None and b.constant is not None:
            return Size.of(function(a.constant, b.constant))
        return _atom(head, a, b)

    head = Operator(name, apply)
    return head


def unsigned(a: Size, width: Size | int) -> Size:
    """A signed integer of that many bits, read as unsigned."""
    if a.constant is not None:
        return Size.of(a.constant % (1 << Size.of(width).offset))
    return _atom(UNSIGNED, a, width)


FLOORDIV = Operator("floordiv", floordiv)
TRUNCDIV = Operator("truncdiv", truncdiv)
MOD = Operator("mod", mod)
REM = Operator("rem", rem)
MIN = Operator("min", minimum)
MAX = Operator("max", maximum)
IS_NONNEGATIVE = Operator("nonnegative", is_nonnegative)
IS_ZERO = Operator("zero", is_zero)
SELECT = Operator("select", select)
WRAP = Operator("wrap", wrap)
UNSIGNED = Operator("unsigned", unsigned)
FLOAT = Operator("float", round_to_float)
AND = _bitwise("and", operator.and_)
OR = _bitwise("or", operator.or_)
XOR = _bitwise("xor", operator.xor)
