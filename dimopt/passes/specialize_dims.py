"""The `specialize-dims` pass."""

from __future__ import annotations

from dimopt.analysis.shapes import Shapes, parse_sizes
from dimopt.ir import Operation, UsageError, entry_function
from dimopt.ir.queries import count_dynamic_axes
from dimopt.passes.base import Context, EntryPass, Option, WrongValueError
from dimopt.transforms.specialize import places_for, specialize_entry


def _single_sizes(text: str) -> dict[str, int]:
    request = parse_sizes(text)
    for name, (first, *others) in request.items():
        if others or first.stop - first.start > 1:
            raise WrongValueError(f"a single size for {name}", text)
    return {name: ranges[0].start for name, ranges in request.items()}


class SpecializeDims(EntryPass):
    """Fixes the sizes of the entry function's dims, and makes the types that use them static.

    `--shapes` lists the names of the dims, and you may fix any of them. If you fix them all, only
    sizes that depend on data stay dynamic. The pass rewrites types, signatures, size arithmetic and
    shape tensors, and it copies each called function for the sizes that it is given.

    The result accepts only these sizes. A tensor argument has them in its type, and a buffer view
    or an integer is checked when the function starts. If the program does not allow a size, the
    error points at the op that rules it out.

    ```mlir
    // options: sizes=s0:4
    func.func @main(%x: tensor<?x8xf32>) -> tensor<?xf32> {
      %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
      %twice = tensor.concat dim(0) %flat, %flat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
      return %twice : tensor<?xf32>
    }
    ```
    """

    sizes = Option[dict[str, int]](_single_sizes, {}, "The size of each dim, as in `s0:2,s1:32`.")

    def run_on(self, op: Operation, context: Context) -> None:
        if not self.sizes:
            raise UsageError("it needs sizes, such as sizes=s0:2,s1:32; --shapes lists the names")
        function = entry_function(op, self.function)
        shapes = Shapes(function)
        places = places_for(shapes, self.sizes)
        before = count_dynamic_axes(function)
        specialize_entry(function, places)
        fixed = {dim.name: places[dim.places[0]] for dim in shapes.dims if dim.places[0] in places}
        listed = ", ".join(f"{name} = {size}" for name, size in fixed.items())
        left = count_dynamic_axes(function)
        context.explain(
            function.location,
            f"specialized for {listed}; {left} of {before} dynamic axes are left",
            sizes=fixed,
            dynamic_axes=left,
        )
