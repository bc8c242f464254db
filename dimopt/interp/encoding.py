"""Elements as bytes: padded to whole bytes as attributes hold them, or packed as devices do."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dimopt.interp.dtypes import Array, dtype_of, from_bits, to_bits
from dimopt.interp.errors import CannotRunError
from dimopt.interp.tensors import Tensor
from dimopt.ir import ComplexType, FloatType, IntegralType, Type
from dimopt.ir.dense import storage_size


def bit_width(element: Type) -> int:
    if isinstance(element, IntegralType | FloatType):
        return element.width
    return 8 * dtype_of(element).itemsize


def stored_width(element: Type) -> int:
    """The bits that an element takes in one of IREE's buffers.

    Those of 2 and 4 bits are packed. The others, `i1` included, take a power of two of bytes.
    """
    width = bit_width(element)
    return width if width in (2, 4) else max(8, 1 << (width - 1).bit_length())


def is_native(element: Type) -> bool:
    """Whether its bytes in memory are just those of its numpy dtype."""
    dtype = dtype_of(element)
    return dtype.kind != "O" and bit_width(element) == 8 * dtype.itemsize


def as_bytes(data: Array) -> Array:
    return np.ascontiguousarray(data).reshape(-1).view(np.uint8)


def decode(raw: Array, element: Type, stride: int | None = None) -> Array:
    """The flat elements in the bytes `raw`: one each `stride` bits, by default whole bytes."""
    stride = stride or 8 * storage_size(element)
    count = 8 * raw.size // stride
    if isinstance(element, ComplexType) or (is_native(element) and stride == bit_width(element)):
        return raw[: count * stride // 8].view(dtype_of(element))
    if stride == 8:
        return from_bits(raw & ((1 << bit_width(element)) - 1), element)
    if stride in (2, 4):
        parts = raw[:, None] >> np.arange(0, 8, stride, dtype=np.uint8)
        return from_bits(parts.reshape(-1) & ((1 << bit_width(element)) - 1), element)
    bits = np.unpackbits(raw, count=count * stride, bitorder="little").reshape(count, stride)
    rows = np.packbits(bits[:, : bit_width(element)], axis=1, bitorder="little")
    if rows.shape[1] > 8:
        wide = [int.from_bytes(row.tobytes(), "little") for row in rows]
        return from_bits(np.array(wide, object), element)
    numbers = np.zeros(count, np.uint64)
    for position in range(rows.shape[1]):
        numbers |= rows[:, position].astype(np.uint64) << np.uint64(8 * position)
    return from_bits(numbers, element)


def encode(data: Array, element: Type, stride: int | None = None) -> Array:
    """The bytes that `decode` reads back as `data`. Spare bits are zero."""
    stride = stride or 8 * storage_size(element)
    if is_native(element) and stride == bit_width(element):
        return as_bytes(data)
    numbers = to_bits(data, element).reshape(-1)
    bits = np.zeros((numbers.size, stride), np.uint8)
    for position in range(min(bit_width(element), stride)):
        bits[:, position] = numbers >> position & 1
    return np.packbits(bits, bitorder="little")


def regroup_mask(undefined: Array, old_stride: int, new_stride: int) -> Array:
    """The flat mask of the same bits cut differently. One undefined bit spoils its element."""
    unit = int(np.gcd(old_stride, new_stride))
    pieces = np.repeat(undefined.reshape(-1), old_stride // unit)
    group = new_stride // unit
    return np.asarray(np.pad(pieces, (0, -pieces.size % group)).reshape(-1, group).any(axis=1))


def reinterpret(
    source: Tensor, old: Type, new: Type, width_of: Callable[[Type], int] = bit_width
) -> Tensor:
    """The bits of `source` as a flat tensor of another element type; by default tightly packed."""
    if not (bit_width(old) and bit_width(new)):
        raise CannotRunError(f"cannot be run: it takes '{old}' for '{new}', and one has no bits")
    old_width, new_width = width_of(old), width_of(new)
    count = source.data.size * old_width // new_width
    data = decode(encode(source.data, old, old_width), new, new_width)[:count]
    if source.undefined is None:
        return Tensor(data)
    return Tensor(data, regroup_mask(source.undefined, old_width, new_width)[:count])


def reinterpret_buffer(source: Tensor, old: Type, new: Type, count: int | None) -> Tensor:
    """As `reinterpret`, for elements laid out in one of IREE's buffers.

    IREE packs `i1` only on request. That shows in the `count` of elements that must come out.
    """
    size = source.data.size
    is_packed = count is not None and size * bit_width(old) == count * bit_width(new)
    return reinterpret(source, old, new, bit_width if is_packed else stored_width)
