"""The `strip-debuginfo` pass."""

from __future__ import annotations

from dimopt.ir import Location, Operation
from dimopt.ir.attributes import LocationAttr
from dimopt.passes.base import Context, Pass


class StripDebuginfo(Pass):
    """Makes every location print as `loc(unknown)` under `--mlir-print-debuginfo`.

    The diagnostics of later passes still point into the input file.

    ```mlir
    func.func @main(%x: f32 loc("model.py":3:9)) -> f32 {
      return %x : f32 loc("model.py":4:5)
    }
    ```
    """

    def run_on(self, op: Operation, context: Context) -> None:
        for each in op.walk():
            each.location = _stripped(each.location)
            for block in (block for region in each.regions for block in region.blocks):
                for argument in block.arguments:
                    argument.declared_at = _stripped(argument.location)


def _stripped(location: Location) -> Location:
    copy = Location(location.place, location.position)
    copy.written = LocationAttr("unknown")
    return copy
