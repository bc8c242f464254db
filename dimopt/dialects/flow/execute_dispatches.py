"""Dispatches at run time. Each tensor is bound to a buffer, which all workgroups share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from dimopt.dialects.flow import ops
from dimopt.dialects.flow.dispatches import DispatchLike, WorkgroupOp
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.dialects.tensor.execute import undefined_tensor
from dimopt.dialects.util.execute import require_listed_sizes
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor
from dimopt.interp.encoding import reinterpret
from dimopt.interp.grids import ONE_WORKGROUP, count_workgroups, each_workgroup
from dimopt.interp.plans import lanewise
from dimopt.interp.shapes import require_dynamic_sizes, reshaped
from dimopt.interp.tensors import index_scalar
from dimopt.ir import EXECUTE, Region, TensorType, Type, Value


@EXECUTE.model(ops.DispatchRegionOp)
def dispatch_region(op: ops.DispatchRegionOp, frame: Frame) -> list[Any]:
    results = frame.run_region(op.body)
    frame.values.update(zip(op.outputs, results, strict=True))
    for output, sizes in op.tensors_and_sizes():
        require_dynamic_sizes(frame, output, output.type.shape, sizes)
    return results


@EXECUTE.model(ops.DispatchWorkgroupsOp)
def dispatch_inline(op: ops.DispatchWorkgroupsOp, frame: Frame) -> list[Tensor]:
    def run(bound: Sequence[Any]) -> None:
        Frame(frame.machine, frame).run_region(op.body, bound)

    return _dispatch(op, frame, op.workgroup_count, op.body, run)


@EXECUTE.model(ops.DispatchOp)
def dispatch_export(op: ops.DispatchOp, frame: Frame) -> list[Tensor]:
    function = op.launched()
    if function is None or function.is_declaration:
        raise CannotRunError(f"cannot be run: the file has no code for {op.entry_points[0]}")
    count = op.exports()[0].workgroup_count
    return _dispatch(op, frame, count, function.code, lambda bound: frame.call(function, bound))


@EXECUTE.model(WorkgroupOp)
@lanewise
def workgroup_coordinate(op: WorkgroupOp, frame: Frame) -> Tensor:
    """A workgroup has a single invocation until code is generated for it."""
    if "workgroup_id" not in frame.machine.ids:
        raise CannotRunError("cannot be run outside a dispatch")
    return index_scalar(frame.machine.ids.get(op.quantity, ONE_WORKGROUP)[op.dimension])


def _dispatch(
    op: DispatchLike,
    frame: Frame,
    count: Region,
    code: Region,
    run: Callable[[Sequence[Any]], object],
) -> list[Tensor]:
    require_listed_sizes(op, frame)
    blanks = [_blank(op, frame, result) for result in op.results]
    untied = [result for result in op.results if op.tied_to(result.index) is None]
    values = [*op.arguments, *untied]
    contents = [*frame.all(op.arguments), *(blanks[result.index] for result in untied)]
    types = [argument.type for argument in code.entry.arguments]
    if len(types) != len(values):
        raise CannotRunError(
            f"cannot be run: it has {len(values)} arguments and untied results, "
            f"but its code takes {len(types)}"
        )
    bound = [_bind(frame, *each) for each in zip(values, contents, types, strict=True)]
    for _ in each_workgroup(frame.machine, _grid(op, frame, count)):
        run(bound)

    results = []
    for result, blank in zip(op.results, blanks, strict=True):
        tie = op.tied_to(result.index)
        at = values.index(result) if tie is None else tie
        held = _tensor_type(types[at])
        results.append(
            _recast(frame, bound[at].peek(), held, _tensor_type(result.type), blank.shape)
        )
    return results


def _grid(op: DispatchLike, frame: Frame, count: Region) -> Sequence[int]:
    if not count.blocks:  # IREE has yet to distribute it.
        return ONE_WORKGROUP
    return count_workgroups(count, frame.all(op.workload), frame)


def _blank(op: DispatchLike, frame: Frame, result: Value) -> Tensor:
    return undefined_tensor(frame, _tensor_type(result.type), op.dims_of(result))


def _tensor_type(type_: Type) -> TensorType:
    type_ = type_.tensor if isinstance(type_, DispatchTensorType) else type_
    if not isinstance(type_, TensorType):
        raise CannotRunError(f"cannot be run: a result is bound to a '{type_}'")
    return type_


def _bind(frame: Frame, value: Value, contents: Any, parameter: Type) -> Any:
    """What the code gets for an argument or a result: a scalar as it is, or else a buffer."""
    given = value.type
    if isinstance(given, TensorType) and isinstance(parameter, DispatchTensorType):
        held = parameter.tensor
        shape = contents.shape if held.static_shape is None else held.static_shape
        if len(shape) == held.rank:
            buffer = Buffer.holding(_recast(frame, contents, given, held, shape), frame.budget)
            buffer.allocation.is_constant = parameter.access == "readonly"
            return buffer
    elif given is parameter and not isinstance(given, TensorType):
        return contents
    raise CannotRunError(f"cannot be run: it binds a '{given}' to a '{parameter}'")


def _recast(
    frame: Frame, contents: Tensor, old: TensorType, new: TensorType, shape: Sequence[int]
) -> Tensor:
    """A binding is only bytes, so the two sides may see them under different types."""
    if old.element is not new.element:
        contents = reinterpret(contents, old.element, new.element)
    return reshaped(frame, contents, shape)
