"""The ranges of GPU ids and sizes."""

from __future__ import annotations

from dimopt.analysis.facts import Known, Term
from dimopt.analysis.facts.sizes import is_position, is_tile_count
from dimopt.analysis.lattice import MAX_SIZE, IntFacts, index_range
from dimopt.dialects.gpu import ids
from dimopt.dialects.gpu.launches import LaunchOp
from dimopt.ir import FACTS, ISOLATED, DenseArrayAttr, Operation

MAX_LAUNCH_SIZE = (1 << 32) - 1
_MAX_CLUSTER_SIZE = 16
_MAX_SUBGROUP_SIZE = 128
_CLUSTER_COUNT = "cluster count"

# An id, the count that it is below, the part of a launch that gives that, and the most it can be.
_PAIRS = (
    (ids.ThreadIdOp, ids.BlockDimOp, "block", MAX_LAUNCH_SIZE),
    (ids.BlockIdOp, ids.GridDimOp, "grid", MAX_LAUNCH_SIZE),
    (ids.ClusterBlockIdOp, ids.ClusterDimBlocksOp, "cluster", _MAX_CLUSTER_SIZE),
    (ids.ClusterIdOp, ids.ClusterDimOp, _CLUSTER_COUNT, MAX_LAUNCH_SIZE),
    (ids.LaneIdOp, ids.SubgroupSizeOp, "", _MAX_SUBGROUP_SIZE),
    (ids.SubgroupIdOp, ids.NumSubgroupsOp, "", MAX_LAUNCH_SIZE),
)
_QUERIES: dict[type[Operation], tuple[bool, str, int]] = {
    kind: (kind is position, level, most)
    for position, count, level, most in _PAIRS
    for kind in (position, count)
}

# Where the ids and the sizes of each part of a launch start among the arguments of its body.
_ARGUMENTS = {"grid": (0, 6), "block": (3, 9), "cluster": (12, 15)}


def _launch_size(op: ids.IndexQuery, level: str) -> Term | None:
    """The size that an enclosing launch gives, or that the kernel declares."""
    if not level or not isinstance(op, ids.AxisQuery):
        return None
    for holder in op.ancestors():
        if isinstance(holder, LaunchOp):
            if level == _CLUSTER_COUNT:
                counts = holder.body.entry.arguments[_ARGUMENTS["cluster"][1] :]
                return counts[op.axis] if holder.sizes("cluster") else None
            sizes = holder.sizes(level)
            return sizes[op.axis] if sizes else None
        if ISOLATED in holder.traits:
            for key in (f"known_{level}_size", f"gpu.known_{level}_size"):
                declared = holder.attributes.get(key)
                if isinstance(declared, DenseArrayAttr) and op.axis < len(declared.values):
                    return declared.values[op.axis]
            break
    return None


@FACTS.model(*_QUERIES)
def query(op: ids.IndexQuery, known: Known) -> None:
    is_id, level, most = _QUERIES[type(op)]
    size = _launch_size(op, level)
    if op.upper_bound is not None:
        most = op.upper_bound
    elif size is not None:
        most = MAX_LAUNCH_SIZE
    known.bound(op.result, index_range(0, most - 1) if is_id else index_range(1, most))
    if size is not None and is_id:
        is_position(known, op.result, size)
    elif size is not None:
        known.equal(op.result, size)


@FACTS.model(ids.GlobalIdOp)
def global_id(op: ids.GlobalIdOp, known: Known) -> None:
    def below_product(block: IntFacts, grid: IntFacts) -> IntFacts:
        return index_range(0, min(block.smax * grid.smax - 1, MAX_SIZE))

    if op.upper_bound is not None:
        known.bound(op.result, index_range(0, op.upper_bound - 1))
    sizes = [_launch_size(op, level) or MAX_LAUNCH_SIZE for level in ("block", "grid")]
    known.derive(op.result, sizes, below_product)


@FACTS.model(LaunchOp)
def launch(op: LaunchOp, known: Known) -> None:
    """The body runs only if every size is at least 1."""
    arguments = op.body.entry.arguments

    def enter() -> None:
        for level, (first_id, first_size) in _ARGUMENTS.items():
            for axis, size in enumerate(op.sizes(level)):
                count = arguments[first_size + axis]
                if level == "cluster":
                    # The operand counts the blocks of one cluster, and the argument the clusters.
                    is_tile_count(known, count, op.sizes("grid")[axis], size)
                else:
                    known.equal(count, size)
                for each in (size, count):
                    known.bound(each, index_range(1, MAX_LAUNCH_SIZE))
                is_position(known, arguments[first_id + axis], count)

    known.inside(op.body, enter)
