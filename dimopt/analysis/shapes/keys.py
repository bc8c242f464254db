"""What has a symbolic size: a scalar integer, an axis, or an element of a small integer tensor."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dimopt.analysis.facts import is_tracked, terms_of
from dimopt.analysis.shapes.size import Size
from dimopt.ir import I1, DenseAttr, IntegerAttr, TensorType, Value, constant_of

MAX_TRACKED_ELEMENTS = 32
"""The elements of an integer tensor are followed one by one if it has at most this many."""


@dataclass(frozen=True, slots=True)
class Element:
    tensor: Value
    position: int
    """In row-major order."""


Key = Value | tuple[Value, int] | Element


def value_of(key: Key) -> Value:
    return key[0] if isinstance(key, tuple) else key.tensor if isinstance(key, Element) else key


def elements_of(value: Value) -> list[Element]:
    """One for each element of a small integer tensor, and none for any other value."""
    type_ = value.type
    if type(type_) is not TensorType or not is_tracked(type_.element):
        return []
    count = type_.element_count or 0
    return [Element(value, at) for at in range(count if count <= MAX_TRACKED_ELEMENTS else 0)]


def element_at(tensor: Value, indices: Sequence[int | None]) -> Element | None:
    """None unless the tensor's elements are followed, and the indices are known and in bounds."""
    elements, position = elements_of(tensor), 0
    if not elements or not isinstance(tensor.type, TensorType):
        return None
    for index, size in zip(indices, tensor.type.shape, strict=True):
        if index is None or size is None or not 0 <= index < size:
            return None
        position = position * size + index
    return elements[position]


def keys_of(values: Iterable[Value], like: Sequence[Value] | None = None) -> list[Key | int]:
    """All that is followed in `values`, by the types of `like` if that is given."""
    keys: list[Key | int] = []
    for at, value in enumerate(values):
        model = value if like is None else like[at]
        keys += terms_of([value], [model])
        keys += [Element(value, each.position) for each in elements_of(model)]
    return keys


def constant_size(key: Key) -> Size | None:
    """The value of a constant, or of an element of one."""
    attribute = constant_of(value_of(key))
    if isinstance(key, Element) and isinstance(attribute, DenseAttr):
        attribute = attribute.scalar_at(key.position)
    if not isinstance(attribute, IntegerAttr):
        return None
    return Size.of(attribute.value & 1 if attribute.type is I1 else attribute.value)
