"""The run of a function's ops that padding replaces, and what must hold when it begins."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from dimopt.analysis.poison import PoisonUses
from dimopt.analysis.progression import Progression
from dimopt.analysis.shapes import Place, Shapes, Size, mod
from dimopt.analysis.shapes.solver import MAX_ELEMENTS
from dimopt.analysis.shapes.wording import format_values
from dimopt.dialects.arith.build import all_of, compare
from dimopt.dialects.arith.casts import IndexCastOp, IndexCastUIOp
from dimopt.dialects.hal.abi import BufferViewDimOp
from dimopt.dialects.tensor import build as tensor
from dimopt.interfaces.padding import pass_through
from dimopt.ir import I1, INDEX, PADDING, AssertLike, Operation, ShapedType, Value
from dimopt.ir.poison import propagates_poison
from dimopt.rewrite import Builder
from dimopt.transforms.padding.padder import changes_type
from dimopt.transforms.runtime_checks import require
from dimopt.transforms.sizes import SymbolicSizeBuilder, fits_index


class Span:
    """From the first op that computes on a padded tensor to the last. Imports come before it."""

    def __init__(self, shapes: Shapes, names: Collection[str]) -> None:
        self.shapes = shapes
        self.block = shapes.function.code.entry
        asserted = [each.size for each in shapes.constraints if isinstance(each.op, AssertLike)]
        can_be_checked = all(map(fits_index, [*asserted, *shapes.inputs.values()]))
        ops = self.block.ops if names and can_be_checked and not shapes.conflict else []
        uses = PoisonUses()
        self.may_be_poison = {op for op in ops if propagates_poison(op) and not uses.first_use(op)}
        padded = [
            number
            for number, op in enumerate(ops)
            if any(changes_type(shapes, value, names) for value in op.operands + op.results)
            and PADDING.of(op) not in (None, pass_through)
        ]
        # Reading a size or an element of an argument is still part of the imports.
        computing = [
            n for n in padded if any(isinstance(t, ShapedType) for t in ops[n].result_types)
        ]
        self.ops = ops[computing[0] : padded[-1] + 1] if computing else []

    def live_out(self) -> list[Value]:
        """The results that later ops use."""
        inside = {each for op in self.ops for each in op.walk()}
        return [r for op in self.ops for r in op.results if not inside.issuperset(r.users)]

    def enter(self, b: Builder) -> dict[str, Value]:
        """Builds what a padded copy needs ahead of it, and gives a value for each dim."""
        head = [op for op in self.block.ops if op.is_before(self.ops[0])]
        # The latest value of a dim is taken, as it may carry an assumption for IREE.
        found = {
            size.name: result
            for op in head
            if op not in self.may_be_poison
            for result in op.results
            if result.type is INDEX and (size := self.shapes.size(result)) is not None
        }
        dims = {d.name: found.get(d.name) or self._read(b, d.places[0]) for d in self.shapes.dims}
        earlier = {each for op in head for each in op.walk()}
        checks = {
            op
            for function in self.shapes.functions
            for op in function.find(AssertLike)
            if op not in earlier and op.condition and self.shapes.size(op.condition) is not None
        }
        for condition, message in self._premises(b, checks) if checks else ():
            require(b, condition, message)
        return dims

    def _read(self, b: Builder, place: Place) -> Value:
        argument = self.block.arguments[place.argument]
        if place.axis is None:
            cast = IndexCastUIOp if argument.type is I1 else IndexCastOp  # In shapes, true is 1.
            return argument if argument.type is INDEX else b.value(cast([argument], [INDEX]))
        if isinstance(argument.type, ShapedType):
            return b.index(tensor.dim(b, argument, place.axis))
        return b.insert(BufferViewDimOp.create(buffer_view=argument, index=place.axis)).result

    def _premises(self, b: Builder, checks: Collection[Operation]) -> Iterator[tuple[Value, str]]:
        """What the symbolic shapes may have taken from assertions that are still to come.

        Padded sizes are computed from those shapes. If such an assertion is going to fail, they
        are wrong, and the padded ops could read out of bounds before it stops the program.
        """
        shapes = self.shapes
        sizes = SymbolicSizeBuilder(
            b, {dim.name: self._read(b, dim.places[0]) for dim in shapes.dims}
        )
        defining = {dim.places[0] for dim in shapes.dims}
        for place, size in shapes.inputs.items():
            if place not in defining:
                is_equal = compare(b, "eq", self._read(b, place), sizes.value(size))
                yield is_equal, f"{place} must have the size {size}"
        ranges = [
            (d.size, d.values) for d in shapes.dims if any(op in checks for _, op in d.causes)
        ]
        ranges += [(each.size, each.values) for each in shapes.constraints if each.op in checks]
        for size, values in ranges:
            yield _is_in(b, sizes, size, values), f"{size} must be {format_values(values)}"


def _is_in(b: Builder, sizes: SymbolicSizeBuilder, size: Size, values: Progression) -> Value:
    value = sizes.value(size)
    tests = [compare(b, "sge", value, max(values.low, -MAX_ELEMENTS))]
    if values.high < MAX_ELEMENTS:
        tests.append(compare(b, "sle", value, values.high))
    if values.step > 1:
        remainder = sizes.value(mod(size, values.step))
        tests.append(compare(b, "eq", remainder, values.low % values.step))
    return all_of(b, tests)
