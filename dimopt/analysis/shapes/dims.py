"""The dims of a function: the sizes that its caller chooses."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dimopt.analysis.progression import Progression
from dimopt.analysis.shapes.keys import Key, value_of
from dimopt.analysis.shapes.size import Size
from dimopt.analysis.shapes.solver import MAX_ELEMENTS
from dimopt.analysis.shapes.walker import ShapeWalker
from dimopt.ir import Operation, ShapedType, Value


class Place(NamedTuple):
    """An axis of an argument of the function. An integer argument has no axis."""

    argument: int
    axis: int | None

    def key(self, arguments: Sequence[Value]) -> Key:
        value = arguments[self.argument]
        return value if self.axis is None else (value, self.axis)

    def __str__(self) -> str:
        return f"argument {self.argument}" + ("" if self.axis is None else f" axis {self.axis}")


class Dim(NamedTuple):
    """A size that the function's caller chooses."""

    name: str
    places: tuple[Place, ...]
    """All that have it, in order."""
    values: Progression
    """The sizes for which the function can return."""
    causes: tuple[tuple[Progression, Operation], ...]
    """Each op that narrowed `values`, with what was left after it."""

    @property
    def argument(self) -> int:
        return self.places[0].argument

    @property
    def axis(self) -> int | None:
        return self.places[0].axis

    @property
    def min(self) -> int:
        return self.values.low

    @property
    def max(self) -> int | None:
        """None if the program sets no limit."""
        return self.values.high if self.values.high < MAX_ELEMENTS else None

    @property
    def divisor(self) -> int:
        return self.values.divisor or 1

    @property
    def limited_by(self) -> list[Operation]:
        """The ops that gave `values` its least member, its greatest and its step."""
        low, high, step = self.values
        limits = {"low": low > 0, "high": high < MAX_ELEMENTS, "step": step > 1}
        setters = (
            next(
                (op for left, op in self.causes if getattr(left, end) == getattr(self.values, end)),
                None,
            )
            for end, is_limited in limits.items()
            if is_limited
        )
        return list(dict.fromkeys(filter(None, setters)))

    @property
    def is_fixed(self) -> bool:
        """Whether the program allows only one size. Shapes then show the number, not the name."""
        return not self.values.step

    @property
    def size(self) -> Size:
        return Size.dim(self.name)


def find_inputs(walker: ShapeWalker) -> dict[Place, Size]:
    """What the solver has made of each axis and integer among the arguments, in their order."""
    solver, inputs = walker.solver, {}
    for name, key in walker.origins.items():
        if solver.unknowns[name].is_input:
            place = Place(value_of(key).index, key[1] if isinstance(key, tuple) else None)
            inputs[place] = solver.simplify(Size.dim(name))
    return {place: inputs[place] for place in sorted(inputs)}


def name_dims(
    walker: ShapeWalker, inputs: Mapping[Place, Size], in_shapes: Collection[str]
) -> dict[str, Dim]:
    """A dim for each unknown that the inputs leave free, by the unknown's name."""
    solver, function = walker.solver, walker.function
    arguments, frame = function.code.entry.arguments, walker.frames[function][0]
    read = {size.name for key, size in frame.items() if isinstance(key, Value)}
    places: dict[str, list[Place]] = {}
    for place, size in inputs.items():
        if size.name and (size in solver.narrowings or solver.simplify(size) == size):
            places.setdefault(size.name, []).append(place)
    dims: dict[str, Dim] = {}
    fixed: dict[tuple[int | None, int], str] = {}
    for name, own in places.items():
        size = Size.dim(name)
        values = solver.range(size)
        # A buffer view shows no `?`. Its axis is static if it has one size and is never read.
        is_typed = any(isinstance(arguments[each.argument].type, ShapedType) for each in own)
        is_dynamic = values.step or name in read or is_typed
        if not (name in in_shapes or (is_dynamic and any(each.axis is not None for each in own))):
            continue
        # Fixed axes that look alike share a name, so fixing a dim does not renumber the others.
        twin = name if values.step else fixed.setdefault((own[0].axis, values.low), name)
        if twin in dims:
            dims[twin] = dims[twin]._replace(places=tuple(sorted([*dims[twin].places, *own])))
        else:
            causes = tuple((left, why.op) for left, why in solver.narrowings.get(size, ()))
            dims[name] = Dim(f"s{len(dims)}", tuple(own), values, causes)
    return dims
