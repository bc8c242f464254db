"""MLIR's text: the reader, the printer, and the format strings that drive them both."""

from dimopt.syntax import directives, kinds
from dimopt.syntax.draft import Draft
from dimopt.syntax.elements import Directive
from dimopt.syntax.op_parser import OpParser
from dimopt.syntax.op_printer import Printer, PrintOptions
from dimopt.syntax.opaque import dialect_type
from dimopt.syntax.parser import Parser
from dimopt.syntax.printer import print_op
from dimopt.syntax.reader import read_module
from dimopt.syntax.scopes import Argument, Use

__all__ = [
    "Argument",
    "Directive",
    "Draft",
    "OpParser",
    "Parser",
    "PrintOptions",
    "Printer",
    "Use",
    "dialect_type",
    "directives",
    "kinds",
    "print_op",
    "read_module",
]
