"""The values that a function's input variables may take, and the telling ones among them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from random import Random

from dimopt.analysis.progression import Progression, exactly
from dimopt.check.inputs.variables import InputVariable, Numbers
from dimopt.interp import Origin

ANY_TURN = 9
"""A turn on which a size is drawn freely."""

MODEST = 1 << 12

_COMMON_TILES = (8, 4, 16, 32)
_LARGEST_TILE = 256
_MOST_ALTERNATIVES = 64
_SWEEP_FROM = 40  # From this turn on, a lone scalar with few values goes through them all.
_LEAST_FRUGAL_BLOCK = 4


class InputSpace:
    """Variables that must be equal are in one group, which is named by its first member."""

    def __init__(
        self, variables: Mapping[Origin, InputVariable], rng: Random, is_frugal: bool = False
    ) -> None:
        """If it `is_frugal`, the first size may be a single block of several elements."""
        self.variables = variables
        self._is_frugal = is_frugal
        self.rng = rng
        self.aim_at(())
        self.forget()

    def aim_at(self, constants: Sequence[int]) -> None:
        """Takes the integers that the programs mention, the most telling first."""
        self.constants = constants
        tiles = [number for number in constants if 2 < number <= _LARGEST_TILE]
        self.tiles = [*dict.fromkeys([*tiles[:6], *_COMMON_TILES])]

    def forget(self) -> None:
        self.groups = {origin: [origin] for origin in self.variables}
        self.leaders = {origin: origin for origin in self.variables}
        self.domains: dict[Origin, list[Progression]] = {
            origin: [*map(exactly, variable.options)] or [_whole_range(origin, variable)]
            for origin, variable in self.variables.items()
        }
        """For each group, alternatives that come from the rows of assumptions."""
        self.ranges: Mapping[Origin, range] = {}
        """What the tensors of integers are known to take."""

    def tie(self, a: Origin, b: Origin) -> None:
        a, b = self.leaders[a], self.leaders[b]
        if a != b and self.restrict(a, self.domains[b]):
            self.leaders |= dict.fromkeys(self.groups[b], a)
            self.groups[a] += self.groups.pop(b)

    def restrict(self, origin: Origin, rows: Sequence[Progression]) -> bool:
        """Does nothing, and says so, if no value would be left."""
        if common := self.within(origin, rows):
            self.domains[self.leaders[origin]] = common
        return bool(common)

    def within(self, origin: Origin, rows: Sequence[Progression]) -> list[Progression]:
        pairs = product(self.domains[self.leaders[origin]], rows)
        common = dict.fromkeys(filter(None, (old.meet(new) for old, new in pairs)))
        return [*common][:_MOST_ALTERNATIVES]

    def is_size(self, leader: Origin) -> bool:
        return any(self.variables[member].is_size for member in self.groups[leader])

    def step(self, origin: Origin) -> int:
        return min(row.step for row in self.domains[self.leaders[origin]]) or 1

    def is_wild(self, origin: Origin, number: int) -> bool:
        """Whether it is a size far beyond any that its assumptions call for."""
        if abs(number) <= MODEST or not self.variables[origin].is_size:
            return False
        rows = self.domains[self.leaders[origin]]
        return abs(number) > 16 * max(max(row.low, row.step) for row in rows)

    def moved(self, numbers: Numbers, origin: Origin, value: int) -> Numbers:
        """With the group of `origin` at its first allowed value from `value` up, or its last."""
        leader = self.leaders[origin]
        nearest = [at_least(row, value) for row in self.domains[leader]]
        value = min(nearest, key=lambda each: (each < value, abs(each - value)))
        return {**numbers, **dict.fromkeys(self.groups[leader], value)}

    def lowered(self, numbers: Numbers, origin: Origin, value: int) -> Numbers:
        """With the group of `origin` at its first allowed value from `value` down, or its least."""
        rows = self.domains[self.leaders[origin]]
        nearest = [-at_least(row.negated(), -value) for row in rows]
        return self.moved(numbers, origin, min(nearest, key=lambda x: (x > value, abs(x - value))))

    def with_room_for(self, numbers: Numbers, origin: Origin) -> Numbers:
        """With the other sizes as small as they can be, if that of `origin` is large."""
        if abs(numbers[origin]) > _LARGEST_TILE and self.is_size(leader := self.leaders[origin]):
            for other in self.groups:
                if other != leader and any(each.axis is not None for each in self.groups[other]):
                    numbers = self.moved(numbers, other, 1)
        return numbers

    def draw(self, turn: int) -> Numbers:
        """Turn 0 gives plain sizes that differ from each other. Later turns visit the edges."""
        if not (leaders := [*self.groups]):
            return {}
        self.rng.shuffle(leaders)
        sizes = [each for each in self.groups if self.is_size(each) and not self._is_fixed(each)]
        # One large size at a time keeps a run cheap; with few sizes, all can be.
        in_focus = sizes if len(sizes) < 3 and turn % 3 else [self.rng.choice(sizes or leaders)]
        row = self.rng.randrange(1 << 16)  # One for all, as the rows of an assumption go together.
        numbers: dict[Origin, int] = {}
        for leader in leaders:
            domain = self.domains[leader][row % len(self.domains[leader])]
            if not self.is_size(leader):
                value = self._scalar(leader, domain, turn)
            elif turn and leader in in_focus:
                value = self._edge_size(leader, domain, turn)
            else:
                value = self.plain_size(domain, numbers.values(), turn)
            numbers |= dict.fromkeys(self.groups[leader], value)
        return numbers

    def plain_size(self, domain: Progression, taken: Collection[int] = (), turn: int = 0) -> int:
        """Of at least two blocks, and not among the `taken` if a few more blocks avoid that."""
        step = domain.step or 1
        blocks = self.rng.randint(2, 6) if step == 1 else self.rng.randint(2, 3 if turn else 2)
        if self._is_frugal and not turn and step >= _LEAST_FRUGAL_BLOCK:
            blocks = 1
        value = at_least(domain, blocks * step)
        for _ in range(8):
            value = at_least(domain, value + step) if value in taken else value
        return value

    def _is_fixed(self, leader: Origin) -> bool:
        return len(self.domains[leader]) == 1 and not self.domains[leader][0].step

    def _edge_size(self, leader: Origin, domain: Progression, turn: int) -> int:
        rng, step = self.rng, domain.step or 1
        lap, place = divmod(turn - 1, 9)
        tile = self.tiles[lap % len(self.tiles)]
        if place == 7 and all(member.axis is None for member in self.groups[leader]):
            ends = [domain.low, -1, -rng.randint(2, 9), domain.high]
            # A size at the top of an assumption is slow to run; one at the top of its type fails.
            return at_least(domain, rng.choice(ends[: 3 if 256 < domain.high < 1 << 30 else 4]))
        first = at_least(domain, 0)
        wanted = (
            tile + 1 if step == 1 else max(first, step) + (2 + lap) * step,
            1,
            0,
            tile - 1,
            2 * tile + rng.randrange(tile),
            tile,
            first + step * rng.randrange(24 if step == 1 else 6),
            2 * tile - 1,
            first + step * rng.randrange(70 if step == 1 else 9),
        )
        return at_least(domain, wanted[place])

    def _scalar(self, leader: Origin, domain: Progression, turn: int) -> int:
        rng, half = self.rng, 1 << self.variables[leader].width >> 1
        if not turn and half > 1:
            return self.plain_size(domain)
        kind, count = rng.randrange(7), (domain.high - domain.low) // (domain.step or 1) + 1
        if turn <= 2 and len(self.groups) == 1:
            wanted = (domain.high, domain.low)[turn - 1]
        elif turn >= _SWEEP_FROM and len(self.groups) == 1 and count <= 256:
            return domain.low + turn % count * domain.step
        elif kind < 2:
            wanted = rng.choice((domain.low, domain.high, -half, half - 1, -1, 0))
        elif kind == 2:
            wanted = rng.randint(domain.low, domain.high)
        elif kind == 3:
            wanted = rng.choice((1, -1)) * (1 << rng.randrange(half.bit_length() or 1))
            wanted += rng.randint(-1, 1)
        elif kind == 4 and self.constants:
            wanted = rng.choice(self.constants) + rng.randint(-1, 1)
        else:
            wanted = rng.randint(-4, 12) * (domain.step or 1)
        return at_least(domain, wanted + 2 * half if wanted < 0 <= domain.low else wanted)


def at_least(domain: Progression, value: int) -> int:
    """The first member from `value` up, or else the last."""
    value = max(domain.low, min(value, domain.high))
    return value + (domain.low - value) % (domain.step or 1)


def _whole_range(origin: Origin, variable: InputVariable) -> Progression:
    if variable.width <= 1:
        return Progression(0, variable.width, variable.width)
    half = 1 << variable.width >> 1
    return Progression(-half if origin.axis is None else 0, half - 1, 1)
