"""Which op a word means, and which word an op goes by, in each era."""

from __future__ import annotations

from dimopt.ir.diagnostics import suggestion
from dimopt.ir.eras import ANY_ERA, Era
from dimopt.ir.operation import Operation
from dimopt.ir.registry import all_ops, find_op


def eras_of_name(kind: type[Operation], name: str) -> Era:
    """The eras that call the op `name`."""
    if name in kind.former_names:
        return kind.former_names[name]
    eras = kind.known_in
    for former in kind.former_names.values():
        eras &= ~former
    return eras


def name_in(kind: type[Operation], era: Era) -> str:
    return next((name for name, eras in kind.former_names.items() if era & eras), kind.name)


SHARED_WORD = "constant"
"""It starts a `func.constant` if a symbol follows, and otherwise 2021's `arith.constant`."""


def op_for_word(
    word: str, next_word: str, default_dialect: str
) -> tuple[type[Operation], Era] | None:
    """The op whose custom form starts with `word`, and the eras that write it so."""
    if word == SHARED_WORD and not next_word.startswith(("@", "{")):
        word = f"std.{word}"
    elif "." not in word:
        if kind := find_op(f"builtin.{word}"):
            return kind, ANY_ERA
        kind = find_op(f"{default_dialect}.{word}") if default_dialect else None
        if kind and word not in kind.former_names:
            return kind, ANY_ERA
        word = word if find_op(word) else f"std.{word}"
    kind = find_op(word)
    return (kind, eras_of_name(kind, word)) if kind else None


def word_for_op(kind: type[Operation], era: Era, default_dialect: str) -> str:
    name = name_in(kind, era)
    dialect, _, rest = name.partition(".")
    return rest if dialect in (default_dialect, "std") and rest and "." not in rest else name


def unknown_op_message(word: str) -> str:
    """Suggests only a name that differs by a slip in the dialect or in the op, but not in both."""
    from difflib import get_close_matches

    dialect, _, rest = word.partition(".")
    known = [name.partition(".")[::2] for name in all_ops()]
    dialects = {prefix for prefix, _ in known}
    if not rest:
        reason, near = "", [*all_ops()]
    elif dialect in dialects:
        names = [name for prefix, name in known if prefix == dialect]
        reason, near = "", [f"{dialect}.{name}" for name in get_close_matches(rest, names, 1, 0.85)]
    else:
        reason = f", because dimopt has no '{dialect}' dialect"
        prefixes = [prefix for prefix, name in known if name == rest]
        near = [f"{prefix}.{rest}" for prefix in get_close_matches(dialect, prefixes, 1, 0.85)]
    hint = suggestion(word, near, cutoff=0.85)
    advice = "; print the input with --mlir-print-op-generic upstream, and dimopt will keep this op"
    return f"custom op '{word}' is unknown{reason}{hint or advice}"
