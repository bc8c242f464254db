"""The checker: runs two modules on the same generated inputs, and says whether they agree.

    verdicts = check_modules(before, after, seed=7, effort=QUICK, tolerance=Tolerance(ulp=4))
    assert worst(verdicts) != "differs", "\n".join(map(str, verdicts))

- `before` and `after` are verified module ops; neither is changed. Take `module.clone()` before
  running a pass in place. `SequenceChecker` checks a whole pipeline for less work.
- A `Verdict` is data. `str()` gives its report, and `to_json()` its JSON.
- `effort` bounds the work: `QUICK` for fuzzers, `ORDINARY` for `--check-each`, and `THOROUGH` for
  `dimopt-check`. The same modules, seed and effort give the same verdicts.

`run/` runs one module and records what a caller could see. `inputs/` finds inputs that the first
module accepts and that reach the code of both. `compare/` judges two runs and names the wrong op.
"""

from dimopt.check.checker import check_modules
from dimopt.check.options import ORDINARY, QUICK, THOROUGH, CheckOptions, Effort, Tolerance
from dimopt.check.run.calls import Call
from dimopt.check.sequence import SequenceChecker
from dimopt.check.verdicts import Counterexample, Coverage, Culprit, Difference, Verdict, worst

__all__ = [
    "ORDINARY",
    "QUICK",
    "THOROUGH",
    "Call",
    "CheckOptions",
    "Counterexample",
    "Coverage",
    "Culprit",
    "Difference",
    "Effort",
    "SequenceChecker",
    "Tolerance",
    "Verdict",
    "check_modules",
    "worst",
]
