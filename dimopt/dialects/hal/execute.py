"""The ABI of a module and of a dispatch at run time. A buffer view is just its tensor."""

from __future__ import annotations

import re

import numpy as np

from dimopt.dialects.hal import abi, interface
from dimopt.dialects.hal.executables import ExecutableExportOp, ExecutableVariantOp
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
from dimopt.interp.bindings import Binding, BindingModel, Dispatch, GridModel
from dimopt.interp.dtypes import from_bits, wrap
from dimopt.interp.encoding import reinterpret_buffer
from dimopt.interp.errors import Origin
from dimopt.interp.machine import HANDLE
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import axis_size, require_dynamic_sizes, reshaped, shape_from
from dimopt.interp.tensors import Input, Typed, index_scalar
from dimopt.ir import (
    EXECUTE,
    INDEX,
    FunctionLike,
    IntegerAttr,
    IntegerType,
    IntegralType,
    MemRefType,
    Operation,
    ShapedType,
    Type,
    UsageError,
    Value,
    element_type,
)

EXECUTE.model(abi.TensorBarrierOp, abi.TensorAliasOp)(pass_through)
EXECUTE.model(abi.DevicesGetOp, abi.FenceCreateOp)(handle)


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


def _export_of(op: Operation) -> ExecutableExportOp | None:
    """The export that makes the function around `op` an entry point."""
    ancestors = [*op.ancestors()]
    function = next((each for each in ancestors if isinstance(each, FunctionLike)), None)
    variant = next((each for each in ancestors if isinstance(each, ExecutableVariantOp)), None)
    if function is None or variant is None:
        return None
    exports = (each for each in variant.body.entry.ops if isinstance(each, ExecutableExportOp))
    return next((each for each in exports if each.sym_name == function.symbol), None)


def _exported_grid(op: Operation, frame: Frame) -> list[int] | None:
    """What the export's region counts, unless that depends on a workload that only the host has."""
    export = _export_of(op)
    if export is None or not export.workgroup_count.blocks:
        return None
    arguments = export.workgroup_count.entry.arguments
    if any(argument.users and argument.type is INDEX for argument in arguments):
        return None
    counts = frame.run_region(export.workgroup_count, [HANDLE] * len(arguments))
    return [frame.number(count, "a count of workgroups") for count in counts]


def _workgroup_size(op: Operation) -> list[int]:
    """As the export gives it or, earlier in IREE's pipeline, the function's translation info."""
    export = _export_of(op)
    if export and export.workgroup_size:
        sizes = [
            item.value for item in export.workgroup_size.items if isinstance(item, IntegerAttr)
        ]
    else:
        info = " ".join(str(each.attributes.get("translation_info")) for each in op.ancestors())
        listed = re.search(r"\bworkgroup_size *= *\[([0-9, ]*)\]", info)
        sizes = [*map(int, re.findall(r"[0-9]+", listed[1]))] if listed else []
    return [*sizes, 1, 1, 1][:3]


def workgroup_coordinate(op: interface.WorkgroupOp, frame: Frame) -> Tensor:
    _dispatch(frame)
    if not 0 <= op.dimension < 3:
        raise Trap(f"asks for axis {op.dimension} of a grid that has 3")
    is_id = isinstance(op, interface.InterfaceWorkgroupIDOp)
    if isinstance(op, interface.InterfaceWorkgroupSizeOp):
        number = _workgroup_size(op)[op.dimension]
    else:
        number = frame.machine.ids["workgroup_id" if is_id else "workgroup_count"][op.dimension]
    if op.upper_bound is not None and number + is_id > op.upper_bound:
        raise Trap(f"is {number}, which breaks its upper bound of {op.upper_bound}")
    return index_scalar(number)


EXECUTE.model(interface.InterfaceWorkgroupSizeOp)(lanewise(workgroup_coordinate))
EXECUTE.model(interface.InterfaceWorkgroupIDOp, interface.InterfaceWorkgroupCountOp)(
    lanewise(GridModel(workgroup_coordinate, _exported_grid))
)
