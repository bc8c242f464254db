"""Data tiling: a contraction works on operands that are packed into tiles of rows.

    C[m, n] += A[m, k] * B[k, n]

becomes, with m = 8 * M + i and n = 8 * N + j, the `linalg.mmt4d`

    C[M, N, i, j] += A[M, k, i] * B[N, k, j]

Its innermost loops are static whatever m is, and read memory in order. The sum over k keeps its
order and gets no extra terms. A weight is packed once, when it is compiled. A `B` that would have
to be packed in every call is read in place if its rows are contiguous:

    C[M, n, i] += B[n, k] * A[M, k, i]
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from math import inf, prod
from operator import mul
from typing import NamedTuple

from dimopt.dialects.affine import build as affine
from dimopt.dialects.linalg.build import generic, named
from dimopt.dialects.linalg.ops import FillOp, LinalgOp, NamedOp, PackOp, UnPackOp
from dimopt.dialects.linalg.payloads import copy_structure, fill_value
from dimopt.dialects.linalg.products import is_contraction
from dimopt.dialects.tensor import build as tensor
from dimopt.dialects.tensor.sized import shape_of
from dimopt.ir import (
    F32,
    AffineMap,
    Block,
    IteratorType,
    Operation,
    OpFoldResult,
    TensorType,
    Value,
)
from dimopt.ir.affine import Dim
from dimopt.ir.registry import op_class
from dimopt.ir.structure import Structure, structure_of
from dimopt.rewrite import Builder, Rewriter
from dimopt.transforms.weights import Weights

TILE = 8
"""An 8x8 tile of f32 fills half of the vector registers of AVX2 or of NEON."""

LEAST_SIDE = 128
"""Packing copies each element of the operands and the result, which fewer uses do not repay."""

Groups = tuple[tuple[int, ...], ...]


class Operand(NamedTuple):
    """A tensor, and the contraction's loop that indexes each of its axes."""

    value: Value
    loops: tuple[int, ...]

    def axes(self, *groups: Sequence[int]) -> Groups:
        """The axes of each group of loops, leaving out groups that have none."""
        return tuple(tuple(map(self.loops.index, loops)) for loops in groups if loops)


class Matmul(NamedTuple):
    """A contraction's loops by their roles. The last row and column loops are cut into tiles."""

    lhs: Operand
    rhs: Operand
    init: Operand
    batch: list[int]
    rows: list[int]
    columns: list[int]
    summed: list[int]
    shortest_side: float
    """How often a packed element is used, at least. A dynamic extent counts as infinite."""


def _contractions(root: Operation) -> list[Structure]:
    return [
        nest for op in root.find(LinalgOp) if (nest := structure_of(op)) and is_contraction(nest)
    ]


def has_packable(root: Operation) -> bool:
    matmuls = map(_Packer(TILE).as_matmul, _contractions(root))
    return any(isinstance(each, Matmul) and each.shortest_side >= LEAST_SIDE for each in matmuls)


def pack_contractions(root: Operation, tile: int, least_side: int) -> dict[Operation, str]:
    """Gives each contraction that it found, with the reason if it was left as it is."""
    packer = _Packer(tile)
    nests = _contractions(root)
    reasons: dict[Operation, str] = {}
    feeders: set[Operation] = set()
    for nest in reversed(nests):
        matmul = packer.as_matmul(nest)
        reasons[nest.op] = matmul if isinstance(matmul, str) else ""
        if isinstance(matmul, str):
            continue
        # IREE would fuse a pack into the contraction that feeds it, and slow that down severalfold.
        if matmul.shortest_side >= least_side or nest.op in feeders:
            feeders.update(_feeders(matmul.lhs.value), _feeders(matmul.rhs.value))
        else:
            reasons[nest.op] = f"one of its sides is only {matmul.shortest_side} long"
    for op in [nest.op for nest in nests if not reasons[nest.op]]:
        packer.pack(op)
    return {nest.op: reasons[nest.op] for nest in nests}


