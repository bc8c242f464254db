"""Which axes of an op must be blocked together, and what must hold for that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import NamedTuple

from dimopt.dialects.arith.families import Elementwise
from dimopt.dialects.arith.ops import SelectOp
from dimopt.dialects.flow.ops import TensorTieShapeOp
from dimopt.dialects.hal.interface import InterfaceBindingSubspanOp
from dimopt.dialects.iree_codegen.ops import LoadFromBufferOp, StoreToBufferOp
from dimopt.dialects.iree_tensor_ext.ops import DispatchTensorLoadOp, DispatchTensorStoreOp
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.dialects.scf.ops import ForallOp
from dimopt.dialects.tensor import ops as tensor
from dimopt.dialects.tensor.filled import PadOp
from dimopt.dialects.tensor.sized import Axis
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.ir import (
    MemRefType,
    Mixed,
    Operation,
    ShapedType,
    TensorType,
    Value,
    constant_int,
)
from dimopt.ir.layouts import strided_layout
from dimopt.ir.structure import IteratorType, Structure
from dimopt.transforms.blocking.along_axis import can_spell_out
from dimopt.transforms.blocking.threads import ControlFlow, threads_of

Need = tuple[Operation, Mixed, int | None]
"""When this op runs, this number, or this axis of a value, must be a multiple of the factor."""

_NAMES_ONE_AXIS = "it can work along only one axis"
_NOT_A_PLAIN_INDEX = "it does not use that loop as a plain index of every operand"


class Lane(NamedTuple):
    """Axes that `op` can block only all at once, by one factor."""

    op: Operation
    key: object
    """What the op calls them: a loop, an axis, or a carried value and an axis."""
    axes: Sequence[Axis]
    needs: Sequence[Need]
    loop: IteratorType | None = None
    """Set for a computation, whose axes all have one size. Other ops only pass tensors along."""
    obstacle: str = ""


def shaped_type(value: Value) -> ShapedType | None:
    type_ = value.type
    if isinstance(type_, DispatchTensorType):
        return type_.tensor
    return type_ if isinstance(type_, ShapedType) else None


def obstacle_in(axes: Sequence[Axis]) -> str:
    for value, axis in axes:
        type_ = shaped_type(value)
        assert type_
        if type_.shape[axis] is not None:
            return f"'{type_}' gives it a static size"
        if isinstance(type_, TensorType) and type_.encoding:
            return "a tensor's encoding may describe its present axes"
        if isinstance(type_, MemRefType) and not strided_layout(type_):
            return "a memref's layout is not strided"
    return ""


def computation_lanes(structure: Structure) -> Iterator[Lane]:
    op = structure.op
    operand_axes: list[list[Axis]] = [[] for _ in structure.loops]
    for operand, map_ in zip(op.operands, structure.maps, strict=True):
        for axis, loop in enumerate(map_.bare_dims):
            if loop is not None:
                operand_axes[loop].append((operand, axis))
    for loop, axes in enumerate(operand_axes):
        if any(_is_dynamic(*each) for each in axes):
            obstacle = obstacle_in(axes)
            if not (structure.can_expand(loop) or can_spell_out(op)):
                is_whole = structure.loops[loop] is IteratorType.INDIVISIBLE
                obstacle = _NAMES_ONE_AXIS if is_whole else _NOT_A_PLAIN_INDEX
            needs = [(op, value, axis) for value, axis in axes]
            written = zip(op.results, result_maps(structure), strict=True)
            results = [(r, a) for r, dims in written for a, dim in enumerate(dims) if dim == loop]
            yield Lane(op, loop, axes + results, needs, structure.loops[loop], obstacle)


def result_maps(structure: Structure) -> list[tuple[int | None, ...]]:
    """For each result, the loop of each of its axes."""
    outputs = zip(structure.outputs, structure.maps[structure.input_count :], strict=True)
    return [map_.bare_dims for output, map_ in outputs if isinstance(output.type, TensorType)]


def _is_dynamic(value: Value, axis: int) -> bool:
    type_ = shaped_type(value)
    return type_ is not None and type_.shape[axis] is None


def _dynamic_axes(value: Value) -> tuple[int, ...]:
    type_ = shaped_type(value)
    return type_.dynamic_axes if type_ else ()


def _passing(op: Operation, key: object, axes: Sequence[Axis], *numbers: Mixed) -> Iterator[Lane]:
    if all(shaped_type(value) for value, _ in axes) and not obstacle_in(axes):
        sized = [(value, axis) for value, axis in axes if isinstance(value.type, ShapedType)]
        needs: list[Need] = [(op, value, axis) for value, axis in sized if value.op is not op]
        yield Lane(op, key, axes, needs + [(op, number, None) for number in numbers])


@singledispatch
def passing_lanes(op: Operation) -> Iterator[Lane]:
    """The lanes of an op that is not a loop nest. With none, the op is a boundary."""
    return iter(())


def aligned_values(op: Operation) -> list[Value]:
    """The operands and results of an op that keeps each axis in its place."""
    return [value for value in (*op.operands, *op.results) if shaped_type(value)]


def is_computation(op: Elementwise) -> bool:
    """A `select` with a scalar condition only passes on one of two tensors, of any sizes."""
    return not isinstance(op, SelectOp) or isinstance(op.condition.type, ShapedType)


@passing_lanes.register
def _(op: Elementwise) -> Iterator[Lane]:
    values = aligned_values(op)
    if not all(isinstance(value.type, TensorType) for value in values):
        return
    for axis in _dynamic_axes(op.results[0]):
        axes = [(value, axis) for value in values]
        if is_computation(op):
            needs = [(op, value, axis) for value in values if value.op is not op]
            yield Lane(op, axis, axes, needs, IteratorType.PARALLEL, obstacle_in(axes))
        else:
            yield from _passing(op, axis, axes)


@passing_lanes.register
def _(
    op: TensorTieShapeOp | LoadFromBufferOp | StoreToBufferOp | tensor.CastOp | tensor.BitcastOp,
) -> Iterator[Lane]:
    values = aligned_values(op)
    for axis in _dynamic_axes(values[0]) if len(values) == 2 else ():
        yield from _passing(op, axis, [(value, axis) for value in values])


@passing_lanes.register
def _(op: tensor.ConcatOp) -> Iterator[Lane]:
    for axis in _dynamic_axes(op.result):
        yield from _passing(op, axis, [(value, axis) for value in aligned_values(op)])


@passing_lanes.register
def _(op: PadOp) -> Iterator[Lane]:
    if not any(index.users for index in op.region.entry.arguments):
        for axis in _dynamic_axes(op.source):
            axes = [(op.source, axis), (op.result, axis)]
            yield from _passing(op, axis, axes, op.mixed_low[axis], op.mixed_high[axis])


def slice_values(op: SliceOp) -> tuple[list[Value], Value]:
    """The values that have the axes of the whole, and the one that is the slice."""
    match op:
        case tensor.ExtractSliceOp() | DispatchTensorLoadOp():
            return [op.source], op.result
        case tensor.InsertSliceOp():
            return [op.dest, op.result], op.source
    assert isinstance(op, DispatchTensorStoreOp)
    return [op.target], op.value


BindingAccess = DispatchTensorLoadOp | DispatchTensorStoreOp


@passing_lanes.register
def _(op: tensor.ExtractSliceOp | tensor.InsertSliceOp | BindingAccess) -> Iterator[Lane]:
    wholes, part = slice_values(op)
    if isinstance(op, BindingAccess) and not isinstance(op.binding.op, InterfaceBindingSubspanOp):
        return
    for part_axis in _dynamic_axes(part):
        axis = op.kept_axes[part_axis]
        if constant_int(op.mixed_strides[axis]) == 1:
            axes = [*((whole, axis) for whole in wholes), (part, part_axis)]
            yield from _passing(op, axis, axes, op.mixed_offsets[axis], op.mixed_sizes[axis])


@passing_lanes.register
def _(op: InterfaceBindingSubspanOp) -> Iterator[Lane]:
    if isinstance(op.result.type, DispatchTensorType):
        for axis, size in zip(_dynamic_axes(op.result), op.dynamic_dims, strict=False):
            yield from _passing(op, axis, [(op.result, axis)], size)


def reshape_values(op: tensor.ExpandShapeOp | tensor.CollapseShapeOp) -> tuple[Value, Value]:
    """The collapsed value, and the expanded one."""
    return (op.src, op.result) if isinstance(op, tensor.ExpandShapeOp) else (op.result, op.src)


@passing_lanes.register
def _(op: tensor.ExpandShapeOp | tensor.CollapseShapeOp) -> Iterator[Lane]:
    collapsed, expanded = reshape_values(op)
    assert isinstance(expanded.type, ShapedType)
    for axis in _dynamic_axes(collapsed):
        wide = [each for each in op.reassociation[axis] if expanded.type.shape[each] != 1]
        if len(wide) == 1:
            yield from _passing(op, wide[0], [(collapsed, axis), (expanded, wide[0])])


def _written_parts(op: ForallOp, shared: Value, axis: int) -> tuple[list[Axis], list[Need]] | None:
    """What the threads write along an axis; None if a part could not be blocked with it."""
    axes: list[Axis] = []
    needs: list[Need] = []
    for write in op.in_parallel.body.entry.ops:
        if not isinstance(write, tensor.InsertSliceLike):
            return None
        if write.dest is shared:
            if axis not in write.kept_axes or constant_int(write.mixed_strides[axis]) != 1:
                return None
            axes.append((write.source, write.kept_axes.index(axis)))
            needs += [(write, *axes[-1]), (write, write.mixed_offsets[axis], None)]
    return axes, needs


@passing_lanes.register
def _(op: ControlFlow) -> Iterator[Lane]:
    for number, thread in enumerate(threads_of(op)):
        type_ = thread.values[0].type
        for axis in type_.dynamic_axes if isinstance(type_, TensorType) else ():
            needs: list[Need] = [(user, user.operands[index], axis) for user, index in thread.feeds]
            axes = [(user.operands[index], axis) for user, index in thread.feeds]
            axes += [(value, axis) for value in thread.values]
            if isinstance(op, ForallOp):
                if (parts := _written_parts(op, thread.values[0], axis)) is None:
                    continue
                axes, needs = axes + parts[0], needs + parts[1]
            if not obstacle_in(axes):
                yield Lane(op, (number, axis), axes, needs)
