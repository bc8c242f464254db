"""The analysis of one function: its ops' models, run in the order of dominance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from dimopt.analysis.facts.known import Action, Known
from dimopt.analysis.facts.merge import Arrival, Finding, Merge
from dimopt.analysis.facts.network import Sample
from dimopt.analysis.facts.rules import Stretch
from dimopt.analysis.facts.terms import Term, evident, terms_of
from dimopt.ir import FACTS, ISOLATED, Block, BranchLike, CallLike, Operation, Region, Value
from dimopt.ir.dominance import DominatorTree, reverse_postorder, successors_of

if TYPE_CHECKING:
    from dimopt.analysis.facts.program import Program

T = TypeVar("T")


class Walker(Known):
    """Analyses the regions of an isolated op, but not the isolated ops in them."""

    def __init__(self, program: Program, unit: Operation, given: Sequence[Finding] | None) -> None:
        """`given` is what holds of a function's arguments."""
        super().__init__(program, unit)
        self._stretches: dict[Operation, Stretch] = {}
        self._actions: list[Action] = []
        self.exits: list[Operation] = []
        for region in unit.regions:
            self.exits += self.visit(region, partial(self._enter, region, given), lambda end: end)

    def _enter(self, region: Region, given: Sequence[Finding] | None) -> None:
        if given:
            self.adopt(terms_of(region.entry.arguments), given)

    def sample_at(self, op: Operation, term: Term) -> Sample | None:
        """None for an op that cannot be reached, or that was made after the analysis."""
        stretch = self._stretches.get(op)
        return Sample(self.network.cell(term), stretch.time) if stretch else None

    def finding_at(self, op: Operation, term: Term) -> Finding:
        sample = self.sample_at(op, term)
        return Finding.of(sample) if sample else Finding(evident(term))

    def has_seen(self, op: Operation) -> bool:
        return op in self._stretches

    def later(self, action: Action) -> None:
        self._actions.append(action)

    def visit(
        self, region: Region, enter: Action, leave: Callable[[Operation], T | None]
    ) -> list[T]:
        if not region.blocks:
            return []
        op, outer, mark = self.op, self.stretch, self.network.mark()
        self.program.depth += 1
        if len(region.blocks) > 1:
            outcomes = _Graph(self, region, leave).solve(enter)
        else:
            self.run_block(region.entry, enter)
            outcomes = [leave(end)] if (end := region.entry.last) else []
        self.program.depth -= 1
        self.op, self.stretch = op, outer
        self.network.roll_back(mark)
        return [outcome for outcome in outcomes if outcome is not None]

    def run_block(self, block: Block, enter: Action) -> None:
        """Leaves the network as it is when the block's terminator runs."""
        self.stretch = Stretch(self.network)
        enter()
        steps: list[tuple[Operation, Action, int]] = []
        holders: list[Operation] = []
        for op in block.ops:
            self._stretches[op] = self.stretch
            actions = self._run_model(op)
            if op.regions and not actions and ISOLATED not in op.traits:
                holders.append(op)
            if self.program.may_stop(op):
                self._finish(steps, holders)
                self.op, self.stretch, steps, holders = op, Stretch(self.network), [], []
                for action in actions:
                    action()
            elif actions:
                steps += [(op, action, len(self.stretch.rules)) for action in actions]
        self._finish(steps, holders)

    def _run_model(self, op: Operation) -> Sequence[Action]:
        self.op = op
        model = FACTS.of(op)
        if model:
            model(op, self)
        elif isinstance(op, CallLike):
            self.later(lambda: self.program.apply_call(op, self))
        if op.next is None or self._actions or not (model or op.results):
            # A guard may say more of these than was known where they were made.
            for term in terms_of(op.operands):
                self.cell(term)
        if not self._actions:
            return ()
        actions, self._actions = self._actions, []
        return actions

    def _finish(self, steps: list[tuple[Operation, Action, int]], holders: list[Operation]) -> None:
        stretch = self.stretch
        stretch.settle()
        if steps:
            swept = 0
            for op, action, position in steps:
                stretch.sweep(stretch.rules[swept:position])
                swept, self.op = position, op
                action()
            stretch.settle()
        stretch.time = self.network.snapshot()
        for holder in holders:
            for region in holder.regions:
                self.visit(region, _nothing, _nothing)


