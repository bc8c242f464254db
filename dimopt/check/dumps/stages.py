"""What was found for each dump, and for a log as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from dimopt.check.dumps.logs import Dump
from dimopt.check.program import Program
from dimopt.check.verdicts import Outcome, Verdict, counted, worst

StageOutcome = Literal["agrees", "unchanged", "covered", "differs", "inconclusive", "not checked"]


@dataclass(eq=False)
class Stage:
    """The verdict on one pass: its dump, compared with the last one that could be checked."""

    number: int
    """Its place among the dumps, from 1."""
    dump: Dump
    verdicts: Sequence[Verdict] = ()
    """One for each function that the pass changed."""
    reason: str = ""
    """Why it was stepped over, if it was."""
    bridges: Sequence[Stage] = ()
    """The stages that were stepped over on the way to it. Its verdict is on those passes too."""
    covered_by: Stage | None = None
    """If it was not run to save time, the later stage that agrees and takes in its changes."""
    programs: tuple[Program, Program] | None = None
    """The two whole modules that were compared."""

    @property
    def outcome(self) -> StageOutcome:
        if self.reason or self.covered_by:
            return "not checked" if self.reason else "covered"
        return worst(self.verdicts) if self.verdicts else "unchanged"

    @property
    def label(self) -> str:
        return f"dump {self.number} ({self.dump.flag})"

    @property
    def where(self) -> str:
        return f"{self.dump.source.name}:{self.dump.source.first_line}"

    def _detail(self) -> str:
        if self.covered_by:
            return f"by dump {self.covered_by.number}"
        for verdict in self.verdicts:
            if verdict.outcome == self.outcome != "agrees":
                is_named = verdict.function == self.dump.symbol
                return verdict.reason if is_named else f"@{verdict.function}: {verdict.reason}"
        inputs = sum(verdict.inputs for verdict in self.verdicts)
        parts = [counted(inputs, "input")] if inputs else []
        if self.bridges:
            parts.append(f"together with {counted(len(self.bridges), 'dump')} stepped over")
        return self.reason or ", ".join(parts)

    def __str__(self) -> str:
        subject = f" on @{self.dump.symbol}" if self.dump.symbol else ""
        line = f"{self.number:>4}  {self.outcome:<12}  {self.dump.flag}{subject}"
        return f"{line}: {detail}" if (detail := self._detail()) else line

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "pass": self.dump.flag,
            "symbol": self.dump.symbol or None,
            "file": self.dump.source.name,
            "line": self.dump.source.first_line,
            "outcome": self.outcome,
            "reason": self.reason,
            "bridges": [stage.number for stage in self.bridges],
            "covered_by": self.covered_by and self.covered_by.number,
            "verdicts": [verdict.to_json() for verdict in self.verdicts],
        }


class Summary:
    def __init__(self, stages: Iterable[Stage]) -> None:
        """Keeps the modules only of the stages that differ, since a log can hold hundreds."""
        self.stages: list[Stage] = []
        for stage in stages:
            stage.programs = stage.programs if stage.outcome == "differs" else None
            self.stages.append(stage)
        self.first_wrong = next(iter(self._with("differs")), None)
        bridged = {each for stage in self.stages for each in stage.bridges}
        self.gaps = [stage for stage in self._with("not checked") if stage not in bridged]
        """Those that were stepped over, and that no later verdict takes in."""

    def _with(self, outcome: StageOutcome) -> list[Stage]:
        return [stage for stage in self.stages if stage.outcome == outcome]

    @property
    def outcome(self) -> Outcome:
        """That of the stages that could be checked."""
        if verdicts := [verdict for stage in self.stages for verdict in stage.verdicts]:
            return worst(verdicts)
        return "inconclusive" if self.gaps else "agrees"

    def _blame(self, stage: Stage) -> Iterator[str]:
        yield f"The results first change in {stage.label}, at {stage.where}."
        if stage.bridges:
            others = ", ".join(each.label for each in stage.bridges)
            yield f"The cause may also be in what was stepped over before it: {others}."
        yield from (str(verdict) for verdict in stage.verdicts if verdict.outcome == "differs")

    def _gap(self) -> str:
        first, *rest = self.gaps
        others = f", or of {counted(len(rest), 'later dump')}" if rest else ""
        return f"The check had to stop at {first.label}: nothing is known of that{others}."

    def __str__(self) -> str:
        words = {"agrees": "agree", "differs": "differ"}
        counts = [
            f"{count} {words.get(outcome, outcome) if count > 1 else outcome}"
            for outcome in get_args(StageOutcome)
            if (count := len(self._with(outcome)))
        ]
        lines = [f"Of {counted(len(self.stages), 'dump')}: {', '.join(counts)}."]
        lines += [self._gap()] if self.gaps else []
        lines += self._blame(self.first_wrong) if self.first_wrong else []
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "first_wrong": self.first_wrong and self.first_wrong.number,
            "gaps": [stage.number for stage in self.gaps],
            "stages": [stage.to_json() for stage in self.stages],
        }
