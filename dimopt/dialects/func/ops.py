"""The ops of the func dialect."""

from __future__ import annotations

from dimopt.dialects.func.families import ATTRIBUTE_LISTS, DirectCall, FunctionReturn, NamedFunction
from dimopt.ir import EXECUTE, Attr, Era, OptionalAttr
from dimopt.syntax import kinds


class FuncOp(NamedFunction, name="func.func"):
    """A named function, or the declaration of one."""

    no_inline = Attr(kinds.PRESENT, default=False)

    former_names = {"func": Era.Y2021}
    default_dialect = "func"


class ReturnOp(FunctionReturn, name="func.return"):
    """Leaves a function with its results."""

    former_names = {"std.return": Era.Y2021}
    parents = ("func.func",)


class CallOp(DirectCall, name="func.call"):
    """Calls a function of the same module."""

    arg_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    res_attrs = OptionalAttr(ATTRIBUTE_LISTS)
    no_inline = Attr(kinds.PRESENT, default=False)

    syntax = (
        "$callee `(` $arguments `)` @mlir24 prop-dict attr-dict "
        "`:` functional-type($arguments, results)"
    )
    former_names = {"std.call": Era.Y2021}
    promises = {EXECUTE}
