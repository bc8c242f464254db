"""The commands: `dimopt`, `dimopt-run`, `dimopt-check` and `dimopt-reduce`."""

import gc

# Modules and the IR live to the end, so collecting often would cost a third of the time.
gc.set_threshold(2_000_000, 50, 100)
