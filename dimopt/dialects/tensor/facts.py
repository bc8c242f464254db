"""How the sizes of tensors follow from one another. memref's ops share most of these models."""

from __future__ import annotations

from functools import reduce

from dimopt.analysis.facts import Known, Term, is_tracked, never_misused, size_of, sizes_of
from dimopt.analysis.facts.sizes import is_position, is_product, is_sum, sized_results
from dimopt.analysis.lattice import ANY_SIZE, INDEX_WIDTH, IntFacts, from_signed
from dimopt.dialects.tensor import filled, indexed, ops
from dimopt.dialects.tensor.reshapes import CollapseLike, ExpandLike
from dimopt.dialects.tensor.sized import CastLike, DimLike
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.ir import FACTS, Axis, Operation, ShapedType, Value, constant_int

FACTS.model(ops.EmptyOp, ops.SplatOp, ops.ExtractSliceOp, indexed.InsertOp)(sized_results)


@FACTS.model(ops.DimOp)
@never_misused
def dim(op: DimLike, known: Known) -> None:
    sizes = sizes_of(op.source)
    if op.axis is not None:
        known.equal(op.result, sizes[op.axis])
        return

    def any_size(index: IntFacts, *facts: IntFacts) -> IntFacts:
        possible = [size for axis, size in enumerate(facts) if index.contains(axis)]
        return reduce(IntFacts.join, possible) if possible else ANY_SIZE

    known.derive(op.result, (op.index, *sizes), any_size)


@FACTS.model(ops.RankOp)
@never_misused
def rank(op: Operation, known: Known) -> None:
    known.bound(op.results[0], ANY_SIZE)
    if isinstance(type_ := op.operands[0].type, ShapedType):
        known.equal(op.results[0], type_.rank)


@FACTS.model(ops.CastOp, ops.BitcastOp)
def cast(op: CastLike, known: Known) -> None:
    known.same_shape((op.source, op.dest))


@FACTS.model(ops.ExpandShapeOp, ops.CollapseShapeOp)
def regroup(op: ExpandLike | CollapseLike, known: Known) -> None:
    coarse, fine = op.operands[0], op.results[0]
    if isinstance(op, ExpandLike):
        known.has_sizes(fine, op.mixed_output_shape)
    else:
        coarse, fine = fine, coarse
    for axis, group in enumerate(op.reassociation):
        is_product(known, size_of(coarse, axis), [size_of(fine, each) for each in group])


def keeps_element_count(known: Known, source: Value, result: Value) -> None:
    """The count is no value's axis, so it goes by the name of one past the result's last."""
    before, after = sizes_of(source), sizes_of(result)
    if before and after:
        for sizes in (before, after):
            is_product(known, (result, len(after)), sizes)


def _elements(tensor: Value) -> tuple[Value, ...]:
    return tensor.op.elements if isinstance(tensor.op, ops.FromElementsOp) else ()


def _follow_small_tensor(known: Known, tensor: Value, term: Value | Axis) -> None:
    """Exporters compute sizes in small integer tensors, whose elements the shapes follow."""
    from dimopt.analysis.shapes.computed import state_computed
    from dimopt.analysis.shapes.keys import elements_of

    if elements_of(tensor):
        state_computed(known, term)


@FACTS.model(ops.ReshapeOp)
def reshape(op: ops.ReshapeOp, known: Known) -> None:
    for size, element in zip(sizes_of(op.result), _elements(op.shape), strict=False):
        is_size(known, size, element)
    if isinstance(op.result.type, ShapedType) and not _elements(op.shape):
        for axis in op.result.type.dynamic_axes:
            _follow_small_tensor(known, op.shape, (op.result, axis))
    keeps_element_count(known, op.source, op.result)


def is_size(known: Known, size: Term, value: Value) -> None:
    """An integer of any width holds the size."""
    if not is_tracked(value.type):
        return
    if known[value].width == INDEX_WIDTH:
        known.equal(size, value)
    else:
        known.derive(size, (value,), _as_size)


def _as_size(facts: IntFacts) -> IntFacts | None:
    return from_signed(INDEX_WIDTH, [facts.natural]) if facts.is_non_negative else None


@FACTS.model(indexed.ExtractOp)
@never_misused
def extract(op: indexed.ExtractOp, known: Known) -> None:
    elements = _elements(op.tensor)
    position = constant_int(op.indices[0]) if len(op.indices) == 1 else None
    if position is not None and 0 <= position < len(elements):
        known.forwards([elements[position]], op.results)
    elif is_tracked(op.result.type):
        _follow_small_tensor(known, op.tensor, op.result)


def fills_slice(known: Known, op: SliceOp, part: Value) -> None:
    sizes = op.mixed_sizes
    known.has_sizes(part, [sizes[axis] for axis in op.kept_axes])


@FACTS.model(ops.InsertSliceLike)
def insert_slice(op: ops.InsertSliceLike, known: Known) -> None:
    fills_slice(known, op, op.source)
    known.same_shape((op.dest, *op.results))


@FACTS.model(ops.ConcatOp)
def concat(op: ops.ConcatOp, known: Known) -> None:
    for axis, total in enumerate(sizes_of(op.result)):
        parts = [size_of(each, axis) for each in op.inputs]
        if axis == op.dim:
            is_sum(known, total, parts)
        else:
            for part in parts:
                known.equal(total, part)


def _fills_positions(op: filled.GenerateOp | filled.PadOp, known: Known) -> None:
    def enter() -> None:
        for index, size in zip(op.regions[0].entry.arguments, sizes_of(op.result), strict=True):
            is_position(known, index, size)

    known.inside(op.regions[0], enter)


@FACTS.model(filled.GenerateOp)
def generate(op: filled.GenerateOp, known: Known) -> None:
    sized_results(op, known)
    _fills_positions(op, known)


@FACTS.model(filled.PadOp)
def pad(op: filled.PadOp, known: Known) -> None:
    columns = sizes_of(op.result), sizes_of(op.source), op.mixed_low, op.mixed_high
    for total, *parts in zip(*columns, strict=True):
        is_sum(known, total, parts)
    _fills_positions(op, known)


@FACTS.model(indexed.GatherOp, indexed.ScatterOp)
def indexed_parts(op: indexed.GatherOp | indexed.ScatterOp, known: Known) -> None:
    """The parts have an axis for each of the rows of indices, and then those of the whole."""
    if isinstance(op, indexed.GatherOp):
        whole, parts, picked = op.source, op.result, op.gather_dims
    else:
        whole, parts, picked = op.dest, op.source, op.scatter_dims
        sized_results(op, known)
    rows = sizes_of(op.indices)[:-1]
    keeps_ones = parts.type.rank == len(rows) + whole.type.rank
    rest = [
        1 if axis in picked else size
        for axis, size in enumerate(sizes_of(whole))
        if keeps_ones or axis not in picked
    ]
    known.has_sizes(parts, [*rows, *rest])
