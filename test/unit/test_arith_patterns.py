"""Each arith identity, on every input of a narrow type, with every constant and every flag."""

import itertools
import re

import numpy as np
import pytest

import dimopt
from dimopt.interp import Instance
from dimopt.interp.dtypes import from_bits, to_bits
from dimopt.ir import FloatType, Source, verify
from dimopt.rewrite.driver import apply_patterns
from dimopt.syntax import read_module

FLAGS = ["", "overflow<nsw>", "overflow<nuw>"]
EXTENSIONS = ["extsi", "extui"]
BITWISE = ["andi", "ori", "xori"]
EXTENDED = {
    "addui_extended": ", i1",
    "subui_extended": ", i1",
    "mulsi_extended": "",
    "mului_extended": "",
}
FLOAT_PREDICATES = [
    "false",
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
    "true",
]


def function(name, inputs, ops, result):
    """A nest that runs the scalar ops, the last of which gives `%r`, on lists of the inputs."""
    tensors = ", ".join(f"tensor<?x{type_}>" for type_ in inputs.values())
    maps = ", ".join(["affine_map<(i) -> (i)>"] * (len(inputs) + 1))
    body = re.sub(r"= (?!ub\.)", "= arith.", ops).replace(";", "\n")
    return f"""func.func @{name}({", ".join(f"%{k}s: tensor<?x{t}>" for k, t in inputs.items())},
        %out: tensor<?x{result}>) -> tensor<?x{result}> {{
      %all = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}
          ins({", ".join(f"%{key}s" for key in inputs)} : {tensors})
          outs(%out : tensor<?x{result}>) {{
      ^bb0({", ".join(f"%{key}: {type_}" for key, type_ in inputs.items())}, %old: {result}):
        {body}
        linalg.yield %r : {result}
      }} -> tensor<?x{result}>
      return %all : tensor<?x{result}>
    }}"""


@np.errstate(invalid="ignore")
def check(rule, inputs, template, result, **choices):
    """`rule` applies, and wherever a filling of the template is defined its result is kept."""
    fillings = [
        dict(zip(choices, row, strict=True)) for row in itertools.product(*choices.values())
    ]
    programs = [template.format(**filling) for filling in fillings]
    text = "\n".join(function(f"f{n}", inputs, ops, result) for n, ops in enumerate(programs))
    before = read_module(Source("test", text))
    after = before.clone()
    hits, unconverged = apply_patterns(after)
    verify(after)
    assert hits[rule] and not unconverged, hits
    *types, result_type = (t.element for t in before.body.entry.first.function_type.inputs)
    grid = np.indices([1 << type_.width for type_ in types], np.uint64).reshape(len(types), -1)
    arrays = [*map(from_bits, grid, types), from_bits(grid[0] * 0, result_type)]
    old, new = Instance(before), Instance(after)
    for number, ops in enumerate(programs):
        (wanted,), (got,) = (each.call(f"f{number}", arrays) for each in (old, new))
        same = to_bits(wanted.data, result_type) == to_bits(got.data, result_type)
        if isinstance(result_type, FloatType):
            same |= np.isnan(wanted.data.astype(float)) & np.isnan(got.data.astype(float))
        assert (wanted.mask | (same & ~got.mask)).all(), ops


X, XY = {"x": "i3"}, {"x": "i3", "y": "i3"}


@pytest.mark.parametrize("flags", ["nsw", "nuw"])
def test_two_constants_in_a_sum(flags):
    check(
        "merged_constants",
        X,
        "%a = constant {a} : i3; %b = constant {b} : i3; %t = {first} {flags} : i3;"
        "%r = {second} {flags} : i3",
        "i3",
        a=[-4, -1, 1, 3],
        b=[-4, -2, 1, 3],
        first=["addi %x, %a", "subi %x, %a", "subi %a, %x"],
        second=["addi %t, %b", "subi %t, %b", "subi %b, %t"],
        flags=[f"overflow<{flags}>"],
    )


def test_two_constants_that_wrap():
    check(
        "merged_constants",
        X,
        "%a = constant -4 : i3; %b = constant 3 : i3; %t = {first} : i3; %r = {second} : i3",
        "i3",
        first=["addi %x, %a", "subi %x, %a overflow<nsw>", "subi %a, %x"],
        second=["addi %b, %t", "subi %t, %b", "subi %b, %t overflow<nuw>"],
    )


