"""The passes of a slow program are checked in batches, which must not blur the blame."""

import pytest

import dimopt
from dimopt.check import QUICK, CheckOptions
from dimopt.check.dumps import Summary, check_dumps, pipeline, read_dumps
from dimopt.ir import Source

PASSES = 12
LOWERING = 9


def function(number, is_wrong):
    """Twice its argument. Each pass changes a constant that cancels, and one brings in a shift."""
    twice = "arith.shli %x, %one" if number >= LOWERING else "arith.addi %x, %x"
    return f"""func.func @f(%x: i32) -> i32 {{
  %one = arith.constant 1 : i32
  %up = arith.constant {number + is_wrong} : i32
  %down = arith.constant {-number} : i32
  %0 = {twice} : i32
  %1 = arith.addi %0, %up : i32
  %2 = arith.addi %1, %down : i32
  return %2 : i32
}}
"""


def summary(first_wrong, least_inputs=1):
    log = "\n".join(
        f"// -----// IR Dump After P (pass-{n}) //----- //\n{function(n, n >= first_wrong)}"
        for n in range(1, PASSES + 1)
    )
    options = CheckOptions(effort=QUICK._replace(least_inputs=least_inputs), explains=False)
    module = dimopt.parse(function(0, False)).operation
    return Summary(check_dumps(module, read_dumps(Source("log", log)), options))


@pytest.fixture(autouse=True)
def every_run_is_slow(monkeypatch):
    monkeypatch.setattr(pipeline, "_SLOW_RUN", 0)


def test_a_batch_ends_at_a_new_kind_of_op():
    stages = summary(PASSES + 1).stages
    assert [each.number for each in stages if each.outcome == "agrees"] == [1, LOWERING, PASSES]
    assert [each.covered_by.number for each in stages[1 : LOWERING - 1]] == [LOWERING] * 7


def test_more_inputs_run_every_dump():
    assert {each.outcome for each in summary(PASSES + 1, least_inputs=2).stages} == {"agrees"}


@pytest.mark.parametrize("first_wrong", range(1, PASSES + 1))
def test_the_pass_at_fault_stands_alone(first_wrong):
    stages = summary(first_wrong).stages
    assert [each.number for each in stages] == [*range(1, PASSES + 1)]
    assert [each.number for each in stages if each.outcome == "differs"] == [first_wrong]
