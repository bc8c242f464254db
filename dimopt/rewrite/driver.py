"""The worklist driver: folds, applies patterns and removes dead code until nothing changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

from dimopt.ir.operation import Operation
from dimopt.ir.queries import is_dead
from dimopt.ir.traits import CONSTANT, ISOLATED, TERMINATOR
from dimopt.ir.values import Value
from dimopt.rewrite.builder import NO_LISTENER, Listener
from dimopt.rewrite.constants import ConstantPool
from dimopt.rewrite.cse import eliminate_common_subexpressions
from dimopt.rewrite.folding import fold
from dimopt.rewrite.patterns import CANONICALIZATION, DONE, Miss, Outcome, Pattern, PatternSet
from dimopt.rewrite.rewriter import Rewriter

# Patterns that undo each other would never end. The IR is valid wherever the driver stops.
_REWRITES_PER_OP = 50
_REWRITES_RECALLED = 8


class DriverConfig(NamedTuple):
    max_iterations: int | None = 10
    """The most sweeps over a function, or None for no limit."""
    max_rewrites: int | None = None
    """The most rewrites in one sweep. None allows a number in proportion to the ops."""
    top_down: bool = True
    simplifies_regions: bool = True
    """Whether unreachable blocks are erased."""
    cse_between_iterations: bool = False


class Unconverged(NamedTuple):
    """An isolated op in which the driver stopped at a limit, with rewrites still to try."""

    scope: Operation
    last_rewrites: Sequence[str]

    def __str__(self) -> str:
        return f"the patterns did not converge; the last to apply: {', '.join(self.last_rewrites)}"


class DriverResult(NamedTuple):
    hits: Counter[str]
    """How often each pattern or fold applied."""
    unconverged: list[Unconverged]


class OutcomeError(TypeError):
    """A pattern returned something else than an `Outcome`, most often None."""

    def __init__(self, pattern: Pattern, outcome: object) -> None:
        super().__init__(
            f"the pattern '{pattern.name}' returned {outcome!r}; "
            "it must return values, an op, DONE or a Miss"
        )
        self.culprit = pattern.rewrite


class MissListener(Listener):
    """A listener that is also told why each pattern that was tried did not apply."""

    def missed(self, op: Operation, pattern: Pattern, reason: Miss) -> None:
        raise NotImplementedError


_DEFAULTS = DriverConfig()


def apply_patterns(
    root: Operation,
    patterns: PatternSet = CANONICALIZATION,
    listener: Listener = NO_LISTENER,
    config: DriverConfig = _DEFAULTS,
) -> DriverResult:
    """Folds the ops inside `root`, erases the dead ones and applies `patterns`."""
    result = DriverResult(Counter(), [])
    index: dict[str, list[Pattern]] = {}
    ops = root.walk()
    # A dialect's patterns are imported on first use, and may be rooted at another dialect's ops.
    for example in {type(op): op for op in ops}.values():
        patterns.of(example)
    # Each isolated op settles by itself, so that one busy function does not hold up the rest.
    for scope in reversed([op for op in ops if op is root or ISOLATED in op.traits]):
        driver = _Driver(scope, patterns, index, listener, config)
        if not driver.run():
            last = sorted(set(driver.applied[-_REWRITES_RECALLED:]))
            result.unconverged.append(Unconverged(scope, last or ["none"]))
        result.hits.update(driver.applied)
    return result


class _Driver(Listener):
    def __init__(
        self,
        scope: Operation,
        patterns: PatternSet,
        index: dict[str, list[Pattern]],
        outer: Listener,
        config: DriverConfig,
    ) -> None:
        self.scope = scope
        self.patterns = patterns
        self.index = index  # The patterns for each op name met so far.
        self.outer = outer
        self.on_miss = outer.missed if isinstance(outer, MissListener) else None
        self.config = config
        self.applied: list[str] = []
        self.constants = ConstantPool()
        self.pending: list[Operation] = []
        self.is_pending: set[Operation] = set()
        self.erased: set[Operation] = set()
        self.must_sweep_again = False

    def run(self) -> bool:
        """Returns whether it converged."""
        for _ in islice(count(), self.config.max_iterations):
            self._sweep()
            if self.pending and self.config.max_rewrites is None:
                return False
            if self.config.cse_between_iterations:
                merged = eliminate_common_subexpressions(self.scope, self.outer)
                self.applied += merged.elements()
                self.must_sweep_again |= bool(merged)
            if not (self.pending or self.must_sweep_again):
                return True
        return False

    def _sweep(self) -> None:
        """Visits each op, and again when its surroundings change, until the budget is spent."""
        self.must_sweep_again = False
        ops: list[Operation] = []
        self._gather(self.scope, ops)
        self.pending, self.is_pending = ops[::-1] if self.config.top_down else ops, set(ops)
        budget = self.config.max_rewrites
        if budget is None:
            budget = _REWRITES_PER_OP * (len(ops) + 100)
        while self.pending and budget:
            op = self.pending.pop()
            self.is_pending.discard(op)
            if op.parent is not None and op not in self.erased:
                budget -= self._visit(op)

    def _gather(self, holder: Operation, ops: list[Operation]) -> None:
        for region in holder.regions:
            if (before := len(region.blocks)) > 1 and self.config.simplifies_regions:
                Rewriter(region.entry, None, holder.location, self).erase_unreachable_blocks(region)
                self.applied += ["unreachable block"] * (before - len(region.blocks))
            for block in region.blocks:
                for op in block.ops:
                    # A constant that is used is visited only if it later loses a user.
                    if CONSTANT in op.traits and (self._merge_constant(op) or op.results[0].users):
                        continue
                    ops.append(op)
                    if op.regions and ISOLATED not in op.traits:
                        self._gather(op, ops)

    def _merge_constant(self, op: Operation) -> bool:
        kept = self.constants.adopt(op)
        if kept is not op:
            Rewriter.before(op, self).replace(op, kept.results)
            self.applied.append("duplicate constant")
        return kept is not op

    def _visit(self, op: Operation) -> bool:
        results = op.results
        if not (results and results[0].users) and is_dead(op):
            self.erasing(op)
            op.erase()
            self.applied.append("dead code")
            return True
        if CONSTANT in op.traits:
            return self._merge_constant(op)
        if results and (folded := fold(op)) is not None:
            rewriter = Rewriter.before(op, self)
            rewriter.replace(op, [rewriter.materialize(part) for part in folded])
            self.applied.append(f"fold {op.name}")
            return True
        if (patterns := self.index.get(op.name)) is None:
            patterns = self.index[op.name] = self.patterns.of(op)
        if patterns:
            rewriter, branches = Rewriter(op.block, op, op.location, self), bool(op.successors)
            for pattern in patterns:
                outcome = pattern.rewrite(op, rewriter)
                if not isinstance(outcome, Miss):
                    _commit(op, pattern, outcome, rewriter)
                    self.applied.append(pattern.name)
                    self.must_sweep_again |= branches or TERMINATOR in op.traits
                    return True
                if self.on_miss:
                    self.on_miss(op, pattern, outcome)
        return False

    def _push(self, op: Operation) -> None:
        if op not in self.is_pending and op is not self.scope:
            self.is_pending.add(op)
            self.pending.append(op)

    def _push_holder(self, op: Operation) -> None:
        holder = op.parent_op
        if holder is not None and ISOLATED not in holder.traits:
            self._push(holder)

    def inserted(self, op: Operation) -> None:
        for each in op.walk() if op.regions else (op,):
            self._push(each)
        self.outer.inserted(op)

    def changed(self, op: Operation) -> None:
        if op.parent is not None and self._is_inside(op):
            self._push(op)
            if op.next is None:
                self._push_holder(op)
            # A pattern may look through its operand's op. One with many users waits for a sweep.
            for result in op.results:
                if len(result.users) > 8:
                    self.must_sweep_again = True
                else:
                    for user in result.users:
                        self._push(user)
        self.outer.changed(op)

    def _is_inside(self, op: Operation) -> bool:
        return ISOLATED in self.scope.traits or self.scope.contains(op)

    def replacing(self, op: Operation, values: list[Value]) -> None:
        self.outer.replacing(op, values)

    def erasing(self, op: Operation) -> None:
        self.outer.erasing(op)
        self._push_holder(op)
        for each in op.walk() if op.regions else (op,):
            self.erased.add(each)
            for value in each.operands:
                if each is not op or len(value.users) <= 2:
                    owner = value.op or (value.block.parent and value.block.parent.parent)
                    if owner and owner not in self.erased and self._is_inside(owner):
                        self._push(owner)


def _commit(op: Operation, pattern: Pattern, outcome: Outcome, rewriter: Rewriter) -> None:
    if isinstance(outcome, Operation):
        rewriter.replace(op, (outcome if outcome.parent else rewriter.insert(outcome)).results)
    elif isinstance(outcome, Value):
        rewriter.replace(op, [outcome])
    elif outcome is not DONE:
        if not isinstance(outcome, Sequence):
            raise OutcomeError(pattern, outcome)
        rewriter.replace(op, outcome)
