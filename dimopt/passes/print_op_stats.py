"""The `print-op-stats` pass."""

from __future__ import annotations

import json
import sys
from collections import Counter

from dimopt.ir import Operation
from dimopt.passes.base import Context, Option, Pass, flag


class PrintOpStats(Pass):
    """Prints on stderr how many ops there are of each name, in upstream's layout."""

    json_ = Option(flag, False, "Print a JSON object.")

    def run_on(self, op: Operation, context: Context) -> None:
        counts = dict(sorted(Counter(each.name for each in op.walk()).items()))
        print(
            json.dumps(counts, indent=2, separators=(",", " : ")) if self.json_ else _table(counts),
            file=sys.stderr,
        )


def _table(counts: dict[str, int]) -> str:
    """The names are lined up on the dot after their dialect."""
    parts = [name.partition(".") for name in counts]
    left, right = (max(len(each[side]) for each in parts) for side in (0, 2))
    rows = [
        f"{dialect:>{left + 2}}{dot or ' '}{name:<{right}} , {count}"
        for (dialect, dot, name), count in zip(parts, counts.values(), strict=True)
    ]
    return "\n".join(["Operations encountered:", "-" * 23, *rows])
