"""Rewrites of integer ops that the facts decide. All are planned before any is made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from dimopt.analysis import comparison, transfer
from dimopt.analysis.facts import Facts, is_tracked
from dimopt.analysis.lattice import ALWAYS
from dimopt.dialects.arith import casts, ops
from dimopt.dialects.arith.base import Cast
from dimopt.dialects.arith.facts import READINGS
from dimopt.ir import CONSTANT, SIGNLESS, FunctionLike, Operation, Value, is_dead
from dimopt.ir.affine import Binary, Const, Dim, Symbol
from dimopt.rewrite import Rewriter
from dimopt.rewrite.constants import ConstantPool

_ASSUMPTION = "util.assume.int"

# The comparison under which each gives its first operand.
_EXTREMES: dict[type[Operation], str] = {
    ops.MinSIOp: "sle",
    ops.MinUIOp: "ule",
    ops.MaxSIOp: "sge",
    ops.MaxUIOp: "uge",
}
_SIGNED_DIVISIONS = (ops.DivSIOp, ops.CeilDivSIOp, ops.FloorDivSIOp)
_UNSIGNED_DIVISIONS = (ops.DivUIOp, ops.CeilDivUIOp)
_UNSIGNED: dict[type[Operation], type[Operation]] = {
    ops.DivSIOp: ops.DivUIOp,
    ops.FloorDivSIOp: ops.DivUIOp,
    ops.CeilDivSIOp: ops.CeilDivUIOp,
    ops.RemSIOp: ops.RemUIOp,
    ops.MinSIOp: ops.MinUIOp,
    ops.MaxSIOp: ops.MaxUIOp,
    ops.ShRSIOp: ops.ShRUIOp,
    ops.CmpIOp: ops.CmpIOp,
    casts.ExtSIOp: casts.ExtUIOp,
}


class Decision(NamedTuple):
    """`value` is a number, or another value, or the result of an op of another class."""

    value: Value
    replacement: int | Value | type[Operation]
    rule: str
    reason: str


def decide(function: Operation, facts: Facts, explains: bool) -> list[Decision]:
    decisions = []
    for op in function.walk():
        for value in _integers_of(op):
            if found := _replacement(value, facts):
                reason = _reason(value, found[0], facts) if explains else ""
                decisions.append(Decision(value, *found, reason))
    return decisions


def _integers_of(op: Operation) -> Iterator[Value]:
    """The integers that the op defines and that something other than an assumption uses."""
    if CONSTANT in op.traits:
        return
    blocks = [block for region in op.regions for block in region.blocks]
    for value in (*op.results, *(argument for block in blocks for argument in block.arguments)):
        if is_tracked(value.type) and any(map(_is_no_assumption, value.users)):
            yield value


def _is_no_assumption(op: Operation) -> bool:
    return op.name != _ASSUMPTION


def _replacement(value: Value, facts: Facts) -> tuple[int | Value | type[Operation], str] | None:
    op, number = value.op, facts[value].constant
    if number is not None and SIGNLESS.accepts(value.type):
        return number, "constant"
    if op is None:
        return None
    if same := _unchanged_operand(op, facts) or _undone(op, facts):
        return same, "no-op"
    is_signed = not isinstance(op, ops.CmpIOp) or op.predicate.startswith("s")
    if type(op) in _UNSIGNED and is_signed and is_tracked(op.operands[0].type):
        operands = op.operands[:1] if isinstance(op, ops.ShRSIOp) else op.operands
        if all(facts.at(op, operand).is_non_negative for operand in operands):
            return _UNSIGNED[type(op)], "unsigned"
    return None


def _unchanged_operand(op: Operation, facts: Facts) -> Value | None:
    """min(x, y) -> x when x <= y; x % y -> x when x < y; x & mask -> x when x is within it."""

    def always(predicate: str, a: Value, b: Value) -> bool:
        return comparison.compare(predicate, facts.at(op, a), facts.at(op, b)) == ALWAYS

    if isinstance(op, ops.SelectOp):
        truth = facts.at(op, op.condition).constant
        return None if truth is None else op.true_value if truth else op.false_value
    if op.name == "math.absi":
        return op.operands[0] if facts.at(op, op.operands[0]).is_non_negative else None
    if isinstance(op, ops.RemUIOp | ops.RemSIOp):
        is_unsigned = isinstance(op, ops.RemUIOp) or facts.at(op, op.rhs).is_non_negative
        return op.lhs if is_unsigned and always("ult", op.lhs, op.rhs) else None
    for a, b in (op.operands, op.operands[::-1]) if len(op.operands) == 2 else ():
        if type(op) in _EXTREMES and (
            always(_EXTREMES[type(op)], a, b) or facts.are_equal(op, a, b)
        ):
            return a
        if isinstance(op, ops.AndIOp) and transfer.is_within_mask(facts.at(op, a), facts.at(op, b)):
            return a
    return None


def _undone(op: Operation, facts: Facts) -> Value | None:
    if op.name == "affine.apply":
        return _rounded_multiple(op, facts)
    if isinstance(op, ops.MulIOp):
        return _dividend(op, op.lhs, op.rhs, facts) or _dividend(op, op.rhs, op.lhs, facts)
    return _before_casts(op, facts) if isinstance(op, Cast) and type(op) in READINGS else None


def _dividend(op: Operation, quotient: Value, scale: Value, facts: Facts) -> Value | None:
    """x / c * c -> x when c divides x."""
    division = quotient.op
    if not isinstance(division, _SIGNED_DIVISIONS + _UNSIGNED_DIVISIONS):
        return None
    factor, dividend = facts.at(op, scale).constant, facts.at(op, division.lhs)
    if factor is None or factor < 1 or facts.at(op, division.rhs).constant != factor:
        return None
    values = dividend.signed if isinstance(division, _SIGNED_DIVISIONS) else dividend.unsigned
    return None if values.divisor % factor else division.lhs


def _before_casts(op: Cast, facts: Facts) -> Value | None:
    """extend(truncate(x)) -> x when x fits."""
    inner = op.source.op
    if not isinstance(inner, Cast) or type(inner) not in READINGS:
        return None
    if inner.source.type is not op.result.type or not is_tracked(op.source.type):
        return None
    width, original = facts[op.source].width, facts.at(op, inner.source)
    return inner.source if transfer.fits(READINGS[type(op)], width, original) else None


def _rounded_multiple(op: Operation, facts: Facts) -> Value | None:
    """(x floordiv c) * c -> x when c divides x, and so with ceildiv."""
    match getattr(op.attributes["map"], "results", None), op.operands:
        case [Binary("*", Binary(division, Dim() | Symbol(), Const(a)), Const(b))], [operand]:
            if division.endswith("div") and a == b > 0 and facts.at(op, operand).divisor % a == 0:
                return operand
    return None


def _reason(value: Value, replacement: int | Value | type[Operation], facts: Facts) -> str:
    op = value.op
    subject = f"'{op.name}'" if op else f"argument {value.index}"
    if isinstance(replacement, int):
        outcome = f"{subject} is always {str(facts[value]).removeprefix('exactly ')}"
    elif isinstance(replacement, Value):
        outcome = f"{subject} changes nothing"
    else:
        outcome = f"{subject} can be unsigned"
    operands = [each for each in op.operands if is_tracked(each.type)] if op else []
    if op is None or not operands or op.regions:
        return outcome
    given = " and ".join(str(facts.at(op, operand)) for operand in operands)
    return f"{outcome}, as its operand{'s are' if len(operands) > 1 else ' is'} {given}"


def apply_decisions(function: FunctionLike, decisions: Sequence[Decision]) -> Counter[str]:
    """Makes the rewrites, and counts them by rule."""
    if not decisions:
        return Counter()
    pool, replaced = ConstantPool(), dict[Value, Value]()
    for leading in takewhile(lambda op: CONSTANT in op.traits, function.code.entry.ops):
        pool.adopt(leading)
    for value, replacement, _, _ in decisions:
        rewriter = Rewriter.after_definition(value)
        if isinstance(replacement, int):
            made = rewriter.constant(replacement, value.type).owner
            new = pool.adopt(made).results[0]
            if new.op is not made:
                rewriter.erase(made)
        elif isinstance(replacement, Value):
            new = replacement
            while new in replaced and replaced[new] is not new:
                new = replaced[new]
        else:
            new = rewriter.insert(_as_unsigned(value.owner, replacement)).results[0]
        replaced[value] = new
        # An assumption about a constant would no longer say anything of the value.
        rewriter.replace_uses(
            value, new, _is_no_assumption if isinstance(replacement, int) else None
        )
    for op in dict.fromkeys(value.op for value in reversed(replaced)):
        if op and not op.regions and _is_no_assumption(op) and is_dead(op):
            Rewriter.before(op).erase(op)
    return Counter(decision.rule for decision in decisions)


def _as_unsigned(op: Operation, kind: type[Operation]) -> Operation:
    twin = kind(op.operands, op.result_types, dict(op.attributes))
    if isinstance(twin, ops.CmpIOp):
        twin.update(predicate=twin.predicate.replace("s", "u"))
    return twin