def _nothing(*_: object) -> None:
    return None


class _Graph(Generic[T]):
    """A region of several blocks. Each sees what holds at the end of its immediate dominator."""

    def __init__(
        self, walker: Walker, region: Region, leave: Callable[[Operation], T | None]
    ) -> None:
        self.walker = walker
        self.leave = leave
        self.entry = region.entry
        self.children = DominatorTree(region).children
        order = reverse_postorder(region)
        self.edges: dict[Block, list[tuple[Operation, int]]] = {block: [] for block in order}
        for block in order:
            for position, successor in enumerate(successors_of(block)):
                self.edges[successor].append((block.terminator, position))
        self.merges: dict[Block, Merge] = {}
        self.arrivals: dict[Block, list[Arrival]] = {}

    def solve(self, enter: Action) -> list[T | None]:
        rounds = 1
        while True:
            outcomes = self._run_blocks(enter)
            # What arrived at a block after it was run came along a back edge.
            grew = [self._absorb(block, rounds) for block in [*self.arrivals]]
            if not any(grew):
                return outcomes
            rounds += 1

    def _absorb(self, block: Block, rounds: int = 0) -> bool:
        arrivals = self.arrivals.pop(block, None)
        if arrivals is None:
            return False
        if block in self.merges:
            return self.merges[block].absorb(arrivals, rounds)
        self.merges[block] = Merge(arrivals)
        return True

    def _run_blocks(self, enter: Action) -> list[T | None]:
        walker, outcomes = self.walker, []
        op, start = walker.op, walker.network.mark()
        pending = [(self.entry, start)]
        while pending:
            block, mark = pending.pop()
            walker.network.roll_back(mark)
            walker.op = op
            walker.run_block(block, enter if block is self.entry else self._entering(block))
            end = block.terminator
            for position, successor in enumerate(end.successors):
                if len(self.edges[successor]) > 1 and terms_of(successor.arguments):
                    self._send(end, position)
            if not end.successors:
                outcomes.append(self.leave(end))
            mark = walker.network.mark()
            pending += [(child, mark) for child in reversed(self.children[block])]
        walker.network.roll_back(start)
        return outcomes

    def _guard(self, branch: Operation, position: int) -> Action | None:
        """What states that the edge is taken; None if it never is."""
        walker = self.walker
        if branch not in walker.conditions:
            return _nothing
        condition, truth = walker.conditions[branch], position == 0
        return partial(walker.holds, condition, truth) if walker.may_be(condition, truth) else None

    def _send(self, branch: Operation, position: int) -> None:
        walker, successor = self.walker, branch.successors[position]
        if guard := self._guard(branch, position):
            passed = _passed(branch, position)
            arrival = walker.suppose(guard, lambda: walker.sample(passed, successor.arguments))
            self.arrivals.setdefault(successor, []).append(arrival)

    def _entering(self, block: Block) -> Action:
        def enter() -> None:
            (branch, position), *others = self.edges[block]
            if not others:
                (self._guard(branch, position) or _nothing)()
                self.walker.forwards(_passed(branch, position), block.arguments)
            elif all(isinstance(edge, BranchLike) for edge, _ in self.edges[block]):
                self._absorb(block)
                if block in self.merges:
                    self.walker.receive(block.arguments, self.merges[block])

        return enter


def _passed(branch: Operation, position: int) -> Sequence[Value]:
    """An unknown terminator passes who knows what: the arguments stand for themselves."""
    if isinstance(branch, BranchLike):
        return branch.successor_operands(position)
    return branch.successors[position].arguments
