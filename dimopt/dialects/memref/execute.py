"""What the memref ops do. Those that make views are in `execute_views`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import dimopt.dialects.memref.execute_views  # noqa: F401 (it registers its models)
from dimopt.dialects.arith.atomic_kinds import combiner_name
from dimopt.dialects.memref import ops
from dimopt.dialects.memref.accesses import PrefetchLike
from dimopt.dialects.tensor.execute import dim, rank, undefined_tensor
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor, Trap
from dimopt.interp.elementwise import Elementwise
from dimopt.interp.globals import GlobalStorage
from dimopt.interp.layouts import laid_out
from dimopt.interp.plans import lanewise, model_of
from dimopt.interp.shapes import (
    element_index,
    require_same_shape,
)
from dimopt.ir import EXECUTE, UNIT, Block, MemRefType, Operation, Value
from dimopt.ir.registry import op_class

EXECUTE.model(ops.DimOp)(dim)
EXECUTE.model(ops.RankOp)(rank)


def allocate(frame: Frame, type_: MemRefType, dynamic_sizes: Sequence[Value] = ()) -> Buffer:
    return laid_out(undefined_tensor(frame, type_, dynamic_sizes), type_, frame.budget)


@EXECUTE.model(ops.AllocOp, ops.AllocaOp)
def alloc(op: ops.AllocLike, frame: Frame) -> Buffer:
    return allocate(frame, op.memref.type, op.dynamic_sizes)


def free(buffer: Buffer) -> None:
    if buffer.allocation.is_freed:
        raise Trap("frees memory that has been freed already")
    buffer.allocation.is_freed = True


@EXECUTE.model(ops.DeallocOp)
def dealloc(op: ops.DeallocOp, frame: Frame) -> None:
    free(frame.buffer(op.memref))


@EXECUTE.model(ops.ReallocOp)
def realloc(op: ops.ReallocOp, frame: Frame) -> Buffer:
    old, new = frame.buffer(op.source), allocate(frame, op.result.type, op.operands[1:])
    kept = (slice(0, min(old.shape[0], new.shape[0])),)
    new.write(kept, old.peek(kept))
    free(old)
    return new


@EXECUTE.model(ops.AllocaScopeOp)
def alloca_scope(op: ops.AllocaScopeOp, frame: Frame) -> list[Any]:
    return frame.run_region(op.body)


@EXECUTE.model(ops.LoadOp)
@lanewise
def load(op: ops.LoadOp, frame: Frame) -> Tensor:
    buffer = frame.buffer(op.memref)
    return buffer.read(element_index(frame, buffer.shape, frame.all(op.indices)))


@EXECUTE.model(ops.StoreOp)
def store(op: ops.StoreOp, frame: Frame) -> None:
    buffer = frame.buffer(op.memref)
    buffer.write(element_index(frame, buffer.shape, frame.all(op.indices)), frame[op.value])


@EXECUTE.model(PrefetchLike)
@lanewise
def prefetch(op: PrefetchLike, frame: Frame) -> None:
    """There is no cache to fill."""


@EXECUTE.model(ops.AtomicRMWOp, ops.GenericAtomicRMWOp)
def atomic(op: ops.AtomicRMWOp | ops.GenericAtomicRMWOp, frame: Frame) -> Tensor:
    """Threads run one after another, so each access is atomic already."""
    buffer = frame.buffer(op.memref)
    index = element_index(frame, buffer.shape, frame.all(op.indices))
    old = buffer.read(index)
    if isinstance(op, ops.GenericAtomicRMWOp):
        (new,) = frame.run_region(op.body, [old])
    else:
        new = _combined(op, frame, old, frame[op.value])
    buffer.write(index, new)
    return old


def _combined(op: ops.AtomicRMWOp, frame: Frame, old: Tensor, given: Tensor) -> Tensor:
    """By the model of the arith op that the kind stands for."""
    name, type_ = combiner_name(op.kind), op.result.type
    if name is None:
        return given
    combiner = op_class(name)(Block([type_, type_]).arguments, [type_])
    model = model_of(combiner)
    assert isinstance(model, Elementwise)
    combined: Tensor = model.apply(combiner, frame, [old, given])
    return combined


@EXECUTE.model(ops.CopyOp)
def copy(op: Operation, frame: Frame) -> None:
    source, target = op.operands
    contents, buffer = frame.tensor(source), frame.buffer(target)
    require_same_shape(frame, source, target)
    buffer.write((), contents)


@EXECUTE.model(ops.GlobalOp)
def declare_global(op: ops.GlobalOp, frame: Frame) -> GlobalStorage:
    def initial() -> Buffer:
        if op.initial_value is None:
            raise CannotRunError(f"needs the data of @{op.sym_name}, which is not in the file")
        if op.initial_value is UNIT:
            return allocate(frame, op.type)
        buffer = Buffer.holding(frame.machine.constant(op.initial_value), frame.budget)
        buffer.allocation.is_constant = op.constant
        return buffer

    return GlobalStorage(initial)


@EXECUTE.model(ops.GetGlobalOp)
def get_global(op: ops.GetGlobalOp, frame: Frame) -> object:
    return frame.storage(op, op.symbol).value
