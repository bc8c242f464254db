"""Padding and versions keep results at every size, and the checker sees each repair's absence."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import dimopt
from dimopt.rewrite import Rewriter

TEXT = (Path(__file__).parents[1] / "lit/passes/pad-dynamic-dims.mlir").read_text()
PROGRAMS = {re.search(r"func.func @(\w+)", text)[1]: text for text in TEXT.split("// -----")}
DTYPES = {"f32": np.float32, "i32": np.int32, "index": np.int64}

# Empty, one element, and both sides of each multiple and of each bucket.
SIZES = (0, 1, 2, 3, 4, 5, 8, 9)
PIPELINES = [
    "pad-dynamic-dims{multiple=4 hostile-tail}",
    "pad-dynamic-dims{multiple=3 dims=s0},block-dynamic-dims,canonicalize",
    "pad-dynamic-dims{multiple=1}",
    "version-dynamic-dims{sizes=s0:0,1,3..8 max-versions=4 hostile-tail},canonicalize",
    "version-dynamic-dims{largest=8 align=2 multiple=2 hostile-tail}",
    "optimize-dynamic-dims{max-versions=2}",
]


def inputs_for(module, sizes):
    rng = np.random.default_rng(0)
    for argument in module.walk("func.func")[0].regions[0].entry.arguments:
        shape = [size.substitute(sizes).constant for size in module.shape(argument)]
        numbers = rng.integers(1, 5, shape) * rng.choice([-1, 1], shape)
        yield np.asarray(numbers, DTYPES[str(argument.type.element)])


@pytest.mark.parametrize("name", PROGRAMS)
def test_results_are_kept_at_every_size(name):
    module = dimopt.parse(PROGRAMS[name])
    smallest = module.shapes().dims[0].min
    changed = [module.run_pipeline(each.replace("s0:0", f"s0:{smallest}")) for each in PIPELINES]
    names, runs = [dim.name for dim in module.shapes().dims], 0
    for sizes in itertools.product(SIZES, repeat=len(names)):
        inputs = list(inputs_for(module, dict(zip(names, sizes, strict=True))))
        try:
            wanted = module.execute(name, *inputs)
        except dimopt.DimoptError:
            continue  # The original is undefined at these sizes.
        runs += 1
        for pipeline, each in zip(PIPELINES, changed, strict=True):
            for old, new in zip(wanted, each.execute(name, *inputs), strict=True):
                assert old.shape == new.shape, (pipeline, sizes)
                np.testing.assert_allclose(new, old, 1e-5, 1e-5, err_msg=f"{pipeline} {sizes}")
    assert runs >= len(SIZES) - 1


def repairs(module):
    """The selects that padding added, each of which chooses the real value or a safe one."""
    return [
        op
        for op in module.walk("arith.select")
        if all(
            test.name == "arith.cmpi" and test.predicate == "ult"
            for test in comparisons_in(op.condition)
        )
    ]


def comparisons_in(condition):
    op = condition.op
    return (
        [t for each in op.operands for t in comparisons_in(each)]
        if op.name == "arith.andi"
        else [op]
    )


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("contraction", 2),
        ("maximum", 1),
        ("mean", 1),
        ("argmax", 2),
        ("softmax", 1),
        ("attention", 3),
        ("masked_attention", 3),
        ("positions", 2),
        ("from_the_end", 1),
        ("collapsed_sum", 1),
        ("window", 1),
    ],
)
def test_the_checker_sees_each_missing_repair(name, count):
    """`count` leaves out a repair that another makes up for, as a mask does for a zeroed key."""
    original = dimopt.parse(PROGRAMS[name])
    text = original.run_pipeline("pad-dynamic-dims{multiple=4 hostile-tail}").to_text()
    assert [each.outcome for each in original.check(dimopt.parse(text))] == ["agrees"]
    caught = 0
    for number in range(len(repairs(dimopt.parse(text)))):
        broken = dimopt.parse(text)
        select = repairs(broken)[number]
        Rewriter.before(select).replace(select, [select.true_value])
        caught += original.check(broken)[0].outcome == "differs"
    assert caught == count


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_an_asserted_flag_passes_when_true_and_fails_when_false(pipeline):
    changed = dimopt.parse("""
    func.func @f(%x: tensor<?xf32>, %flag: i1) -> tensor<?xf32> {
      %y = arith.negf %x : tensor<?xf32>
      cf.assert %flag, "the flag is off"
      return %y : tensor<?xf32>
    }""").run_pipeline(pipeline)
    ones = np.ones(3, np.float32)
    assert changed.execute("f", ones, True)[0].tolist() == [-1, -1, -1]
    with pytest.raises(dimopt.DimoptError, match="assert"):
        changed.execute("f", ones, False)


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_an_op_that_only_an_empty_tensor_can_run_stays_valid(pipeline):
    changed = dimopt.parse("""
    func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
      %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>],
          iterator_types = ["parallel"]} ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?xf32>
      return %y : tensor<?xf32>
    }""").run_pipeline(pipeline)
    assert changed.execute("f", np.ones(0, np.float32))[0].shape == (0,)