def test_two_factors():
    check(
        "merged_factors",
        X,
        "%a = constant {a} : i3; %b = constant {b} : i3; %t = muli %x, %a {flags} : i3;"
        "%r = muli %t, %b {flags} : i3",
        "i3",
        a=[-4, -2, -1, 2, 3],
        b=[-4, -2, -1, 2, 3],
        flags=FLAGS,
    )


@pytest.mark.parametrize(
    ("rule", "template", "choices"),
    [
        (
            "added_negation",
            "%m = constant -1 : i3; %t = muli %y, %m {f} : i3; %r = addi {order} {f} : i3",
            {"f": FLAGS, "order": ["%x, %t", "%t, %x"]},
        ),
        (
            "negation_left_over",
            "%t = subi %x, %y {f} : i3; %r = subi %t, %x {g} : i3",
            {"f": FLAGS, "g": FLAGS},
        ),
        (
            "fold arith.subi",
            "%t = {first} : i3; %r = subi {order} : i3",
            {"first": ["addi %x, %y", "subi %x, %y", "subi %y, %x"], "order": ["%x, %t", "%t, %x"]},
        ),
        (
            "fold arith.ori",
            "%m = constant -1 : i3; %t = {first} {other}, %x : i3; %r = {second} {order} : i3",
            {
                "first": BITWISE,
                "other": ["%m", "%y"],
                "second": BITWISE,
                "order": ["%x, %t", "%t, %x"],
            },
        ),
        (
            "bits_before_extension",
            "%a = {e} %x : i3 to i5; %b = {f} %y : i3 to i5; %t = {op} %a, %b : i5;"
            "%two = constant 2 : i5; %s = shrui %t, %two : i5; %r = trunci %s : i5 to i3",
            {"e": EXTENSIONS, "f": EXTENSIONS, "op": BITWISE},
        ),
        (
            "fold arith.select",
            "%c = cmpi {predicate}, {order} : i3; %r = select %c, %x, %y : i3",
            {"predicate": ["eq", "ne", "slt"], "order": ["%x, %y", "%y, %x"]},
        ),
        (
            "simpler_select",
            "%c = cmpi slt, %x, %y : i3; %true = constant true; %k = constant 2 : i3;"
            "%u = trunci %y : i3 to i1; %not = xori %u, %true : i1; %t = select {c}, %x, %k : i3;"
            "%r = select {d}, {arms} : i3",
            {"c": ["%c", "%u", "%not"], "d": ["%c", "%not"], "arms": ["%t, %y", "%y, %t"]},
        ),
        (
            "condition_as_number",
            "%c = cmpi ult, %x, %y : i3; %a = constant {a} : i3; %b = constant {b} : i3;"
            "%r = select %c, %a, %b : i3",
            {"a": [-1, 0, 1], "b": [-1, 0, 1]},
        ),
        (
            "poison_operand",
            "%p = ub.poison : i3; %c = cmpi ult, %x, %y : i3; %r = {op} : i3",
            {"op": ["addi %x, %p", "select %c, %x, %p", "select %c, %p, %y"]},
        ),
    ],
)
def test_integer_identity(rule, template, choices):
    check(rule, XY, template, "i3", **choices)


def test_results_that_are_the_same_wherever_defined():
    """`%n` is never 0, so that no division traps."""
    check(
        "fold arith.shrsi",
        X,
        "%one = constant 1 : i3; %n = maxui %x, %one : i3; %k = constant {k} : i3;"
        "%r = {op} {lhs}, %n : i3",
        "i3",
        k=[0, -1],
        lhs=["%k", "%n"],
        op=[
            "divui",
            "divsi",
            "ceildivsi",
            "floordivsi",
            "remui",
            "remsi",
            "shli",
            "shrui",
            "shrsi",
        ],
    )


def test_comparisons_of_extensions():
    check(
        "equality_before_extension",
        XY,
        "%a = {e} %x : i3 to i5; %b = {f} %y : i3 to i5; %r = cmpi {predicate}, %a, %b : i5",
        "i1",
        e=EXTENSIONS,
        f=EXTENSIONS,
        predicate=["eq", "ne", "slt", "ult"],
    )
    check(
        "fold arith.cmpi",
        {"x": "i1"},
        "%e = {e} %x : i1 to i3; %k = constant {k} : i3; %b = constant {b} : i1;"
        "%r = cmpi {predicate}, {operands}",
        "i1",
        e=EXTENSIONS,
        k=[0, -1],
        b=[0, 1],
        predicate=["eq", "ne"],
        operands=["%e, %k : i3", "%b, %x : i1"],
    )


