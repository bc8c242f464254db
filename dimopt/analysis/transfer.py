"""The facts of an integer op's result, given those of its operands.

Each function works on exact progressions, one for each sign of each operand, and then wraps. An
input for which the op is undefined or poison (a zero divisor, a broken `nsw`) adds nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import gcd
from operator import and_, or_, xor

from dimopt.analysis.lattice import IntFacts, congruent, from_signed, from_unsigned, wrapped
from dimopt.analysis.progression import Progression, between, exactly

Exact = Callable[[Progression, Progression], Progression]
Transfer = Callable[[IntFacts, IntFacts], IntFacts]
Reading = Callable[[IntFacts], list[Progression]]


def signed(facts: IntFacts) -> list[Progression]:
    return facts.signed_pieces


def unsigned(facts: IntFacts) -> list[Progression]:
    return facts.unsigned_pieces


def _without_zero(read: Reading) -> Reading:
    def divisors(facts: IntFacts) -> list[Progression]:
        pieces = [piece if piece.low else piece.clip(1, piece.high) for piece in read(facts)]
        return [piece for piece in pieces if piece]

    return divisors


def _powers_of_two(amount: IntFacts) -> list[Progression]:
    """What a shift by `amount` multiplies or divides by."""
    defined = [piece.clip(0, amount.width - 1) for piece in amount.unsigned_pieces]
    ends = [(1 << piece.low, 1 << piece.high) for piece in defined if piece]
    return [Progression(low, high, low if low < high else 0) for low, high in ends]


def _lifted(exact: Exact, left: Reading, right: Reading | None = None) -> Transfer:
    @lru_cache(maxsize=1024)
    def transfer(a: IntFacts, b: IntFacts) -> IntFacts:
        return wrapped(a.width, [exact(x, y) for x in left(a) for y in (right or left)(b)])

    return transfer


class Overflowing:
    """An op that wraps, unless `nsw` or `nuw` promises that the exact result fits."""

    def __init__(self, exact: Exact, right: Reading | None = None) -> None:
        self._exact = exact
        self._right = right
        self._wrapping = _lifted(exact, signed, right)

    def __call__(self, a: IntFacts, b: IntFacts, nsw: bool = False, nuw: bool = False) -> IntFacts:
        result = self._wrapping(a, b)
        for promised, read, fit in ((nsw, signed, from_signed), (nuw, unsigned, from_unsigned)):
            if promised:
                pieces = [self._exact(x, y) for x in read(a) for y in (self._right or read)(b)]
                result = result.meet(fit(a.width, pieces) or result) or result
        return result


def _magnitude(piece: Progression) -> Progression:
    return piece.negated() if piece.low < 0 else piece


def _truncated_quotient(a: Progression, b: Progression) -> Progression:
    quotient = _magnitude(a).floor_divided(_magnitude(b))
    return quotient if (a.low < 0) == (b.low < 0) else quotient.negated()


def _truncated_remainder(a: Progression, b: Progression) -> Progression:
    remainder = _magnitude(a).modulo(_magnitude(b))
    return remainder.negated() if a.low < 0 else remainder


def _bits(piece: Progression) -> tuple[int, int]:
    """The bits that all members have set, and those that some member may have set."""
    # The ends share their leading bits, and the step leaves the trailing ones alone.
    varying = ((1 << (piece.low ^ piece.high).bit_length()) - 1) & -(piece.step & -piece.step)
    return piece.low & ~varying, piece.low | varying


def _from_bits(sure: int, possible: int, low: int, high: int) -> Progression:
    varying = sure ^ possible
    members = between(max(sure, low), min(possible, high), varying & -varying, sure)
    assert members
    return members


def _and(a: Progression, b: Progression) -> Progression:
    for value, mask in ((a, b), (b, a)):
        if not mask.step and mask.low & (mask.low + 1) == 0:
            return value.modulo(exactly(mask.low + 1))
    sure, possible = map(and_, _bits(a), _bits(b))
    return _from_bits(sure, possible, 0, min(a.high, b.high))


def _or(a: Progression, b: Progression) -> Progression:
    if not _bits(a)[1] & _bits(b)[1]:
        return a.plus(b)
    sure, possible = map(or_, _bits(a), _bits(b))
    return _from_bits(sure, possible, max(a.low, b.low), a.high + b.high)


def _xor(a: Progression, b: Progression) -> Progression:
    varying = xor(*_bits(a)) | xor(*_bits(b))
    sure = (a.low ^ b.low) & ~varying
    return _from_bits(sure, sure | varying, 0, a.high + b.high)


add = Overflowing(Progression.plus)
subtract = Overflowing(Progression.minus)
multiply = Overflowing(Progression.times)
shift_left = Overflowing(Progression.times, _powers_of_two)
shift_right_signed = _lifted(Progression.floor_divided, signed, _powers_of_two)
shift_right_unsigned = _lifted(Progression.floor_divided, unsigned, _powers_of_two)
divide_signed = _lifted(_truncated_quotient, signed, _without_zero(signed))
divide_unsigned = _lifted(Progression.floor_divided, unsigned, _without_zero(unsigned))
floor_divide_signed = _lifted(Progression.floor_divided, signed, _without_zero(signed))
ceil_divide_signed = _lifted(Progression.ceil_divided, signed, _without_zero(signed))
ceil_divide_unsigned = _lifted(Progression.ceil_divided, unsigned, _without_zero(unsigned))
remainder_signed = _lifted(_truncated_remainder, signed, _without_zero(signed))
remainder_unsigned = _lifted(Progression.modulo, unsigned, _without_zero(unsigned))
minimum_signed = _lifted(Progression.minimum, signed)
minimum_unsigned = _lifted(Progression.minimum, unsigned)
maximum_signed = _lifted(Progression.maximum, signed)
maximum_unsigned = _lifted(Progression.maximum, unsigned)
bitwise_and = _lifted(_and, unsigned)
bitwise_or = _lifted(_or, unsigned)
bitwise_xor = _lifted(_xor, unsigned)


def high_product(read: Reading, a: IntFacts, b: IntFacts) -> IntFacts:
    """The upper half of the double-width product."""
    span = exactly(1 << a.width)
    return wrapped(a.width, [x.times(y).floor_divided(span) for x in read(a) for y in read(b)])


def carry(a: IntFacts, b: IntFacts) -> IntFacts:
    """Whether the unsigned sum overflows."""
    return wrapped(1, [a.unsigned.plus(b.unsigned).floor_divided(exactly(1 << a.width))])


def absolute(a: IntFacts) -> IntFacts:
    return wrapped(a.width, map(_magnitude, a.signed_pieces))


def resize(read: Reading, width: int, a: IntFacts) -> IntFacts:
    """An extension, by the sign or by zeros as `read` has it, or a truncation."""
    return wrapped(width, read(a))


def _fit(read: Reading, width: int, pieces: Iterable[Progression | None]) -> IntFacts | None:
    return (from_signed if read is signed else from_unsigned)(width, pieces)


def fits(read: Reading, width: int, facts: IntFacts) -> bool:
    """Whether a cast to `width` bits loses nothing."""
    if read is unsigned:
        return facts.umax < 1 << width
    return -(1 << width - 1) <= facts.smin and facts.smax < 1 << width - 1


# What an op's result says of its operands.


def before_resize(read: Reading, result: IntFacts, source: IntFacts) -> IntFacts | None:
    if fits(read, result.width, source):
        return _fit(read, source.width, read(result))
    return congruent(source.width, gcd(result.modulus, 1 << result.width), result.residue)


def before_remainder(
    read: Reading, result: IntFacts, dividend: IntFacts, divisor: IntFacts
) -> IntFacts | None:
    """A remainder is congruent to its dividend."""
    modulus = (divisor.signed if read is signed else divisor.unsigned).divisor
    kept = [
        piece.congruent_to(gcd(modulus, remainder.step), remainder.low)
        for piece in read(dividend)
        for remainder in read(result)
    ]
    return _fit(read, dividend.width, kept)


def before_multiply(result: IntFacts, factor: IntFacts, scale: IntFacts) -> IntFacts | None:
    """A product with a constant can be undone if it did not wrap."""
    low, high, _ = factor.signed.times(scale.signed)
    half = 1 << result.width >> 1
    if not scale.constant or low < -half or high >= half:
        return None
    return from_signed(result.width, [p.exact_quotients(scale.constant) for p in signed(result)])


def before_and(result: IntFacts, value: IntFacts, other: IntFacts) -> IntFacts | None:
    """A mask of low bits takes a remainder, and a result of all ones needs all ones."""
    if result.constant == -1:
        return result
    mask = other.constant
    if mask is None or mask < 0 or mask & (mask + 1):
        return None
    return congruent(value.width, gcd(result.modulus, mask + 1), result.residue)


def is_within_mask(value: IntFacts, mask: IntFacts) -> bool:
    """Whether `value & mask` is always `value`."""
    return not any(_bits(a)[1] & ~_bits(b)[0] for a in unsigned(value) for b in unsigned(mask))