class _Packer:
    """Packs each operand once for all the contractions that can share it."""

    def __init__(self, tile: int) -> None:
        self.tile = tile
        self._weights = Weights()
        self._packed: dict[tuple[Block, Value, Groups], Value] = {}

    def pack(self, op: Operation) -> None:
        structure = structure_of(op)
        assert structure
        matmul = self.as_matmul(structure)
        assert isinstance(matmul, Matmul)
        lhs, rhs, init, batch, rows, columns, summed, _ = matmul
        b, rhs_axes = Rewriter.before(op), rhs.axes(batch, columns, summed)
        is_in_place = rhs.value not in self._weights and _is_in_order(rhs_axes)
        tiles = {
            init.loops.index(each[-1]): self.tile for each in (rows, columns)[: 2 - is_in_place]
        }
        layout = _Layout(init.axes(batch, rows, columns), tiles)
        sizes = tensor.sizes(b, init.value)
        packed_sizes = layout.packed_sizes(b, sizes)
        if filler := fill_value(init.value):
            merged = [_product(b, [packed_sizes[a] for a in axes]) for axes in layout.merging]
            start = b.insert(named(FillOp, [filler], tensor.empty(b, merged, F32))).results[0]
        else:
            start = layout.pack(b, init.value)
        left = self._input(b, lhs.value, lhs.axes(batch, rows, summed), has_unit=not is_in_place)
        product: LinalgOp
        if is_in_place:
            is_flat = all(len(axes) == 1 for axes in rhs_axes)
            right = rhs.value if is_flat else tensor.collapse_shape(b, rhs.value, rhs_axes)
            product = _with_rows_in_place(structure, right, left, start)
        else:
            kind = op_class("linalg.batch_mmt4d" if batch else "linalg.mmt4d")
            assert issubclass(kind, NamedOp)
            product = named(kind, [left, self._input(b, rhs.value, rhs_axes, has_unit=True)], start)
        result = layout.unpack(b, b.insert(product).results[0], packed_sizes, sizes)
        b.replace(op, [tensor.cast(b, result, op.results[0].type)])

    def as_matmul(self, structure: Structure) -> Matmul | str:
        types = structure.op.operand_types
        if not all(
            isinstance(t, TensorType) and t.element is F32 and not t.encoding for t in types
        ):
            return "its operands are not all plain tensors of f32"
        if not all(map_.is_projected_permutation for map_ in structure.maps):
            return "it reads windows of an operand"
        lhs, rhs, init = (
            Operand(value, tuple(loop for loop in map_.bare_dims if loop is not None))
            for value, map_ in zip(structure.op.operands, structure.maps, strict=True)
        )
        extents = [
            inf if (n := structure.static_extent(loop)) is None else n
            for loop in range(len(structure.loops))
        ]
        matmul = self._roles(_before_copies(lhs), _before_copies(rhs), init, extents)
        matmul = matmul or self._roles(lhs, rhs, init, extents)
        return matmul or f"it has no two matrices with at least {self.tile} rows and columns"

    def _roles(
        self, lhs: Operand, rhs: Operand, init: Operand, extents: list[float]
    ) -> Matmul | None:
        if lhs.value in self._weights:
            lhs, rhs = rhs, lhs

        def only_in(own: Operand, other: Operand) -> list[int]:
            loops = [loop for loop in own.loops if loop in init.loops and loop not in other.loops]
            return sorted(loops, key=lambda loop: extents[loop] >= self.tile)

        rows, columns = only_in(lhs, rhs), only_in(rhs, lhs)
        batch = [loop for loop in rhs.loops if loop in lhs.loops and loop in init.loops]
        summed = [
            loop
            for loop in range(len(extents))
            if loop in lhs.loops and loop in rhs.loops and loop not in init.loops
        ]
        has_all = sum(map(len, (batch, rows, columns, summed))) == len(extents)
        if not (has_all and rows and columns and summed):
            return None
        if min(extents[rows[-1]], extents[columns[-1]]) < self.tile:
            return None
        side = min(prod(extents[loop] for loop in loops) for loops in (columns, summed))
        return Matmul(lhs, rhs, init, batch, rows, columns, summed, side)

    def _input(self, b: Builder, value: Value, axes: Groups, has_unit: bool) -> Value:
        """`[batch, rows, summed]` with its rows in tiles. `mmt4d` tiles the sum too, by 1."""
        if value in self._weights:  # It is packed where it is defined, for all branches.
            b = Builder.after_definition(value)
        tiles = {axes[-2][-1]: self.tile} | ({axes[-1][-1]: 1} if has_unit else {})
        key = b.block, value, (*axes, (*tiles,))
        if key not in self._packed:
            self._packed[key] = _Layout(axes, tiles).pack(b, value)
        return self._packed[key]


