"""Symbolic sizes through branches and loops. affine's branch and loop share these models."""

from __future__ import annotations

from dimopt.analysis.shapes import ShapeWalker, Size
from dimopt.analysis.shapes.keys import keys_of
from dimopt.dialects.scf import ops
from dimopt.dialects.scf.base import Conditional, CountingLoop
from dimopt.ir import SHAPES, Operation


@SHAPES.model(Conditional, ops.IndexSwitchOp, ops.ExecuteRegionOp)
def branch(op: Operation, walker: ShapeWalker) -> None:
    walker.branch(op.regions, walker[op.condition] if isinstance(op, ops.IfOp) else None)


@SHAPES.model(CountingLoop)
def counting_loop(op: CountingLoop, walker: ShapeWalker) -> None:
    kept = walker.iterate(
        op.initial_values,
        op.iter_args,
        lambda sizes: walker.visit(op.regions[0], sizes, op.results),
    )
    walker.assign(keys_of(op.results), kept)


@SHAPES.model(ops.ForallOp)
def parallel_loop(op: ops.ForallOp, walker: ShapeWalker) -> None:
    """The shared outputs keep their shapes, but not their elements."""
    keys = keys_of(op.outputs)
    walker.visit(op.body, [walker[key] if isinstance(key, tuple) else None for key in keys])


@SHAPES.model(ops.WhileOp)
def guarded_loop(op: ops.WhileOp, walker: ShapeWalker) -> None:
    carried = op.before.entry.arguments
    passed: list[Size | None] = []

    def trip(sizes: list[Size | None]) -> list[Size | None]:
        passed[:] = walker.visit(op.before, sizes, op.results)
        return walker.visit(op.after, passed, carried)

    walker.iterate(op.inits, carried, trip)
    walker.assign(keys_of(op.results), passed)
