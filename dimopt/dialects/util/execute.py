"""Assumptions, barriers and globals at run time. `flow`, `hal` and `vm` share these models."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from dimopt.dialects.arith.execute_integers import integral
from dimopt.dialects.func.execute import call
from dimopt.dialects.shapex.ops import RankedShapeType
from dimopt.dialects.util import base, ops
from dimopt.dialects.util.assume import AssumeIntOp
from dimopt.dialects.util.constants import ValueOp
from dimopt.dialects.util.dims import ListedSizesOp, ReinterpretOp, SameTensorOp
from dimopt.dialects.util.functions import CallOp
from dimopt.dialects.util.types import DEVICE, PointerType
from dimopt.interp import (
    Array,
    Assumption,
    BrokenAssumption,
    CannotRunError,
    FailedAssertion,
    Frame,
    Tensor,
    Trap,
)
from dimopt.interp.dtypes import ScalarType, unsigned
from dimopt.interp.encoding import reinterpret_buffer
from dimopt.interp.globals import GlobalStorage
from dimopt.interp.machine import HANDLE
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import require_dynamic_sizes, reshaped, shape_from
from dimopt.ir import (
    EXECUTE,
    ContainerType,
    FunctionLike,
    Operation,
    TensorType,
    Type,
    VectorType,
    lookup_symbol,
)

EXECUTE.model(CallOp)(call)


def _fact_failures(numbers: Array, assumption: Assumption) -> Any:
    low, high, divisor = assumption
    failures = np.zeros(numbers.shape, bool)
    if low is not None:
        failures = failures | (numbers < low)
    if high is not None:
        failures = failures | (numbers > high)
    return failures | (numbers % divisor != 0) if divisor else failures


@EXECUTE.model(AssumeIntOp)
@lanewise
def assume(op: AssumeIntOp, frame: Frame) -> list[Tensor]:
    values: list[Tensor] = frame.all(op.values)
    columns = [
        unsigned(frame.defined(value, "the subject of an assumption"), integral(operand))
        for value, operand in zip(values, op.values, strict=True)
    ]
    columns = [each if each.dtype == object else each.astype(np.uint64) for each in columns]
    rows = [[Assumption(*entry) for entry in row] for row in op.rows]
    failures = [reduce(np.logical_or, map(_fact_failures, columns, row)) for row in rows]
    if found := frame.offender(reduce(np.logical_and, failures), *columns):
        position, assumption = min((_broken(row, found) for row in rows), key=len)[0]
        value = op.values[position]
        raise BrokenAssumption(value, found[position], assumption, frame.origins(value))
    return values


def _broken(row: Sequence[Assumption], actual: Sequence[int]) -> list[tuple[int, Assumption]]:
    return [(at, entry) for at, entry in enumerate(row) if entry.broken_by(actual[at])]


@EXECUTE.model(ops.StatusCheckOkOp)
def check_status(op: ops.StatusCheckOkOp, frame: Frame) -> None:
    if status := frame.integer(op.status, "a status"):
        raise FailedAssertion(f"failed: {op.message or f'the status is {status}'}")


@EXECUTE.model(ops.OptimizationBarrierOp)
@lanewise
def pass_through(op: Operation, frame: Frame) -> list[Any]:
    """Gives back the leading operands."""
    return frame.all(op.operands[: len(op.results)])


@EXECUTE.model(ValueOp)
def constant(op: ValueOp, frame: Frame) -> Tensor:
    return frame.machine.constant(op.value, op.result.type)


@EXECUTE.model(ops.NullOp)
def handle(op: Operation, frame: Frame) -> object:
    return _null(op.results[0].type)


def _null(type_: Type) -> object:
    if isinstance(type_, ContainerType | ScalarType | RankedShapeType):
        raise CannotRunError(f"cannot be run: it gives a '{type_}' that refers to nothing")
    return HANDLE


def require_listed_sizes(op: ListedSizesOp, frame: Frame) -> None:
    """Traps unless the op's operands have the sizes that it lists for them."""
    for tensor, sizes in op.tensors_and_sizes():
        if tensor.op is not op:
            require_dynamic_sizes(frame, tensor, tensor.type.shape, sizes)


@EXECUTE.model(SameTensorOp)
def same_tensor(op: SameTensorOp, frame: Frame) -> Tensor:
    require_listed_sizes(op, frame)
    return frame.tensor(op.source)


@EXECUTE.model(ReinterpretOp)
def reinterpreted(op: ReinterpretOp, frame: Frame) -> Tensor:
    require_listed_sizes(op, frame)
    old, new, source = op.source.type.element, op.result.type.element, frame.tensor(op.source)
    shape = shape_from(frame, op.result.type.shape, op.result_dims)
    contents = source if old is new else reinterpret_buffer(source, old, new, prod(shape))
    return reshaped(frame, contents, shape)


def _unset(frame: Frame, type_: Type) -> object:
    """What a global holds until it is first given something."""
    if isinstance(type_, TensorType | VectorType | ScalarType):
        return frame.machine.zero(type_)
    if isinstance(type_, RankedShapeType):
        return Tensor(np.array([size or 0 for size in type_.shape], np.int64))
    return _null(type_)


@EXECUTE.model(base.GlobalLike)
def declare_global(op: base.GlobalLike, frame: Frame) -> GlobalStorage:
    type_ = op.global_type
    value = None if type_ is DEVICE else op.initial_value  # Which device it is does not matter.
    storage = GlobalStorage(
        lambda: frame.machine.constant(value, type_) if value else _unset(frame, type_)
    )
    function = lookup_symbol(op, op.initializer) if op.initializer else None
    if isinstance(function, FunctionLike):
        frame.machine.globals[op] = storage  # The function may read it.
        (storage.value,) = frame.call(function, ())
    return storage


def _storage(op: Operation, frame: Frame) -> GlobalStorage:
    if isinstance(op, base.GlobalAccess):
        return frame.storage(op, op.global_name)
    pointer = frame[op.operands[-1]]
    if not isinstance(pointer, GlobalStorage):
        raise Trap("uses a pointer that points to no global")
    return pointer


@EXECUTE.model(base.GlobalAddress)
def address(op: base.GlobalAddress, frame: Frame) -> object:
    if not isinstance(op.result.type, PointerType):
        raise CannotRunError(f"cannot be run: '{op.result.type}' is not a pointer")
    return _storage(op, frame)


@EXECUTE.model(base.GlobalLoad, base.IndirectLoad)
def load_global(op: Operation, frame: Frame) -> object:
    return _storage(op, frame).value


@EXECUTE.model(base.GlobalStore, base.IndirectStore)
def store_global(op: Operation, frame: Frame) -> None:
    _storage(op, frame).value = frame[op.operands[0]]
