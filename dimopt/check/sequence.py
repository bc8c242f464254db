"""Checks each module of a sequence against the one before it, as in a pipeline."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from dimopt.check.checker import Checker
from dimopt.check.function_check import Corpus
from dimopt.check.options import CheckOptions
from dimopt.check.program import Program
from dimopt.check.run.calls import Call
from dimopt.check.run.grids import with_workloads
from dimopt.check.run.missing_data import Weights
from dimopt.check.run.runner import Runner
from dimopt.check.verdicts import Verdict
from dimopt.ir import Operation


class SequenceChecker:
    """A function is run only when it changes, and its inputs and outputs serve the next check.

    No module may change once it has been given, so give clones of one that passes work on.
    """

    def __init__(self, first: Operation, options: CheckOptions) -> None:
        self.options = options
        self._weights = Weights(options)
        self.reference = Runner(Program(first), options, self._weights)
        """The module that the next one is compared with."""
        self.candidate = self.reference
        """The module that was checked last."""
        self.corpora: dict[str, Corpus] = {}
        """The inputs on which the reference has been run."""
        self._new_corpora = self.corpora

    def check(
        self, module: Operation, calls: Sequence[Call] = (), names: Collection[str] = ()
    ) -> list[Verdict]:
        """The verdicts on the functions that `module` has changed or lost, or on those of `names`.

        With `calls`, no input is generated. The reference stays as it is until `advance`.
        """
        self.candidate = Runner(
            with_workloads(self.reference.program, module), self.options, self._weights
        )
        checker = Checker(self.reference, self.candidate, self.corpora)
        self._new_corpora = checker.corpora
        wanted = {name for name in checker.common if not names or name in names}
        changed = {*filter(checker.has_changed, wanted)}
        # The facts about a function are tested once even if no pass changes it.
        unaudited = wanted - self.corpora.keys() if self.options.check_facts else set()
        if calls:
            verdicts = checker.check_calls([x for x in calls if x.function in changed | unaudited])
        else:
            verdicts = checker.check(changed | unaudited)
        is_same = checker.before.entries.keys() == checker.after.entries.keys() == {*checker.common}
        if is_same and not any(map(checker.has_changed, checker.common)):
            self.candidate = self.reference  # It has the outputs on the inputs so far.
        told = [each for each in verdicts if each.function in changed or each.counterexample]
        return told + [each for each in checker.lost() if not names or each.function in names]

    def advance(self) -> None:
        """Makes the module that was checked last the reference."""
        self.reference, self.corpora = self.candidate, self._new_corpora
