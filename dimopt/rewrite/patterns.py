"""Rewrite patterns, which are functions `(op, rewriter) -> Outcome`, and named sets of them.

The rewriter inserts just ahead of `op`, with its location. A pattern returns what replaces the op
(values, or an op, which is inserted if it is detached), `DONE` if it made its change through the
rewriter, or a `Miss` before it has changed anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from dimopt.ir.interfaces import PATTERNS
from dimopt.ir.operation import Operation
from dimopt.ir.registry import find_op
from dimopt.ir.values import Value
from dimopt.rewrite.rewriter import Rewriter


class Miss:
    """Why a pattern did not apply. The `{}` are filled in only if someone reads it."""

    __slots__ = ("details", "template")

    def __init__(self, template: str, *details: object) -> None:
        self.template = template
        self.details = details

    def __str__(self) -> str:
        return self.template.format(*self.details) if self.details else self.template


class Done:
    pass


DONE = Done()

Outcome = Value | Sequence[Value] | Operation | Done | Miss
Rewrite = Callable[[Any, Rewriter], Outcome]
RewriteT = TypeVar("RewriteT", bound=Rewrite)
Root = type[Operation] | str
"""An op class, the base class of a family of ops, or an op's name."""


class Pattern:
    """A rewrite and the ops that it is tried on. Those of higher `benefit` are tried first."""

    def __init__(self, rewrite: Rewrite, *roots: Root, benefit: int = 1) -> None:
        if not roots:
            raise TypeError("a pattern needs at least one root op")
        self.rewrite = rewrite
        self.roots = roots
        self.benefit = benefit
        self.name: str = getattr(rewrite, "__name__", repr(rewrite))

    def __call__(self, op: Operation, rewriter: Rewriter) -> Outcome:
        return self.rewrite(op, rewriter)

    def __repr__(self) -> str:
        return f"<pattern {self.name}>"


def is_rooted_at(op: Operation, roots: Iterable[Root]) -> bool:
    return any(op.name == root if isinstance(root, str) else isinstance(op, root) for root in roots)


class PatternSet:
    """Patterns, and other sets, under one name. Making a set registers nothing anywhere."""

    def __init__(
        self,
        name: str,
        members: Iterable[Pattern | PatternSet] = (),
        where: Callable[[Pattern, Operation], bool] | None = None,
    ) -> None:
        """With `where`, a pattern is kept only for the kinds of op that it accepts."""
        self.name = name
        self.members = list(members)
        self.where = where

    def add(self, member: Pattern) -> None:
        self.members.append(member)

    def pattern(self, *roots: Root, benefit: int = 1) -> Callable[[RewriteT], RewriteT]:
        """A decorator that adds the function to this set."""

        def add(rewrite: RewriteT) -> RewriteT:
            self.add(Pattern(rewrite, *roots, benefit=benefit))
            return rewrite

        return add

    def of(self, op: Operation) -> list[Pattern]:
        """The patterns for ops of this name, in the order in which they are tried."""
        found = dict.fromkeys(self._candidates(op))
        kept = [each for each in found if self.where is None or self.where(each, op)]
        return sorted(kept, key=lambda each: -each.benefit)

    def _candidates(self, op: Operation) -> Iterable[Pattern]:
        for member in self.members:
            if isinstance(member, PatternSet):
                yield from member.of(op)
            elif is_rooted_at(op, member.roots):
                yield member

    def __repr__(self) -> str:
        return f"<pattern set {self.name}>"


class _PromisedPatterns(PatternSet):
    """Its patterns are the models of `PATTERNS`, so each dialect's are imported on first use."""

    def add(self, member: Pattern) -> None:
        PATTERNS.model(*map(_class_of, member.roots))(member)

    def _candidates(self, op: Operation) -> Iterable[Pattern]:
        for model in PATTERNS.all_of(op):
            yield model if isinstance(model, Pattern) else Pattern(model, type(op))


def _class_of(root: Root) -> type[Operation]:
    kind = find_op(root) if isinstance(root, str) else root
    if kind is None:
        raise ValueError(f"no op is called '{root}'")
    return kind


CANONICALIZATION: PatternSet = _PromisedPatterns("canonicalization")

pattern = CANONICALIZATION.pattern
"""`@pattern(AddIOp)` adds the function to `canonicalize`."""
