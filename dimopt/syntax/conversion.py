"""Moves a module to another era's syntax."""

from __future__ import annotations

from dimopt.ir.diagnostics import DimoptError
from dimopt.ir.eras import UNTIL_MLIR19, Era
from dimopt.ir.interfaces import CONVERT
from dimopt.ir.operation import Operation, style_of


def convert_to_era(root: Operation, era: Era) -> None:
    """Rewrites the ops that `era` says another way, and has all the rest printed in its spelling.

    Raises a `DimoptError` at the first op that it cannot say at all.
    """
    style = style_of(root)
    if style.ambiguous and era & UNTIL_MLIR19:
        raise DimoptError(
            style.ambiguous,
            "this op's generic form means one thing in mlir19 and another in mlir22, and the file "
            "does not show which wrote it; print it without --mlir-print-op-generic",
        )
    style.forced = era
    for op in _inner_first(root):  # A conversion may copy its op's body.
        if (op.parent or op is root) and (convert := CONVERT.of(op)):
            convert(op, era)
    for op in root.walk():
        if not era & op.known_in:
            raise op.error(f"cannot be written in {era.label}: only {op.known_in.label} can say it")
        for key in op.attributes:
            field = op.schema.attributes.get(key)
            if field and not era & field.known_in:
                raise op.error(f"cannot be written in {era.label}, which has no '{key}' for it")


def _inner_first(holder: Operation) -> list[Operation]:
    nested = [op for region in holder.regions for block in region.blocks for op in block.ops]
    return [*(each for op in nested for each in _inner_first(op)), holder]
