"""Facts of arith's integer results. On tensors, its ops only keep the shape."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from dimopt.analysis import comparison, transfer
from dimopt.analysis.facts import Known, is_tracked, never_misused, terms_of
from dimopt.analysis.facts.residues import Residues
from dimopt.analysis.facts.rules import Backward, Forward
from dimopt.analysis.lattice import IntFacts
from dimopt.analysis.transfer import Reading, signed, unsigned
from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import (
    Cast,
    Division,
    Elementwise,
    IntegerBinary,
    WrappingBinary,
)
from dimopt.ir import FACTS, Operation, TensorType, Value

Model = Callable[[Any, Known], None]

READINGS: dict[type[Operation], Reading] = {
    casts.ExtSIOp: signed,
    casts.IndexCastOp: signed,
    casts.TruncIOp: signed,
    casts.BitcastOp: signed,
    casts.ExtUIOp: unsigned,
    casts.IndexCastUIOp: unsigned,
}
"""How each cast between integers reads its source."""


@FACTS.model(Elementwise)
@never_misused
def keeps_shape(op: Operation, known: Known) -> None:
    if type(op.results[0].type) is TensorType:
        known.same_shape((*op.operands, *op.results))


def on_integers(*kinds: type[Operation]) -> Callable[[Model], Model]:
    """Registers a model for the case that all operands and results are scalar integers."""

    def register(model: Model) -> Model:
        @FACTS.model(*kinds)
        @never_misused
        @wraps(model)
        def dispatch(op: Operation, known: Known) -> None:
            is_scalar = is_tracked(op.results[0].type) and is_tracked(op.operands[0].type)
            (model if is_scalar else keeps_shape)(op, known)

        return dispatch

    return register


def _before_add(total: IntFacts, a: IntFacts, b: IntFacts) -> tuple[IntFacts, IntFacts]:
    return transfer.subtract(total, b), transfer.subtract(total, a)


def _before_subtract(rest: IntFacts, a: IntFacts, b: IntFacts) -> tuple[IntFacts, IntFacts]:
    return transfer.add(rest, b), transfer.subtract(a, rest)


def _symmetric(solve: Callable[[IntFacts, IntFacts, IntFacts], IntFacts | None]) -> Backward:
    return lambda result, a, b: (solve(result, a, b), solve(result, b, a))


def _of_dividend(read: Reading) -> Backward:
    return lambda result, a, b: (transfer.before_remainder(read, result, a, b),)


BINARY: dict[type[Operation], tuple[Callable[..., IntFacts], Backward | None]] = {
    ops.AddIOp: (transfer.add, _before_add),
    ops.SubIOp: (transfer.subtract, _before_subtract),
    ops.MulIOp: (transfer.multiply, _symmetric(transfer.before_multiply)),
    ops.ShLIOp: (transfer.shift_left, None),
    ops.ShRSIOp: (transfer.shift_right_signed, None),
    ops.ShRUIOp: (transfer.shift_right_unsigned, None),
    ops.DivSIOp: (transfer.divide_signed, None),
    ops.DivUIOp: (transfer.divide_unsigned, None),
    ops.FloorDivSIOp: (transfer.floor_divide_signed, None),
    ops.CeilDivSIOp: (transfer.ceil_divide_signed, None),
    ops.CeilDivUIOp: (transfer.ceil_divide_unsigned, None),
    ops.RemSIOp: (transfer.remainder_signed, _of_dividend(signed)),
    ops.RemUIOp: (transfer.remainder_unsigned, _of_dividend(unsigned)),
    ops.MinSIOp: (transfer.minimum_signed, None),
    ops.MinUIOp: (transfer.minimum_unsigned, None),
    ops.MaxSIOp: (transfer.maximum_signed, None),
    ops.MaxUIOp: (transfer.maximum_unsigned, None),
    ops.AndIOp: (transfer.bitwise_and, _symmetric(transfer.before_and)),
    ops.OrIOp: (transfer.bitwise_or, _symmetric(lambda r, a, b: r if r.constant == 0 else None)),
    ops.XOrIOp: (transfer.bitwise_xor, _symmetric(lambda r, a, b: transfer.bitwise_xor(r, b))),
}
"""From the operands to the result, and back."""


@on_integers(*BINARY)
def binary(op: IntegerBinary, known: Known) -> None:
    forward, backward = BINARY[type(op)]
    if isinstance(op, WrappingBinary) and (flags := op.overflow_flags):
        forward, backward = partial(forward, nsw="nsw" in flags, nuw="nuw" in flags), None
    rule: Forward = forward
    if isinstance(op, ops.AddIOp | ops.SubIOp):
        rule = _relate_sum(op, known, rule)
    elif isinstance(op, ops.RemSIOp | ops.RemUIOp | ops.AndIOp):
        rule = _relate_remainder(op, known, rule)
    known.derive(op.result, op.operands, rule, backward)
    is_quotient = isinstance(op, Division) and not isinstance(op, ops.RemSIOp | ops.RemUIOp)
    if is_quotient and all(known[each].constant is None for each in op.operands):
        from dimopt.analysis.shapes.computed import state_computed

        # The operands may have a factor in common, as when an exporter computes a reshape's -1.
        state_computed(known, op.result, has_other_rules=True)


def _relate_sum(op: WrappingBinary, known: Known, forward: Forward) -> Forward:
    lhs, rhs = op.operands
    a, b, width = known[lhs].signed, known[rhs].signed, known[lhs].width
    sign = 1 if isinstance(op, ops.AddIOp) else -1
    if sign > 0 and max(a.step, b.step) < 2 and not known.residues and lhs is not rhs:
        return forward
    residues = Residues(known, op.operands)
    residue = residues[lhs].plus(residues[rhs].times(sign))
    low, high, _ = a.plus(b) if sign > 0 else a.minus(b)
    half = 1 << width >> 1
    may_wrap = (low < -half or high >= half) and "nsw" not in op.overflow_flags
    return residues.record(op.result, residue.modulo(1 << width) if may_wrap else residue, forward)


def _relate_remainder(op: IntegerBinary, known: Known, forward: Forward) -> Forward:
    dividend, modulus = known[op.lhs], known[op.rhs].constant
    if modulus is not None and isinstance(op, ops.AndIOp):
        modulus = ~modulus & modulus + 1  # The low bits that the mask keeps.
    if modulus is None or modulus < 2:
        known.residues.pop(op.result, None)
        return forward
    residues = Residues(known, [op.lhs])
    residue = residues[op.lhs].modulo(modulus)
    if isinstance(op, ops.RemUIOp) and not dividend.is_non_negative:
        residue = residue.modulo(1 << dividend.width)  # The dividend is read another way.
    return residues.record(op.result, residue, forward)


@on_integers(*READINGS)
def resize(op: Cast, known: Known) -> None:
    read, width = READINGS[type(op)], known[op.result].width
    if width == known[op.source].width:
        known.equal(op.result, op.source)
    else:
        known.derive(
            op.result,
            (op.source,),
            partial(transfer.resize, read, width),
            lambda result, source: (transfer.before_resize(read, result, source),),
        )


@FACTS.model(casts.FPToSIOp, casts.FPToUIOp)
@never_misused
def from_float(op: Cast, known: Known) -> None:
    if is_tracked(op.result.type):
        from dimopt.dialects.arith.whole_floats import convert_whole_float

        convert_whole_float(op, known)
    keeps_shape(op, known)


@on_integers(ops.CmpIOp)
def compare(op: ops.CmpIOp, known: Known) -> None:
    predicate = op.predicate
    known.derive(
        op.result,
        op.operands,
        partial(comparison.compare, predicate),
        partial(comparison.before_compare, predicate),
    )
    if predicate in ("eq", "ne"):
        known.tests_equality(op.result, op.lhs, op.rhs, predicate == "eq")
    elif known.are_equal(op.lhs, op.rhs):
        known.holds(op.result, predicate.endswith("e"))


def _choose(condition: IntFacts, a: IntFacts, b: IntFacts) -> IntFacts:
    return a.join(b) if condition.constant is None else a if condition.constant else b


@FACTS.model(ops.SelectOp)
@never_misused
def select(op: ops.SelectOp, known: Known) -> None:
    if not is_tracked(op.condition.type):
        keeps_shape(op, known)
        return
    columns = [terms_of([value]) for value in (op.result, op.true_value, op.false_value)]
    for result, a, b in zip(*columns, strict=True):
        if known.are_equal(a, b):
            known.equal(result, a)
        else:
            known.derive(result, (op.condition, a, b), _choose)
    test = op.condition.op
    if isinstance(test, ops.CmpIOp) and is_tracked(op.result.type) and is_tracked(test.lhs.type):
        _select_under_test(op, test, known)


def _select_under_test(op: ops.SelectOp, test: ops.CmpIOp, known: Known) -> None:
    """In `x < 0 ? 0 : x`, an arm is chosen only where the comparison came out its way."""

    def arm(value: Value, own: IntFacts, predicate: str, *compared: IntFacts) -> IntFacts | None:
        narrowed = comparison.given(predicate, *compared)
        return narrowed and (
            narrowed[test.operands.index(value)] if value in test.operands else own
        )

    def chosen(a: IntFacts, b: IntFacts, *compared: IntFacts) -> IntFacts | None:
        first = arm(op.true_value, a, test.predicate, *compared)
        second = arm(op.false_value, b, comparison.OPPOSITE[test.predicate], *compared)
        return first.join(second) if first and second else first or second

    known.derive(op.result, (op.true_value, op.false_value, *test.operands), chosen)


@on_integers(ops.AddUIExtendedOp)
def sum_and_carry(op: ops.AddUIExtendedOp, known: Known) -> None:
    known.derive(op.sum, op.operands, transfer.add)
    known.derive(op.overflow, op.operands, transfer.carry)


@on_integers(ops.SubUIExtendedOp)
def difference_and_borrow(op: ops.SubUIExtendedOp, known: Known) -> None:
    known.derive(op.sum, op.operands, transfer.subtract)
    known.derive(op.overflow, op.operands, partial(comparison.compare, "ult"))


@on_integers(ops.MulSIExtendedOp, ops.MulUIExtendedOp)
def wide_product(op: ops.MulSIExtendedOp | ops.MulUIExtendedOp, known: Known) -> None:
    read = signed if isinstance(op, ops.MulSIExtendedOp) else unsigned
    known.derive(op.low, op.operands, transfer.multiply)
    known.derive(op.high, op.operands, partial(transfer.high_product, read))
