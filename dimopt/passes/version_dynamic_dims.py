"""The `version-dynamic-dims` pass."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.analysis.shapes import SizeRequest, parse_sizes
from dimopt.interfaces.padding import Boundary
from dimopt.ir import Operation, entry_function
from dimopt.passes.base import Context, EntryPass, Option, flag, integer_in, positive
from dimopt.passes.pad_dynamic_dims import explain_copies, why_unchanged
from dimopt.transforms.padding.function import prepare
from dimopt.transforms.padding.ladder import Ladder, Version
from dimopt.transforms.padding.rounding import Bucket
from dimopt.transforms.padding.versions import MOST_VERSIONS, add_versions

version_count = integer_in(0, MOST_VERSIONS, f"an integer from 0 to {MOST_VERSIONS}")


class VersionDynamicDims(EntryPass):
    """Gives a function static versions for a ladder of sizes, and chooses among them at run time.

    Each version takes a bucket of sizes, which it [pads](padding.md) to the largest. A general
    version takes all other sizes, so the signature and the results stay the same. The versions
    share their weights. See [versions](padding.md#versions).

    ```mlir
    // options: sizes=s0:49..64
    func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = math.exp %x : tensor<?xf32>
      return %y : tensor<?xf32>
    }
    ```
    """

    sizes = Option[SizeRequest](
        parse_sizes, {}, "The sizes that matter, as in `s0:1,s1:1..256` or `s0:16,32`."
    )
    max_versions = Option(version_count, 16, f"The most static versions, up to {MOST_VERSIONS}.")
    align = Option(positive, 8, "The static sizes of a long dim are multiples of this.")
    largest = Option(positive, 512, "Without `sizes`, the ladder ends here.")
    multiple = Option(
        positive, 1, "The general version pads the ladder's long dims to a multiple of this."
    )
    hostile_tail = Option(flag, False, "For tests: pad with NaN and huge integers instead of 0.")

    def run_on(self, op: Operation, context: Context) -> None:
        function = entry_function(op, self.function)
        shapes = prepare(function)
        versions = Ladder(shapes, self.max_versions, self.align, self.largest).choose(self.sizes)
        long = {
            name
            for each in versions
            for name, (low, high) in each.items()
            if low < high >= 4 * self.multiple
        }
        multiples = {
            d.name: self.multiple if d.name in long else 1 for d in shapes.dims if not d.is_fixed
        }
        try:
            copies = add_versions(shapes, versions, multiples, self.hostile_tail)
        except Boundary as boundary:
            context.conclude(function.location, f"no version is made, as {boundary}")
            return
        if not copies:
            reason = why_unchanged(shapes, multiples)
            context.conclude(function.location, f"no version is made, as {reason}")
            return
        if versions:
            _explain_ladder(versions, function, context)
        explain_copies(copies, function, context)


def _explain_ladder(versions: Sequence[Version], function: Operation, context: Context) -> None:
    ladders = {name: sorted({each[name] for each in versions}) for name in versions[0]}
    for name, buckets in ladders.items():
        message = f"{name} has static versions for {', '.join(map(str, buckets))}"
        context.explain(function.location, message, size=name, buckets=[b.high for b in buckets])
    alike: dict[str, list[str]] = {}
    for name, buckets in ladders.items():
        alike.setdefault(_span(buckets), []).append(name)
    spans = [f"{', '.join(names)} {span}" for span, names in alike.items()]
    count = f"{len(versions)} static version{'s' * (len(versions) > 1)}"
    message = f"made {count} for {' and '.join(spans)}, and a general one for all other sizes"
    context.conclude(function.location, message, versions=len(versions))


def _span(buckets: Sequence[Bucket]) -> str:
    if len(buckets) > 3:
        return f"from {buckets[0].low} to {buckets[-1].high}"
    return f"= {', '.join(map(str, buckets))}"
