"""The part of the symbolic sizes that needs no trust in what ops require."""

from __future__ import annotations

from collections.abc import Mapping

from dimopt.analysis.shapes.keys import Key
from dimopt.analysis.shapes.size import Size
from dimopt.analysis.shapes.walker import ShapeWalker
from dimopt.ir import FunctionLike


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

    def origin(self, name: str) -> Key:
        """What an unknown stands for."""
        return self._walker.origins[name]
