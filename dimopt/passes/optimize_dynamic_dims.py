"""The `optimize-dynamic-dims` pass."""

from __future__ import annotations

from dimopt.analysis.shapes import SizeRequest, parse_sizes
from dimopt.analysis.shapes.requests import format_sizes
from dimopt.dialects.iree_linalg_ext.ops import AttentionOp
from dimopt.dialects.linalg.products import is_contraction
from dimopt.ir import UNIT, CallLike, Diagnostic, FunctionLike, Operation, entry_function
from dimopt.ir.discardable import OPTIMIZED
from dimopt.ir.structure import structure_of
from dimopt.passes.base import Context, EntryPass, Option, one_of, positive
from dimopt.passes.pipeline import parse_pipeline
from dimopt.passes.version_dynamic_dims import version_count
from dimopt.rewrite import Rewriter
from dimopt.transforms.packing import has_packable


def _has_two_dynamic_sides(op: Operation) -> bool:
    """Whether it is a contraction or an attention with `?` loops in two roles other than batch."""
    nest = structure_of(op)
    if nest is None or not (isinstance(op, AttentionOp) or is_contraction(nest)):
        return False
    dynamic = [loop for loop in range(len(nest.loops)) if nest.static_extent(loop) is None]
    maps = [*nest.maps[:2], nest.maps[-1]]
    roles = {tuple(loop in map_.bare_dims for map_ in maps) for loop in dynamic}
    return len(roles - {(True, True, True)}) > 1


class OptimizeDynamicDims(EntryPass):
    """Makes a model with dynamic shapes faster under IREE, with the same signature and results.

    It runs the passes that pay on the target, and says in a few lines what they did. `--explain`
    adds the pipeline, and the reason for each op that was left alone. See
    [making a model faster](optimizing.md).

    ```mlir
    // options: target=cpu sizes=s0:64
    func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = math.exp %x : tensor<?xf32>
      return %y : tensor<?xf32>
    }
    ```
    """

    target = Option(
        one_of("cpu", "cuda"), "cpu", "What the model will be compiled for: `cpu` or `cuda`."
    )
    sizes = Option[SizeRequest](
        parse_sizes,
        {},
        "The sizes that matter most, as in `s0:1,s1:1..256`. All others still work.",
    )
    max_versions = Option(version_count, 16, "The most static versions. Each adds to compile time.")
    attention_memory = Option(
        positive, 256, "On a CPU, the MiB that the scores of a decomposed attention may take."
    )

    def run_on(self, op: Operation, context: Context) -> None:
        function, first = entry_function(op, self.function), len(context.conclusions)
        if OPTIMIZED in function.attributes:
            heading = f"@{function.symbol} is already optimized, and is left as it is"
        else:
            # The inliner would put a private function into its callers, and erase it.
            can_inline = function.is_public and function.find(CallLike)
            inlining = ["inline{default-pipeline=}"] if can_inline else []
            # Nothing is simplified first, so the dims keep the names that `--shapes` gave them.
            self._run(",".join(inlining), op, context)
            stages = self._for_cpu(function) if self.target == "cpu" else self._for_cuda()
            stages += ["canonicalize", "cse"]
            pipeline = ",".join(inlining + stages)
            context.explain(function.location, f"the pipeline is {pipeline}", pipeline=pipeline)
            self._run(",".join(stages), op, context)
            Rewriter.before(function).set_attribute(function, OPTIMIZED, UNIT)
            heading = f"optimized @{function.symbol} for {self.target}"
            if not context.conclusions[first:]:
                heading += (
                    ", but found only its sizes to simplify; sizes=... asks for static versions"
                )
        lines = [heading, *(f"  {line}" for line in context.conclusions[first:])]
        context.emit(Diagnostic("remark", function.location, "\n".join(lines), shows_source=False))

    def _for_cpu(self, function: FunctionLike) -> list[str]:
        # A packed contraction is as quick with `?` rows as with static ones. One with two dynamic
        # sides is not, but only while they are short enough for the last partial tile to matter.
        wants_ladder = self.sizes or (
            not has_packable(function) and any(map(_has_two_dynamic_sides, function.walk()))
        )
        versions = self._versions("largest=64", self.max_versions if wants_ladder else 0)
        return [
            versions,
            f"decompose-attention{{max-memory={self.attention_memory}}}",
            "canonicalize",
            "pack-contractions",
        ]

    def _for_cuda(self) -> list[str]:
        versions = self._versions("align=64 largest=4096 multiple=16", self.max_versions)
        return [versions, "canonicalize", "block-dynamic-dims{max-factor=128}"]

    def _versions(self, options: str, count: int) -> str:
        if self.sizes:
            options += f" sizes={format_sizes(self.sizes)}"
        return f"version-dynamic-dims{{max-versions={count} {options}}}"

    def _run(self, pipeline: str, op: Operation, context: Context) -> None:
        own_name = context.pass_name
        for step in parse_pipeline(pipeline):
            context.pass_name = step.name
            if isinstance(step.action, EntryPass):
                step.action.settings["function"] = self.function
            step.action.run(step.action.targets([op]), context)
        context.pass_name = own_name
