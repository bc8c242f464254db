"""The checker on whole models: ladders of versions, and the op that it blames."""

import re
from pathlib import Path

import pytest

import dimopt
from dimopt.check import ORDINARY, Tolerance, check_modules

MLP = (Path(__file__).parents[2] / "examples" / "mlp.mlir").read_text()
ANY = "tensor<?x?xf32>"
BUCKETS = [(batch, length) for batch in (1, 2, 4) for length in (16, 32, 64, 512)]


def ladder(buckets=(), wrong_at=None):
    """Negates a matrix, with a branch for each bucket. `wrong_at` is a size that gives a copy."""
    body = f"%r = arith.negf %x : {ANY}"
    if wrong_at:
        faulty = f"""%b = arith.constant {wrong_at[0]} : index
            %l = arith.constant {wrong_at[1]} : index
            %n = arith.muli %s1, %b : index
            %m = arith.muli %s0, %l : index
            %distance = arith.xori %n, %m : index
            %is_right = arith.index_cast %distance : index to i64
            %flag = arith.sitofp %is_right : i64 to f32
            %ratio = arith.divf %flag, %flag : f32
            %scale = tensor.splat %ratio[%s0, %s1] : {ANY}
            %scaled = arith.mulf %x, %scale : {ANY}
            %v = arith.negf %scaled : {ANY}"""
    for at, (batch, length) in reversed([*enumerate(buckets)]):
        rest = re.sub(r"%r\b", f"%r{at}", body)
        is_wrong = wrong_at and batch == wrong_at[0] and wrong_at[1] <= length
        body = f"""%batch{at} = arith.constant {batch} : index
            %length{at} = arith.constant {length} : index
            %is{at} = arith.cmpi eq, %s0, %batch{at} : index
            %fits{at} = arith.cmpi sle, %s1, %length{at} : index
            %both{at} = arith.andi %is{at}, %fits{at} : i1
            %r = scf.if %both{at} -> {ANY} {{
              {faulty if is_wrong else f"%v = arith.negf %x : {ANY}"}
              scf.yield %v : {ANY}
            }} else {{
              {rest}
              scf.yield %r{at} : {ANY}
            }}"""
    return dimopt.parse(f"""func.func @main(%x: {ANY}) -> {ANY} {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %s0 = tensor.dim %x, %c0 : {ANY}
        %s1 = tensor.dim %x, %c1 : {ANY}
        {body}
        return %r : {ANY}
    }}""")


def test_every_version_of_a_ladder_is_reached():
    [verdict] = check_modules(ladder(), ladder(BUCKETS), effort=ORDINARY)
    assert (verdict.outcome, verdict.notes) == ("agrees", [])
    assert verdict.coverage.ops_run == verdict.coverage.ops


@pytest.mark.parametrize("size", [(1, 64), (2, 33), (4, 65), (4, 512)], ids=str)
def test_a_fault_at_either_edge_of_a_bucket_is_found(size):
    [verdict] = check_modules(ladder(), ladder(BUCKETS, size), effort=ORDINARY)
    assert verdict.counterexample.calls[-1].inputs[0].shape == size


@pytest.mark.parametrize(
    "pipeline",
    [
        "cse",
        "block-dynamic-dims,canonicalize",
        "continuous-tile{target-sizes=8},canonicalize",
        "linalg-generalize-named-ops",
    ],
)
@pytest.mark.parametrize(
    ("old", "new"), [("arith.maximumf", "arith.minimumf"), ("arith.addf %in,", "arith.subf %in,")]
)
def test_the_changed_op_is_blamed_whatever_else_has_changed(pipeline, old, new):
    before = dimopt.parse(MLP)
    text = before.run_pipeline(pipeline).to_text()
    assert old in text
    [verdict] = check_modules(before, dimopt.parse(text.replace(old, new)))
    culprit, difference = verdict.counterexample.culprit, verdict.counterexample.difference
    assert new.split()[0] in [op.name for op in culprit.op.walk()]
    assert difference.wrong.shape == difference.before.shape and difference.wrong[difference.worst]


def test_a_tolerance_accepts_what_the_report_says_the_error_is():
    text = """func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
      %one = math.exp %x : tensor<?xf32>
      return %one : tensor<?xf32>
    }"""
    detour = "%root = math.sqrt %one : tensor<?xf32>\n %r = arith.mulf %root, %root : tensor<?xf32>"
    pair = dimopt.parse(text), dimopt.parse(text.replace("return %one", f"{detour}\n return %r"))
    [verdict] = check_modules(*pair)
    assert verdict.outcome == "differs" and verdict.notes[0].endswith(" or 1 (--ulp)")
    outcomes = [check_modules(*pair, tolerance=Tolerance(ulp=n))[0].outcome for n in (0.5, 1)]
    assert outcomes == ["differs", "agrees"]
