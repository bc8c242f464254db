"""What a format string or a directive may ask for while it reads one op."""

from __future__ import annotations

from collections.abc import Sequence

from dimopt.ir.affine import AffineExpr, Dim, Symbol
from dimopt.ir.affine_map import AffineMap
from dimopt.ir.blocks import Block, Region
from dimopt.ir.diagnostics import Location
from dimopt.syntax.aliases import FileTables
from dimopt.syntax.cursor import is_number
from dimopt.syntax.grammar import Parse
from dimopt.syntax.lexer import END
from dimopt.syntax.parser import Parser
from dimopt.syntax.scopes import Argument, RegionScope, Use, ValueTable


class OpParser(Parser):
    def __init__(self, tables: FileTables) -> None:
        super().__init__(tables, tables.source.text)
        self.values = ValueTable(self)
        self.scope = RegionScope(0)
        # A `loc(...)` may name an alias from the end of the file, so all are read last.
        self.unread_locations: list[tuple[Location, int]] = []
        self._affine_uses: tuple[list[Use], list[Use]] | None = None

    def at_operand(self) -> bool:
        """Whether a value comes next that is not a result of the following op."""
        words, at = self.words, self.position
        if words[at][:1] != "%":
            return False
        while words[at][:1] == "%":
            at += 3 if words[at + 1] == ":" and is_number(words[at + 2]) else 1
            if words[at] != ",":
                return words[at] != "="
            at += 1
        return True

    def operand(self) -> Use:
        at = self.position
        if self.words[at][:1] != "%" or self.words[at] == "%":
            raise self.error("expected SSA operand")
        self.position = at + 1
        return at

    def operands(self) -> list[Use]:
        """Any number of values with commas between."""
        if not self.at_operand():
            return []
        uses = [self.operand()]
        while self.words[self.position] == "," and self.words[self.position + 1][:1] == "%":
            self.position += 1
            uses.append(self.operand())
        return uses

    def argument(self) -> Argument:
        """`%name: type`, with its location if it has one."""
        name = self.operand()
        self.expect(":")
        return Argument(name, self.type(), self.trailing_location(self.location(name)))

    def trailing_location(self, location: Location) -> Location:
        """Steps over a `loc(...)`, if one comes next, which `location` will be given."""
        if self.words[self.position] == "loc":
            self.unread_locations.append((location, self.position))
            if self.peek(1) != "(":
                raise self.error("expected '(' in location", self.position + 1)
            self.position = self.end_of_group(self.position + 1)
        return location

    def successor(self) -> Block:
        if self.peek()[:1] != "^":
            raise self.error("expected block name")
        return self.scope.block_named(self.take(), self.position - 1)

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        """`{...}`, whose entry block has `arguments` if the op's syntax has declared them."""
        raise NotImplementedError

    def isolated_region(self, arguments: Sequence[Argument]) -> Region:
        """A region that sees no value from outside, and so may use their names again."""
        outer, self.values = self.values, ValueTable(self)
        try:
            region = self.region(arguments)
            self.values.require_all_defined()
        finally:
            self.values = outer
        return region

    def affine_subscripts(self, opener: str = "[") -> tuple[AffineMap, list[Use]]:
        """`[%i + 1, symbol(%n)]`, as a map and its dims, then its symbols."""
        self.expect(opener)
        subscripts = self._affine_list(self.end_of_group(self.position - 1) - 1)
        self.expect("]" if opener == "[" else ")")
        return subscripts

    def affine_subscript(self) -> tuple[AffineMap, list[Use]]:
        """The same for one expression, which ends at the next `,` or `)`."""
        end = self.position
        while self.words[end] not in (",", ")", END):
            end = self.end_of_group(end) if self.words[end] == "(" else end + 1
        return self._affine_list(end)

    def _affine_list(self, end: int) -> tuple[AffineMap, list[Use]]:
        dims, symbols = self._affine_uses = [], []
        try:
            results = self._parse(Parse("affine_list"), end)
        finally:
            self._affine_uses = None
        return AffineMap(len(dims), len(symbols), results), dims + symbols

    def _variable(self, at: int) -> AffineExpr:
        assert self._affine_uses is not None
        dims, symbols = self._affine_uses
        self.position = at
        if is_symbol := self.accept("symbol"):
            self.expect("(")
        use = self.operand()
        if is_symbol:
            self.expect(")")
        for kind, uses in ((Dim, dims), (Symbol, symbols)):
            for position, earlier in enumerate(uses):
                if self.words[earlier] == self.words[use]:
                    return kind(position)
        (symbols if is_symbol else dims).append(use)
        return Symbol(len(symbols) - 1) if is_symbol else Dim(len(dims) - 1)
