"""Sparse conditional constant propagation (Wegman and Zadeck), through regions and calls.

A value is absent from the solution until an op that can run defines it. It is then a constant,
until a second, different one flows into it and it varies. Code that only a branch never taken leads
to is not visited, so what it would pass along does not count.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dimopt.ir import (
    CONSTANT,
    FOLD,
    Attribute,
    Block,
    BranchLike,
    CallLike,
    FunctionLike,
    IntegerAttr,
    Operation,
    Region,
    RegionBranch,
    ReturnLike,
    Value,
    constant_of,
    is_dead,
)
from dimopt.rewrite import Builder, Rewriter, fold
from dimopt.rewrite.constants import ConstantPool
from dimopt.rewrite.folding import can_materialize
from dimopt.transforms.symbol_uses import outermost, referenced_symbols

State = Attribute | None
"""The constant that a value always is, or None if it varies."""


def propagate_constants(root: Operation) -> Counter[str]:
    """Replaces each value under `root` that is always one constant. Returns what it did."""
    states = _Solver(root).solve()
    hits: Counter[str] = Counter()
    pool = ConstantPool()
    for op in root.walk():
        for block in (block for region in op.regions for block in region.blocks):
            for argument in block.arguments:
                hits["constant argument"] += _replace(argument, states.get(argument), pool)
        if CONSTANT in op.traits:
            if (kept := pool.adopt(op)) is not op:
                Rewriter.before(op).replace(op, kept.results)
        elif replaced := sum(_replace(each, states.get(each), pool) for each in op.results):
            hits["constant result"] += replaced
            if is_dead(op) and not op.regions:
                Rewriter.before(op).erase(op)
    return +hits


def _replace(value: Value, state: State, pool: ConstantPool) -> bool:
    if state is None or not value.users:
        return False
    rewriter = Rewriter.after_definition(value)
    new = rewriter.materialize(state).owner
    if (kept := pool.adopt(new)) is not new:
        rewriter.erase(new)
    rewriter.replace_uses(value, kept.results[0])
    return True


class _Solver:
    def __init__(self, root: Operation) -> None:
        self.root = root
        self.states: dict[Value, State] = {}
        self.live: set[Block] = set()
        self.pending: list[Operation] = []
        self.targets: dict[Operation, list[tuple[int, Sequence[Value]]]] = defaultdict(list)
        """For an op that passes values on, each such operand's number and where it goes."""
        self.flows: dict[Value, list[Value]] = defaultdict(list)
        """The edges that can be taken: each value flows into those listed."""
        self.only_called = _only_called(root)

    def solve(self) -> dict[Value, State]:
        self._enter(self.root.regions)
        while self.pending:
            op = self.pending.pop()
            if op.parent in self.live and all(each in self.states for each in op.operands):
                self._visit(op)
        return self.states

    def _join(self, values: Iterable[Value], state: State) -> None:
        changes = [(value, state) for value in values]
        while changes:
            value, new = changes.pop()
            if value in self.states:
                if self.states[value] in (None, new):
                    continue
                new = None
            self.states[value] = new
            self.pending += value.users
            changes += [(target, new) for target in self.flows.get(value, ())]

    def _connect(self, sources: Sequence[Value], targets: Sequence[Value]) -> None:
        for source, target in zip(sources, targets, strict=True):
            self.flows[source].append(target)
            if source in self.states:
                self._join([target], self.states[source])

    def _reach(self, block: Block) -> None:
        if block not in self.live:
            self.live.add(block)
            self.pending += reversed(block.ops)

    def _enter(self, regions: Iterable[Region], known: Iterable[Value] = ()) -> None:
        """Makes the regions live. Their arguments vary, but for the `known` ones."""
        for block in (region.entry for region in regions if region.blocks):
            self._join({*block.arguments}.difference(known), None)
            self._reach(block)

    def _number(self, value: Value) -> int | None:
        state = self.states[value]
        return state.value if isinstance(state, IntegerAttr) else None

    def _visit(self, op: Operation) -> None:
        for index, targets in self.targets.pop(op, ()):
            self._connect([op.operands[index]] * len(targets), targets)
        if op.successors:
            self._branch(op)
        if isinstance(op, CallLike) and (callee := op.target()) and self._can_follow(callee):
            self._call(op, callee)
        elif isinstance(op, RegionBranch):
            self._run_regions(op)
        elif op.regions:
            if op not in self.only_called:
                self._enter(op.regions)
            self._join(op.results, None)
        elif op.results:
            for result, state in zip(op.results, self._evaluate(op), strict=True):
                self._join([result], state)

    def _branch(self, op: Operation) -> None:
        taken = op.successor_taken(self._number) if isinstance(op, BranchLike) else None
        for side, block in enumerate(op.successors):
            if taken not in (None, side):
                continue
            if isinstance(op, BranchLike):
                self._connect(op.successor_operands(side), block.arguments)
            else:
                self._join(block.arguments, None)
            self._reach(block)

    def _can_follow(self, callee: FunctionLike) -> bool:
        return not callee.is_declaration and self.root.contains(callee)

    def _call(self, op: CallLike, callee: FunctionLike) -> None:
        if callee in self.only_called:
            self._connect(op.arguments, callee.code.entry.arguments)
            self._reach(callee.code.entry)
        for block in callee.code.blocks:
            if isinstance(end := block.terminator, ReturnLike):
                for result in op.results:
                    self._feed(end, result.index, [result])
            elif not end.successors:
                self._join(op.results, None)

    def _feed(self, op: Operation, index: int, targets: Sequence[Value]) -> None:
        """An operand of `op` flows into `targets`, once `op` is known to run."""
        self.targets[op].append((index, targets))
        self.pending.append(op)

    def _run_regions(self, op: RegionBranch) -> None:
        # A value that no terminator passes on is changed in some other way, as `scf.forall` does.
        carried = [
            each for each in op.carried_values() if any(by is not op for by, _ in each.sources)
        ]
        known = {target for each in carried for target in each.targets}
        self._enter(op.regions_entered(self._number), known)
        self._join({*op.results} - known, None)
        for each in carried:
            for source, index in each.sources:
                if source is op:
                    self._connect([op.operands[index]] * len(each.targets), each.targets)
                else:
                    self._feed(source, index, each.targets)

    def _evaluate(self, op: Operation) -> list[State]:
        """The states of the op's results, by folding a copy whose operands are constants."""
        if CONSTANT in op.traits:
            constant, type_ = constant_of(op.results[0]), op.results[0].type
            return [constant if constant and can_materialize(constant, type_) else None]
        if not FOLD.all_of(op):
            return [None] * len(op.results)
        scratch = Builder(Block(), None, op.location)
        known = ((each, self.states[each]) for each in op.operands)
        stand_ins = {value: scratch.materialize(state) for value, state in known if state}
        copy = Builder.before(op).clone(op, stand_ins)
        folded = fold(copy)
        copy.erase()
        if folded is None:
            return [None] * len(op.results)
        return [constant_of(part) if isinstance(part, Value) else part for part in folded]


def _only_called(root: Operation) -> set[FunctionLike]:
    """The private functions under `root` that are used only by calls under `root`."""
    inside = set(root.walk()[1:])
    functions = {
        op for op in inside if isinstance(op, FunctionLike) and op.symbol and not op.is_public
    }
    for op in outermost(root).walk() if functions else ():
        direct = op.target() if isinstance(op, CallLike) and op in inside else None
        functions.difference_update(each for each in referenced_symbols(op) if each is not direct)
    return functions
