"""The state of one module as the dumps of it go by."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dimopt.check.dumps.splicing import Fragment, Unchecked, function_names, unknown_holder
from dimopt.check.dumps.stages import Stage
from dimopt.check.options import CheckOptions
from dimopt.check.run.calls import Call
from dimopt.check.sequence import SequenceChecker
from dimopt.check.verdicts import worst
from dimopt.interp import Trap
from dimopt.ir import Operation


class Request(NamedTuple):
    """What is to be checked: with no `names` every function, with no `calls` on any input."""

    options: CheckOptions
    names: Collection[str]
    calls: Sequence[Call]


class Track:
    """One module, as of the last dump of it that could be checked."""

    def __init__(self, module: Operation, request: Request) -> None:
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
        """Compares the module that has the fragment in its place, and goes on from that one.

        Raises `Unchecked`, and stays as it was, if the stage has to be stepped over.
        """
        checker, names = self._checker, function_names(fragment.op)
        entries = checker.reference.program.entries.keys()
        if names & entries and names & entries <= self._trapping:
            raise Unchecked("an earlier form of it already traps on every input")
        module = fragment.spliced_into(self.module, place)
        holder = unknown_holder(module)
        if holder and function_names(self.module) - function_names(module):
            raise Unchecked(f"{holder.location}: dimopt cannot run a '{holder.name}'")
        verdicts = checker.check(module, self._request.calls, self._request.names)
        if not (verdicts or checker.candidate.program.entries):
            raise Unchecked("the module has no function that can be called")
        if must_agree and verdicts and worst(verdicts) != "agrees":
            raise Unchecked("it does not agree")
        if inputs := sum(each.inputs for each in verdicts):
            self.cost = checker.candidate.steps // inputs
        bridged = self._bridged_by(names, module)
        if not verdicts or any(each.inputs or each.outcome == "differs" for each in verdicts):
            stage.verdicts, stage.bridges = verdicts, bridged
            stage.programs = checker.reference.program, checker.candidate.program
        elif all(each.before_error for each in verdicts):  # The new module may do better.
            stage.reason = verdicts[0].reason
            trapping = (each for each in verdicts if isinstance(each.before_error, Trap))
            self._trapping.update(each.function for each in trapping)
        else:
            raise Unchecked(next(each.reason for each in verdicts if not each.before_error))
        for earlier in bridged:
            del self._stepped_over[earlier]
        checker.advance()
        self._is_stale &= place is not self.module
        self.module = module

    def _bridged_by(self, names: set[str], module: Operation) -> list[Stage]:
        """The stages that were stepped over, and changed no function but those of `names`."""
        others = function_names(module) - names
        return [stage for stage, changed in self._stepped_over.items() if not changed & others]

    def step_over(self, stage: Stage, mentioned: Collection[str]) -> None:
        if names := function_names(self.module).intersection(mentioned):
            self._stepped_over[stage] = names
            self._is_stale |= not stage.dump.is_function
