"""Makers of detached linalg ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from dimopt.dialects.linalg.base import iterators_of_output, looped_element, tensor_types
from dimopt.dialects.linalg.ops import GenericOp, LinalgOp, NamedOp, YieldOp
from dimopt.ir import AffineMap, Block, Operation, Region, Value

OpT = TypeVar("OpT", bound=Operation)
NamedT = TypeVar("NamedT", bound=NamedOp)


def generic(
    inputs: Sequence[Value],
    outputs: Sequence[Value],
    maps: Sequence[AffineMap],
    body: Block | Callable[[Block], Sequence[Value]],
    iterators: Sequence[str] | None = None,
) -> GenericOp:
    """`body` is a finished block, or a function that fills one and returns the values to yield.

    Unless `iterators` says otherwise, the loops that the last output lacks are reductions.
    """
    if isinstance(body, Block):
        block = body
    else:
        block = Block(looped_element(value.type) for value in (*inputs, *outputs))
        block.insert(YieldOp(body(block)))
    return GenericOp.create(
        inputs=inputs,
        outputs=outputs,
        result_tensors=tensor_types(outputs),
        indexing_maps=maps,
        iterator_types=iterators_of_output(maps[-1]) if iterators is None else iterators,
        region=Region(block),
    )


def named(kind: type[NamedT], inputs: Sequence[Value], output: Value, /, **fields: Any) -> NamedT:
    """Such as `named(FillOp, [zero], empty)`."""
    types = tensor_types([output])
    return kind.create(inputs=inputs, outputs=[output], result_tensors=types, **fields)


def in_place_of(original: Operation, new: OpT) -> OpT:
    """`new`, given the location and the discardable attributes of `original`."""
    new.location = original.location
    new.attributes = original.discardable_attributes | new.attributes
    return new


def generic_like(
    op: LinalgOp, operands: Sequence[Value], maps: Sequence[AffineMap], iterators: Sequence[str]
) -> GenericOp:
    """A `linalg.generic` with the body of `op`, over another nest."""
    block = op.regions[0].clone().entry if op.regions else op.payload()
    count = op.input_count
    return in_place_of(op, generic(operands[:count], operands[count:], maps, block, iterators))


def generalize(op: LinalgOp) -> GenericOp:
    """The `linalg.generic` that means the same as `op`."""
    return generic_like(op, op.operands, op.loop_maps(), op.iterators())
