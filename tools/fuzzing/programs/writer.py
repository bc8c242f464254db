"""The state of a function that is being generated: its text, and the values that are in scope."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from math import prod
from random import Random
from typing import NamedTuple, TypeVar

T = TypeVar("T")

USUAL_INTEGERS = ("i1", "i8", "i16", "i32", "i64", "index")
WIDTHS = {f"i{width}": width for width in (1, 2, 3, 4, 8, 16, 32, 64)} | {"index": 64}
LARGEST_SIZE = 24
LARGEST_VOLUME = 400


class Size(NamedTuple):
    """An `index` value whose bounds the generator knows, so that it can keep accesses inside."""

    name: str
    least: int
    most: int

    def __str__(self) -> str:
        return self.name


Extent = int | Size
Shape = tuple[Extent, ...]


def least(extent: Extent) -> int:
    return extent if isinstance(extent, int) else extent.least


def most(extent: Extent) -> int:
    return extent if isinstance(extent, int) else extent.most


def volume(shape: Iterable[Extent]) -> int:
    return prod(map(most, shape))


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def dynamic_sizes(shape: Shape) -> str:
    return listed(extent for extent in shape if isinstance(extent, Size))


class Kind(NamedTuple):
    """A type, with the value of each dynamic size. Values of one kind can stand for each other."""

    element: str
    shape: Shape | None = None
    container: str = "tensor"

    @property
    def axes(self) -> Shape:
        return self.shape or ()

    @property
    def is_float(self) -> bool:
        return self.element not in WIDTHS

    def of(self, element: str) -> Kind:
        return self._replace(element=element)

    def shaped(self, shape: Iterable[Extent]) -> Kind:
        return self._replace(shape=tuple(shape))

    def __str__(self) -> str:
        if self.shape is None:
            return self.element
        sizes = "".join(f"{each}x" if isinstance(each, int) else "?x" for each in self.shape)
        return f"{self.container}<{sizes}{self.element}>"


INDEX, BOOL = Kind("index"), Kind("i1")


class Val(NamedTuple):
    name: str
    kind: Kind

    def __str__(self) -> str:
        return self.name


def types(values: Iterable[Val]) -> str:
    return listed(value.kind for value in values)


def typed(values: Sequence[Val]) -> str:
    return f"{listed(values)} : {types(values)}" if values else ""


class Flavor(Enum):
    UPSTREAM = "upstream"
    """Only what mlir-opt knows."""
    IREE = "iree"
    DISPATCH = "dispatch"
    """Inputs and outputs are bindings."""
    NARROW = "narrow"
    """Scalars with much poison among them, from inputs so narrow that all can be tried."""
    VARIABLES = "2021"
    """Variables in the old syntax, which no real tool reads any more."""


Recipe = Callable[["Writer"], object]
"""Adds a few ops. It may give up at any point, if what it needs is not there."""


@dataclass
class Program:
    """What the functions of one module share. Each draws on few types and recipes, so they meet."""

    random: Random
    flavor: Flavor
    integers: Sequence[str]
    float_type: str
    recipes: Sequence[Recipe]
    constancy: float
    """The share of new sizes and scalars that are constants."""
    declarations: list[str] = field(default_factory=list)
    variables: list[Val] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)


class Writer:
    def __init__(self, program: Program, is_entry: bool) -> None:
        self.program = program
        self.random = program.random
        self.is_iree = program.flavor is not Flavor.UPSTREAM
        self.is_entry = is_entry
        self.is_narrow = program.flavor is Flavor.NARROW
        self.has_free_arguments = is_entry and program.flavor in (Flavor.UPSTREAM, Flavor.IREE)
        self.arguments: list[Val] = []
        self.values: list[Val] = []
        self.final_values: list[Val] = []
        """To be returned, and not used by other ops."""
        self.sizes: list[Size] = []
        self.lines: list[str] = []
        self.depth = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *choices: T) -> T:
        return self.random.choice(choices)

    def extent_of(self, *choices: int | Size) -> int | Size:
        return self.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.random.sample(pool, len(pool))

    def recent(self, choices: Sequence[T]) -> T:
        """Favours the last, so that ops form chains."""
        return choices[-1 - int(len(choices) * self.random.random() ** 3)]

    def element(self) -> str:
        is_float = not self.is_narrow and self.chance(0.5)
        return self.program.float_type if is_float else self.program.integers[0]

    def name(self, prefix: str = "%v") -> str:
        return f"{prefix}{next(self.program.numbers)}"

    def line(self, text: str) -> None:
        self.lines.append("  " * (self.depth + 1) + text)

    def temporary(self, text: str, kind: Kind) -> Val:
        """The result of an op, which later recipes will not pick."""
        value = Val(self.name(), kind)
        self.line(f"{value} = {text}")
        return value

    def keep(self, value: Val) -> Val:
        self.values.append(value)
        return value

    def op(self, text: str, kind: Kind) -> Val:
        return self.keep(self.temporary(text, kind))

    def results(self, text: str, kinds: Sequence[Kind]) -> list[Val]:
        """Starts an op whose results the caller keeps once its regions are closed."""
        values = self.fresh(kinds)
        self.line(f"{listed(values)} = {text}" if values else text)
        return values

    def fresh(self, kinds: Iterable[Kind]) -> list[Val]:
        return [Val(self.name(), kind) for kind in kinds]

    def argument(self, kind: Kind) -> Val:
        self.arguments.append(Val(self.name("%a"), kind))
        return self.keep(self.arguments[-1])

    def keep_size(self, name: str, low: int, high: int) -> Size:
        self.sizes.append(Size(name, low, high))
        return self.sizes[-1]

    def size_op(self, text: str, low: int, high: int) -> Size:
        return self.keep_size(self.op(text, INDEX).name, low, high)

    def index(self, extent: Extent) -> str:
        if isinstance(extent, Size):
            return extent.name
        return self.temporary(f"arith.constant {extent} : index", INDEX).name

    def label(self, arguments: Sequence[Val], name: str = "^bb0") -> None:
        self.line(f"{name}({listed(f'{each}: {each.kind}' for each in arguments)}):")

    @contextmanager
    def scope(self, arguments: Iterable[Val] = (), closer: str = "}") -> Iterator[None]:
        values, sizes = self.values, self.sizes
        self.values, self.sizes = [*values, *arguments], [*sizes]
        self.depth += 1
        yield
        self.depth -= 1
        self.values, self.sizes = values, sizes
        if closer:
            self.line(closer)

    def grow(self, steps: int) -> None:
        for _ in range(steps):
            recipe = self.random.choice(self.program.recipes)
            for _ in range(self.one_of(1, 1, 1, 2)):  # Many rewrites need an op on its own kind.
                recipe(self)
