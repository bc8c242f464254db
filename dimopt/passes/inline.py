"""The `inline` pass."""

from __future__ import annotations

from functools import partial

from dimopt.ir import CallLike, FunctionLike, Operation
from dimopt.passes.base import Context, ModulePass, Option, integer
from dimopt.passes.pipeline import parse_pipeline
from dimopt.rewrite import Rewriter
from dimopt.transforms.inline import inline_calls
from dimopt.transforms.symbol_uses import dead_symbols


class Inline(ModulePass):
    """Replaces calls with the bodies of their callees, and removes the private ones left unused.

    A call is not inlined if its callee is recursive, has no body or holds over 100,000 ops, or if
    the call or the callee is marked `no_inline` or `#util.inline.never`. For a call inside a loop
    or a conditional, the callee must also have a single block and no affine loop or access.
    `--explain` gives the reason for each call that is left.

    ```mlir
    func.func private @square(%x: f32) -> f32 {
      %y = arith.mulf %x, %x : f32
      return %y : f32
    }
    func.func @main(%x: f32) -> f32 {
      %y = call @square(%x) : (f32) -> f32
      return %y : f32
    }
    ```
    """

    default_pipeline = Option(str, "canonicalize", "The passes to run on each function.")
    max_iterations = Option(
        integer, 4, "Accepted as upstream's option. One round always inlines everything."
    )

    def run_on(self, op: Operation, context: Context) -> None:
        steps = parse_pipeline(self.default_pipeline)

        def simplify(function: FunctionLike) -> None:
            for step in steps:
                step.action.run(step.action.targets(step.anchors(function)), Context(context.emit))

        inlined = inline_calls(op, simplify=simplify, on_left=partial(_explain, context))
        context.count(op, {"inlined call": len(inlined)} if inlined else {})
        for function in dead_symbols(op, _is_definition):
            Rewriter.before(function).erase(function)


def _is_definition(op: Operation) -> bool:
    return isinstance(op, FunctionLike) and not op.is_declaration


def _explain(context: Context, call: CallLike, reason: str) -> None:
    message = f"@{call.callee} is not inlined: {reason}"
    context.explain(call.location, message, callee=call.callee, reason=reason)
