"""Constant folding and execution share no code, so each is the other's oracle."""

import itertools
import math
import struct
from fractions import Fraction

import numpy as np
import pytest

from dimopt.interp import Instance, Tensor, Trap, dtype_of
from dimopt.interp.dtypes import from_bits, to_bits, wrap
from dimopt.ir import FOLD, DenseAttr, FloatAttr, FloatType, IntegerAttr, IntegerType, Source
from dimopt.syntax import read_module

DIVISIONS = ["divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui"]
TOTAL = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
PARTIAL = [
    *(f"{name} %0, %1" for name in ("shli", "shrsi", "shrui", *DIVISIONS)),
    *(f"{name} %0, %1 exact" for name in ("shrsi", "shrui", "divsi", "divui")),
    *(
        f"{name} %0, %1 overflow<{flag}>"
        for name in ("addi", "subi", "muli", "shli")
        for flag in ("nsw", "nuw")
    ),
]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
COMPARISONS = [f"cmpi {predicate}, %0, %1" for predicate in PREDICATES]
INTEGER_OPS = [*(f"{name} %0, %1" for name in TOTAL), *PARTIAL, *COMPARISONS]


def element(name):
    return IntegerType(int(name[1:])) if name[0] == "i" else FloatType(name)


def program(text, source, result, count):
    """`text` on `count` operands, in one function for scalars and in one for tensors."""
    functions = []
    for name, wrapped in (("scalar", "{}"), ("tensor", "tensor<?x{}>")):
        old, new = wrapped.format(source), wrapped.format(result)
        arguments = ", ".join(f"%{number}: {old}" for number in range(count))
        functions.append(f"""func.func @{name}({arguments}) -> {new} {{
          %r = {text.replace("OLD", old).replace("NEW", new)}
          return %r : {new}
        }}""")
    return Instance(read_module(Source("test", "\n".join(functions))), ordered=True)


class Folder:
    """Folds one op again and again, on constants that are swapped in."""

    def __init__(self, text, source, result, count, lanes=0):
        shape = f"tensor<{lanes}x{{}}>" if lanes else "{}"
        old, new = shape.format(source), shape.format(result)
        zero = "0" if source[0] == "i" else "1.0"
        value = f"dense<{zero}>" if lanes else zero
        lines = [f"%{number} = arith.constant {value} : {old}" for number in range(count)]
        lines.append("%r = " + text.replace("OLD", old).replace("NEW", new))
        *self.constants, self.op = read_module(Source("test", "\n".join(lines))).body.entry.ops
        self.element = element(source)

    def attribute(self, bits):
        if isinstance(self.element, FloatType):
            return FloatAttr.from_bits(bits, self.element)
        return IntegerAttr(bits, self.element)

    def fold(self, attributes):
        for constant, attribute in zip(self.constants, attributes, strict=True):
            constant.attributes["value"] = attribute
        for rule in FOLD.all_of(self.op):
            folded = rule(self.op)
            if isinstance(folded, IntegerAttr | FloatAttr | DenseAttr):
                return folded
        return None

    def bits(self, operands):
        folded = self.fold(map(self.attribute, operands))
        if self.op.name == "arith.truncf" and not folded:
            # A conversion that rounds is not folded, but a constant is rounded when it is read.
            value, type_ = self.attribute(*operands).value, self.op.result.type
            if type_.format.specials == "ieee" and not math.isnan(value):
                folded = FloatAttr(value, type_)
        return folded and (folded.bits if isinstance(folded, FloatAttr) else folded.unsigned)


def columns(rows, type_):
    dtype = object if type_.width > 64 else np.uint64
    return [from_bits(np.array(column, dtype), type_) for column in zip(*rows, strict=True)]


