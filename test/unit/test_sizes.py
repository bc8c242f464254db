"""Symbolic sizes as values, and the lists of sizes that users give."""

import pytest

from dimopt.analysis.shapes import Size, ceildiv, floordiv, format_shape, minimum, parse_sizes

a, b = Size.dim("s2"), Size.dim("s10")


def test_equal_polynomials_are_one_value():
    assert {(a + 1) * (b + 1), a * b + b + a + 1} == {1 + a + (a + 1) * b}
    assert {a - a + 3, 3} == {3}
    assert minimum(a, b) == minimum(b, minimum(a, b))
    assert ceildiv(a, 4) == -floordiv(-a, 4)


def test_exact_division():
    assert ((a + 1) * b * 32).divide_exactly((a + 1) * 16) == 2 * b
    assert (a * a - b * b).divide_exactly(a - b) == a + b
    assert (a + 1).divide_exactly(a) is (3 * a).divide_exactly(2) is a.divide_exactly(0) is None


def test_substitution_is_simultaneous_and_reaches_into_operators():
    assert (a - 2 * b).substitute({"s2": b, "s10": a}) == b - 2 * a
    assert floordiv(a + b, 4).substitute({"s2": 4 * b, "s10": 9}) == b + 2
    assert minimum(a, 128).dims == {"s2"}


def test_printing():
    assert format_shape([b * a, Size.of(96), a, 3 - 2 * a]) == "(s2*s10)x96xs2x(-2*s2 + 3)"


def test_a_request_has_sizes_ranges_and_lists():
    assert parse_sizes("s0:1, s1:8,16..31") == {
        "s0": [range(1, 2)],
        "s1": [range(8, 9), range(16, 32)],
    }


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("32", "expected NAME:SIZE"),
        ("s0:-1", "expected NAME:SIZE"),
        ("s0=4", "expected NAME:SIZE"),
        ("s0:1,s0:2", "s0 is given twice"),
        ("s0:9..8", "empty range"),
        (f"s0:{1 << 63}", "does not fit"),
    ],
)
def test_a_bad_request_says_what_is_wrong(text, problem):
    with pytest.raises(ValueError, match=problem):
        parse_sizes(text)
