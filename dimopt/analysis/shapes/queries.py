"""The names of a function's dims, and the size of everything in terms of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from dimopt.analysis.facts import is_tracked, terms_of
from dimopt.analysis.lattice import ANY_SIZE
from dimopt.analysis.progression import Progression
from dimopt.analysis.shapes.keys import Key, constant_size, elements_of, value_of
from dimopt.analysis.shapes.size import Atom, Size
from dimopt.analysis.shapes.solver import MAX_ELEMENTS, Scope, Unknown
from dimopt.analysis.shapes.walker import ShapeWalker
from dimopt.ir import FunctionLike, Operation, ShapedType, Value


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


class Constraint(NamedTuple):
    """A requirement that is about more than one dim's range, such as that `s1 - s0` is positive."""

    size: Size
    values: Progression
    op: Operation


class Shapes:
    """Symbolic sizes of the values in a function, and in the functions that it calls.

    They hold in every run of the function that returns. Two kinds of knowledge go into them:

    - What ops *compute* is proved: `tensor.concat` gives `s0 + 1`, and `arith.divui` of `32*s0`
      by `16*s0` gives 2.
    - What ops *require* is taken as given: the equal sizes of a `linalg.add`, the element count of
      a reshape, an assumption, the condition of a `cf.assert`. This is what merges the axes of two
      arguments into one dim, and gives a dim its range. Only ops that every run reaches count.

    So on inputs for which the function fails or is undefined, a size may be wrong, even ahead of
    the op that fails. In particular the condition of an assertion has the size 1; a pass that
    folds it must check the dims' `places` and `values` and the `constraints` itself.

    The analysis is complete once constructed, so the IR may change while it is being asked.
    """

    def __init__(self, function: FunctionLike, given: Mapping[Place, int] | None = None) -> None:
        """`given` fixes the sizes at some places, which then belong to no dim."""
        self.function = function
        arguments = function.code.entry.arguments
        fixed = {place.key(arguments): size for place, size in (given or {}).items()}
        self._walker = walker = ShapeWalker(function, fixed, learns=True)
        self._solver = solver = walker.solver
        solver.settle(fold_unknowns=False)
        inputs = {
            Place(value_of(key).index, key[1] if isinstance(key, tuple) else None): (
                solver.simplify(Size.dim(name))
            )
            for name, key in walker.origins.items()
            if solver.unknowns[name].is_input
        }
        solver.settle(fold_unknowns=True)
        self._sizes = dict(self._agreed_sizes())
        self._names: dict[str, Size] = {}
        self._meanings: dict[str, Size] = {}
        self._named: dict[Size, Size | None] = {}
        self._own_names: dict[Key, Size] = {}
        self.dims = self._name_dims(inputs)
        """In the order in which the arguments first show them: `s0`, `s1`, ..."""
        self.inputs = {
            place: size
            for place in sorted(inputs, key=_position)
            if (size := self._with_names(solver.simplify(inputs[place]))) is not None
        }
        """The size at each dynamic place. Not all are dims: a mask may have `s0 + 1`."""
        self.data_dims: dict[str, tuple[Value, int]] = {}
        """`u0`, `u1`, ...: sizes that the dims do not decide, each with an axis that has it."""
        for key in self._sizes:
            if isinstance(key, tuple) and _has_axis(*key):
                self._axis(key)

    @property
    def functions(self) -> list[FunctionLike]:
        """The function, and all that it can call."""
        return list(self._walker.frames)

    def covers(self, function: FunctionLike) -> bool:
        """Whether the function is one of `functions`, and gets the same shapes in every call."""
        arguments = terms_of(function.code.entry.arguments)
        axes = (term for term in arguments if isinstance(term, tuple))
        return function in self._walker.frames and all(axis in self._sizes for axis in axes)

    @property
    def conflict(self) -> Operation | None:
        """An op that fails in every run, if one was found. The sizes then mean nothing."""
        return self._solver.conflict

    def shape(self, value: Value) -> tuple[Size, ...]:
        """A size for each axis of a ranked value. A `?` may turn out to be a constant.

        A buffer view has the shape with which it is imported or exported.
        """
        shape: Sequence[int | None]
        if isinstance(value.type, ShapedType):
            shape = value.type.shape
        else:
            shape = [None] * next(axis for axis in count() if (value, axis) not in self._sizes)
        return tuple(
            self._axis((value, axis)) if size is None else Size.of(size)
            for axis, size in enumerate(shape)
        )

    def size(self, value: Value) -> Size | None:
        """The signed value of a scalar integer (0 or 1 for an `i1`), if named sizes decide it."""
        return self._find(value) if is_tracked(value.type) else None

    def elements(self, value: Value) -> tuple[Size | None, ...]:
        """The same for each element of a small integer tensor; nothing for other values."""
        return tuple(map(self._find, elements_of(value)))

    def range(self, size: Size) -> Progression:
        """The values that an expression over this function's names can have."""
        return self._solver.range(self._solver.simplify(size.substitute(self._meanings)))

    @cached_property
    def constraints(self) -> list[Constraint]:
        """What the program requires of its dims, beyond each one's own range."""
        solver, found = self._solver, []
        for size, narrowings in solver.narrowings.items():
            values, cause = narrowings[-1]
            if size.name or cause.scope.depth or size.dims - self._names.keys():
                continue
            implied = solver.range_of_parts(size)
            if solver.simplify(size) == size and implied.meet(values) != implied:
                found.append(Constraint(size.substitute(self._names), values, cause.op))
        return found

    def _agreed_sizes(self) -> Iterator[tuple[Key, Size]]:
        """Those that are the same in every call of their function."""
        simplify = self._solver.simplify
        for first, *others in self._walker.frames.values():
            for key, size in first.items():
                size = simplify(size)
                if all(key in frame and simplify(frame[key]) == size for frame in others):
                    yield key, size

    def _name_dims(self, inputs: Mapping[Place, Size]) -> list[Dim]:
        solver = self._solver
        axes = {size for key, size in self._sizes.items() if isinstance(key, tuple)}
        in_shapes = frozenset().union(*(size.dims for size in axes))
        frame = self._walker.frames[self.function][0]
        read = {size.name for key, size in frame.items() if isinstance(key, Value)}
        places: dict[str, list[Place]] = {}
        for place in sorted(inputs, key=_position):
            if name := inputs[place].name:
                places.setdefault(name, []).append(place)
        dims: list[Dim] = []
        for unknown, own in places.items():
            size = Size.dim(unknown)
            if size not in solver.narrowings and solver.simplify(size) != size:
                continue
            values = solver.range(size)
            # A buffer view shows no `?`. An axis is static if it has one size and is never read.
            is_dynamic = values.step or unknown in read or any(map(self._is_dynamic, own))
            if unknown in in_shapes or (is_dynamic and any(each.axis is not None for each in own)):
                causes = tuple((left, why.op) for left, why in solver.narrowings.get(size, ()))
                dims.append(Dim(f"s{len(dims)}", tuple(own), values, causes))
                self._names[unknown], self._meanings[dims[-1].name] = dims[-1].size, size
        return dims

    def _is_dynamic(self, place: Place) -> bool:
        return isinstance(self.function.code.entry.arguments[place.argument].type, ShapedType)

    def _find(self, key: Key) -> Size | None:
        size = self._sizes.get(key) or constant_size(key)
        return size and self._with_names(size)

    def _with_names(self, size: Size) -> Size | None:
        """None if it depends on an unknown that has no name."""

        def rename(atom: Atom) -> Size:
            if atom.text in self._names or atom.operator is None:
                return self._names[atom.text]
            return atom.operator.apply(*(each.map_atoms(rename) for each in atom.operands))

        if size not in self._named:
            try:
                self._named[size] = size.map_atoms(rename)
            except KeyError:
                return None
        return self._named[size]

    def _axis(self, key: tuple[Value, int]) -> Size:
        size = self._sizes.get(key)
        if size is None:
            if key not in self._own_names:
                self._own_names[key] = self._name_data(key, None)
            return self._own_names[key]
        if size not in self._named:
            for atom in size.atoms:
                if self._with_names(Size.of(atom)) is None:
                    self._names[atom.text] = self._name_data(key, Size.of(atom))
        named = self._with_names(size)
        assert named is not None
        return named

    def _name_data(self, key: tuple[Value, int], meaning: Size | None) -> Size:
        name = f"u{len(self.data_dims)}"
        self.data_dims[name] = key
        self._meanings[name] = meaning or self._solver.declare(
            Unknown(Scope(None), ANY_SIZE.signed, (), is_input=False)
        )
        return Size.dim(name)


def _position(place: Place) -> tuple[int, int]:
    return place.argument, place.axis or 0


def _has_axis(value: Value, axis: int) -> bool:
    return isinstance(value.type, ShapedType) and axis < value.type.rank
