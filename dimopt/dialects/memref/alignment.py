"""The `alignment` attribute, which allocations, globals and accesses share."""

from __future__ import annotations

from dimopt.ir import I64, Attribute, IntegerAttr
from dimopt.syntax.kinds import Integer


class _Alignment(Integer):
    def __init__(self) -> None:
        super().__init__(I64)
        self.description += " whose value is a power of two > 0"

    def accepts(self, attribute: Attribute) -> bool:
        if not (isinstance(attribute, IntegerAttr) and super().accepts(attribute)):
            return False
        return attribute.value > 0 and attribute.value.bit_count() == 1


ALIGNMENT = _Alignment()
ALIGNMENT_CLAUSE = "@mlir24 (`alignment` `=` $alignment^)?"
