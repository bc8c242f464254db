"""Builds scf ops for passes."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.dialects.scf.ops import ForOp
from dimopt.ir import INDEX, Block, Mixed, Region, Value
from dimopt.rewrite import Builder


def for_loop(
    builder: Builder, lower: Mixed, upper: Mixed, step: Mixed, inits: Sequence[Value] = ()
) -> ForOp:
    """Inserts a loop over `index`. The caller fills `body_block` and ends it with a `YieldOp`."""
    bounds = [builder.index(bound) for bound in (lower, upper, step)]
    types = [init.type for init in inits]
    return builder.insert(ForOp([*bounds, *inits], types, None, [Region(Block([INDEX, *types]))]))
