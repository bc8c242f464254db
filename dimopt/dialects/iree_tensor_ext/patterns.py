"""Simplifications of loads and stores."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.iree_tensor_ext.ops import DispatchTensorLoadOp, DispatchTensorStoreOp
from dimopt.dialects.tensor.build import cast
from dimopt.dialects.tensor.slices import slice_fields
from dimopt.ir import OpFoldResult, constant_int, shapes_compatible
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern


def _with_numbers(entries: Sequence[OpFoldResult]) -> list[OpFoldResult]:
    """A negative constant stays a value, since the verifier would refuse it as a number."""
    numbers = map(constant_int, entries)
    return [e if n is None or n < 0 else n for e, n in zip(entries, numbers, strict=True)]


@pattern(DispatchTensorLoadOp, DispatchTensorStoreOp)
def constant_slice_entries(
    op: DispatchTensorLoadOp | DispatchTensorStoreOp, rewriter: Rewriter
) -> Outcome:
    """[%c4] -> [4], with a cast where that makes the slice's type more static."""
    written = [op.mixed_offsets, op.mixed_sizes, op.mixed_strides]
    offsets, sizes, strides = map(_with_numbers, written)
    if [offsets, sizes, strides] == written:
        return Miss("no offset, size or stride is a constant")
    old_type, kept_sizes = op.slice_type, [sizes[axis] for axis in op.kept_axes]
    new_type = old_type.with_shape(
        size if isinstance(size, int) else old
        for size, old in zip(kept_sizes, old_type.shape, strict=True)
    )
    if not shapes_compatible(new_type.shape, old_type.shape):
        return Miss("the sizes contradict the type {}", old_type)
    fields = slice_fields(offsets, sizes, strides)
    if new_type is old_type:
        rewriter.update(op, **fields)
    elif isinstance(op, DispatchTensorStoreOp):
        rewriter.update(op, value=cast(rewriter, op.value, new_type), **fields)
    else:
        load = op.create(source=op.source, source_dims=op.source_dims, result=new_type, **fields)
        load.attributes.update(op.discardable_attributes)
        return cast(rewriter, rewriter.insert(load).result, old_type)
    return DONE
