"""The globals of `ml_program`. They are of util's families, and share those models."""

from __future__ import annotations

from collections.abc import Sequence

import dimopt.dialects.util.globals  # noqa: F401 (it defines `ShownVisibility`)
from dimopt.dialects.util.base import GlobalLike, GlobalLoad, GlobalStore
from dimopt.ir import EXECUTE, SINCE_MLIR19, OptionalAttr
from dimopt.syntax.kinds import ANY

_ACCESS = "$global_name `:` type($result) attr-dict"


class _Load(GlobalLoad):
    syntax = _ACCESS
    known_in = SINCE_MLIR19

    def result_names(self) -> Sequence[str]:
        return (self.global_name,)


class GlobalLoadOp(_Load, name="ml_program.global_load"):
    """Reads a global."""


class GlobalLoadConstOp(_Load, name="ml_program.global_load_const"):
    """Reads an immutable global."""

    def verify_symbols(self) -> None:
        super().verify_symbols()
        if (target := self.target()) and target.is_mutable:
            raise self.error(f"cannot load as const from mutable global @{target.sym_name}")


class GlobalStoreOp(GlobalStore, name="ml_program.global_store"):
    """Writes a mutable global."""

    syntax = "$global_name `=` $value `:` type($value) attr-dict"
    known_in = SINCE_MLIR19

    def verify_symbols(self) -> None:
        super().verify_symbols()
        if (target := self.target()) and not target.is_mutable:
            raise self.error(f"cannot store to an immutable global @{target.sym_name}")


class GlobalOp(GlobalLike, name="ml_program.global"):
    """A named value that outlives calls. `#ml_program.extern` stands for data given at load."""

    initial_value = OptionalAttr(ANY, "value")

    syntax = (
        "custom<ShownVisibility>($sym_visibility) (`mutable` $is_mutable^)? $sym_name "
        "(`` `(` $initial_value^ `)`)? `:` $global_type attr-dict"
    )
    known_in = SINCE_MLIR19
    promises = {EXECUTE}
    load_op = GlobalLoadOp
    store_op = GlobalStoreOp

    def verify(self) -> None:
        super().verify()
        if not self.is_mutable and self.initial_value is None:
            raise self.error("immutable global must have an initial value")
