"""No command loses a file: outputs respect permissions, and reproducers take free names."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dimopt.files import new_file

TOOLS = Path(sys.executable).parent
DOUBLE = "func.func @{}(%a: i32) -> i32 {{\n  %r = arith.addi %a, %a : i32\n  return %r : i32\n}}\n"


def run(*command, folder):
    environment = {**os.environ, "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, cwd=folder, text=True, capture_output=True, env=environment)


def test_a_read_only_output_is_refused(tmp_path):
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if os.geteuid():
        as_user = []
    elif not shutil.which("setpriv") or run(*as_user, "true", folder=tmp_path).returncode:
        pytest.skip("root may write any file")
    (tmp_path / "in.mlir").write_text(DOUBLE.format("f"))
    golden = tmp_path / "golden"
    golden.write_text("kept")
    golden.chmod(0o444)
    done = run(*as_user, "dimopt", "in.mlir", "-o", "golden", folder=tmp_path)
    assert (done.returncode, done.stderr) == (1, "dimopt: error: golden: Permission denied\n")
    assert golden.read_text() == "kept"


def test_a_new_file_passes_over_files_and_links(tmp_path):
    (tmp_path / "crash.mlir").write_text("kept")
    (tmp_path / "crash-2.mlir").symlink_to(tmp_path / "elsewhere")
    assert new_file(str(tmp_path), "crash.mlir", b"new") == str(tmp_path / "crash-3.mlir")
    assert (tmp_path / "crash.mlir").read_text() == "kept"
    assert not (tmp_path / "elsewhere").exists()


def test_each_reproducer_has_a_new_folder_that_can_be_moved(tmp_path):
    text = DOUBLE.format("f.1") + DOUBLE.format("f$1")
    (tmp_path / "a.mlir").write_text(text)
    (tmp_path / "b.mlir").write_text(text.replace("addi", "subi"))
    mine, found = tmp_path / "mine", tmp_path / "found"
    mine.mkdir()
    found.mkdir()
    (mine / "run.sh").write_text("kept")
    (found / "f_1").symlink_to(mine)
    flags = "a.mlir", "b.mlir", "--reproducer=found"
    assert run("dimopt-check", *flags, folder=tmp_path).returncode == 1
    assert [path.read_text() for path in mine.iterdir()] == ["kept"]
    assert "--function=f.1" in (found / "f_1-2" / "run.sh").read_text()

    (found / "f_1-3").rename(tmp_path / "it's moved")
    done = run("sh", "../it's moved/run.sh", folder=mine)
    before, after = (line for line in done.stdout.splitlines() if line.startswith("result[0]"))
    assert before != after == "result[0]: i32=0"
