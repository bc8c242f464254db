"""Carries out a plan, rebuilding each op in order over the blocked forms of its operands.

    %r = linalg.matmul ins(%a, %w) outs(%c : tensor<?x4xf32>)

becomes, if the rows are a multiple of 16,

    %b = linalg.generic ins(%a_blocked, %w) outs(%c_blocked : tensor<?x16x4xf32>)
    %r = tensor.collapse_shape %b [[0, 1], [2]]
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from dimopt.dialects.arith.families import Elementwise
from dimopt.dialects.arith.ops import AddIOp, MulIOp
from dimopt.dialects.flow.ops import DispatchRegionOp, TensorTieShapeOp
from dimopt.dialects.hal.interface import InterfaceBindingSubspanOp
from dimopt.dialects.iree_codegen.ops import LoadFromBufferOp, StoreToBufferOp
from dimopt.dialects.iree_tensor_ext.ops import DispatchTensorLoadOp
from dimopt.dialects.iree_tensor_ext.types import DispatchTensorType
from dimopt.dialects.linalg.ops import SoftmaxOp
from dimopt.dialects.scf.ops import ForallOp
from dimopt.dialects.tensor import ops as tensor
from dimopt.dialects.tensor.filled import PadOp
from dimopt.dialects.tensor.sized import shape_of
from dimopt.dialects.tensor.slices import SliceOp, slice_fields
from dimopt.ir import (
    INDEX,
    AffineMap,
    Block,
    Operation,
    Region,
    ShapedType,
    TensorType,
    Value,
    split_mixed,
)
from dimopt.ir.affine import AffineExpr, Dim
from dimopt.ir.dominance import reverse_postorder
from dimopt.ir.structure import Structure, structure_of
from dimopt.rewrite import Builder
from dimopt.transforms.blocking import lanes
from dimopt.transforms.blocking.along_axis import spell_out
from dimopt.transforms.blocking.plan import Plan
from dimopt.transforms.blocking.threads import ControlFlow, threads_of
from dimopt.transforms.blocking.views import Factors, Views, blocked_type, groups_of

Chosen = Mapping[object, int]
"""An op's factors by lane key."""


def _factors(chosen: Chosen, keys: Sequence[object]) -> Factors:
    return tuple([chosen.get(key, 1) for key in keys])


def _axis_factors(chosen: Chosen, value: Value) -> Factors:
    type_ = lanes.shaped_type(value)
    assert type_
    return _factors(chosen, range(type_.rank))


@lru_cache(maxsize=1024)
def _blocked_map(map_: AffineMap, factors: Factors) -> AffineMap:
    groups = groups_of(factors)
    renumbered = [Dim(group[0]) for group in groups]
    results: list[AffineExpr] = []
    for expr, dim in zip(map_.results, map_.bare_dims, strict=True):
        results += [expr.substitute(renumbered, ())] if dim is None else map(Dim, groups[dim])
    return AffineMap(sum(map(len, groups)), map_.symbol_count, results)


def _in_order(region: Region) -> Sequence[Block]:
    """The blocks that can run, each after those that define what it uses."""
    return reverse_postorder(region) if len(region.blocks) > 1 else region.blocks


def rebuild(function: Operation, plan: Plan) -> None:
    rebuilder = _Rebuilder(plan)
    rebuilder.visit_inside(function)
    rebuilder.views.erase_unused()


