"""Makes a failing input small. `fails` says whether a candidate still shows the same fault."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from dimopt.ir import (
    TERMINATOR,
    CallLike,
    DimoptError,
    FunctionLike,
    FunctionType,
    Operation,
    Value,
    functions_in,
    is_dead,
    verify,
)
from dimopt.syntax import PrintOptions, print_op, read_module
from dimopt.syntax.source import text_source

T = TypeVar("T")
Edit = Callable[[], None]

_STAND_INS = 2


def shrink_list(items: Sequence[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Drops ever shorter runs of items."""
    kept, width = list(items), max(len(items) // 2, 1)
    while width:
        for end in range(len(kept), 0, -width):
            candidate = kept[: max(end - width, 0)] + kept[end:]
            if fails(candidate):
                kept = candidate
        width //= 2
    return kept


def shrink_text(text: str, fails: Callable[[str], bool]) -> str:
    """For any text, valid or not: drops lines, and then tokens."""
    for piece in (r".*\n|.+", r"\s*(?:[\w.%@#!^]+|\S)|\s+"):
        text = "".join(shrink_list(re.findall(piece, text), lambda kept: fails("".join(kept))))
    return text


def shrink_program(text: str, fails: Callable[[str], bool]) -> str:
    """For valid MLIR: edits the IR, and offers only candidates that verify."""
    root = read_module(text_source("<shrinking>", text))
    tried, has_shrunk = {text}, True
    while has_shrunk:
        number, has_shrunk = 0, False
        while number < len(edits := [*_edits(copy := root.clone())]):
            edits[number]()
            if (candidate := _printed(copy)) and candidate not in tried:
                tried.add(candidate)
                if fails(candidate):
                    root, text, has_shrunk = copy, candidate, True
                    continue
            number += 1
    return text


def _printed(root: Operation) -> str | None:
    try:
        verify(root)
    except DimoptError:
        return None
    return print_op(root, PrintOptions(local_scope=True))


def _edits(root: Operation) -> Iterator[Edit]:
    """The boldest come first."""
    called = {op.callee for op in root.walk() if isinstance(op, CallLike)}
    entries = [each for each in functions_in(root) if each.symbol and each.symbol not in called]
    for function in entries:
        if len(returns := function.returns()) == 1 and len(returns[0].operands) != 1:
            for value in returns[0].operands:
                yield partial(_return_only, function, [value])
            for value in returns[0].operands:
                others = [each for each in returns[0].operands if each is not value]
                yield partial(_return_only, function, others)
    yield partial(_erase_dead, root)
    for op in root.walk()[:0:-1]:
        if not op.is_used and TERMINATOR not in op.traits:
            yield op.erase
        holder = op.enclosing(FunctionLike)
        for result in op.results:
            if result.users:
                for other in _stand_ins(result)[:_STAND_INS]:
                    yield partial(_replace, result, other)
                if holder in entries and op.operands:
                    yield partial(_take_as_argument, holder, result)
    for holder in entries:
        if len(returns := holder.returns()) == 1 and len(returns[0].operands) == 1:
            source = returns[0].operands[0].op
            for value in source.operands if source else ():
                yield partial(_return_only, holder, [value])
        yield partial(_drop_unused_arguments, holder)


def _stand_ins(value: Value) -> list[Value]:
    """Values of its type that are there before it: its op's operands, and its block's arguments."""
    near = (*value.owner.operands, *value.block.arguments)
    return [other for other in near if other.type is value.type]


def _erase_dead(root: Operation) -> None:
    for op in root.walk()[:0:-1]:
        if is_dead(op):
            op.erase()


def _replace(old: Value, new: Value) -> None:
    old.replace_uses(new)
    _erase_dead([*old.owner.ancestors()][-1])


def _update_signature(function: FunctionLike, results: Sequence[Value] | None = None) -> None:
    inputs = [argument.type for argument in function.code.entry.arguments]
    outputs = function.function_type.results if results is None else [r.type for r in results]
    function.update(function_type=FunctionType(inputs, outputs))


def _return_only(function: FunctionLike, values: Sequence[Value]) -> None:
    function.returns()[0].set_operands(values)
    _update_signature(function, values)
    _erase_dead(function)


def _take_as_argument(function: FunctionLike, value: Value) -> None:
    _replace(value, function.code.entry.add_argument(value.type))
    _update_signature(function)


def _drop_unused_arguments(function: FunctionLike) -> None:
    for argument in function.code.entry.arguments[::-1]:
        if not argument.users:
            function.code.entry.erase_argument(argument.index)
    _update_signature(function)
