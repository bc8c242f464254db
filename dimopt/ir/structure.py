"""The structured-op interface: an op seen as a loop nest over its operands."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from dimopt.ir.affine_map import AffineMap
from dimopt.ir.blocks import Block
from dimopt.ir.interfaces import STRUCTURE
from dimopt.ir.operation import Operation
from dimopt.ir.types import ShapedType, TensorType
from dimopt.ir.values import Value


class IteratorType(Enum):
    PARALLEL = "parallel"
    REDUCTION = "reduction"
    """A reduction into the outputs, which can be run in pieces, one after another."""
    INDIVISIBLE = "indivisible"
    """A reduction that must be seen whole, such as attention's. It may be expanded, not split."""


class Structure:
    """The operands are the inputs and then the outputs, each with a map from loops to its axes.

    A scalar has a map with no results. Tensor outputs give the op's results, in order; memref
    outputs are written in place. The op, cloned onto slices of its operands, runs part of the nest.
    """

    def __init__(
        self,
        op: Operation,
        loops: Sequence[IteratorType],
        maps: Sequence[AffineMap],
        input_count: int,
    ) -> None:
        self.op = op
        self.loops = tuple(loops)
        self.maps = tuple(maps)
        self.input_count = input_count

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.op.operands[: self.input_count]

    @property
    def outputs(self) -> tuple[Value, ...]:
        return self.op.operands[self.input_count :]

    @property
    def result_maps(self) -> list[AffineMap]:
        """The map of each result, which is that of its output."""
        outputs = zip(self.outputs, self.maps[self.input_count :], strict=True)
        return [map_ for output, map_ in outputs if isinstance(output.type, TensorType)]

    def axes_of(self, loop: int) -> list[tuple[Value, int]]:
        """Each (operand, axis) that is indexed by just this loop, and so has its extent."""
        return [
            (operand, axis)
            for operand, map_ in zip(self.op.operands, self.maps, strict=True)
            for axis, dim in enumerate(map_.bare_dims)
            if dim == loop
        ]

    def axes_by_loop(self) -> list[list[tuple[Value, int]]]:
        """`axes_of` each loop."""
        axes: list[list[tuple[Value, int]]] = [[] for _ in self.loops]
        for operand, map_ in zip(self.op.operands, self.maps, strict=True):
            for axis, loop in enumerate(map_.bare_dims):
                if loop is not None:
                    axes[loop].append((operand, axis))
        return axes

    def static_extent(self, loop: int) -> int | None:
        for operand, axis in self.axes_of(loop):
            assert isinstance(operand.type, ShapedType)
            if (size := operand.type.shape[axis]) is not None:
                return size
        return None

    def body(self) -> Block | None:
        """What one iteration computes, or None if that is not how the op is defined (attention).

        The block has an argument for each operand and yields a value for each output. For a named
        op it is built on demand and belongs to no op. Do not change it; clone from it.
        """
        return None

    def index_reads(self) -> list[tuple[Operation, int]]:
        """The ops inside it whose one result is the counter of a loop, each with that loop."""
        return []

    def can_expand(self, loop: int) -> bool:
        """Whether `expanded` can stand for this op with the loop made into two."""
        return all(
            loop not in expr.dims or dim == loop
            for map_ in self.maps
            for expr, dim in zip(map_.results, map_.bare_dims, strict=True)
        )

    def expanded(
        self, operands: Sequence[Value], maps: Sequence[AffineMap], loops: Sequence[IteratorType]
    ) -> Operation:
        """A detached op with the same computation over a finer nest, named if it can stay so.

        The ops of its `index_reads` still give the old loops' numbers; the caller rebuilds them.
        """
        raise NotImplementedError


def structure_of(op: Operation) -> Structure | None:
    model = STRUCTURE.of(op)
    structure: Structure | None = model(op) if model else None
    return structure
