"""Planted faults are caught, right rewrites are not, and nothing compared is never agreement."""

import pytest

from dimopt.analysis.facts import Facts
from dimopt.analysis.lattice import constant
from dimopt.check import QUICK, THOROUGH, check_modules, worst
from dimopt.ir import Source, verify
from dimopt.syntax import read_module


def module(text):
    result = read_module(Source("test.mlir", text))
    verify(result)
    return result


def check(before, after=None, **options):
    return check_modules(module(before), module(after or before), **options)


def changed(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def sizes(verdict):
    return [array.shape or int(array) for array in verdict.counterexample.calls[-1].inputs]


RAMP = """
#id = affine_map<(i) -> (i)>
func.func @ramp(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) {
  ^bb0(%x: i32, %y: i32):
    %i = linalg.index 0 : index
    %k = arith.index_cast %i : index to i32
    %d = arith.subi %x, %y : i32
    %v = arith.addi %d, %k : i32
    linalg.yield %v : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}
"""

TILED_RAMP = """
#id = affine_map<(i) -> (i)>
func.func @ramp(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %tile = arith.constant 48 : index
  %n = tensor.dim %a, %c0 : tensor<?xi32>
  %whole = affine.apply affine_map<()[n] -> ((n floordiv 48) * 48)>()[%n]
  %r = scf.for %at = %c0 to %n step %tile iter_args(%out = %b) -> tensor<?xi32> {
    %size = affine.min affine_map<(at)[n] -> (48, n - at)>(%at)[%n]
    %early = affine.max affine_map<(at) -> (0, at - 1)>(%at)
    %sa = tensor.extract_slice %a[%at] [%size] [1] : tensor<?xi32> to tensor<?xi32>
    %sb = tensor.extract_slice %out[%at] [%size] [1] : tensor<?xi32> to tensor<?xi32>
    %part = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
        ins(%sa : tensor<?xi32>) outs(%sb : tensor<?xi32>) {
    ^bb0(%x: i32, %y: i32):
      %j = linalg.index 0 : index
      %i = arith.addi %j, %at : index
      %k = arith.index_cast %i : index to i32
      %d = arith.subi %x, %y : i32
      %v = arith.addi %d, %k : i32
      linalg.yield %v : i32
    } -> tensor<?xi32>
    %next = tensor.insert_slice %part into %out[%at] [%size] [1] : tensor<?xi32> into tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}
"""


def test_a_right_tiling_agrees():
    (verdict,) = check(RAMP, TILED_RAMP)
    assert (verdict.outcome, verdict.reason) == ("agrees", "")
    assert verdict.inputs > 8


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("old", "new", "smallest"),
    [
        pytest.param("to %n step", "to %whole step", 1, id="a dropped remainder"),
        pytest.param("%a[%at]", "%a[%early]", 49, id="an offset off by one"),
        pytest.param("subi %x, %y", "subi %y, %x", 1, id="swapped operands"),
        pytest.param("index_cast %i", "index_cast %j", 49, id="a lost index offset"),
    ],
)
def test_a_planted_fault_is_caught_and_shrunk(old, new, smallest, seed):
    (verdict,) = check(RAMP, changed(TILED_RAMP, old, new), seed=seed, effort=QUICK)
    assert verdict.outcome == "differs"
    assert smallest <= sizes(verdict)[0][0] <= smallest + 2


def total(type_, *parts):
    """The sum of a 4096-long vector's (offset, size) parts, one after another."""
    whole, cell = f"tensor<4096x{type_}>", f"tensor<{type_}>"
    steps = "".join(
        f"""
        %p{at} = tensor.extract_slice %a[{offset}] [{size}] [1] : {whole} to tensor<{size}x{type_}>
        %s{at + 1} = linalg.reduce {{ arith.addf }} ins(%p{at} : tensor<{size}x{type_}>)
            outs(%s{at} : {cell}) dimensions = [0]"""
        for at, (offset, size) in enumerate(parts)
    )
    return f"""func.func @total(%a: {whole}) -> {cell} {{
        %s0 = arith.constant dense<0.0> : {cell} {steps}
        return %s{len(parts)} : {cell}
    }}"""


