"""The names of a function's dims, and the size of everything in terms of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from dimopt.analysis.facts import is_tracked, terms_of
from dimopt.analysis.lattice import ANY_SIZE
from dimopt.analysis.progression import Progression
from dimopt.analysis.shapes.dims import Place, find_inputs, name_dims
from dimopt.analysis.shapes.keys import Key, constant_size, elements_of
from dimopt.analysis.shapes.size import Atom, Size
from dimopt.analysis.shapes.solver import Scope, Unknown
from dimopt.analysis.shapes.walker import ShapeWalker
from dimopt.ir import FunctionLike, Operation, ShapedType, Value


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
        inputs = find_inputs(walker)
        solver.settle(fold_unknowns=True)
        self._sizes = dict(self._agreed_sizes())
        axes = {size for key, size in self._sizes.items() if isinstance(key, tuple)}
        dims = name_dims(walker, inputs, frozenset().union(*(size.dims for size in axes)))
        self.dims = list(dims.values())
        """In the order in which the arguments first show them: `s0`, `s1`, ..."""
        self._names = {unknown: dim.size for unknown, dim in dims.items()}
        self._meanings = {dim.name: Size.dim(unknown) for unknown, dim in dims.items()}
        self._named: dict[Size, Size | None] = {}
        self._own_names: dict[Key, Size] = {}
        self.inputs = {
            place: size
            for place, unknown in inputs.items()
            if (size := self._with_names(solver.simplify(unknown))) is not None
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
        return [function for function, frames in self._walker.frames.items() if frames]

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

    def axis_by_call(self, function: FunctionLike, value: Value, axis: int) -> list[Size]:
        """The size of an axis of one of the function's values, in each of its calls."""
        assert isinstance(value.type, ShapedType)
        key, static, sizes = (value, axis), value.type.shape[axis], []
        for frame in self._walker.frames[function]:
            size = frame.get(key) if static is None else Size.of(static)
            sizes.append(self._axis(key, size and self._solver.simplify(size)))
        return sizes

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
        for first, *others in filter(None, self._walker.frames.values()):
            for key, size in first.items():
                size = simplify(size)
                if all(key in frame and simplify(frame[key]) == size for frame in others):
                    yield key, size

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

    def _axis(self, key: tuple[Value, int], size: Size | None = None) -> Size:
        """Its size in named terms. What has no name gets one."""
        size = size or self._sizes.get(key)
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


def _has_axis(value: Value, axis: int) -> bool:
    return isinstance(value.type, ShapedType) and axis < value.type.rank
