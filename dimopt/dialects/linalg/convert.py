"""Says each linalg op in the words that an era has, or else as a `linalg.generic`."""

from __future__ import annotations

from typing import Any

from dimopt.dialects.linalg import ops
from dimopt.dialects.linalg.build import generalize, in_place_of, named
from dimopt.dialects.linalg.contractions import maps_of_layout
from dimopt.dialects.linalg.convolutions import ConvolutionOp
from dimopt.dialects.linalg.lesser_named import (
    ELEMENTWISE_BY_FUNCTION,
    TRANSPOSED_MATMULS,
    NamedElementwiseOp,
    TransposedMatmulOp,
)
from dimopt.dialects.linalg.scalars import UNARY_SINCE_MLIR24
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.retyping import is_possible
from dimopt.ir import (
    CONVERT,
    SINCE_MLIR22,
    UNTIL_MLIR19,
    Era,
    FloatType,
    Operation,
    Value,
    element_type,
    split_mixed,
)
from dimopt.rewrite import Builder, Rewriter


def _replace(op: Operation, new: Operation) -> None:
    rewriter = Rewriter.before(op)
    rewriter.replace(op, rewriter.insert(new).results)


def _rename(op: ops.NamedOp, kind: type[ops.NamedOp], /, **fields: Any) -> None:
    _replace(op, in_place_of(op, named(kind, op.inputs, op.outputs[0], **fields)))


def _needs_newer_cast(op: ops.NamedOp, era: Era) -> bool:
    """Before mlir24, a named op could not cast between floats of one width."""
    *inputs, output = map(element_type, op.operand_types)
    floats = [each for each in inputs if isinstance(each, FloatType) and each is not output]
    is_cast = isinstance(output, FloatType) and any(each.width == output.width for each in floats)
    return is_cast and era is not Era.MLIR24


def _is_unsigned_pooling_of_floats(op: ops.NamedOp) -> bool:
    is_float = isinstance(element_type(op.operand_types[-1]), FloatType)
    return is_float and op.name.endswith("_unsigned") and isinstance(op, ConvolutionOp)


@CONVERT.model(ops.NamedOp)
def other_eras_op_as_generic(op: ops.NamedOp, era: Era) -> None:
    is_too_old = era & SINCE_MLIR22 and _is_unsigned_pooling_of_floats(op)
    if not era & op.known_in or _needs_newer_cast(op, era) or is_too_old:
        _replace(op, generalize(op))


@CONVERT.model(TransposedMatmulOp)
def transposed_name_as_maps(op: TransposedMatmulOp, era: Era) -> None:
    if not era & op.known_in:
        cast = op.cast if op.obeys_cast else None
        _rename(op, op.plain, indexing_maps=op.loop_maps(), cast=cast)


@CONVERT.model(ops.MatmulLikeOp)
def maps_as_transposed_name(op: ops.MatmulLikeOp, era: Era) -> None:
    other_eras_op_as_generic(op, era)
    if op.parent is None or not era & UNTIL_MLIR19:
        return
    if not isinstance(op, ops.MatmulOp):  # The batched ones had no `cast`.
        if op.casts_unsigned:
            _replace(op, generalize(op))
            return
        Rewriter.before(op).update(op, cast=None)
    if "indexing_maps" not in op.attributes:
        return
    for kind in TRANSPOSED_MATMULS:
        if maps_of_layout(kind.layout) == tuple(op.indexing_maps):
            _rename(op, kind, cast=getattr(op, "cast", None))
            return
    _replace(op, generalize(op))


@CONVERT.model(NamedElementwiseOp)
def name_as_kind(op: NamedElementwiseOp, era: Era) -> None:
    if not era & op.known_in:
        _rename(op, ops.ElementwiseOp, kind=op.function, indexing_maps=op.loop_maps())


@CONVERT.model(ops.ElementwiseOp)
def kind_as_name(op: ops.ElementwiseOp, era: Era) -> None:
    if era is Era.MLIR24 or (era is Era.MLIR22 and op.kind not in UNARY_SINCE_MLIR24.split()):
        return
    if op.kind in ELEMENTWISE_BY_FUNCTION and all(m.is_identity for m in op.indexing_maps):
        _rename(op, ELEMENTWISE_BY_FUNCTION[op.kind])
    else:
        _replace(op, generalize(op))


@CONVERT.model(ops.FillOp)
def cast_ahead_of_fill(op: ops.FillOp, era: Era) -> None:
    """Since mlir22, the scalar must have the output's element type."""
    if era & SINCE_MLIR22 and op.formula().steps:
        rewriter, body = Rewriter.before(op), op.payload()
        rewriter.set_operand(op, 0, *rewriter.inline(body, [op.inputs[0], body.arguments[1]]))
        rewriter.erase(body.terminator)


@CONVERT.model(ops.MapOp)
def map_that_reads_its_init(op: ops.MapOp, era: Era) -> None:
    if era & UNTIL_MLIR19 and op.payload().arguments[-1].users:
        _replace(op, generalize(op))


def _write_tiles_as_typed(op: ops.RelayoutOp) -> None:
    b, sizes = Builder.before(op), op.packed.type.shape[op.plain.type.rank :]
    tiles = [b.index(t) if size is None else size for t, size in zip(op.tiles, sizes, strict=True)]
    static, dynamic = split_mixed(tiles)
    Rewriter.before(op).update(op, static_inner_tiles=static, inner_tiles=dynamic)


@CONVERT.model(ops.RelayoutOp)
def relayout_with_no_spare_tiles(op: ops.RelayoutOp, era: Era) -> None:
    if era & UNTIL_MLIR19 and op.result is None:
        raise op.error(f"cannot be written in {era.label}, where it takes only tensors")
    if not (era & UNTIL_MLIR19 or op.has_tiles_as_typed):
        _write_tiles_as_typed(op)
    if era & UNTIL_MLIR19 or op.result is None or not op.has_spare_tiles:
        return
    b, rank = Rewriter.before(op), op.source.type.rank
    sizes, offsets, strides = tensor.sizes(b, op.source), [0] * rank, [1] * rank
    if not isinstance(op, ops.PackOp):
        needed = zip(op.least_packed_shape(), sizes, strict=True)
        sizes = [size if least is None else least for least, size in needed]
        b.update(op, source=tensor.extract_slice(b, op.source, offsets, sizes, strides))
        return
    padded_sizes, tiles = list(sizes), dict(zip(op.inner_dims_pos, op.tiles, strict=True))
    for count, axis in zip(op.dest.type.shape, op.outer_order, strict=False):
        if count is not None and isinstance(tile := tiles.get(axis, 1), int):
            padded_sizes[axis] = count * tile
    if not is_possible(tuple(size for size in padded_sizes if isinstance(size, int))):
        raise op.error(f"cannot be written in {era.label}: its tiles are too many to pad it to")
    padded: Value = tensor.empty(b, padded_sizes, op.source.type.element)
    if op.padding_value:
        padded = b.insert(named(ops.FillOp, [op.padding_value], padded)).results[0]
    b.update(op, source=tensor.insert_slice(b, op.source, padded, offsets, sizes, strides))
