"""Linear relations between the operands and the results of integer arithmetic."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity, on_condition
from dimopt.dialects.arith import ops
from dimopt.dialects.arith.base import Cast, Elementwise, IntegerBinary, WrappingBinary
from dimopt.dialects.arith.casts import ExtSIOp, ExtUIOp, IndexCastOp, IndexCastUIOp, TruncIOp
from dimopt.ir import IntegralType, ShapedType, Value, constant_int
from dimopt.ir.interfaces import BOUNDS
from dimopt.ir.linear import Linear, Variable


@BOUNDS.model(Elementwise)
def same_shape(op: Elementwise, it: Quantity, known: Constraints) -> None:
    operands = op.operands
    if isinstance(op, ops.SelectOp):
        # With one condition for the whole tensor, the arms may differ in size.
        is_elementwise = isinstance(op.condition.type, ShapedType)
        operands = (op.true_value, op.false_value, op.condition) if is_elementwise else ()
    if it.axis is not None:
        for operand in operands:
            if isinstance(operand.type, ShapedType):
                known.define(known.like(operand))


def _width(value: Value) -> int:
    assert isinstance(value.type, IntegralType)
    return value.type.width


def _power_of_two(op: IntegerBinary, known: Constraints) -> Linear | None:
    """What a shift scales by, if that is a constant."""
    amount = known.interval(known[op.rhs]).number
    return Linear.of(1 << amount) if amount is not None and 0 <= amount < _width(op.rhs) else None


@BOUNDS.model(ops.AddIOp, ops.SubIOp, ops.MulIOp, ops.ShLIOp)
def wrapping_arithmetic(op: WrappingBinary, it: Quantity, known: Constraints) -> None:
    if it.axis is not None:
        return
    lhs, rhs = known[op.lhs], known[op.rhs]
    if isinstance(op, ops.AddIOp | ops.SubIOp):
        exact = lhs + rhs if isinstance(op, ops.AddIOp) else lhs - rhs
    elif scale := rhs if isinstance(op, ops.MulIOp) else _power_of_two(op, known):
        exact = known.product(lhs, scale)
    else:
        return
    known.define_wrapping(exact, cannot_wrap="nsw" in op.overflow_flags)


@BOUNDS.model(ops.DivSIOp, ops.CeilDivSIOp, ops.FloorDivSIOp, ops.RemSIOp)
@BOUNDS.model(ops.DivUIOp, ops.CeilDivUIOp, ops.RemUIOp)
def nonzero_divisor(op: IntegerBinary, it: Quantity, known: Constraints) -> None:
    if it.axis is None and known[op.rhs].number is None:
        known.deny(known[op.rhs].equals(0))


@BOUNDS.model(ops.FloorDivSIOp, ops.CeilDivSIOp, ops.ShRSIOp)
def rounded_division(op: IntegerBinary, it: Quantity, known: Constraints) -> None:
    """The one quotient that does not fit, of the least value by -1, is undefined."""
    if it.axis is None:
        divisor = _power_of_two(op, known) if isinstance(op, ops.ShRSIOp) else known[op.rhs]
        divide = known.ceildiv if isinstance(op, ops.CeilDivSIOp) else known.floordiv
        if divisor:
            known.define(divide(known[op.lhs], divisor))


@BOUNDS.model(ops.DivSIOp, ops.RemSIOp)
def truncating_division(op: IntegerBinary, it: Quantity, known: Constraints) -> None:
    """The magnitudes are divided, and the signs are put back."""
    if it.axis is not None:
        return
    lhs, rhs, is_remainder = known[op.lhs], known[op.rhs], isinstance(op, ops.RemSIOp)
    flip = -1 if known.proves(rhs < 0) else 1
    divisor, sign = rhs * flip, 1 if is_remainder else flip
    upright = known.divmod(lhs, divisor)[is_remainder] * sign
    if known.proves(lhs >= 0, divisor >= 0):
        known.define(upright)
    else:
        mirrored = known.divmod(-lhs, divisor)[is_remainder] * -sign
        this = known.this
        known.either(
            [divisor < 0], [lhs >= 0, this.equals(upright)], [lhs < 0, this.equals(mirrored)]
        )


@BOUNDS.model(ops.DivUIOp, ops.CeilDivUIOp, ops.RemUIOp, ops.ShRUIOp)
def unsigned_division(op: IntegerBinary, it: Quantity, known: Constraints) -> None:
    if it.axis is not None:
        return
    divisor = _power_of_two(op, known) if isinstance(op, ops.ShRUIOp) else known.unsigned(op.rhs)
    if divisor is None:
        return
    dividend = known.unsigned(op.lhs)
    if isinstance(op, ops.CeilDivUIOp):
        exact = known.ceildiv(dividend, divisor)
    else:
        exact = known.divmod(dividend, divisor)[isinstance(op, ops.RemUIOp)]
    # The result is at most the dividend, and reads the same as signed if it is small enough.
    if known.proves(known[op.lhs] >= 0) or known.proves(exact < 1 << _width(op.lhs) - 1):
        known.define(exact)
    else:
        known.add(known.unsigned(op.result).equals(exact))


@BOUNDS.model(ops.MinSIOp, ops.MaxSIOp, ops.MinUIOp, ops.MaxUIOp)
def extremum(op: IntegerBinary, it: Quantity, known: Constraints) -> None:
    if it.axis is not None:
        return
    lhs, rhs = known[op.lhs], known[op.rhs]
    is_minimum = isinstance(op, ops.MinSIOp | ops.MinUIOp)
    if isinstance(op, ops.MinSIOp | ops.MaxSIOp) or known.proves(lhs >= 0, rhs >= 0):
        known.define((known.minimum if is_minimum else known.maximum)([lhs, rhs]))
    else:
        lead = (known.unsigned(op.lhs) - known.unsigned(op.rhs)) * (-1 if is_minimum else 1)
        known.either([lead >= 0, known.this.equals(lhs)], [lead < 0, known.this.equals(rhs)])


@BOUNDS.model(ops.AndIOp)
def mask(op: ops.AndIOp, it: Quantity, known: Constraints) -> None:
    """x & (2^k - 1) is x mod 2^k, x & -2^k is the rest of x, and any mask only clears bits."""
    if it.axis is not None:
        return
    for value, other in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        bits = known[other].number
        block = 0 if bits is None else bits + 1 if bits >= 0 else -bits
        if bits is not None and block.bit_count() == 1:
            rest = known.divmod(known[value], Linear.of(block))[1]
            known.define(rest if bits >= 0 else known[value] - rest)
        elif known.proves(known[value] >= 0):
            known.add(known.this >= 0, known.this <= known[value])


@BOUNDS.model(IndexCastOp, IndexCastUIOp, ExtSIOp, ExtUIOp, TruncIOp)
def integer_cast(op: Cast, it: Quantity, known: Constraints) -> None:
    if it.axis is not None:
        return
    widens = _width(op.result) > _width(op.source)
    if widens and isinstance(op, IndexCastUIOp | ExtUIOp):
        known.define(known.unsigned(op.source))
    elif _width(op.result) >= _width(op.source):
        known.define(known[op.source])
    else:
        dropped = Linear({Variable(): 1 << _width(op.result)})
        known.add(known.this.equals(known[op.source] - dropped))
        known.define_wrapping(known[op.source])


@BOUNDS.model(ops.SelectOp)
def selection(op: ops.SelectOp, it: Quantity, known: Constraints) -> None:
    if it.axis is None or not isinstance(op.condition.type, ShapedType):
        arms = ((True, op.true_value), (False, op.false_value))
        known.either(
            *([known.this.equals(known.like(arm)), known.holds(op.condition, t)] for t, arm in arms)
        )


@on_condition(ops.CmpIOp)
def comparison(op: ops.CmpIOp, truth: bool, known: Constraints) -> None:
    read = known.unsigned if op.predicate[0] == "u" else known.__getitem__
    lhs, rhs = read(op.lhs), read(op.rhs)
    relation = {"lt": lhs < rhs, "le": lhs <= rhs, "gt": lhs > rhs, "ge": lhs >= rhs}
    claim = relation.get(op.predicate[1:], lhs.equals(rhs))
    if truth != (op.predicate == "ne"):
        known.add(claim)
    else:
        known.deny(claim)


@on_condition(ops.AndIOp, ops.OrIOp)
def connective(op: IntegerBinary, truth: bool, known: Constraints) -> None:
    parts = [known.holds(operand, truth) for operand in op.operands]
    if truth == isinstance(op, ops.AndIOp):
        known.add(*parts)
    else:
        known.either(*([part] for part in parts))


@on_condition(ops.XOrIOp)
def exclusive_or(op: ops.XOrIOp, truth: bool, known: Constraints) -> None:
    bit = constant_int(op.rhs)
    choices = (True, False) if bit is None else (bool(bit),)
    known.either(*([known.holds(op.lhs, truth != t), known.holds(op.rhs, t)] for t in choices))


@on_condition(ops.SelectOp)
def selected_condition(op: ops.SelectOp, truth: bool, known: Constraints) -> None:
    known.either(
        [known.holds(op.condition, True), known.holds(op.true_value, truth)],
        [known.holds(op.condition, False), known.holds(op.false_value, truth)],
    )
