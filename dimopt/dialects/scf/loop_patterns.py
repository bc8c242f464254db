"""Simplifies counting loops: trip counts, carried values, and the shapes of carried tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from dimopt.dialects.arith.ops import AddIOp
from dimopt.dialects.scf.base import CountingLoop
from dimopt.dialects.scf.ops import ForallOp, ForOp, IfOp
from dimopt.dialects.scf.rebuilding import is_defined_outside, rebuilt
from dimopt.dialects.tensor.build import cast
from dimopt.dialects.tensor.dim_patterns import traced_by
from dimopt.dialects.tensor.ops import CastOp, DimOp, InsertOp, InsertSliceOp, ParallelInsertSliceOp
from dimopt.dialects.tensor.retyping import uncast
from dimopt.dialects.tensor.slice_patterns import lists_of
from dimopt.dialects.tensor.slices import overrun
from dimopt.ir import Value, constant_int
from dimopt.ir.structure import structure_of
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

# Each `tensor.dim` of a loop looks back through the body, so the look must be bounded.
_MOST_STEPS = 500


def _span(op: ForOp) -> int | None:
    """The upper bound less the lower, if that is known."""
    lower, upper, read = op.lower_bound, op.upper_bound, _reader(op)
    if lower is upper:
        return 0
    if (start := constant_int(lower)) is not None and (end := constant_int(upper)) is not None:
        return read(end) - read(start)
    cannot_wrap = "nuw" if op.unsigned_cmp else "nsw"
    if isinstance(upper.op, AddIOp) and upper.op.lhs is lower:
        number = constant_int(upper.op.rhs) if cannot_wrap in upper.op.overflow_flags else None
        return None if number is None else read(number)
    return None


def _reader(op: ForOp) -> Callable[[int], int]:
    return op.step.type.unsigned if op.unsigned_cmp else op.step.type.signed


def _trip_count(op: ForOp) -> int | None:
    span, step = _span(op), _reader(op)(constant_int(op.step) or 0)
    if span is None or (span > 0 and step <= 0):
        return None
    return -(-span // step) if span > 0 else 0


@pattern(ForOp)
def trivial_loop(op: ForOp, rewriter: Rewriter) -> Outcome:
    """A loop of no trips is its initial values, and a loop of one is its body.

    One of more trips gives any outer value that it yields.
    """
    trips = _trip_count(op)
    if trips is None:
        return Miss("the trip count is not known")
    if trips == 0:
        return op.init_args
    if trips == 1:
        return rewriter.inline(op.body_block, [op.lower_bound, *op.init_args])
    pairs = zip(op.results, op.yielded_values, strict=True)
    fixed = {
        result: value for result, value in pairs if result.users and is_defined_outside(value, op)
    }
    for result, value in fixed.items():
        rewriter.replace_uses(result, value)
        rewriter.listener.changed(op)
    return DONE if fixed else Miss("it runs {} times", trips)


def _keeps_shape(loop: CountingLoop, index: int) -> bool:
    """Whether each trip yields a tensor of the shape that it was given."""
    pending = [(loop.yielded_values[index], loop.iter_args[index])]
    for _ in range(_MOST_STEPS):
        value, origin = pending.pop()
        op = value.op
        if value is origin:
            if not pending:
                return True
        elif isinstance(op, InsertSliceOp | InsertOp):
            pending.append((op.dest, origin))
        elif isinstance(op, CastOp):
            pending.append((op.source, origin))
        elif isinstance(op, ForallOp):
            pending.append((op.outputs[value.index], origin))
        elif isinstance(op, CountingLoop):
            pending.append((op.initial_values[value.index], origin))
            pending.append((op.yielded_values[value.index], op.iter_args[value.index]))
        elif isinstance(op, IfOp):
            pending += [
                (each.entry.terminator.operands[value.index], origin) for each in op.regions
            ]
        elif op and (structure := structure_of(op)) and len(structure.outputs) == len(op.results):
            pending.append((structure.outputs[value.index], origin))
        else:
            return False
    return False


@pattern(DimOp)
def dim_of_carried_tensor(op: DimOp, rewriter: Rewriter) -> Outcome:
    """dim(iter_arg or loop result) -> dim(init), if the loop keeps the shape."""
    source = op.source
    loop = source.owner
    if isinstance(loop, ForallOp):
        init: Value = loop.outputs[source.index - (0 if source.op else loop.rank)]
    elif isinstance(loop, CountingLoop):
        index = source.index - (0 if source.op else 1)
        if not _keeps_shape(loop, index):
            return Miss("the loop may change the shape")
        init = loop.initial_values[index]
    else:
        return Miss("the tensor is not carried by a loop")
    if op.axis is not None:
        traced_by(rewriter)[source, op.axis] = init, op.axis
    rewriter.update(op, source=init)
    return DONE


def _inserts_into(op: ForallOp, shared: Value) -> list[ParallelInsertSliceOp]:
    return [each for each in op.in_parallel.find(ParallelInsertSliceOp) if each.dest is shared]


def _slices_fit(op: ForallOp, index: int) -> bool:
    """Whether MLIR would accept each insertion into the output, with its sizes made static."""
    shape, inserts = uncast(op.outputs[index]).type.shape, _inserts_into(op, op.iter_args[index])
    return not any(overrun(shape, *lists_of(insert)) for insert in inserts)


@pattern(ForOp, ForallOp)
def cast_of_initial_value(op: ForOp | ForallOp, rewriter: Rewriter) -> Outcome:
    """loop(cast(x)) -> cast(loop(x)), if the cast forgets sizes that the loop keeps."""
    inits: Sequence[Value[Any]] = op.initial_values
    moved = [
        index
        for index, init in enumerate(inits)
        if uncast(init).type is not init.type
        and (_keeps_shape(op, index) if isinstance(op, ForOp) else _slices_fit(op, index))
    ]
    if not moved:
        return Miss("no initial value is a cast that can move past the loop")
    body, precise = op.body.entry, list(inits)
    end = body.terminator
    for index in moved:
        argument, precise[index] = op.iter_args[index], uncast(inits[index])
        readers = set(argument.users)
        loose = rewriter.at(body, body.first).insert(CastOp([argument], [argument.type])).dest
        rewriter.replace_uses(argument, loose, readers.__contains__)
        rewriter.set_type(argument, precise[index].type)
        if isinstance(op, ForOp):
            yielded = cast(rewriter.at(body, end), end.operands[index], argument.type)
            rewriter.set_operand(end, index, yielded)
        else:
            for insert in _inserts_into(op, loose):
                rewriter.update(insert, dest=argument)
    operands = [*op.operands[: len(op.operands) - len(inits)], *precise]
    twin = rebuilt(rewriter, op, operands, [each.type for each in precise])
    return [cast(rewriter, twin.results[old.index], old.type) for old in op.results]
