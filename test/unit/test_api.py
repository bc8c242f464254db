"""The names in `dimopt.__all__`."""

import numpy as np
import pytest

import dimopt

DOUBLE = """
func.func @double(%x: tensor<?xf32>) -> tensor<?xf32> {
  %unused = arith.constant 1 : i8
  %0 = arith.addf %x, %x : tensor<?xf32>
  return %0 : tensor<?xf32>
}"""


def test_a_pipeline_gives_a_new_module():
    before = dimopt.parse(DOUBLE)
    after = before.run_pipeline("cse", explain=True)
    assert "arith.constant" in str(before) and "arith.constant" not in str(after)
    assert "remark: cse: dead code x1" in after.remarks[0]


def test_printing_for_another_era_leaves_the_module_alone():
    module = dimopt.parse("%0 = memref.alloc() {alignment = 64} : memref<f32>")
    assert "alloc() alignment = 64" in module.to_text(syntax="mlir24")
    assert "alloc() {alignment = 64 : i64}" in module.to_text()
    assert '"memref.alloc"()' in module.to_text(generic=True)


def test_execution():
    [result] = dimopt.parse(DOUBLE).execute("double", np.float32([1, 2]))
    assert result.tolist() == [2, 4]


def test_errors():
    with pytest.raises(dimopt.DimoptError, match=r"a\.mlir:1:1: error: custom op 'x' is unknown"):
        dimopt.parse("x", "a.mlir")
    with pytest.raises(dimopt.UsageError, match="did you mean 'cse'"):
        dimopt.parse(DOUBLE).run_pipeline("csee")


TILED = """func.func @f(%x: tensor<4x?xf32>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %dim = tensor.dim %x, %c1 : tensor<4x?xf32>
  %size = util.assume.int %dim<umin = 16, umax = 64, udiv = 16> : index
  %e = tensor.empty(%size) : tensor<2x?xf32>
  %least = arith.minsi %size, %n : index
  %sum = arith.addi %least, %least : index
  return %sum : index
}"""


def test_walking():
    module = dimopt.parse(TILED, "a.mlir")
    assert len(module.walk()) == 9
    assert [op.name for op in module.walk("tensor.*", "func.return")] == [
        "tensor.dim",
        "tensor.empty",
        "func.return",
    ]
    [empty] = module.walk("tensor.empty")
    assert str(empty) == "%1 = tensor.empty(%0) : tensor<2x?xf32>"
    assert (empty.location.line, empty.location.column) == (6, 8)
    assert empty.results[0].type is dimopt.parse_type("tensor<2x?xf32>")
    assert module.walk("arith.constant")[1].value is dimopt.parse_attribute("16 : index")
    assert module.walk("linalg.matmul") == module.walk("other.op") == []
    with pytest.raises(dimopt.UsageError, match=r"did you mean 'tensor\.empty'"):
        module.walk("tensor.emptyy")


def test_facts_and_bounds():
    module = dimopt.parse(TILED)
    empty, least = (op.results[0] for op in module.walk("tensor.empty", "arith.minsi"))
    assert module.facts(empty, -1) == module.facts(empty, 1)
    assert (module.facts(empty, -1).divisor, module.facts(empty, -2).constant) == (16, 2)
    assert module.bounds(empty, -1) == (16, 64)
    assert module.compare(least, "<=", (empty, -1)) is True
    assert module.compare((empty, 1), "!=", 7) is True
    assert module.compare(least, ">", 64) is False
    assert module.compare(least, "==", 16) is None
    for wrong, message in [
        (lambda: module.facts(empty, 2), "has no axis 2"),
        (lambda: module.facts(empty, -3), "has no axis -3"),
        (lambda: module.bounds(empty), "give an axis"),
        (lambda: module.facts(empty.op), "expected a value"),
        (lambda: module.facts(least, at=empty.op), "is not defined where"),
        (lambda: dimopt.parse(TILED).facts(least), "another module"),
    ]:
        with pytest.raises(dimopt.UsageError, match=message):
            wrong()


def replacing_addi(name):
    @dimopt.pattern("arith.addi")
    def replace(op, rewriter):
        return rewriter.create(name, lhs=op.lhs, rhs=rewriter.constant(2))

    return replace


def test_a_pattern_applies_only_where_it_is_given():
    module = dimopt.parse(TILED)
    doubled = module.apply_patterns(replacing_addi("arith.muli"), explain=True, check_each=True)
    assert doubled.walk("arith.muli") and not doubled.walk("arith.addi")
    [remark] = doubled.remarks
    assert (remark.pass_name, remark.fields["counts"]["replace"]) == ("apply-patterns", 1)
    assert module.walk("arith.addi") and not module.run_pipeline("canonicalize").walk("arith.muli")


def test_an_op_given_as_an_operand_is_refused():
    @dimopt.pattern("arith.addi")
    def careless(op, rewriter):
        return rewriter.create("arith.muli", lhs=op.lhs, rhs=op)

    with pytest.raises(TypeError, match=r"'rhs' of arith\.muli needs a Value, got AddIOp"):
        dimopt.parse(TILED).apply_patterns(careless)


def test_checking():
    module, wrong = dimopt.parse(TILED), replacing_addi("arith.subi")
    [verdict] = module.check(module.apply_patterns(wrong))
    assert isinstance(verdict, dimopt.Verdict)
    assert (verdict.function, verdict.outcome) == ("f", "differs")
    assert verdict.counterexample.culprit.op.name == "arith.subi"
    with pytest.raises(dimopt.DimoptError, match="differs after the pass 'replace'"):
        module.run_pipeline("cse", wrong, check_each=True)


def test_a_change_that_cannot_be_checked_is_an_error_unless_allowed():
    module = dimopt.parse(TILED.replace("return %sum", '"other.op"() : () -> ()\n return %sum'))
    right = replacing_addi("arith.muli")
    with pytest.raises(dimopt.DimoptError, match=r"is inconclusive.*allow_inconclusive=True"):
        module.apply_patterns(right, check_each=True)
    allowed = module.apply_patterns(right, check_each=True, allow_inconclusive=True)
    assert [remark.severity for remark in allowed.remarks] == ["warning"]


def test_passes_of_ones_own():
    class Count(dimopt.FunctionPass):
        def run_on(self, op, context):
            context.explain(op.location, "counted", ops=len(op.walk()))

    def drop_return(root):
        root.walk()[-1].erase()

    module = dimopt.parse(TILED)
    assert module.run_pipeline(Count, explain=True).remarks[0].fields == {"ops": 9}
    with pytest.raises(ZeroDivisionError):
        module.run_pipeline(lambda root: 1 / 0)
    with pytest.raises(dimopt.DimoptError, match="'drop_return' left the IR like this"):
        module.run_pipeline(drop_return)
    with pytest.raises(TypeError, match="returned None"):
        module.apply_patterns(dimopt.pattern("arith.addi")(lambda op, rewriter: None))


def test_every_listed_name_exists():
    assert all(getattr(dimopt, name) is not None for name in dimopt.__all__)
