"""Facts across the blocks of a control-flow graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, Protocol, TypeVar

from dimopt.analysis.facts.known import Known
from dimopt.analysis.facts.merge import Arrival, Merge
from dimopt.analysis.facts.state import Action, SolverState, nothing
from dimopt.analysis.facts.terms import terms_of
from dimopt.ir import Block, BranchLike, Operation, Region, Value
from dimopt.ir.dominance import DominatorTree, reverse_postorder, successors_of

T = TypeVar("T")


class BlockSolver(Protocol):
    state: SolverState
    known: Known
    conditions: dict[Operation, Value]
    """The `i1` of each branch that takes its first successor if that is true."""

    def run_block(self, block: Block, enter: Action) -> None: ...


class GraphSolver(Generic[T]):
    """A region of several blocks. Each sees what holds at the end of its immediate dominator."""

    def __init__(
        self, solver: BlockSolver, region: Region, leave: Callable[[Operation], T | None]
    ) -> None:
        self.solver = solver
        self.state = solver.state
        self.known = solver.known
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
        state, outcomes = self.state, []
        op, start = state.op, state.classes.mark()
        pending = [(self.entry, start)]
        while pending:
            block, mark = pending.pop()
            state.classes.roll_back(mark)
            state.op = op
            self.solver.run_block(block, enter if block is self.entry else self._entering(block))
            end = block.terminator
            for position, successor in enumerate(end.successors):
                if len(self.edges[successor]) > 1 and terms_of(successor.arguments):
                    self._send(end, position)
            if not end.successors:
                outcomes.append(self.leave(end))
            mark = state.classes.mark()
            pending += [(child, mark) for child in reversed(self.children[block])]
        state.classes.roll_back(start)
        return outcomes

    def _guard(self, branch: Operation, position: int) -> Action | None:
        """What states that the edge is taken; None if it never is."""
        known, condition, truth = self.known, self.solver.conditions.get(branch), position == 0
        if condition is None:
            return nothing
        return partial(known.holds, condition, truth) if known.may_be(condition, truth) else None

    def _send(self, branch: Operation, position: int) -> None:
        state, successor = self.state, branch.successors[position]
        if guard := self._guard(branch, position):
            passed = _passed(branch, position)
            arrival = state.suppose(guard, lambda: state.sample(passed, successor.arguments))
            self.arrivals.setdefault(successor, []).append(arrival)

    def _entering(self, block: Block) -> Action:
        def enter() -> None:
            (branch, position), *others = self.edges[block]
            if not others:
                (self._guard(branch, position) or nothing)()
                self.known.forwards(_passed(branch, position), block.arguments)
            elif all(isinstance(edge, BranchLike) for edge, _ in self.edges[block]):
                self._absorb(block)
                if block in self.merges:
                    self.state.receive(block.arguments, self.merges[block])

        return enter


def _passed(branch: Operation, position: int) -> Sequence[Value]:
    """What an unknown terminator passes is not known, so the arguments stand for themselves."""
    if isinstance(branch, BranchLike):
        return branch.successor_operands(position)
    return branch.successors[position].arguments