@pytest.mark.parametrize("type_", ["f16", "f32", "f64"])
@pytest.mark.parametrize("parts", [[(0, 4095)], [(2048, 2048), (0, 2047)]], ids=str)
def test_one_term_missing_from_a_long_sum_is_caught(type_, parts):
    assert worst(check(total(type_, (0, 4096)), total(type_, *parts), effort=QUICK)) == "differs"


@pytest.mark.parametrize("type_", ["f16", "f32", "f64"])
def test_a_reordered_sum_agrees(type_):
    before, after = total(type_, (0, 4096)), total(type_, (2048, 2048), (0, 2048))
    (verdict,) = check(before, after, effort=QUICK)
    assert verdict.outcome == "agrees" and "only rounded differently" in verdict.notes[0]


def test_a_reordered_sum_of_fractions_is_told_from_one_that_lost_a_term():
    def of_sines(text):
        sines = "%a = math.sin %x : tensor<4096xf32>\n%s0 ="
        return changed(changed(text, "%a: ", "%x: "), "%s0 =", sines)

    before, after = total("f32", (0, 4096)), total("f32", (2048, 2048), (0, 2048))
    (verdict,) = check(of_sines(before), of_sines(after), effort=QUICK)
    assert verdict.outcome == "agrees"
    after = total("f32", (2048, 2048), (0, 2047))
    assert worst(check(of_sines(before), of_sines(after), effort=QUICK)) == "differs"


def scalar(type_, body):
    return f"func.func @f(%x: {type_}, %y: {type_}) -> {type_} {{ {body}\n return %r : {type_} }}"


FIRST = "%t = arith.constant true\n %r = arith.select %t, %x, %y : TYPE"


@pytest.mark.parametrize(
    ("type_", "body"),
    [
        ("f32", "%z = arith.constant 0.0 : f32\n %r = arith.addf %x, %z : f32"),
        ("f32", "%s = arith.addf %x, %y : f32\n %r = arith.subf %s, %y : f32"),
        (
            "index",
            "%s = arith.index_cast %x : index to i32\n %r = arith.index_cast %s : i32 to index",
        ),
        ("i32", "%m = arith.constant -2147483647 : i32\n %r = arith.maxsi %x, %m : i32"),
    ],
)
def test_what_is_only_nearly_the_identity_differs_from_it(type_, body):
    identity = scalar(type_, FIRST.replace("TYPE", type_))
    assert worst(check(scalar(type_, body), identity, effort=THOROUGH)) == "differs"


@pytest.mark.parametrize(
    "vague",
    [
        "%r = ub.poison : i8",
        "%q = arith.divui %x, %y : i8\n" + FIRST.replace("TYPE", "i8"),
    ],
)
def test_refinement_goes_one_way(vague):
    vague, exact = scalar("i8", vague), scalar("i8", FIRST.replace("TYPE", "i8"))
    assert worst(check(vague, exact)) != "differs"
    assert worst(check(exact, vague, effort=THOROUGH)) == "differs"


@pytest.mark.parametrize(
    "text",
    [
        scalar("i8", "%r = ub.poison : i8"),
        scalar("i8", "%z = arith.constant 0 : i8\n %r = arith.divui %x, %z : i8"),
        scalar("i8", '%r = "unknown.op"(%x) : (i8) -> i8'),
        scalar("tensor<0xi8>", "%r = arith.addi %x, %y : tensor<0xi8>"),
        "func.func @f() { return }",
        "func.func @f(%x: !unknown.type) { return }",
        "func.func @f() -> i8 { cf.br ^again\n ^again: cf.br ^again }",
        "func.func private @f() { return }",
    ],
)
def test_a_check_that_compared_nothing_is_inconclusive(text):
    assert worst(check(text, effort=QUICK._replace(max_steps=500))) == "inconclusive"


def test_a_lost_function_or_a_changed_signature_differs():
    before = scalar("i8", "%r = arith.addi %x, %y : i8")
    assert worst(check(before, changed(before, "@f", "@g"))) == "differs"
    assert worst(check(before, changed(before, "%y: i8", "%y: i8, %z: i8"))) == "differs"


