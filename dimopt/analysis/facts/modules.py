"""Facts across functions: through calls, into private functions, and through variables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from dimopt.analysis.facts.merge import Finding, pace
from dimopt.analysis.facts.solver import FunctionSolver
from dimopt.analysis.facts.state import SolverState
from dimopt.analysis.facts.terms import Term, terms_of
from dimopt.analysis.facts.union_find import Sample
from dimopt.analysis.facts.variables import Survey, SymbolUsers, Variable
from dimopt.analysis.lattice import IntFacts
from dimopt.analysis.poison import PoisonUses
from dimopt.analysis.termination import Termination
from dimopt.ir import ISOLATED, Block, CallLike, FunctionLike, Operation
from dimopt.ir.symbols import enclosing_table, is_private, symbol_references

# How many functions and regions may be open at once, and for how many different sets of arguments
# a function is analysed. Past either, less is known.
_MAX_DEPTH = 40
_MAX_CONTEXTS = 4


class Summary(NamedTuple):
    """What holds when a function has returned."""

    findings: list[Finding]
    """One for each term of its arguments, and then of its results."""
    equalities: list[tuple[int, int]]


def unit_of(op: Operation) -> Operation:
    """The op whose analysis covers `op`."""
    while holder := op.parent_op:
        op = holder
        if ISOLATED in op.traits:
            break
    return op


class ModuleSolver:
    """Analyses each function under `root` when it is first needed."""

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.depth = 0
        self.termination = Termination()
        self.poison = PoisonUses(self.termination)
        self._solvers: dict[Operation, FunctionSolver] = {}
        self._open: set[Operation] = set()
        self._summaries: dict[Operation, dict[tuple[IntFacts, ...] | None, Summary | None]] = {}
        self._users: dict[Block, dict[str, list[Operation]]] = {}
        self._contents: dict[Block, dict[Operation, Sequence[Finding]]] = {}

    def solver(self, unit: Operation) -> FunctionSolver:
        solver = self._solvers.get(unit)
        if solver is None:
            solver = self._solvers[unit] = FunctionSolver(self, unit, self._arguments(unit))
        return solver

    def _users_in(self, table: Block) -> SymbolUsers:
        """The ops that mention each name, in the table or in one that is nested in it."""
        if table not in self._users:
            users = self._users[table] = {}
            for op in table.owner.walk():
                for reference in symbol_references(op):
                    for part in reference.path:
                        users.setdefault(part, []).append(op)
        return self._users[table]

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
        users = self._users_in(table).get(function.symbol or "", ())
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
        solver = self.solver(unit_of(op))
        return [solver.finding_at(op, term) for term in terms]

    def apply_call(self, call: CallLike, state: SolverState) -> None:
        callee = call.target()
        if callee is None or callee.is_declaration or self.depth > _MAX_DEPTH:
            return
        parameters = callee.code.entry.arguments
        terms = terms_of(call.arguments, like=parameters) + terms_of(call.results)
        if not terms:
            return
        given = [Finding.of(sample) for sample in state.sample(call.arguments, parameters)]
        summaries = self._summaries.setdefault(callee, {})
        context: tuple[IntFacts, ...] | None = tuple(finding.facts for finding in given)
        if context not in summaries and len(summaries) >= _MAX_CONTEXTS:
            context = None
        if context not in summaries:
            summaries[context] = None  # What a recursive call finds.
            summaries[context] = _summarize(
                callee, FunctionSolver(self, callee, given if context else None)
            )
        if summary := summaries[context]:
            state.adopt(terms, summary.findings)
            for a, b in summary.equalities:
                state.classes.unite(state.node(terms[a]), state.node(terms[b]))

    # Variables.

    def contents(self, variable: Operation, survey: Survey) -> Sequence[Finding] | None:
        """What any load of the variable gives, if its stores are all known."""
        table = enclosing_table(variable)
        if table is None or not self.root.contains(table.owner):
            return None
        if table not in self._contents:
            self._solve(table, survey(table, self._users_in(table)))
        return self._contents[table].get(variable)

    def _solve(self, table: Block, variables: Mapping[Operation, Variable]) -> None:
        """Starts from the initial values, and weakens until no store breaks what is supposed."""
        contents = self._contents[table] = {
            op: variable.initial for op, variable in variables.items() if variable.initial
        }
        rounds, grew = 0, True
        while grew:
            # What is analysed under a supposition that may yet fail must not be kept.
            trial = ModuleSolver(self.root)
            trial.depth, trial._users, trial._contents = self.depth, self._users, self._contents
            trial.termination, trial.poison = self.termination, self.poison
            grew = False
            for op, variable in variables.items():
                for store, terms in variable.stores:
                    stored, old = trial._at(store, terms), contents.get(op)
                    new = [a.joined(b, rounds) for a, b in zip(old or stored, stored, strict=True)]
                    grew |= [each.facts for each in new] != [each.facts for each in old or ()]
                    contents[op] = new
            rounds += pace(sum(len(variable.stores) for variable in variables.values()))


def _summarize(function: FunctionLike, solver: FunctionSolver) -> Summary | None:
    exits: list[list[Sample]] = []
    for end in function.returns():
        terms = terms_of([*function.code.entry.arguments, *end.operands])
        if samples := [sample for term in terms if (sample := solver.sample_at(end, term))]:
            exits.append(samples)
    if not exits or len(exits) < len(solver.exits):
        return None
    first_of_class: dict[tuple[int, ...], int] = {}
    findings, equalities = [], []
    for slot, column in enumerate(zip(*exits, strict=True)):
        findings.append(reduce(Finding.joined, map(Finding.of, column)))
        classes = tuple(sample.state.oldest.number for sample in column)
        if (first := first_of_class.setdefault(classes, slot)) != slot:
            equalities.append((first, slot))
    return Summary(findings, equalities)
