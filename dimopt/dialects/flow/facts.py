"""Ties, dispatches and the host's tensor ops.

Variables and reshapes have the models of util's families.
"""

from __future__ import annotations

from dimopt.analysis.facts import Known
from dimopt.analysis.facts.sizes import sized_results
from dimopt.dialects.flow import dispatches, ops, tensors
from dimopt.dialects.iree_tensor_ext.facts import binding_has_sizes
from dimopt.dialects.util.facts import listed_sizes
from dimopt.ir import FACTS, ShapedType, attribute_type

FACTS.model(tensors.HostOp, dispatches.HasWorkload)(listed_sizes)


@FACTS.model(tensors.WritesPart)
def writes_part(op: tensors.WritesPart, known: Known) -> None:
    listed_sizes(op, known)
    known.same_shape((op.target, op.result))


@FACTS.model(ops.TensorTieShapeOp)
def tie(op: ops.TensorTieShapeOp, known: Known) -> None:
    known.same_shape((op.operand, op.result))
    sized_results(op, known)


@FACTS.model(ops.DispatchTieShapeOp)
def tie_binding(op: ops.DispatchTieShapeOp, known: Known) -> None:
    for binding in (op.operand, op.result):
        binding_has_sizes(known, binding, op.dynamic_dims)


@FACTS.model(ops.TensorConstantOp)
def tensor_constant(op: ops.TensorConstantOp, known: Known) -> None:
    if isinstance(given := attribute_type(op.value), ShapedType) and given.static_shape:
        known.has_sizes(op.result, given.static_shape)


@FACTS.model(ops.DispatchRegionOp)
def dispatch_region(op: ops.DispatchRegionOp, known: Known) -> None:
    sized_results(op, known)
    known.later(lambda: known.one_of([(op.body, lambda: None, True)]))