@pytest.mark.parametrize("name", EXTENDED)
@pytest.mark.parametrize("type_", ["i1", "i3"])
def test_extended_results(name, type_):
    high = "i1" if EXTENDED[name] else type_
    for rule, results, result in (
        ("unused_overflow", "%r, %h", type_),
        ("dead code", "%l, %r", high),
    ):
        check(
            rule,
            {"x": type_, "y": type_},
            f"%a = constant {{a}} : {type_}; %b = constant -1 : {type_};"
            f"{results} = {name} {{operands}} : {type_}{EXTENDED[name]}",
            result,
            a=[0, 1] if type_ == "i1" else [0, 1, -4, 3],
            operands=["%x, %a", "%a, %x", "%a, %b", "%x, %x"],
        )


def test_integer_casts():
    check(
        "skipped_cast",
        X,
        "%e = {e} %x : i3 to i5; %i = {cast} %e : i5 to index; %r = index_cast %i : index to i8",
        "i8",
        e=EXTENSIONS,
        cast=["index_cast", "index_castui"],
    )
    check(
        "unseen_sign_bits",
        {"x": "i5"},
        "%n = constant {n} : i5; %s = shrsi %x, %n {exact} : i5; %r = trunci %s {f} : i5 to i3",
        "i3",
        n=[1, 2, 3],
        exact=["", "exact"],
        f=FLAGS,
    )


@pytest.mark.parametrize(
    ("source", "result"),
    [("f8E5M2", "f8E5M2"), ("f8E4M3FN", "bf16"), ("f16", "f8E5M2"), ("bf16", "f8E4M3")],
)
def test_a_float_is_rounded_once(source, result):
    ops = f"%e = extf %x : {source} to f32; %r = truncf %e {{mode}} : f32 to {result}"
    check("rounded_once", {"x": source}, ops, result, mode=["", "upward"])


def test_an_integer_is_rounded_once():
    """f16 holds 11 bits, so by way of f16 an i13 would be rounded twice."""
    ops = "%f = {cast} %x : i13 to {wide}; %r = truncf %f : {wide} to f8E5M2"
    check(
        "rounded_once", {"x": "i13"}, ops, "f8E5M2", cast=["sitofp", "uitofp"], wide=["f16", "f32"]
    )


def test_a_format_without_a_sign_keeps_its_negations():
    module = dimopt.parse("""
    func.func @f(%x: f8E8M0FNU) -> (f8E8M0FNU, f8E8M0FNU) {
      %a = arith.negf %x : f8E8M0FNU
      %b = arith.negf %a : f8E8M0FNU
      %c = arith.mulf %a, %a : f8E8M0FNU
      return %b, %c : f8E8M0FNU, f8E8M0FNU
    }""")
    assert module.run_pipeline("canonicalize").to_text() == module.to_text()


def test_float_identities():
    floats = {"x": "f8E5M2", "y": "f8E5M2"}
    ops = "%a = negf %x : f8E5M2; %b = negf %y : f8E5M2; %r = {op} %a, %b : f8E5M2"
    check("cancelled_signs", floats, ops, "f8E5M2", op=["mulf", "divf"])
    check(
        "fold arith.maxnumf",
        {"x": "f8E5M2"},
        "%k = constant {k} : f8E5M2; %r = {op} %x, %k : f8E5M2",
        "f8E5M2",
        k=["0.0", "-0.0", "1.0", "0x7C", "0xFC", "0x7E"],
        op=["addf", "subf", "mulf", "divf", "maximumf", "minimumf", "maxnumf", "minnumf"],
    )


@pytest.mark.parametrize("cast", ["sitofp", "uitofp"])
def test_comparison_of_a_converted_integer(cast):
    """f8E4M3 holds the integers up to 16: all those of i3, and not all those of i6."""
    for type_, constants in (
        ("i3", ["-4.5", "-2.5", "0.0", "2.5", "7.0", "0x78", "0x7C"]),
        ("i6", ["-15.0", "18.0"]),
    ):
        check(
            "comparison_of_integer",
            {"x": type_},
            f"%f = {cast} %x : {type_} to f8E4M3; %k = constant {{k}} : f8E4M3;"
            "%r = cmpf {predicate}, %f, %k : f8E4M3",
            "i1",
            k=constants,
            predicate=FLOAT_PREDICATES[:8] + FLOAT_PREDICATES[-3:],
        )
