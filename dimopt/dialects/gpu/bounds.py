"""How the ids and sizes of a launch relate. Their constant ranges come from the facts."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.analysis.linear import Linear
from dimopt.dialects.gpu import ids
from dimopt.dialects.gpu.launches import LaunchOp
from dimopt.ir import ISOLATED
from dimopt.ir.interfaces import BOUNDS

Query = type[ids.IndexQuery]

_SIZE_OF: dict[Query, Query] = {
    ids.ThreadIdOp: ids.BlockDimOp,
    ids.BlockIdOp: ids.GridDimOp,
    ids.ClusterIdOp: ids.ClusterDimOp,
    ids.ClusterBlockIdOp: ids.ClusterDimBlocksOp,
    ids.LaneIdOp: ids.SubgroupSizeOp,
    ids.SubgroupIdOp: ids.NumSubgroupsOp,
}

# What each three arguments of a launch's body are, and which operands give the sizes.
_ARGUMENTS: tuple[Query, ...] = (
    ids.BlockIdOp,
    ids.ThreadIdOp,
    ids.GridDimOp,
    ids.BlockDimOp,
    ids.ClusterIdOp,
    ids.ClusterDimOp,
)
_LEVELS: dict[Query, str] = {
    ids.GridDimOp: "grid",
    ids.BlockDimOp: "block",
    ids.ClusterDimOp: "cluster",
}


@BOUNDS.model(LaunchOp)
def launch_argument(op: LaunchOp, it: Quantity, known: Constraints) -> None:
    """A size is its operand and at least 1, as the body runs. An id is below its size."""
    if it.value.op or it.value.index >= op.leading_argument_count:
        return
    group, axis = divmod(it.value.index, 3)
    query = _ARGUMENTS[group]
    if query in _LEVELS:
        known.define(known[op.sizes(_LEVELS[query])[axis]])
        known.add(known.this >= 1)
    else:
        size = op.body.entry.arguments[3 * _ARGUMENTS.index(_SIZE_OF[query]) + axis]
        known.add(known.this >= 0, known.this < known[size])
        known.add(known.this < known[op.sizes(_LEVELS[_SIZE_OF[query]])[axis]])


@BOUNDS.model(ids.IndexQuery)
def query_result(op: ids.IndexQuery, it: Quantity, known: Constraints) -> None:
    """Ops that ask the same thing in one kernel get the same answer."""
    kernels = (
        each for each in op.ancestors() if isinstance(each, LaunchOp) or ISOLATED in each.traits
    )
    kernel = next(kernels, None)
    launch = kernel if isinstance(kernel, LaunchOp) else None
    if known.bounds.exact_index and op.upper_bound is not None and not launch:
        return  # Upstream's test pass takes such a bound to be all that is known.
    axis = op.axis if isinstance(op, ids.AxisQuery) else 0

    def answer(query: Query) -> Linear:
        position = 3 * _ARGUMENTS.index(query) + axis if query in _ARGUMENTS else None
        if launch and position is not None and position < launch.leading_argument_count:
            return known[launch.body.entry.arguments[position]]
        number = known.bounds.ambient(kernel, query, axis)
        if query in _SIZE_OF:
            known.add(number >= 0, number < answer(_SIZE_OF[query]))
        return number

    if isinstance(op, ids.GlobalIdOp):
        block_size = answer(ids.BlockDimOp)
        known.define(known.product(answer(ids.BlockIdOp), block_size) + answer(ids.ThreadIdOp))
    else:
        known.define(answer(type(op)))
