"""Symbolic sizes: polynomials with integer coefficients, in a form that makes `==` meaningful."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import gcd
from typing import NamedTuple


class Operator(NamedTuple):
    """A function that no polynomial can express. `operators.py` defines them."""

    name: str
    apply: Callable[..., Size]
    """Gives the function of some sizes, simplified."""


class Atom:
    """A factor of a term: a named dim, or an operator applied to sizes, as in `min(s1, 128)`."""

    __slots__ = ("dims", "operands", "operator", "order", "text")

    def __init__(self, head: str | Operator, *operands: Size) -> None:
        self.operator = None if isinstance(head, str) else head
        self.operands = operands
        if isinstance(head, str):
            self.text, self.dims = head, frozenset([head])
        else:
            self.text = f"{head.name}({', '.join(map(str, operands))})"
            self.dims = frozenset().union(*(operand.dims for operand in operands))
        self.order = (bool(operands), len(self.text), self.text)  # s2 comes before s10.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Atom) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __lt__(self, other: Atom) -> bool:
        return self.order < other.order

    def __repr__(self) -> str:
        return self.text


Monomial = tuple[Atom, ...]
"""A product of atoms, sorted, with repeats. The empty one is 1."""


def divide_monomial(dividend: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(dividend)
    for atom in divisor:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


class Size:
    """An immutable, hashable integer expression over named dims, such as `16*s0*s1 + 1`.

    `+`, `-` and `*` take sizes and integers, and never wrap. A constant size equals its integer.
    Two sizes that compare equal are always equal; `min`, `floordiv` and the other operators can
    hide that two different ones are.
    """

    def __init__(self, terms: Iterable[tuple[Monomial, int]] = ()) -> None:
        sums: dict[Monomial, int] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums.get(monomial, 0) + coefficient
        self.terms = tuple(sorted((term for term in sums.items() if term[1]), key=_by_degree))
        """Each monomial with its coefficient, from the highest degree down."""
        is_constant = not self.terms or not self.terms[0][0]
        self.constant = sums.get((), 0) if is_constant else None
        """The value, if it does not depend on any dim."""
        self._hash = hash(self.constant if is_constant else self.terms)

    @classmethod
    def of(cls, value: Size | Atom | int) -> Size:
        if isinstance(value, Size):
            return value
        return cls([((), value) if isinstance(value, int) else ((value,), 1)])

    @classmethod
    def dim(cls, name: str) -> Size:
        return cls.of(Atom(name))

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        """The distinct factors of its terms, without those inside an operator."""
        return tuple(dict.fromkeys(atom for monomial, _ in self.terms for atom in monomial))

    @cached_property
    def dims(self) -> frozenset[str]:
        """The names of all the dims that it depends on."""
        return frozenset().union(*(atom.dims for atom in self.atoms))

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is nothing more."""
        if len(self.terms) != 1:
            return None
        monomial, coefficient = self.terms[0]
        return monomial[0] if len(monomial) == 1 and coefficient == 1 else None

    @property
    def name(self) -> str | None:
        """The name of the dim that it is, if it is nothing more."""
        atom = self.atom
        return atom.text if atom and not atom.operator else None

    @property
    def offset(self) -> int:
        """The constant term."""
        return self.terms[-1][1] if self.terms and not self.terms[-1][0] else 0

    def split(self) -> tuple[int, Size, int]:
        """`(k, core, c)` such that it is `k * core + c`, with the same core for any `k` and `c`."""
        varying = [term for term in self.terms if term[0]]
        scale = gcd(*(coefficient for _, coefficient in varying))
        scale = -scale if varying and varying[0][1] < 0 else scale
        if scale == 1 and not self.offset:
            return 1, self, 0
        return scale, Size((monomial, k // scale) for monomial, k in varying), self.offset

    def __add__(self, other: Size | int) -> Size:
        return Size(self.terms + Size.of(other).terms)

    def __mul__(self, other: Size | int) -> Size:
        terms = Size.of(other).terms
        return Size((tuple(sorted(a + b)), j * k) for a, j in self.terms for b, k in terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Size:
        return Size((monomial, -coefficient) for monomial, coefficient in self.terms)

    def __sub__(self, other: Size | int) -> Size:
        return self + -other

    def __rsub__(self, other: int) -> Size:
        return -self + other

    def divide_exactly(self, divisor: Size | int) -> Size | None:
        """The polynomial that gives this one when multiplied by `divisor`; None if none does."""
        divisor = Size.of(divisor)
        if divisor == 0:
            return None
        (leading, scale), rest, quotient = divisor.terms[0], self, []
        while rest.terms:
            monomial = divide_monomial(rest.terms[0][0], leading)
            coefficient, remainder = divmod(rest.terms[0][1], scale)
            if monomial is None or remainder:
                return None
            quotient.append((monomial, coefficient))
            rest -= Size(quotient[-1:]) * divisor
        return Size(quotient)

    def map_atoms(self, replace: Callable[[Atom], Size]) -> Size:
        """The same polynomial of what `replace` gives for each of `atoms`."""
        replaced = {atom: replace(atom) for atom in self.atoms}
        if all(size.atom == atom for atom, size in replaced.items()):
            return self
        terms: list[tuple[Monomial, int]] = []
        for monomial, coefficient in self.terms:
            product = Size.of(coefficient)
            for atom in monomial:
                product *= replaced[atom]
            terms += product.terms
        return Size(terms)

    def substitute(self, sizes: Mapping[str, Size | int]) -> Size:
        """Replaces the named dims, all at once. With a number for each, it gives a constant."""

        def replace(atom: Atom) -> Size:
            if atom.operator is None:
                return Size.of(sizes.get(atom.text, atom))
            return atom.operator.apply(*(operand.substitute(sizes) for operand in atom.operands))

        return self.map_atoms(replace) if any(name in sizes for name in self.dims) else self

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Size):
            return self is other or (self._hash == other._hash and self.terms == other.terms)
        return isinstance(other, int) and self.constant == other

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _text(self) -> str:
        words = []
        for monomial, coefficient in self.terms:
            shows_number = abs(coefficient) != 1 or not monomial
            factors = [str(abs(coefficient))] * shows_number + [atom.text for atom in monomial]
            words += ["-" if coefficient < 0 else "+", "*".join(factors)]
        return words[0].strip("+") + " ".join(words[1:]) if words else "0"

    def __repr__(self) -> str:
        return self._text


def _by_degree(term: tuple[Monomial, int]) -> tuple[int, Monomial]:
    return -len(term[0]), term[0]


def product(sizes: Iterable[Size | int]) -> Size:
    result = Size.of(1)
    for size in sizes:
        result *= size
    return result


def format_shape(shape: Iterable[Size]) -> str:
    """Such as `(s0*s1)x96x32`."""
    return "x".join(
        str(size) if size.atom or size.constant is not None else f"({size})" for size in shape
    )
