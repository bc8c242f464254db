"""Files as people save them, numbers, and the limits on hostile input."""

import codecs
import math
import random
import struct

import ml_dtypes
import numpy as np
import pytest

import dimopt
from dimopt.ir.floats import FLOAT_FORMATS
from dimopt.ir.limits import MAX_NESTING

CLEAN = """#a = #other.thing<x = [
  1, 2
]>
func.func @f(%x: i8) -> i8 attributes {other.a = #a} {
  %0 = arith.addi %x, %x : i8
  return %0 : i8
}
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.replace("  ", "\t").encode(),
        CLEAN.replace("\n", " ").strip().encode(),
        f"// 形状 размер\n{CLEAN}// no final newline".encode(),
        b"// gr\xf6\xdfe\n" + CLEAN.encode(),
    ],
)
def test_a_resaved_file_reads_the_same(saved):
    assert str(dimopt.parse(saved)) == str(dimopt.parse(CLEAN))


def test_an_empty_file_is_an_empty_module():
    assert str(dimopt.parse("")) == "module {\n}\n"


def test_bytecode_is_named_as_such():
    with pytest.raises(dimopt.DimoptError, match=r"bytecode.*mlir-opt"):
        dimopt.parse(b"ML\xefR\x0d\x00")


@pytest.mark.parametrize(
    ("stray", "message"), [("\x1b[1m", "terminal colour code"), ("\xa0", r"character U\+00A0")]
)
def test_an_invisible_character_is_named(stray, message):
    with pytest.raises(dimopt.DimoptError, match=message):
        dimopt.parse(CLEAN.replace("return", f"{stray}return"))


def test_strings_and_symbols_survive():
    once = str(
        dimopt.parse(b'func.func private @"\\"\\\\ \xcf\x80"() attributes {a.b = "\xff\\t"}')
    )
    assert '@"\\22\\\\ \\CF\\80"() attributes {a.b = "\\FF\\09"}' in once
    assert str(dimopt.parse(once)) == once


NUMPY_TYPES = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
}


@pytest.mark.parametrize("name", NUMPY_TYPES)
def test_small_floats_match_numpy_and_read_back(name):
    format_ = FLOAT_FORMATS[name]
    every = np.arange(0, 1 << format_.width, 1 if format_.width <= 8 else 13)
    with np.errstate(invalid="ignore"):
        values = every.astype(f"u{(format_.width + 7) // 8}").view(NUMPY_TYPES[name]).astype(float)
    for bits, value in zip(every.tolist(), values.tolist(), strict=True):
        assert format_.decode(bits).hex() == value.hex()
        if math.isfinite(value):
            assert format_.encode(value) == bits
        text = format_.to_text(bits)
        assert (int(text, 16) if "x" in text else format_.encode(float(text))) == bits


def test_rounding_to_f32_matches_the_machine():
    rng = random.Random(0)
    for _ in range(2000):
        value = math.ldexp(rng.uniform(-1, 1), rng.randint(-155, 127))
        assert FLOAT_FORMATS["f32"].encode(value) == struct.unpack("I", struct.pack("f", value))[0]


NESTS = {
    "generic regions": lambda n: '"x.y"() ({' * n + "}) : () -> ()" * n,
    "custom regions": lambda n: (
        "func.func @f(%c: i1) {" + "scf.if %c {" * n + '"x.y"() : () -> ()' + "}" * n + "return }"
    ),
    "arrays": lambda n: f'"x.y"() {{a = {"[" * n}{"]" * n}}} : () -> ()',
    "types": lambda n: f'"x.y"() : () -> {"tuple<" * n}{">" * n}',
    "dense": lambda n: (
        f'"x.y"() {{a = dense<{"[" * n}1{"]" * n}> : tensor<{"1x" * n}i8>}} : () -> ()'
    ),
    "expressions": lambda n: (
        f'"x.y"() {{a = affine_map<(i) -> (i{" floordiv 2" * n})>}} : () -> ()'
    ),
    "aliases": lambda n: "#a0 = 0\n" + "".join(f"#a{i + 1} = [#a{i}]\n" for i in range(n)),
}


@pytest.mark.parametrize("nest", NESTS.values(), ids=NESTS)
def test_nesting_works_up_to_a_limit(nest):
    printed = str(dimopt.parse(nest(MAX_NESTING - 10)).run_pipeline("cse"))
    assert str(dimopt.parse(printed)) == printed
    with pytest.raises(
        dimopt.DimoptError, match=r"<input>:\d+:\d+: error: .*deeper than the limit"
    ):
        dimopt.parse(nest(5000))


@pytest.mark.parametrize("doubled", ["[#a{0}, #a{0}]", "#x.y<#a{0}, #a{0}>"])
def test_aliases_that_blow_up_are_refused(doubled):
    text = "#a0 = 0\n" + "".join(f"#a{i + 1} = {doubled.format(i)}\n" for i in range(80))
    with pytest.raises(dimopt.DimoptError, match="aliases expand"):
        dimopt.parse(text)


def test_an_op_that_repeats_another_is_read_on_its_own_terms():
    def body(*lines):
        header = "func.func @f(%m: memref<4x4xf32>, %i: index, %j: index, %x: f32) {"
        return "\n".join([header, *lines, "return }"])

    def load(name, subscripts):
        return f"%{name} = affine.load %m[{subscripts}] : memref<4x4xf32>"

    loads = [load("a", "%i, %j"), load("b", "%j, %i"), load("c", "%i, %i"), load("d", "%i, %j")]
    ops = dimopt.parse(body(*loads)).walk("affine.load")
    assert [[value.index for value in op.operands] for op in ops] == [
        [0, 1, 2],
        [0, 2, 1],
        [0, 1],
        [0, 1, 2],
    ]
    assert [op.location.line for op in ops] == [2, 3, 4, 5]
    assert ops[0].attributes is not ops[1].attributes
    with pytest.raises(dimopt.DimoptError, match=r"3:\d+: error: use of value '%x' expects"):
        dimopt.parse(body(load("a", "%i, %j"), load("b", "%i, %x"), load("c", "%i, %j")))
