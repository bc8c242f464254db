"""The commands: `dimopt`, `dimopt-run` and `dimopt-check`."""
