"""Every step of the dialect can run, and a plug-in can add one."""

import subprocess
import sys

from dimopt.dialects.transform.base import TransformOp
from dimopt.dialects.transform.cleanups import PatternSetOp
from dimopt.ir.registry import all_ops
from dimopt.transform_interpreter import PATTERN_SET, STEP

PLUGIN = """
from dimopt.dialects.transform.base import HANDLE, TransformOp
from dimopt.ir import LoopLike, Operand, Result
from dimopt.transform_interpreter import STEP


class OutermostLoopsOp(TransformOp, name="transform.outermost_loops"):
    target = Operand(HANDLE)
    loops = Result(HANDLE)

    syntax = "$target attr-dict `:` functional-type(operands, results)"


@STEP.model(OutermostLoopsOp)
def outermost_loops(op, state):
    loops = [loop for root in state.ops(op.target) for loop in root.find(LoopLike)]
    return [[loop for loop in loops if not loop.enclosing(LoopLike)]]
"""

PROGRAM = """func.func @main(%n: index) {
  affine.for %i = 0 to 4 {
    scf.for %j = %n to %n step %n {}
  }
  return
}
transform.sequence failures(propagate) {
^bb0(%top: !transform.any_op):
  %loops = transform.outermost_loops %top : (!transform.any_op) -> !transform.any_op
  transform.debug.emit_remark_at %loops, "outermost" : !transform.any_op
}"""


def test_each_step_and_each_pattern_set_has_a_model():
    for family, interface in ((TransformOp, STEP), (PatternSetOp, PATTERN_SET)):
        kinds = [kind for kind in all_ops().values() if issubclass(kind, family)]
        assert {kind.name for kind in kinds if not interface.load(kind)} <= {"transform.yield"}


def test_a_plug_in_adds_a_step(tmp_path):
    (plugin := tmp_path / "steps.py").write_text(PLUGIN)
    main = "from dimopt.cli.opt import main; main()"
    command = [sys.executable, "-c", main, f"--load-plugin={plugin}", "--transform-interpreter"]
    done = subprocess.run(command, input=PROGRAM, capture_output=True, text=True)
    remarks = [line for line in done.stderr.splitlines() if "remark" in line]
    assert (done.returncode, remarks) == (0, ["<stdin>:2:3: remark: outermost"])
