"""Writes a user's claim about a function's argument into the IR."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.analysis.lattice import IntFacts, from_unsigned
from dimopt.analysis.progression import between
from dimopt.dialects.arith.ops import RemUIOp
from dimopt.ir import (
    SIGNLESS,
    CallLike,
    FunctionLike,
    IntegralType,
    ShapedType,
    TensorType,
    Value,
)
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.runtime_checks import require_comparison


class Claim(NamedTuple):
    """Unsigned bounds, both inclusive, and a divisor. None claims nothing."""

    least: int | None
    most: int | None
    divisor: int | None

    def allows(self, size: int) -> bool:
        is_below = self.most is None or size <= self.most
        return is_below and size >= (self.least or 0) and size % (self.divisor or 1) == 0

    def facts(self, width: int) -> IntFacts | None:
        """The integers of that width that it allows, or None if it allows none."""
        most = 1 << width if self.most is None else self.most
        return from_unsigned(width, [between(self.least or 0, most, self.divisor or 1)])

    def __str__(self) -> str:
        words = zip(("at least", "at most", "a multiple of"), self, strict=True)
        return " and ".join(f"{word} {number}" for word, number in words if number is not None)


def state_claim(
    function: FunctionLike,
    position: int,
    axis: int | None,
    claim: Claim,
    *,
    checks: bool,
    assumes: bool,
) -> str:
    """Checks the claim at run time, assumes it, or both. Returns a phrase for its subject."""
    arguments = function.code.entry.arguments
    if position >= len(arguments):
        raise function.error(f"has no argument {position}: it takes {len(arguments)}")
    argument, subject = arguments[position], f"argument {position}"
    if isinstance(argument.type, IntegralType) and SIGNLESS.accepts(argument.type):
        if axis is not None:
            raise function.error(f"has an integer for {subject}, which has no axis {axis}")
        if max(number or 0 for number in claim) >> argument.type.width:
            raise function.error(f"has '{argument.type}' for {subject}, too narrow to be {claim}")
        _refuse_contradiction(function, argument, None, claim, subject)
        rewriter, users = Rewriter.after_definition(argument), set(argument.users)
        if checks:
            _check(rewriter, argument, claim, subject)
        if assumes:
            rewriter.replace_uses(argument, _assume(rewriter, argument, claim), users.__contains__)
        return subject
    holders = [argument] if isinstance(argument.type, ShapedType) else _imports(function, argument)
    if not holders:
        raise function.error(
            f"has '{argument.type}' for {subject}, which is not an integer, a ranked tensor or "
            "memref, or a buffer view that it imports"
        )
    axes = [_checked_axis(function, holder, axis, claim, subject) for holder in holders]
    subject = f"axis {axes[0]} of {subject}"
    for holder, chosen in zip(holders, axes, strict=True):
        _refuse_contradiction(function, holder, chosen, claim, subject)
    for holder, chosen in zip(holders, axes, strict=True):
        _state_of_axis(holder, chosen, claim, subject, checks=checks, assumes=assumes)
    return subject


def _refuse_contradiction(
    function: FunctionLike, value: Value, axis: int | None, claim: Claim, subject: str
) -> None:
    """Raises an error if no run that keeps to the claim could return."""
    owner = value.block.owner
    if not isinstance(owner, FunctionLike):
        return
    facts = Facts(owner)
    known = [facts.at(end, value, axis) for end in owner.returns()]
    claimed = claim.facts(known[0].width) if known else None
    if known and not (claimed and any(map(claimed.meet, known))):
        raise function.error(
            f"cannot be promised that {subject} is {claim}: "
            f"it is already known to be {reduce(IntFacts.join, known)}"
        )


def _imports(function: FunctionLike, view: Value) -> list[Value]:
    """The tensors made of a buffer view. IREE's `@f` only passes its views on to `@f$async`."""
    tensors = []
    for user in view.users:
        if user.name == "hal.tensor.import":
            tensors.append(user.results[0])
        elif isinstance(user, CallLike) and user.callee == f"{function.symbol}$async":
            callee = user.target()
            if callee and not callee.is_declaration:
                tensors += _imports(callee, callee.code.entry.arguments[user.arguments.index(view)])
    return tensors


def _checked_axis(
    function: FunctionLike, holder: Value, axis: int | None, claim: Claim, subject: str
) -> int:
    type_ = holder.type
    assert isinstance(type_, ShapedType)
    problem = f"has '{type_}' for {subject}"
    if axis is None:
        if len(type_.dynamic_axes) != 1:
            raise function.error(f"{problem}; choose an axis with axis=N")
        return type_.dynamic_axes[0]
    if axis >= type_.rank:
        raise function.error(f"{problem}, which has no axis {axis}")
    if (size := type_.shape[axis]) is not None and not claim.allows(size):
        raise function.error(f"{problem}, whose axis {axis} is not {claim}")
    return axis


def _state_of_axis(
    holder: Value, axis: int, claim: Claim, subject: str, *, checks: bool, assumes: bool
) -> None:
    type_ = holder.type
    assert isinstance(type_, ShapedType)
    if type_.shape[axis] is not None:
        return
    rewriter, users = Rewriter.after_definition(holder), set(holder.users)
    is_tensor = isinstance(type_, TensorType)

    def size_of(each: int) -> Value:
        dim = op_class("tensor.dim" if is_tensor else "memref.dim")
        return rewriter.insert(dim.create(source=holder, index=rewriter.constant(each))).results[0]

    size = size_of(axis)
    # Only a tie keeps an assumption alive, and a memref cannot be tied.
    if checks or not is_tensor:
        _check(rewriter, size, claim, subject)
    if assumes and is_tensor:
        assumed = _assume(rewriter, size, claim)
        sizes = [assumed if each == axis else size_of(each) for each in type_.dynamic_axes]
        tie = op_class("flow.tensor.tie_shape").create(operand=holder, dynamic_dims=sizes)
        rewriter.replace_uses(holder, rewriter.insert(tie).results[0], users.__contains__)


def _assume(builder: Builder, value: Value, claim: Claim) -> Value:
    assumption = op_class("util.assume.int").create(values=[value], assumptions=[[claim]])
    return builder.insert(assumption).results[0]


def _check(builder: Builder, value: Value, claim: Claim, subject: str) -> None:
    def require(predicate: str, lhs: Value, number: int, part: Claim) -> None:
        require_comparison(builder, predicate, lhs, number, f"{subject} must be {part}")

    least, most, divisor = claim
    if least:
        require("uge", value, least, Claim(least, None, None))
    if most is not None:
        require("ule", value, most, Claim(None, most, None))
    if divisor and divisor > 1:
        rhs = builder.constant(divisor, value.type)
        rest = builder.insert(RemUIOp.create(lhs=value, rhs=rhs, result=value.type)).result
        require("eq", rest, 0, Claim(None, None, divisor))
