"""A seeded slice of the program fuzzer, and proof that it notices and shrinks a miscompile."""

import shutil
import sys
from collections import Counter
from dataclasses import replace

import pytest
from click.testing import CliRunner
from fuzz_programs import main
from fuzzing import programs
from fuzzing.campaign import run_campaign
from fuzzing.oracles import refusals
from fuzzing.pipelines import Case
from fuzzing.program_fuzzer import ProgramFuzzer
from fuzzing.programs import Flavor, speculation

from dimopt.analysis.bounds.constraints import Constraints
from dimopt.analysis.poison import PoisonUses
from dimopt.dialects.arith.ops import CmpIOp, MaxSIOp, MaxUIOp
from dimopt.passes.cse import Cse
from dimopt.rewrite import Rewriter

MAXIMUM = """
func.func @main(%a: i8, %b: i8) -> i8 {
  %r = arith.maxsi %a, %b : i8
  return %r : i8
}
"""


def test_a_slice_finds_nothing_and_tests_something():
    fuzzer = ProgramFuzzer(mlir_opt=shutil.which("mlir-opt-22"))
    tally = run_campaign(fuzzer, range(80), jobs=1, batch=80, unit="programs")
    assert [(each.seed, each.detail) for each in tally.findings] == []
    assert tally.counts["check/agrees"] > 120
    assert tally.counts["check/inconclusive"] < 12
    for name in ("canonicalize", "block-dynamic-dims", "simplify-bounds", "multiway-split"):
        assert tally.counts[f"changed/{name}"] >= 3


def test_a_seed_gives_the_same_case_each_time():
    fuzzer = ProgramFuzzer()
    assert fuzzer.case(7) == fuzzer.case(7) != fuzzer.case(8)


def forget_signs(self, op, context):
    for each in op.find(MaxSIOp):
        rewriter = Rewriter.before(each)
        unsigned = rewriter.insert(MaxUIOp(each.operands, each.result_types))
        rewriter.replace(each, unsigned.results)


def test_a_planted_miscompile_is_found_and_shrunk(monkeypatch):
    monkeypatch.setattr(Cse, "run_on", forget_signs)
    fuzzer = ProgramFuzzer((Flavor.UPSTREAM,))
    cases = [*map(fuzzer.case, range(400))]
    seeds = [case.seed for case in cases if "cse" in case.passes and "maxsi" in case.text]
    finding = next(found for seed in seeds for found in fuzzer(range(seed, seed + 1)).findings)
    case, detail = fuzzer.shrunk(finding)
    assert finding.kind.startswith("cse differs")
    assert "@main: differs" in detail
    assert case.passes == ["cse"]
    assert "arith.maxsi" in case.text
    assert case.text.count("\n") < 20


def test_a_fault_on_one_narrow_input_is_found(monkeypatch):
    def never_equal(self, op, context):
        for each in op.find(CmpIOp):
            each.result.replace_uses(Rewriter.before(each).constant(0, each.result.type))

    monkeypatch.setattr(Cse, "run_on", never_equal)
    text = """func.func @main(%a: i6) -> i1 {
      %c = arith.constant 19 : i6
      %triple = arith.muli %a, %c : i6
      %r = arith.cmpi eq, %triple, %a : i6
      return %r : i1
    }"""
    counts = Counter()
    [fault] = ProgramFuzzer().faults([Case(0, text, ["cse"])], counts)
    assert fault.kind.startswith("cse differs")
    assert counts["tried on every input"] == 1


def test_a_bound_that_takes_poison_for_undefined_is_found(monkeypatch):
    monkeypatch.setattr(Constraints, "follows_from", lambda *_: True)
    text = """func.func @main(%x: i4) -> (i4, i4) {
      %c1 = arith.constant 1 : i4
      %c3 = arith.constant 3 : i4
      %unused = arith.constant 0 : i4
      %start = arith.addi %x, %c3 overflow<nsw> : i4
      %r = scf.for %i = %c1 to %c3 step %c1 iter_args(%old = %start) -> i4 : i4 { scf.yield %c1 : i4 }
      return %r, %x : i4, i4
    }"""
    [fault] = ProgramFuzzer().faults([Case(0, text, ["cse"])], Counter())
    assert fault.kind == "a value bound is wrong"


def test_facts_that_trust_a_hoisted_op_are_found(monkeypatch):
    monkeypatch.setattr(PoisonUses, "must_be_valid", lambda *_: True)
    monkeypatch.setattr(programs, "_FAMILIES", [speculation.SPECULATION] * 4)
    fuzzer = ProgramFuzzer((Flavor.IREE,))
    finding = next(found for seed in range(20) for found in fuzzer(range(seed, seed + 1)).findings)
    assert "differs" in finding.kind


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_real_passes_can_go_first():
    plain = ProgramFuzzer((Flavor.UPSTREAM,), shutil.which("mlir-opt-22"))
    fuzzer = replace(plain, real_passes_every=1)
    tally = fuzzer(range(3))
    assert tally.counts["tool/real passes ran first"] == 3
    assert not tally.findings
    assert fuzzer.case(0).text != plain.case(0).text


def test_a_pass_that_crashes_is_a_fault(monkeypatch):
    monkeypatch.setattr(Cse, "run_on", lambda *_: [][0])
    [fault] = ProgramFuzzer().faults([Case(0, MAXIMUM, ["cse"])], Counter())
    assert "the pass 'cse' crashed: IndexError" in fault.kind


@pytest.mark.parametrize(("replacement", "differs"), [("maxsi", False), ("minsi", True)])
def test_against_another_tool(replacement, differs):
    script = f"import sys; print(sys.stdin.read().replace('maxsi', '{replacement}'))"
    fuzzer = ProgramFuzzer(against=f'{sys.executable} -c "{script}"')
    [fault] = fuzzer.faults([Case(0, MAXIMUM, [])], Counter())
    assert (fault is not None) == differs


def test_a_refused_batch_is_narrowed_to_its_culprit():
    tool = shutil.which("dimopt", path=sys.executable.rpartition("/")[0]) or "dimopt"
    faults = refusals(tool, [MAXIMUM, MAXIMUM.replace("%b : i8", "%c : i8")])
    assert [fault is not None for fault in faults] == [False, True]


def test_the_report_counts_programs_and_checks(tmp_path):
    result = CliRunner().invoke(main, ["-n4", "-j1", "--compile-every=0", f"--out={tmp_path}"])
    assert result.exit_code == 0
    assert "ran  changed  refused  pass" in result.output
    assert "4 programs" in result.output
