"""How the ids and sizes of a launch relate. Their constant ranges come from the facts."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.gpu import ids
from dimopt.dialects.gpu.launches import LaunchOp
from dimopt.ir import ISOLATED
from dimopt.ir.interfaces import BOUNDS
from dimopt.ir.linear import Linear

Query = type[ids.IndexQuery]

_SIZE_OF: dict[Query, Query] = {
    ids.ThreadIdOp: ids.BlockDimOp,
    ids.BlockIdOp: ids.GridDimOp,
    ids.ClusterIdOp: ids.ClusterDimOp,
    ids.ClusterBlockIdOp: ids.ClusterDimBlocksOp,
    ids.LaneIdOp: ids.SubgroupSizeOp,
    ids.SubgroupIdOp: ids.NumSubgroupsOp,
}

# Where a launch's body has each level's three ids and three sizes.
_LEVELS = {"grid": (0, 6), "block": (3, 9), "cluster": (12, 15)}
_ARGUMENT_OF: dict[Query, int] = {
    ids.BlockIdOp: 0,
    ids.ThreadIdOp: 3,
    ids.GridDimOp: 6,
    ids.BlockDimOp: 9,
}
_CLUSTER_ARGUMENT_OF: dict[Query, int] = {ids.ClusterIdOp: 12, ids.ClusterDimOp: 15}


@BOUNDS.model(LaunchOp)
def launch_argument(op: LaunchOp, it: Quantity, known: Constraints) -> None:
    """A size is its operand and at least 1, as the body runs. An id is below its size.

    Clusters differ: the operand counts the blocks of one cluster, and the arguments number the
    clusters of the grid. Only the test pass, as upstream's does, takes operand and size as equal.
    """
    arguments = op.body.entry.arguments
    for level, (first_id, first_size) in _LEVELS.items():
        for axis, operand in enumerate(op.sizes(level)):
            size = arguments[first_size + axis]
            counts_clusters = level == "cluster" and not known.bounds.exact_index
            if it.value is size:
                known.add(known.this >= 1)
                if counts_clusters:
                    grid_size = arguments[_ARGUMENT_OF[ids.GridDimOp] + axis]
                    known.define(known.ceildiv(known[grid_size], known[operand]))
                else:
                    known.define(known[operand])
            elif it.value is arguments[first_id + axis]:
                known.add(known.this >= 0, known.this < known[size])
                if counts_clusters:
                    block_id = arguments[_ARGUMENT_OF[ids.BlockIdOp] + axis]
                    known.define(known.floordiv(known[block_id], known[operand]))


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
        position = _ARGUMENT_OF.get(query)
        if launch and launch.sizes("cluster") and not known.bounds.exact_index:
            position = _CLUSTER_ARGUMENT_OF.get(query, position)
        if launch and position is not None:
            return known[launch.body.entry.arguments[position + axis]]
        if launch and query is ids.ClusterDimBlocksOp and (sizes := launch.sizes("cluster")):
            return known[sizes[axis]]
        number = known.bounds.ambient(kernel, query, axis)
        if query in _SIZE_OF:
            known.add(number >= 0, number < answer(_SIZE_OF[query]))
        return number

    if isinstance(op, ids.GlobalIdOp):
        block_size = answer(ids.BlockDimOp)
        known.define(known.product(answer(ids.BlockIdOp), block_size) + answer(ids.ThreadIdOp))
    else:
        known.define(answer(type(op)))
