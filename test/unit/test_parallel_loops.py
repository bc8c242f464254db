"""Running a parallel loop on whole arrays gives what running it point by point gives."""

import numpy as np
import pytest

import dimopt
from dimopt.interp import Instance, Trap

LOOP = """
func.func @f(%a: memref<?x?xi32>, %b: memref<?x?xi32>) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %shifted = memref.subview %b[1, 0] [5, 6] [1, 1]
      : memref<?x?xi32> to memref<5x6xi32, strided<[?, 1], offset: ?>>
  scf.parallel (%i, %j) = (%c0, %c1) to (%c5, %c5) step (%c1, %c1) {{
    %x = memref.load %a[%i, %j] : memref<?x?xi32>
    {}
  }}
  return
}}
"""
ADD = """%old = memref.load %b[{}] : memref<?x?xi32>
         %new = arith.addi %old, %x : i32
         memref.store %new, %b[{}] : memref<?x?xi32>"""
INDEPENDENT = {
    "in place": ADD.format("%i, %j", "%i, %j"),
    "inner loop": f"scf.for %k = %c0 to %c5 step %c1 {{ {ADD.format('%j, %i', '%j, %i')} }}",
    "condition": f"""%on = arith.cmpi eq, %i, %j : index
                     scf.if %on {{ {ADD.format("%c0, %j", "%c0, %j")} }}""",
}
RACING = {
    "one element": ADD.format("%c0, %c0", "%c0, %c0"),
    "reads what another writes": ADD.format("%j, %i", "%i, %j"),
    "after a store of its own": "memref.store %x, %a[%j, %i] : memref<?x?xi32>",
    "through a view": ADD.format("%i, %j", "%i, %j")
    + "\nmemref.store %x, %shifted[%i, %j] : memref<5x6xi32, strided<[?, 1], offset: ?>>",
}


def run(body, vectorize, shape=(6, 6)):
    instance = Instance(dimopt.parse(LOOP.format(body)).operation, vectorize=vectorize)
    a, b = np.random.default_rng(0).integers(1, 99, (2, 6, 6), np.int32)
    outputs = instance.call("f", [a[: shape[0], : shape[1]], b])
    return [each.data.tolist() for each in outputs], instance.budget.steps_left


@pytest.mark.parametrize("name", [*INDEPENDENT, *RACING])
def test_same_results(name):
    body = (INDEPENDENT | RACING)[name]
    (at_once, left_at_once), (in_order, left_in_order) = run(body, True), run(body, False)
    assert at_once == in_order
    assert (left_at_once > left_in_order) == (name in INDEPENDENT)


def test_the_first_trap_in_order_is_reported():
    with pytest.raises(Trap, match="axis 1"):
        run(INDEPENDENT["in place"], True, shape=(4, 4))
