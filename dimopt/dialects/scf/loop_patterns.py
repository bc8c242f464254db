"""Simplifies counting loops: trip counts, carried values, and the shapes of carried tensors."""

from __future__ import annotations

from dimopt.dialects.scf.families import CountingLoop
from dimopt.dialects.scf.ops import ForallOp, ForOp, IfOp
from dimopt.dialects.scf.reshaping import (
    is_defined_outside,
    rebuilt,
)
from dimopt.dialects.tensor.dim_patterns import traced_by
from dimopt.dialects.tensor.ops import CastOp, DimOp, InsertOp, InsertSliceOp
from dimopt.ir import TensorType, Value, constant_int
from dimopt.ir.structure import structure_of
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter, pattern

# Each `tensor.dim` of a loop looks back through the body, so the look must be bounded.
_MOST_STEPS = 500


def _trip_count(op: ForOp) -> int | None:
    if op.lower_bound is op.upper_bound:
        return 0
    lower, upper, step = (
        op.step.type.unsigned(number) if op.unsigned_cmp and number else number
        for number in map(constant_int, op.operands[:3])
    )
    if lower is None or upper is None:
        return None
    if upper <= lower:
        return 0
    return None if step is None or step <= 0 else -((lower - upper) // step)


@pattern(ForOp)
def trivial_loop(op: ForOp, rewriter: Rewriter) -> Outcome:
    """A loop of no trips is its initial values, and a loop of one is its body."""
    trips = _trip_count(op)
    if trips is None:
        return Miss("the trip count is not known")
    if trips == 0:
        return op.init_args
    if trips == 1:
        return rewriter.inline(op.body_block, [op.lower_bound, *op.init_args])
    is_empty = op.body_block.first is op.body_block.last
    if is_empty and all(is_defined_outside(value, op) for value in op.yielded_values):
        return op.yielded_values
    return Miss("it runs {} times", trips)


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


def _before_cast(value: Value) -> Value | None:
    """The operand of the cast that gives `value`, if that cast only forgets sizes."""
    if isinstance(value.op, CastOp):
        source, result = value.op.source.type, value.type
        if isinstance(source, TensorType) and isinstance(result, TensorType):
            forgets = all(
                b is None or a == b for a, b in zip(source.shape, result.shape, strict=True)
            )
            if forgets and source is not result and source.encoding is result.encoding:
                return value.op.source
    return None


def _cast(rewriter: Rewriter, value: Value, like: Value) -> Value:
    return rewriter.insert(CastOp([value], [like.type])).dest


@pattern(ForOp)
def cast_of_initial_value(op: ForOp, rewriter: Rewriter) -> Outcome:
    """loop(cast(x)) -> cast(loop(x)), if the cast forgets sizes that the loop keeps."""
    inits = op.init_args
    sources = {
        index: source
        for index, init in enumerate(inits)
        if (source := _before_cast(init)) and _keeps_shape(op, index)
    }
    if not sources:
        return Miss("no initial value is a cast that can move past the loop")
    body = op.body.entry
    terminator = body.terminator
    for index, source in sources.items():
        argument = op.iter_args[index]
        readers = set(argument.users)
        loose = _cast(rewriter.at(body, body.first), argument, like=argument)
        rewriter.replace_uses(argument, loose, readers.__contains__)
        rewriter.set_type(argument, source.type)
        yielded = _cast(rewriter.at(body, terminator), terminator.operands[index], like=source)
        rewriter.set_operand(terminator, index, yielded)
    precise = [sources.get(index, init) for index, init in enumerate(inits)]
    twin = rebuilt(rewriter, op, [*op.operands[:3], *precise], [each.type for each in precise])
    return [
        _cast(rewriter, new, like=old) if old.index in sources else new
        for old, new in zip(op.results, twin.results, strict=True)
    ]
