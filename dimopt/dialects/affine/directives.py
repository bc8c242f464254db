"""How affine ops write a map together with its operands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dimopt.dialects.scf.directives import declare, format_carried, read_carried
from dimopt.ir import INDEX, AffineMap, IntegerSet, Value
from dimopt.ir.affine import Const, Symbol, fits_i64
from dimopt.syntax import Directive, Draft, OpParser, Printer, Use

_ONE_SYMBOL = AffineMap(0, 1, [Symbol(0)])


def _read_inputs(parser: OpParser) -> tuple[list[Use], list[Use]]:
    dims = parser.bracketed("(", parser.operand)
    return dims, parser.bracketed("[", parser.operand) if parser.peek() == "[" else []


def _format_applied(printer: Printer, map_: AffineMap | IntegerSet, inputs: Sequence[Value]) -> str:
    dims, symbols = (printer.names(v) for v in (inputs[: map_.dim_count], inputs[map_.dim_count :]))
    return f"{printer.show(map_)}({dims}){f'[{symbols}]' if symbols else ''}"


class AppliedMap(Directive):
    """`#map(%d)[%s]`: a map or set, and its operands."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        at, map_ = parser.position, parser.attribute()
        if not isinstance(map_, AffineMap | IntegerSet):
            raise parser.error("invalid kind of attribute specified", at)
        dims, symbols = _read_inputs(parser)
        # MLIR lets `min` and `max` split their operands anywhere, and checks only how many.
        is_strict = draft.kind.name not in ("affine.min", "affine.max")
        if is_strict and (len(dims), len(symbols)) != (map_.dim_count, map_.symbol_count):
            raise draft.error("dimension or symbol index mismatch")
        draft.set(self.names[0], map_)
        draft.parts[self.names[1]] = dims + symbols

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(_format_applied(printer, getattr(op, self.names[0]), op.operands))


class Subscripts(Directive):
    """`[%i + 1, symbol(%n)]`: a map and its operands, written as one."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        map_, draft.parts["indices"] = parser.affine_subscripts()
        draft.set("map", map_)

    def write(self, printer: Printer, op: Any) -> None:
        printer.write(f"[{format_subscripts(printer, op.map, op.indices)}]")


def format_subscripts(printer: Printer, map_: AffineMap, inputs: Sequence[Value]) -> str:
    names = [printer.name(value) for value in inputs]
    symbols = [f"symbol({name})" for name in names[map_.dim_count :]]
    return ", ".join(expr.to_text_with(names, symbols) for expr in map_.results)


class AffineLoop(Directive):
    """`%i = max #lower(%a) to %n step 2 iter_args(%b = %x) -> (t) {...}`."""

    def read(self, parser: OpParser, draft: Draft) -> None:
        counter = declare(parser, [parser.operand()], [INDEX])
        parser.expect("=")
        self._read_bound(parser, draft, "lower", "max")
        parser.expect("to")
        self._read_bound(parser, draft, "upper", "min")
        step = parser.integer() if parser.accept("step") else 1
        if step < 0:
            raise draft.error("expected step to be representable as a positive signed integer")
        draft.set("step", step)
        carried = read_carried(parser, draft, "iter_args", "inits")
        draft.parts["body"] = [parser.region([*counter, *carried])]

    def _read_bound(self, parser: OpParser, draft: Draft, side: str, keyword: str) -> None:
        has_keyword = parser.accept(keyword)
        uses: list[Use] = []
        if parser.peek()[:1] == "%":
            map_, uses = _ONE_SYMBOL, [parser.operand()]
        elif parser.at_integer():
            bound = parser.integer()
            # A map cannot spell the least integer as one literal.
            map_ = AffineMap(0, 0, [Const(bound) if fits_i64(bound) else Const(bound + 1) - 1])
            if parser.accept(":"):
                parser.type()
        elif isinstance(written := parser.attribute(), AffineMap):
            dims, symbols = _read_inputs(parser)
            map_, uses = written, dims + symbols
            if len(dims) != map_.dim_count:
                raise draft.error("dim operand count and affine map dim count must match")
            if len(symbols) != map_.symbol_count:
                raise draft.error("symbol operand count and affine map symbol count must match")
            if len(map_.results) > 1 and not has_keyword:
                raise draft.error(
                    f"{side} loop bound affine map with multiple results "
                    f"requires '{keyword}' prefix"
                )
        else:
            raise draft.error("expected valid affine map representation for loop bounds")
        draft.set(f"{side}_bound_map", map_)
        draft.parts[f"{side}_bound_operands"] = uses

    def write(self, printer: Printer, op: Any) -> None:
        lower = self._format_bound(printer, op.lower_bound_map, op.lower_bound_operands, "max ")
        upper = self._format_bound(printer, op.upper_bound_map, op.upper_bound_operands, "min ")
        step = f" step {op.step}" if op.step != 1 else ""
        carried = format_carried(printer, "iter_args", op.body, op.inits)
        printer.write(f"{printer.name(op.induction_var)} = {lower} to {upper}{step}{carried} ")
        printer.region(op.body, entry_arguments=False)

    def _format_bound(
        self, printer: Printer, map_: AffineMap, inputs: Sequence[Value], keyword: str
    ) -> str:
        if map_ is _ONE_SYMBOL:
            return printer.name(inputs[0])
        if len(map_.results) != 1:
            return keyword + _format_applied(printer, map_, inputs)
        if not inputs and isinstance(map_.results[0], Const):
            return str(map_.results[0])
        return _format_applied(printer, map_, inputs)
