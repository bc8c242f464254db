"""Rewrites the vector ops that an era cannot say as they are."""

from __future__ import annotations

from itertools import product

from dimopt.dialects.arith.casts import IndexCastOp, IndexCastUIOp
from dimopt.dialects.vector import retired
from dimopt.dialects.vector.base import axes_of
from dimopt.dialects.vector.elements import ExtractOp, InsertOp, ToElementsOp
from dimopt.dialects.vector.memory import AlignedAccess
from dimopt.dialects.vector.ops import StepOp
from dimopt.dialects.vector.reductions import ContractionOp
from dimopt.dialects.vector.reshapes import BroadcastOp, ShapeCastOp, TransposeOp
from dimopt.dialects.vector.transfers import TransferReadOp
from dimopt.ir import (
    CONVERT,
    DYNAMIC,
    INDEX,
    SINCE_MLIR22,
    UNTIL_MLIR19,
    AffineMap,
    Era,
    Operation,
    TensorType,
    Value,
    VectorType,
)
from dimopt.rewrite import Rewriter


def _replace(op: Operation, new: Operation) -> None:
    rewriter = Rewriter.before(op)
    rewriter.replace(op, rewriter.insert(new).results)


@CONVERT.model(retired.SplatOp)
def splat_as_broadcast(op: retired.SplatOp, era: Era) -> None:
    if era & SINCE_MLIR22:
        _replace(op, BroadcastOp(op.operands, op.result_types))


@CONVERT.model(retired.ExtractElementOp, retired.InsertElementOp)
def element_by_index(op: retired.ExtractElementOp | retired.InsertElementOp, era: Era) -> None:
    if not era & SINCE_MLIR22:
        return
    position: Value | None = op.position
    if position and position.type is not INDEX:
        position = Rewriter.before(op).value(IndexCastUIOp([position], [INDEX]))
    indices = [position] if position else []
    place = {"dynamic_position": indices, "static_position": [DYNAMIC] * len(indices)}
    if isinstance(op, retired.ExtractElementOp):
        _replace(op, ExtractOp.create(source=op.source, result=op.result.type, **place))
    else:
        _replace(op, InsertOp.create(value=op.value, dest=op.dest, **place))


def _as_columns(b: Rewriter, flat: Value[VectorType], rows: int, columns: int) -> Value:
    return b.value(ShapeCastOp([flat], [flat.type.with_shape([columns, rows])]))


@CONVERT.model(retired.FlatTransposeOp)
def transpose_of_rank_two(op: retired.FlatTransposeOp, era: Era) -> None:
    if era & SINCE_MLIR22:
        b, turned = Rewriter.before(op), op.matrix.type.with_shape([op.rows, op.columns])
        matrix = _as_columns(b, op.matrix, op.rows, op.columns)
        matrix = b.value(TransposeOp.create(source=matrix, permutation=[1, 0], result=turned))
        _replace(op, ShapeCastOp([matrix], op.result_types))


@CONVERT.model(retired.MatrixMultiplyOp)
def multiply_as_contraction(op: retired.MatrixMultiplyOp, era: Era) -> None:
    if era & SINCE_MLIR22:
        b, shaped = Rewriter.before(op), op.result.type.with_shape([op.rhs_columns, op.lhs_rows])
        contraction = ContractionOp.create(
            lhs=_as_columns(b, op.lhs, op.lhs_rows, op.lhs_columns),
            rhs=_as_columns(b, op.rhs, op.lhs_columns, op.rhs_columns),
            acc=b.constant(0, shaped),
            indexing_maps=[AffineMap.of_dims(3, dims) for dims in ([2, 0], [1, 2], [1, 0])],
            iterator_types=["parallel", "parallel", "reduction"],
            result=shaped,
        )
        _replace(op, ShapeCastOp([b.value(contraction)], op.result_types))


@CONVERT.model(ToElementsOp)
def elements_one_by_one(op: ToElementsOp, era: Era) -> None:
    if era & UNTIL_MLIR19:
        b, type_ = Rewriter.before(op), op.source.type
        extracts = [
            ExtractOp.create(source=op.source, static_position=at, result=type_.element)
            for at in product(*(range(axis.size) for axis in axes_of(type_)))
        ]
        b.replace(op, [b.value(each) for each in extracts])


@CONVERT.model(ExtractOp)
def element_as_scalar(op: ExtractOp, era: Era) -> None:
    if era is Era.MLIR24 and op.wraps_its_element:
        scalar = ExtractOp(op.operands, [op.source.type.element], dict(op.attributes))
        _replace(op, BroadcastOp([Rewriter.before(op).value(scalar)], op.result_types))


@CONVERT.model(StepOp)
def step_of_indices(op: StepOp, era: Era) -> None:
    if era is not Era.MLIR24 and op.result.type.element is not INDEX:
        indices = Rewriter.before(op).value(StepOp([], [op.result.type.with_element(INDEX)]))
        _replace(op, IndexCastOp([indices], op.result_types))


@CONVERT.model(TransferReadOp)
def broadcasts_in_bounds(op: TransferReadOp, era: Era) -> None:
    """mlir-opt 19 needs each broadcast axis to be marked as in bounds, which it always is."""
    if era & UNTIL_MLIR19:
        pairs = zip(op.in_bounds, op.permutation_map.bare_dims, strict=True)
        Rewriter.before(op).update(op, in_bounds=[flag or dim is None for flag, dim in pairs])


@CONVERT.model(AlignedAccess)
def without_unknown_alignment(op: AlignedAccess, era: Era) -> None:
    """An access does the same without its alignment, so that is dropped where it cannot stand."""
    is_tensor = isinstance(op.base.type, TensorType)
    if era & UNTIL_MLIR19 and is_tensor and op.result_types == (op.base.type,):
        raise op.error(f"cannot be written in {era.label}, where it takes only memrefs")
    if era & UNTIL_MLIR19 or (era is Era.MLIR24 and is_tensor):
        Rewriter.before(op).update(op, alignment=None)
