"""Removes the outputs of a `linalg.generic` that nothing reads."""

from __future__ import annotations

from dimopt.dialects.linalg.build import generic, in_place_of
from dimopt.dialects.linalg.ops import GenericOp
from dimopt.ir import Block, Effect, Value, effects_of
from dimopt.rewrite import DONE, Miss, Outcome, Rewriter


def unused_outputs(op: GenericOp, rewriter: Rewriter) -> Outcome:
    """(max, argmax) -> max, if only the maximum is used. Exporters write a softmax with both."""
    kept = [result.index for result in op.results if result.users]
    if len(op.results) != len(op.outputs) or len(kept) in (0, len(op.results)):
        return Miss("all or none of its results are used")
    count, maps = op.input_count, op.indexing_maps
    operands = [*range(count), *(count + number for number in kept)]
    if {loop for n in operands for loop in maps[n].bare_dims} - {None} != {
        *range(maps[0].dim_count)
    }:
        return Miss("only an unused output gives the extent of a loop")
    original = op.region.entry
    needed = {original.terminator.operands[number] for number in kept}
    live = []
    for each in reversed(original.ops[:-1]):
        if not needed.isdisjoint(each.results) or Effect.WRITE in effects_of(each):
            live.append(each)
            needed.update(value for inner in each.walk() for value in inner.operands)
    if any(each in needed for each in original.arguments if each.index not in operands):
        return Miss("a used result depends on an unused one")

    def body(block: Block) -> list[Value]:
        arguments = [original.arguments[n] for n in operands]
        mapping: dict[Value, Value] = dict(zip(arguments, block.arguments, strict=True))
        for each in reversed(live):
            block.insert(each.clone(mapping))
        yielded = [original.terminator.operands[number] for number in kept]
        return [mapping.get(value, value) for value in yielded]

    outputs: list[Value] = [op.outputs[number] for number in kept]
    twin = generic(op.inputs, outputs, [maps[n] for n in operands], body, op.iterators())
    rewriter.insert(in_place_of(op, twin))
    for number, result in zip(kept, twin.results, strict=True):
        rewriter.replace_uses(op.results[number], result)
    rewriter.erase(op)
    return DONE
