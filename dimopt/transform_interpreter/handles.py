"""The steps that find, regroup and show ops, without changing what the payload computes."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from dimopt.dialects.transform import handles as ops
from dimopt.dialects.transform.structured import MatchOp
from dimopt.ir import (
    ISOLATED,
    UNIT,
    Diagnostic,
    DimoptError,
    IntegerAttr,
    LoopLike,
    Operation,
)
from dimopt.ir.queries import post_order
from dimopt.ir.structure import structure_of
from dimopt.rewrite import Rewriter
from dimopt.syntax import print_op
from dimopt.transform_interpreter.interfaces import (
    STEP,
    Payload,
    silenceable,
)
from dimopt.transform_interpreter.state import TransformState, has_name
from dimopt.transforms.tiling.structured import is_tileable


@STEP.model(MatchOp)
def match(op: MatchOp, state: TransformState) -> list[Payload]:
    roots = state.ops(op.target)
    if len(roots) != 1:
        raise DimoptError(op.location, "requires exactly one target handle")
    return [[each for each in post_order(roots[0]) if _matches(op, each)]]


def _matches(wanted: MatchOp, op: Operation) -> bool:
    if wanted.ops is not None and not any(has_name(op, name) for name in wanted.ops):
        return False
    if wanted.interface and not _implements(op, wanted.interface):
        return False
    if wanted.op_attrs:
        attributes = op.schema.defaults | op.attributes
        if any(attributes.get(key) is not value for key, value in wanted.op_attrs.entries):
            return False
    if wanted.filter_result_type and op.result_types != (wanted.filter_result_type,):
        return False
    types = wanted.filter_operand_types
    # A single type stands for every operand.
    return types is None or op.operand_types == (*types,) * (
        len(op.operands) if len(types) == 1 else 1
    )


def _implements(op: Operation, interface: str) -> bool:
    if interface == "LoopLikeInterface":
        return isinstance(op, LoopLike)
    if interface == "TilingInterface":
        return is_tileable(op)
    return op.name.startswith("linalg.") and structure_of(op) is not None


@STEP.model(ops.GetParentOp)
def get_parent_op(op: ops.GetParentOp, state: TransformState) -> list[Payload]:
    parents = []
    for target in state.ops(op.target):
        fitting = [
            each
            for each in target.ancestors()
            if (ISOLATED in each.traits or not op.isolated_from_above)
            and (op.op_name is None or has_name(each, op.op_name))
        ]
        if len(fitting) >= op.nth_parent:
            parents.append(fitting[op.nth_parent - 1])
        elif not op.allow_empty_results:
            message = "could not find a parent op that matches all requirements"
            raise silenceable(op, message, (target, "target op"))
    return [[*dict.fromkeys(parents)] if op.deduplicate else parents]


@STEP.model(ops.GetProducerOp)
def get_producer(op: ops.GetProducerOp, state: TransformState) -> list[Payload]:
    producers, number = [], op.operand_number
    for target in state.ops(op.target):
        producer = target.operands[number].op if 0 <= number < len(target.operands) else None
        if producer is None:
            message = f"could not find a producer for operand number: {number}"
            raise silenceable(op, message, (target, "target op"))
        producers.append(producer)
    return [producers]


@STEP.model(ops.GetConsumersOp)
def get_consumers(op: ops.GetConsumersOp, state: TransformState) -> list[Payload]:
    targets = state.ops(op.target)
    if len(targets) > 1:
        raise DimoptError(op.location, "handle must be mapped to exactly one payload op")
    if targets and not 0 <= op.result_number < len(targets[0].results):
        raise DimoptError(op.location, "result number overflow")
    return [[user for target in targets for user in target.results[op.result_number].users]]


@STEP.model(ops.SplitHandleOp)
def split_handle(op: ops.SplitHandleOp, state: TransformState) -> Sequence[Payload]:
    payload, count = state.payload(op.handle), len(op.parts)
    may_be_short = not op.fail_on_payload_too_small or (
        op.pass_through_empty_handle and not payload
    )
    if (len(payload) > count and op.overflow_result is None) or (
        len(payload) < count and not may_be_short
    ):
        raise silenceable(
            op,
            f"the handle is expected to contain {count} payloads "
            f"but it contains {len(payload)} payloads",
        )
    parts = [[*payload[number : number + 1]] for number in range(count)]
    if op.overflow_result is not None:
        parts[op.overflow_result] += payload[count:]
    return parts


@STEP.model(ops.MergeHandlesOp)
def merge_handles(op: ops.MergeHandlesOp, state: TransformState) -> list[Payload]:
    merged = [item for handle in op.handles for item in state.payload(handle)]
    return [[*dict.fromkeys(merged)] if op.deduplicate else merged]


@STEP.model(ops.ReplicateOp)
def replicate(op: ops.ReplicateOp, state: TransformState) -> list[Payload]:
    return [[*state.payload(handle)] * len(state.ops(op.pattern)) for handle in op.handles]


@STEP.model(ops.ParamConstantOp)
def param_constant(op: ops.ParamConstantOp, state: TransformState) -> list[Payload]:
    return [[op.value]]


@STEP.model(ops.NumAssociationsOp)
def num_associations(op: ops.NumAssociationsOp, state: TransformState) -> list[Payload]:
    return [[IntegerAttr(len(state.payload(op.handle)))]]


@STEP.model(ops.CastOp)
def cast(op: ops.CastOp, state: TransformState) -> list[Payload]:
    return [state.ops(op.input)]


@STEP.model(ops.AnnotateOp)
def annotate(op: ops.AnnotateOp, state: TransformState) -> None:
    targets = state.ops(op.target)
    values = state.params(op.param) if op.param else [UNIT]
    if len(values) not in (1, len(targets)):
        raise silenceable(
            op,
            "parameter and target have different payload lengths "
            f"({len(values)} vs {len(targets)})",
        )
    for target in targets:
        if op.key in target.schema.attributes:
            message = f"'{op.key}' is a part of the op's meaning, and cannot be an annotation"
            raise silenceable(op, message, (target, "target op"))
    for number, target in enumerate(targets):
        Rewriter.before(op, state).set_attribute(target, op.key, values[number % len(values)])


@STEP.model(ops.PrintOp)
def print_payload(op: ops.PrintOp, state: TransformState) -> None:
    title = " ".join(filter(None, ["IR printer:", op.title, "" if op.target else "top-level"]))
    lines = [f"[[[ {title} ]]]"]
    for target in state.ops(op.target) if op.target else [state.payload_root]:
        text = (str(target) if target.parent else print_op(target)).rstrip("\n")
        lines.append(_without_regions(text) if op.skip_regions else text)
    sys.stdout.write("\n".join(lines) + "\n")
    sys.stdout.flush()


def _without_regions(text: str) -> str:
    outermost = [line for line in text.splitlines() if line[:1] not in (" ", "^", "#")]
    return "...".join(outermost)


@STEP.model(ops.EmitRemarkAtOp)
def emit_remark_at(op: ops.EmitRemarkAtOp, state: TransformState) -> None:
    for target in state.ops(op.at):
        state.host.emit(Diagnostic("remark", target.location, op.message))


@STEP.model(ops.EmitParamAsRemarkOp)
def emit_param_as_remark(op: ops.EmitParamAsRemarkOp, state: TransformState) -> None:
    values = ", ".join(map(str, state.params(op.param)))
    message = values if op.message is None else f"{op.message} {values}"
    for place in state.ops(op.anchor) if op.anchor else [op]:
        state.host.emit(Diagnostic("remark", place.location, message))
