"""Expanding a loop of a structured op keeps its name where that is possible, and its meaning."""

import numpy as np
import pytest

from dimopt.interp.api import execute
from dimopt.ir import AffineMap, FunctionLike, FunctionType, TensorType, verify
from dimopt.ir.structure import IteratorType, structure_of
from dimopt.syntax import read_module
from dimopt.syntax.source import text_source

M, V = "tensor<4x4xf32>", "tensor<4xf32>"
UNARY, BINARY = f"ins(%a : {M}) outs(%c : {M})", f"ins(%a, %b : {M}, {M}) outs(%c : {M})"
MAPS = ", ".join(f"affine_map<(m, n, k) -> ({axes})>" for axes in ("k, m", "k, n", "m, n"))


def module_around(op_text):
    result = V if f"outs(%v : {V})" in op_text else M
    types = {"%a": M, "%b": M, "%c": M, "%v": V}
    arguments = ", ".join(f"{name}: {type_}" for name, type_ in types.items() if name in op_text)
    text = f"func.func @main({arguments}) -> {result} {{ %0 = {op_text} return %0 : {result} }}"
    module = read_module(text_source("<test>", text))
    verify(module)
    return module


def expand(op, loop):
    """Makes the loop into two of extent 2, and retypes the function around the op to match."""
    nest = structure_of(op)
    finer = [[old] if old < loop else [old + 1] for old in range(len(nest.loops))]
    finer[loop] = [loop, loop + 1]
    maps = []
    for operand, map_ in zip(op.operands, nest.maps, strict=True):
        dims = [new for old in map_.bare_dims for new in finer[old]]
        maps.append(AffineMap.of_dims(len(nest.loops) + 1, dims))
        shape = [2 if dim in finer[loop] else 4 for dim in dims]
        operand.type = TensorType(shape, operand.type.element)
    loops = [*nest.loops[: loop + 1], *nest.loops[loop:]]
    new = nest.expanded(op.operands, maps, loops)
    function = op.enclosing(FunctionLike)
    op.block.insert(new, op)
    op.results[0].replace_uses(new.results[0])
    op.erase()
    inputs = [argument.type for argument in new.block.arguments]
    function.update(function_type=FunctionType(inputs, new.result_types))
    return new


@pytest.mark.parametrize(
    ("op_text", "name"),
    [
        (f"linalg.copy {{note}} {UNARY} -> {M}", "copy"),
        (f"linalg.sub {{note}} {BINARY} -> {M}", "sub"),
        (f"linalg.map {{ arith.subf }} {BINARY} {{note}}", "map"),
        (f"linalg.transpose {UNARY} permutation = [1, 0] {{note}}", "transpose"),
        (f"linalg.broadcast ins(%v : {V}) outs(%c : {M}) dimensions = [0] {{note}}", "broadcast"),
        (
            f"linalg.reduce {{ arith.subf }} ins(%a : {M}) outs(%v : {V}) dimensions = [0] {{note}}",
            "reduce",
        ),
        (f"linalg.softmax {{note}} dimension(1) {UNARY} -> {M}", "softmax"),
        (f"linalg.contract indexing_maps = [{MAPS}] {{note}} {BINARY} -> {M}", "contract"),
        (f"linalg.matmul {{note}} {BINARY} -> {M}", "generic"),
    ],
)
def test_expanding_each_loop(op_text, name):
    def only_op(module):
        return next(op for op in module.walk() if structure_of(op))

    original = module_around(op_text)
    nest, generator = structure_of(only_op(original)), np.random.default_rng(0)
    arguments = nest.op.block.arguments
    inputs = [generator.integers(-5, 5, each.type.shape).astype("f4") for each in arguments]
    (wanted,) = execute(original, "main", inputs)
    for loop, kind in enumerate(nest.loops):
        assert nest.can_expand(loop) == (kind is not IteratorType.INDIVISIBLE)
        if nest.can_expand(loop):
            module = module_around(op_text)
            new = expand(only_op(module), loop)
            verify(module)
            assert (new.name, list(new.discardable_attributes)) == (f"linalg.{name}", ["note"])
            shapes = [argument.type.shape for argument in new.block.arguments]
            (got,) = execute(module, "main", list(map(np.reshape, inputs, shapes)))
            np.testing.assert_allclose(got.reshape(wanted.shape), wanted, rtol=1e-6)
