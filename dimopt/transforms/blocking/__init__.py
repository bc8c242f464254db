"""Blocking: a `?` that is a multiple of N becomes `?xN`.

Each op's `BLOCKING` model says which axes it ties together. `plan` joins those groups and picks
factors, `rebuild` has the models rewrite their ops once and in order, and `report` explains it.
"""
