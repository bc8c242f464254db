"""How a dialect tells the analysis about its global variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.facts.merge import Finding
from dimopt.analysis.facts.terms import Term
from dimopt.ir import Block, Operation


class Variable(NamedTuple):
    """A global whose every store is known. It holds the terms that `terms_of` finds in its type."""

    initial: Sequence[Finding] | None
    """None if a store comes before any load."""
    stores: Sequence[tuple[Operation, Sequence[Term]]]


SymbolUsers = Mapping[str, Sequence[Operation]]
"""The ops that mention each name, once for each mention."""

Survey = Callable[[Block, SymbolUsers], Mapping[Operation, Variable]]
"""Finds the variables of a symbol table."""
