"""The integers that facts are about: scalar values, and the sizes of axes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dimopt.analysis.lattice import ANY_SIZE, INDEX_WIDTH, IntFacts, constant, unknown
from dimopt.ir import IntegralType, ShapedType, Type, Value, constant_int, element_type

Term = Value | tuple[Value, int] | int
"""A scalar integer value, a `(value, axis)` pair, or a number, which is an `index`."""

_MAX_WIDTH = 256


def is_tracked(type_: Type) -> bool:
    """Whether it is a scalar integer type of a width that facts are kept for."""
    return isinstance(type_, IntegralType) and 0 < type_.width <= _MAX_WIDTH


def size_of(value: Value, axis: int) -> Term:
    size = value.type.shape[axis] if isinstance(value.type, ShapedType) else None
    return (value, axis) if size is None else size


def sizes_of(value: Value) -> list[Term]:
    """A term for each axis; none if the value is not ranked."""
    shape = value.type.shape if isinstance(value.type, ShapedType) else ()
    return [(value, axis) if size is None else size for axis, size in enumerate(shape)]


def terms_of(values: Iterable[Value], like: Sequence[Value] | None = None) -> list[Term]:
    """All that can vary in `values`: integers and dynamic axes, by the types of `like` if given."""
    terms: list[Term] = []
    for position, value in enumerate(values):
        type_ = (value if like is None else like[position]).type
        if isinstance(type_, ShapedType):
            terms += [size_of(value, axis) for axis in type_.dynamic_axes]
        elif is_tracked(type_):
            terms.append(value)
    return terms


def initial_facts(term: Term) -> IntFacts:
    """What is known before any analysis: a constant's value, or what the type allows."""
    if isinstance(term, tuple):
        return ANY_SIZE
    if isinstance(term, int):
        return constant(INDEX_WIDTH, term)
    type_ = element_type(term.type)
    width = type_.width if isinstance(type_, IntegralType) else INDEX_WIDTH
    number = constant_int(term)
    return unknown(width) if number is None else constant(width, number)
