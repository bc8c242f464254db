"""An example plug-in: a dialect, a pattern for an existing op, and a pass.

Install the folder above this one, or pass this folder's path to `--load-plugin`.
"""

from saturate import ops, passes, shifts

__all__ = ["ops", "passes", "shifts"]
