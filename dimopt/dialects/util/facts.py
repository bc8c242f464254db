"""Assumptions, barriers, and loads of the globals of any dialect."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.facts import Known, is_tracked, terms_of
from dimopt.analysis.lattice import MAX_SIZE, IntFacts, constant, from_unsigned, index_range
from dimopt.analysis.progression import Progression, between
from dimopt.dialects.tensor.facts import keeps_element_count
from dimopt.dialects.util.assume import AssumeIntOp, Assumption
from dimopt.dialects.util.base import GlobalAccess, GlobalLoad, IndirectLoad
from dimopt.dialects.util.dims import ListedSizesOp, ReinterpretOp, SameTensorOp
from dimopt.dialects.util.ops import OptimizationBarrierOp
from dimopt.dialects.util.status import OK, StatusCheckOkOp
from dimopt.dialects.util.stores import find_variables
from dimopt.dialects.util.workgroups import WorkgroupQuery
from dimopt.ir import FACTS, Operation, ShapedType, Value, join_mixed


def _allowed(assumption: Assumption, width: int) -> Progression | None:
    umin, umax, udiv = assumption
    return between(umin or 0, (1 << width) - 1 if umax is None else umax, udiv or 1)


def assumed_facts(op: AssumeIntOp, index: int, width: int) -> IntFacts | None:
    """The rows are alternatives, so only what they have in common is known."""
    return from_unsigned(width, [_allowed(row, width) for row in op.alternatives(index)])


@FACTS.model(AssumeIntOp)
def assumption(op: AssumeIntOp, known: Known) -> None:
    for index, (value, result) in enumerate(zip(op.operands, op.results, strict=True)):
        if is_tracked(value.type):
            known.equal(result, value)
            known.bound(result, assumed_facts(op, index, known[value].width))


@FACTS.model(StatusCheckOkOp)
def status_check(op: StatusCheckOkOp, known: Known) -> None:
    def passed() -> None:
        known.bound(op.status, constant(known[op.status].width, OK))
        if op.condition:
            known.holds(op.condition)

    known.later(passed)


@FACTS.model(OptimizationBarrierOp)
def barrier(op: Operation, known: Known) -> None:
    """Nothing passes through it, but unlike an op with unknown effects, it is sure to return."""


@FACTS.model(GlobalLoad, IndirectLoad)
def load(op: GlobalLoad | IndirectLoad, known: Known) -> None:
    terms = terms_of(op.results)
    access = op if isinstance(op, GlobalLoad) else op.pointer.op
    variable = access.target() if terms and isinstance(access, GlobalAccess) else None
    if variable and variable.global_type is op.result.type:
        known.loads(variable, find_variables)


def listed_sizes(op: ListedSizesOp, known: Known) -> None:
    for tensor, sizes in op.tensors_and_sizes():
        has_listed_sizes(known, tensor, sizes)


@FACTS.model(SameTensorOp)
def same_tensor(op: SameTensorOp, known: Known) -> None:
    listed_sizes(op, known)
    known.same_shape((op.source, op.result))


@FACTS.model(ReinterpretOp)
def reinterpret(op: ReinterpretOp, known: Known) -> None:
    listed_sizes(op, known)
    if op.source.type.element is op.result.type.element:
        keeps_element_count(known, op.source, op.result)


def has_listed_sizes(known: Known, value: Value[ShapedType], dims: Sequence[Value]) -> None:
    """`dims` has a value for each `?`."""
    if len(dims) == len(value.type.dynamic_axes):
        known.has_sizes(value, join_mixed(value.type.shape, dims))


@FACTS.model(WorkgroupQuery)
def workgroup(op: WorkgroupQuery, known: Known) -> None:
    most = MAX_SIZE if op.limit is None else op.limit
    is_id = op.quantity == "workgroup_id"
    known.bound(op.result, index_range(0, most - 1) if is_id else index_range(1, most))
