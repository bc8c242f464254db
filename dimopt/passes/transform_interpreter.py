"""The `transform-interpreter` pass."""

from __future__ import annotations

from collections.abc import Callable

from dimopt.dialects.transform.ops import NamedSequenceOp, SequenceOp
from dimopt.ir import Diagnostic, DimoptError, Location, Operation, StringAttr, UsageError
from dimopt.passes.base import Context, Option, Pass, flag
from dimopt.passes.manager import run_steps
from dimopt.passes.pipeline import make_step
from dimopt.passes.table import find_pass
from dimopt.passes.transform_preload_library import library_of
from dimopt.transform_interpreter import run_script


class TransformInterpreter(Pass):
    """Runs a transform script on the module.

    The pass looks for the entry point in the input, and then among the sequences that
    `transform-preload-library` read. If it finds none and `entry-point` was not given, it runs each
    top-level `transform.sequence`. The script stays in the output unless you run
    `transform-erase-schedule`. See [transform scripts](scripts.md) for the steps.

    ```mlir
    func.func @main(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
      %r = linalg.exp ins(%a : tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
      return %r : tensor<25xf32>
    }
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %op = transform.structured.match ops{["linalg.exp"]} in %root
            : (!transform.any_op) -> !transform.any_op
        %pieces = transform.structured.split %op after 16 {dimension = 0} : !transform.any_op
        transform.yield
      }
    }
    ```
    """

    entry_point = Option(str, "__transform_main", "The named sequence to start at.")
    debug_payload_root_tag = Option(
        str, "", "Run on the op with this `transform.target_tag`, instead of the module."
    )
    disable_expensive_checks = Option(
        flag, False, "Accepted as upstream's option. Handles are always checked."
    )

    def run_on(self, op: Operation, context: Context) -> None:
        payload = self._payload(op)
        for entry in self._entries(op, context):
            run_script(entry, payload, _PipelineHost(context))

    def _entries(self, root: Operation, context: Context) -> list[Operation]:
        for sequence in root.find(NamedSequenceOp):
            if sequence.sym_name == self.entry_point:
                return [sequence]
        if preloaded := library_of(context).get(self.entry_point):
            return [preloaded]
        unnamed: list[Operation] = [
            op for op in root.find(SequenceOp) if not op.root and not op.enclosing(NamedSequenceOp)
        ]
        if unnamed and "entry-point" not in self.settings:
            return unnamed
        message = f"could not find a nested named sequence with name: {self.entry_point}"
        raise DimoptError(root.location, message)

    def _payload(self, root: Operation) -> Operation:
        if not (tag := self.debug_payload_root_tag):
            return root
        wanted = StringAttr(tag)
        tagged = [op for op in root.walk() if op.attributes.get("transform.target_tag") is wanted]
        if len(tagged) != 1:
            problem = "repeated operation" if tagged else "could not find the operation"
            message = f'{problem} with transform.target_tag="{tag}" attribute'
            raise DimoptError(root.location, message)
        return tagged[0]


class _PipelineHost:
    """Lets a script report through the running pipeline, and run its passes."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.library = library_of(context)

    def emit(self, diagnostic: Diagnostic) -> None:
        self.context.emit(diagnostic)

    def explain(self, location: Location, message: str, **details: object) -> None:
        self.context.explain(location, message, **details)

    def has_pass(self, name: str) -> bool:
        try:
            find_pass(name)
        except UsageError:
            return False
        return True

    def make_pass(self, name: str, options: str) -> Callable[[Operation], None]:
        step = make_step(name, options)

        def run(target: Operation) -> None:
            outer_name = self.context.pass_name
            try:
                run_steps(target, [step], self.context)
            finally:
                self.context.pass_name = outer_name

        return run
