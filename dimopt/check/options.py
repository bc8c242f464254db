"""The settings of a check."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dimopt.interp import Provider


class Effort(NamedTuple):
    """How much work a check may do. It is counted in steps, not seconds, so that checks repeat."""

    inputs: int
    """The most random inputs that a function gets."""
    least_inputs: int
    """The random inputs that it gets however costly it is."""
    work: int
    """The steps, in both modules together, after which it gets only the inputs that it must."""
    guided_work: int
    """The steps after which the search for inputs that reach changed code gives up."""
    attempts: int
    """The failed runs that may go into finding one input that the function accepts."""
    max_steps: int
    """The limit of one run."""
    max_memory: int = 2 << 30
    runs_per_goal: int = 0
    """A goal is skipped unless its budget has room for this many plain inputs, or code needs it."""

    def shared_by(self, count: int) -> Effort:
        """For each of `count` checks that together should not take much longer than two."""
        if count <= 2:
            return self
        return self._replace(
            least_inputs=max(min(self.least_inputs, 24 // count), 1),
            work=2 * self.work // count,
            guided_work=self.guided_work // (2 * count),
            runs_per_goal=16,
        )


QUICK = Effort(5, 2, work=2_000, guided_work=6_000, attempts=24, max_steps=100_000)
ORDINARY = Effort(24, 3, work=4_000, guided_work=500_000, attempts=60, max_steps=1_000_000)
THOROUGH = Effort(300, 4, work=150_000, guided_work=2_000_000, attempts=150, max_steps=5_000_000)


class Tolerance(NamedTuple):
    """An error that the user accepts: `atol + rtol * |before|`, or else `ulp` last places."""

    rtol: float = 0
    atol: float = 0
    ulp: float = 0


EXACT = Tolerance()


class CheckOptions(NamedTuple):
    seed: int = 0
    effort: Effort = ORDINARY
    check_facts: bool = False
    """Whether a value that breaks a fact of the analysis counts as a difference."""
    tolerance: Tolerance = EXACT
    provider: Provider | None = None
    """Gives the weights that the files leave out. With none, they are made up from the seed."""
    allows_dropped_assertions: bool = False
    """Whether an input that fails an assertion in the first module is discarded."""
    explains: bool = True
    """Whether to shrink an input that shows a difference, and look for the op at fault."""
    carries_dead_code: bool = False
    """Whether code that the first module cannot reach excuses as much unreached code in the second.
    A compiler drops the assumptions that prove such code dead, and keeps the code."""
    on_input: Callable[[], object] = lambda: None
    """Called after each input has been compared."""
