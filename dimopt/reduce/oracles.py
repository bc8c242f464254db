"""What a module must keep showing: a miscompile, a crash, or whatever a script tests for."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dimopt.check import QUICK, Call, CheckOptions, Verdict
from dimopt.check.checker import Checker
from dimopt.ir import DimoptError, Operation, verify
from dimopt.reduce.candidates import Candidate
from dimopt.reduce.commands import Outcome, run_shell
from dimopt.syntax import read_module
from dimopt.syntax.source import decode_source

# A wrong number is the same fault wherever it comes out, and reducing moves it between these.
_WRONG_NUMBERS = ("value", "memory", "printed")
_SPARE_STEPS = 2000


class Fault(NamedTuple):
    signature: str
    """Equal for two modules that show the same fault."""
    witness: Call | None = None
    """For a miscompile, a call on which the results differ."""


Oracle = Callable[[Candidate], Fault | None]


class Comparison(NamedTuple):
    """What a command made of a module. If it failed, there is only its `outcome`."""

    outcome: Outcome
    checker: Checker | None = None
    verdicts: tuple[Verdict, ...] = ()

    @property
    def differing(self) -> Verdict | None:
        return next((each for each in self.verdicts if each.counterexample), None)

    @property
    def fault(self) -> Fault | None:
        if self.checker is None:
            return Fault(self.outcome.signature)
        found = self.differing.counterexample if self.differing else None
        if found is None:
            return None
        kind = "value" if found.difference.kind in _WRONG_NUMBERS else found.difference.kind
        return Fault(f"differs: {kind}", _without_ir(found.calls[-1]) if found.calls else None)


def _without_ir(call: Call) -> Call:
    """The call with no reference to its module, so that it fits another and can be pickled."""
    return replace(call, binding_uses=(), previous=call.previous and _without_ir(call.previous))


class Against:
    """The fault is that a command, which turns MLIR into MLIR, fails or changes the results."""

    def __init__(self, command: str, timeout: float, options: CheckOptions) -> None:
        self.command = command
        self.timeout = timeout
        self.options = options
        limits = {name: getattr(options.effort, name) for name in ("max_steps", "max_memory")}
        self._quick = options._replace(effort=QUICK._replace(**limits), explains=False)
        self.seeks_failure = False
        """Whether only a failure of the command counts, so that its output need not be run."""

    def __call__(self, candidate: Candidate) -> Fault | None:
        if self.seeks_failure:
            return Fault(self.run(candidate.text).signature)
        try:
            return self.compare(candidate, self._quick).fault
        except DimoptError:
            return None

    def limit_steps(self, start: Candidate) -> None:
        """An edit may make a loop endless, so later runs get little more than the first needs."""
        if checker := self.compare(start, self._quick).checker:
            effort = self._quick.effort
            limit = min(effort.max_steps, 4 * checker.steps + _SPARE_STEPS)
            self._quick = self._quick._replace(effort=effort._replace(max_steps=limit))

    def run(self, text: str) -> Outcome:
        return run_shell(self.command, text, self.timeout)

    def compare(self, candidate: Candidate, options: CheckOptions) -> Comparison:
        """Tries the candidate's witness first, and then generated inputs.

        Raises a `DimoptError` if the command's output cannot be read.
        """
        outcome = self.run(candidate.text)
        if outcome.status != 0:
            return Comparison(outcome)
        checker = Checker.of(candidate.module, _read_output(outcome), options)
        verdicts = checker.check_calls([candidate.witness]) if candidate.witness else []
        if not any(each.counterexample for each in verdicts):
            changed = [name for name in checker.common if checker.has_changed(name)]
            verdicts = checker.check(changed) + checker.lost()
        return Comparison(outcome, checker, tuple(verdicts))


def _read_output(outcome: Outcome) -> Operation:
    module = read_module(decode_source("after.mlir", outcome.output))
    verify(module)
    return module


class TestScript:
    """The fault is whatever makes a script exit as it does on the original module.

    That suits both the scripts of `mlir-reduce`, which exit with 1 on a module of interest, and
    those of `llvm-reduce`, which exit with 0.
    """

    def __init__(self, command: str, timeout: float) -> None:
        is_simple = not re.search(r"[|&;<>$\n]", command)
        self.command = f'{command} "$1"' if is_simple else command
        self.timeout = timeout

    def __call__(self, candidate: Candidate) -> Fault:
        return Fault(self.run(candidate.text).ending)

    def run(self, text: str) -> Outcome:
        with TemporaryDirectory(prefix="dimopt-reduce-") as folder:
            path = Path(folder, "candidate.mlir")
            path.write_text(text, encoding="utf-8", errors="surrogateescape")
            return run_shell(self.command, text, self.timeout, str(path))
