"""What the memref ops do. Those that make views are in `execute_views`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import dimopt.dialects.memref.execute_views  # noqa: F401 (it registers its models)
from dimopt.dialects.arith.atomic_kinds import combiner_name
from dimopt.dialects.arith.execute_combiners import ArrayCombiner
from dimopt.dialects.memref import ops
from dimopt.dialects.memref.accesses import PrefetchLike
from dimopt.dialects.tensor.execute import dim, rank, undefined_tensor
from dimopt.interp import Buffer, CannotRunError, Frame, Tensor, Trap, dtype_of
from dimopt.interp.globals import GlobalStorage
from dimopt.interp.layouts import laid_out
from dimopt.interp.parallel import element_access, load_element, store_element
from dimopt.interp.plans import holds_vectors, lanewise
from dimopt.interp.shapes import (
    element_index,
    require_same_shape,
    shape_from,
)
from dimopt.ir import EXECUTE, UNIT, MemRefType, Operation, Value, VectorType

EXECUTE.model(ops.DimOp)(holds_vectors(dim))
EXECUTE.model(ops.RankOp)(rank)


def allocate(frame: Frame, type_: MemRefType, dynamic_sizes: Sequence[Value] = ()) -> Buffer:
    if isinstance(vector := type_.element, VectorType):
        shape = shape_from(frame, type_.shape, dynamic_sizes) + frame.machine.vector_shape(vector)
        frame.budget.admit(shape, dtype := dtype_of(vector.element))
        return Buffer.holding(Tensor.poison(shape, dtype), frame.budget)
    return laid_out(undefined_tensor(frame, type_, dynamic_sizes), type_, frame.budget)


@EXECUTE.model(ops.AllocOp, ops.AllocaOp)
@holds_vectors
def alloc(op: ops.AllocLike, frame: Frame) -> Buffer:
    return allocate(frame, op.memref.type, op.dynamic_sizes)


def free(buffer: Buffer) -> None:
    if buffer.allocation.is_freed:
        raise Trap("frees memory that has been freed already")
    buffer.allocation.is_freed = True


@EXECUTE.model(ops.DeallocOp)
@holds_vectors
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
@element_access
@holds_vectors
def load(op: ops.LoadOp, frame: Frame) -> Tensor:
    buffer = frame.buffer(op.memref)
    return load_element(frame, buffer, element_index(frame, buffer.shape, frame.all(op.indices)))


@EXECUTE.model(ops.StoreOp)
@element_access
@holds_vectors
def store(op: ops.StoreOp, frame: Frame) -> None:
    buffer = frame.buffer(op.memref)
    index = element_index(frame, buffer.shape, frame.all(op.indices))
    store_element(frame, buffer, index, frame[op.value])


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
    elif name := combiner_name(op.kind):
        new = ArrayCombiner(frame, name, op.result.type)(old, frame[op.value])
    else:
        new = frame[op.value]
    buffer.write(index, new)
    return old


@EXECUTE.model(ops.CopyOp)
@holds_vectors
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
