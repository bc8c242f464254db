"""Number literals and the bodies of `dense<...>`. Faults are raised as ValueError."""

from __future__ import annotations

import re
from binascii import unhexlify
from collections.abc import Iterator

from dimopt.ir.attributes import FALSE, TRUE, FloatAttr, IntegerAttr
from dimopt.ir.dense import DenseAttr, Scalar, scalar_bytes, storage_size
from dimopt.ir.limits import MAX_ELEMENT_WIDTH, MAX_NESTING, TOO_DEEP
from dimopt.ir.types import INDEX, ComplexType, FloatType, IntegralType, ShapedType, Type

_NUMBER = re.compile(r"-?(?:0x[0-9A-Fa-f]+|[0-9]{1,4000}(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?)")
_DENSE_WORD = r"//[^\n]*|\([^()]*\)|(?:-\s*)?[\w.][\w.+-]*|\S"


def read_scalar(text: str, type_: Type) -> Scalar:
    """`text` is a number with its sign, `true` or `false`."""
    if text in ("true", "false"):
        if not (isinstance(type_, IntegralType) and type_.width == 1):
            raise ValueError("expected i1 type for 'true' or 'false' values")
        return IntegerAttr((TRUE if text == "true" else FALSE).value, type_)
    if not _NUMBER.fullmatch(text):
        raise ValueError("expected element literal of primitive type")
    if isinstance(type_, FloatType):
        return _read_float(text, type_)
    if not isinstance(type_, IntegralType) or "." in text:
        noun = "floating point value" if "." in text else "integer literal"
        raise ValueError(f"{noun} not valid for specified type")
    value = int(text, 16 if "x" in text else 10)
    if value < 0 and type_.signedness == "u":
        raise ValueError("negative integer literal not valid for unsigned integer type")
    is_signed = value < 0 or type_.signedness == "s" or type_ is INDEX
    if value != (type_.signed(value) if is_signed else type_.unsigned(value)):
        raise ValueError("integer constant out of range for attribute")
    return IntegerAttr(value, type_)


def _read_float(text: str, type_: FloatType) -> FloatAttr:
    if "." in text:
        return FloatAttr(float(text), type_)
    if "x" not in text:
        raise ValueError(
            "unexpected decimal integer literal for a floating point value; "
            "add a trailing dot to make the literal a float"
        )
    if text[0] == "-":
        raise ValueError("hexadecimal float literal should not have a leading minus")
    if (bits := int(text, 16)) >> type_.width:
        raise ValueError("hexadecimal float constant out of range for type")
    return FloatAttr.from_bits(bits, type_)


def holds_numbers(type_: ShapedType) -> bool:
    """Whether a `dense` of this type is kept as bytes. Any other is kept as its text."""
    element = type_.element
    scalar = element.element if isinstance(element, ComplexType) else element
    return isinstance(scalar, IntegralType | FloatType) and scalar.width <= MAX_ELEMENT_WIDTH


def read_dense(body: str, type_: ShapedType) -> DenseAttr:
    """`body` is what stands between the angle brackets."""
    count = type_.element_count
    if count is None:
        raise ValueError("elements literal type must have static shape")
    body = body.strip()
    if body.startswith('"'):
        return DenseAttr(_read_hexadecimal(body, type_.element, count), type_)
    words = [word for word in re.findall(_DENSE_WORD, body) if not word.startswith("//")]
    if not words:
        if count:
            raise ValueError(f"parsed zero elements, but type ({type_}) expected at least 1")
        return DenseAttr(b"", type_)
    elements: list[str] = []
    rest = iter(words)
    shape = _read_nest(next(rest), rest, elements, 0)
    if next(rest, None):
        raise ValueError("expected '>'")
    if shape and shape != type_.shape:
        raise ValueError(
            f"inferred shape of elements literal ({list(shape)}) "
            f"does not match type ({list(type_.shape)})"
        )
    encoded = {word: _element_bytes(word, type_.element) for word in dict.fromkeys(elements)}
    return DenseAttr(b"".join(map(encoded.__getitem__, elements)), type_)


def _read_nest(word: str, rest: Iterator[str], elements: list[str], depth: int) -> tuple[int, ...]:
    if word != "[":
        elements.append(word)
        return ()
    if depth > MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if (word := next(rest, "")) == "]":
        return (0,)
    inner, length = _read_nest(word, rest, elements, depth + 1), 1
    while (word := next(rest, "")) == ",":
        if _read_nest(next(rest, ""), rest, elements, depth + 1) != inner:
            raise ValueError("tensor literal is invalid; ranks are not consistent between elements")
        length += 1
    if word != "]":
        raise ValueError("expected ',' or ']'")
    return (length, *inner)


def _element_bytes(word: str, element: Type) -> bytes:
    word = "".join(word.split())
    if not isinstance(element, ComplexType):
        return scalar_bytes(read_scalar(word, element))
    parts = word[1:-1].split(",")
    if not word.startswith("(") or len(parts) != 2:
        raise ValueError("expected a complex element such as (1.0, 2.0)")
    return b"".join(scalar_bytes(read_scalar(part, element.element)) for part in parts)


def _read_hexadecimal(literal: str, element: Type, count: int) -> bytes:
    try:
        if not (literal.startswith('"0x') and literal.endswith('"')):
            raise ValueError
        data = unhexlify(literal[3:-1])
    except ValueError:
        raise ValueError("expected string containing hex digits starting with `0x`") from None
    size = storage_size(element)
    if isinstance(element, IntegralType) and element.width == 1:
        # Before mlir24, eight elements share a byte.
        if len(data) == (count + 7) // 8 != count:
            return bytes(data[index // 8] >> index % 8 & 1 for index in range(count))
        data = bytes(byte & 1 for byte in data)
    if len(data) not in (size, size * count):
        raise ValueError("elements hex data size is invalid for provided type")
    return data
