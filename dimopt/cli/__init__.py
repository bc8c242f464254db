"""The commands: `dimopt`, `dimopt-run` and `dimopt-check`."""

import gc

# Modules and the IR live to the end, so collecting often would cost a third of the time.
gc.set_threshold(2_000_000, 50, 100)
