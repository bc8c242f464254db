"""Finds inputs on which a function does not trap, by running it and mending what it complains of.

The search knows no op's shape rule, and does not ask the analyses that are under test. A trap says
which number was wrong; the knob behind it is found by its origin, by its value, or by probing.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from dimopt.analysis.progression import exactly
from dimopt.check.complaints import AT_MOST_ZERO, Complaint, Side, complaint_of
from dimopt.check.data import Style
from dimopt.check.effort import Effort
from dimopt.check.parameters import Parameters, Recipe
from dimopt.check.runner import Call, Runner
from dimopt.check.space import ANY_TURN, MODEST, Numbers, Space, at_least
from dimopt.interp import CannotRunError, LimitError, Origin, OutOfBounds, RunError, Tensor, Trap
from dimopt.interp.limits import Budget
from dimopt.ir import Block, CallLike, IntegralType, Operation

_STYLES = (Style.SIGNED, Style.POSITIVE, Style.EXACT, Style.SIGNED, Style.EXTREME)
_INDEX_RANGES = (range(1, 8), range(2), range(1, 2), range(1))
_ELEMENTS_PER_STEP = 1000
_WILD_MEMORY = 1 << 21  # If an extreme number does make a tensor, the run is cut short.


class Trial(NamedTuple):
    """An input, and what the module that counts as right gives for it."""

    call: Call
    outputs: list[Tensor]
    recipe: Recipe | None = None


class Move(NamedTuple):
    recipe: Recipe
    knob: Origin | None = None
    twin: Origin | None = None
    """The knob that it is made equal to."""


class _OutOfAttempts(Exception):
    pass


class Search:
    def __init__(self, runner: Runner, name: str, landmarks: Sequence[int], seed: int) -> None:
        self.runner = runner
        self.rng = Random(f"{seed} {name}".encode(errors="surrogateescape"))
        self.parameters = Parameters(runner.program, name)
        self.space = Space(self.parameters.knobs, landmarks, self.rng)
        self.obstacle: RunError | None = None
        """The last trap that could not be mended."""
        self.keeps = True
        """Whether a call that ends well stays in the globals."""
        self._effort = runner.effort
        self._attempts = 0
        self._drawn: deque[Numbers] = deque(maxlen=16)
        self._last: Recipe | None = None
        self._cures: dict[Hashable, Origin] = {}
        self._has_indices = any(isinstance(t, IntegralType) for t in self.parameters.data_elements)

    def find(self, turn: int) -> Trial | None:
        numbers = self.space.draw(turn)
        if numbers in self._drawn:  # A narrow assumption makes several edges the same.
            numbers = self.space.draw(ANY_TURN)
        self._drawn.append(numbers)
        recipe = Recipe(numbers, self.rng.getrandbits(32), _STYLES[turn % len(_STYLES)])
        if last := self._last:
            recipe = recipe._replace(index_range=last.index_range, index_width=last.index_width)
        spent, effort = self.runner.steps, self.runner.effort
        trial = self.settle(recipe, effort.attempts // (3 if self._last else 1))
        if trial and not self._last:
            # Now that the cost of a plain input is known, no other may cost much more.
            limit = max(2 * effort.work, 8 * (self.runner.steps - spent))
            self._effort = effort._replace(max_steps=min(limit, effort.max_steps))
        elif not trial and not self._last:
            self.space.forget()  # A tie that was guessed may be what is in the way.
        self._last = trial.recipe if trial else self._last
        return trial

    def settle(self, recipe: Recipe, attempts: int) -> Trial | None:
        """`recipe`, or one near it, on which the function runs to its end."""
        self._attempts = attempts
        seen: set[Hashable] = set()
        try:
            outcome = self._try(recipe)
            while isinstance(outcome, Complaint):
                self.obstacle = self._telling(outcome.error)
                seen.add(outcome.key)
                recipe, outcome = self._mend(recipe, outcome, seen)
        except _OutOfAttempts:
            return None
        return outcome

    def _telling(self, error: RunError) -> RunError:
        """The first limit that was met is the one that the user set."""
        return self.obstacle if isinstance(self.obstacle, LimitError) else error

    def _try(self, recipe: Recipe) -> Trial | Complaint:
        if self._attempts <= 0:
            raise _OutOfAttempts
        self._attempts -= 1
        runner, effort = self.runner, self._effort
        if any(self.space.is_wild(*each) for each in recipe.numbers.items() if self._last):
            effort = effort._replace(max_memory=_WILD_MEMORY)
        try:
            call = self._call(recipe, effort)
        except RunError as error:
            return complaint_of(error, lambda observer: None)
        if isinstance(call, Complaint):
            return call
        spent = runner.steps
        runner.steps += sum(array.size for array in call.inputs) // _ELEMENTS_PER_STEP
        result = runner.attempt(call, keep=self.keeps, effort=effort)
        if not isinstance(result, RunError):
            runner.steps += sum(output.data.size for output in result) // _ELEMENTS_PER_STEP
            return Trial(call, result, recipe)
        if isinstance(result, CannotRunError):
            self._attempts = min(self._attempts, 2)
        elif isinstance(result, LimitError) and runner.steps - spent >= effort.max_steps:
            # It may never end, so a few cheap tries are all that is left.
            self._attempts = min(self._attempts, 6)
            if not self._last:
                self._effort = effort._replace(max_steps=min(effort.max_steps, 2 * effort.work))
        return complaint_of(
            result, lambda observer: runner.attempt(call, keep=False, observer=observer)
        )

    def _call(self, recipe: Recipe, effort: Effort) -> Call | Complaint:
        parameters, budget = self.parameters, Budget(effort.max_memory, effort.max_steps)
        arguments = parameters.arguments(recipe, budget)
        uses = parameters.signature.binding_uses
        call = Call(parameters.name, arguments, parameters.constants(recipe), binding_uses=uses)
        if not parameters.signature.binding_uses:
            return call
        from dimopt.check.dispatch import find_layout, with_bindings

        layout = find_layout(parameters, call, self.runner, budget)
        if self._attempts > effort.attempts // 6 and (overlap := layout.overlap()):
            low, high = overlap
            error = Trap("overlaps another subspan")
            error.locate(high.op)
            return Complaint(error, low.op, Side(low.end), Side(high.offset), AT_MOST_ZERO)
        return with_bindings(call, layout, recipe, budget)

    # Mending.

    def _mend(
        self, recipe: Recipe, complaint: Complaint, seen: set[Hashable]
    ) -> tuple[Recipe, Trial | Complaint]:
        """The first move that gets past the complaint; failing that, any that changes it."""
        sidesteps = []
        for move, outcome in self._explore(recipe, complaint):
            if isinstance(outcome, Trial) or self._is_further(outcome, complaint, seen):
                self._learn(recipe, complaint, move)
                return move.recipe, outcome
            if outcome.key != complaint.key:
                sidesteps.append((move.recipe, outcome))
        if sidesteps:
            return self.rng.choice(sidesteps)
        if not self.space.knobs and not self.parameters.data_elements:
            raise _OutOfAttempts
        numbers = self.space.draw(self.rng.choice((0, 1, 2, 7, ANY_TURN)))
        recipe = Recipe(numbers, self.rng.getrandbits(32), self.rng.choice(_STYLES[:3]))
        return recipe, self._try(recipe)

    def _is_further(self, new: Complaint, old: Complaint, seen: set[Hashable]) -> bool:
        order = self._order
        return new.key not in seen and order.get(new.error.op, 0) >= order.get(old.error.op, 0)

    def _learn(self, recipe: Recipe, complaint: Complaint, move: Move) -> None:
        if move.knob is None:
            return
        self._cures[complaint.key] = move.knob
        op = complaint.error.op
        if op is None or op.parent not in self._sure_blocks:
            return  # What one branch demands must not narrow the inputs of the other.
        if move.twin:
            self.space.tie(move.knob, move.twin)
        elif recipe.numbers[move.knob] == complaint.left.number:
            self.space.restrict(move.knob, complaint.rows)

    def _explore(
        self, recipe: Recipe, complaint: Complaint
    ) -> Iterator[tuple[Move, Trial | Complaint]]:
        tried = [recipe]
        for move in self._guesses(recipe, complaint):
            if move.recipe not in tried:
                tried.append(move.recipe)
                yield move, self._try(move.recipe)
        if complaint.allowed:
            leaders = [*self.space.groups]
            self.rng.shuffle(leaders)
            cure = self._cures.get(complaint.key)
            for knob in sorted(leaders, key=lambda each: cure not in self.space.groups[each]):
                yield from self._probe(recipe, complaint, knob)

    def _probe(
        self, recipe: Recipe, complaint: Complaint, knob: Origin
    ) -> Iterator[tuple[Move, Trial | Complaint]]:
        """The secant method: sees how the wrong number follows the knob, and aims by that."""
        old, step = recipe.numbers[knob], self.space.step(knob)
        wanted = 2 * step if self.space.is_wild(knob, old) else old + step
        if self.space.moved(recipe.numbers, knob, wanted)[knob] == old:
            wanted = old - step
        is_axis = any(member.axis is not None for member in self.space.groups[knob])
        for _ in range(3):
            # An empty axis ends most complaints, and with them all that there was to compare.
            numbers = self.space.moved(recipe.numbers, knob, max(wanted, 1) if is_axis else wanted)
            if (new := numbers[knob]) == old:
                return
            move = Move(recipe._replace(numbers=numbers), knob)
            yield move._replace(knob=None), (outcome := self._try(move.recipe))
            if isinstance(outcome, Trial) or outcome.key != complaint.key:
                return
            if not (rise := outcome.gap - complaint.gap):
                return
            self._cures[complaint.key] = knob
            shortfall = (self._target(outcome) - outcome.gap) * (new - old)
            away = -(-abs(shortfall) // abs(rise)) * (1 if shortfall * rise > 0 else -1)
            old, wanted, complaint = new, new + away, outcome

    def _target(self, complaint: Complaint) -> int:
        """A gap that would do: well inside an assumption, and at or near any other bound."""
        allowed = complaint.allowed
        assert allowed
        if complaint.rows:
            return self.space.plain_size(allowed)
        slack = self.rng.choice((0, 0, 1, 3))
        return at_least(allowed, at_least(allowed, complaint.gap) + slack * (allowed.high and 1))

    def _guesses(self, recipe: Recipe, complaint: Complaint) -> Iterator[Move]:
        space, numbers = self.space, recipe.numbers

        def move(knob: Origin, value: int, twin: Origin | None = None) -> Move:
            moved = space.moved(numbers, knob, value)
            moved = space.moved(moved, twin, value) if twin else moved
            return Move(recipe._replace(numbers=moved), knob, twin)

        lefts, rights = (self._suspects(numbers, side) for side in complaint[2:4])
        if complaint.rows:
            assert complaint.allowed
            for knob in lefts:
                for row in space.within(knob, [complaint.allowed])[:1]:
                    yield move(knob, space.plain_size(row, numbers.values()))
        elif complaint.allowed:
            if complaint.allowed == exactly(0):
                for left, right in [(a, b) for a in lefts for b in rights if a != b][:4]:
                    for row in space.within(left, space.domains[right])[:1]:
                        for size in sorted((numbers[left], numbers[right])):
                            yield move(left, at_least(row, size), right)
            if isinstance(complaint.error, OutOfBounds):
                yield from self._data_guesses(recipe, complaint)
            shift = self._target(complaint) - complaint.gap
            guesses = [move(knob, numbers[knob] - shift) for knob in rights]
            guesses += [move(knob, numbers[knob] + shift) for knob in lefts]
            yield from (
                each for each in guesses if each.knob and each.recipe.numbers[each.knob] > 0
            )
            if isinstance(complaint.error, OutOfBounds):  # In a loop, it was only the first step.
                largest = max((abs(n) for n in numbers.values() if abs(n) < MODEST), default=0)
                yield from (move(knob, 2 * largest + 1) for knob in rights)
        elif isinstance(complaint.error, LimitError):
            for size in (3, 1):
                small = numbers
                for knob in space.groups:
                    small = space.moved(small, knob, size) if abs(small[knob]) > size else small
                yield Move(recipe._replace(numbers=small))
        else:
            yield from self._data_guesses(recipe, complaint)

    def _data_guesses(self, recipe: Recipe, complaint: Complaint) -> Iterator[Move]:
        if not self._has_indices:
            return
        ranges: Sequence[range] = _INDEX_RANGES
        if isinstance(error := complaint.error, OutOfBounds):
            ranges = [range(max(min(error.size, 128) >> halvings, 1)) for halvings in (0, 1, 7)]
        types = [t for t in self.parameters.data_elements if isinstance(t, IntegralType)]
        for width in sorted({min(max(type_.width, 2), 32) for type_ in types}, reverse=True):
            for allowed in ranges:
                yield Move(recipe._replace(index_range=allowed, index_width=width))

    def _suspects(self, numbers: Numbers, side: Side) -> list[Origin]:
        """The groups that a number may simply be. Sizes are drawn apart so that this tells."""
        if side.origin and numbers.get(side.origin) == side.number:
            return [self.space.leaders[side.origin]]
        leaders = [leader for leader in self.space.groups if numbers[leader] == side.number]
        self.rng.shuffle(leaders)
        return leaders[:3]

    @cached_property
    def _order(self) -> dict[Operation | None, int]:
        return {op: position for position, op in enumerate(self.parameters.ops)}

    @cached_property
    def _sure_blocks(self) -> set[Block]:
        """Those that every call runs."""
        blocks = {self.parameters.signature.function.code.entry}
        for op in self.parameters.ops:
            if isinstance(op, CallLike) and op.parent in blocks and (callee := op.target()):
                blocks.update(callee.code.blocks[:1])
        return blocks
