"""Recognizing what the body of a loop nest does with its accumulators."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from dimopt.interp.elementwise import Elementwise
from dimopt.interp.nest import loops_of
from dimopt.interp.plans import PlannedOp, model_of, step_of
from dimopt.ir import Block, Operation, Value
from dimopt.ir.structure import Structure


class Combiner(NamedTuple):
    """`op` merges `term` into an accumulator, and nothing else sees either side of it."""

    op: Operation
    model: Elementwise
    term: Value


class Product(NamedTuple):
    """The term of the only combiner, a sum, is the product of these."""

    factors: tuple[Value, ...]
    footprints: list[frozenset[int]]
    """The loops that each value on the way to the factors depends on."""
    steps: list[PlannedOp]


class BodyShape:
    def __init__(self, structure: Structure, block: Block) -> None:
        self.block = block
        self.yielded = block.terminator.operands
        self.accumulators = block.arguments[structure.input_count :]
        ops = [inner for op in block.ops for inner in op.walk()]
        self.op_count = len(ops)
        self.defined: set[Value] = {*block.arguments}
        for op in ops:
            self.defined.update(op.results)
            for region in op.regions:
                self.defined.update(each for inner in region.blocks for each in inner.arguments)
        self.captured = {operand for op in ops for operand in op.operands} - self.defined
        output_maps = structure.maps[structure.input_count :]
        self.sequential = tuple(
            loop
            for loop in range(len(structure.loops))
            if any(loop not in map_.bare_dims for map_ in output_maps)
        )
        """The loops along which an output's element may be written more than once."""
        self.writes_each_once = not self.sequential and all(
            map_.is_projected_permutation for map_ in output_maps
        )
        self.combiners: list[Combiner] = []
        self.term_steps: list[PlannedOp] = []
        self.product: Product | None = None
        if self.sequential and not any(loops_of(m) & {*self.sequential} for m in output_maps):
            found = list(map(combiner_of, self.accumulators, self.yielded))
            if all(found):
                self.combiners = [combiner for combiner in found if combiner]
                merging = [combiner.op for combiner in self.combiners]
                self.term_steps = [step_of(op) for op in block.ops[:-1] if op not in merging]
                self.product = self._product(structure)

    def _product(self, structure: Structure) -> Product | None:
        add, *others = self.combiners
        multiply = add.term.op
        if others or add.model.ufunc is not np.add or not add.term.has_one_use:
            return None
        if multiply is None or multiply.parent is not self.block:
            return None
        model = _plain_model(multiply)
        steps = [step for step in self.term_steps if step.op is not multiply]
        if not model or model.ufunc is not np.multiply or any(step.op.regions for step in steps):
            return None
        loops: dict[Value, frozenset[int]] = dict(
            zip(self.block.arguments, map(loops_of, structure.maps), strict=True)
        )
        counters = dict(structure.index_reads())
        for op, *_ in steps:
            own = frozenset([counters[op]] if op in counters else [])
            used = own.union(*(loops.get(operand, ()) for operand in op.operands))
            loops.update(dict.fromkeys(op.results, used))
        if not all(loops.get(x, frozenset()) >= {*self.sequential} for x in multiply.operands):
            return None
        return Product(multiply.operands, list(dict.fromkeys(loops.values())), steps)


def _plain_model(op: Operation) -> Elementwise | None:
    model = model_of(op)
    return model if isinstance(model, Elementwise) and not model.flags(op) else None


def combiner_of(accumulator: Value, yielded: Value) -> Combiner | None:
    op = yielded.op
    if op is None or accumulator not in op.operands or len(op.operands) != 2:
        return None
    model = _plain_model(op)
    if not (model and (model.ufunc or model.is_associative)):
        return None
    if not (accumulator.has_one_use and yielded.has_one_use):
        return None
    return Combiner(op, model, op.operands[op.operands[0] is accumulator])
