"""The `print-dim-facts` pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dimopt.analysis.facts import Facts
from dimopt.analysis.lattice import ANY_SIZE, IntFacts
from dimopt.analysis.shapes import Shapes, Size, format_shape
from dimopt.analysis.shapes.names import ModuleShapes
from dimopt.ir import ArrayAttr, FunctionLike, Location, Operation, ShapedType, StringAttr, Value
from dimopt.passes.base import Context, FunctionPass
from dimopt.rewrite import Rewriter


class PrintDimFacts(FunctionPass):
    """Annotates each dynamic axis with its name, range and divisor, and changes nothing else.

    Each op that defines a tensor or a memref with a `?` gets two attributes. `dimopt.shapes` holds
    the [symbolic shape](shapes.md). `dimopt.facts` holds the range and divisor at the value's
    definition. For a function's argument, it also says what later assertions add. `--explain` lists
    each size once, with the line that its divisor comes from.

    ```mlir
    func.func @main(%n: index) -> tensor<?x4xf32> {
      %rows = util.assume.int %n<umin = 16, umax = 4080, udiv = 32> : index
      %empty = tensor.empty(%rows) : tensor<?x4xf32>
      return %empty : tensor<?x4xf32>
    }
    ```
    """

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        facts, names = Facts.around(targets), ModuleShapes(targets[0])
        for function in targets:
            shapes = names.around(function)
            assert shapes
            annotator = _Annotator(facts, shapes, context.explains)
            for op in function.walk():
                annotator.annotate(op)
            for size, sightings in annotator.sightings.items():
                for sighting in sightings:
                    _explain(context, size, sighting)


class _Sighting(NamedTuple):
    """An axis that has some size, and what is known of it there."""

    op: Operation
    subject: str
    note: str
    known: IntFacts
    axis: int
    origin: Location | None


class _Annotator:
    def __init__(self, facts: Facts, shapes: Shapes, explains: bool) -> None:
        self._facts = facts
        self._shapes = shapes
        self._explains = explains
        self.sightings: dict[Size, list[_Sighting]] = {}

    def annotate(self, op: Operation) -> None:
        notes, shapes = [], []
        for label, value in _definitions(op):
            if isinstance(value.type, ShapedType) and value.type.dynamic_axes:
                notes += [
                    self._describe(op, label, value, each) for each in value.type.dynamic_axes
                ]
                shapes.append(label + format_shape(self._shapes.shape(value)))
        for key, texts in (("dimopt.facts", notes), ("dimopt.shapes", shapes)):
            if texts:
                Rewriter.before(op).set_attribute(op, key, ArrayAttr(map(StringAttr, texts)))

    def _describe(self, op: Operation, label: str, value: Value, axis: int) -> str:
        facts = self._facts
        known = facts.axis(value, axis)
        note = "unknown" if known == ANY_SIZE else str(known)
        place = value.op or value.block.first or op
        if isinstance(op, FunctionLike) and facts.at(value.block.terminator, value, axis) != known:
            place = value.block.terminator
            known = facts.at(place, value, axis)
            note += f", and later {known}"
        if self._explains:
            subject = f"{label}axis {axis}"
            self._remember(
                _Sighting(op, subject, note, known, axis, facts.origin(place, value, axis)), value
            )
        return f"{label}axis {axis}: {note}"

    def _remember(self, new: _Sighting, value: Value) -> None:
        """Keeps it only if it says more of its size than the earlier ones do."""
        seen = self.sightings.setdefault(self._shapes.shape(value)[new.axis], [])
        if not any(old.known.meet(new.known) == old.known for old in seen):
            seen[:] = [*(old for old in seen if old.known.meet(new.known) != new.known), new]


def _explain(context: Context, size: Size, sighting: _Sighting) -> None:
    op, subject, note, known, axis, origin = sighting
    subject = f"{size} ({subject})" if size.constant is None else subject
    context.explain(
        op.location,
        f"{subject}: {note}" + (f" (from line {origin.line})" if origin else ""),
        size=str(size),
        axis=axis,
        min=known.smin,
        max=known.smax,
        divisor=known.divisor,
        origin=str(origin) if origin else None,
    )


def _definitions(op: Operation) -> Iterator[tuple[str, Value]]:
    for result in op.results:
        yield f"result {result.index} " if len(op.results) > 1 else "", result
    blocks = [block for region in op.regions for block in region.blocks]
    for number, block in enumerate(blocks):
        for argument in block.arguments:
            yield f"{f'block {number} ' if number else ''}argument {argument.index} ", argument
