"""Programs that are very long, very deep or very large. `tools/bench_scaling.py` times them."""

import subprocess
import sys
from contextlib import suppress

import large_programs
import pytest

import dimopt
from dimopt.ir import DimoptError, UsageError, limits

PASSES = large_programs.every_pass()
FRAMES = 150
SPLAT = """
func.func @main() -> tensor<1000000x1000000xi32> {
  %two = arith.constant dense<2> : tensor<1000000x1000000xi32>
  %four = arith.muli %two, %two : tensor<1000000x1000000xi32>
  %flat = tensor.collapse_shape %four [[0, 1]] : tensor<1000000x1000000xi32> into tensor<1000000000000xi32>
  %last = arith.constant 999999999999 : index
  %element = tensor.extract %flat[%last] : tensor<1000000000000xi32>
  %all = tensor.splat %element : tensor<1000000x1000000xi32>
  %six = arith.addi %all, %two : tensor<1000000x1000000xi32>
  return %six : tensor<1000000x1000000xi32>
}
"""


def command(name, *arguments, text):
    code = f"from dimopt.cli.{name} import main; main()"
    words = [sys.executable, "-c", code, *arguments]
    return subprocess.run(words, input=text, capture_output=True, text=True)


def through_every_pass(module):
    """The names of those that did not refuse it."""
    passed = set()
    for name, pipeline in PASSES.items():
        with suppress(DimoptError, UsageError):
            module.run_pipeline(pipeline)
            passed.add(name)
    return passed


@pytest.fixture
def few_frames(monkeypatch):
    """With so small a stack, a short chain finds whatever would overflow the real one."""
    through_every_pass(dimopt.parse(large_programs.linalg_chain(1)))  # Imports take frames too.
    frame, depth, usual = sys._getframe(), 0, sys.getrecursionlimit()
    while frame := frame.f_back:
        depth += 1
    monkeypatch.setattr(limits, "_FRAMES_NEEDED", 0)
    sys.setrecursionlimit(depth + FRAMES)
    yield
    sys.setrecursionlimit(usual)


@pytest.mark.parametrize("shape", sorted(large_programs.SHAPES.keys() - {"calls"}))
def test_nothing_recurses_along_a_chain(shape, few_frames):
    module = dimopt.parse(large_programs.SHAPES[shape](2 * FRAMES))
    assert through_every_pass(module) >= {"canonicalize", "block-dynamic-dims", "simplify-bounds"}
    assert len(module.execute("main", 3)) == 1


def test_calls_are_followed_only_so_far():
    module = dimopt.parse(large_programs.call_chain(14_000))
    assert "@f1999" in str(module.run_pipeline("int-range-optimizations,symbol-dce"))


def test_a_chain_of_30_000_ops_folds_to_what_it_computes():
    module = dimopt.parse(large_programs.arith_chain(30_000).replace("remui %n,", "remui %c1,"))
    (value,) = module.execute("main", 0)
    assert f"return %c{value} :" in str(module.run_pipeline("cse,canonicalize"))


def test_regions_that_each_read_the_last_twice_do_not_double():
    text = large_programs.generate_chain(200)
    module = dimopt.parse(text).run_pipeline("canonicalize")
    assert str(module).count("\n") < 4 * text.count("\n")
    assert (
        module.execute("main", 3)[0].tolist() == dimopt.parse(text).execute("main", 3)[0].tolist()
    )


def test_250_levels_of_regions_go_through_every_pass():
    module = dimopt.parse(large_programs.nest(250))
    assert through_every_pass(module) >= {"canonicalize", "block-dynamic-dims", "continuous-tile"}
    assert module.execute("main", 0)[0].tolist() == [2.0] * 4


def test_250_levels_of_regions_are_checked():
    run = command("opt", "--block-dynamic-dims", "--check-each", text=large_programs.nest(250))
    assert (run.returncode, run.stderr) == (0, "")
    assert "tensor<?x4xf32>" in run.stdout


@pytest.mark.parametrize(("levels", "pipeline"), [(255, "cse"), (254, "convert-linalg-to-loops")])
def test_output_too_deep_to_read_back_is_refused(levels, pipeline):
    module = dimopt.parse(large_programs.nest(levels)).run_pipeline(pipeline)
    with pytest.raises(DimoptError, match=r":\d+:\d+: error: the output's regions nest deeper"):
        str(module)


def test_the_deepest_output_reads_back():
    printed = str(dimopt.parse(large_programs.nest(254)))
    assert str(dimopt.parse(printed)) == printed


def test_a_vast_splat_is_never_built():
    module = dimopt.parse(SPLAT)
    assert "dense<6> : tensor<1000000x1000000xi32>" in str(module.run_pipeline("canonicalize"))
    assert through_every_pass(module) >= {"cse", "int-range-optimizations", "lower-to-upstream"}


def test_running_a_vast_splat_is_refused():
    run = command("run", "-", text=SPLAT)
    assert run.returncode and "memory" in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize("make", [large_programs.hex_constant, large_programs.resource])
def test_large_weights_pass_through(make):
    text = make(16_000_000)
    digits = text.split('"0x')[1].partition('"')[0]
    printed = str(dimopt.parse(text).run_pipeline("canonicalize,cse"))
    assert printed.split('"0x')[1].startswith(f'{digits}"')


def holding(attribute):
    return f'"x.y"() {{a = {attribute}}} : () -> ()\n'


@pytest.mark.parametrize(("opener", "closer"), [("loc(fused<", ">[])"), ("!util.ptr<", ">")])
def test_a_far_too_deep_attribute_is_refused_before_it_is_parsed(opener, closer):
    with pytest.raises(DimoptError, match="deeper than the limit"):
        dimopt.parse(holding(opener * 50_000 + "i1" + closer * 50_000))


def test_many_uses_of_a_long_alias_are_refused():
    aliases = "#a0 = 0\n" + "".join(f"#a{i + 1} = [#a{i}, #a{i}]\n" for i in range(20))
    with pytest.raises(DimoptError, match=r"21:1: error: aliases expand .* in all"):
        dimopt.parse(aliases + holding("#a20") * 3000)


def test_a_constant_of_more_axes_than_lists_may_nest_reads_back():
    printed = str(dimopt.parse(holding(f'dense<"0x0102"> : tensor<{"1x" * 300}2xi8>')))
    assert str(dimopt.parse(printed)) == printed
