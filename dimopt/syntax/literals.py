"""The grammar's actions for types and attributes. Each method is named after its rule."""

from __future__ import annotations

import re
from typing import Any

from dimopt.ir import attributes as attrs
from dimopt.ir import types
from dimopt.ir.affine_map import AffineMap
from dimopt.ir.attributes import Attribute
from dimopt.ir.dense import DenseResourceAttr, Scalar
from dimopt.ir.queries import DYNAMIC
from dimopt.ir.types import ShapedType, Type
from dimopt.syntax.numbers import holds_numbers, read_dense, read_scalar
from dimopt.syntax.tokens import Token

Children = list[Any]

_SCALARS = (types.IntegralType, types.FloatType)
_ELEMENTS = (*_SCALARS, types.ComplexType, types.VectorType)
_MEMREFS = (types.MemRefType, types.UnrankedMemRefType)


def _is_element(type_: Type, builtin: tuple[type, ...]) -> bool:
    is_of_a_dialect = (
        isinstance(type_, types.OpaqueType) or type(type_).__module__ != Type.__module__
    )
    return is_of_a_dialect or isinstance(type_, builtin)


def read_sizes(shape: str) -> types.Shape:
    """From `4x?x`. Raises ValueError."""
    sizes = [None if word == "?" else int(word[:30]) for word in re.findall(r"\d+|\?", shape)]
    if any(size and size >> 63 for size in sizes):
        raise ValueError("invalid dimension")
    return tuple(sizes)


def _sizes(shape: Token, may_scale: bool = False) -> types.Shape:
    if "*" in shape.value or ("[" in shape.value and not may_scale):
        raise shape.error("invalid dimension")
    try:
        return read_sizes(shape.value)
    except ValueError as problem:
        raise shape.error(str(problem)) from None


def _is_unranked(shape: Token) -> bool:
    return "".join(shape.value.split()) == "*x"


def _scalar(number: Token, type_: Type) -> Scalar:
    try:
        return read_scalar(number.value, type_)
    except ValueError as problem:
        raise number.error(str(problem)) from None


def _shaped(type_: Token) -> ShapedType:
    if not isinstance(type_.value, ShapedType):
        raise type_.error("elements literal must be a shaped type")
    return type_.value


