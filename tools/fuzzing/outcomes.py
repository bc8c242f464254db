"""What may become of a text: a located error, or output that reads back as itself."""

from __future__ import annotations

import re
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from random import Random
from typing import NamedTuple

from large_programs import every_pass

from dimopt.check import QUICK, CheckOptions
from dimopt.check.checker import Checker
from dimopt.check.program import Program
from dimopt.ir import DimoptError, Operation, UsageError, style_of, verify
from dimopt.ir.eras import ERA_BY_LABEL
from dimopt.passes.base import Context
from dimopt.passes.manager import InternalError, run_steps
from dimopt.passes.pipeline import parse_pipeline
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.conversion import convert_to_era
from dimopt.syntax.source import decode_source
from fuzzing.campaign import TooSlow, time_limit
from fuzzing.harness import harnessed

SYNTAXES = ("mlir19", "mlir22", "mlir24")
SECONDS_ALLOWED = 3
_EFFORT = QUICK._replace(inputs=3, work=300, attempts=6, max_steps=3000, max_memory=1 << 24)

# The passes that have something to do only where the text holds this.
_NEEDS = {
    "block-dynamic-dims": r"\?x",
    "continuous-tile|multiway-split|convert-linalg|linalg-": "linalg",
    "convert-variables|expand-variable": "variable|global",
    "decompose-attention": "attention",
    "lower-affine": r"affine\.",
    "test-affine": r"test\.",
    "transform-(erase|interpreter)": r"transform\.",
}


class Fault(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind)
        self.kind = kind
        self.detail = detail


class Trial(NamedTuple):
    """What is done with a text once it is accepted."""

    syntaxes: Sequence[str] = ()
    passes: Sequence[str] = ()
    options: PrintOptions = PrintOptions()
    is_wanted: Callable[[Operation], bool] = lambda root: True


@cache
def _needs() -> dict[str, str]:
    return {
        pipeline: next((need for names, need in _NEEDS.items() if re.match(names, name)), "")
        for name, pipeline in every_pass().items()
    }


def choose_trial(text: str, random: Random, is_thorough: bool = False) -> Trial:
    passes = [pipeline for pipeline, need in _needs().items() if re.search(need, text)]
    options = PrintOptions(local_scope=random.random() < 0.2, debug_info=random.random() < 0.05)
    if is_thorough:
        return Trial(SYNTAXES, passes, options)
    usual = "transform-interpreter" if "transform-interpreter" in passes else "canonicalize"
    chosen = dict.fromkeys([usual, *random.sample(passes, 2)])
    return Trial(random.sample(SYNTAXES, random.randrange(2)), [*chosen], options)


def gist(message: str) -> str:
    """A message without what is particular to one input."""
    message = re.sub(r"(?<!^)(?<!custom op )'[^' ][^']*'(?! op)", "_", message.partition("\n")[0])
    return re.sub(r"[%@^][\w.]+|-?\b\d+", "_", message)[:130]


def load(text: str) -> Operation:
    root = read_module(decode_source("mutant.mlir", text.encode("utf-8", "surrogateescape")))
    verify(root)
    return root


def judge(text: str, trial: Trial, counts: Counter[str]) -> Operation | DimoptError | None:
    """The module, why it is refused, or None if it is not wanted. Anything else is a `Fault`."""
    with time_limit(SECONDS_ALLOWED), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        with _stage("reading"):
            try:
                root = load(text)
            except DimoptError as error:
                _require_location(error)
                return error
        if not trial.is_wanted(root):
            return None
        with _stage("printing"):
            _require_round_trips(root, trial.options)
        with _stage("harnessing"):
            runnable = harnessed(root)
        if runnable:
            _transform(root, trial, counts)
        _transform(runnable or root, trial, counts, Program(runnable or root))
    return root


def _transform(
    root: Operation, trial: Trial, counts: Counter[str], meaning: Program | None = None
) -> None:
    """Gives a copy to each syntax and each pass, and holds it to `meaning` if there is one."""
    for syntax in trial.syntaxes:
        with _stage(f"--syntax={syntax}"):
            _require_round_trips(after := _converted(root.clone(), syntax), trial.options, syntax)
            counts["converted"] += 1
            if meaning:
                _require_same_meaning(meaning, Program(after), f"--syntax={syntax}", counts)
    for pipeline in trial.passes:
        with _stage(pipeline.partition("{")[0]):
            context = Context(lambda diagnostic: None, explains=True)
            run_steps(after := root.clone(), [step := parse_pipeline(pipeline)[0]], context)
            counts["passes run"] += 1
            if meaning and step.action.keeps_meaning:
                _require_same_meaning(meaning, Program(after), step.name, counts)


def _require_same_meaning(
    before: Program, after: Program, cause: str, counts: Counter[str]
) -> None:
    checker = Checker.of(before.module, after.module, CheckOptions(0, _EFFORT, check_facts=True))
    names = [*filter(checker.has_changed, checker.common)]
    for verdict in checker.check(names) if names else ():
        counts[f"checks: {verdict.outcome}"] += 1
        if verdict.outcome == "inconclusive":
            counts[f"inconclusive: {re.split(':| of type', verdict.reason)[0]}"] += 1
        if verdict.outcome == "differs":
            raise Fault(f"{cause} differs: {gist(verdict.reason)}", str(verdict))


@contextmanager
def _stage(name: str) -> Iterator[None]:
    """Allows a located error, and turns anything else into a `Fault`."""
    try:
        yield
    except DimoptError as error:
        _require_location(error)
    except UsageError:
        pass
    except Fault as fault:
        raise Fault(fault.kind, f"{name}: {fault.detail}") from None
    except TooSlow:
        raise Fault(f"too slow: {name}", traceback.format_exc(-12)) from None
    except Exception as error:
        cause = (isinstance(error, InternalError) and error.__cause__) or error
        if isinstance(cause, DimoptError):
            kind = f"{name} made invalid IR: {gist(cause.diagnostic.message)}"
            raise Fault(kind, str(cause)) from None
        frame = traceback.extract_tb(cause.__traceback__)[-1]
        place = f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.name}"
        detail = "".join(traceback.format_exception(cause, limit=-5))
        raise Fault(f"{type(cause).__name__} in {place}", f"{name}: {detail}") from None


def _require_location(error: DimoptError) -> None:
    printed = str(error)
    if not error.diagnostic.location.line:
        raise Fault(f"error with no location: {gist(error.diagnostic.message)}", printed)


def _converted(root: Operation, syntax: str) -> Operation:
    if syntax:
        convert_to_era(root, ERA_BY_LABEL[syntax])
    return root


def _require_round_trips(root: Operation, options: PrintOptions, syntax: str = "") -> None:
    for form in (options, options._replace(generic=True)):
        printed = print_op(root, form)
        try:
            read = load(printed)
            if syntax == "mlir19" and style_of(read).ambiguous:
                continue  # It does not show its era, so it is rightly not converted again.
            again = print_op(_converted(read, syntax), form)
        except DimoptError as error:
            kind = f"output is refused: {gist(error.diagnostic.message)}"
            raise Fault(kind, str(error)) from None
        for before, after in zip(printed.split("\n"), again.split("\n"), strict=False):
            if before != after:
                op = re.search(r"[a-z_]+\.[\w.]+", before)
                raise Fault(f"no fixed point: {op[0] if op else 'other'}", f"\n{before}\n{after}")
