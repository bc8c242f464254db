"""The interpreter of transform scripts.

`state` holds what each handle stands for, and `control` runs steps in order. The other modules
say what each kind of step does.
"""

from dimopt.passes.script import cleanups, handles, structured
from dimopt.passes.script.control import run_script

__all__ = ["cleanups", "handles", "run_script", "structured"]
