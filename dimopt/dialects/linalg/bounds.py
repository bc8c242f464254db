"""The axes that share a loop of a structured op are equal, and bound its counter."""

from __future__ import annotations

from dimopt.analysis.bounds import Constraints, Quantity
from dimopt.dialects.linalg.base import DestinationOp
from dimopt.dialects.linalg.generic import IndexOp
from dimopt.ir import Operation, TensorType
from dimopt.ir.interfaces import BOUNDS
from dimopt.ir.structure import structure_of


@BOUNDS.model(DestinationOp)
def result_size(op: DestinationOp, it: Quantity, known: Constraints) -> None:
    if it.value.op and it.axis is not None and (structure := structure_of(op)):
        outputs = zip(structure.outputs, structure.maps[structure.input_count :], strict=True)
        maps = [map_ for output, map_ in outputs if isinstance(output.type, TensorType)]
        if (loop := maps[it.value.index].bare_dims[it.axis]) is not None:
            known.add(*(known.this.equals(known.axis(*each)) for each in structure.axes_of(loop)))


@BOUNDS.model(IndexOp)
def loop_counter(op: Operation, it: Quantity, known: Constraints) -> None:
    known.add(known.this >= 0)
    structure = structure_of(op.block.owner)
    loop = dict(structure.index_reads()).get(op) if structure else None
    if structure and loop is not None:
        known.add(*(known.this < known.axis(*each) for each in structure.axes_of(loop)))
