"""Solves what a program requires of its sizes: which are equal, and what range each can have.

Every requirement has the form "this size is one of these numbers". An equation is solved for its
newest unknown, which is replaced from then on. Anything else narrows the ranges of the size and of
its parts. A range in turn decides operators: `min(s1, 128)` is `s1` once `s1` is at most 128.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from dimopt.analysis.progression import Progression, exactly
from dimopt.analysis.shapes import operators as ops
from dimopt.analysis.shapes.ranges import ZERO, at_least, magnitude, requirements, result_range
from dimopt.analysis.shapes.size import Atom, Monomial, Size, product
from dimopt.ir import Operation

MAX_ELEMENTS = 1 << 48
"""No tensor has more elements, not counting axes of size 0. It shows that sizes do not wrap."""

_MAX_ROUNDS = 6


class Scope:
    """Ops that all run if one does: a block, with the functions that it calls."""

    def __init__(self, parent: Scope | None) -> None:
        self.depth: int = parent.depth + 1 if parent else 0


class Unknown(NamedTuple):
    scope: Scope
    """Only what is required there holds of it everywhere."""
    values: Progression
    age: tuple[int, ...]
    """Of two equal unknowns, the one with the lower age stands for both."""
    is_input: bool


class Cause(NamedTuple):
    """An op that requires something, and where it runs."""

    op: Operation
    scope: Scope


class Solver:
    def __init__(self) -> None:
        self.unknowns: dict[str, Unknown] = {}
        self.narrowings: dict[Size, list[tuple[Progression, Cause]]] = {}
        """For a size with no common factor or offset, each range that it has been narrowed to."""
        self.conflict: Operation | None = None
        """The first op that every run reaches, and whose requirement no run can meet."""
        self._solutions: dict[Atom, Size] = {}
        self._requirements: dict[tuple[Size, Progression, Scope], Cause] = {}
        self._tensors: dict[tuple[tuple[Size, ...], Scope], Cause] = {}
        self._limits: dict[Monomial, int] = {}
        self._simplified: dict[Size, Size] = {}
        self._ranges: dict[Size, Progression] = {}
        self._changes = 0
        self._folds_unknowns = False

    def declare(self, unknown: Unknown) -> Size:
        name = f"?{len(self.unknowns)}"
        self.unknowns[name] = unknown
        return Size.dim(name)

    def require(self, size: Size, values: Progression, cause: Cause) -> None:
        if self._requirements.setdefault((size, values, cause.scope), cause) is cause:
            self._narrow(size, values, cause)

    def add_tensor(self, shape: tuple[Size, ...], cause: Cause) -> None:
        """A tensor of this shape exists, so its sizes are neither negative nor huge."""
        if self._tensors.setdefault((shape, cause.scope), cause) is cause:
            for size in shape:
                self.require(size, at_least(0), cause)
            self.limit(shape, cause.scope)

    def settle(self, fold_unknowns: bool) -> None:
        """Goes over the requirements again, as each may say more in the light of later ones.

        An unknown that has only one value left is replaced by it just if `fold_unknowns`.
        """
        self._folds_unknowns = fold_unknowns
        self._changed()
        for _ in range(_MAX_ROUNDS):
            before = self._changes
            for shape, scope in self._tensors:
                self.limit(shape, scope)
            for (size, values, _), cause in self._requirements.items():
                self._narrow(size, values, cause)
            if self._changes == before:
                break

    def _changed(self) -> None:
        self._changes += 1
        self._simplified, self._ranges = {}, {}

    # Questions.

    def simplify(self, size: Size) -> Size:
        """The same size, in terms of the unknowns that are left and with fewer operators."""
        if size.constant is not None:
            return size
        simple = self._simplified.get(size)
        if simple is None:
            self._simplified[size] = size  # An operator may have been solved in terms of itself.
            simple = self._cancel_divisions(size.map_atoms(self._simplify_atom))
            self._simplified[size] = simple
        return simple

    def range(self, size: Size) -> Progression:
        """The values that a simplified size can have."""
        if size.constant is not None:
            return exactly(size.constant)
        values = self._ranges.get(size)
        if values is None:
            scale, core, offset = size.split()
            values = self.range_of_parts(core)
            if narrowed := self.narrowings.get(core):
                values = values.meet(narrowed[-1][0]) or values
            values = self._ranges[size] = values.times(exactly(scale)).shifted(offset)
        return values

    def range_of_parts(self, size: Size) -> Progression:
        """What follows from the parts of a size, without what is required of it as a whole."""
        if atom := size.atom:
            if atom.operator is None:
                return self.unknowns[atom.text].values
            return result_range(atom, [*map(self.range, atom.operands)])
        if len(size.terms) > 1:
            return reduce(Progression.plus, (self.range(Size([term])) for term in size.terms))
        return reduce(Progression.times, (self.range(Size.of(atom)) for atom in size.terms[0][0]))

    def _simplify_atom(self, atom: Atom) -> Size:
        while (solution := self._solutions.get(atom)) is not None:
            if solution.name is None:
                return self.simplify(solution)
            atom = solution.atoms[0]
        size = Size.of(atom)
        if atom.operator is None and not self._folds_unknowns:
            return size
        if atom.operator:
            operands = tuple(map(self.simplify, atom.operands))
            rebuilt = size if operands == atom.operands else atom.operator.apply(*operands)
            rebuilt = self._decide(atom) if rebuilt == size else rebuilt
            if rebuilt != size:
                return self.simplify(rebuilt)
        values = self.range(size)
        return size if values.step else Size.of(values.low)

    def _decide(self, atom: Atom) -> Size:
        """Something plainer that it equals, given the ranges of its operands."""
        head, a, b = atom.operator, atom.operands[0], atom.operands[-1]
        if head is ops.MIN or head is ops.MAX:
            gap = self.range(a - b)
            if gap.low >= 0 or gap.high <= 0:
                return a if (gap.high <= 0) == (head is ops.MIN) else b
        elif head is ops.WRAP:
            half, values = 1 << b.offset - 1, self.range(a)
            if (-half <= values.low and values.high < half) or self._bound(a) < half:
                return a
        elif head is ops.UNSIGNED:
            if self.range(a).low >= 0:
                return a
        elif head is ops.FLOAT:
            if self._bound(a) <= 1 << b.offset:
                return a
        elif head in (ops.TRUNCDIV, ops.REM, ops.MOD) and self.range(a).low >= 0:
            if head is ops.MOD and self.range(b - a).low > 0:
                return a
            if head is not ops.MOD and self.range(b).low >= 0:
                return ops.floordiv(a, b) if head is ops.TRUNCDIV else ops.mod(a, b)
        return Size.of(atom)

    def _cancel_divisions(self, size: Size) -> Size:
        """`16 * floordiv(n, 16)` is `n` if that is a multiple of 16, and `n - 3` if 3 is left."""
        for monomial, coefficient in size.terms:
            for at, atom in enumerate(monomial):
                by = atom.operands[1].constant if atom.operator is ops.FLOORDIV else None
                if by and coefficient % by == 0:
                    low, _, step = self.range(atom.operands[0])
                    if step % by == 0:
                        others = Size([(monomial[:at] + monomial[at + 1 :], coefficient // by)])
                        change = atom.operands[0] - low % by - Size.of(atom) * by
                        return self._cancel_divisions(size + others * change)
        return size

    def _bound(self, size: Size) -> int:
        """A limit on its magnitude, which also uses `MAX_ELEMENTS`."""
        total = 0
        for monomial, coefficient in size.terms:
            most = magnitude(self.range(Size([(monomial, 1)])))
            total += abs(coefficient) * min(most, self._limits.get(monomial, most))
        return total

    # Learning.

    def _is_local(self, size: Size | Atom, scope: Scope) -> bool:
        """Whether the size exists only in runs that reach the scope."""
        return not scope.depth or any(self.unknowns[name].scope is scope for name in size.dims)

    def limit(self, shape: Iterable[Size], scope: Scope) -> None:
        """Records that no product of a tensor's sizes exceeds `MAX_ELEMENTS`."""
        sizes = [self.simplify(size) for size in shape if size != 0]
        varying = [size for size in sizes if size.constant is None]
        scale = product(size for size in sizes if size.constant is not None)
        for count in (scale * each for each in dict.fromkeys([product(varying), *varying])):
            terms = [Size([term]) for term in count.terms]
            if any(self.range(term).low < 0 for term in terms):
                continue
            for term, (monomial, coefficient) in zip(terms, count.terms, strict=True):
                most = MAX_ELEMENTS // abs(coefficient)
                if most < self._limits.get(monomial, most + 1) and self._is_local(term, scope):
                    self._limits[monomial] = most
                    self._changed()

    def _narrow(self, size: Size, values: Progression | None, cause: Cause) -> None:
        size = self.simplify(size)
        if not self._is_local(size, cause.scope):
            return
        known = self.range(size)
        values = values and known.meet(values)
        if values is None:
            self.conflict = self.conflict or (None if cause.scope.depth else cause.op)
            return
        if size.constant is not None or (not values.step and self._solve(size - values.low, cause)):
            return
        scale, core, offset = size.split()
        values = values.shifted(-offset).exact_quotients(scale)
        assert values
        if values != self.range(core):
            self.narrowings.setdefault(core, []).append((values, cause))
            self._changed()
        self._narrow_parts(core, values, cause)

    def _narrow_parts(self, size: Size, values: Progression, cause: Cause) -> None:
        if len(size.terms) > 1:
            for term in (Size([each]) for each in size.terms):
                self._narrow(term, values.minus(self.range(size - term)), cause)
        elif not (atom := size.atom):
            for factor in () if values.contains(0) else size.atoms:
                self._exclude_zero(Size.of(factor), cause)
        elif atom.operator is ops.IS_ZERO and values == ZERO:
            self._exclude_zero(atom.operands[0], cause)
        elif atom.operator:
            for operand, allowed in requirements(atom, values):
                self._narrow(operand, allowed, cause)

    def _exclude_zero(self, size: Size, cause: Cause) -> None:
        low, high, step = known = self.range(size)
        self._narrow(size, known.clip(low or step or 1, high or -step), cause)

    def _solve(self, zero: Size, cause: Cause) -> bool:
        """Replaces one atom of an equation by what the rest makes it; False if none can go."""
        for atom in ops.common_factor(zero).atoms:
            if not self.range(Size.of(atom)).contains(0):
                zero = zero.divide_exactly(Size.of(atom)) or zero
        for atom in sorted(zero.atoms, key=self._age, reverse=True):
            rest = Size(term for term in zero.terms if atom not in term[0])
            factor = (zero - rest).divide_exactly(Size.of(atom))
            assert factor is not None
            solution = (-rest).divide_exactly(factor)
            if solution is None and not atom.operator and not self.unknowns[atom.text].is_input:
                solution = ops.floordiv(-rest, factor)
            if solution is None or self.range(factor).contains(0):
                continue
            if self._can_replace(atom, solution, cause.scope):
                self._replace(atom, solution, cause)
                self._narrow(zero, ZERO, cause)
                return True
        return False

    def _age(self, atom: Atom) -> tuple[bool, tuple[int, ...]]:
        """Operators count as newer than inputs, so that they are what an equation removes."""
        unknowns = [self.unknowns[name] for name in atom.dims]
        is_input = not atom.operator and unknowns[0].is_input
        return not is_input, max((unknown.age for unknown in unknowns), default=())

    def _can_replace(self, atom: Atom, solution: Size, scope: Scope) -> bool:
        if not self._is_local(atom, scope) or atom.text in _texts_in(solution):
            return False
        if not all(self.unknowns[name].is_input for name in atom.dims):
            return not atom.operator or solution.constant is None
        # An input that has one value keeps its name, and none is put in terms of data.
        is_plain = all(not each.operator for each in solution.atoms)
        from_inputs = all(self.unknowns[name].is_input for name in solution.dims)
        return is_plain and from_inputs and solution.constant is None

    def _replace(self, atom: Atom, solution: Size, cause: Cause) -> None:
        size = Size.of(atom)
        known = [(self.range_of_parts(size), cause), *self.narrowings.pop(size, ())]
        if atom.operator is ops.MIN or atom.operator is ops.MAX:
            sign = 1 if atom.operator is ops.MIN else -1
            for operand in atom.operands:
                self._narrow((operand - solution) * sign, at_least(0), cause)
        self._solutions[atom] = solution
        self._changed()
        for values, why in known:
            self._narrow(solution, values, why)


def range_of(size: Size, ranges: Mapping[str, Progression]) -> Progression:
    """The values that a size can have, given those of its dims and nothing else."""
    solver, scope = Solver(), Scope(None)
    solver.unknowns = {name: Unknown(scope, values, (), False) for name, values in ranges.items()}
    return solver.range(solver.simplify(size))


def _texts_in(size: Size) -> set[str]:
    """Those of its atoms, at any depth."""
    inner = (_texts_in(operand) for atom in size.atoms for operand in atom.operands)
    return {atom.text for atom in size.atoms}.union(*inner)
