"""Follows a module through the dumps of a pipeline, and compares each with the one before it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from dimopt.check.dumps.batches import Batches
from dimopt.check.dumps.logs import Dump
from dimopt.check.dumps.splicing import Blobs, Fragment, Unchecked, function_names
from dimopt.check.dumps.stages import Stage
from dimopt.check.dumps.tracks import Request, Track
from dimopt.check.options import THOROUGH, CheckOptions, Effort
from dimopt.check.run.calls import Call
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
    pipeline = _Pipeline(module, Request(options._replace(carries_dead_code=True), names, calls))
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


class _Pipeline:
    """A dump that has no place in the input starts a track of its own.

    That is how the code of each dispatch is checked, although the stages that lead to it from the
    model cannot be read. A compiler may also run a second pipeline, to evaluate constants.
    """

    def __init__(self, module: Operation, request: Request) -> None:
        self._request = request
        self._blobs = Blobs(module)
        self._tracks = [Track(module, request)]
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
        if not function_names(fragment.op):
            raise Unchecked("it holds no function that dimopt can run")
        if self._request.names or not fragment.is_self_contained:
            raise Unchecked("it has no place in the last form of the input that could be checked")
        self._tracks.append(Track(fragment.alone(), self._request))
        stage.reason = "there is no earlier form of it; its later dumps are checked from here"


def _mentioned_functions(dump: Dump) -> set[str]:
    """The names of all that a dump may define, found without reading it."""
    if dump.is_function:
        return {dump.symbol}
    return {*re.findall(r'(?:@"?|sym_name = ")([^\s"(:<>,\]}]+)', dump.source.text)}
