"""Simplifies branches and assertions."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.arith.ops import SelectOp
from dimopt.dialects.cf.ops import AssertOp, BranchOp, CondBranchOp
from dimopt.ir import I1, Block, BranchLike, Operation, Region, Value, constant_int
from dimopt.ir.dominance import reverse_postorder
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, fold, pattern


@pattern(AssertOp)
def assertion_of_true(op: AssertOp, rewriter: Rewriter) -> Outcome:
    """assert true -> nothing."""
    return () if constant_int(op.arg) else Miss("the condition is not true")


@pattern(BranchOp, CondBranchOp)
def simpler_control_flow(op: Operation, rewriter: Rewriter) -> Outcome:
    """Takes constant branches, skips and merges blocks, and drops needless block arguments."""
    region = op.block.parent
    assert region
    # Blocks do not list their predecessors, so one branch does the work for its whole region.
    if _is_first_branch(op, region) and _Graph(region, rewriter).simplify():
        return DONE
    if isinstance(op, CondBranchOp) and (side := _side_taken(op)) is not None:
        return BranchOp(op.successor_operands(side), successors=[op.successors[side]])
    return Miss("the blocks are as simple as they can be")


def _is_first_branch(op: Operation, region: Region) -> bool:
    ends = (block.terminator for block in region.blocks)
    return op is next(end for end in ends if isinstance(end, BranchOp | CondBranchOp))


def _side_taken(op: CondBranchOp) -> int | None:
    if (side := op.successor_taken(constant_int)) is not None:
        return side
    is_same = op.true_dest is op.false_dest and op.true_dest_operands == op.false_dest_operands
    return 0 if is_same else None


Edge = tuple[Operation, int]
"""A terminator, and the number of one of its successors."""


class _Graph:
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

    def _redirect(self, op: BranchLike, side: int, target: Block, passed: Sequence[Value]) -> None:
        field = ("true_dest", "false_dest")[side] if isinstance(op, CondBranchOp) else "dest"
        self.rewriter.update(op, **{f"{field}_operands": passed})
        del self.edges_into[op.successors[side]][op, side]
        self.rewriter.set_successor(op, side, target)
        self.edges_into[target][op, side] = None
        self.has_changed = True

    def _take_branch(self, op: Operation) -> bool:
        if not isinstance(op, CondBranchOp):
            return False
        side = _side_taken(op)
        if side is not None:
            passed: Sequence[Value] = op.successor_operands(side)
        elif op.true_dest is op.false_dest and len(self.edges_into[op.true_dest]) == 2:
            builder = Rewriter.before(op, self.rewriter.listener)
            pairs = zip(op.true_dest_operands, op.false_dest_operands, strict=True)
            passed = [builder.value(SelectOp([op.condition, a, b], [a.type])) for a, b in pairs]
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
        if not isinstance(op, BranchOp | CondBranchOp):
            return
        for side, middle in enumerate(op.successors):
            onward = middle.first
            if not isinstance(onward, BranchOp) or onward.dest is middle:
                continue
            if all(argument.users.keys() <= {onward} for argument in middle.arguments):
                given: dict[Value, Value] = dict(
                    zip(middle.arguments, op.successor_operands(side), strict=True)
                )
                self._redirect(op, side, onward.dest, [given.get(v, v) for v in onward.operands])

    def _drop_needless_arguments(self, block: Block) -> None:
        """Drops each argument that is unused, or is given the same value on every edge."""
        known = BranchOp | CondBranchOp
        edges = [(op, side) for op, side in self.edges_into[block] if isinstance(op, known)]
        if not block.arguments or not edges or len(edges) < len(self.edges_into[block]):
            return
        dropped: set[int] = set()
        for argument in block.arguments:
            given = {op.successor_operands(side)[argument.index] for op, side in edges} - {argument}
            if len(given) == 1:
                self.rewriter.replace_uses(argument, given.pop())
            if not argument.users:
                dropped.add(argument.index)
        for op, side in edges if dropped else ():
            passed = op.successor_operands(side)
            self._redirect(op, side, block, [v for at, v in enumerate(passed) if at not in dropped])
        if dropped:
            self.rewriter.erase_arguments(block, dropped)
