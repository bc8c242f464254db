"""Finds inputs that a function accepts, by running it and repairing what it traps on.

The search knows no op's shape rule, and does not ask the analyses that are under test. A trap says
which number was wrong; the variable behind it is found by its origin, by its value, or by probing.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from functools import cached_property
from math import prod

from dimopt.check.inputs.bindings import find_layout, with_bindings
from dimopt.check.inputs.constraints import (
    AT_MOST_ZERO,
    Side,
    ViolatedConstraint,
    violated_constraint,
)
from dimopt.check.inputs.data import UNBOUNDED, Style
from dimopt.check.inputs.repairs import Repair, Repairs
from dimopt.check.inputs.settings import RunSettings
from dimopt.check.inputs.space import ANY_TURN, InputSpace
from dimopt.check.inputs.variables import FunctionInputs, InputSpec, Numbers, Trial
from dimopt.check.options import Effort
from dimopt.check.run.calls import Call
from dimopt.check.run.runner import Runner
from dimopt.interp import (
    CannotRunError,
    FailedAssertion,
    Frame,
    LimitError,
    Listener,
    Origin,
    RunError,
    Trap,
)
from dimopt.interp.limits import Budget
from dimopt.ir import Block, CallLike, Operation

_STYLES = [*Style]
_FAILURES_KEPT = 3
_BYTES_PER_STEP = 3000
_WILD_MEMORY = 1 << 21  # If an extreme number does make a tensor, the run is cut short.

Outcome = Trial | ViolatedConstraint


class _OutOfAttempts(Exception):
    pass


class _Survivors(Listener):
    def __init__(self) -> None:
        self.ops: set[Operation] = set()

    def after_op(self, op: Operation, frame: Frame) -> None:
        self.ops.add(op)


class InputSearch:
    def __init__(
        self, runner: Runner, inputs: FunctionInputs, space: InputSpace, settings: RunSettings
    ) -> None:
        self.runner = runner
        self.inputs = inputs
        self.space = space
        self.settings = settings
        self.limits = runner.options.effort
        """Those of one run. They are tightened once the cost of a plain input is known."""
        self.error: RunError | None = None
        """The last one that a run ended with, or the first limit that was met."""
        self.failing: list[Trial] = []
        """Inputs that the function refused with an assertion. The caller takes them from here."""
        self.first: Trial | None = None
        self._rng = space.rng
        self._repairs = Repairs(inputs, space)
        self._attempts = 0
        self._last_call: Call | None = None
        self._drawn: deque[Numbers] = deque(maxlen=16)
        self._cures: dict[Hashable, Origin] = {}
        self._failures: Counter[Operation | None] = Counter()

    def draw(self, turn: int, previous: Call | None) -> Trial | None:
        """A random input. The first turns give plain ones, and later turns visit the edges."""
        attempts = self.runner.options.effort.attempts // (3 if self.first else 1)
        trial = self.settle(self._random_spec(turn, previous), attempts)
        if trial:
            self.accept(trial)
        elif not self.first:
            self.space.forget()  # A tie that was guessed may be what is in the way.
        return trial

    def accept(self, trial: Trial) -> bool:
        """Whether the function runs to its end on `trial`. If so, the search learns from it."""
        if self.runner.execution(trial.call, self.limits).error:
            return False
        known = self.space.ranges
        found = trial.spec.ranges if trial.spec else {}
        closed = {at: each for at, each in known.items() if each.stop < UNBOUNDED}
        self.space.ranges = {**known, **found, **closed}
        if not self.first:
            self.first, effort = trial, self.runner.options.effort
            steps = max(2 * effort.work, 8 * self.runner.execution(trial.call).steps)
            self.limits = self.limited_to(steps)
        return True

    def limited_to(self, steps: int) -> Effort:
        effort = self.runner.options.effort
        return effort._replace(max_steps=min(steps, effort.max_steps))

    def growth(self, trial: Trial) -> int:
        """How many times larger than those of the first input its sizes are, multiplied."""
        first = self.first and self.first.spec
        if not (first and trial.spec):
            return 1
        sizes = filter(self.space.is_size, self.space.groups)
        ratios = (abs(trial.spec.numbers[at]) // max(abs(first.numbers[at]), 1) for at in sizes)
        return prod(max(ratio, 1) for ratio in ratios)

    def settle(self, spec: InputSpec, attempts: int, limits: Effort | None = None) -> Trial | None:
        """`spec`, or an input near it, on which the function runs to its end."""
        self._attempts = attempts
        seen: set[Hashable] = set()
        try:
            outcome = self._try(spec, limits)
            while isinstance(outcome, ViolatedConstraint):
                seen.add(outcome.key)
                spec, outcome = self._repair(spec, outcome, seen)
        except _OutOfAttempts:
            return None
        return outcome

    def build(self, spec: InputSpec, limits: Effort) -> Call | ViolatedConstraint:
        memory = min(limits.max_memory, max(limits.max_steps * _BYTES_PER_STEP, 1 << 24))
        try:
            call = self.inputs.call(spec, Budget(memory, limits.max_steps))
            if not call.binding_uses:
                return call
            layout = find_layout(self.inputs, call, self.runner, limits._replace(max_memory=memory))
        except RunError as error:
            return violated_constraint(error, lambda listener: None)
        if self._attempts > limits.attempts // 6 and (overlap := layout.overlap()):
            low, high = overlap
            trap = Trap("overlaps another subspan")
            trap.locate(high.op)
            return ViolatedConstraint(trap, low.op, Side(low.end), Side(high.offset), AT_MOST_ZERO)
        return with_bindings(call, layout, self.inputs, spec)

    def _random_spec(self, turn: int, previous: Call | None) -> InputSpec:
        numbers = self.space.draw(turn)
        if numbers in self._drawn:  # A narrow assumption makes several edges the same.
            numbers = self.space.draw(ANY_TURN)
        self._drawn.append(numbers)
        ranges = {} if turn % 8 == 7 else self.space.ranges  # A larger table takes larger indices.
        style = _STYLES[turn % len(_STYLES)]
        spec = InputSpec(numbers, self._rng.getrandbits(32), style, ranges, previous=previous)
        if turn % 4 == 1 and self.inputs.may_alias:
            spec = self._with_aliases(spec, *self._rng.choice(self.inputs.may_alias))
        return self.settings.applied_to(spec, turn)

    def _with_aliases(self, spec: InputSpec, first: int, second: int) -> InputSpec:
        """Gives the two arguments one shape, as far as their sizes are free."""
        for source, target in ((first, second), (second, first)):
            for axis, size in enumerate(self.inputs.shape(source, spec)):
                if (origin := Origin("argument", target, axis)) in spec.numbers:
                    spec = spec._replace(numbers=self.space.moved(spec.numbers, origin, size))
        return spec._replace(aliased=(first, second))

    def _try(self, spec: InputSpec, limits: Effort | None = None) -> Outcome:
        if self._attempts <= 0:
            raise _OutOfAttempts
        self._attempts -= 1
        if limits is None:
            limits = self.limits
            if self.first and any(self.space.is_wild(*each) for each in spec.numbers.items()):
                limits = limits._replace(max_memory=min(limits.max_memory, _WILD_MEMORY))
        call = self.build(spec, limits)
        self._last_call = call if isinstance(call, Call) else None
        if isinstance(call, ViolatedConstraint):
            self._note(call.error)
            return call
        if spec.aliased and len({self.inputs.shape(at, spec) for at in spec.aliased}) > 1:
            return ViolatedConstraint(Trap("gives one buffer two shapes"))
        execution = self.runner.execution(call, limits)
        if (error := execution.error) is None:
            return Trial(call, spec)
        self._note(error)
        if isinstance(error, FailedAssertion):
            self._failures[error.op] += 1
            self.failing += [Trial(call, spec)] * (self._failures[error.op] <= _FAILURES_KEPT)
        elif isinstance(error, CannotRunError):
            self._attempts = min(self._attempts, 2)
        elif isinstance(error, LimitError) and execution.steps >= limits.max_steps:
            # It may never end, so a few cheap tries are all that is left.
            self._attempts = min(self._attempts, 6)
            if not self.first:
                self.limits = self.limited_to(2 * limits.work)
        return violated_constraint(error, lambda listener: self.runner.run(call, listener))

    def _note(self, error: RunError) -> None:
        if self.first or not isinstance(self.error, LimitError):
            self.error = error

    def _repair(
        self, spec: InputSpec, violated: ViolatedConstraint, seen: set[Hashable]
    ) -> tuple[InputSpec, Outcome]:
        """The first repair that gets past the constraint; failing that, any that changes it."""
        sidesteps = []
        for repair, outcome in self._explore(spec, violated):
            if isinstance(outcome, Trial) or self._is_further(outcome, violated, seen):
                self._attempts += 1  # A function of many arguments needs a repair for each.
                self._learn(spec, violated, repair)
                return repair.spec, outcome
            if outcome.key != violated.key:
                sidesteps.append((repair.spec, outcome))
        if sidesteps:
            return self._rng.choice(sidesteps)
        if not self.space.variables and not self.inputs.data:
            raise _OutOfAttempts
        numbers = self.space.draw(self._rng.choice((0, 1, 2, 7, ANY_TURN)))
        style = self._rng.choice((Style.SIGNED, Style.POSITIVE, Style.WHOLE))
        spec = spec._replace(
            numbers=numbers, seed=self._rng.getrandbits(32), style=style, ranges={}, fill=None
        )
        return spec, self._try(spec)

    def _is_further(
        self, new: ViolatedConstraint, old: ViolatedConstraint, seen: set[Hashable]
    ) -> bool:
        """Whether the last run met the `old` constraint, and did not just stop short of it."""
        if new.key in seen:
            return False
        if self._order.get(new.error.op, 0) >= self._order.get(old.error.op, 0):
            return True
        # A misused op traps only when its result is used, so an earlier one may come up later.
        survivors = _Survivors()
        if self._last_call and old.error.op and old.error.op.parent in self._sure_blocks:
            self.runner.run(self._last_call, survivors, effort=self.limits)
        return old.error.op in survivors.ops

    def _learn(self, spec: InputSpec, violated: ViolatedConstraint, repair: Repair) -> None:
        if repair.variable is None:
            return
        self._cures[violated.key] = repair.variable
        op = violated.error.op
        if op is None or op.parent not in self._sure_blocks:
            return  # What one branch demands must not narrow the inputs of the other.
        if repair.twin:
            self.space.tie(repair.variable, repair.twin)
        elif spec.numbers[repair.variable] == violated.left.number:
            self.space.restrict(repair.variable, violated.rows)

    def _explore(
        self, spec: InputSpec, violated: ViolatedConstraint
    ) -> Iterator[tuple[Repair, Outcome]]:
        tried = [spec]

        def each_new(repairs: Iterator[Repair]) -> Iterator[tuple[Repair, Outcome]]:
            for repair in repairs:
                if repair.spec not in tried:
                    tried.append(repair.spec)
                    yield repair, self._try(repair.spec)

        yield from each_new(self._repairs.guesses(spec, violated))
        if violated.allowed:
            leaders = [*self.space.groups]
            self._rng.shuffle(leaders)
            cure = self._cures.get(violated.key)
            for leader in sorted(leaders, key=lambda each: cure not in self.space.groups[each]):
                yield from self._probe(spec, violated, leader)
            yield from each_new(self._repairs.data_guesses(spec, violated))

    def _probe(
        self, spec: InputSpec, violated: ViolatedConstraint, variable: Origin
    ) -> Iterator[tuple[Repair, Outcome]]:
        """The secant method: sees how the wrong number follows the variable, and aims by that."""
        space = self.space
        old, step = spec.numbers[variable], space.step(variable)
        wanted = 2 * step if space.is_wild(variable, old) else old + step
        if space.moved(spec.numbers, variable, wanted)[variable] == old:
            wanted = old - step
        is_axis = any(member.axis is not None for member in space.groups[variable])
        for _ in range(3):
            # An empty axis meets most constraints, and leaves nothing to compare.
            numbers = space.moved(spec.numbers, variable, max(wanted, 1) if is_axis else wanted)
            if (new := numbers[variable]) == old:
                return
            moved = spec._replace(numbers=numbers)
            yield Repair(moved), (outcome := self._try(moved))
            if isinstance(outcome, Trial) or outcome.key != violated.key:
                return
            if not (rise := outcome.gap - violated.gap):
                return
            self._cures[violated.key] = variable
            shortfall = (self._repairs.target(outcome) - outcome.gap) * (new - old)
            away = -(-abs(shortfall) // abs(rise)) * (1 if shortfall * rise > 0 else -1)
            old, wanted, violated = new, new + away, outcome

    @cached_property
    def _order(self) -> dict[Operation | None, int]:
        return {op: position for position, op in enumerate(self.inputs.ops)}

    @cached_property
    def _sure_blocks(self) -> set[Block]:
        """Those that every call runs."""
        blocks = {self.inputs.signature.function.code.entry}
        for op in self.inputs.ops:
            if isinstance(op, CallLike) and op.parent in blocks and (callee := op.target()):
                blocks.update(callee.code.blocks[:1])
        return blocks
