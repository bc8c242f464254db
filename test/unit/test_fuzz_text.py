"""A slice of `tools/fuzz_text.py`, and proof that it can see a fault."""

import sys
from collections import Counter
from pathlib import Path

import fuzz_text
import pytest
from fuzzing import peers
from fuzzing.outcomes import Fault, Trial, judge, load

from dimopt.dialects.arith.ops import AddIOp
from dimopt.passes.cse import Cse
from dimopt.syntax.kinds import Flags

SUM = "func.func @f(%x: i8) { %0 = arith.addi %x, %x overflow<nsw> : i8 return }"


def test_a_slice_finds_no_fault():
    tally = fuzz_text.try_seeds(range(800))
    assert [(each.kind, each.seed) for each in tally.findings] == []
    assert tally.counts["accepted"] > 80 and tally.counts["passes run"] > 160


def test_a_hunt_skips_what_it_has_seen():
    fuzz_text.try_seeds(range(40), hunts=True)
    counts = fuzz_text.try_seeds(range(40), hunts=True).counts
    assert counts["like an earlier one"] > 0 == counts["accepted"]


@pytest.mark.parametrize(
    "text",
    [
        "func.func @f(%x: i8) -> i8 { %0 = arith.addi %x, %x : i8 return %0 : i8 }",
        "func.func @unused(%x: i8, %odd: !a.b) { %0 = arith.addi %x, %x : i8 return }",
        """func.func @made_up() {
          %x = builtin.unrealized_conversion_cast to i8
          %0 = arith.addi %x, %x : i8
          "unknown.sink"(%0) : (i8) -> ()
          return
        }""",
    ],
)
def test_a_pass_that_changes_the_meaning_is_a_fault(monkeypatch, text):
    def drop_sums(self, op, context):
        for each in op.find(AddIOp):
            each.result.replace_uses(each.lhs)

    monkeypatch.setattr(Cse, "run_on", drop_sums)
    with pytest.raises(Fault, match="cse differs"):
        judge(text, Trial(passes=["cse"]), Counter())


def test_a_crash_is_a_fault(monkeypatch):
    monkeypatch.setattr(Flags, "read", lambda kind, parser: [][0])
    with pytest.raises(Fault, match="IndexError"):
        judge(SUM, Trial(), Counter())


def test_output_that_does_not_read_back_is_a_fault(monkeypatch):
    monkeypatch.setattr(Flags, "to_text", lambda kind, attribute, show: "<odd>")
    with pytest.raises(Fault, match="output is refused"):
        judge(SUM, Trial(), Counter())


def test_what_only_the_peer_refuses_is_a_gap():
    peer = str(Path(sys.executable).with_name("dimopt"))
    unverified = load(SUM)
    (add,) = unverified.find(AddIOp)
    add.set_operand(0, add.result)
    verdicts = [
        peers.Verdict(0, SUM, load(SUM)),
        peers.Verdict(1, SUM.replace("addi %x", "addi %0"), unverified),
    ]
    found = [(each.seed, each.kind) for each in peers.differences(verdicts, peer, [])]
    assert found == [(1, f"{peers.GAP}: operand #_ does not dominate this use")]
