"""Follows a module through the dumps of a pipeline, and compares each with the one before it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from dimopt.check.dumps.batches import Batches
from dimopt.check.dumps.logs import Dump
from dimopt.check.dumps.splicing import Blobs, Fragment, Unchecked, function_names, unknown_holder
from dimopt.check.dumps.stages import Stage
from dimopt.check.options import THOROUGH, CheckOptions, Effort
from dimopt.check.run.calls import Call
from dimopt.check.sequence import SequenceChecker
from dimopt.check.verdicts import worst
from dimopt.interp import Trap
from dimopt.ir import Operation

_SLOW_RUN = 20_000
"""The steps of one run from which passes are checked in batches, if each gets a single input."""


def effort_for(dumps: Sequence[Dump]) -> Effort:
    """For each pass, so that a long log does not take many times as long as a short one."""
    return THOROUGH.shared_by(len({dump.source.text for dump in dumps}))


def check_dumps(
    module: Operation,
    dumps: Sequence[Dump],
    options: CheckOptions,
    names: Collection[str] = (),
    calls: Sequence[Call] = (),
) -> Iterator[Stage]:
    """A stage for each dump, as soon as it has been checked. `module` is the pipeline's input.

    With `names` only those functions are checked, and with `calls` no input is generated.
    """
    names = [*names, *(call.function for call in calls)]
    pipeline = _Pipeline(module, _Request(options._replace(carries_dead_code=True), names, calls))
    batches, start = Batches(dumps), 0
    while start < len(dumps):
        is_slow = options.effort.least_inputs == 1 and pipeline.cost > _SLOW_RUN
        end = batches.end(start) if is_slow else start
        last = Stage(end + 1, dumps[end])
        if end == start:
            pipeline.check(last)
        elif not pipeline.agrees(last):
            batches.fail(end)
            continue
        yield from (Stage(at + 1, dumps[at], covered_by=last) for at in range(start, end))
        yield last
        start = end + 1


class _Request(NamedTuple):
    options: CheckOptions
    names: Collection[str]
    calls: Sequence[Call]


class _Track:
    """One module, as of the last dump of it that could be checked."""

    def __init__(self, module: Operation, request: _Request) -> None:
        self.module = module
        self.cost = 0
        """The steps of one run, when it was last run."""
        self._request = request
        self._checker = SequenceChecker(module, request.options)
        self._is_stale = False
        """Whether a dump that was stepped over may have changed more than functions in it."""
        self._stepped_over: dict[Stage, set[str]] = {}
        """Each with the functions that it may have changed."""
        self._trapping: set[str] = set()
        """The functions that trap on every input, so that no pass can make them worse."""

    def places_for(self, fragment: Fragment) -> list[Operation]:
        places = fragment.places_in(self.module)
        if not self._is_stale:
            return places
        return [
            place for place in places if place is self.module or fragment.stands_alone_at(place)
        ]

    def check(self, stage: Stage, fragment: Fragment, place: Operation, must_agree: bool) -> None:
        """Compares the module that has the fragment in its place, and goes on from that one."""
        checker, names = self._checker, function_names(fragment.op)
        if (
            entries := names & checker.reference.program.entries.keys()
        ) and entries <= self._trapping:
            raise Unchecked("an earlier form of it already traps on every input")
        module = fragment.spliced_into(self.module, place)
        holder = unknown_holder(module)
        if holder and function_names(self.module) - function_names(module):
            raise Unchecked(f"{holder.location}: dimopt cannot run a '{holder.name}'")
        verdicts = checker.check(module, self._request.calls, self._request.names)
        if must_agree and verdicts and worst(verdicts) != "agrees":
            raise Unchecked("it does not agree")
        if inputs := sum(each.inputs for each in verdicts):
            self.cost = checker.candidate.steps // inputs
        covered = self._covered_by(names, module)
        if not verdicts or any(each.inputs or each.outcome == "differs" for each in verdicts):
            stage.verdicts, stage.covers = verdicts, covered
            stage.programs = checker.reference.program, checker.candidate.program
        elif all(each.before_error for each in verdicts):  # The new module may do better.
            stage.reason = verdicts[0].reason
            trapping = (each for each in verdicts if isinstance(each.before_error, Trap))
            self._trapping.update(each.function for each in trapping)
        else:
            raise Unchecked(next(each.reason for each in verdicts if not each.before_error))
        for earlier in covered:
            del self._stepped_over[earlier]
        checker.advance()
        self._is_stale &= place is not self.module
        self.module = module

    def _covered_by(self, names: set[str], module: Operation) -> list[Stage]:
        """The stages that were stepped over, and changed no function but those of `names`."""
        others = function_names(module) - names
        return [stage for stage, changed in self._stepped_over.items() if not changed & others]

    def step_over(self, stage: Stage, mentioned: Collection[str]) -> None:
        if names := function_names(self.module).intersection(mentioned):
            self._stepped_over[stage] = names
            self._is_stale |= not stage.dump.is_function


class _Pipeline:
    """A dump that has no place in the input starts a track of its own.

    That is how the code of each dispatch is checked, although the stages that lead to it from the
    model cannot be read. A compiler may also run a second pipeline, to evaluate constants.
    """

    def __init__(self, module: Operation, request: _Request) -> None:
        self._request = request
        self._blobs = Blobs(module)
        self._tracks = [_Track(module, request)]
        self._last_text: str | None = None
        """That of the dump just before, if it was checked."""
        self._last_track = self._tracks[0]

    @property
    def cost(self) -> int:
        return self._last_track.cost

    def agrees(self, stage: Stage) -> bool:
        """Fills in the stage and goes on from it, but only if it agrees."""
        try:
            is_placed = self._check_in_place(
                stage, Fragment(stage.dump, self._blobs), must_agree=True
            )
        except Unchecked:
            return False
        if is_placed:
            self._last_text = stage.dump.source.text
        return is_placed

    def check(self, stage: Stage) -> None:
        """Fills in the stage."""
        dump = stage.dump
        if dump.source.text == self._last_text and not dump.has_failed:
            return
        try:
            fragment = Fragment(dump, self._blobs)
            if not self._check_in_place(stage, fragment, must_agree=False):
                self._start_track(stage, fragment)
        except Unchecked as reason:
            stage.reason, mentioned = str(reason), _mentioned_functions(dump)
            for track in self._tracks:
                track.step_over(stage, mentioned)
        self._last_text = None if stage.reason else dump.source.text

    def _check_in_place(self, stage: Stage, fragment: Fragment, must_agree: bool) -> bool:
        """False if no track has a place for the fragment."""
        for track in self._tracks:
            places = track.places_for(fragment)
            if len(places) > 1:
                raise Unchecked(
                    f"it could be any of {len(places)} ops in the module; "
                    "dump with --mlir-print-ir-module-scope"
                )
            if places:
                if places[0] is self._tracks[0].module:
                    del self._tracks[1:]  # A later pipeline may use their names for other code.
                track.check(stage, fragment, places[0], must_agree)
                self._last_track = track
                return True
        return False

    def _start_track(self, stage: Stage, fragment: Fragment) -> None:
        if self._request.names or not fragment.is_self_contained:
            raise Unchecked("it has no place in the last form of the input that could be checked")
        self._tracks.append(_Track(fragment.alone(), self._request))
        stage.reason = "there is no earlier form of it; its later dumps are checked from here"


def _mentioned_functions(dump: Dump) -> set[str]:
    """The names of all that a dump may define, found without reading it."""
    if dump.is_function:
        return {dump.symbol}
    return {*re.findall(r'(?:@"?|sym_name = ")([^\s"(:<>,\]}]+)', dump.source.text)}
