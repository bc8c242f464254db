"""Delta debugging, the reducer's strategies, and the `dimopt-reduce` process."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dimopt.delta import minimize_list
from dimopt.reduce import reduce_text
from dimopt.reduce.commands import Outcome

EXAMPLES = Path(__file__).parents[2] / "examples"
BIN = Path(sys.executable).parent
ENVIRONMENT = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
LAYER = EXAMPLES / "quantized_layer.mlir"
WRONG_SUM = "--against=sed s/arith.addf/arith.subf/"


def reduce(*flags, text=""):
    command = [BIN / "dimopt-reduce", *map(str, flags)]
    done = subprocess.run(command, input=text, text=True, capture_output=True, env=ENVIRONMENT)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("needed", [[], [0], [39], [3, 17], [1, 2, 20, 38]])
def test_a_list_keeps_only_what_is_needed(needed):
    assert minimize_list(range(40), lambda kept: {*needed} <= {*kept}) == needed


def test_one_part_of_many_takes_few_tries():
    tries = []
    assert minimize_list(range(1000), lambda kept: tries.append(0) or 617 in kept) == [617]
    assert len(tries) < 40


NESTED = """
util.global private @weights = dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>
func.func private @helper(%x: i32, %go: i1) -> i32 {
  %r = scf.if %go -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c9 = arith.constant 9 : index
    %s = scf.for %i = %c0 to %c9 step %c1 iter_args(%a = %x) -> i32 {
      %b = math.ctpop %a {note = "x"} : i32
      scf.yield %b : i32
    }
    scf.yield %s : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
func.func @main(%x: i32, %go: i1, %unused: f32) -> (i32, tensor<4xi32>) {
  %r = func.call @helper(%x, %go) : (i32, i1) -> i32
  %w = util.global.load @weights : tensor<6xi32>
  %k = arith.constant dense<[6, 5, 4, 3, 2, 1]> : tensor<6xi32>
  %p = arith.muli %w, %k : tensor<6xi32>
  %t = tensor.extract_slice %p[0] [4] [1] : tensor<6xi32> to tensor<4xi32>
  return %r, %t : i32, tensor<4xi32>
}
"""


@pytest.mark.parametrize(
    ("kept", "gone"),
    [
        (["math.ctpop"], ["scf.", "call", "note", "weights", "f32", "i1"]),
        (["arith.muli", "arith.constant"], ["dense<[", "6x", "helper", "global"]),
        (["util.global.load"], ["dense<[", "6x", "arith."]),
        (["tensor.extract_slice"], ["4x", "6x", "arith."]),
    ],
)
def test_all_that_a_condition_does_not_need_goes(kept, gone):
    small = reduce_text(NESTED, lambda text: all(word in text for word in kept))
    assert [word for word in kept + gone if word in small] == kept


def test_a_miscompiled_export_becomes_a_report_that_runs(tmp_path):
    done = reduce(EXAMPLES / "exported_mlp.mlir", WRONG_SUM, f"--reproducer={tmp_path}")
    assert done.returncode == 0
    assert "arith.addf" in done.stdout
    assert len(done.stdout.splitlines()) < 15
    assert "the first op that goes wrong is 'arith.subf'" in done.stderr
    folder = tmp_path / "reduced"
    report = (folder / "report.md").read_text()
    assert done.stdout in report
    (folder / "after.mlir").unlink()
    script = report.split("```sh\n")[1].split("```")[0]
    shown = subprocess.check_output(["sh", "-ec", script], cwd=folder, env=ENVIRONMENT, text=True)
    _, before, after = shown.split("EXEC")
    assert before != after


def test_a_fault_that_needs_the_given_data_survives_the_cuts():
    # Only one `%x` makes `%h` equal `%y`, and the two results differ only then.
    text = """func.func @main(%x: i64, %y: i64, %z: i64) -> i64 {
      %a = arith.muli %x, %x : i64
      %b = arith.muli %a, %x : i64
      %h = arith.xori %b, %a : i64
      %hit = arith.cmpi ule, %h, %y : i64
      %r = arith.select %hit, %z, %x : i64
      return %r : i64
    }"""
    number = 1234577
    inputs = [f"--input={each}" for each in (number, number**3 ^ number**2, 5)]
    done = reduce("-", "--against=sed s/ule,/ult,/", *inputs, "-j1", text=text)
    assert "reduced 7 ops to 3" in done.stderr
    assert "differs" in done.stderr


def test_a_crash_is_not_traded_for_another(tmp_path):
    script = tmp_path / "tool.sh"
    script.write_text("""text=$(cat)
    case $text in
      *arith.sitofp*) echo "tool: a.cpp:7: Assertion 'rank < $(echo "$text" | wc -l)' failed." >&2; kill -ABRT $$;;
      *arith.extui*) echo "tool: b.cpp:9: Assertion 'isa<Index>' failed." >&2; kill -ABRT $$;;
    esac
    echo "$text"
    """)
    done = reduce(LAYER, f"--against=sh {script}", "-o", tmp_path / "small.mlir")
    small = (tmp_path / "small.mlir").read_text()
    assert "arith.sitofp" in small
    assert "arith.extui" not in small
    assert "is killed by signal 6" in done.stderr


def test_crashes_with_no_message_are_told_apart_by_their_frames():
    def crash(address, function):
        return Outcome(
            139, errors=f"Stack dump:\n4  libMLIR.so.22.1 0x{address} {function}(int) + 9\n"
        )

    assert crash("7f01", "mlir::fold").signature == crash("7e52", "mlir::fold").signature
    assert crash("7f01", "mlir::fold").signature != crash("7f01", "mlir::print").signature


@pytest.mark.parametrize("test", ["grep -q arith.sitofp", '! grep -q arith.sitofp "$1"'])
def test_a_script_may_mark_interest_with_either_status(test):
    done = reduce(LAYER, f"--test={test}")
    assert "arith.sitofp" in done.stdout
    assert "arith.muli" not in done.stdout


def test_a_hang_is_a_fault():
    text = "func.func @f(%x: i8) -> i8 {\n%a = math.absi %x : i8\n%b = math.ctlz %a : i8\nreturn %b : i8\n}"
    done = reduce("-", "--against=if grep -q absi; then sleep 60; fi", "--timeout=0.5", text=text)
    assert "math.absi" in done.stdout
    assert "runs out of time" in done.stderr


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ([], 2, "give either --against=CMD or --test=CMD"),
        (["--against=cat"], 1, "nothing to reduce: the command keeps the results"),
        (["--against=no-such-tool"], 2, "exits with status 127 on an empty module too"),
        (["--against=true"], 2, "the command wrote nothing"),
        (["--against=echo tosa.add"], 2, "dimopt cannot read this output of the command"),
        (["--test=true"], 2, "exits with status 0 on an empty module too"),
    ],
)
def test_what_cannot_be_reduced_is_explained(flags, status, message):
    done = reduce(LAYER, *flags)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_ctrl_c_gives_the_best_so_far_and_leaves_no_process(tmp_path):
    # The script stalls on the first candidate that is small, which comes after some progress.
    marker = tmp_path / "pid"
    test = f"""grep -q arith.sitofp "$1" || exit 1
    grep -q arith.mulf "$1" || {{ echo $$ > {marker}.new; mv {marker}.new {marker}; exec sleep 60; }}"""
    command = [BIN / "dimopt-reduce", LAYER, f"--test={test}", "-j1"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        while not marker.exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        output, errors = run.communicate()
    assert run.returncode == 130
    assert errors.startswith("interrupted; reduced 22 ops to")
    assert "arith.sitofp" in output
    assert "arith.extui" not in output
    with pytest.raises(ProcessLookupError):
        os.kill(int(marker.read_text()), 0)