def check_rows(text, source, result, rows):
    """Each row that folds runs to the same bits, as a tensor and, for some rows, as a scalar."""
    count, old, new = len(rows[0]), element(source), element(result)
    folder, instance = Folder(text, source, result, count), program(text, source, result, count)
    folded = {row: folder.bits(row) for row in rows}
    known = [row for row in rows if folded[row] is not None]
    assert known
    (found,) = instance.call("tensor", columns(known, old))
    defined = ~found.mask
    wanted = np.array([folded[row] for row in known], object)
    assert (to_bits(found.data, new).astype(object) == wanted)[defined].all()
    for row, is_defined in list(zip(known, defined, strict=True))[:: len(known) // 20 + 1]:
        (scalar,) = instance.call("scalar", [each[0, ...] for each in columns([row], old)])
        assert scalar.is_defined == is_defined
        assert not is_defined or int(to_bits(scalar.data, new)) == folded[row]
    return instance, [row for row in rows if folded[row] is None], defined


def edges(width):
    top = 1 << width
    numbers = [0, 1, 2, 3, 7, width - 1, width, top // 2 - 1, top // 2, top // 2 + 1, top // 3]
    return sorted({number % top for each in numbers for number in (each, -each)})


def result_of(text, source):
    return "i1" if text.startswith("cmp") else source


@pytest.mark.parametrize("text", INTEGER_OPS)
def test_integer_ops_on_every_pair_of_i8(text):
    """Folds a row of 256 at a time. A row that has poison in it is folded pair by pair.

    That is slow, so an op with a flag gets only the edge cases on its right.
    """
    result = result_of(text, "i8")
    text = f"arith.{text} : OLD"
    by_row, by_pair = Folder(text, "i8", result, 2, 256), Folder(text, "i8", result, 2)
    instance, type_ = program(text, "i8", result, 2), by_row.constants[0].result.type
    lhs = np.arange(256, dtype=np.uint8)
    has_flag = "overflow" in text or "exact" in text
    for rhs in edges(8) if has_flag else range(256):
        rows = [DenseAttr(lhs.tobytes(), type_), DenseAttr(bytes([rhs]), type_)]
        try:
            (found,) = instance.call("tensor", [lhs, np.full(256, rhs, np.uint8)])
        except Trap:
            assert any(name in text for name in DIVISIONS)
            assert rhs == 0 or (rhs == 255 and by_pair.bits((128, rhs)) is None)
            continue
        bits = found.data.view(np.uint8)
        if found.mask.all():
            assert by_row.fold(rows) is None
        elif folded := by_row.fold(rows):
            assert found.is_defined
            assert (bits == np.frombuffer(folded.data, np.uint8)).all()
        else:
            for a in np.flatnonzero(~found.mask).tolist():
                assert by_pair.bits((a, rhs)) in (bits[a], None if rhs == 255 else bits[a])


@pytest.mark.parametrize("width", [1, 3, 13, 32, 33, 64, 65, 128])
def test_integer_ops_at_the_edges_of_other_widths(width):
    source, rows = f"i{width}", list(itertools.product(edges(width), repeat=2))
    for text in INTEGER_OPS:
        if width == 1 and any(name in text for name in DIVISIONS):
            continue
        instance, unfolded, _ = check_rows(
            f"arith.{text} : OLD", source, result_of(text, source), rows
        )
        if unfolded and not any(name in text for name in DIVISIONS):
            (found,) = instance.call("tensor", columns(unfolded, element(source)))
            assert found.mask.all(), text


def float_samples(name):
    type_ = FloatType(name)
    if type_.width <= 8:
        return list(range(0, 1 << type_.width, 1 if type_.width < 8 else 9))
    numbers = [0.0, 1.0, 0.1, 1.5, 2.5, 3.0, 255.5, 1e-7, 6e4, 1e-40, 3e38, 2.0**63, math.inf]
    return sorted({type_.format.encode(sign * x) for x in [*numbers, math.nan] for sign in (1, -1)})


FLOATS = ["f4E2M1FN", "f8E4M3FN", "f8E5M2", "f8E5M2FNUZ", "bf16", "f16", "f32", "f64"]


@pytest.mark.parametrize("source", FLOATS)
def test_float_ops(source):
    rows = list(itertools.product(float_samples(source), repeat=2))
    names = ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf"]
    relations = [order + name for order in "ou" for name in ("eq", "ne", "lt", "le", "gt", "ge")]
    texts = [f"{name} %0, %1" for name in names]
    texts += [f"cmpf {name}, %0, %1" for name in (*relations, "ord", "uno", "true", "false")]
    for text in texts:
        check_rows(f"arith.{text} : OLD", source, result_of(text, source), rows)


@pytest.mark.parametrize("source", FLOATS)
def test_casts_of_floats(source):
    rows, width = [(bits,) for bits in float_samples(source)], FloatType(source).width
    for result in FLOATS:
        if FloatType(result).width != width:
            name = "extf" if FloatType(result).width > width else "truncf"
            check_rows(f"arith.{name} %0 : OLD to NEW", source, result, rows)
    for integer in ("i1", "i8", "i64", "i100"):
        numbers = [(bits,) for bits in edges(element(integer).width)]
        for sign in "su":
            text = f"arith.fpto{sign}i %0 : OLD to NEW"
            instance, unfolded, defined = check_rows(text, source, integer, rows)
            assert defined.all()
            if unfolded:
                assert instance.call("tensor", columns(unfolded, element(source)))[0].mask.all()
            check_rows(f"arith.{sign}itofp %0 : OLD to NEW", integer, source, numbers)


@pytest.mark.parametrize(("narrow", "wide"), [*itertools.combinations([1, 5, 8, 32, 64, 70], 2)])
def test_casts_of_integers(narrow, wide):
    for name in ("extsi %0", "extui %0"):
        rows = [(bits,) for bits in edges(narrow)]
        check_rows(f"arith.{name} : OLD to NEW", f"i{narrow}", f"i{wide}", rows)
    for flag in ("", "overflow<nsw>", "overflow<nuw>"):
        rows = [(bits,) for bits in edges(wide)]
        text = f"arith.trunci %0 {flag} : OLD to NEW"
        instance, unfolded, defined = check_rows(text, f"i{wide}", f"i{narrow}", rows)
        assert defined.all()
        if unfolded:
            assert instance.call("tensor", columns(unfolded, IntegerType(wide)))[0].mask.all()


def test_narrowing_rounds_once():
    """Through f32, this would first become a tie and then go down to even."""
    just_over_half = 1 + 2.0**-8 + 2.0**-40
    bits = struct.unpack("Q", struct.pack("d", just_over_half))
    check_rows("arith.truncf %0 : OLD to NEW", "f64", "bf16", [bits])
    check_rows("arith.sitofp %0 : OLD to NEW", "i64", "bf16", [(2**60 + 2**52 + 1,)])


@pytest.mark.parametrize("width", [1, 5, 8, 64, 70])
def test_bit_counts_and_powers_match_python(width):
    type_, name = IntegerType(width), f"i{width}"
    numbers = list(range(1 << width)) if width <= 8 else edges(width)
    definitions = {
        "ctpop": int.bit_count,
        "ctlz": lambda x: width - x.bit_length(),
        "cttz": lambda x: (x & -x).bit_length() - 1 if x else width,
        "absi": lambda x: abs(type_.signed(x)),
    }
    data = wrap(np.array(numbers, object), type_)
    for op, definition in definitions.items():
        instance = program(f"math.{op} %0 : OLD", name, name, 1)
        wanted = [type_.unsigned(definition(x)) for x in numbers]
        assert to_bits(instance.call("tensor", [data])[0].data, type_).tolist() == wanted
        assert int(to_bits(instance.call("scalar", [numbers[-1]])[0].data, type_)) == wanted[-1]
    instance = program("math.ipowi %0, %1 : OLD", name, name, 2)
    for power in range(min(6, 1 << width >> 1)):
        (found,) = instance.call("tensor", [data, wrap(np.full(len(numbers), power), type_)])
        assert to_bits(found.data, type_).tolist() == [pow(x, power, 1 << width) for x in numbers]
        (scalar,) = instance.call("scalar", [numbers[-1], power])
        assert scalar.data == found.data[-1]


@pytest.mark.parametrize("width", [1, 8, 32, 33, 64, 70])
def test_extended_arithmetic_matches_python(width):
    type_, rows = IntegerType(width), list(itertools.product(edges(width), repeat=2))
    definitions = {
        "addui_extended": lambda a, b: a + b,
        "mului_extended": lambda a, b: a * b,
        "mulsi_extended": lambda a, b: type_.signed(a) * type_.signed(b),
    }
    for name, definition in definitions.items():
        high = IntegerType(1) if name == "addui_extended" else type_
        low_type, high_type = f"tensor<?x{type_}>", f"tensor<?x{high}>"
        text = f"""func.func @main(%a: {low_type}, %b: {low_type}) -> ({low_type}, {high_type}) {{
          %r:2 = arith.{name} %a, %b : {low_type}{f", {high_type}" * (name == "addui_extended")}
          return %r#0, %r#1 : {low_type}, {high_type}
        }}"""
        lows, highs = Instance(read_module(Source("test", text))).call("main", columns(rows, type_))
        exact = [definition(*row) for row in rows]
        assert to_bits(lows.data, type_).tolist() == [type_.unsigned(x) for x in exact]
        assert to_bits(highs.data, high).tolist() == [high.unsigned(x >> width) for x in exact]


@pytest.mark.parametrize("name", ["erf", "erfc", "exp", "log1p", "tanh", "cbrt", "asinh", "sin"])
def test_float_functions_match_python(name):
    points = np.concatenate([np.linspace(-0.9, 25, 999), [1e-30, 0]])
    wanted = np.array([getattr(math, name)(x) for x in points])
    (found,) = program(f"math.{name} %0 : OLD", "f64", "f64", 1).call("tensor", [points])
    np.testing.assert_allclose(found.data, wanted, rtol=1e-15)


@pytest.mark.parametrize("name", ["f16", "f32", "f64"])
def test_fma_rounds_once(name):
    type_ = FloatType(name)
    a, b = np.random.default_rng(0).normal(size=(2, 300)).astype(dtype_of(type_))
    c = -(a * b)
    (found,) = program("math.fma %0, %1, %2 : OLD", name, name, 3).call("tensor", [a, b, c])
    exact = [
        math.prod(map(Fraction, row[:2])) + Fraction(row[2]) for row in np.c_[a, b, c].tolist()
    ]
    assert found.data.any()
    assert found.data.tolist() == [FloatAttr(float(x), type_).value for x in exact]


@pytest.mark.parametrize(
    ("mode", "wanted"),
    [
        ("to_nearest_even", [2048, -2048, 2052, math.inf]),
        ("to_nearest_away", [2050, -2050, 2052, math.inf]),
        ("toward_zero", [2048, -2048, 2050, 65504]),
        ("upward", [2050, -2048, 2052, math.inf]),
        ("downward", [2048, -2050, 2050, 65504]),
    ],
)
def test_rounding_modes(mode, wanted):
    narrowing = program(f"arith.truncf %0 {mode} : OLD to NEW", "f32", "f16", 1)
    (found,) = narrowing.call("tensor", [np.float32([2049, -2049, 2051, 1e5])])
    assert found.data.tolist() == wanted
    adding = program(f"arith.addf %0, %1 {mode} : OLD", "f16", "f16", 2)
    terms = np.float16([[2048, -2048, 2050, 5e4], [1, -1, 1, 5e4]])
    assert adding.call("tensor", [*terms])[0].data.tolist() == wanted
    assert adding.call("scalar", [*terms[:, 0]])[0].data == wanted[0]


def test_undefined_operands_spoil_only_their_own_elements():
    lhs = Tensor(np.int8([1, 2]), np.array([False, True]))
    (found,) = program("arith.addi %0, %1 : OLD", "i8", "i8", 2).call("tensor", [lhs, lhs.data])
    assert found.mask.tolist() == [False, True]
