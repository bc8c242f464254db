"""Moves a producer into an existing loop, or any other op whose regions use it."""

from __future__ import annotations

from typing import NamedTuple

from dimopt.dialects.scf.ops import ForallOp, ForOp, InParallelOp
from dimopt.dialects.scf.rebuilding import rebuilt
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.ops import ExtractSliceOp, InsertSliceLike
from dimopt.dialects.tensor.size_builder import ANY_SIZE, ZERO
from dimopt.dialects.tensor.slices import SliceOp
from dimopt.dialects.tensor.tileable import Span
from dimopt.ir import Operation, Value, effects_of, is_dead, shape_of_mixed
from dimopt.ir.dominance import ancestor_in
from dimopt.ir.structure import structure_of
from dimopt.ir.traits import NO_EFFECT
from dimopt.rewrite import Listener, Rewriter
from dimopt.transforms.tiling.partition import has_unit_strides, is_partition
from dimopt.transforms.tiling.slices import Slicer
from dimopt.transforms.tiling.structured import is_tileable, nest_of

Loop = ForOp | ForallOp


class _Site(NamedTuple):
    """A slice of one of the producer's results, which a tile of the producer can replace."""

    slice: ExtractSliceOp
    result: Value


class ProducerFusion:
    """Fuses producers into `container`, which is replaced whenever it gains a result."""

    def __init__(self, container: Operation, listener: Listener) -> None:
        self.container = container
        self.listener = listener
        self.fused: list[Operation] = []
        """The tiles and copies that have been put inside it."""

    def is_user_of(self, producer: Operation) -> bool:
        return any(map(self.container.contains, _users(producer)))

    def reason_against(self, producer: Operation) -> str | None:
        if self.container.contains(producer):
            return "it is inside the containing op already"
        if effects_of(producer) is not NO_EFFECT:
            return "it may have side effects, which must not move or be repeated"
        if producer.parents:
            return "it has no meaning inside another op"
        if not (self._inner_users(producer) or self._sites_through_outputs(producer)):
            return "the containing op only starts from it, and takes no slice that it can compute"
        return None

    def fuse(self, producer: Operation) -> None:
        """Computes each slice that is used inside. Any other user gets a copy of the whole op."""
        for result in producer.results:
            self._move_initializer(result)
        for site in self._sites_through_outputs(producer):
            self._replace_slice(site)
        sites = [site for result in producer.results for site in _sites_of(result, result)]
        computable: dict[Operation, _Site] = {s.slice: s for s in sites if _can_compute(s)}
        for user in self._inner_users(producer):
            if user in computable:
                self._replace_slice(computable[user], may_yield=True)
            else:
                self._clone_for(user, producer)
        if is_dead(producer):
            Rewriter.before(producer, self.listener).erase(producer)

    def _inner_users(self, producer: Operation) -> list[Operation]:
        users = _users(producer)
        return [op for op in self.container.walk()[1:] if op in users]

    def _sites_through_outputs(self, producer: Operation) -> list[_Site]:
        """The slices of a loop's outputs that are sure to still hold the producer's values."""
        loop, sites = self.container, []
        if isinstance(loop, Loop):
            for init, argument in zip(loop.initial_values, loop.iter_args, strict=True):
                # A thread that read what another writes would be a race.
                is_intact = isinstance(loop, ForallOp) or _updates_each_tile_once(loop, argument)
                if init.op is producer and is_intact:
                    sites += _sites_of(argument, init)
        return [*filter(_can_compute, sites)]

    def _move_initializer(self, result: Value) -> None:
        """Makes a loop that starts from `result` initialize each tile itself, if that covers it."""
        loop, structure = self.container, structure_of(result.owner)
        if not isinstance(loop, Loop) or structure is None or len(structure.outputs) > 1:
            return
        for index, argument in enumerate(loop.iter_args):
            sites = _sites_of(argument, result) if loop.initial_values[index] is result else []
            if sites and all(map(_can_compute, sites)) and _updates_each_tile_once(loop, argument):
                for site in sites:
                    self._replace_slice(site, onto=argument)
                position = len(loop.operands) - len(loop.results) + index
                rewriter = Rewriter.before(loop, self.listener)
                rewriter.set_operand(loop, position, structure.outputs[0])

    def _replace_slice(
        self, site: _Site, onto: Value | None = None, may_yield: bool = False
    ) -> None:
        op, result = site
        rewriter, slicer = Rewriter.before(op, self.listener), Slicer(op, slices_whole=True)
        nest = nest_of(result.owner, slicer)
        spans = nest.spans_for_result(result.index, _place_of(site, slicer))
        assert spans is not None
        tile = nest.tile(rewriter, spans, [onto] if onto else None)
        self.fused.append(tile.op)
        part, sizes = tile.values[result.index], op.mixed_sizes
        part = tensor.cast(rewriter, part, op.result.type.with_shape(shape_of_mixed(sizes)))
        if may_yield:
            self._yield_for_later_users(site, part)
        if len(op.kept_axes) < len(sizes):
            zeros, ones = [0] * len(sizes), [1] * len(sizes)
            part = tensor.extract_slice(rewriter, part, zeros, sizes, ones, op.kept_axes)
        rewriter.replace(op, [tensor.cast(rewriter, part, op.result.type)])

    def _yield_for_later_users(self, site: _Site, part: Value) -> None:
        """Gives the ops after the loop the producer's result from its tiles, if they cover it."""
        (op, result), loop, structure = site, self.container, structure_of(site.result.owner)
        later = {user for user in result.users if _comes_after(user, loop)}
        if not (later and structure and isinstance(loop, Loop) and op.parent_op is loop):
            return
        if not is_partition(loop, op, result):
            return
        rewriter, init = Rewriter.before(loop, self.listener), structure.outputs[result.index]
        twin = rebuilt(rewriter, loop, [*loop.operands, init], [*loop.result_types, init.type])
        body = twin.regions[0].entry
        inside, argument = rewriter.at(body, end := body.terminator), body.add_argument(init.type)
        bounds = (op.mixed_offsets, op.mixed_sizes, op.mixed_strides)
        if isinstance(twin, ForallOp):
            tensor.parallel_insert_slice(inside, part, argument, *bounds)
        else:
            inserted = tensor.insert_slice(inside, part, argument, *bounds)
            inside.set_operands(end, [*end.operands, inserted])
        rewriter.replace(loop, twin.results[:-1])
        rewriter.replace_uses(result, twin.results[-1], later.__contains__)
        self.container = twin

    def _clone_for(self, user: Operation, producer: Operation) -> None:
        holder = user.parent_op
        anchor = holder if isinstance(holder, InParallelOp) else user
        rewriter = Rewriter.before(anchor, self.listener)
        self.fused.append(copy := rewriter.clone(producer))
        for old, new in zip(producer.results, copy.results, strict=True):
            rewriter.replace_uses(old, new, lambda op: op is user)


