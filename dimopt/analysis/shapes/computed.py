"""The part of the symbolic sizes that needs no trust in what ops require."""

from __future__ import annotations

from collections.abc import Mapping

from dimopt.analysis.facts import Known
from dimopt.analysis.lattice import IntFacts, wrapped
from dimopt.analysis.progression import Progression
from dimopt.analysis.shapes.keys import Element, Key, value_of
from dimopt.analysis.shapes.size import Size
from dimopt.analysis.shapes.solver import range_of
from dimopt.analysis.shapes.walker import ShapeWalker
from dimopt.ir import Axis, FunctionLike, Value


class ComputedSizes:
    """What a function's ops compute from its arguments, of which some sizes may be `given`.

    Unlike those of `Shapes`, these sizes are right wherever a value is not poison, even in a run
    that fails later. So a pass may fold by them, assertions included.
    """

    def __init__(self, function: FunctionLike, given: Mapping[Key, int] | None = None) -> None:
        self._walker = ShapeWalker(function, given or {}, learns=False)
        self._frame = self._walker.frames[function][0]

    def __getitem__(self, key: Key) -> Size | None:
        """In terms of unknowns, which `origin` explains."""
        return self._frame.get(key)

    def constant(self, key: Key) -> int | None:
        size = self._frame.get(key)
        return None if size is None else size.constant

    def origin(self, name: str) -> tuple[Key, Progression]:
        """What an unknown stands for, and the values that its type allows."""
        return self._walker.origins[name], self._walker.solver.unknowns[name].values


def state_computed(known: Known, term: Value | Axis, *, has_other_rules: bool = False) -> None:
    """For a facts model: ties a term to the integers and axes that it is computed from.

    Ranges alone cannot see through a small tensor, or that `32*n / (16*n)` is 2.
    A term that `has_other_rules` is never made equal to a source: those rules hold only where
    the term is not poison, and the source may have a value where it is.
    """
    op = value_of(term).owner
    function = op.enclosing(FunctionLike)
    sizes = known.once(ComputedSizes, function) if function else None
    size = sizes[term] if sizes else None
    if sizes is None or size is None:
        return
    blocks = {holder.parent for holder in (op, *op.ancestors())}
    sources: dict[str, Value | Axis] = {}
    ranges: dict[str, Progression] = {}
    for name in sorted(size.dims):
        origin, ranges[name] = sizes.origin(name)
        if isinstance(origin, Element) or origin == term or value_of(origin).block not in blocks:
            continue
        twin = next((each for each in sources if known.are_equal(sources[each], origin)), None)
        if twin:
            size = size.substitute({name: Size.dim(twin)})
        elif known[origin].width > 1:
            sources[name] = origin
    width = known[term].width
    same = sources.get(size.name or "")
    if same is not None and known[same].width == width and not has_other_rules:
        known.equal(term, same)
        return

    def evaluate(*facts: IntFacts) -> IntFacts:
        given = {name: each.signed for name, each in zip(sources, facts, strict=True)}
        return wrapped(width, [range_of(size, ranges | given)])

    known.derive(term, sources.values(), evaluate)
