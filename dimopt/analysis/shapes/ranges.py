"""What an operator gives for ranges of its operands, and what its result says of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dimopt.analysis.lattice import wrapped
from dimopt.analysis.progression import Progression, between, exactly
from dimopt.analysis.shapes import operators as ops
from dimopt.analysis.shapes.size import Atom, Size

_FAR = 1 << 1024
"""Stands for infinity at the open end of a requirement."""

ZERO = exactly(0)
_TRUTH = Progression(0, 1, 1)


def at_least(low: int) -> Progression:
    return Progression(low, max(low + 1, _FAR), 1)


def at_most(high: int) -> Progression:
    return at_least(-high).negated()


def magnitude(values: Progression) -> int:
    return max(-values.low, values.high)


def _up_to(limit: int) -> Progression:
    return Progression(-limit, limit, min(limit, 1))


def result_range(atom: Atom, operands: Sequence[Progression]) -> Progression:
    head, a, b = atom.operator, operands[0], operands[-1]
    divisors = b.clip(1, b.high) if b.low >= 0 else None  # Dividing by 0 is undefined.
    if head is ops.FLOORDIV or head is ops.TRUNCDIV:
        is_floor = divisors and head is ops.FLOORDIV
        return a.floor_divided(divisors) if divisors and is_floor else _up_to(magnitude(a))
    if head is ops.MOD or head is ops.REM:
        return a.modulo(divisors) if divisors and head is ops.MOD else _up_to(magnitude(b))
    if head is ops.MIN or head is ops.MAX:
        return a.minimum(b) if head is ops.MIN else a.maximum(b)
    if head is ops.IS_NONNEGATIVE:
        return exactly(1) if a.low >= 0 else ZERO if a.high < 0 else _TRUTH
    if head is ops.IS_ZERO:
        return exactly(1) if a == ZERO else _TRUTH if a.contains(0) else ZERO
    if head is ops.SELECT:
        return operands[1].join(b)
    if head is ops.WRAP:
        return wrapped(b.low, [a]).signed
    if head is ops.UNSIGNED:
        return a.modulo(exactly(1 << b.low))
    # Neither rounding nor a bitwise operator needs more bits than the operands have.
    values = _up_to(1 << max(magnitude(a), magnitude(b)).bit_length())
    return values._replace(low=0) if min(a.low, b.low) >= 0 else values


def requirements(atom: Atom, values: Progression) -> Iterator[tuple[Size, Progression | None]]:
    """What must hold of the operands if the atom is one of `values`."""
    head, a, b = atom.operator, atom.operands[0], atom.operands[-1]
    is_known, by = not values.step, max(b.constant or 0, 0)
    if head is ops.IS_NONNEGATIVE and is_known:
        yield a, at_least(0) if values.low else at_most(-1)
    elif head is ops.IS_ZERO and is_known and values.low:
        yield a, ZERO
    elif head is ops.MIN or head is ops.MAX:
        side = at_least(values.low) if head is ops.MIN else at_most(values.high)
        yield from ((a, side), (b, side))
    elif head is ops.FLOORDIV and by:
        yield a, between(values.low * by, values.high * by + by - 1)
    elif (head is ops.MOD or head is ops.REM) and by and is_known:
        yield a, between(-_FAR, _FAR, by, values.low)
