"""Blocking: a `?` that is a multiple of N becomes `?xN`.

`lanes` says which axes each op ties together, with `threads` for control flow. `plan` groups them
and picks factors, `rebuild` rewrites the ops once and in order, and `report` explains the plan.
"""
