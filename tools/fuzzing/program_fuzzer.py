"""Puts cases to the oracles, and shrinks those that fail."""

from __future__ import annotations

import shlex
import traceback
from collections import Counter
from dataclasses import dataclass
from random import Random

from dimopt import parse
from dimopt.delta import minimize_list
from dimopt.reduce import reduce_text
from fuzzing.campaign import Finding, Tally, TooSlow, time_limit
from fuzzing.oracles import Examination, Fault, gist, is_upstream, read, refusals, run_tool
from fuzzing.pipelines import Case, draw_case
from fuzzing.programs import Flavor
from fuzzing.real_passes import after_real_passes

_SECONDS_PER_CASE = 20
_USUAL_MIX = (
    *[Flavor.UPSTREAM] * 7,
    *[Flavor.IREE] * 6,
    *[Flavor.NARROW] * 4,
    *[Flavor.DISPATCH] * 2,
    Flavor.VARIABLES,
)


@dataclass(frozen=True)
class ProgramFuzzer:
    flavors: tuple[Flavor, ...] = _USUAL_MIX
    mlir_opt: str | None = None
    iree_opt: str | None = None
    compile_every: int = 0
    against: str | None = None
    real_passes_every: int = 0
    """One program in so many goes through the passes of `mlir_opt` or `iree_opt` first."""

    def __call__(self, seeds: range) -> Tally:
        tally = Tally()
        cases = [self.case(seed, tally.counts) for seed in seeds]
        for case, fault in zip(cases, self.faults(cases, tally.counts), strict=True):
            if fault:
                tally.findings.append(Finding(fault.kind, case.seed, case.text, str(fault)))
        return tally

    def case(self, seed: int, counts: Counter[str] | None = None) -> Case:
        case = draw_case(seed, self.flavors)
        tool = self.mlir_opt if is_upstream(case.text) else self.iree_opt
        if tool and self.real_passes_every and seed % self.real_passes_every == 0:
            text = after_real_passes(tool, case.text, Random(seed))
            if counts is not None:
                counts[f"tool/real passes {'ran first' if text else 'failed'}"] += 1
            case = case._replace(text=text or case.text)
        return case._replace(passes=[]) if self.against else case

    def faults(self, cases: list[Case], counts: Counter[str]) -> list[Fault | None]:
        outcomes = [self._outcome(case, counts) for case in cases]
        faults = [each if isinstance(each, Fault) else None for each in outcomes]
        for tool, takes_upstream in ((self.mlir_opt, True), (self.iree_opt, False)):
            texts = {
                at: text
                for at, text in enumerate(outcomes)
                if isinstance(text, str)
                and is_upstream(text) == takes_upstream
                and ".func " in text  # No tool reads the syntax of 2021.
            }
            if tool and texts and not self.against:
                counts[f"tool/{'mlir' if takes_upstream else 'iree'}-opt read"] += len(texts)
                for at, fault in zip(texts, refusals(tool, [*texts.values()]), strict=True):
                    faults[at] = fault
        return faults

    def _outcome(self, case: Case, counts: Counter[str]) -> str | Fault:
        counts["programs"] += 1
        try:
            with time_limit(_SECONDS_PER_CASE):
                return self._examine(case, counts)
        except Fault as fault:
            return fault
        except TooSlow:
            return Fault("it does not end", traceback.format_exc(-12))
        except Exception as crash:
            return Fault(f"a crash: {gist(repr(crash))}", traceback.format_exc(-12))

    def _examine(self, case: Case, counts: Counter[str]) -> str:
        examination = Examination(case.text, case.seed, counts)
        if self.against:
            name = self.against
            counts[f"ran/{name}"] += 1
            done = run_tool(shlex.split(name), case.text)
            if done.returncode:
                counts[f"refused/{name}"] += 1
            else:
                examination.become(read(done.stdout, "its output"), name, audits=False)
            return done.stdout
        for spelling in case.passes:
            examination.run_pass(spelling)
        text = examination.check_round_trip()
        if self.compile_every and case.seed % self.compile_every == 0 and is_upstream(text):
            examination.check_compiled(text)
        return text

    def shrunk(self, finding: Finding) -> tuple[Case, str]:
        """The smallest case that was found with a fault of the same kind, and what is wrong."""
        detail = finding.detail

        def fails(case: Case) -> bool:
            nonlocal detail
            [fault] = self.faults([case], Counter())
            if is_same := fault is not None and fault.kind == finding.kind:
                detail = str(fault)
            return is_same

        def fails_as(text: str) -> bool:
            return fails(case._replace(text=text))

        case = self.case(finding.seed)
        passes = minimize_list(case.passes, lambda kept: fails(case._replace(passes=kept)))
        case = case._replace(passes=passes)
        try:
            while len(case.passes) > 1 and fails(later := _after_first_pass(case)):
                case = later
            text = reduce_text(case.text, fails_as)
        except Exception:
            text = case.text
        if text == case.text:  # The fault may be in reading, or go once the text is reprinted.
            text = "".join(
                minimize_list(text.splitlines(True), lambda kept: fails_as("".join(kept)))
            )
        return case._replace(text=text), detail


def _after_first_pass(case: Case) -> Case:
    return Case(case.seed, str(parse(case.text).run_pipeline(case.passes[0])), case.passes[1:])
