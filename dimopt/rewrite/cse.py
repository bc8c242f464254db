"""Common-subexpression elimination, scoped by dominance."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from dimopt.ir.blocks import Block, Region
from dimopt.ir.dominance import DominatorTree
from dimopt.ir.operation import Operation, UnknownOp
from dimopt.ir.queries import effects_of, is_dead
from dimopt.ir.traits import COMMUTATIVE, ISOLATED, NO_EFFECT, TERMINATOR, Effect
from dimopt.ir.values import Value
from dimopt.rewrite.builder import NO_LISTENER, Listener
from dimopt.rewrite.rewriter import Rewriter

AvailableOps = dict[Hashable, Operation]


def eliminate_common_subexpressions(
    root: Operation, listener: Listener = NO_LISTENER
) -> Counter[str]:
    """Merges equal ops inside `root` and removes dead ones. Returns how many of each."""
    eliminator = _Eliminator(listener)
    for region in root.regions:
        eliminator.region(region, {})
    for op in reversed(eliminator.survivors):
        if is_dead(op):
            Rewriter.before(op, listener).erase(op)
            eliminator.hits["dead code"] += 1
    return eliminator.hits


class _Eliminator:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.hits: Counter[str] = Counter()
        self.survivors: list[Operation] = []

    def region(self, region: Region, known: AvailableOps) -> None:
        if len(region.blocks) == 1:
            _forget(known, self._block(region.entry, known))
        elif region.blocks:
            tree = DominatorTree(region)
            path: list[tuple[Block, list[Hashable]]] = []
            for block in tree.preorder:
                while path and path[-1][0] is not tree.parent[block]:
                    _forget(known, path.pop()[1])
                path.append((block, self._block(block, known)))
            for _, keys in path:
                _forget(known, keys)

    def _block(self, block: Block, known: AvailableOps) -> list[Hashable]:
        """Returns the keys that it added to `known`."""
        added = []
        reads: AvailableOps = {}  # Since the last write in this block.
        for op in block.ops:
            first_inside = len(self.survivors) + 1
            self.survivors.append(op)
            for region in op.regions:
                is_closed = ISOLATED in op.traits or type(op) is UnknownOp
                self.region(region, {} if is_closed else known)
            effects = effects_of(op)
            if effects is not NO_EFFECT and effects is not Effect.READ:
                if Effect.WRITE in effects:
                    reads.clear()
            elif op.results and TERMINATOR not in op.traits and (key := _key(op)) is not None:
                twin = (known if effects is NO_EFFECT else reads).setdefault(key, op)
                if twin is not op:
                    del self.survivors[first_inside - 1 :]
                    Rewriter.before(op, self.listener).replace(op, twin.results)
                    self.hits["common subexpression"] += 1
                elif effects is NO_EFFECT:
                    added.append(key)
        return added


def _forget(known: AvailableOps, keys: list[Hashable]) -> None:
    for key in keys:
        del known[key]


def _key(op: Operation, numbers: dict[Value, int] | None = None) -> Hashable | None:
    """Equal for ops that compute the same. Values defined inside an op go by their `numbers`."""
    operands: tuple[object, ...] = op.operands
    if numbers:
        operands = tuple([numbers.get(value, value) for value in op.operands])
    key: list[object] = [
        type(op),
        frozenset(operands) if len(operands) == 2 and COMMUTATIVE in op.traits else operands,
        op.segments,
        frozenset(op.attributes.items()) if op.attributes else None,
    ]
    if op.parents and numbers is None:
        key.append(op.parent_op)  # A loop's counter means another thing in each loop nest.
    for result in op.results:
        key.append(result.type)
    for region in op.regions:
        if len(region.blocks) > 1:
            return None
        numbers = {} if numbers is None else numbers
        key.append(None)
        for block in region.blocks:
            for argument in block.arguments:
                numbers[argument] = len(numbers)
                key.append(argument.type)
            for inner in block.ops:
                if (inner_key := _key(inner, numbers)) is None:
                    return None
                key.append(inner_key)
                for result in inner.results:
                    numbers[result] = len(numbers)
    return tuple(key)
