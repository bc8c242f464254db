"""The grammar's actions for affine maps, locations and structure, named after their rules."""

from __future__ import annotations

from typing import Any

from lark import Transformer

from dimopt.ir.affine import AffineExpr, Const, combine, fits_i64
from dimopt.ir.affine_map import AffineMap, IntegerSet
from dimopt.ir.attributes import Attribute, LocationAttr
from dimopt.ir.limits import MAX_NESTING, TOO_DEEP
from dimopt.ir.strings import quote
from dimopt.syntax.literals import Children, LiteralActions


class AffineActions:
    def affine_names(self, children: Children) -> int:
        return len(children)

    def affine_inputs(self, children: Children) -> tuple[int, int]:
        return children[0], children[1] or 0

    def affine_list(self, children: Children) -> Children:
        return children

    def affine_map(self, children: Children) -> Attribute:
        (dim_count, symbol_count), results = children
        return AffineMap(dim_count, symbol_count, results)

    def affine_set(self, children: Children) -> Attribute:
        (dim_count, symbol_count), *constraints = children
        return IntegerSet(dim_count, symbol_count, constraints)

    def constraint(self, children: Children) -> tuple[AffineExpr, bool]:
        lhs, relation, _, rhs = children
        return (rhs - lhs if relation.value == "<" else lhs - rhs), relation.value == "="

    def affine_constant(self, children: Children) -> AffineExpr:
        value = children[0].cursor.integer_at(children[0].position)
        if not fits_i64(value):
            raise children[0].error("constant too large for index")
        return Const(value)

    def affine_negation(self, children: Children) -> Any:
        return -children[0]

    def affine_binary(self, children: Children) -> AffineExpr:
        lhs, operator, rhs = children
        if operator.value == "*" and lhs.has_dims and rhs.has_dims:
            raise operator.error(
                "non-affine expression: at least one of the multiply operands has to be "
                "either a constant or symbolic"
            )
        if operator.value.isalpha() and rhs.has_dims:
            raise operator.error(
                f"non-affine expression: right operand of {operator.value} has to be "
                "either a constant or symbolic"
            )
        if max(lhs.depth, rhs.depth) >= MAX_NESTING:
            raise operator.error(TOO_DEEP)
        return (
            combine("+", lhs, -rhs) if operator.value == "-" else combine(operator.value, lhs, rhs)
        )


class LocationActions:
    def aliased_location(self, children: Children) -> Attribute:
        if not isinstance(children[0].value, LocationAttr):
            raise children[0].error(f"expected location, but found '{children[0].value}'")
        return children[0].value

    def unknown_location(self, children: Children) -> Attribute:
        return LocationAttr("unknown")

    def file_location(self, children: Children) -> Attribute:
        file, line, column, end = children
        column = column.value if column else 0
        return LocationAttr(f"{quote(file.value)}:{line.value}:{column}{end or ''}")

    def range_end(self, children: Children) -> str:
        line, column = children
        return f" to {line.value if line else ''}:{column.value}"

    def named_location(self, children: Children) -> Attribute:
        name, inner = quote(children[0].value), children[1]
        return LocationAttr(f"{name}(", inner, ")") if inner else LocationAttr(name)

    def callsite_location(self, children: Children) -> Attribute:
        return LocationAttr("callsite(", children[0], " at ", children[1], ")")

    def fused_location(self, children: Children) -> Attribute:
        metadata, *members = children
        head = ["fused<", metadata, ">["] if metadata else ["fused["]
        listed = [piece for member in members for piece in (", ", member)]
        return LocationAttr(*head, *listed[1:], "]")


class StructureActions:
    """These hand their parts to the reader, which is the cursor of every token."""

    def _parts(self, children: Children) -> Children:
        return children

    file = uses = successors = regions = resource = resource_group = _parts

    def properties(self, children: Children) -> Any:
        return children[0].value if children else None

    def alias(self, children: Children) -> None:
        children[0].cursor.define_alias(*children)

    def resources(self, children: Children) -> None:
        for name, content in children:
            name.cursor.define_resources(name, content)

    def generic_op(self, children: Children) -> None:
        children[0].cursor.add_generic_op(*children)

    def region_start(self, children: Children) -> Any:
        children[0].cursor.enter_region(children[0].position)
        return children[0].cursor

    def region_so_far(self, children: Children) -> Any:
        return children[0]

    def block_label(self, children: Children) -> None:
        label, arguments = children
        label.cursor.start_block(label, arguments.value if arguments else ())

    def region(self, children: Children) -> Any:
        return children[0].leave_region()


class Actions(
    LiteralActions, AffineActions, LocationActions, StructureActions, Transformer[Any, Any]
):
    """Lark calls these as it reduces, so it builds no tree."""
