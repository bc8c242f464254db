"""The `dimopt` process: exit codes, files, pipes, caches and plug-ins."""

import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DIMOPT = str(Path(sys.executable).parent / "dimopt")
VALID = "func.func @f() {\n  %0 = arith.constant 1 : i8\n  return\n}\n"


def dimopt(*flags, text=VALID, **environment):
    environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    done = subprocess.run(
        [DIMOPT, *map(str, flags)], input=text, text=True, capture_output=True, env=environment
    )
    assert "--debug" in flags or "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--canonicalise", "did you mean '--canonicalize'?"),
        ("--split-input-files", "did you mean '--split-input-file'?"),
        ("--pass-pipeline=cse,blok-dynamic-dims", "did you mean 'block-dynamic-dims'?"),
        ("--pass-pipeline=func.fun(cse)", "did you mean 'func.func'?"),
        ("--pass-pipeline=builtin.module(cse", "lacks the ')'"),
        ("--pass-pipeline=func.func(symbol-dce)", "cannot be nested in 'func.func'"),
        ("--block-dynamic-dims=max-facter=2", "did you mean 'max-factor'?"),
        ("--block-dynamic-dims=max-factor=many", "max-factor needs a positive integer, got 'many'"),
        ("--block-dynamic-dims=ops=linalg.fil", "got 'linalg.fil'; did you mean 'linalg.fill'?"),
        ("--assume-dims=form=check", "form needs auto, assert or assume, got 'check'"),
        ("--specialize-dims=sizes=s0:1,s0:2", "sizes cannot be 's0:1,s0:2': s0 is given twice"),
        ("--syntax=mlir5", "mlir19"),
        ("--load-plugin=no_such_module", "cannot load the plug-in"),
    ],
)
def test_a_wrong_call_exits_with_2(flag, message):
    done = dimopt(flag)
    assert done.returncode == 2
    assert message in done.stderr


def test_listings():
    assert "max-factor=" in dimopt("--list-passes").stdout
    row = next(
        line for line in dimopt("--show-interfaces").stdout.splitlines() if "arith.addi " in line
    )
    assert {"fold", "facts", "bounds", "execute"} <= set(row.split())
    assert dimopt("--version").stdout.startswith("dimopt 0.")


def test_output_may_be_the_input_and_survives_a_failure(tmp_path):
    path = tmp_path / "in.mlir"
    path.write_text(VALID)
    path.chmod(0o640)
    assert dimopt(path, "--cse", "-o", path).returncode == 0
    written = path.read_text()
    assert "@f" in written and "arith.constant" not in written
    assert dimopt("-o", path, text="nonsense").returncode == 1
    assert path.read_text() == written
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(tmp_path.iterdir()) == [path]


def test_trouble_with_files_gets_a_short_message(tmp_path):
    for flags, message in [
        ([tmp_path / "missing.mlir"], "missing.mlir: No such file"),
        ([tmp_path], "Is a directory"),
        (["-o", tmp_path / "no" / "out.mlir"], "out.mlir: No such file"),
        *([(["-o", "/dev/full"], "No space left")] if Path("/dev/full").exists() else []),
    ]:
        done = dimopt(*flags)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert message in done.stderr


def test_a_closed_pipe_is_silent():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([DIMOPT], **pipes) as process:
        process.stdout.close()
        process.stdin.write(VALID.encode())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_an_interrupt_is_silent(tmp_path):
    os.mkfifo(path := tmp_path / "in.mlir")
    # A background job ignores the signal, and its children would too.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen([DIMOPT, path], stderr=subprocess.PIPE, preexec_fn=listen)
    # Opening the pipe returns once dimopt has opened its end, and so has started up.
    with process, path.open("w"):
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_the_grammar_cache_does_no_harm(tmp_path):
    wanted = dimopt().stdout
    (source := tmp_path / "in.mlir").write_text(VALID)
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    racers = [
        subprocess.Popen([DIMOPT, source], stdout=subprocess.PIPE, text=True, env=environment)
        for _ in range(12)
    ]
    assert {racer.communicate()[0] for racer in racers} == {wanted}
    [cache] = (tmp_path / "dimopt").iterdir()
    for damaged in (cache.read_bytes()[:500], b"", b"\xff" * 100):
        cache.write_bytes(damaged)
        done = dimopt(XDG_CACHE_HOME=tmp_path)
        assert (done.stdout, done.stderr) == (wanted, "")
    assert dimopt(XDG_CACHE_HOME=source).stdout == wanted  # No folder can be made in a file.
    cache.unlink()
    cache.parent.chmod(0o777)
    assert dimopt(XDG_CACHE_HOME=tmp_path).stdout == wanted and not cache.exists()


