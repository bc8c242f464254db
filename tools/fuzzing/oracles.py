"""What must hold of a program and of what passes make of it. A breach raises `Fault`."""

from __future__ import annotations

import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from random import Random

import run_mlir

from dimopt.check import QUICK, CheckOptions, SequenceChecker, Verdict
from dimopt.check.program import Program
from dimopt.interp import Tensor
from dimopt.interp.comparison import difference
from dimopt.ir import DimoptError, Operation, verify
from dimopt.passes.base import Context
from dimopt.passes.manager import InternalError, run_steps
from dimopt.passes.pipeline import parse_pipeline
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.source import text_source
from fuzzing.audits import ENTRY, Runs, every_input, wrong_bound

_EFFORT = QUICK._replace(inputs=3, work=1200)
_TOLERANCE = 1e-3
_NOT_UPSTREAM = r"\b(util|flow|hal|vm|shapex|iree\w*)\."


class Fault(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


def gist(message: str) -> str:
    """A message's first line without its places, numbers and types, so that like ones group."""
    line = message.strip().partition("\n")[0].rpartition("error: ")[2]
    return re.sub(r"\S*:\d+:\d+:? ?|<.*>|-?\d[\d.]*", "", line)[:90].strip()


def is_upstream(text: str) -> bool:
    return not re.search(_NOT_UPSTREAM, text)


def read(text: str, what: str) -> Operation:
    try:
        verify(root := read_module(text_source("<program>", text)))
    except DimoptError as error:
        raise Fault(f"{what} is refused: {gist(str(error))}", str(error)) from None
    return root


def _identity(program: Program) -> object:
    return len(program.functions), [*map(program.fingerprint, program.entries)]


class Examination:
    """Follows one program through its changes, comparing each state with the last."""

    def __init__(self, text: str, seed: int, counts: Counter[str]) -> None:
        self.root = read(text, "the generated program")
        self.seed = seed
        self.counts = counts
        self._program = Program(self.root.clone())
        self._checker: SequenceChecker | None = None
        self._calls = every_input(self._program)
        self._runs: Runs = {}

    def run_pass(self, spelling: str) -> None:
        """A pass may refuse with a located error, and is then undone."""
        [step] = parse_pipeline(spelling)
        context = Context(lambda _: None)
        self.counts[f"ran/{step.name}"] += 1
        try:
            run_steps(self.root, [step], context)
        except InternalError as error:
            raise Fault(gist(str(error).replace("error: ", "")), str(error)) from error
        except DimoptError:
            self.counts[f"refused/{step.name}"] += 1
            self.root = self._program.module.clone()
            return
        self.counts.update(f"rewrite/{step.name}: {name}" for name in +context.statistics)
        self.become(self.root.clone(), step.name)

    def become(self, module: Operation, cause: str, audits: bool = True) -> None:
        before, after = self._program, Program(module)
        self._program = after
        if _identity(before) == _identity(after):
            return
        self.counts[f"changed/{cause}"] += 1
        # Auditing the facts costs more than all the rest of a check, so only the first does it.
        is_first = self._checker is None
        self.counts["tried on every input"] += is_first and bool(self._calls)
        options = CheckOptions(self.seed, _EFFORT, audits and is_first)
        checker = self._checker = self._checker or SequenceChecker(before.module, options)
        checker.options, reference = options, checker.reference
        for verdict in checker.check(module, self._calls):
            self._record(verdict, cause)
        checker.advance()
        if is_first and ENTRY in checker.corpora:
            calls = [trial.call for trial in checker.corpora[ENTRY].trials]
            runs = {call: reference.execution(call).outputs for call in calls}
            self._runs = {
                call: [each for name, each in outputs.items() if name.startswith("result")]
                for call, outputs in runs.items()
            }
            if audits and (said := wrong_bound(before, self._runs, Random(self.seed))):
                raise Fault("a value bound is wrong", said)

    def _record(self, verdict: Verdict, cause: str) -> None:
        self.counts[f"check/{verdict.outcome}"] += 1
        if verdict.outcome == "differs":
            raise Fault(f"{cause} differs: {gist(verdict.reason)}", str(verdict))
        if verdict.outcome == "inconclusive":
            self.counts[f"inconclusive/{gist(verdict.reason)}"] += 1

    def check_round_trip(self) -> str:
        """Gives the text, which must print as itself, also by way of the generic form."""
        text = print_op(self.root, PrintOptions())
        is_generic = Random(self.seed).random() < 0.25
        carrier = print_op(self.root, PrintOptions(generic=True)) if is_generic else text
        again = print_op(read(carrier, "our output"), PrintOptions())
        for first, second in zip(text.split("\n"), again.split("\n"), strict=False):
            if first != second:
                raise Fault("print, read, print is no fixed point", f"{first}\n{second}")
        return text

    def check_compiled(self, text: str) -> None:
        """The first input must give the same through LLVM as in the interpreter."""
        if not self._runs:
            return
        call, wanted = next(iter(self._runs.items()))
        try:
            found = run_mlir.run(text, call.inputs).outputs
        except run_mlir.ToolError:
            self.counts["tool/mlir-runner could not run"] += 1
            return
        self.counts["tool/mlir-runner ran"] += 1
        for number, (ours, theirs) in enumerate(zip(wanted, found, strict=True)):
            if theirs.shape == ours.shape:
                theirs, ours = theirs[~ours.mask], Tensor(ours.data[~ours.mask])
            if said := difference(Tensor(theirs), ours, _TOLERANCE, _TOLERANCE):
                detail = f"output {number}: {said}\ninputs: {call.inputs}"
                raise Fault("mlir-runner differs from the interpreter", detail)


def run_tool(command: Sequence[str], text: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", "it did not end")


def refusals(tool: str, texts: Sequence[str]) -> list[Fault | None]:
    """One process reads them all, and only a batch that fails is halved."""
    done = run_tool([tool, "-", "--split-input-file"], "\n// -----\n".join(texts))
    if not done.returncode:
        return [None] * len(texts)
    if len(texts) == 1:
        return [Fault(f"a real tool refuses our output: {gist(done.stderr)}", done.stderr[:1000])]
    half = len(texts) // 2
    return refusals(tool, texts[:half]) + refusals(tool, texts[half:])