def _before_copies(operand: Operand) -> Operand:
    """Looks through transposes and broadcasts, which packing does anyway or does not need."""
    while copy := copy_structure(operand.value):
        source, written = copy.inputs[0], copy.maps[1].bare_dims
        if not isinstance(source.type, TensorType) or source.type.encoding:
            break
        loops = [operand.loops[written.index(loop)] for loop in copy.maps[0].bare_dims]
        operand = Operand(source, tuple(loops))
    return operand


def _feeders(value: Value) -> Iterator[Operation]:
    """The contractions from which only elementwise ops lead to `value`, and to nothing else."""
    pending = [value]
    while pending:
        value = pending.pop()
        structure = structure_of(value.op) if value.op and value.has_one_use else None
        if structure and is_contraction(structure):
            yield structure.op
        elif structure and all(loop is IteratorType.PARALLEL for loop in structure.loops):
            pending += structure.inputs


def _is_in_order(groups: Groups) -> bool:
    axes = [axis for group in groups for axis in group]
    return axes == sorted(axes)


def _with_rows_in_place(original: Structure, rows: Value, tiles: Value, start: Value) -> LinalgOp:
    """C[b, M, n, i] += B[b, n, k] * A[b, M, k, i]"""
    count = len(shape_of(start.type)) + 1
    *batch, outer, column, inner, summed = range(count)
    loops = [column, summed], [outer, summed, inner], [outer, column, inner]
    maps = [AffineMap.of_dims(count, batch + own) for own in loops]
    body = original.body()
    assert body

    def same_body(block: Block) -> list[Value]:
        mapping: dict[Value, Value] = dict(zip(body.arguments, block.arguments, strict=True))
        for op in body.ops[:-1]:
            block.insert(op.clone(mapping))
        return [mapping[body.terminator.operands[0]]]

    return generic([rows, tiles], [start], maps, same_body)


def _product(b: Builder, sizes: Sequence[OpFoldResult]) -> OpFoldResult:
    product = affine.apply(b, reduce(mul, map(Dim, range(len(sizes)))), sizes)
    return product if all(isinstance(size, int) for size in sizes) else b.index(product)


class _Layout:
    """Axes in groups that each become one axis, followed by the tiles that some are cut into."""

    def __init__(self, groups: Groups, tiles: dict[int, int]) -> None:
        self.order, self.tiles = [axis for group in groups for axis in group], tiles
        ends = [*accumulate([*map(len, groups), *[1] * len(tiles)], initial=0)]
        self.merging = [[*range(start, end)] for start, end in pairwise(ends)]
        self.merges = len(self.merging) < ends[-1]
        self.fields = {
            "outer_dims_perm": () if _is_in_order(groups) else self.order,
            "inner_dims_pos": [*tiles],
            "static_inner_tiles": [*tiles.values()],
        }

    def packed_sizes(self, b: Builder, sizes: Sequence[OpFoldResult]) -> list[OpFoldResult]:
        counts = []
        for axis in self.order:
            count = affine.apply(b, Dim(0).ceildiv(self.tiles.get(axis, 1)), [sizes[axis]])
            counts.append(count if isinstance(sizes[axis], int) else b.index(count))
        return [*counts, *self.tiles.values()]

    def pack(self, b: Builder, value: Value) -> Value:
        shape = shape_of(value.type)
        is_partial = any(tile > 1 and (shape[a] or 1) % tile for a, tile in self.tiles.items())
        dest = tensor.empty(b, self.packed_sizes(b, tensor.sizes(b, value)), F32)
        padding = b.constant(0, F32) if is_partial else None
        op = PackOp.create(
            source=value, dest=dest, padding_value=padding, result=dest.type, **self.fields
        )
        packed = b.insert(op).results[0]
        return tensor.collapse_shape(b, packed, self.merging) if self.merges else packed

    def unpack(
        self,
        b: Builder,
        value: Value,
        packed_sizes: Sequence[OpFoldResult],
        sizes: Sequence[OpFoldResult],
    ) -> Value:
        if self.merges:
            value = tensor.expand_shape(b, value, self.merging, packed_sizes)
        dest = tensor.empty(b, sizes, F32)
        op = UnPackOp.create(source=value, dest=dest, result=dest.type, **self.fields)
        return b.insert(op).results[0]