class _Rebuilder:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.views = Views()

    def visit_inside(self, holder: Operation) -> None:
        blocks = [block for region in holder.regions for block in _in_order(region)]
        for op in [op for block in blocks for op in block.ops]:
            chosen = self.plan.factors.get(op)
            if chosen and isinstance(op, ControlFlow):
                self._control_flow(op, chosen)
                continue
            if op.regions:
                self.visit_inside(op)
            if chosen:
                self._rebuild(Builder.before(op, self.views), op, chosen)
            elif (
                isinstance(op, tensor.DimOp)
                and op.source in self.views.blocked
                and op.axis is not None
            ):
                b = Builder.before(op, self.views)
                op.result.replace_uses(b.index(self.views.size(b, op.source, op.axis)))
                op.erase()

    def _rebuild(self, b: Builder, op: Operation, chosen: Chosen) -> None:
        if op in self.plan.structures:
            self._computation(b, self.plan.structures[op], chosen)
        elif isinstance(op, InterfaceBindingSubspanOp):
            self._binding(b, op, _axis_factors(chosen, op.result))
        elif isinstance(op, SliceOp):
            self._slice(b, op, chosen)
        elif isinstance(op, tensor.ExpandShapeOp | tensor.CollapseShapeOp):
            self._reshape(b, op, chosen)
        else:
            self._aligned(b, op, _axis_factors(chosen, lanes.aligned_values(op)[0]))

    def _retype(self, value: Value, factors: Factors) -> None:
        """Blocks a result or an argument in place. Its users so far get the flat form."""
        if max(factors, default=1) > 1:
            assert isinstance(value.type, TensorType)
            value.type = blocked_type(value.type, factors)
            flat = self.views.flatten(Builder.after_definition(value, self.views), value, factors)
            value.replace_uses(flat, lambda user: user is not flat.op)

    def _computation(self, b: Builder, structure: Structure, chosen: Chosen) -> None:
        op, factors = structure.op, _factors(chosen, range(len(structure.loops)))
        groups = groups_of(factors)
        loops = [loop for loop, group in zip(structure.loops, groups, strict=True) for _ in group]
        operands = [
            self.views.view(b, operand, _factors(chosen, map_.bare_dims))
            for operand, map_ in zip(op.operands, structure.maps, strict=True)
        ]
        if isinstance(op, SoftmaxOp) and factors[op.dimension] > 1:
            sizes = [self.views.size(b, op.input, axis) for axis in range(len(factors))]
            twin = spell_out(b, op, operands, self.views.split(b, sizes, factors), loops)
        else:
            maps = [_blocked_map(map_, factors) for map_ in structure.maps]
            twin = b.insert(structure.expanded(operands, maps, loops))
        if structure.index_reads() and (finer := structure_of(twin)):
            for read, loop in finer.index_reads():
                self._counter(read, groups[loop], factors[loop])
        for old, new, dims in zip(
            op.results, twin.results, lanes.result_maps(structure), strict=True
        ):
            old.replace_uses(self.views.flatten(b, new, _factors(chosen, dims)))
        op.erase()

    def _counter(self, read: Operation, loops: Sequence[int], factor: int) -> None:
        """i -> outer * factor + inner"""
        b = Builder.before(read)
        parts = [b.clone(read) for _ in loops]
        for part, loop in zip(parts, loops, strict=True):
            part.update(dim=loop)
        counter = parts[0].results[0]
        if factor > 1:
            start = b.insert(
                MulIOp.create(lhs=counter, rhs=self.views.constant(b, factor), result=INDEX)
            )
            counter = b.insert(
                AddIOp.create(lhs=start.result, rhs=parts[1].results[0], result=INDEX)
            ).result
        read.results[0].replace_uses(counter)
        read.erase()

    def _dynamic_sizes(
        self, b: Builder, type_: ShapedType, sizes: Sequence[Value], factors: Factors
    ) -> list[Value]:
        return [
            b.index(self.views.quotient(b, size, factors[axis])) if factors[axis] > 1 else size
            for axis, size in zip(type_.dynamic_axes, sizes, strict=True)
        ]

    def _binding(self, b: Builder, op: InterfaceBindingSubspanOp, factors: Factors) -> None:
        type_ = op.result.type
        assert isinstance(type_, DispatchTensorType)
        op.update(dynamic_dims=self._dynamic_sizes(b, type_.tensor, op.dynamic_dims, factors))
        op.result.type = type_.with_tensor(blocked_type(type_.tensor, factors))

    def _take_operands(
        self, b: Builder, op: Operation, wanted: Mapping[int, Factors], always: bool
    ) -> bool:
        """Gives `op` blocked operands. If none is blocked yet, that would only move a reshape."""
        if not (always or any(self.views.has(op.operands[n], each) for n, each in wanted.items())):
            return False
        op.set_operands(
            [
                self.views.view(b, v, wanted[n]) if n in wanted else v
                for n, v in enumerate(op.operands)
            ]
        )
        return True

    def _slice(self, b: Builder, op: SliceOp, chosen: Chosen) -> None:
        whole, part = _factors(chosen, range(len(op.static_sizes))), _factors(chosen, op.kept_axes)
        if isinstance(op, lanes.BindingAccess):
            wanted = {} if isinstance(op, DispatchTensorLoadOp) else {0: part}
        else:
            wanted = {0: part, 1: whole} if isinstance(op, tensor.InsertSliceLike) else {0: whole}
        if not self._take_operands(b, op, wanted, always=isinstance(op, lanes.BindingAccess)):
            return
        strides = [
            n
            for stride, f in zip(op.mixed_strides, whole, strict=True)
            for n in ([1, 1] if f > 1 else [stride])
        ]
        offsets = self.views.split(b, op.mixed_offsets, whole, inner=0)
        fields = slice_fields(offsets, self.views.split(b, op.mixed_sizes, whole), strides)
        if isinstance(op, lanes.BindingAccess):
            assert isinstance(op.binding.op, InterfaceBindingSubspanOp)
            name = "source_dims" if isinstance(op, DispatchTensorLoadOp) else "target_dims"
            fields[name] = op.binding.op.dynamic_dims
        op.update(**fields)
        for result in op.results:
            self._retype(result, whole if isinstance(op, tensor.InsertSliceOp) else part)

    def _reshape(
        self, b: Builder, op: tensor.ExpandShapeOp | tensor.CollapseShapeOp, chosen: Chosen
    ) -> None:
        """The group `[1, ?, 1]` becomes the groups `[1, ?]` and `[N, 1]`."""
        fine = _factors(chosen, range(len(shape_of(lanes.reshape_values(op)[1].type))))
        coarse = tuple(max(fine[axis] for axis in group) for group in op.reassociation)
        is_expansion = isinstance(op, tensor.ExpandShapeOp)
        if not self._take_operands(b, op, {0: coarse if is_expansion else fine}, always=False):
            return
        places = groups_of(fine)
        reassociation: list[list[int]] = []
        for group in op.reassociation:
            reassociation.append([])
            for axis in group:
                reassociation[-1].append(places[axis][0])
                if fine[axis] > 1:
                    reassociation.append([places[axis][1]])
        fields: dict[str, Any] = {"reassociation": reassociation}
        if isinstance(op, tensor.ExpandShapeOp):
            sizes = self.views.split(b, op.mixed_output_shape, fine)
            fields["static_output_shape"], fields["output_shape"] = split_mixed(sizes)
        op.update(**fields)
        self._retype(op.result, fine if is_expansion else coarse)

    def _aligned(self, b: Builder, op: Operation, factors: Factors) -> None:
        wanted = {
            n: factors for n, each in enumerate(op.operands) if isinstance(each.type, ShapedType)
        }
        computes = isinstance(op, Elementwise) and lanes.is_computation(op)
        always = computes or isinstance(op, LoadFromBufferOp | StoreToBufferOp)
        if not self._take_operands(b, op, wanted, always):
            return
        if isinstance(op, tensor.ConcatOp):
            op.update(dim=groups_of(factors)[op.dim][0])
        elif isinstance(op, TensorTieShapeOp):
            op.update(dynamic_dims=self._dynamic_sizes(b, op.result.type, op.dynamic_dims, factors))
        elif isinstance(op, PadOp):
            static_low, low = split_mixed(self.views.split(b, op.mixed_low, factors, inner=0))
            static_high, high = split_mixed(self.views.split(b, op.mixed_high, factors, inner=0))
            op.update(low=low, high=high, static_low=static_low, static_high=static_high)
            while len(op.region.entry.arguments) < len(static_low):
                op.region.entry.add_argument(INDEX)
        for result in op.results:
            self._retype(result, factors)

    def _control_flow(self, op: ControlFlow, chosen: Chosen) -> None:
        carried = []
        for number, thread in enumerate(threads_of(op)):
            if isinstance(type_ := thread.values[0].type, TensorType):
                carried.append((thread, _factors(chosen, [(number, a) for a in range(type_.rank)])))
        if isinstance(op, DispatchRegionOp):
            b, sizes = Builder.before(op, self.views), []
            for result, (_, factors) in zip(op.outputs, carried, strict=True):
                sizes += self._dynamic_sizes(b, result.type, op.dims_of(result), factors)
            op.update(result_dims=sizes)
        for thread, factors in carried:
            for value in thread.values:
                self._retype(value, factors)
        for is_entry in (True, False):
            if not is_entry:
                self.visit_inside(op)
            for thread, factors in carried:
                for user, index in thread.feeds:
                    if (user is op) == is_entry:
                        b = Builder.before(user, self.views)
                        user.set_operand(index, self.views.view(b, user.operands[index], factors))
        if isinstance(op, ForallOp):
            self._parallel_writes(op)

    def _parallel_writes(self, op: ForallOp) -> None:
        """They must name the blocked argument itself, and no other op may stand among them."""
        b = Builder.before(op.in_parallel, self.views)
        for write in [*op.in_parallel.body.entry.ops]:
            if isinstance(write, tensor.InsertSliceLike) and write.dest in self.views.blocked:
                self._slice(b, write, dict(enumerate(self.views.blocked[write.dest][1])))
