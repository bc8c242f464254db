"""The `print-dim-facts` pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dimopt.analysis.facts import Facts
from dimopt.analysis.lattice import ANY_SIZE
from dimopt.ir import ArrayAttr, FunctionLike, Operation, ShapedType, StringAttr, Value
from dimopt.passes.base import Context, FunctionPass

_KEY = "dimopt.facts"


class PrintDimFacts(FunctionPass):
    """Annotates each dynamic axis with its range and divisor, and changes nothing else.

    An op that defines a tensor or a memref with a `?` gets the attribute `dimopt.facts`, which says
    what holds where the value is defined; for a function's argument, also what holds later, after
    an assertion. `--explain` adds the line that each divisor came from.

    ```mlir
    func.func @main(%n: index) -> tensor<?x4xf32> {
      %rows = util.assume.int %n<umin = 16, umax = 4080, udiv = 32> : index
      %empty = tensor.empty(%rows) : tensor<?x4xf32>
      return %empty : tensor<?x4xf32>
    }
    ```
    """

    def run(self, targets: Sequence[FunctionLike], context: Context) -> None:
        facts = Facts.around(targets)
        for function in targets:
            for op in function.walk():
                notes = [
                    _describe(facts, context, op, label, value, axis)
                    for label, value in _definitions(op)
                    if isinstance(value.type, ShapedType)
                    for axis in value.type.dynamic_axes
                ]
                if notes:
                    op.attributes[_KEY] = ArrayAttr(map(StringAttr, notes))


def _definitions(op: Operation) -> Iterator[tuple[str, Value]]:
    for result in op.results:
        yield f"result {result.index} " if len(op.results) > 1 else "", result
    blocks = [block for region in op.regions for block in region.blocks]
    for number, block in enumerate(blocks):
        for argument in block.arguments:
            yield f"{f'block {number} ' if number else ''}argument {argument.index} ", argument


def _describe(
    facts: Facts, context: Context, op: Operation, label: str, value: Value, axis: int
) -> str:
    size = facts.axis(value, axis)
    note = f"{label}axis {axis}: {'unknown' if size == ANY_SIZE else size}"
    place = value.op or value.block.first or op
    if isinstance(op, FunctionLike) and facts.at(value.block.terminator, value, axis) != size:
        place = value.block.terminator
        size = facts.at(place, value, axis)
        note += f", and later {size}"
    if context.explains:
        origin = facts.origin(place, value, axis)
        context.explain(
            op.location,
            f"{note} (from line {origin.line})" if origin else note,
            axis=axis,
            min=size.smin,
            max=size.smax,
            divisor=size.divisor,
            origin=str(origin) if origin else None,
        )
    return note
