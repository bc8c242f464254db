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
