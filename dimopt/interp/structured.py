"""Runs a structured op by the quickest method that its body allows."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from dimopt.interp.bodies import BodyShape, Combiner, Product
from dimopt.interp.buffers import Buffer
from dimopt.interp.contraction import (
    contract,
    contract_in_order,
    contract_integers,
    fold_in_order,
    terms_first,
)
from dimopt.interp.dtypes import Array, is_float, round_to, widen, wrap
from dimopt.interp.errors import CannotRunError, Divergence, Trap
from dimopt.interp.frame import ALL_LANES, Frame
from dimopt.interp.limits import ELEMENTS_PER_STEP, PRODUCTS_PER_STEP
from dimopt.interp.nest import (
    CHUNK,
    Access,
    Box,
    Counters,
    box_shape,
    box_sizes,
    boxes,
    loop_extents,
    points,
)
from dimopt.interp.plans import PlannedOp
from dimopt.interp.tensors import Tensor, either, index_scalar, join
from dimopt.ir import IntegralType, Operation, TensorType
from dimopt.ir.structure import Structure, structure_of

# The elements that a factor may take when windows make it larger than any operand.
_SMALLEST_PANEL = 1 << 22
# With fewer accumulators than this, it pays to look ahead for the next step that changes one.
_FEW_LANES = 256
_LONGEST_LOOK = 1 << 12
# After a look that skipped nothing, this many steps are taken without one.
_PLAIN_STEPS = 32


def run_structured(op: Operation, frame: Frame) -> list[Tensor]:
    """The model of any op whose `Structure` has a body."""
    prepared = frame.machine.prepared.get(op)
    if prepared is None:
        structure = structure_of(op)
        block = structure.body() if structure else None
        if structure is None or block is None:
            raise CannotRunError("cannot be run: it has no body")
        prepared = frame.machine.prepared[op] = structure, BodyShape(structure, block)
    return _Run(frame, *prepared).results()


class _Run:
    def __init__(self, frame: Frame, structure: Structure, body: BodyShape) -> None:
        self.frame = frame
        self.structure = structure
        self.body = body
        self.operands: list[Tensor | Buffer] = frame.all(structure.op.operands)
        self.extents = loop_extents(frame, structure.op.operands, structure.maps)
        self.first_output = structure.input_count
        self.accesses: list[Access] = []

    def results(self) -> list[Tensor]:
        outputs = self.operands[self.first_output :]
        final: Sequence[Tensor | Buffer] = outputs
        if all(self.extents):
            final = self._run_vectorized() or self._run_singly()
            for value in self.body.defined:  # They would keep the operands' memory alive.
                self.frame.values.pop(value, None)
        results = []
        for value, old, new in zip(self.structure.outputs, outputs, final, strict=True):
            contents = new.peek() if isinstance(new, Buffer) else new
            if isinstance(value.type, TensorType):
                results.append(contents)
            elif isinstance(old, Buffer) and new is not old:
                old.write((), contents)
        return results

    def _open(self, outputs: Sequence[Tensor | Buffer]) -> None:
        sources = [*self.operands[: self.first_output], *outputs]
        self.accesses = [
            Access(self.frame, source, map_, self.extents)
            for source, map_ in zip(sources, self.structure.maps, strict=True)
        ]

    def _run_singly(self) -> list[Buffer]:
        """One iteration at a time: the definition, which the other methods must match."""
        frame, block = self.frame, self.body.block
        frame.budget.foresee(prod(self.extents))
        outputs = [
            output if isinstance(output, Buffer) else Buffer.holding(output, frame.budget)
            for output in self.operands[self.first_output :]
        ]
        self._open(outputs)
        sources = [*self.operands[: self.first_output], *outputs]
        for point in points([*map(range, self.extents)]):
            with frame.iterating([index_scalar(counter) for counter in point], None):
                places = [access.position(point) for access in self.accesses]
                elements = [source.read(at) for source, at in zip(sources, places, strict=True)]
                yielded = frame.run_block(block, elements)
            for output, at, value in zip(
                outputs, places[self.first_output :], yielded, strict=True
            ):
                output.write(at, value)
        return outputs

    def _run_vectorized(self) -> Sequence[Tensor | Buffer] | None:
        """The outputs' new contents. Nothing is written in place, so giving up does no harm."""
        if not self.frame.machine.vectorize or self._reads_what_it_writes():
            return None
        body, covers = self.body, self.body.writes_each_once
        is_small = body.op_count == 1 or prod(self.extents) <= CHUNK
        try:
            if covers and is_small and self.structure.op.results:
                self._open(self.operands[self.first_output :])
                if all(access.view is not None for access in self.accesses):
                    return self._map_whole()
            outputs = self._working_copies(covers)
            self._open(outputs)
            if any(access.view is None for access in self.accesses[self.first_output :]):
                return None
            if body.product and self._suits_contraction(outputs[0]):
                self._contract(body.product)
                return outputs
            self.frame.budget.spend(prod(self.extents) * body.op_count // ELEMENTS_PER_STEP)
            if body.combiners:
                self._reduce()
            else:
                self._step()
        except Divergence:
            return None
        return outputs

    def _reads_what_it_writes(self) -> bool:
        """Whether an iteration may see, other than as its accumulator, what another one stored."""
        if self.structure.op.results:
            return False
        maps, captured = self.structure.maps, self.frame.all(self.body.captured)
        for place, output in enumerate(self.operands[self.first_output :], self.first_output):
            for at, other in enumerate([*self.operands, *captured]):
                is_same_element = other is output and maps[at : at + 1] == (maps[place],)
                if at == place or (is_same_element and self.body.writes_each_once):
                    continue
                if isinstance(other, Buffer) and np.may_share_memory(other.data, output.data):
                    return True
        return False

    def _working_copies(self, covers: bool) -> list[Buffer]:
        budget = self.frame.budget
        return [
            Buffer.zeros(output.shape, output.dtype, budget)
            if covers and not accumulator.users
            else Buffer.holding(output.peek() if isinstance(output, Buffer) else output, budget)
            for output, accumulator in zip(
                self.operands[self.first_output :], self.body.accumulators, strict=True
            )
        ]

    def _run_body(self, box: Box) -> list[Tensor]:
        elements = [access.read(box) for access in self.accesses]
        with self.frame.iterating(Counters(box), ALL_LANES):
            return self.frame.run_block(self.body.block, elements)

    def _run_part(self, box: Box, steps: Sequence[PlannedOp]) -> None:
        """Runs those ops of the body that do not depend on the accumulators."""
        inputs = [access.read(box) for access in self.accesses[: self.first_output]]
        with self.frame.iterating(Counters(box), ALL_LANES):
            block = self.body.block
            self.frame.enter(block, block.arguments[: self.first_output], inputs)
            self.frame.run_steps(steps)

    def _store(self, box: Box, values: Sequence[Tensor]) -> None:
        if len(values) > 1:  # One may be a view of an output that is about to be overwritten.
            values = [value.rearranged(np.array) for value in values]
        for access, value in zip(self.accesses[self.first_output :], values, strict=True):
            access.write(box, value)

    def _map_whole(self) -> list[Tensor]:
        """One run of the body. A fill, a broadcast or a transposition copies nothing."""
        yielded = self._run_body(tuple(slice(0, extent) for extent in self.extents))
        results = []
        for value, map_ in zip(yielded, self.structure.maps[self.first_output :], strict=True):
            order = [loop for loop in map_.bare_dims if loop is not None]
            whole = value.broadcast(tuple(self.extents))
            results.append(whole.rearranged(lambda array, order=order: array.transpose(order)))  # type: ignore[misc]
        return results

    # Any body: the sequential loops are stepped through, and the others run at once.

    def _step(self) -> None:
        sequential, extents = self.body.sequential, self.extents
        parallel = [loop for loop in range(len(extents)) if loop not in sequential]
        sizes = box_sizes(extents, [parallel], CHUNK)
        for loop in sequential:
            sizes[loop] = 1
        inner = max(sequential, key=lambda loop: (extents[loop] > 1, loop), default=None)
        outputs = [access.view for access in self.accesses[self.first_output :]]
        looks_ahead = (
            inner is not None
            and prod(sizes) < _FEW_LANES
            and self.frame.machine.listeners.tolerates_speculation
            and all(view and (not view.shape or view.shape[inner] == 1) for view in outputs)
        )
        if inner is not None and looks_ahead:
            sizes[inner] = extents[inner]
            for box in boxes(extents, sizes):
                self._step_over_idle(box, inner)
        else:
            self.frame.budget.foresee(prod(extents[loop] for loop in sequential))
            for box in boxes(extents, sizes):
                self._store(box, self._run_body(box))

    def _step_over_idle(self, box: Box, loop: int) -> None:
        """Tries many steps at once on the present accumulators, and takes the first that changes
        one. An arg-max changes them only a few times, however long it is."""
        start, stop = box[loop].start, box[loop].stop
        reach, furthest, busy_until = 1, _LONGEST_LOOK, start + 1
        while start < stop:
            count = 1 if start < busy_until else min(reach + 1, furthest, stop - start)
            window = (*box[:loop], slice(start, start + count), *box[loop + 1 :])
            if count == 1:
                self._store(window, self._run_body(window))
                start += 1
                continue
            try:
                yielded = [value.broadcast(box_shape(window)) for value in self._run_body(window)]
            except Trap:
                furthest = 1  # The trap may come from a step that is never really taken.
                continue
            olds = [access.read(window) for access in self.accesses[self.first_output :]]
            changes = terms_first(np.any(list(map(_differs, yielded, olds)), axis=0), [loop])
            changed = np.flatnonzero(changes.reshape(count, -1).any(axis=1))
            taken = int(changed[0]) + 1 if changed.size else count
            at = (*[slice(None)] * loop, slice(taken - 1, taken))
            self._store(window, [value.read(at) for value in yielded])
            start, reach = start + taken, 2 * taken
            if taken == 1:
                busy_until = start + _PLAIN_STEPS

    # Bodies that merge a term into each accumulator.

    def _reduce(self) -> None:
        loops = range(len(self.extents))
        for box in boxes(self.extents, box_sizes(self.extents, [loops], 4 * CHUNK)):
            self._run_part(box, self.body.term_steps)
            totals = [
                self._merged(
                    each, access.read(box), self.frame[each.term].broadcast(box_shape(box))
                )
                for each, access in zip(
                    self.body.combiners, self.accesses[self.first_output :], strict=True
                )
            ]
            self._store(box, totals)

    def _merged(self, combiner: Combiner, start: Tensor, terms: Tensor) -> Tensor:
        op, model, _ = combiner
        axes = self.body.sequential
        if model.is_associative:
            rest = terms.rearranged(lambda array: terms_first(array, axes))
            while (half := rest.shape[0] // 2) > 0:
                halves = [rest.read((slice(half),)), rest.read((slice(half, 2 * half),))]
                merged, odd = (
                    model.apply(op, self.frame, halves),
                    rest.read((slice(2 * half, None),)),
                )
                rest = join([merged, odd], np.concatenate) if odd.shape[0] else merged
            total: Tensor = model.apply(op, self.frame, [start, rest.read((0,))])
            return total
        assert model.ufunc
        if self.frame.machine.ordered:
            data = fold_in_order(model.ufunc, start.data, terms.data, axes)
        else:
            partial = model.ufunc.reduce(widen(terms.data), axes, keepdims=True)
            data = round_to(model.ufunc(widen(start.data), partial), terms.dtype)
        return Tensor(data, self._taint(start, terms))

    def _taint(self, start: Tensor, *terms: Tensor) -> Array | None:
        spoiled = [term.spoiled_along(self.body.sequential) for term in terms]
        return either([start.undefined, *spoiled])

    # Sums of products.

    def _suits_contraction(self, output: Buffer) -> bool:
        if is_float(output.dtype):  # In order, each term costs a Python step, so it must be wide.
            return not self.frame.machine.ordered or output.data.size >= _FEW_LANES
        return output.dtype.kind == "i"

    def _contract(self, form: Product) -> None:
        frame, axes, output = self.frame, self.body.sequential, self.accesses[-1]
        element = self.body.yielded[0].type
        in_order = frame.machine.ordered and not isinstance(element, IntegralType)
        rate = ELEMENTS_PER_STEP if in_order else PRODUCTS_PER_STEP
        frame.budget.spend(prod(self.extents) // rate)
        sizes = self.extents
        if in_order:
            sizes = box_sizes(sizes, [{*range(len(sizes))} - {*axes}], CHUNK)
        limit = max(_SMALLEST_PANEL, *(prod(operand.shape) for operand in self.operands))
        for box in boxes(self.extents, box_sizes(sizes, form.footprints, limit)):
            self._run_part(box, form.steps)
            x, y = (self._spanning(frame[factor], box) for factor in form.factors)
            frame.budget.spend((x.data.size + y.data.size) // ELEMENTS_PER_STEP)
            start = output.read(box)
            if isinstance(element, IntegralType):
                total = wrap(contract_integers(x.data, y.data, axes) + start.data, element)
            elif in_order:
                total = contract_in_order(start.data, x.data, y.data, axes)
            else:
                total = contract(widen(x.data), widen(y.data), axes)
                in_place = total if total.shape == start.shape else None
                total = round_to(np.add(total, widen(start.data), out=in_place), start.dtype)
            output.write(box, Tensor(total, self._taint(start, x, y)))

    def _spanning(self, factor: Tensor, box: Box) -> Tensor:
        summed = [
            size if at in self.body.sequential else 1 for at, size in enumerate(box_shape(box))
        ]
        return factor.broadcast(np.broadcast_shapes(factor.shape, summed))


def _differs(new: Tensor, old: Tensor) -> Array:
    a, b = new.data, old.data
    if is_float(a.dtype):
        a, b = (array.view(f"u{array.itemsize}") for array in (a, b))
    return np.asarray((a != b) | (new.mask != old.mask))
