"""The ABI of a module and of a dispatch at run time. A buffer view is just its tensor."""

from __future__ import annotations

import numpy as np

import dimopt.dialects.hal.execute_grids  # noqa: F401 (it registers its models)
from dimopt.dialects.hal import abi, interface
from dimopt.dialects.hal.types import BUFFER_VIEW
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.dialects.util.execute import handle, pass_through
from dimopt.interp import (
    Assumption,
    BindingUse,
    BrokenAssumption,
    Buffer,
    CannotRunError,
    Frame,
    Tensor,
    Trap,
)
from dimopt.interp.arguments import fitted_input
from dimopt.interp.bindings import Binding, BindingModel, Dispatch
from dimopt.interp.dtypes import from_bits, wrap
from dimopt.interp.encoding import reinterpret_buffer
from dimopt.interp.errors import Origin
from dimopt.interp.shapes import axis_size, require_dynamic_sizes, reshaped, shape_from
from dimopt.interp.tensors import Input, Typed
from dimopt.ir import (
    EXECUTE,
    IntegerType,
    IntegralType,
    MemRefType,
    ShapedType,
    Type,
    UsageError,
    Value,
    element_type,
)

EXECUTE.model(abi.TensorBarrierOp)(pass_through)
EXECUTE.model(abi.DevicesGetOp, abi.FenceCreateOp)(handle)


@EXECUTE.model(abi.TensorAliasOp)
def alias_tensor(op: abi.TensorAliasOp, frame: Frame) -> Tensor:
    require_dynamic_sizes(frame, op.source, op.source.type.shape, op.source_dims)
    return frame.tensor(op.source)


@EXECUTE.model(abi.FenceSignalOp)
def signal_fence(op: abi.FenceSignalOp, frame: Frame) -> None:
    """Ops run in order on one thread, so nothing is waiting."""


@EXECUTE.model(abi.FenceAwaitOp)
def await_fence(op: abi.FenceAwaitOp, frame: Frame) -> Tensor:
    return frame.machine.zero(op.status.type)


@EXECUTE.model(abi.BufferViewDimOp)
def buffer_view_dim(op: abi.BufferViewDimOp, frame: Frame) -> Tensor:
    view = frame.shaped(op.buffer_view)
    if view.origin and op.index >= len(view.shape):
        raise Trap(
            f"needs {view.origin} to have an axis {op.index}, but its rank is {len(view.shape)}"
        )
    return axis_size(view, op.index)


def _recoded(frame: Frame, value: Tensor, old: Type, new: Type) -> Tensor:
    """A tensor of type `old` as one of type `new`, which has the same bits."""
    if not (isinstance(old, ShapedType) and isinstance(new, ShapedType)) or old is new:
        return value
    if old.element is not new.element:
        flat = reinterpret_buffer(value, old.element, new.element, new.element_count)
        value = flat.reshape(value.shape) if flat.data.size == value.data.size else flat
    if new.static_shape is not None:
        return reshaped(frame, value, new.static_shape)
    if len(value.shape) != new.rank:
        raise CannotRunError(f"cannot be run: it does not say how a '{old}' becomes a '{new}'")
    return value


@EXECUTE.model(abi.TensorImportOp)
def import_tensor(op: abi.TensorImportOp, frame: Frame) -> Tensor:
    source, type_ = frame.tensor(op.source), op.target.type
    if op.source.type is not BUFFER_VIEW or op.byte_offset:
        offset = frame.integer(op.byte_offset or 0)
        shape = shape_from(frame, type_.shape, op.target_dims)
        raw = Binding(source.origin.position if source.origin else 0, source)
        return raw.subspan(offset, shape, type_.element, frame.budget).peek()
    value = _recoded(frame, fitted_input(source, op.target_encoding), op.target_encoding, type_)
    frame.values[op.target] = value
    require_dynamic_sizes(frame, op.target, type_.shape, op.target_dims)
    return value


@EXECUTE.model(abi.TensorExportOp)
def export_tensor(op: abi.TensorExportOp, frame: Frame) -> Tensor:
    require_dynamic_sizes(frame, op.source, op.source.type.shape, op.source_dims)
    view = _recoded(frame, frame.tensor(op.source), op.source.type, op.source_encoding)
    return Typed(view, element_type(op.source_encoding))


def _dispatch(frame: Frame) -> Dispatch:
    if frame.machine.dispatch is None:
        raise CannotRunError("cannot be run outside a dispatch")
    return frame.machine.dispatch


@EXECUTE.model(interface.InterfaceConstantLoadOp)
def push_constant(op: interface.InterfaceConstantLoadOp, frame: Frame) -> Tensor:
    constants, type_ = _dispatch(frame).constants, op.result.type
    if op.ordinal >= len(constants):
        raise UsageError(
            f"the dispatch loads push constant {op.ordinal}, but is given only {len(constants)}"
        )
    number, origin = int(constants[op.ordinal]), Origin("push constant", op.ordinal)
    if not isinstance(type_, IntegralType):
        return Input(Tensor(from_bits(wrap(number, IntegerType(64, "u")), type_)), origin)
    value = fitted_input(Input(Tensor(np.array(number, object)), origin), type_)
    allowed = [frame.machine.constant(each).data for each in op.values.items] if op.values else []
    if allowed and value.data not in allowed:
        raise Trap(f"needs {origin} to be one of {[*map(int, allowed)]}, but it is {number}")
    if op.alignment and number % op.alignment:
        raise BrokenAssumption(op.result, number, Assumption(udiv=op.alignment), [origin])
    return value


def _bound_type(value: Value) -> ShapedType:
    type_ = value.type.tensor if isinstance(value.type, DispatchTensorType) else value.type
    if not isinstance(type_, ShapedType):
        raise CannotRunError(f"cannot be run: a binding of type '{type_}' has no elements")
    return type_


def _binding_use(op: interface.InterfaceBindingSubspanOp) -> BindingUse:
    type_ = op.result.type
    is_writable = "ReadOnly" not in (op.descriptor_flags or ())
    if isinstance(type_, DispatchTensorType):
        is_writable = type_.access != "readonly"
    return BindingUse(op.binding, _bound_type(op.result).element, is_writable)


def _subspan(op: interface.InterfaceBindingSubspanOp, frame: Frame) -> Buffer:
    binding, type_ = _dispatch(frame).bindings[op.binding], _bound_type(op.result)
    shape, offset = (
        shape_from(frame, type_.shape, op.dynamic_dims),
        frame.integer(op.byte_offset or 0),
    )
    if isinstance(type_, MemRefType):
        return binding.memref(offset, shape, type_, frame.budget)
    return binding.subspan(offset, shape, type_.element, frame.budget)


EXECUTE.model(interface.InterfaceBindingSubspanOp)(BindingModel(_subspan, _binding_use))
