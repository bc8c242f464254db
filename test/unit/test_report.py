"""The page of `--report`: what it holds, and what a browser makes of it."""

import os
import random
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from dimopt.check.verdicts import Difference
from dimopt.interp import Tensor
from dimopt.ir import Source
from dimopt.report.diffs import diff
from dimopt.report.extents import draw_extent
from dimopt.report.heat_map import draw_heat_map
from dimopt.report.listing import Listing
from dimopt.syntax import read_module

BIN = Path(sys.executable).parent
MLP = Path(__file__).parents[2] / "examples" / "mlp.mlir"
MARKUP = "</script><script>document.title='ran'</script><img src=x>"


def run(command, *arguments, cwd):
    return subprocess.run([BIN / command, *arguments], cwd=cwd, capture_output=True, text=True)


class Contents(HTMLParser):
    """The tags of a page, and its text with single spaces."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has the page of a pipeline and that of a difference, on a function with markup for a name."""
    folder = tmp_path_factory.mktemp("pages")
    text = MLP.read_text().replace("@main", f'@"{MARKUP}"')
    (folder / "<b>.mlir").write_text(text)
    (folder / "wrong.mlir").write_text(text.replace("arith.maximumf", "arith.minimumf"))
    passes = ["--block-dynamic-dims", "--continuous-tile=op=linalg.generic target-sizes=0,0,12"]
    done = run("dimopt", "<b>.mlir", *passes, "--check-each", "--report=run.html", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    done = run("dimopt-check", "<b>.mlir", "wrong.mlir", "--report=check.html", cwd=folder)
    assert done.returncode == 1
    return folder


def test_a_run_shows_dims_extents_passes_and_remarks(folder):
    text = Contents((folder / "run.html").read_text()).text
    assert "s0 a multiple of 16 in [16, 4096] line 10" in text
    assert "80% matmul s0x64x32" in text
    assert "blocks of 16, here for 128" in text
    assert "12 12 12 12 12 4 tiles of 12, 4 over 64" in text
    assert re.search(r"block-dynamic-dims \+\d+ \S\d+ \d+ ms agrees", text)
    assert "tensor<?x16x64xf32>" in text
    assert "-> tensor<s0x64xf32> s0 (axis 0 of 'tensor<?x64xf32>'), in 5 ops" in text


def test_a_difference_shows_the_op_and_the_wrong_elements(folder):
    page = Contents((folder / "check.html").read_text())
    assert "The first op that goes wrong is arith.minimumf, at wrong.mlir:21" in page.text
    assert "%zero : f32 this op goes wrong first" in page.text
    wrong = int(re.search(r"(\d+) of the \d+ elements", page.text)[1])
    assert 0 < [tag for tag, _ in page.tags].count("rect") <= wrong


@pytest.mark.parametrize("name", ["run.html", "check.html"])
def test_a_page_stands_alone_and_its_input_stays_text(folder, name):
    page = Contents((folder / name).read_text())
    assert MARKUP in page.text and "<b>.mlir" in page.text
    assert not {"script", "img", "link"} & {tag for tag, _ in page.tags}
    ids = {f"#{each['id']}" for _, each in page.tags if "id" in each}
    assert set() < {each["href"] for _, each in page.tags if "href" in each} <= ids


def chromium(folder, *arguments):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = ["--headless", "--no-first-run", *as_root, *(f"--disable-{each}" for each in quiet)]
    command = ["chromium", *flags, f"--user-data-dir={folder / 'profile'}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_a_browser_shows_markup_as_text_and_follows_the_theme(folder):
    address = (folder / "check.html").as_uri()
    shots = [folder / "dark.png", folder / "light.png"]
    for scheme, shot in enumerate(shots):
        theme = f"--blink-settings=preferredColorScheme={scheme}"
        page = Contents(chromium(folder, theme, f"--screenshot={shot}", "--dump-dom", address))
        assert page.text.startswith("<b>.mlir → wrong.mlir") and MARKUP in page.text
        assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert shots[0].read_bytes() != shots[1].read_bytes()


def test_a_failed_run_still_gets_its_page(tmp_path):
    (tmp_path / "broken.mlir").write_text("%x = arith.addi %y, %y : i8\n")
    for arguments, message in [
        (["broken.mlir"], "use of undeclared SSA value name"),
        ([MLP, "--cse", "--specialize-dims=sizes=s0:3"], "cannot be 3"),
    ]:
        assert run("dimopt", *arguments, "--report=page.html", cwd=tmp_path).returncode == 1
        text = Contents((tmp_path / "page.html").read_text()).text
        assert "The run failed" in text and text.count(message) == 2


def test_a_page_does_not_claim_agreement_for_a_pass_that_was_not_checked(tmp_path):
    passes = ["--assume-dims=max=64", "--block-dynamic-dims", "--check-each"]
    assert run("dimopt", MLP, *passes, "--report=page.html", cwd=tmp_path).returncode == 0
    assert "agrees where it was checked" in (tmp_path / "page.html").read_text()


def test_a_page_never_replaces_the_input(tmp_path):
    shutil.copy(MLP, tmp_path / "model.mlir")
    for command in (["dimopt"], ["dimopt-check", MLP]):
        done = run(*command, "model.mlir", "--report=./model.mlir", cwd=tmp_path)
        assert done.returncode == 2 and "needs a file of its own" in done.stderr
    assert (tmp_path / "model.mlir").read_text() == MLP.read_text()


def test_each_question_mark_gets_the_name_of_its_own_value():
    source = Source(
        "names.mlir",
        f"""func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>, %c: i1) -> tensor<?xf32> {{ // Why?
        %w = arith.constant dense<"0x{"00" * 400}"> : tensor<100xf32>
        %r = tensor.concat dim(0) %x, %y : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
        %p = tensor.pad %x low[1] high[0] {{ ^bb0(%i: index):
          %zero = arith.constant 0.0 : f32
          tensor.yield %zero : f32
        }} : tensor<?xf32> to tensor<?xf32>
        return %r : tensor<?xf32> }}""",
    )
    lines = Listing(source, read_module(source)).lines
    text = "\n".join("".join(piece.text for piece in line.pieces) for line in lines)
    assert re.findall(r"tensor<(.*?)xf32", text) == [
        *("s0", "s1", "(s0 + s1)", "100"),
        *("s0", "s1", "(s0 + s1)"),
        *("s0", "(s0 + 1)", "(s0 + s1)"),
    ]
    assert "Why?" in text and 'dense<"0x…">' in text


def test_a_diff_of_long_texts_finds_each_edit_and_ignores_renumbering():
    draw = random.Random(0)
    before = [f"%{n} = op{n}" for n in range(3000)]
    after = [f"%{n + 7} = op{n}" for n in range(3000)]
    gone = sorted(draw.sample(range(3000), 20), reverse=True)
    for n in gone:
        del after[n]
    after[1500:1500] = ["new"] * 30
    changes = diff(before, after)
    assert (changes.removed, changes.added, changes.is_cut) == (20, 30, False)
    assert [row.text for row in changes.rows if row.kind == "removed"] == [
        before[n] for n in gone[::-1]
    ]
    assert diff(before, ["other"] * 3000).is_cut and not diff(before, before).rows


def test_a_heat_map_puts_a_wrong_element_in_its_box():
    before = np.zeros((2, 480, 960), np.float32)
    after = before.copy()
    after[0, 0, 0], after[1, 479, 959] = 1, np.nan
    heat = draw_heat_map(Difference("value", "", None, Tensor(before), Tensor(after), after != 0))
    assert (heat.wrong, heat.rows, heat.columns) == (2, 48, 96)
    assert [(cell.row, cell.column) for cell in heat.cells] == [(0, 0), (47, 95)]


def test_the_parts_of_a_bar_add_up_to_its_extent():
    padded = draw_extent({"size": "s0", "multiple": 16})
    assert [part.length for part in padded.parts] == [16, 16, 16, 6, 10]
    versions = draw_extent({"size": "s0", "buckets": [64, 16, 32]})
    assert [part.length for part in versions.parts[:-1]] == [16, 16, 32]
    tiled = draw_extent({"dimension": 0, "tiles": [9, 4, 2, 1], "extent": 25})
    assert [part.length for part in tiled.parts] == [9, 9, 4, 2, 1]