def test_a_plugin_is_found_through_its_entry_point(tmp_path):
    shutil.copytree(ROOT / "examples/plugin/saturate", tmp_path / "saturate")
    (record := tmp_path / "dimopt_saturate-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: dimopt-saturate\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[dimopt.plugins]\nsaturate = saturate\n")
    flags = [ROOT / "test/lit/cli/plugin.mlir", "--canonicalize"]
    assert "arith.shli" in dimopt(*flags, PYTHONPATH=tmp_path).stdout
    (tmp_path / "saturate/patterns.py").unlink()
    done = dimopt(*flags, PYTHONPATH=tmp_path)
    assert done.returncode == 1
    assert "plugin.mlir:10:13: error: 'saturate.add' op promises the fold interface" in done.stderr
    assert "saturate/patterns.py has no model" in done.stderr


def test_a_crash_names_the_plugin_and_the_pass_and_offers_a_reproducer(tmp_path):
    (tmp_path / "faulty.py").write_text(
        "from dimopt.passes.base import Pass\n"
        "from dimopt.passes.table import register_pass\n"
        "@register_pass('faulty')\n"
        "class Faulty(Pass):\n"
        "    def run_on(self, op, context): return 1 / 0\n"
    )
    flags = ["--load-plugin=faulty", "--faulty"]
    done = dimopt(*flags, PYTHONPATH=tmp_path)
    assert done.returncode == 70
    parts = ("plug-in 'faulty'", "faulty.py:5", "'faulty' crashed", "--reproducer=DIR")
    assert all(part in done.stderr for part in parts) and "bug in dimopt" not in done.stderr
    done = dimopt(*flags, "--debug", f"--reproducer={tmp_path}", PYTHONPATH=tmp_path)
    assert "Traceback" in done.stderr
    assert (
        tmp_path / "crash.mlir"
    ).read_text() == f"// RUN: dimopt %s --pass-pipeline='faulty'\n{VALID}"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (("Attr(INT64)", "Attr(int)"), "same.py:4: TypeError: an attribute needs a kind from"),
        (("$axis", "$axes"), "same.py:3: FormatError: the syntax of 'my.same' names '$axes', but"),
        (("`along`", "along"), "has the bare word 'along'; write `along` or $along"),
        (("op, frame", "op"), "TypeError: a model of the execute interface must take (op, frame)"),
        (("(op.x)", "(op.x).data"), "its model must wrap the numpy array in a Tensor"),
    ],
)
def test_a_mistake_in_a_plugin_is_explained(tmp_path, mistake, message):
    source = (
        "from dimopt.ir import *\n"
        "from dimopt.syntax.kinds import INT64\n"
        "class Same(Operation, name='my.same'):\n"
        "    x, axis, y = Operand(like='y'), Attr(INT64), Result()\n"
        "    syntax = '$x `along` $axis attr-dict `:` type($y)'\n"
        "@EXECUTE.model(Same)\n"
        "def run(op, frame): return frame.tensor(op.x)\n"
    )
    (path := tmp_path / "same.py").write_text(source.replace(*mistake))
    text = """func.func @f(%x: tensor<2xi8>) -> tensor<2xi8> {
      %dead = arith.constant 0 : i8
      %y = my.same %x along 0 : tensor<2xi8>
      return %y : tensor<2xi8>
    }"""
    done = dimopt(f"--load-plugin={path}", "--cse", "--check-each", text=text)
    assert done.returncode and message in done.stderr and "bug in dimopt" not in done.stderr


@pytest.mark.parametrize(
    ("last_line", "status", "message"),
    [
        ("    return Miss('no')", 0, ""),
        ("    return None", 70, "types.py:2: the pass 'canonicalize' crashed: OutcomeError"),
        ("    return op.nothing", 70, "types.py:4: the pass 'canonicalize' crashed: Attribute"),
        ("    pass\nnothing", 2, "types.py:5: NameError"),
    ],
)
def test_a_plugin_by_its_path(tmp_path, last_line, status, message):
    path = tmp_path / "types.py"  # The name of a module that is already imported.
    path.write_text(
        "from dimopt.rewrite import Miss, pattern\n"
        f"@pattern('func.return')\ndef mine(op, rewriter):\n{last_line}\n"
    )
    done = dimopt(f"--load-plugin={path}", "--canonicalize")
    assert done.returncode == status
    assert message in done.stderr and "bug in dimopt" not in done.stderr
