"""One call of a function, with all that is needed to repeat it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dimopt.interp import Array, BindingUse


class Grid(NamedTuple):
    counts: Sequence[int]
    is_launched_so: bool
    """Whether the first module runs on it too. If not, that one does all its work in one go."""


@dataclass(frozen=True, eq=False)
class Call:
    function: str
    inputs: Sequence[Array] = ()
    """The arguments that take data, and then the bindings of a dispatch."""
    constants: Sequence[int] = ()
    """The push constants of a dispatch."""
    grid: Grid | None = None
    """That of a dispatch whose file does not give one."""
    aliased: tuple[int, int] | None = None
    """Two memref arguments that are given the same buffer, which holds the input of the first."""
    runs_backwards: bool = False
    """Whether parallel loops start at their last iteration."""
    vscale: int = 1
    """The factor by which each scalable axis of a vector is multiplied."""
    previous: Call | None = None
    """The call that left the globals as this one finds them. With none, the module is fresh."""
    binding_uses: Sequence[BindingUse] = ()
    """Those of the dispatch that it was made for. A pass may drop the ones that nothing needs."""
    written: int | None = None
    """For a dispatch, how many elements of its bindings it may write."""

    @property
    def history(self) -> list[Call]:
        """The calls from a fresh module on, ending with this one."""
        calls = [self]
        while calls[-1].previous:
            calls.append(calls[-1].previous)
        return calls[::-1]

    @property
    def size(self) -> int:
        """The number of elements in its inputs."""
        return sum(array.size for array in self.inputs)
