"""Runs two modules on the same inputs and compares their outputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, permutations

from dimopt.check.changes import computation_around
from dimopt.check.compare.comparator import Comparator
from dimopt.check.function_check import Campaign, Corpus, FunctionCheck
from dimopt.check.inputs.variables import Trial
from dimopt.check.options import EXACT, ORDINARY, CheckOptions, Effort, Tolerance
from dimopt.check.program import Program
from dimopt.check.run.calls import Call
from dimopt.check.run.grids import with_workloads
from dimopt.check.run.missing_data import Weights
from dimopt.check.run.runner import Runner
from dimopt.check.run.undefined import IndexFits
from dimopt.check.verdicts import Counterexample, Difference, Verdict
from dimopt.interp import Provider, Signature
from dimopt.ir import DenseResourceAttr, Operation

_MOST_PAIRS = 32


def check_modules(
    before: Operation,
    after: Operation,
    seed: int = 0,
    effort: Effort = ORDINARY,
    check_facts: bool = False,
    *,
    tolerance: Tolerance = EXACT,
    provider: Provider | None = None,
    functions: Collection[str] | None = None,
) -> list[Verdict]:
    """A verdict for each public function of `before`, or for each of `functions`.

    A private function gets one too if it has changed and nothing in `before` uses it.
    """
    # A `dimopt.Module` stands for its root op.
    before, after = (getattr(each, "operation", each) for each in (before, after))
    options = CheckOptions(seed, effort, check_facts, tolerance, provider)
    return Checker.of(before, after, options).check(functions)


class Checker:
    def __init__(self, before: Runner, after: Runner, corpora: Mapping[str, Corpus] = {}) -> None:
        """`corpora` are those of the check that had `before` as its second module."""
        self.before, self.after = before.program, after.program
        self.corpora = dict(corpora)
        fits = IndexFits(self.before, self.after)
        before.guard = fits if fits.stored else None
        if before.guard or (
            self.before.has_state and self.before.entries.keys() - self.after.entries.keys()
        ):
            self.corpora.clear()
        self._campaign = Campaign(Comparator(before, after))

    @staticmethod
    def of(before: Operation, after: Operation, options: CheckOptions) -> Checker:
        first, weights = Program(before), Weights(options)
        second = with_workloads(first, after)
        return Checker(Runner(first, options, weights), Runner(second, options, weights))

    @property
    def common(self) -> list[str]:
        """The entries that can be called in the same way in both modules."""
        names = []
        for name, old in self.before.entries.items():
            new = self.after.entries.get(name)
            if new and (new.is_public if old.is_public else old.function_type is new.function_type):
                names.append(name)
        return names

    @property
    def steps(self) -> int:
        """How many steps its runs have taken so far."""
        return self._campaign.comparator.steps

    def has_changed(self, name: str) -> bool:
        return self.before.fingerprint(name) != self.after.fingerprint(name)

    def check(self, names: Collection[str] | None = None) -> list[Verdict]:
        """Of the entries `names`, or of all but the private ones that have not changed."""
        if names is None:
            entries = self.before.entries
            wanted = [at for at in self.common if entries[at].is_public or self.has_changed(at)]
        else:
            wanted = [name for name in self.common if name in names]
        lost = [each for each in self.lost() if names is None or each.function in names]
        checks = {name: FunctionCheck(self._campaign, name) for name in wanted}
        wrappers = {name: inner for name in wanted if (inner := self._wrapped(name, wanted))}
        effort = self._campaign.options.effort
        _take_turns(
            check.on_generated_inputs(self.corpora.get(name, Corpus()), effort)
            for name, check in checks.items()
            if name not in wrappers
        )
        scant = effort._replace(inputs=1, least_inputs=1, work=0)
        for name in sorted(wrappers, key=lambda each: len(self.before.reached(each))):
            borrowed = Corpus(None, self._trials_through(name, checks[wrappers[name]]))
            _take_turns([checks[name].on_generated_inputs(borrowed, scant)])
        self._call_in_each_order(checks)
        return self._verdicts(checks) + lost

    def check_calls(self, calls: Sequence[Call]) -> list[Verdict]:
        """On these calls alone, with no generated input."""
        names = [*dict.fromkeys(call.function for call in calls)]
        checks = {
            name: FunctionCheck(self._campaign, name) for name in names if name in self.common
        }
        for name, check in checks.items():
            uses = Signature(self.before.entries[name]).binding_uses
            own = [replace(call, binding_uses=uses) for call in calls if call.function == name]
            _take_turns([check.on_calls(own)])
        return self._verdicts(checks) + [each for each in self.lost() if each.function in names]

    def lost(self) -> list[Verdict]:
        common, difference = (
            self.common,
            Difference("signature", "it is not a public function after"),
        )
        return [
            Verdict(name, function.location, counterexample=Counterexample(difference))
            for name, function in self.before.entries.items()
            if name not in common and not self.before.may_lose(name, common)
        ]

    def _wrapped(self, name: str, checked: Sequence[str]) -> str | None:
        """A checked function that `name` calls, if all of its changes are in such functions.

        IREE's `main` is such a wrapper around `main$async`, and needs next to no inputs of its own.
        """
        before = self.before
        reached = {*before.reached(name)}
        inner = [at for at in checked if at != name and before.entries[at] in reached]
        is_recursive = any(before.entries[name] in before.reached(at) for at in inner)
        if not inner or is_recursive or self._campaign.states.are_kept:
            return None
        own = [computation_around(program, name, inner) for program in (before, self.after)]
        return inner[0] if own[0] == own[1] else None

    def _trials_through(self, wrapper: str, inner: FunctionCheck) -> list[Trial]:
        """A call of `inner`, made on its wrapper: the one that differs, if there is one."""
        signatures = (Signature(self.before.entries[name]) for name in (wrapper, inner.name))
        first, second = ([each.type for each in x.data_arguments] for x in signatures)
        found = inner.verdict.counterexample
        calls = found.calls if found else [trial.call for trial in inner.corpus.trials[:1]]
        return [Trial(replace(call, function=wrapper)) for call in calls if first == second]

    def _call_in_each_order(self, checks: Mapping[str, FunctionCheck]) -> None:
        states = self._campaign.states
        pairs = (pair for pair in permutations(states.first, 2) if states.share_globals(*pair))
        for first, second in islice(pairs, _MOST_PAIRS):
            for previous in dict.fromkeys([states.first[first], states.latest[first]]):
                _take_turns([checks[second].after_call(previous)])

    def _verdicts(self, checks: Mapping[str, FunctionCheck]) -> list[Verdict]:
        for name, check in checks.items():
            check.verdict.elements = (
                check.verdict.elements or self._campaign.states.seen_later[name]
            )
            self.corpora[name] = check.corpus
        verdicts = {name: check.finish() for name, check in checks.items()}
        for name, verdict in verdicts.items():
            for call in verdict.counterexample.calls[:-1] if verdict.counterexample else ():
                if call.function in verdicts:
                    verdicts[call.function].doubt = f"@{name} differs after a call of it"
            if verdict.outcome == "agrees":
                verdict.doubt = self._elided_weights(name)
        return [*verdicts.values()]

    def _elided_weights(self, name: str) -> str:
        """All `__elided__` weights of one type get the same data, so a mix-up would not show."""
        ops = [*self.before.reached(name), *self.before.globals.values()]
        resources = (
            x for op in ops for x in op.attributes.values() if isinstance(x, DenseResourceAttr)
        )
        counts = Counter(each.type for each in resources if each.resource.name == "__elided__")
        for type_, count in counts.most_common(1):
            if count > 1 and self.has_changed(name):
                return (
                    f"{count} weights of type '{type_}' are elided and cannot be told apart, so "
                    "using the wrong one would not show; print the files with their weights"
                )
        return ""


def _take_turns(checks: Iterable[Iterator[None]]) -> None:
    """Runs them to their ends, so that each function finds the globals as the others leave them."""
    running = [*checks]
    while running:
        running = [check for check in running if next(check, False) is None]
