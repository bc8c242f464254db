"""The inputs of a check, in the order in which they are run, with the outputs that are right."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from random import Random

from dimopt.check.runner import Call, Runner
from dimopt.check.search import Search, Trial
from dimopt.interp import CannotRunError, RunError, Trap
from dimopt.interp.bindings import binding_uses

_MOST_MISSES = 3


class Trials:
    def __init__(self, runner: Runner, seed: int) -> None:
        self.runner = runner
        self.seed = seed
        self.drawn: list[Trial] = []
        self.searches: dict[str, Search] = {}
        self.obstacles: dict[str, str] = {}
        """For each function that has no input, why not."""

    def give(self, call: Call) -> None:
        call = call._replace(binding_uses=binding_uses(self.runner.program.entries[call.function]))
        result = self.runner.attempt(call)
        if isinstance(result, RunError):
            self.obstacles[call.function] = _excuse(result, "the given input")
        else:
            self.drawn.append(Trial(call, result))

    def discard(self, names: Collection[str]) -> None:
        self.drawn = [trial for trial in self.drawn if trial.call.function not in names]
        for name in names:
            self.searches.pop(name, None)

    def draw(self, landmarks: Mapping[str, Sequence[int]], tick: Callable[[], object]) -> None:
        """For the functions that `landmarks` names. They take turns, so that each sees the
        globals as the others leave them."""
        rng = Random(self.seed)
        streams = [self._stream(name, numbers) for name, numbers in landmarks.items()]
        while streams:
            for stream in [*streams]:
                if trial := next(stream, None):
                    self.drawn.append(trial)
                    tick()
                else:
                    streams.remove(stream)
            rng.shuffle(streams)
        if self.runner.program.has_state and len(landmarks) > 1:
            # A cheap function has the last word after a costly one, and the reverse.
            self.drawn += filter(None, [search.find(0) for search in self.searches.values()])

    def _stream(self, name: str, landmarks: Sequence[int]) -> Iterator[Trial]:
        runner, effort = self.runner, self.runner.effort
        try:
            search = Search(runner, name, landmarks, self.seed)
        except CannotRunError as error:
            self.obstacles[name] = error.reason
            return
        takes_data = bool(search.parameters.data_elements) or runner.program.has_state
        seen: set[frozenset[object]] = set()
        work = found = 0
        for turn in range(effort.inputs if takes_data or search.space.knobs else 1):
            start = runner.steps
            trial = search.find(turn)
            work += runner.steps - start
            if trial and trial.recipe:
                self.searches[name] = search
                numbers: frozenset[object] = frozenset(trial.recipe.numbers.items())
                if takes_data or numbers not in seen:
                    seen.add(numbers)
                    found += 1
                    yield trial
            is_spent = work > effort.work and turn + 1 >= effort.least_inputs
            if (is_spent and found) or (not found and turn + 1 >= _MOST_MISSES):
                break
            if not found and not isinstance(search.obstacle, Trap):
                break
        if not found and search.obstacle:
            self.obstacles[name] = _excuse(search.obstacle, "every input that was tried")


def spell_error(error: RunError) -> str:
    message = error.diagnostic.message
    return f"{error.diagnostic.location}: {message}" if error.op else message


def _excuse(error: RunError, inputs: str) -> str:
    if isinstance(error, Trap):
        return f"before, it traps on {inputs}: {spell_error(error)}"
    return f"before, it cannot be run to its end: {spell_error(error)}"