DEMANDING = """
func.func @f(%table: tensor<?x?xf32>, %rows: tensor<?xi64>, %a: tensor<?xf32>, %n: index, %m: index)
    -> (tensor<?xf32>, tensor<?x5xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padded = affine.apply affine_map<()[n] -> (3 * n + 1)>()[%n]
  %size = util.assume.int %padded<umin = 100, udiv = 5> : index
  %grid = tensor.expand_shape %a [[0, 1]] output_shape [%m, 5] : tensor<?xf32> into tensor<?x5xf32>
  %used = util.optimization_barrier %grid : tensor<?x5xf32>
  %width = tensor.dim %table, %c1 : tensor<?x?xf32>
  %fits = arith.cmpi eq, %width, %size : index
  cf.assert %fits, "the widths differ"
  %out = tensor.empty(%m) : tensor<?xf32>
  %r = linalg.map ins(%rows : tensor<?xi64>) outs(%out : tensor<?xf32>) (%row: i64) {
    %i = arith.index_cast %row : i64 to index
    %v = tensor.extract %table[%i, %n] : tensor<?x?xf32>
    linalg.yield %v : f32
  }
  return %r, %grid : tensor<?xf32>, tensor<?x5xf32>
}
"""


@pytest.mark.parametrize("seed", range(4))
def test_inputs_meet_assumptions_assertions_shape_rules_and_index_ranges(seed):
    after = changed(DEMANDING, "%table[%i, %n]", "%table[%c0, %n]")
    assert worst(check(DEMANDING, seed=seed)) == "agrees"
    assert worst(check(DEMANDING, after, seed=seed)) == "differs"


def test_an_assumption_in_one_branch_does_not_narrow_the_other():
    text = """func.func @f(%x: index, %c: i1) -> index {
      %c4 = arith.constant 4 : index
      %c0 = arith.constant 0 : index
      scf.if %c { %a = util.assume.int %x<udiv = 4> : index }
      %r = arith.remui %x, %c4 : index
      return %r : index
    }"""
    assert worst(check(text, changed(text, "return %r", "return %c0"))) == "differs"


COUNTER = """
util.global private mutable @sum = 0 : i32
util.func public @add(%x: i32, %y: i32) {
  %old = util.global.load @sum : i32
  %new = arith.addi %old, %x : i32
  util.global.store %new, @sum : i32
  %may_trap = arith.divui %x, %y : i32
  util.return
}
util.func public @read() -> i32 {
  %sum = util.global.load @sum : i32
  util.return %sum : i32
}
"""


def test_a_call_that_traps_leaves_no_trace_in_the_globals():
    assert [each.outcome for each in check(COUNTER, effort=THOROUGH)] == ["agrees", "agrees"]


def test_state_counts_and_only_the_calls_that_matter_are_shown():
    setter, verdict = check(COUNTER, changed(COUNTER, "addi %old, %x", "addi %x, %x"))
    assert (setter.outcome, verdict.outcome) == ("inconclusive", "differs")
    assert [call.function for call in verdict.counterexample.calls] == ["add", "read"]


def test_missing_data_is_the_same_on_both_sides_and_differs_by_name():
    text = """func.func @f() -> tensor<2x3xf32> {
      %w = arith.constant dense_resource<first> : tensor<2x3xf32>
      return %w : tensor<2x3xf32>
    }"""
    assert worst(check(text)) == "agrees"
    assert worst(check(text, changed(text, "first", "second"))) == "differs"


def test_a_seed_repeats_its_report():
    after = changed(TILED_RAMP, "subi %x, %y", "subi %y, %x")
    reports = [str(check(RAMP, after, seed=seed)[0]) for seed in (1, 1, 2)]
    assert reports[0] == reports[1] != reports[2]


def test_a_wrong_fact_is_caught(monkeypatch):
    assert worst(check(DEMANDING, check_facts=True)) == "agrees"
    monkeypatch.setattr(Facts, "axis", lambda self, value, axis: constant(64, 1))
    (verdict,) = check(DEMANDING, check_facts=True)
    assert "of argument 0" in verdict.reason
    assert "is said to be exactly 1" in verdict.reason


def test_a_tiny_fault_beside_a_reordered_sum_is_not_taken_for_rounding():
    def nudged(text, op):
        nudge = f"""%e = arith.constant dense<1.0e-7> : tensor<4096xf32>
            %a = arith.{op} %x, %e : tensor<4096xf32>
            %s0 ="""
        return changed(changed(text, "%a: ", "%x: "), "%s0 =", nudge)

    before, after = total("f32", (0, 4096)), total("f32", (2048, 2048), (0, 2048))
    assert worst(check(nudged(before, "addf"), nudged(after, "subf"), effort=QUICK)) == "differs"
