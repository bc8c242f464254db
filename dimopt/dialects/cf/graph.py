"""Simplifies the control-flow graph of a region."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.arith.build import select
from dimopt.dialects.cf.ops import BranchOp, CondBranchOp, SwitchOp
from dimopt.dialects.ub.ops import UnreachableOp
from dimopt.ir import (
    I1,
    Block,
    BranchLike,
    DenseAttr,
    IntegerAttr,
    Operation,
    Region,
    Value,
    VectorType,
    constant_int,
)
from dimopt.ir.dominance import reverse_postorder
from dimopt.rewrite import Rewriter, fold

BRANCHES = (BranchOp, CondBranchOp, SwitchOp)

Edge = tuple[Operation, int]
"""A terminator, and the number of one of its successors."""
Destination = tuple[Block, tuple[Value, ...]]
"""A successor, and the values that are passed to it."""


def _destinations(op: BranchLike) -> list[Destination]:
    return [(block, op.successor_operands(side)) for side, block in enumerate(op.successors)]


def _past_forwarding(block: Block, passed: tuple[Value, ...]) -> Destination:
    """Where a branch ends up if `block` does nothing but branch on."""
    onward = block.first
    if not isinstance(onward, BranchOp) or onward.dest is block:
        return block, passed
    if not all(argument.users.keys() <= {onward} for argument in block.arguments):
        return block, passed
    given: dict[Value, Value] = dict(zip(block.arguments, passed, strict=True))
    return onward.dest, tuple(given.get(value, value) for value in onward.operands)


def side_taken(op: BranchLike) -> int | None:
    """For a branch that has a choice, the successor that it is as good as sure to go to."""
    if isinstance(op, BranchOp):
        return None
    if (side := op.successor_taken(constant_int)) is not None:
        return side
    if isinstance(op, CondBranchOp):
        for side, block in enumerate(op.successors):
            if isinstance(block.first, UnreachableOp):
                return 1 - side
    return 0 if len(set(_destinations(op))) == 1 else None


def _case_fields(lists: Sequence[Sequence[Value]]) -> dict[str, object]:
    """The fields of a switch that passes these values to its default and to each case."""
    default, *cases = lists
    return {
        "default_operands": default,
        "case_operands": [value for passed in cases for value in passed],
        "case_operand_segments": [*map(len, cases)],
    }


def _with_cases(op: SwitchOp, sides: Sequence[int]) -> SwitchOp:
    """A detached switch with the default and just these other successors."""
    cases, type_ = op.cases, op.flag.type
    values = [IntegerAttr(cases[side - 1], type_) for side in sides]
    successors = [op.successors[side] for side in (0, *sides)]
    twin = SwitchOp(op.operands, (), dict(op.attributes), (), successors, op.segments)
    twin.update(
        case_values=DenseAttr.of(values, VectorType([len(sides)], type_)) if sides else None,
        **_case_fields([op.successor_operands(side) for side in (0, *sides)]),
    )
    return twin


class Graph:
    """The reachable blocks of a region, with the edges into each."""

    def __init__(self, region: Region, rewriter: Rewriter) -> None:
        self.region = region
        self.rewriter = rewriter
        self.order = list(reverse_postorder(region))
        self.edges_into: dict[Block, dict[Edge, None]] = {block: {} for block in self.order}
        self.has_changed = False
        for block in self.order:
            self._link(block.terminator)

    def simplify(self) -> bool:
        for block in self.order:
            if self._is_live(block):
                self._drop_needless_arguments(block)
                while self._take_branch(block.terminator) or self._absorb_successor(block):
                    self.has_changed = True
                self._propagate_condition(block.terminator)
        for block in reversed(self.order):
            if self._is_live(block):
                self._skip_forwarding_blocks(block.terminator)
        if self.has_changed:
            self.rewriter.erase_unreachable_blocks(self.region)
        return self.has_changed

    def _is_live(self, block: Block) -> bool:
        return block is self.region.entry or bool(self.edges_into[block])

    def _link(self, terminator: Operation) -> None:
        for side, successor in enumerate(terminator.successors):
            self.edges_into[successor][terminator, side] = None

    def _unlink(self, terminator: Operation) -> None:
        """Forgets its edges, and those of the blocks that nothing else leads to."""
        pending = [terminator]
        while pending:
            terminator = pending.pop()
            for side, successor in enumerate(terminator.successors):
                edges = self.edges_into[successor]
                if edges.pop((terminator, side), True) is None and not edges:
                    pending.append(successor.terminator)

    def _replace(self, old: Operation, new: Operation) -> None:
        rewriter = Rewriter.before(old, self.rewriter.listener)
        self._link(rewriter.insert(new))
        self._unlink(old)
        rewriter.erase(old)
        self.has_changed = True

    def _redirect(self, op: BranchLike, destinations: Sequence[Destination]) -> None:
        """Gives the branch these successors, and the values to pass to each."""
        lists = [passed for _, passed in destinations]
        if isinstance(op, SwitchOp):
            self.rewriter.update(op, **_case_fields(lists))
        elif isinstance(op, CondBranchOp):
            self.rewriter.update(op, true_dest_operands=lists[0], false_dest_operands=lists[1])
        else:
            self.rewriter.set_operands(op, lists[0])
        for side, (target, _) in enumerate(destinations):
            if target is not op.successors[side]:
                del self.edges_into[op.successors[side]][op, side]
                self.rewriter.set_successor(op, side, target)
                self.edges_into[target][op, side] = None
        self.has_changed = True

    def _narrow_switch(self, op: SwitchOp) -> bool:
        """Drops the cases that do what the default does, or that an earlier switch ruled out."""
        taken, ruled_out = side_taken(op), set[int]()
        match [*self.edges_into[op.block]]:
            case [(SwitchOp() as earlier, 0)] if earlier.flag is op.flag:
                ruled_out = set(earlier.cases)
            case [(SwitchOp() as earlier, way_in)] if earlier.flag is op.flag:
                taken = op.successor_taken(lambda _: earlier.cases[way_in - 1])
        default, *cases = destinations = _destinations(op)
        if taken is not None:
            block, passed = destinations[taken]
            self._replace(op, BranchOp(passed, successors=[block]))
            return True
        kept = []
        for side, (value, destination) in enumerate(zip(op.cases, cases, strict=True), 1):
            if value not in ruled_out and destination != default:
                kept.append(side)
            ruled_out.add(value)  # Only the first case with a value is ever taken.
        if len(kept) < len(cases):
            self._replace(op, _with_cases(op, kept))
        return len(kept) < len(cases)

    def _take_branch(self, op: Operation) -> bool:
        if isinstance(op, SwitchOp):
            return self._narrow_switch(op)
        if not isinstance(op, CondBranchOp):
            return False
        side = side_taken(op)
        if side is not None:
            passed: Sequence[Value] = op.successor_operands(side)
        elif op.true_dest is op.false_dest and len(self.edges_into[op.true_dest]) == 2:
            builder = Rewriter.before(op, self.rewriter.listener)
            pairs = zip(op.true_dest_operands, op.false_dest_operands, strict=True)
            passed = [select(builder, op.condition, a, b) for a, b in pairs]
        else:
            return False
        self._replace(op, BranchOp(passed, successors=[op.successors[side or 0]]))
        return True

    def _propagate_condition(self, op: Operation) -> None:
        """In a block that only one side of the branch leads to, the condition is known."""
        if not isinstance(op, CondBranchOp):
            return
        for side, block in reversed([*enumerate(op.successors)]):
            if len(self.edges_into[block]) > 1:
                continue
            if readers := {each for each in block.ops if op.condition in each.operands}:
                known = Rewriter.before(op, self.rewriter.listener).constant(side == 0, I1)
                self.rewriter.replace_uses(op.condition, known, readers.__contains__)
                self.has_changed = True

    def _absorb_successor(self, block: Block) -> bool:
        op = block.terminator
        if not isinstance(op, BranchOp) or op.dest is block or len(self.edges_into[op.dest]) > 1:
            return False
        successor, rewriter = op.dest, self.rewriter.at(block)
        for argument in successor.arguments:
            rewriter.replace_uses(argument, op.operands[argument.index])
        self.edges_into[successor].clear()
        rewriter.erase(op)
        for each in successor.ops:
            rewriter.move(each)
            # Folding now lets a long chain of constant branches collapse in one go.
            if each.is_used and (folded := fold(each)) is not None:
                rewriter.replace(each, [rewriter.materialize(part) for part in folded])
        return True

    def _skip_forwarding_blocks(self, op: Operation) -> None:
        if not isinstance(op, BRANCHES):
            return
        old = _destinations(op)
        if (new := [_past_forwarding(*destination) for destination in old]) != old:
            self._redirect(op, new)

    def _drop_needless_arguments(self, block: Block) -> None:
        """Drops each argument that is unused, or is given the same value on every edge."""
        edges = [(op, side) for op, side in self.edges_into[block] if isinstance(op, BRANCHES)]
        if not block.arguments or not edges or len(edges) < len(self.edges_into[block]):
            return
        dropped: set[int] = set()
        for argument in block.arguments:
            given = {op.successor_operands(side)[argument.index] for op, side in edges} - {argument}
            if len(given) == 1:
                self.rewriter.replace_uses(argument, given.pop())
            if not argument.users:
                dropped.add(argument.index)
        if dropped:
            kept = [at for at in range(len(block.arguments)) if at not in dropped]
            for op in dict.fromkeys(op for op, _ in edges):
                shorter = [
                    (to, tuple(passed[at] for at in kept) if to is block else passed)
                    for to, passed in _destinations(op)
                ]
                self._redirect(op, shorter)
            self.rewriter.erase_arguments(block, dropped)
