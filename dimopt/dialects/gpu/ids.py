"""The ops that tell a thread where it is in its launch."""

from __future__ import annotations

from dimopt.ir import (
    BOUNDS,
    EXECUTE,
    FACTS,
    INDEX,
    PURE,
    UNTIL_MLIR22,
    Attr,
    Era,
    Operation,
    OptionalAttr,
    Result,
    StringAttr,
)
from dimopt.ir.operation import GenericForm
from dimopt.syntax.kinds import INDEX_INT, DialectChoice

_AXIS = DialectChoice("#gpu<dim {}>", "x y z")
_AXIS_IN_MLIR24 = DialectChoice("#gpu.dim<{}>", "x y z")
_BOUND = "(`upper_bound` $upper_bound^)? attr-dict"


class IndexQuery(Operation):
    """An id, which is below `upper_bound`, or a count, which is at most that."""

    upper_bound = OptionalAttr(INDEX_INT)
    result = Result(INDEX)

    traits = (PURE,)
    promises = {BOUNDS, EXECUTE}


class AxisQuery(IndexQuery):
    """An id or a count along one of the three axes of a launch."""

    dimension = Attr(_AXIS)

    # Older tools really do print two spaces.
    syntax = {UNTIL_MLIR22: f"` ` ` ` $dimension {_BOUND}", Era.MLIR24: f"$dimension {_BOUND}"}

    @property
    def axis(self) -> int:
        return _AXIS.keywords.index(self.dimension)

    def result_names(self) -> list[str]:
        return [f"{self.name.removeprefix('gpu.')}_{self.dimension}"]

    def adopt_generic(self) -> None:
        written = self.attributes.get("dimension")
        if written and _AXIS_IN_MLIR24.accepts(written):
            self.update(dimension=_AXIS_IN_MLIR24.decode(written))
            self.eras = Era.MLIR24
        elif isinstance(written, StringAttr) and written.value in _AXIS.keywords:
            self.update(dimension=written.value)
        else:
            self.eras = UNTIL_MLIR22

    def adapt_generic(self, era: Era, form: GenericForm) -> None:
        if era is Era.MLIR24:
            form.inherent["dimension"] = _AXIS_IN_MLIR24.encode(self.dimension)


class ThreadIdOp(AxisQuery, name="gpu.thread_id"):
    """The thread's position in its block."""

    promises = {FACTS}


class BlockIdOp(AxisQuery, name="gpu.block_id"):
    """The block's position in the grid."""

    promises = {FACTS}


class BlockDimOp(AxisQuery, name="gpu.block_dim"):
    """How many threads a block has."""

    promises = {FACTS}


class GridDimOp(AxisQuery, name="gpu.grid_dim"):
    """How many blocks the grid has."""

    promises = {FACTS}


class GlobalIdOp(AxisQuery, name="gpu.global_id"):
    """The thread's position in the whole launch."""

    promises = {FACTS}


class ClusterIdOp(AxisQuery, name="gpu.cluster_id"):
    """The cluster's position in the grid."""

    promises = {FACTS}


class ClusterDimOp(AxisQuery, name="gpu.cluster_dim"):
    """How many clusters the grid has."""

    promises = {FACTS}


class ClusterDimBlocksOp(AxisQuery, name="gpu.cluster_dim_blocks"):
    """How many blocks a cluster has."""

    promises = {FACTS}


class ClusterBlockIdOp(AxisQuery, name="gpu.cluster_block_id"):
    """The block's position in its cluster."""

    promises = {FACTS}


class LaneIdOp(IndexQuery, name="gpu.lane_id"):
    """The thread's position in its subgroup."""

    syntax = _BOUND
    promises = {FACTS}


class SubgroupQuery(IndexQuery):
    """An id or a count whose syntax spells its type."""

    syntax = f"{_BOUND} `:` type($result)"


class SubgroupIdOp(SubgroupQuery, name="gpu.subgroup_id"):
    """The subgroup's position in its block."""

    promises = {FACTS}


class NumSubgroupsOp(SubgroupQuery, name="gpu.num_subgroups"):
    """How many subgroups a block has."""

    promises = {FACTS}


class SubgroupSizeOp(SubgroupQuery, name="gpu.subgroup_size"):
    """How many threads a subgroup has."""

    promises = {FACTS}
