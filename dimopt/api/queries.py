"""Questions about a module's ops and values, with their arguments checked."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Literal

from dimopt.ir import IntegralType, Operation, ShapedType, UsageError, Value
from dimopt.ir.diagnostics import suggestion
from dimopt.ir.registry import all_ops, find_op

if TYPE_CHECKING:
    from dimopt.analysis.bounds import ValueBounds
    from dimopt.analysis.lattice import IntFacts
    from dimopt.ir.linear import Constraint, Interval, Linear

Term = int | Value | tuple[Value, int]
"""A number, an integer value, or the size of an axis of a shaped value as `(value, axis)`."""
Relation = Literal["<", "<=", "==", "!=", ">=", ">"]

_CLAIMS: dict[str, Callable[[Linear, Linear], Constraint]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": lambda lhs, rhs: lhs.equals(rhs),
    ">=": operator.ge,
    ">": operator.gt,
}


def ops_named(root: Operation, names: Sequence[str]) -> list[Operation]:
    """The ops inside `root` that match any of `names`, or all of them if there is no name."""
    ops = root.walk()[1:]
    present = {op.name for op in ops}
    wanted = {each for name in names for each in _meant_by(name, present)}
    return [op for op in ops if op.name in wanted] if names else ops


def _meant_by(name: str, present: set[str]) -> list[str]:
    if "*" in name or name in present:
        return [each for each in present if fnmatchcase(each, name)]
    return [current_name(name)]


def current_name(name: str) -> str:
    """What the op is called today. A near miss of a known name is taken for a typing error."""
    if kind := find_op(name):
        return kind.name
    if hint := suggestion(name, all_ops(), cutoff=0.9):
        raise UsageError(f"no op is called '{name}'{hint}")
    return name


class Queries:
    """Keeps the analyses of a module that does not change."""

    def __init__(self, root: Operation) -> None:
        from dimopt.analysis.bounds import ValueBounds

        self._root = root
        self._bounds: ValueBounds = ValueBounds(root)

    def facts(self, value: Value, axis: int | None, at: Operation | None) -> IntFacts:
        facts, axis = self._bounds.facts, self._checked_axis(value, axis, at)
        if at is not None:
            return facts.at(at, value, axis)
        return facts[value] if axis is None else facts.axis(value, axis)

    def bounds(self, value: Value, axis: int | None, at: Operation | None) -> Interval:
        axis = self._checked_axis(value, axis, at)
        known = self._bounds.at(at or _op_after(value))
        return known.interval(known[value] if axis is None else known.axis(value, axis))

    def compare(self, lhs: Term, relation: str, rhs: Term, at: Operation | None) -> bool | None:
        if relation == "!=":
            is_equal = self.compare(lhs, "==", rhs, at)
            return None if is_equal is None else not is_equal
        if relation not in _CLAIMS:
            raise UsageError(f"'{relation}' is not one of <, <=, ==, !=, >= and >")
        terms = [term if isinstance(term, tuple) else (term, None) for term in (lhs, rhs)]
        values = [value for value, _ in terms if isinstance(value, Value)]
        for value in values:
            self._require_own(value.owner)
        known = self._bounds.at(at or self._first_to_see(values))

        def linear(value: Value | int, axis: int | None) -> Linear:
            if isinstance(value, int):
                return known[value]
            axis = self._checked_axis(value, axis, at)
            return known[value] if axis is None else known.axis(value, axis)

        return known.decide(_CLAIMS[relation](linear(*terms[0]), linear(*terms[1])))

    def _first_to_see(self, values: Sequence[Value]) -> Operation | None:
        for op in filter(None, map(_op_after, values)):
            if all(self._is_available(value, op) for value in values):
                return op
        if values:
            raise UsageError("no op can use both values, so they cannot be compared")
        return None

    def _is_available(self, value: Value, op: Operation) -> bool:
        return value.op is op or self._bounds.context.dominance.is_available(value, op)

    def _require_own(self, op: Operation) -> None:
        if not self._root.contains(op):
            raise UsageError(
                f"'{op.name}' belongs to another module; a pipeline's result has ops of its own"
            )

    def _checked_axis(self, value: Value, axis: int | None, at: Operation | None) -> int | None:
        """Counted from the start, even if it was given from the end."""
        if not isinstance(value, Value):
            raise UsageError(f"expected a value, such as op.results[0], but got {value!r}")
        self._require_own(value.owner)
        if at is not None:
            self._require_own(at)
            if not self._is_available(value, at):
                raise UsageError(f"{value!r} is not defined where {at!r} runs")
        type_ = value.type
        if axis is None:
            if not isinstance(type_, IntegralType):
                raise UsageError(f"a '{type_}' is not an integer; to ask for a size, give an axis")
            return None
        if not isinstance(type_, ShapedType) or not -type_.rank <= axis < type_.rank:
            raise UsageError(f"a '{type_}' has no axis {axis}")
        return axis % type_.rank


def _op_after(value: Value) -> Operation | None:
    """The first op that could use it."""
    return value.op.next or value.op if value.op else value.block.first
