"""The worklist driver: folds, applies patterns and removes dead code until nothing changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from dimopt.ir.interfaces import PATTERNS, Model
from dimopt.ir.operation import Operation, UnknownOp
from dimopt.ir.queries import is_dead
from dimopt.ir.traits import CONSTANT, ISOLATED, TERMINATOR
from dimopt.ir.values import Value
from dimopt.rewrite.builder import NO_LISTENER, Listener
from dimopt.rewrite.constants import ConstantPool
from dimopt.rewrite.folding import fold
from dimopt.rewrite.patterns import DONE, Miss, Outcome
from dimopt.rewrite.rewriter import Rewriter

PatternSource = Callable[[Operation], Sequence[Model]]

# Patterns that undo each other would never end. The IR is valid wherever the driver stops.
_REWRITES_PER_OP = 50
_MOST_SWEEPS = 10


def apply_patterns(
    root: Operation, patterns: PatternSource = PATTERNS.all_of, listener: Listener = NO_LISTENER
) -> Counter[str]:
    """Simplifies what is inside `root`. Returns how often each pattern or fold applied."""
    hits: Counter[str] = Counter()
    for scope in _scopes(root):
        driver = _Driver(scope, patterns, listener, hits)
        for _ in range(_MOST_SWEEPS):
            if not driver.sweep():
                break
    return hits


def _scopes(root: Operation) -> list[Operation]:
    """Each isolated op settles by itself, so that one busy function does not hold up the rest."""
    return [op for op in root.walk() if op is root or ISOLATED in op.traits][::-1]


class _Driver(Listener):
    def __init__(
        self, scope: Operation, patterns: PatternSource, outer: Listener, hits: Counter[str]
    ) -> None:
        self.scope = scope
        self.patterns = patterns
        self.outer = outer
        self.hits = hits
        self.constants = ConstantPool()
        self.pending: list[Operation] = []
        self.is_pending: set[Operation] = set()
        self.erased: set[Operation] = set()
        self.must_sweep_again = False

    def sweep(self) -> bool:
        """Visits each op, and again when its surroundings change. True if more may be possible."""
        self.must_sweep_again = False
        ops: list[Operation] = []
        self._gather(self.scope, ops)
        self.pending, self.is_pending = ops[::-1], set(ops)
        budget = _REWRITES_PER_OP * (len(ops) + 100)
        while self.pending and budget:
            op = self.pending.pop()
            self.is_pending.discard(op)
            if op.parent is not None and op not in self.erased:
                budget -= self._visit(op)
        return self.must_sweep_again and budget > 0

    def _gather(self, holder: Operation, ops: list[Operation]) -> None:
        for region in holder.regions:
            if (count := len(region.blocks)) > 1:
                Rewriter(region.entry, None, holder.location, self).erase_unreachable_blocks(region)
                self.hits.update(["unreachable block"] * (count - len(region.blocks)))
            for block in region.blocks:
                for op in block.ops:
                    if CONSTANT in op.traits and self._merge_constant(op):
                        continue
                    ops.append(op)
                    if op.regions and ISOLATED not in op.traits:
                        self._gather(op, ops)

    def _merge_constant(self, op: Operation) -> bool:
        kept = self.constants.adopt(op)
        if kept is not op:
            Rewriter.before(op, self).replace(op, kept.results)
            self.hits["duplicate constant"] += 1
        return kept is not op

    def _visit(self, op: Operation) -> bool:
        if is_dead(op):
            self.erasing(op)
            op.erase()
            self.hits["dead code"] += 1
            return True
        if CONSTANT in op.traits:
            return self._merge_constant(op)
        if type(op) is UnknownOp:
            return False
        if op.results and (folded := fold(op)) is not None:
            rewriter = Rewriter.before(op, self)
            rewriter.replace(op, [rewriter.materialize(part) for part in folded])
            self.hits[f"fold {op.name}"] += 1
            return True
        if patterns := self.patterns(op):
            rewriter, branches = Rewriter(op.block, op, op.location, self), bool(op.successors)
            for pattern in patterns:
                outcome: Outcome = pattern(op, rewriter)
                if not isinstance(outcome, Miss):
                    _commit(op, outcome, rewriter)
                    self.hits[pattern.__name__] += 1
                    self.must_sweep_again |= branches or TERMINATOR in op.traits
                    return True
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


def _commit(op: Operation, outcome: Outcome, rewriter: Rewriter) -> None:
    if isinstance(outcome, Operation):
        rewriter.replace(op, (outcome if outcome.parent else rewriter.insert(outcome)).results)
    elif isinstance(outcome, Value):
        rewriter.replace(op, [outcome])
    elif outcome is not DONE:
        assert isinstance(outcome, Sequence)
        rewriter.replace(op, outcome)
