"""How much work a check may do. It is counted in steps, not seconds, so that runs repeat."""

from __future__ import annotations

from typing import NamedTuple


class Effort(NamedTuple):
    inputs: int
    """The most that each function is compared on."""
    least_inputs: int
    """Those that it gets however costly it is."""
    work: int
    """The steps of one function after which no more than those are drawn."""
    attempts: int
    """The runs that may go into finding one input on which the function does not trap."""
    max_steps: int
    """Of one run."""
    max_memory: int = 2 << 30


QUICK = Effort(inputs=5, least_inputs=2, work=1_000, attempts=24, max_steps=100_000)
ORDINARY = Effort(inputs=24, least_inputs=2, work=1_500, attempts=60, max_steps=1_000_000)
THOROUGH = Effort(inputs=300, least_inputs=4, work=40_000, attempts=150, max_steps=5_000_000)
