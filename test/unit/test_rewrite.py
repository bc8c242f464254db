"""The rewriter, pattern sets and the driver."""

import pytest

from dimopt.dialects.arith.ops import AddIOp, MulIOp, ShLIOp
from dimopt.ir import I64, Operation, Source, StringAttr, verify
from dimopt.rewrite import CANONICALIZATION, DONE, Listener, Miss, Pattern, PatternSet, Rewriter
from dimopt.rewrite.driver import DriverConfig, MissListener, apply_patterns
from dimopt.syntax import read_module

DOUBLING = """
func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  %1 = arith.addi %0, %y : i32
  return %1 : i32
}"""


def read(text=DOUBLING):
    return read_module(Source("test.mlir", text))


def names(root):
    verify(root)
    return [op.name.removeprefix("arith.") for op in root.walk() if op.name.startswith("arith.")]


def as_shift(op, rewriter):
    if op.lhs is not op.rhs:
        return Miss("{} does not double", op.name)
    return ShLIOp.create(lhs=op.lhs, rhs=rewriter.constant(1, op.lhs.type), result=op.lhs.type)


def as_product(op, rewriter):
    if op.lhs is not op.rhs:
        return Miss("it does not double")
    return MulIOp.create(lhs=op.lhs, rhs=rewriter.constant(2, op.lhs.type), result=op.lhs.type)


def swap(op, rewriter):
    rewriter.set_operands(op, op.operands[::-1])
    return DONE


class Log(MissListener):
    def __init__(self):
        self.misses = []

    def missed(self, op, pattern, reason):
        self.misses.append((pattern.name, str(reason)))


@pytest.mark.parametrize("root", [AddIOp, "arith.addi"])
def test_a_set_applies_for_one_run_and_registers_nothing(root):
    first, second = read(), read()
    result = apply_patterns(first, PatternSet("mine", [Pattern(as_shift, root)]))
    assert (names(first), result.hits["as_shift"]) == (["constant", "shli", "addi"], 1)
    apply_patterns(second)
    assert names(second) == ["addi", "addi"]


@pytest.mark.parametrize(("benefit", "made"), [(1, "shli"), (2, "muli")])
def test_benefit_goes_before_the_order_of_definition(benefit, made):
    root = read()
    inner = PatternSet("inner", [Pattern(as_product, AddIOp, benefit=benefit)])
    apply_patterns(root, PatternSet("outer", [Pattern(as_shift, AddIOp), inner]))
    assert names(root)[1] == made


def test_a_set_runs_only_its_own_patterns():
    text = """func.func @f(%x: i8) -> i32 {
      %0 = arith.extsi %x : i8 to i16
      %1 = arith.extsi %0 : i16 to i32
      return %1 : i32
    }"""
    for patterns, left in ((PatternSet("none"), 2), (CANONICALIZATION, 1)):
        apply_patterns(root := read(text), patterns)
        assert len(names(root)) == left


def test_a_pattern_may_match_an_unregistered_op():
    root = read('"my.marker"() : () -> ()\n"my.other"() : () -> ()')
    apply_patterns(root, PatternSet("mine", [Pattern(lambda op, rewriter: [], "my.marker")]))
    assert [op.name for op in root.walk()[1:]] == ["my.other"]


def test_a_listener_hears_why_a_pattern_missed():
    log = Log()
    apply_patterns(read(), PatternSet("mine", [Pattern(as_shift, AddIOp)]), log)
    assert set(log.misses) == {("as_shift", "arith.addi does not double")}


def test_patterns_that_never_settle_are_reported_and_leave_valid_ir():
    root = read()
    (stop,) = apply_patterns(root, PatternSet("mine", [Pattern(swap, AddIOp)])).unconverged
    assert (stop.scope.name, stop.last_rewrites) == ("func.func", ["swap"])
    assert names(root) == ["addi", "addi"]


def test_the_limits_bound_the_rewrites():
    patterns = PatternSet("mine", [Pattern(swap, AddIOp)])
    result = apply_patterns(read(), patterns, config=DriverConfig(max_iterations=3, max_rewrites=2))
    assert (result.hits["swap"], len(result.unconverged)) == (6, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda r, op: r.set_operand(op, 0, op.rhs),
        lambda r, op: r.set_type(op.result, I64),
        lambda r, op: r.set_attribute(op, "note", StringAttr("x")),
        lambda r, op: r.update(op, overflow_flags=frozenset({"nsw"})),
        lambda r, op: r.replace_uses(op.rhs, op.lhs, lambda user: user is op),
    ],
)
def test_the_listener_hears_of_each_change(change):
    heard = []
    listener = Listener()
    listener.changed = heard.append
    op = read().find(AddIOp)[1]
    change(Rewriter.before(op, listener), op)
    assert op in heard


@pytest.mark.parametrize("name", ["arith.addi", "vm.global.i32"])
def test_a_taken_op_name_is_an_error(name):
    with pytest.raises(TypeError, match=f"may not be called '{name}'"):

        class Impostor(Operation, name=name):
            pass
