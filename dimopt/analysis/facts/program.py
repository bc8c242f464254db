"""Facts across functions: through calls, into private functions, and through variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from dimopt.analysis.facts.known import STOPPING_MODELS, Known
from dimopt.analysis.facts.merge import Finding
from dimopt.analysis.facts.network import Sample
from dimopt.analysis.facts.terms import Term, terms_of
from dimopt.analysis.facts.walker import Walker
from dimopt.analysis.lattice import IntFacts
from dimopt.ir import FACTS, ISOLATED, TERMINATOR, Block, CallLike, Effect, FunctionLike, Operation
from dimopt.ir.symbols import enclosing_table, is_private, symbol_references

# How many functions and regions may be open at once, and for how many different sets of arguments
# a function is analysed. Past either, less is known.
_MAX_DEPTH = 40
_MAX_CONTEXTS = 4


class Variable(NamedTuple):
    """One whose every store is known. It holds the terms that `terms_of` finds in its type."""

    initial: Sequence[Finding] | None
    """None if a store comes before any load."""
    stores: Sequence[tuple[Operation, Sequence[Term]]]


Survey = Callable[["Program", Block], Mapping[Operation, Variable]]
"""Finds those variables of a symbol table."""


class Summary(NamedTuple):
    """What holds when a function has returned."""

    findings: list[Finding]
    """Of the terms of its arguments, and then of those of its results."""
    equalities: list[tuple[int, int]]


def unit_of(op: Operation) -> Operation:
    """The op whose analysis covers `op`."""
    while holder := op.parent_op:
        op = holder
        if ISOLATED in op.traits:
            break
    return op


class Program:
    def __init__(self, root: Operation) -> None:
        self.root = root
        self.depth = 0
        self._walkers: dict[Operation, Walker] = {}
        self._open: set[Operation] = set()
        self._summaries: dict[Operation, dict[tuple[IntFacts, ...] | None, Summary | None]] = {}
        self._stops: dict[Operation, bool] = {}
        self._returns: dict[Operation, bool] = {}
        self._users: dict[Block, dict[str, list[Operation]]] = {}
        self._contents: dict[Block, dict[Operation, Sequence[Finding]]] = {}

    def walker(self, unit: Operation) -> Walker:
        walker = self._walkers.get(unit)
        if walker is None:
            walker = self._walkers[unit] = Walker(self, unit, self._arguments(unit))
        return walker

    def users(self, table: Block, name: str) -> Sequence[Operation]:
        """The ops that mention the name, once for each mention, in nested tables too."""
        if table not in self._users:
            users = self._users[table] = {}
            for op in table.owner.walk():
                for reference in symbol_references(op):
                    for part in reference.path:
                        users.setdefault(part, []).append(op)
        return self._users[table].get(name, ())

    # Whether what follows an op is sure to run.

    def may_stop(self, op: Operation) -> bool:
        if not op.regions:
            return self._stops_itself(op)
        if op not in self._stops:
            self._stops[op] = self._stops_itself(op) or (
                ISOLATED not in op.traits and self._stops_inside(op)
            )
        return self._stops[op]

    def _stops_inside(self, op: Operation) -> bool:
        self.depth += 1
        stops = any(
            len(region.blocks) > 1 or any(map(self.may_stop, region.entry.ops))
            for region in op.regions
            if region.blocks
        )
        self.depth -= 1
        return stops

    def _stops_itself(self, op: Operation) -> bool:
        if model := FACTS.of(op):
            return model in STOPPING_MODELS
        if not isinstance(op, CallLike):
            return op.effects() is Effect.ANY and TERMINATOR not in op.traits
        callee = op.target()
        if callee is None or callee.is_declaration or self.depth > _MAX_DEPTH:
            return True
        if callee not in self._returns:
            self._returns[callee] = False  # Recursion may go on for ever.
            self._returns[callee] = not self._stops_inside(callee)
        return not self._returns[callee]

    # Calls.

    def _arguments(self, function: Operation) -> list[Finding] | None:
        """What all the calls of a private function pass."""
        if not isinstance(function, FunctionLike) or function.is_declaration:
            return None
        parameters, table = function.code.entry.arguments, function.parent
        if not (table and is_private(function) and terms_of(parameters)):
            return None
        if not self.root.contains(table.owner) or self.depth > _MAX_DEPTH:
            return None
        users = self.users(table, function.symbol or "")
        calls = [user for user in users if isinstance(user, CallLike) and user.target() is function]
        if not calls or len(set(calls)) < len(users):
            return None
        self._open.add(function)
        self.depth += 1
        passed = []
        if not any(unit_of(call) in self._open for call in calls):
            passed = [self._at(call, terms_of(call.arguments, like=parameters)) for call in calls]
        self.depth -= 1
        self._open.remove(function)
        return [reduce(Finding.joined, each) for each in zip(*passed, strict=True)]

    def _at(self, op: Operation, terms: Sequence[Term]) -> list[Finding]:
        walker = self.walker(unit_of(op))
        return [walker.finding_at(op, term) for term in terms]

    def apply_call(self, call: CallLike, known: Known) -> None:
        callee = call.target()
        if callee is None or callee.is_declaration or self.depth > _MAX_DEPTH:
            return
        parameters = callee.code.entry.arguments
        terms = terms_of(call.arguments, like=parameters) + terms_of(call.results)
        if not terms:
            return
        given = [Finding.of(sample) for sample in known.sample(call.arguments, parameters)]
        summaries = self._summaries.setdefault(callee, {})
        context: tuple[IntFacts, ...] | None = tuple(finding.facts for finding in given)
        if context not in summaries and len(summaries) >= _MAX_CONTEXTS:
            context = None
        if context not in summaries:
            summaries[context] = None  # What a recursive call finds.
            summaries[context] = _summarize(
                callee, Walker(self, callee, given if context else None)
            )
        if summary := summaries[context]:
            known.adopt(terms, summary.findings)
            for a, b in summary.equalities:
                known.equal(terms[a], terms[b])

    # Variables.

    def contents(self, variable: Operation, survey: Survey) -> Sequence[Finding] | None:
        """What any load of the variable gives, if its stores are all known."""
        table = enclosing_table(variable)
        if table is None or not self.root.contains(table.owner):
            return None
        if table not in self._contents:
            self._solve(table, survey(self, table))
        return self._contents[table].get(variable)

    def _solve(self, table: Block, variables: Mapping[Operation, Variable]) -> None:
        """Starts from the initial values, and weakens until no store breaks what is supposed."""
        contents = self._contents[table] = {
            op: variable.initial for op, variable in variables.items() if variable.initial
        }
        rounds, grew = 0, True
        while grew:
            # What is analysed under a supposition that may yet fail must not be kept.
            trial = Program(self.root)
            trial.depth, trial._users, trial._contents = self.depth, self._users, self._contents
            grew = False
            for op, variable in variables.items():
                for store, terms in variable.stores:
                    stored, old = trial._at(store, terms), contents.get(op)
                    new = [a.joined(b, rounds) for a, b in zip(old or stored, stored, strict=True)]
                    grew |= [each.facts for each in new] != [each.facts for each in old or ()]
                    contents[op] = new
            rounds += 1


def _summarize(function: FunctionLike, walker: Walker) -> Summary | None:
    exits: list[list[Sample]] = []
    for end in function.returns():
        terms = terms_of([*function.code.entry.arguments, *end.operands])
        if samples := [sample for term in terms if (sample := walker.sample_at(end, term))]:
            exits.append(samples)
    if not exits or len(exits) < len(walker.exits):
        return None
    first_of_class: dict[tuple[int, ...], int] = {}
    findings, equalities = [], []
    for slot, column in enumerate(zip(*exits, strict=True)):
        findings.append(reduce(Finding.joined, map(Finding.of, column)))
        classes = tuple(sample.state.oldest.number for sample in column)
        if (first := first_of_class.setdefault(classes, slot)) != slot:
            equalities.append((first, slot))
    return Summary(findings, equalities)
