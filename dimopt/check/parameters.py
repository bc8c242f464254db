"""What a function must be given, and turning a choice of sizes into arrays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dimopt.check.data import Style, elements, indices
from dimopt.check.program import Program
from dimopt.interp import Array, CannotRunError, Origin, Signature, dtype_of
from dimopt.interp.dtypes import ScalarType, wrap
from dimopt.interp.encoding import bit_width
from dimopt.interp.limits import Budget
from dimopt.ir import (
    I1,
    I8,
    INDEX,
    CallLike,
    ContainerType,
    IntegralType,
    Operation,
    ReturnLike,
    ShapedType,
    TensorType,
    Type,
    Value,
    element_type,
)
from dimopt.ir.structure import structure_of

_RAW_BYTES = TensorType([4096], I8)


class Knob(NamedTuple):
    """An integer that the checker chooses: an axis, a scalar argument or a push constant."""

    width: int
    is_size: bool
    """Whether a large value would mean much memory or many iterations."""
    options: Sequence[int] = ()
    """The only values that it may have, if they are listed."""


class Recipe(NamedTuple):
    """All that decides one input."""

    numbers: Mapping[Origin, int]
    seed: int
    style: Style
    index_range: range | None = None
    """What integer tensors hold, once they have turned out to be indices or divisors."""
    index_width: int = 32
    """Narrower integers are left out of that, as quantized data should be."""


class Parameters:
    def __init__(self, program: Program, name: str) -> None:
        self.name = name
        self.ops = program.reached(name)
        self.signature = Signature(program.entries[name])
        self.types = {each.index: _data_type(each) for each in self.signature.data_arguments}
        self.knobs: dict[Origin, Knob] = {}
        for argument in self.signature.data_arguments:
            origin, type_ = Origin("argument", argument.index), self.types[argument.index]
            if isinstance(type_, ShapedType):
                axes = type_.dynamic_axes
                self.knobs |= {origin._replace(axis=axis): Knob(64, True) for axis in axes}
            elif isinstance(type_, IntegralType):
                self.knobs[origin] = Knob(type_.width, _decides_a_size(argument))
        loads = [op for op in self.ops if op.name == "hal.interface.constant.load"]
        self.knobs |= dict(map(_push_constant, loads))

    @cached_property
    def data_elements(self) -> list[Type]:
        """The element types of all that is filled with data, and is not a knob."""
        types = [type_ for type_ in self.types.values() if not isinstance(type_, IntegralType)]
        return [*map(element_type, types), *(use.element for use in self.signature.binding_uses)]

    def constants(self, recipe: Recipe) -> list[int]:
        chosen = {
            origin.position: number % (1 << self.knobs[origin].width)
            for origin, number in recipe.numbers.items()
            if origin.kind == "push constant"
        }
        return [chosen.get(position, 0) for position in range(max(chosen, default=-1) + 1)]

    def arguments(self, recipe: Recipe, budget: Budget) -> list[Array]:
        arrays = []
        rng = np.random.default_rng(recipe.seed) if self.data_elements else None
        for position, type_ in self.types.items():
            origin = Origin("argument", position)
            if isinstance(type_, IntegralType):
                arrays.append(wrap(recipe.numbers[origin], type_))
                continue
            shape = [
                recipe.numbers[origin._replace(axis=axis)] if size is None else size
                for axis, size in enumerate(type_.shape if isinstance(type_, ShapedType) else ())
            ]
            assert rng
            arrays.append(filled(rng, shape, element_type(type_), recipe, budget))
        return arrays


def filled(
    rng: np.random.Generator, shape: Sequence[int], element: Type, recipe: Recipe, budget: Budget
) -> Array:
    budget.admit(shape, np.dtype(np.float64))  # Elements are drawn in 64 bits.
    is_index = isinstance(element, IntegralType) and element.width >= recipe.index_width
    if recipe.index_range and is_index:
        assert isinstance(element, IntegralType)
        return wrap(indices(rng, shape, recipe.index_range), element)
    return elements(rng, shape, element, recipe.style)


def _data_type(argument: Value) -> Type:
    """Its own type, or for a buffer view or an unranked tensor, the one it is opened as."""
    type_ = argument.type
    if not isinstance(type_, ShapedType | ScalarType):
        type_ = next(_opened_as(argument), type_)
    if str(type_) in ("!hal.buffer", "!hal.buffer_view"):
        return _RAW_BYTES
    if isinstance(type_, ContainerType) and not isinstance(type_, ShapedType):
        type_ = TensorType([None, None], type_.element)
    if not isinstance(element_type(type_), ScalarType):
        raise CannotRunError(f"no input can be made for an argument of type '{type_}'")
    dtype_of(element_type(type_))
    return type_


def _opened_as(argument: Value) -> Iterator[Type]:
    aliases = [argument]
    for value in aliases:
        for user in value.users:
            if isinstance(user, CallLike) and (callee := user.target()):
                inner = callee.code.entry.arguments if callee.code.blocks else ()
                passed = zip(user.arguments, inner, strict=False)
                aliases += [new for old, new in passed if old is value and new not in aliases]
            elif user.name == "hal.tensor.import" and str(value.type) == "!hal.buffer_view":
                yield user.target_encoding  # type: ignore[attr-defined]
            elif user.name in ("tensor.cast", "memref.cast"):
                yield user.results[0].type


def _push_constant(load: Operation) -> tuple[Origin, Knob]:
    from dimopt.dialects.hal.interface import InterfaceConstantLoadOp

    assert isinstance(load, InterfaceConstantLoadOp)
    options = [getattr(item, "value", 0) for item in load.values.items] if load.values else []
    if _is_high_word(load.result):
        options = [0]
    knob = Knob(bit_width(load.result.type), _decides_a_size(load.result), options)
    return Origin("push constant", load.ordinal), knob


def _is_high_word(value: Value) -> bool:
    """Whether it is the upper half of a 64-bit size or offset, which a host splits in two."""
    shifts = [user for cast in value.users if cast.name == "arith.extui" for user in cast.results]
    is_shifted = any(user.name == "arith.shli" for wide in shifts for user in wide.users)
    return is_shifted and _decides_a_size(value)


def _decides_a_size(start: Value) -> bool:
    pending, seen = [start], {start}
    while pending:
        value = pending.pop()
        for user in value.users if value.type is not I1 else ():
            if user.successors or (user.regions and not structure_of(user)):
                return True
            is_scalar = all(
                isinstance(t, ScalarType) for t in user.operand_types + user.result_types
            )
            escapes = isinstance(user, CallLike) or not (
                user.results or isinstance(user, ReturnLike)
            )
            if value.type is INDEX and (escapes or not is_scalar):
                return True
            fresh = [result for result in user.results if is_scalar and result not in seen]
            seen.update(fresh)
            pending += fresh
    return False
