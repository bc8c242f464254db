"""Runs transform scripts.

What a step does is its model of the `STEP` interface. `state` holds what each handle stands for,
`interpreter` runs steps in order, and the other modules have the models of the built-in steps.
"""

from dimopt.transform_interpreter import cleanups, handles, loops, rewrites, splitting, tiling
from dimopt.transform_interpreter.interfaces import PATTERN_SET, STEP, Host, Payload, silenceable
from dimopt.transform_interpreter.interpreter import run_script
from dimopt.transform_interpreter.state import TransformState

__all__ = [
    "PATTERN_SET",
    "STEP",
    "Host",
    "Payload",
    "TransformState",
    "cleanups",
    "handles",
    "loops",
    "rewrites",
    "run_script",
    "silenceable",
    "splitting",
    "tiling",
]
