"""What the compared inputs have covered, and which changed code they have not reached."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from dimopt.check.changes import Changes
from dimopt.check.dependence import dependents, input_readers
from dimopt.check.run.coverage import Decision, RunCoverage, is_control_flow
from dimopt.check.run.runner import Runner
from dimopt.check.verdicts import Coverage
from dimopt.ir import I1, Block, FunctionLike, IntegralType, LoopLike, Operation

if TYPE_CHECKING:
    from dimopt.analysis.bounds import ValueBounds


class Reach:
    """Of one module, over all the inputs of a check."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._blocks: set[Block] = set()
        self._sides: dict[Decision, frozenset[int]] = {}
        self._is_dead: dict[Block, bool] = {}
        self._varying: tuple[int, set[Operation]] = -1, set()

    def add(self, run: RunCoverage) -> None:
        self._blocks |= run.blocks
        for decision, seen in run.observations.items():
            self._sides[decision] = seen.sides.union(self._sides.get(decision, ()))

    def coverage(self, name: str) -> Coverage:
        ops = self._runner.program.reached(name)
        listed = (each for op in ops for each in self._runner.decisions.get(op, ()))
        decisions = [each for each in listed if each.kind != "assumption"]
        return Coverage(
            len(ops),
            sum(map(self._has_run, ops)),
            sum(len(each.sides) for each in decisions),
            sum(len(self._sides.get(each, frozenset()) & {*each.sides}) for each in decisions),
        )

    def missed_blocks(self, name: str, changes: Changes) -> Iterator[Block]:
        """Those of `unentered_blocks` that hold changed code."""
        return filter(changes.is_changed, self.unentered_blocks(name))

    def unentered_blocks(self, name: str) -> Iterator[Block]:
        """The outermost blocks that a branch or a loop has never entered."""
        for op in self._runner.program.reached(name):
            if is_control_flow(op) and self._has_run(op):
                for block in _targets(op):
                    ops = [] if block in self._blocks else block.ops
                    is_empty = len(ops) == 1 and not (ops[0].operands or ops[0].successors)
                    if not is_empty and ops:
                        yield block

    def deciders(self, block: Block) -> list[Operation]:
        """The ops that have run and could have entered the block."""
        assert block.parent
        if block is block.parent.entry:
            return [block.owner]
        ends = [each.terminator for each in block.parent.blocks if each in self._blocks]
        return [end for end in ends if block in end.successors]

    def is_dead(self, block: Block) -> bool:
        """Whether no run can enter it, by the analyses or because no input bears on that."""
        if block not in self._is_dead:
            deciders = self.deciders(block)
            is_dead = block.first is not None and self._bounds.at(block.first).is_impossible()
            self._is_dead[block] = is_dead or all(map(self._is_decided, deciders))
        return self._is_dead[block] or not self._varying_ops().intersection(self.deciders(block))

    def _is_decided(self, op: Operation) -> bool:
        """Whether it always goes the same way, which is then the way that it has been seen to."""
        known = self._bounds.at(op)
        if isinstance(op, LoopLike) and (bounds := op.loop_bounds):
            return any(known.proves(known[each.upper] <= known[each.lower]) for each in bounds)
        if isinstance(op, LoopLike) and not op.induction_vars:
            return self._is_decided(op.regions[0].entry.terminator)
        operands = op.operands[:1] if op.successors or not op.regions else op.operands
        if operands and operands[0].type is I1 and known.truth_of(operands[0]) is not None:
            return True
        integers = [each for each in operands if isinstance(each.type, IntegralType)]
        return all(self._bounds.facts.at(op, each).constant is not None for each in integers)

    def _varying_ops(self) -> set[Operation]:
        """Those that may behave differently on another input, as long as no new block is run."""
        if self._varying[0] != len(self._blocks):
            program = self._runner.program
            ran = [
                op for function in program.functions for op in function.walk() if self._has_run(op)
            ]
            self._varying = len(self._blocks), dependents(ran, input_readers(program))
        return self._varying[1]

    def _has_run(self, op: Operation) -> bool:
        """The body of an op that is not control flow counts as a part of that op."""
        if isinstance(op, FunctionLike):
            return op.code.entry in self._blocks
        holder = op.block.owner
        is_part = not isinstance(holder, FunctionLike) and not is_control_flow(holder)
        return op.parent in self._blocks or (is_part and self._has_run(holder))

    @cached_property
    def _bounds(self) -> ValueBounds:
        from dimopt.analysis.bounds import ValueBounds

        return ValueBounds(self._runner.program.module)


def _targets(op: Operation) -> Sequence[Block]:
    return [*op.successors, *(region.entry for region in op.regions if region.blocks)]
