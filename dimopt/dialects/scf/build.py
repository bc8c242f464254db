"""Builds scf ops for passes."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.scf.ops import ForallOp, ForOp, IfOp, InParallelOp
from dimopt.ir import INDEX, ArrayAttr, Block, OpFoldResult, Region, Type, Value, split_mixed
from dimopt.rewrite import Builder


def for_loop(
    builder: Builder,
    lower: OpFoldResult,
    upper: OpFoldResult,
    step: OpFoldResult,
    inits: Sequence[Value] = (),
) -> ForOp:
    """Inserts a loop over `index`. The caller fills `body_block` and ends it with a `YieldOp`."""
    bounds = [builder.index(bound) for bound in (lower, upper, step)]
    types = [init.type for init in inits]
    return builder.insert(ForOp([*bounds, *inits], types, None, [Region(Block([INDEX, *types]))]))


def forall_loop(
    builder: Builder,
    counts: Sequence[OpFoldResult],
    outputs: Sequence[Value],
    mapping: ArrayAttr | None,
) -> ForallOp:
    """Inserts a loop whose counters start at 0 and step by 1. Its body has only its terminator."""
    body = Block([*[INDEX] * len(counts), *(output.type for output in outputs)])
    body.insert(InParallelOp.create(body=Region(Block())))
    static, dynamic = split_mixed(counts)
    loop = ForallOp.create(
        static_lower_bound=[0] * len(counts),
        static_upper_bound=static,
        dynamic_upper_bound=dynamic,
        static_step=[1] * len(counts),
        outputs=outputs,
        values=[output.type for output in outputs],
        mapping=mapping,
        body=Region(body),
    )
    return builder.insert(loop)


def if_else(builder: Builder, condition: Value, types: Sequence[Type]) -> IfOp:
    """Inserts a conditional. The caller fills both of its blocks and ends each with a `YieldOp`."""
    return builder.insert(IfOp([condition], types, None, [Region(Block()), Region(Block())]))
