"""What a function must be given, and how a choice of sizes and styles becomes its arguments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from math import prod
from typing import NamedTuple

import numpy as np

from dimopt.check.changes import Constants
from dimopt.check.inputs.data import Style, elements, filled_with
from dimopt.check.program import Program
from dimopt.check.run.calls import Call, Grid
from dimopt.dialects.arith.casts import ExtUIOp
from dimopt.dialects.arith.ops import ShLIOp
from dimopt.dialects.hal.abi import TensorImportOp
from dimopt.dialects.hal.interface import InterfaceConstantLoadOp
from dimopt.dialects.hal.types import BUFFER_VIEW
from dimopt.dialects.tensor.sized import CastLike
from dimopt.interp import Array, CannotRunError, Origin, Signature, dtype_of
from dimopt.interp.dtypes import ScalarType, wrap
from dimopt.interp.encoding import bit_width
from dimopt.interp.limits import Budget
from dimopt.ir import (
    I1,
    I8,
    INDEX,
    ArrayAttr,
    CallLike,
    ContainerType,
    DenseArrayAttr,
    FunctionLike,
    IntegralType,
    LoopLike,
    MemRefType,
    Operation,
    ReturnLike,
    ShapedType,
    TensorType,
    Type,
    Value,
    VectorType,
    element_type,
    shapes_compatible,
)
from dimopt.ir.discardable import SPECIALIZED
from dimopt.ir.structure import structure_of

Numbers = Mapping[Origin, int]

_RAW_BYTES = TensorType([4096], I8)


class InputVariable(NamedTuple):
    """An integer that the checker chooses: the size of an axis, a scalar or a push constant."""

    width: int
    is_size: bool
    """Whether a large value would mean much memory or many iterations."""
    options: Sequence[int] = ()
    """The only values that it may have, if they are listed."""


class InputSpec(NamedTuple):
    """All that decides one input. The last five fields are those of `Call`."""

    numbers: Numbers
    seed: int
    style: Style
    ranges: Mapping[Origin, range] = {}
    """What each tensor of integers may hold, if it holds indices or divisors."""
    fill: float | None = None
    """One value for all the elements of its kind, in place of random ones."""
    grid: Grid | None = None
    aliased: tuple[int, int] | None = None
    runs_backwards: bool = False
    vscale: int = 1
    previous: Call | None = None


class Trial(NamedTuple):
    call: Call
    spec: InputSpec | None = None
    """What it was made from, unless the user gave it."""


class FunctionInputs:
    def __init__(self, program: Program, name: str, constants: Constants, fixed: Numbers) -> None:
        """`fixed` are the variables that may have only one value."""
        self.name = name
        self.constants = constants
        self.ops = program.reached(name)
        self.signature = Signature(program.entries[name])
        self.types = {each.index: _data_type(each) for each in self.signature.data_arguments}
        self.variables: dict[Origin, InputVariable] = {}
        for argument in self.signature.data_arguments:
            origin, type_ = Origin("argument", argument.index), self.types[argument.index]
            if isinstance(type_, ShapedType):
                axes = (origin._replace(axis=axis) for axis in type_.dynamic_axes)
                self.variables |= dict.fromkeys(axes, InputVariable(64, True))
            elif isinstance(type_, IntegralType):
                self.variables[origin] = InputVariable(type_.width, _decides_a_size(argument))
        loads = [op for op in self.ops if isinstance(op, InterfaceConstantLoadOp)]
        self.variables |= dict(map(_push_constant, loads))
        for origin in fixed.keys() & self.variables.keys():
            self.variables[origin] = self.variables[origin]._replace(options=[fixed[origin]])

    @cached_property
    def data(self) -> list[tuple[Origin, Type]]:
        """The inputs that are filled with data and are not variables, with their element types."""
        arguments = [
            (Origin("argument", position), element_type(type_))
            for position, type_ in self.types.items()
            if not isinstance(type_, IntegralType)
        ]
        uses = self.signature.binding_uses
        return [*arguments, *dict.fromkeys((Origin("binding", x.number), x.element) for x in uses)]

    @cached_property
    def may_alias(self) -> list[tuple[int, int]]:
        """The pairs of arguments that a caller may give one buffer."""
        if any(map(is_parallel_loop, self.ops)):
            return []  # Such a loop promises that its iterations do not meet in memory.
        attributes = self.signature.function.attributes.get("arg_attrs")
        items = attributes.items if isinstance(attributes, ArrayAttr) else ()
        distinct = {at for at, each in enumerate(items) if "noalias" in str(each)}
        buffers = [at for at, type_ in self.types.items() if isinstance(type_, MemRefType)]
        pairs = combinations([at for at in buffers if at not in distinct], 2)
        return [(a, b) for a, b in pairs if _may_be_one_buffer(self.types[a], self.types[b])]

    def shape(self, position: int, spec: InputSpec) -> tuple[int, ...]:
        type_ = self.types[position]
        scalable = type_.scalable_axes if isinstance(type_, VectorType) else ()
        return tuple(
            spec.numbers[Origin("argument", position, axis)]
            if size is None
            else size * (spec.vscale if axis in scalable else 1)
            for axis, size in enumerate(type_.shape if isinstance(type_, ShapedType) else ())
        )

    def call(self, spec: InputSpec, budget: Budget) -> Call:
        """The call that `spec` describes, but for the bindings of a dispatch."""
        shapes = {position: self.shape(position, spec) for position in self.types}
        budget.admit([sum(map(prod, shapes.values()))], np.dtype(np.float64))
        arguments = []
        for position, type_ in self.types.items():
            origin = Origin("argument", position)
            if isinstance(type_, IntegralType):
                arguments.append(wrap(spec.numbers[origin], type_))
            else:
                budget.admit(shapes[position], np.dtype(np.float64))
                arguments.append(self.elements(spec, origin, shapes[position], element_type(type_)))
        return Call(
            self.name,
            arguments,
            self._push_constants(spec.numbers),
            spec.grid,
            spec.aliased,
            spec.runs_backwards,
            spec.vscale,
            spec.previous,
            self.signature.binding_uses,
        )

    def elements(
        self, spec: InputSpec, origin: Origin, shape: Sequence[int], element: Type, part: int = 0
    ) -> Array:
        """The data of one argument, or of one subspan of a binding."""
        if spec.fill is not None and isinstance(spec.fill, int) == isinstance(
            element, IntegralType
        ):
            return filled_with(spec.fill, shape, element)
        rng = np.random.default_rng([spec.seed, origin.position, origin.kind == "binding", part])
        return elements(rng, shape, element, spec.style, self.constants, spec.ranges.get(origin))

    def _push_constants(self, numbers: Numbers) -> list[int]:
        chosen = {
            origin.position: number % (1 << self.variables[origin].width)
            for origin, number in numbers.items()
            if origin.kind == "push constant"
        }
        return [chosen.get(position, 0) for position in range(max(chosen, default=-1) + 1)]


def _may_be_one_buffer(first: Type, second: Type) -> bool:
    assert isinstance(first, MemRefType) and isinstance(second, MemRefType)
    return shapes_compatible(first.shape, second.shape) and first.with_shape(second.shape) is second


def is_parallel_loop(op: Operation) -> bool:
    return isinstance(op, LoopLike) and op.is_parallel


def specialized_sizes(function: FunctionLike) -> dict[Origin, int]:
    """The sizes that `specialize-dims` has fixed, which are the only ones that it accepts."""
    listed = function.attributes.get(SPECIALIZED)
    items = listed.items if isinstance(listed, ArrayAttr) else ()
    rows = [
        each.values for each in items if isinstance(each, DenseArrayAttr) and len(each.values) == 3
    ]
    return {Origin("argument", at, None if axis < 0 else axis): size for at, axis, size in rows}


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
            elif isinstance(user, TensorImportOp) and value.type is BUFFER_VIEW:
                yield user.target_encoding
            elif isinstance(user, CastLike):
                yield user.results[0].type


def _push_constant(load: InterfaceConstantLoadOp) -> tuple[Origin, InputVariable]:
    options = [getattr(item, "value", 0) for item in load.values.items] if load.values else []
    if _is_high_word(load.result):
        options = [0]
    variable = InputVariable(bit_width(load.result.type), _decides_a_size(load.result), options)
    return Origin("push constant", load.ordinal), variable


def _is_high_word(value: Value) -> bool:
    """Whether it is the upper half of a 64-bit size or offset, which a host splits in two."""
    shifts = [user for cast in value.users if isinstance(cast, ExtUIOp) for user in cast.results]
    is_shifted = any(isinstance(user, ShLIOp) for wide in shifts for user in wide.users)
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
