"""Seeded edits to MLIR text. Most keep it nearly valid, so that they reach past the reader."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from hashlib import blake2b
from random import Random

import numpy as np

from fuzzing.op_edits import edit_op
from fuzzing.specimens import forms, specimens, window_count

_SORTS = {
    "value": r"%[\w$.#-]+",
    "block": r"\^\w+",
    "symbol": r"@[\w$.]+",
    "alias": r"[#!][\w$.]+",
    "shaped": r"\b(?:tensor|memref|vector)<(?:[^<>]|<[^<>]*>)*>",
    "scalar": r"(?<![a-wyz_%@.])(?:index|[su]?i\d+|b?f\d+\w*)\b",
    "op": r"\b[a-z_]+\.[\w.]+",
    "string": r'"[^"\n]*"(?!\()',
    "float": r"-?\d+\.\d*(?:[eE][-+]?\d+)?",
    "integer": r"0x[0-9A-Fa-f]{2,}\b|-?\d+|\?",
    "variable": r"\b[ds]\d\b",
    "word": r"[A-Za-wyz_]\w*",
    "mark": r"->|\S",
}
_ODD = {
    "shaped": "tensor<*xf32> tensor<f32> tensor<0xi8> tensor<?x?xindex> memref<*xf32> memref<f32> "
    "tensor<1000000x1000000xi32> tensor<4xcomplex<f32>> tensor<4x!a.b> tensor<4xf32,#a.b> "
    "vector<4xi32> vector<[4]xf32> vector<f32> tensor<4xvector<2xf32>> i32 index f32",
    "scalar": "i0 i1 i7 i64 i128 ui8 si32 index f16 bf16 f64 f80 f8E4M3FN f4E2M1FN complex<f32> "
    "none !a.b tuple<> vector<2xi8>",
    "integer": "0 0 1 1 -1 -1 2 3 ? ? 63 64 255 -128 2147483648 4294967296 1000000000000 "
    "9223372036854775807 -9223372036854775808 18446744073709551616",
    "float": "0.0 -0.0 1.0e40 1.0e400 0x7FC00000 0xFF800000 1",
    "string": r'"" "\00" "a\"b" "\FF" "é"',
    "variable": "0 1 -1 d0 d1 s0 (d0*2) (d0+d1) (-d0) (d0-1)",
}
_ATTRIBUTES = 'unit 0 -1 1.5 true [] [0] [[]] {} @a::@b i32 array<i64> array<i32:1> #a.b ""'
_FRAGMENTS = {
    "operands": r"%[\w$.#-]+(?:, %[\w$.#-]+)*",
    "group": r"\([^()\n]*\)|\[[^\[\]\n]*\]|<[^<>\n]*>|\{[^{}]*\}",
    "entry": r"\w+ = (?:\[[^\[\]]*\]|<[^<>]*>|[^,{}<>\[\]()\n])+",
    "item": r", (?:<[^<>]*>|[^,{}<>\[\]()\n])+|(?<=[(\[{])(?:<[^<>]*>|[^,{}<>\[\]()\n])+, ",
    "axis": r"(?:\d+|\?)x",
}

_TOKEN = re.compile("|".join(f"(?P<{sort}>{pattern})" for sort, pattern in _SORTS.items()))
_INNER_TOKEN = re.compile(_TOKEN.pattern.replace(_SORTS["shaped"], "(?!)"))


@cache
def _code(text: str) -> int:
    digest = blake2b(text.encode("utf-8", "surrogateescape"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


def _steady_choice(random: Random, texts: Sequence[str], by_length: bool = False) -> str:
    """The winner of a race, so that a new test changes only the few seeds that it wins."""
    codes = np.fromiter(map(_code, texts), np.uint64)
    times = -np.log1p((codes * np.uint64(random.getrandbits(64) | 1) >> 11) / -(2.0**53))
    speeds = np.fromiter(map(len, texts), float) if by_length else 1
    return texts[int((times / speeds).argmin())]


def _by_sort(tokens: Iterable[re.Match[str]]) -> dict[str | None, list[str]]:
    words: dict[str | None, list[str]] = defaultdict(list)
    for token in tokens:
        words[token.lastgroup].append(token[0])
    return {sort: list(dict.fromkeys(each)) for sort, each in words.items()}


@cache
def _vocabulary() -> dict[str | None, list[str]]:
    return _by_sort(_TOKEN.finditer("\n".join(specimens())))


def _pick_token(text: str, random: Random) -> tuple[re.Match[str], str]:
    """A token, and another of its sort."""
    tokens = list(random.choice([_TOKEN, _INNER_TOKEN]).finditer(text))
    token = random.choice([each for each in tokens if each.lastgroup != "mark"] or tokens)
    sort, roll = token.lastgroup or "", random.random()
    choices = _vocabulary()[sort]
    if sort == "op":
        choices = [op for op in choices if op[:4] == token[0][:4]] or choices
    elif sort in _ODD and roll < 0.6:
        choices = _ODD[sort].split()
    elif roll < 0.9:
        choices = [word for word in _by_sort(tokens)[sort] if word != token[0]] or choices
    return token, _steady_choice(random, choices)


def _splice(text: str, span: tuple[int, int], new: str) -> str:
    return text[: span[0]] + new + text[span[1] :]


def replace_token(text: str, random: Random) -> str:
    token, other = _pick_token(text, random)
    return _splice(text, token.span(), other)


def replace_everywhere(text: str, random: Random) -> str:
    """A type or a size that changes in every place often leaves the program valid."""
    for _ in range(10):
        token, other = _pick_token(text, random)
        if token.lastgroup in ("shaped", "scalar", "integer"):
            break
    return token.re.sub(lambda each: other if each[0] == token[0] else each[0], text)


def disturb_token(text: str, random: Random) -> str:
    token = random.choice(list(_INNER_TOKEN.finditer(text)))
    stranger = _steady_choice(random, _vocabulary()[random.choice([*_SORTS])])
    new = random.choice(["", "", f"{token[0]} {token[0]}", stranger, f"{stranger} {token[0]}"])
    return _splice(text, token.span(), new)


def edit_fragment(text: str, random: Random) -> str:
    """Drops, doubles, empties or replaces a list, an item of one, an attribute or an axis."""
    sort, pattern = random.choice(list(_FRAGMENTS.items()))
    if not (found := list(re.finditer(pattern, text))):
        return replace_token(text, random)
    fragment = random.choice(found)
    old = fragment[0]
    choices = ["", random.choice(found)[0]]
    if sort == "group":
        choices += [old[0] + old[-1]]
    elif sort == "entry":
        choices[0] = f"{old.split()[0]} = {random.choice(_ATTRIBUTES.split())}"
    else:
        choices += [f"{old}, {old}" if sort == "operands" else old * 2]
    if sort in ("item", "axis") and random.random() < 0.4:
        return text.replace(old, random.choice(choices))
    return _splice(text, fragment.span(), random.choice(choices))


def edit_line(text: str, random: Random) -> str:
    lines = text.split("\n")
    line = lines.pop(random.randrange(len(lines)))
    stranger = random.choice(_steady_choice(random, specimens()).split("\n"))
    for new in random.choice([[], [line], [line], [line, line], [line, stranger]]):
        lines.insert(random.randint(0, len(lines)), new)
    return "\n".join(lines)


def edit_byte(text: str, random: Random) -> str:
    data = text.encode("utf-8", "surrogateescape")
    at = random.randrange(len(data))
    byte = bytes([random.choice([random.randrange(256), data[at] ^ 1 << random.randrange(7)])])
    rest = random.choice([byte + data[at:], byte + data[at + 1 :], data[at + 1 :], b""])
    return (data[:at] + rest).decode("utf-8", "surrogateescape")


def _other_type(random: Random, old: str) -> str:
    scalar = random.choice(random.choice([_ODD["scalar"], "i1 i32 index f32"]).split())
    size = random.choice(["0", "1", "1", "2", "3", "?", "?"])
    head, _, rest = old.partition("<")
    if not (axes := list(re.finditer(_FRAGMENTS["axis"], old))):
        return random.choice([scalar, scalar, f"tensor<{size}x{old}>", f"vector<2x{old}>"])
    axis = random.choice(axes)
    return random.choice(
        [
            *[_splice(old, axis.span(), f"{size}x")] * 3,
            *[_splice(old, axis.span(), random.choice(["", axis[0] * 2]))] * 2,
            *[re.sub(_SORTS["scalar"], scalar, old)] * 2,
            f"{random.choice(['tensor', 'memref', 'vector'])}<{rest}",
            f"{head}<*x{old[axes[-1].end() :]}",
            f"{old[:-1]}, 1>",
            random.choice(_ODD["shaped"].split()),
        ]
    )


_WEIGHTS: dict[Callable[[str, Random], str], int] = {
    replace_token: 6,
    replace_everywhere: 5,
    edit_fragment: 5,
    disturb_token: 2,
    edit_line: 2,
    edit_byte: 2,
}


def mutant(seed: int) -> str:
    random = Random(seed)
    specimen = _steady_choice(random, specimens(), by_length=True)
    custom, generic = forms(specimen, random.randint(0, window_count(specimen)))
    roll = random.random()
    if roll < 0.35 and generic is not custom:
        return edit_op(generic, random, partial(_other_type, random))
    text = generic if roll > 0.85 else custom
    count = random.choice([1] * 8 + [2, 3])
    for mutate in random.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=count):
        text = mutate(text, random) if text.strip() else text
    return text
