"""Simplifies comparisons, and the selects that act on them."""

from __future__ import annotations

import math

from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.integer_patterns import narrow_operands
from dimopt.dialects.arith.matching import (
    complement,
    complemented,
    exact_integers,
    filled,
    float_format,
    integer_range,
    integer_type,
)
from dimopt.ir import FOLD, I1, FloatAttr, IntegerType, constant_int, constant_of
from dimopt.ir.queries import uniform_constant, uniform_int
from dimopt.rewrite import DONE, Folded, Miss, Outcome, Rewriter, pattern

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def negated_predicate(predicate: str) -> str:
    """The predicate of `arith.cmpi` that holds exactly where this one fails."""
    return predicate[:-2] + _NEGATED[predicate[-2:]]


@FOLD.model(ops.CmpIOp)
def self_comparison(op: ops.CmpIOp) -> Folded:
    """x == x -> true, x < x -> false"""
    return filled(op.result, op.predicate[-2:] in ("eq", "le", "ge")) if op.lhs is op.rhs else None


@FOLD.model(ops.CmpIOp)
def truth_test(op: ops.CmpIOp) -> Folded:
    """b != false -> b, b == true -> b, ext(b) != 0 -> b, for an i1."""
    test, value = (op.predicate, uniform_int(op.rhs)), op.lhs
    if test == ("ne", 0) and isinstance(value.op, casts.ExtSIOp | casts.ExtUIOp):
        value = value.op.source
    return value if test in (("ne", 0), ("eq", -1)) and integer_type(value) is I1 else None


@pattern(ops.CmpIOp)
def compared_constant_to_the_right(op: ops.CmpIOp, rewriter: Rewriter) -> Outcome:
    """c < x -> x > c"""
    if not constant_of(op.lhs) or constant_of(op.rhs):
        return Miss("the left operand is not the only constant")
    sign, relation = op.predicate[:-2], op.predicate[-2:]
    rewriter.update(op, lhs=op.rhs, rhs=op.lhs, predicate=sign + _MIRRORED.get(relation, relation))
    return DONE


@pattern(ops.CmpIOp)
def equality_before_extension(op: ops.CmpIOp, rewriter: Rewriter) -> Outcome:
    """ext(x) == ext(y) -> x == y"""
    if (sources := narrow_operands(op)) is None or op.predicate not in ("eq", "ne"):
        return Miss("it does not ask whether two like extensions are equal")
    rewriter.set_operands(op, sources)
    return DONE


@pattern(ops.XOrIOp)
def negated_comparison(op: ops.XOrIOp, rewriter: Rewriter) -> Outcome:
    """!(a < b) -> a >= b"""
    comparison = op.lhs.op
    if not isinstance(comparison, ops.CmpIOp) or uniform_int(op.rhs) != -1:
        return Miss("it does not negate a comparison of integers")
    predicate = negated_predicate(comparison.predicate)
    return ops.CmpIOp.create(predicate=predicate, lhs=comparison.lhs, rhs=comparison.rhs)


@FOLD.model(ops.CmpFOp)
def comparison_with_nan(op: ops.CmpFOp) -> Folded:
    """x < NaN -> false if the predicate is ordered, and true if it is unordered."""
    for scalar in map(uniform_constant, op.operands):
        if isinstance(scalar, FloatAttr) and math.isnan(scalar.value):
            return filled(op.result, op.predicate == "true" or op.predicate[0] == "u")
    return None


@pattern(ops.CmpFOp)
def comparison_of_integer(op: ops.CmpFOp, rewriter: Rewriter) -> Outcome:
    """sitofp(x) < 3.5 -> x <= 3, where rounding cannot carry x past the constant."""
    conversion, scalar = op.lhs.op, constant_of(op.rhs)
    if not isinstance(conversion, casts.SIToFPOp | casts.UIToFPOp):
        return Miss("the left operand is not a converted integer")
    if not (isinstance(scalar, FloatAttr) and scalar.is_exact and not math.isnan(scalar.value)):
        return Miss("the right operand is not a constant number")
    (least, most), bound = integer_range(conversion), scalar.value
    if min(max(-least, most), abs(bound)) >= exact_integers(float_format(op.lhs)):
        return Miss("rounding may change the answer")
    if op.predicate in ("true", "ord", "false", "uno"):
        return rewriter.constant(op.predicate in ("true", "ord"), I1)
    relation = op.predicate[1:]
    if not least <= bound <= most or (relation in ("eq", "ne") and not bound.is_integer()):
        always = ("ne", "lt", "le") if bound > most else ("ne", "gt", "ge")
        return rewriter.constant(relation in always, I1)
    whole = math.trunc(bound)
    if whole != bound:
        below, above = ("le", "gt") if whole < bound else ("lt", "ge")
        relation = below if relation in ("lt", "le") else above
    sign = "" if relation in ("eq", "ne") else "s" if least else "u"
    constant = rewriter.constant(whole, conversion.source.type)
    return ops.CmpIOp.create(predicate=sign + relation, lhs=conversion.source, rhs=constant)


@FOLD.model(ops.SelectOp)
def decided_select(op: ops.SelectOp) -> Folded:
    """select(true, a, b) -> a, select(c, a, a) -> a, select(c, true, false) -> c"""
    condition, a, b = op.operands
    holds = uniform_int(condition)
    if holds is not None or a is b:
        return a if holds else b
    return condition if a.type is I1 and (constant_int(a), constant_int(b)) == (-1, 0) else None


@FOLD.model(ops.SelectOp)
def select_of_equals(op: ops.SelectOp) -> Folded:
    """select(a == b, a, b) -> b, select(a != b, a, b) -> a"""
    condition, a, b = op.operands
    if isinstance(test := condition.op, ops.CmpIOp) and {*test.operands} == {a, b}:
        return {"eq": b, "ne": a}.get(test.predicate)
    return None


@pattern(ops.SelectOp)
def simpler_select(op: ops.SelectOp, rewriter: Rewriter) -> Outcome:
    """select(!c, a, b) -> select(c, b, a); select(c, select(c, a, _), b) -> select(c, a, b)."""
    condition, *arms = op.operands
    if plain := complemented(condition):
        rewriter.set_operands(op, [plain, *reversed(arms)])
        return DONE
    for place, arm in enumerate(arms, 1):
        if isinstance(arm.op, ops.SelectOp) and arm.op.condition is condition:
            rewriter.set_operand(op, place, arm.op.operands[place])
            return DONE
    return Miss("the condition is not negated, and no arm selects on it again")


@pattern(ops.SelectOp)
def condition_as_number(op: ops.SelectOp, rewriter: Rewriter) -> Outcome:
    """select(c, 1, 0) -> extui(c), select(c, 0, 1) -> extui(!c), select(c, false, true) -> !c"""
    condition, a, b = op.operands
    type_, arms = a.type, (constant_int(a), constant_int(b))
    if not isinstance(type_, IntegerType) or {*arms} != {0, type_.signed(1)}:
        return Miss("it does not choose between the integers 0 and 1")
    bit = condition if arms[0] else complement(rewriter, condition)
    return bit if type_ is I1 else casts.ExtUIOp([bit], [type_])
