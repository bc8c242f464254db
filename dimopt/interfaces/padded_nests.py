"""What the padding models of all loop nests share: one layout for each loop."""

from __future__ import annotations

from collections.abc import Collection

from dimopt.analysis.shapes import Size
from dimopt.interfaces.padding import Boundary, Layout, Layouts, Padded, Padder, is_product_of_dims
from dimopt.ir import Attribute, IteratorType, Operation, TensorType, Value
from dimopt.ir.structure import Structure


class PaddedNest:
    """A loop nest whose loops run over their tails too."""

    def __init__(self, padder: Padder, structure: Structure, unread: Collection[int] = ()) -> None:
        """`unread` are the numbers of the operands whose elements do not matter."""
        self.padder, self.structure, self.unread = padder, structure, unread
        if len(structure.op.results) != len(structure.outputs):
            raise Boundary("it works on memrefs")
        self.extents = [self._extent(axes) for axes in structure.axes_by_loop()]
        """The real extent of each loop."""
        self.layouts: Layouts = tuple(map(self._layout, range(len(self.extents))))
        self.growing = [loop for loop, size in enumerate(self.extents) if padder.grows(size)]
        self.reduced = [n for n in self.growing if not self._is_parallel(n)]
        """The loops that would bring a tail into real results."""

    def _is_parallel(self, loop: int) -> bool:
        """One that an output lacks writes an element many times, whatever its iterator type."""
        return self.structure.loops[loop] is IteratorType.PARALLEL and all(
            any(loop in expr.dims for expr in map_.results) for map_ in self.structure.result_maps
        )

    def put_tails_last(self) -> None:
        """Lays out each loop that is reduced with no tail between its real iterations."""
        self.layouts = tuple(
            self.padder.prefix(self.extents[loop]) if loop in self.reduced else layout
            for loop, layout in enumerate(self.layouts)
        )

    def _extent(self, axes: Collection[tuple[Value, int]]) -> Size:
        sizes = {self.padder.shape(value)[axis] for value, axis in axes}
        if len(sizes) != 1:
            raise Boundary("the sizes of one of its loops are not known to be equal")
        return sizes.pop()

    def _layout(self, loop: int) -> Layout | None:
        padder, structure, extent = self.padder, self.structure, self.extents[loop]
        found: Layout | None = None
        varies = any(read == loop for _, read in structure.index_reads())
        for number, (value, map_) in enumerate(
            zip(structure.op.operands, structure.maps, strict=True)
        ):
            for axis, expr in enumerate(map_.results):
                if loop not in expr.dims:
                    continue
                if map_.bare_dims[axis] is None:  # A window counts in real positions.
                    return padder.prefix(extent)
                if number not in self.unread:
                    found = found or padder.layouts(value)[axis]
                    varies = varies or padder.padded_form(value) is None
        # A tail that only repeats real iterations is harmless, provided that there are some.
        repeats = self._is_parallel(loop) and is_product_of_dims(extent)
        return found or (None if repeats and not varies else padder.prefix(extent))

    def operand(self, number: int) -> Padded:
        """An operand, laid out as its loops are."""
        padder, value = self.padder, self.structure.op.operands[number]
        if not isinstance(value.type, TensorType):
            return Padded(padder.real(value), ())
        loops = zip(self.structure.maps[number].bare_dims, padder.shape(value), strict=True)
        layouts = tuple(padder.prefix(size) if n is None else self.layouts[n] for n, size in loops)
        if number in self.unread:
            return Padded(padder.undefined(value), layouts)
        return padder.padded(value, layouts)

    def operands(self) -> list[Value]:
        return [self.operand(number).value for number in range(len(self.structure.maps))]

    def masked_operand(self, number: int, filler: Attribute) -> Value:
        """An operand with `filler` in the tails of the loops that are reduced."""
        loops = self.structure.maps[number].bare_dims
        axes = [axis for axis, loop in enumerate(loops) if loop in self.reduced]
        return self.padder.masked(self.operand(number), axes, filler).value

    def define_results(self, twin: Operation) -> None:
        """Inserts the padded op, whose results stand for those of the original."""
        self.padder.b.insert(twin)
        results = zip(self.structure.op.results, twin.results, strict=True)
        for (old, new), map_ in zip(results, self.structure.result_maps, strict=True):
            loops = zip(map_.bare_dims, self.padder.shape(old), strict=True)
            layouts = [
                self.padder.prefix(size) if n is None else self.layouts[n] for n, size in loops
            ]
            self.padder.define(old, Padded(new, tuple(layouts)))