def _users(op: Operation) -> set[Operation]:
    return {user for result in op.results for user in result.users}


def _comes_after(user: Operation, loop: Operation) -> bool:
    sibling = ancestor_in(loop.block.parent, user)
    return sibling is not None and sibling.parent is loop.parent and loop.is_before(sibling)


def _sites_of(holder: Value, result: Value) -> list[_Site]:
    """The slices of `holder`, which has the elements of `result`."""
    slices = [user for user in holder.users if isinstance(user, ExtractSliceOp)]
    return [_Site(op, result) for op in slices if op.source is holder]


def _place_of(site: _Site, slicer: Slicer) -> list[Span]:
    sizes, place = slicer.sizes, []
    for axis, extent in enumerate(sizes.shape_of(site.result)):
        offset = sizes.of(site.slice.mixed_offsets[axis])
        size = sizes.assume(sizes.of(site.slice.mixed_sizes[axis]), ANY_SIZE)
        place.append(Span(offset, size, is_whole=offset is ZERO and size is extent))
    return place


def _can_compute(site: _Site) -> bool:
    producer, slicer = site.result.owner, Slicer(site.slice)
    if not (is_tileable(producer) and has_unit_strides(site.slice)):
        return False
    place = _place_of(site, slicer)
    return nest_of(producer, slicer).spans_for_result(site.result.index, place) is not None


def _updates_each_tile_once(loop: Loop, argument: Value) -> bool:
    """Whether each iteration reads and writes only its own tile of a partition of this output."""
    index = loop.iter_args.index(argument)
    users = [user for user in argument.users if isinstance(user, SliceOp)]
    writes = [user for user in users if isinstance(user, InsertSliceLike)]
    if len(users) < len(argument.users) or len(writes) != 1 or writes[0].source is argument:
        return False
    write = writes[0]
    if isinstance(loop, ForOp):
        yielded = loop.yielded_values[index]
        is_passed_on = yielded.op is write and yielded.has_one_use
    else:
        is_passed_on = write.parent_op is loop.in_parallel
    same_tile = all(
        (user.mixed_offsets, user.mixed_sizes) == (write.mixed_offsets, write.mixed_sizes)
        for user in users
    )
    return is_passed_on and same_tile and is_partition(loop, write, loop.initial_values[index])
