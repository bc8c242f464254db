"""The analysis of one function: its ops' models, run in the order of dominance."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from dimopt.analysis.facts.graphs import GraphSolver
from dimopt.analysis.facts.known import NEVER_MISUSED
from dimopt.analysis.facts.merge import Finding
from dimopt.analysis.facts.regions import RegionSolver
from dimopt.analysis.facts.rules import Segment
from dimopt.analysis.facts.sizes import facts_model
from dimopt.analysis.facts.state import Action, SolverState, nothing
from dimopt.analysis.facts.terms import Term, initial_facts, terms_of
from dimopt.analysis.facts.union_find import Sample
from dimopt.analysis.facts.variables import Survey
from dimopt.analysis.poison import PoisonUses
from dimopt.analysis.termination import Termination
from dimopt.ir import ISOLATED, Block, CallLike, Operation, Region, ShapedType, Value
from dimopt.ir.interfaces import Model

T = TypeVar("T")


class ModuleContext(Protocol):
    """What the analysis of a function needs from the rest of its module."""

    depth: int
    """How many functions and regions are being analysed at once."""
    termination: Termination
    poison: PoisonUses

    def apply_call(self, call: CallLike, state: SolverState) -> None: ...
    def contents(self, variable: Operation, survey: Survey) -> Sequence[Finding] | None: ...


class _Postponed(NamedTuple):
    """An action that waits until the rules of its segment have settled."""

    op: Operation
    action: Action
    position: int
    """How many of the segment's rules come before it."""


class FunctionSolver(RegionSolver):
    """Analyses the regions of an isolated op, but not the isolated ops in them."""

    def __init__(
        self, module: ModuleContext, unit: Operation, given: Sequence[Finding] | None
    ) -> None:
        """`given` is what holds of a function's arguments."""
        super().__init__(unit)
        self.conditions: dict[Operation, Value] = {}
        self.exits: list[Operation] = []
        self._module = module
        self._segments: dict[Operation, Segment] = {}
        self._actions: list[Action] = []
        for region in unit.regions:
            self.exits += self.visit(region, partial(self._enter, region, given), lambda end: end)

    def _enter(self, region: Region, given: Sequence[Finding] | None) -> None:
        if given:
            self.state.adopt(terms_of(region.entry.arguments), given)

    # The results.

    def sample_at(self, op: Operation, term: Term) -> Sample | None:
        """None for an op that cannot be reached, or that was made after the analysis."""
        segment = self._segments.get(op)
        return Sample(self.state.classes.node(term), segment.time) if segment else None

    def finding_at(self, op: Operation, term: Term) -> Finding:
        sample = self.sample_at(op, term)
        return Finding.of(sample) if sample else Finding(initial_facts(term))

    def has_seen(self, op: Operation) -> bool:
        return op in self._segments

    # What models ask for.

    def later(self, action: Action) -> None:
        self._actions.append(action)

    def branches_on(self, condition: Value) -> None:
        self.conditions[self.state.op] = condition

    def contents(self, variable: Operation, survey: Survey) -> Sequence[Finding] | None:
        return self._module.contents(variable, survey)

    # The walk.

    def visit(
        self, region: Region, enter: Action, leave: Callable[[Operation], T | None]
    ) -> list[T]:
        if not region.blocks:
            return []
        state = self.state
        op, outer, mark = state.op, state.segment, state.classes.mark()
        self._module.depth += 1
        if len(region.blocks) > 1:
            outcomes = GraphSolver(self, region, leave).solve(enter)
        else:
            self.run_block(region.entry, enter)
            outcomes = [leave(end)] if (end := region.entry.last) else []
        self._module.depth -= 1
        state.op, state.segment = op, outer
        state.classes.roll_back(mark)
        return [outcome for outcome in outcomes if outcome is not None]

    def run_block(self, block: Block, enter: Action) -> None:
        """Leaves the state as it is when the block's terminator runs."""
        state = self.state
        state.segment = Segment(state.classes)
        enter()
        postponed: list[_Postponed] = []
        opaque: list[Operation] = []
        proved_by: defaultdict[Operation, list[Operation]] = defaultdict(list)
        for op in block.ops:
            self._segments[op] = state.segment
            for earlier in proved_by.pop(op, ()):
                self._run_model(earlier, facts_model(earlier))  # Its regions are done already.
            model = facts_model(op)
            actions: Sequence[Action]
            if model and self._may_be_misused(op, model):
                self._mention_operands(op)
                actions = [partial(state.keep_only_results, op, partial(self._run_whole, op))]
                if user := self._module.poison.first_use(op):
                    proved_by[user].append(op)
            else:
                actions = self._run_model(op, model)
                if not actions and _has_own_regions(op):
                    opaque.append(op)
            if self._module.termination.may_stop(op):
                self._finish(postponed, opaque)
                state.op, state.segment, postponed, opaque = op, Segment(state.classes), [], []
                for action in actions:
                    action()
            elif actions:
                position = len(state.segment.rules)
                postponed += [_Postponed(op, action, position) for action in actions]
        self._finish(postponed, opaque)

    def _may_be_misused(self, op: Operation, model: Model) -> bool:
        """Whether a run with no undefined behaviour can break what the model states."""
        if model in NEVER_MISUSED and not isinstance(op.results[0].type, ShapedType):
            return False
        return not self._module.poison.must_be_valid(op)

    def _run_model(self, op: Operation, model: Model | None) -> Sequence[Action]:
        """Returns the actions that the model left for later."""
        state = self.state
        state.op = op
        if model:
            model(op, self.known)
        elif isinstance(op, CallLike):
            self.later(lambda: self._module.apply_call(op, state))
        if op.next is None or self._actions or not (model or op.results):
            self._mention_operands(op)
        if not self._actions:
            return ()
        actions, self._actions = self._actions, []
        return actions

    def _mention_operands(self, op: Operation) -> None:
        """A guard may say more about them than was known where they were made."""
        for term in terms_of(op.operands):
            self.state.node(term)

    def _run_whole(self, op: Operation) -> None:
        """Runs the op's model, and analyses its regions at once."""
        actions = self._run_model(op, facts_model(op))
        for action in actions:
            action()
        if not actions and _has_own_regions(op):
            self._visit_opaque(op)

    def _finish(self, postponed: Sequence[_Postponed], opaque: Sequence[Operation]) -> None:
        """Ends a segment. `opaque` are the ops whose models say nothing of their regions."""
        segment = self.state.segment
        segment.settle()
        if postponed:
            swept = 0
            for op, action, position in postponed:
                segment.sweep(segment.rules[swept:position])
                swept, self.state.op = position, op
                action()
            segment.settle()
        segment.time = self.state.classes.snapshot()
        for op in opaque:
            self._visit_opaque(op)

    def _visit_opaque(self, op: Operation) -> None:
        for region in op.regions:
            self.inside(region, nothing)


def _has_own_regions(op: Operation) -> bool:
    return bool(op.regions) and ISOLATED not in op.traits
