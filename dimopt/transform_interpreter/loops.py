"""The steps that work on loops."""

from __future__ import annotations

from dimopt.analysis.facts import Facts
from dimopt.dialects.scf.ops import ForOp
from dimopt.dialects.transform import loops as ops
from dimopt.ir import LoopLike
from dimopt.transform_interpreter.interfaces import STEP, Payload, silenceable
from dimopt.transform_interpreter.state import TransformState
from dimopt.transform_interpreter.targets import targets_of_kind
from dimopt.transforms.loop_invariant_code_motion import hoist_loop_invariants
from dimopt.transforms.loop_peeling import LoopPeeling


@STEP.model(ops.LoopPeelOp)
def peel(op: ops.LoopPeelOp, state: TransformState) -> list[Payload]:
    if op.partial_as_if:
        raise silenceable(op, "partial_as_if is not supported")
    loops = targets_of_kind(op, state, ForOp)
    facts = Facts(state.root)
    peelings = [LoopPeeling(loop, facts, op.peel_front) for loop in loops]
    for peeling in peelings:
        if reason := peeling.reason_against():
            which = "first" if op.peel_front else "last"
            raise silenceable(op, f"failed to peel the {which} iteration: {reason}")
    for inner in (inner for loop in loops for inner in loop.find(LoopLike)):
        state.count_copies(op, inner, 1)
    results = [peeling.apply(state) for peeling in peelings]
    state.forget_extents()
    return [[each.main for each in results], [each.peeled for each in results]]


@STEP.model(ops.ApplyLICMOp)
def apply_licm(op: ops.ApplyLICMOp, state: TransformState) -> None:
    for loop in targets_of_kind(op, state, LoopLike):
        hoist_loop_invariants(loop, state)
    state.forget_extents()
