"""A combiner's neutral element leaves every value as it is."""

import math

import pytest

from dimopt.dialects.arith.combiners import neutral_element
from dimopt.ir import Block, FloatAttr, FloatType, IntegerAttr, IntegerType
from dimopt.ir.registry import op_class
from dimopt.rewrite import Builder, fold

INTEGER_OPS = ["addi", "muli", "andi", "ori", "xori", "maxui", "minui", "maxsi", "minsi"]
FLOAT_OPS = ["addf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"]


def combined(name, value, **fields):
    builder = Builder(Block(), None, None)
    operand = builder.materialize(value)
    op = op_class(f"arith.{name}").create(lhs=operand, rhs=operand, result=value.type, **fields)
    neutral = neutral_element(op)
    op.set_operand(1, builder.materialize(neutral))
    (result,) = fold(builder.insert(op))
    return value if result is operand else result, neutral


@pytest.mark.parametrize("name", INTEGER_OPS)
def test_integers(name):
    for value in (IntegerAttr(n, IntegerType(width)) for width in (1, 3) for n in range(8)):
        assert combined(name, value)[0] is value


@pytest.mark.parametrize("name", FLOAT_OPS)
@pytest.mark.parametrize("type_", ["f4E2M1FN", "f8E5M2", "f8E4M3FN", "f8E4M3FNUZ"])
def test_floats(name, type_):
    # Nothing folds with a NaN, which is the neutral element of `maxnumf` unless it is poison.
    type_, flags = FloatType(type_), frozenset(["nnan"] if "num" in name else [])
    for value in (FloatAttr.from_bits(bits, type_) for bits in range(1 << type_.width)):
        assert math.isnan(value.value) or combined(name, value, fastmath=flags)[0] is value


def test_a_value_that_a_flag_makes_poison_is_not_used():
    one = FloatAttr(1.0, FloatType("f16"))
    assert combined("maxnumf", one, fastmath=frozenset(["nnan"]))[1].value == -math.inf
    assert combined("minnumf", one, fastmath=frozenset(["nnan", "ninf"]))[1].value == 65504