class LiteralActions:
    def value(self, children: Children) -> Any:
        return children[0].value

    def type_list(self, children: Children) -> Children:
        return children

    def function_type(self, children: Children) -> Type:
        inputs, results = children
        return types.FunctionType(inputs, results if isinstance(results, list) else [results])

    def tensor_type(self, children: Children) -> Type:
        shape, element, encoding = children
        if not _is_element(element, _ELEMENTS):
            raise shape.error(f"invalid tensor element type: '{element}'")
        if not _is_unranked(shape):
            return types.TensorType(_sizes(shape), element, encoding)
        if encoding:
            raise shape.error("cannot apply encoding to unranked tensor")
        return types.UnrankedTensorType(element)

    def memref_type(self, children: Children) -> Type:
        shape, element, *extras = children
        if not _is_element(element, _ELEMENTS + _MEMREFS):
            raise shape.error("invalid memref element type")
        layouts = (AffineMap, attrs.StridedLayoutAttr)
        has_layout = len(extras) == 2 or (extras and isinstance(extras[0], layouts))
        layout = extras.pop(0) if has_layout else None
        if layout and not isinstance(layout, (*layouts, attrs.OpaqueAttr)):
            raise shape.error("expected memory space to be last in memref type")
        space = extras.pop(0) if extras else None
        spaces = (attrs.IntegerAttr, attrs.StringAttr, attrs.DictionaryAttr, attrs.OpaqueAttr)
        if extras or (space and not isinstance(space, spaces)):
            raise shape.error("unsupported memory space Attribute")
        if isinstance(space, attrs.IntegerAttr) and space.value == 0:
            space = None
        if _is_unranked(shape):
            if layout:
                raise shape.error("cannot have affine map for unranked memref type")
            return types.UnrankedMemRefType(element, space)
        sizes = _sizes(shape)
        if isinstance(layout, attrs.StridedLayoutAttr) and len(layout.strides) != len(sizes):
            raise shape.error("expected the number of strides to match the rank")
        if isinstance(layout, AffineMap):
            if layout.dim_count != len(sizes):
                raise shape.error(
                    "memref layout mismatch between rank and affine map: "
                    f"{len(sizes)} != {layout.dim_count}"
                )
            layout = None if layout.is_identity else layout
        return types.MemRefType(sizes, element, layout, space)

    def vector_type(self, children: Children) -> Type:
        shape, element = children
        sizes = _sizes(shape, may_scale=True)
        if not all(sizes):
            raise shape.error("vector types must have positive constant sizes")
        if not _is_element(element, _SCALARS):
            raise shape.error("vector elements must be int/index/float type")
        scalable = [axis for axis, word in enumerate(shape.value.split("x")) if "[" in word]
        return types.VectorType(sizes, element, scalable)

    def complex_type(self, children: Children) -> Type:
        if not isinstance(children[0].value, types.IntegerType | types.FloatType):
            raise children[0].error("invalid element type for complex")
        return types.ComplexType(children[0].value)

    def tuple_type(self, children: Children) -> Type:
        return types.TupleType(children)

    def number(self, children: Children) -> Token:
        minus, digits = children
        return Token(
            "", f"-{digits.value}" if minus else digits.value, digits.position, digits.cursor
        )

    def boolean(self, children: Children) -> Any:
        return children[0]

    def number_attribute(self, children: Children) -> Attribute:
        number, type_ = children
        default = types.F64 if "." in number.value else types.I64
        return _scalar(number, type_.value if type_ else default)

    def boolean_attribute(self, children: Children) -> Attribute:
        return _scalar(children[0], types.I1)

    def unit_attribute(self, children: Children) -> Attribute:
        return attrs.UNIT

    def string_attribute(self, children: Children) -> Attribute:
        return attrs.StringAttr(children[0].value, children[1])

    def opaque_attribute(self, children: Children) -> Attribute:
        name, body = children[0].value
        return attrs.OpaqueAttr(name, body, children[1])

    def dense_attribute(self, children: Children) -> Attribute:
        body, type_ = children[0], _shaped(children[1])
        if not holds_numbers(type_):
            return attrs.OpaqueAttr("dense", [f"<{body.value.strip()}>"], type_)
        try:
            return read_dense(body.value, type_)
        except ValueError as problem:
            raise body.error(str(problem)) from None

    def resource_attribute(self, children: Children) -> Attribute:
        return DenseResourceAttr(children[0].value, _shaped(children[1]))

    def symbol_attribute(self, children: Children) -> Attribute:
        return attrs.SymbolRefAttr(*(symbol.value for symbol in children))

    def type_attribute(self, children: Children) -> Attribute:
        return attrs.TypeAttr(children[0])

    def array_attribute(self, children: Children) -> Attribute:
        return attrs.ArrayAttr(children)

    def entry(self, children: Children) -> Children:
        return children

    def dictionary_attribute(self, children: Children) -> Attribute:
        entries: dict[str, Attribute] = {}
        for name, value in children:
            if not name.value:
                raise name.error("expected valid attribute name")
            if name.value in entries:
                raise name.error(f"duplicate key '{name.value}' in dictionary attribute")
            entries[name.value] = value or attrs.UNIT
        return attrs.DictionaryAttr(entries)

    def dense_array_attribute(self, children: Children) -> Attribute:
        element, *numbers = children
        if not isinstance(element.value, _SCALARS):
            raise element.error(f"expected integer or float type, got: '{element.value}'")
        if element.value.width % 8 and element.value is not types.I1:
            raise element.error("element type bitwidth must be a multiple of 8")
        scalars = [_scalar(number, element.value) for number in numbers]
        values = [s.bits if isinstance(s, attrs.FloatAttr) else s.value for s in scalars]
        return attrs.DenseArrayAttr(values, element.value)

    def stride(self, children: Children) -> list[int | None]:
        """In a list, to tell `?` from an offset that was left out."""
        if len(children) == 1:
            return [None]
        stride = int(_scalar(self.number(children), types.INDEX).value)
        if stride == DYNAMIC:
            raise children[-1].error("expected a 64-bit signed integer or '?'")
        return [stride]

    def strided_attribute(self, children: Children) -> Attribute:
        *strides, offset = children
        return attrs.StridedLayoutAttr([each[0] for each in strides], offset[0] if offset else 0)
