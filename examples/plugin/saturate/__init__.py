"""An example plug-in: a dialect, a pattern for an existing op, and a pass.

Install this folder, or put it on PYTHONPATH and pass `--load-plugin=saturate`.
"""

from saturate import ops, passes, shifts

__all__ = ["ops", "passes", "shifts"]
