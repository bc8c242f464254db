"""The checker: runs two modules on the same generated inputs, and says whether they agree.

    verdicts = check_modules(before, after, seed=7, effort=QUICK, check_facts=True)
    assert worst(verdicts) != "differs", "\n".join(map(str, verdicts))

- `before` and `after` are verified module ops; neither is changed. Take `module.clone()` before
  running a pass in place.
- There is one `Verdict` for each public function of `before`. Its `outcome` is "agrees", "differs"
  or "inconclusive"; `inputs` and `elements` count what was compared; `str()` is the report.
- `effort` bounds the work: `QUICK` for fuzzers, `ORDINARY` for `--check-each`, `THOROUGH` for
  `dimopt-check`. `QUICK._replace(inputs=2)` is quicker still.
- With `check_facts`, a value that breaks a fact of the analysis, in either module, also "differs".
- The same modules, seed and effort give the same verdicts.
"""

from dimopt.check.checker import check_modules
from dimopt.check.effort import ORDINARY, QUICK, THOROUGH, Effort
from dimopt.check.verdicts import Verdict, worst

__all__ = ["ORDINARY", "QUICK", "THOROUGH", "Effort", "Verdict", "check_modules", "worst"]
