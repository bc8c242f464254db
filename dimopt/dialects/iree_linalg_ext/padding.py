"""How attention, scan, sort and arg_compare are padded."""

from __future__ import annotations

from math import inf

from dimopt.dialects.iree_linalg_ext.base import YieldOp
from dimopt.dialects.iree_linalg_ext.ops import AttentionOp, IndexOp
from dimopt.dialects.iree_linalg_ext.ordered import ArgCompareOp, ScanOp, SortOp
from dimopt.dialects.iree_linalg_ext.ordered_structure import Ordered, OrderedStructure
from dimopt.dialects.iree_linalg_ext.structure import AttentionStructure
from dimopt.dialects.linalg.build import generic
from dimopt.dialects.tensor import build as tensor
from dimopt.interfaces.padded_nests import PaddedNest
from dimopt.interfaces.padding import Boundary, Padded, Padder, zero_of
from dimopt.ir import (
    I1,
    PADDING,
    AffineMap,
    FloatType,
    Region,
    Value,
    element_type,
    is_speculatable,
)
from dimopt.rewrite import Rewriter, constant_attribute


@PADDING.model(AttentionOp)
def attention(op: AttentionOp, padder: Padder) -> None:
    """Masks the keys of the tail. They and their values are zeroed too, as 0 * NaN is NaN."""
    structure, maps = AttentionStructure(op), [*op.indexing_maps]
    if flaw := op.flaw:
        raise Boundary(flaw)
    nest = PaddedNest(padder, structure, unread=[op.input_count])
    operands = [
        nest.masked_operand(number, zero_of(element_type(value.type)))
        for number, value in enumerate((op.query, op.key, op.value))
    ]
    operands += [nest.operand(number).value for number in range(3, len(maps))]
    if keys := [loop for loop in op.sequence_loops if loop in nest.reduced]:
        mask, loops = _mask_without(op, nest, keys)
        operands[4:-1], maps[4:-1] = [mask], [AffineMap.of_dims(op.loop_count, loops)]
    block = op.region.entry
    body = padder.copy_body(block, nest.layouts, IndexOp, dict(structure.index_reads()))
    score = body[block.terminator.operands[0]]
    if score is not body.block.arguments[0]:  # What it makes of a tail's score may be NaN.
        score = body.if_real(
            padder.b.at(body.block), keys, score, constant_attribute(0, score.type)
        )
    body.block.insert(YieldOp([score]))
    twin = AttentionOp(operands, [operands[-1].type], dict(op.attributes), [Region(body.block)])
    twin.update(indexing_maps=maps)
    twin.inherit(op)
    nest.define_results(twin)


def _mask_without(op: AttentionOp, nest: PaddedNest, keys: list[int]) -> tuple[Value, list[int]]:
    """A mask that also hides the tails of the loops `keys`, and the loop of each of its axes."""
    padder, b = nest.padder, nest.padder.b
    own = op.loops_of(4) if op.mask else []
    loops = own + [loop for loop in keys if loop not in own]
    element = op.mask.type.element if op.mask else I1
    if isinstance(element, FloatType) and element.format.specials != "ieee":
        raise Boundary(f"'{element}' has no infinity to mask the tail with")
    if loops == own:
        mask = nest.operand(4).value
    else:
        dest = tensor.empty(b, [padder.padded_size(nest.extents[loop]) for loop in loops], element)
        source = nest.operand(4).value if op.mask else b.constant(1, I1)
        maps = [AffineMap.of_dims(len(loops), range(n)) for n in (len(own), len(loops))]
        broadcast = generic([source], [dest], maps, lambda block: block.arguments[:1])
        mask = b.insert(broadcast).results[0]
    hidden = constant_attribute(-inf if isinstance(element, FloatType) else 0, element)
    form = Padded(mask, tuple(nest.layouts[loop] for loop in loops))
    return padder.masked(form, [loops.index(loop) for loop in keys], hidden).value, loops


@PADDING.model(ScanOp, SortOp, ArgCompareOp)
def along_one_axis(op: Ordered, padder: Padder) -> None:
    """A scan reaches the tail last, so only its final total is spoiled. The others mix it in."""
    nest = PaddedNest(padder, OrderedStructure(op))
    if not all(map(is_speculatable, op.region.entry.ops[:-1])):
        raise Boundary("its region might fail in a tail")
    if nest.reduced and not isinstance(op, ScanOp):
        raise Boundary("it would compare real elements with the tail")
    if nest.reduced and op.results[1].users:
        raise Boundary("its final total would include the tail")
    nest.put_tails_last()
    twin = op.with_operands(nest.operands())
    for inner in (each for top in twin.region.entry.ops for each in top.walk()):
        Rewriter.before(inner).set_operands(inner, [*map(padder.real, inner.operands)])
    nest.define_results(twin)
