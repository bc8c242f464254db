"""Checks the IR that a compiler dumps after each pass, to find the pass that changes a result."""

from dimopt.check.dumps.logs import Dump, read_dump_folder, read_dumps
from dimopt.check.dumps.pipeline import check_dumps, effort_for
from dimopt.check.dumps.stages import Stage, Summary

__all__ = [
    "Dump",
    "Stage",
    "Summary",
    "check_dumps",
    "effort_for",
    "read_dump_folder",
    "read_dumps",
]
