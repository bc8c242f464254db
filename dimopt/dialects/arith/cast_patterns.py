"""Merges chains of casts, where one cast gives the same bits."""

from __future__ import annotations

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.matching import exact_integers, float_format, integer_range, integer_type
from dimopt.ir import FOLD, Operation, Value, element_type
from dimopt.ir.queries import uniform_int
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

_NO_CHAIN = Miss("its source is not a cast that it can skip")

# For each cast, the one before it that changes nothing that it reads.
_SKIPPED: dict[type[Operation], type[Cast]] = {
    casts.IndexCastOp: casts.ExtSIOp,
    casts.IndexCastUIOp: casts.ExtUIOp,
    casts.BitcastOp: casts.BitcastOp,
}


def _width(value: Value) -> int:
    return integer_type(value).width


def _keeps_every_number(op: Operation | None) -> bool:
    """Whether it is a conversion to a float that never rounds."""
    if isinstance(op, casts.SIToFPOp | casts.UIToFPOp):
        return max(map(abs, integer_range(op))) <= exact_integers(float_format(op.result))
    if not isinstance(op, casts.ExtFOp):
        return False
    old, new = float_format(op.source), float_format(op.result)
    is_finer = old.fraction_bits <= new.fraction_bits and old.bias <= new.bias
    # A format without infinities spends its top exponent on numbers.
    reaches_as_far = old.exponent_bits + (old.specials != "ieee") <= new.exponent_bits
    return is_finer and reaches_as_far and new.specials == "ieee"


@FOLD.model(casts.TruncIOp, casts.IndexCastOp, casts.IndexCastUIOp)
def integer_round_trip(op: Cast) -> Folded:
    """cast(cast(x)) -> x when the type between is no narrower."""
    first = op.source.op
    kinds = (casts.ExtSIOp, casts.ExtUIOp, casts.IndexCastOp, casts.IndexCastUIOp)
    if isinstance(first, kinds) and _width(first.result) >= _width(first.source):
        return first.source  # `fold` drops this unless it has the result's type.
    return None


@FOLD.model(casts.BitcastOp)
def bitcast_to_own_type(op: casts.BitcastOp) -> Folded:
    """bitcast(x) -> x when the type stays the same."""
    return op.source if op.source.type is op.result.type else None


@pattern(casts.ExtSIOp, casts.ExtUIOp, casts.TruncIOp)
def merged_casts(op: Cast, rewriter: Rewriter) -> Outcome:
    """ext(ext(x)) -> ext(x), trunc(trunc(x)) -> trunc(x), trunc(ext(x)) -> one of the two."""
    first = op.source.op
    if not isinstance(first, casts.ExtSIOp | casts.ExtUIOp | casts.TruncIOp):
        return _NO_CHAIN
    before, after = _width(first.source), _width(op.result)
    if isinstance(op, casts.TruncIOp) and before != after:
        kind = casts.TruncIOp if after < before else type(first)
    elif type(first) is type(op) or (isinstance(first, casts.ExtUIOp) and before < after):
        kind = type(first)
    else:
        return Miss("the two casts fill the high bits differently")
    return kind.create(source=first.source, result=op.result.type)


@pattern(*_SKIPPED)
def skipped_cast(op: Cast, rewriter: Rewriter) -> Outcome:
    """index_cast(extsi(x)) -> index_cast(x), bitcast(bitcast(x)) -> bitcast(x), and unsigned."""
    first = op.source.op
    if not isinstance(first, _SKIPPED[type(op)]):
        return _NO_CHAIN
    return type(op)(first.operands, op.result_types)


@pattern(casts.TruncFOp)
def rounded_once(op: casts.TruncFOp, rewriter: Rewriter) -> Outcome:
    """truncf(extf(x)) -> x or one cast; truncf(sitofp(x)) -> sitofp(x), if the first is exact."""
    first = op.source.op
    if not (isinstance(first, Cast) and _keeps_every_number(first)):
        return Miss("its source is not a conversion that is always exact")
    if first.source.type is op.result.type:
        return first.source
    source, result = element_type(first.source.type), element_type(op.result.type)
    if op.converts(source, result):
        rewriter.update(op, source=first.source)
        return DONE
    if op.rounding_mode or not first.converts(source, result):
        return Miss("no one cast does what the two do")
    return type(first)(first.operands, op.result_types, dict(first.attributes))


@pattern(casts.TruncIOp)
def unseen_sign_bits(op: casts.TruncIOp, rewriter: Rewriter) -> Outcome:
    """trunc(shrsi(x, n)) -> trunc(shrui(x, n)) when just the top n bits are cut off."""
    shift = op.source.op
    cut = _width(op.source) - _width(op.result)
    if not (isinstance(shift, ops.ShRSIOp) and uniform_int(shift.rhs) == cut):
        return Miss("its source is not shifted right by the bits that it cuts off")
    unsigned = rewriter.value(ops.ShRUIOp(shift.operands, shift.result_types, {**shift.attributes}))
    return casts.TruncIOp([unsigned], op.result_types)
