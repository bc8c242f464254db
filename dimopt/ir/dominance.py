"""Which blocks and values are sure to come before which."""

from __future__ import annotations

from dimopt.ir.blocks import Block, Region
from dimopt.ir.operation import Operation
from dimopt.ir.traits import ISOLATED
from dimopt.ir.values import Value


def successors_of(block: Block) -> tuple[Block, ...]:
    return block.last.successors if block.last else ()


def reverse_postorder(region: Region) -> list[Block]:
    """The reachable blocks, each ahead of its successors except along a loop's back edge."""
    order: list[Block] = []
    seen = {region.entry}
    path = [(region.entry, iter(successors_of(region.entry)))]
    while path:
        following = next((block for block in path[-1][1] if block not in seen), None)
        if following is None:
            order.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, iter(successors_of(following))))
    return order[::-1]


class DominatorTree:
    """Of a region's reachable blocks, by Cooper, Harvey and Kennedy's iteration."""

    def __init__(self, region: Region) -> None:
        order = reverse_postorder(region)
        rank = {block: position for position, block in enumerate(order)}
        predecessors: dict[Block, list[Block]] = {block: [] for block in order}
        for block in reversed(order):  # Latest first, so that many paths meet in a few steps each.
            for successor in successors_of(block):
                predecessors[successor].append(block)
        parent = {region.entry: region.entry}
        changed = True
        while changed:
            changed = False
            for block in order[1:]:
                common, *others = (each for each in predecessors[block] if each in parent)
                for other in others:
                    while common is not other:
                        if rank[common] > rank[other]:
                            common = parent[common]
                        else:
                            other = parent[other]
                changed |= parent.get(block) is not common
                parent[block] = common
        del parent[region.entry]
        self.parent = parent
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block in order[1:]:
            self.children[parent[block]].append(block)
        self.preorder: list[Block] = []
        pending = [region.entry]
        while pending:
            self.preorder.append(pending.pop())
            pending += reversed(self.children[self.preorder[-1]])
        self._entered = {block: position for position, block in enumerate(self.preorder)}
        self._left: dict[Block, int] = {}
        for block in reversed(self.preorder):
            below = self.children[block]
            self._left[block] = self._left[below[-1]] if below else self._entered[block]

    def is_reachable(self, block: Block) -> bool:
        return block in self._entered

    def dominates(self, a: Block, b: Block) -> bool:
        """Whether every path to `b` passes `a`. That holds of any `a` if there is no such path."""
        if b not in self._entered:
            return True
        return a in self._entered and self._entered[a] <= self._entered[b] <= self._left[a]


def ancestor_in(region: Region | None, op: Operation) -> Operation | None:
    """`op`, or the op around it, that lies directly in `region` with no isolated op between."""
    while op.parent is not None and op.parent.parent is not region:
        outer = op.parent_op
        if outer is None or ISOLATED in outer.traits:
            return None
        op = outer
    return op if op.parent else None


class Dominance:
    """Answers for IR whose branches do not change meanwhile."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def is_available(self, value: Value, user: Operation) -> bool:
        """Whether `user`, or a new op just ahead of it, may use `value`."""
        block = value.block
        anchor = ancestor_in(block.parent, user)
        if anchor is None:
            return False
        if anchor.parent is block:
            return value.op is None or value.op.is_before(anchor)
        assert block.parent
        return self.tree(block.parent).dominates(block, anchor.block)
