"""What varies from call to call besides the arguments: the grid, loop order and vector length."""

from __future__ import annotations

from dimopt.check.inputs.variables import InputSpec, is_parallel_loop
from dimopt.check.program import Program
from dimopt.check.run.calls import Grid
from dimopt.check.run.grids import grid_readers, workgroup_counts
from dimopt.dialects.vector.ops import VectorScaleOp
from dimopt.ir import VectorType


class RunSettings:
    def __init__(self, before: Program, after: Program, name: str) -> None:
        ops = [*before.reached(name), *after.reached(name)]
        self._grid = workgroup_counts(before.entries[name], after.entries[name])
        self._is_distributed = bool(grid_readers(before.entries[name]))
        self._may_race = any(map(is_parallel_loop, after.reached(name)))
        types = {type_ for op in ops for type_ in (*op.operand_types, *op.result_types)}
        is_scalable = any(isinstance(each, VectorType) and each.scalable_axes for each in types)
        is_scalable |= any(isinstance(op, VectorScaleOp) for op in ops)
        # The globals of a module belong to one vector length.
        self._vscales = (
            (1, 2, 4) if is_scalable and not (before.has_state or after.has_state) else (1,)
        )
        self.vary = self._may_race or len(self._vscales) > 1

    def applied_to(self, spec: InputSpec, turn: int) -> InputSpec:
        counts = [choices[turn % len(choices)] for choices in self._grid]
        return spec._replace(
            grid=Grid(counts, self._is_distributed) if counts else None,
            runs_backwards=self._may_race and turn % 2 == 1,
            vscale=self._vscales[turn % len(self._vscales)],
        )
