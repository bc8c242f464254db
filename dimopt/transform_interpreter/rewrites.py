"""The steps that rewrite a linalg op into other linalg ops."""

from __future__ import annotations

from contextlib import suppress

from dimopt.dialects.linalg.base import looped_element
from dimopt.dialects.linalg.build import named
from dimopt.dialects.linalg.ops import CopyOp, GenericOp, LinalgOp
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.transform import structured as ops
from dimopt.dialects.transform.tiling import TileReductionUsingForOp
from dimopt.ir import Attribute, DimoptError, FloatType, IntegralType, Operation, StringAttr, Value
from dimopt.ir.attributes import attribute_type
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder, constant_attribute
from dimopt.syntax.numbers import read_scalar
from dimopt.transform_interpreter.interfaces import STEP, Payload, silenceable
from dimopt.transform_interpreter.state import TransformState
from dimopt.transform_interpreter.targets import Target, refuse_if, single_numbers, targets_of_kind
from dimopt.transform_interpreter.tiling import check_tiling, steps_of
from dimopt.transforms.interchange import interchange
from dimopt.transforms.pad_operands import OperandPadding, PaddingOptions
from dimopt.transforms.tiling import reductions
from dimopt.transforms.tiling.loops import ForLoops
from dimopt.transforms.tiling.structured import StructuredNest, generalized


def _linalg_targets(op: Operation, state: TransformState) -> list[Target]:
    return [Target(each, state.extents.of(each)) for each in targets_of_kind(op, state, LinalgOp)]


@STEP.model(ops.GeneralizeOp)
def generalize(op: ops.GeneralizeOp, state: TransformState) -> list[Payload]:
    targets = _linalg_targets(op, state)
    generics: list[Operation] = [generalized(each.op) for each in targets]
    state.extents.changed({new: old.ranges for new, old in zip(generics, targets, strict=True)})
    return [generics]


@STEP.model(ops.InterchangeOp)
def interchange_loops(op: ops.InterchangeOp, state: TransformState) -> list[Payload]:
    targets, order = targets_of_kind(op, state, GenericOp), op.iterator_interchange
    for target in targets:
        if order and len(order) != len(target.iterator_types):
            raise silenceable(
                op,
                f"iterator_interchange has length ({len(order)}) different from the number of "
                f"loops in the target operation ({len(target.iterator_types)})",
            )
    for target in targets if order else ():
        interchange(target, order)
    state.forget_extents()
    return [targets]


@STEP.model(ops.PadOp)
def pad(op: ops.PadOp, state: TransformState) -> list[Payload]:
    targets = state.ops(op.target)
    for each in targets:
        refuse_if(None if isinstance(each, LinalgOp) else "expected LinalgOp target", op, each)
    numbers = single_numbers(op, state, op.multiples) or [1] * len(op.padding_dimensions)
    multiples = dict(zip(op.padding_dimensions, numbers, strict=True))
    nofold = [*map(bool, op.nofold_flags or op.pack_paddings)]

    def padding_of(target: Target) -> OperandPadding:
        values = [_padding_value(op, target.op, n) for n in range(len(target.op.operands))]
        options = PaddingOptions(multiples, values, nofold, op.use_prescribed_tensor_shapes)
        return OperandPadding(target.structured_nest(), options)

    work = _linalg_targets(op, state)
    for target in work:
        refuse_if(padding_of(target).reason_against(), op, target.op, "failed to pad op")
    padded_ops: list[Operation] = []
    pads: list[Operation] = []
    copies: list[Operation] = []
    for padding in map(padding_of, work):
        original, padded = padding.nest.op, padding.apply()
        if padded.is_masked:
            message = f"{original.name}: its padding is not neutral, so its body skips the padding"
            state.host.explain(original.location, message)
        padded_ops.append(padded.op)
        pads += padded.pads
        values = padded.results
        if op.copy_back_op != "none":
            pairs = zip(values, padding.structure.outputs, strict=True)
            made = [_copy_back(op.copy_back_op, Builder.before(original), *pair) for pair in pairs]
            values, copies = [copy.results[0] for copy in made], copies + made
        padding.nest.replace(values)
    state.extents.changed({})
    return [padded_ops, pads, copies]


def _copy_back(name: str, builder: Builder, value: Value, init: Value) -> Operation:
    value = tensor.cast(builder, value, init.type)
    if name == CopyOp.name:
        return builder.insert(named(CopyOp, [value], init))
    return builder.insert(op_class(name).create(source=value, dest=init, result=init.type))


def _padding_value(op: ops.PadOp, target: Operation, position: int) -> Attribute:
    """The value that the script gives for an operand, and otherwise 0."""
    element = looped_element(target.operands[position].type)
    if not isinstance(element, IntegralType | FloatType):
        message = f"failed to pad op: it has elements of type '{element}'"
        raise silenceable(op, message, (target, "target op"))
    given = op.padding_values.items[position : position + 1]
    if not given or str(given[0]) == "#ub.poison":
        return constant_attribute(0, element)
    value, problem = given[0], f"expects a padding value of type '{element}', got {given[0]}"
    if isinstance(value, StringAttr):
        problem = f"expects a padding that parses to '{element}', got {value}"
        with suppress(ValueError):
            value = read_scalar(value.value.partition(":")[0].strip(), element)
    if attribute_type(value) is not element:
        raise op.error(problem).with_note(target.location, "when applied to this op")
    return value


@STEP.model(ops.SplitReductionOp)
def split_reduction(op: ops.SplitReductionOp, state: TransformState) -> list[Payload]:
    split = reductions.ReductionSplit(
        op.split_factor,
        op.insert_split_dimension,
        op.inner_parallel,
        op.use_scaling_algorithm,
        op.use_alloc,
    )
    targets = _linalg_targets(op, state)
    for target in targets:
        reason = reductions.reason_against_splitting(target.structured_nest().structure, split)
        refuse_if(reason, op, target.op, "failed to split the reduction")
    results = [reductions.split_reduction(each.structured_nest(), split) for each in targets]
    state.extents.changed({})
    fills = [each.fills[0] for each in results]
    return [
        [fill.operands[-1].owner for fill in fills],
        fills,
        [each.partial for each in results],
        [each.merges[0] for each in results],
    ]


@STEP.model(TileReductionUsingForOp)
def tile_reduction(op: TileReductionUsingForOp, state: TransformState) -> list[Payload]:
    def reduced_loops(nest: StructuredNest) -> list[int]:
        wanted = dict.fromkeys(op.reduction_dims or reductions.reduction_loops(nest.structure))
        return [loop for loop in wanted if loop in steps_of(op, nest, op.tile_sizes)]

    targets = _linalg_targets(op, state)
    for target in targets:
        check_tiling(op, target, op.tile_sizes, (), ForLoops())
        nest, wanted = target.structured_nest(), 2 * len(target.op.results) + 2
        reason = reductions.reason_against_partial_results(nest.structure, reduced_loops(nest))
        refuse_if(reason, op, target.op, "failed to tile using partial reduction")
        if wanted != len(op.results):
            message = f"expected {wanted} results for its target, but has {len(op.results)}"
            raise DimoptError(op.location, message).with_note(target.op.location, "target op")
    rows = []
    for nest in map(Target.structured_nest, targets):
        steps = steps_of(op, nest, op.tile_sizes)
        done = reductions.tile_reduction(nest, steps, reduced_loops(nest))
        rows.append([*done.fills, done.partial, *done.merges, done.loops[0]])
    state.extents.changed({})
    return [[row[column] for row in rows] for column in range(len(op.results))]
