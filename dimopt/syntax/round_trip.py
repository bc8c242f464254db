"""`--verify-roundtrip`: checks that printed IR reads back as the same IR."""

from __future__ import annotations

from dimopt.ir import DimoptError, Operation, Source
from dimopt.syntax.op_printer import PrintOptions
from dimopt.syntax.printer import print_op
from dimopt.syntax.reader import read_module

_GENERIC = PrintOptions(generic=True)


def verify_round_trip(module: Operation) -> None:
    """Raises a `DimoptError` if the custom or the generic form loses or changes anything."""
    wanted = print_op(module, _GENERIC)
    for form, text in (("custom", print_op(module)), ("generic", wanted)):
        problem = f"the {form} form of this module does not read back as the same IR"
        try:
            again = read_module(Source("<printed>", text))
        except DimoptError as error:
            cause = error.diagnostic
            raise DimoptError(module.location, problem).with_note(
                cause.location, cause.message
            ) from None
        if print_op(again, _GENERIC) != wanted:
            raise DimoptError(module.location, problem)
