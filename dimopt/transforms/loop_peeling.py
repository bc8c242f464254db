"""Gives the first iteration of an `scf.for`, or its last and partial one, a loop of its own."""

from __future__ import annotations

from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.dialects.affine.ops import AffineMinOp
from dimopt.dialects.scf.ops import ForOp
from dimopt.dialects.tensor.size_builder import ONE, POSITIVE, SizeBuilder
from dimopt.ir import INDEX
from dimopt.rewrite import Listener, Rewriter
from dimopt.transforms.tiling.partition import is_minimum_of


class Peeled(NamedTuple):
    main: ForOp
    peeled: ForOp


class LoopPeeling:
    """Asks the facts about a loop's bounds when it is made, and changes the loop on `apply`."""

    def __init__(self, loop: ForOp, facts: Facts, is_front: bool) -> None:
        self.loop = loop
        self.is_front = is_front
        self.sizes = sizes = SizeBuilder(loop)
        self.lower, self.upper, self.step = (
            sizes.assume(sizes.of(bound), facts.at(loop, bound).signed)
            for bound in (loop.lower_bound, loop.upper_bound, loop.step)
        )
        sizes.assume(self.step, POSITIVE)

    def reason_against(self) -> str | None:
        sizes, length = self.sizes, self.upper - self.lower
        if self.loop.step.type is not INDEX or self.loop.unsigned_cmp:
            return "its counter is not a signed index"
        if self.is_front:
            return "it runs at most once" if sizes.is_at_most(length, self.step) else None
        if self.step is ONE or sizes.divides(self.step, length):
            return "its step divides its range"
        return None

    def apply(self, listener: Listener) -> Peeled:
        """Cuts the loop in two. The cut is kept within the range, which may be empty."""
        loop, sizes, rewriter = self.loop, self.sizes, Rewriter.before(self.loop, listener)
        lower, upper, step = self.lower, self.upper, self.step
        if self.is_front:
            cut = sizes.minimum(rewriter, lower + step, upper)
        else:
            cut = upper - (upper - lower) % step
            cut = cut if sizes.is_at_most(lower, upper) else sizes.maximum(rewriter, cut, lower)
        boundary = sizes.value(rewriter, cut)
        first = rewriter.clone(loop)
        rewriter.update(first, upper_bound=boundary)
        rewriter.update(loop, lower_bound=boundary, init_args=first.results)
        if self.is_front:
            return Peeled(loop, first)
        self._resolve_tile_sizes(first, is_full=True, listener=listener)
        self._resolve_tile_sizes(loop, is_full=False, listener=listener)
        return Peeled(first, loop)

    def _resolve_tile_sizes(self, loop: ForOp, is_full: bool, listener: Listener) -> None:
        """`min(upper - i, step)` is the step in the main loop, and the rest in the last one."""
        for op in loop.find(AffineMinOp):
            sizes, rewriter = SizeBuilder(op), Rewriter.before(op, listener)
            rest = sizes.of(self.loop.upper_bound) - sizes.of(loop.induction_var)
            if is_minimum_of(sizes, op, rest, step := sizes.of(loop.step)):
                rewriter.replace(op, [sizes.value(rewriter, step if is_full else rest)])
