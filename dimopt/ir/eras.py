"""The periods of MLIR's text, and what a file has shown of its own."""

from __future__ import annotations

from enum import IntFlag

from dimopt.ir.diagnostics import Location


class Era(IntFlag):
    """One era, or a set of them."""

    Y2021 = 1
    MLIR19 = 2
    MLIR22 = 4
    MLIR24 = 8

    __hash__ = int.__hash__  # Enum's own is written in Python, and the printer hashes one per op.

    @property
    def label(self) -> str:
        return ", ".join(label for label, era in ERA_BY_LABEL.items() if era & self)


ERA_BY_LABEL = {"2021": Era.Y2021, "mlir19": Era.MLIR19, "mlir22": Era.MLIR22, "mlir24": Era.MLIR24}

UNTIL_MLIR19 = Era.Y2021 | Era.MLIR19
UNTIL_MLIR22 = UNTIL_MLIR19 | Era.MLIR22
SINCE_MLIR22 = Era.MLIR22 | Era.MLIR24
SINCE_MLIR19 = Era.MLIR19 | SINCE_MLIR22
ANY_ERA = Era.Y2021 | SINCE_MLIR19

# For a file that fits several eras. mlir22 leads because stock mlir-opt reads it.
_PREFERENCE = (Era.MLIR22, Era.MLIR24, Era.MLIR19, Era.Y2021)


class Style:
    """How a file was written, so that it is printed the same way."""

    def __init__(self) -> None:
        self.eras = ANY_ERA
        # By op or type class. A file from between two eras mixes their spellings.
        self.habits: dict[type, Era] = {}
        self.alias_names: dict[object, str] = {}
        self.forced: Era | None = None
        # An op that means something else in mlir19, in a file that may be from then or from later.
        self.ambiguous: Location | None = None
        # A dump of one function mentions symbols that it does not hold.
        self.is_fragment = False
        self.has_implicit_module = False
        self.reproducer_pipeline: str | None = None

    def note(self, kind: type, eras: Era) -> None:
        """Records that the file spells `kind` as only `eras` do. The first evidence wins."""
        habit = self.habits.get(kind, ANY_ERA)
        self.habits[kind] = habit & eras or habit
        self.eras = self.eras & eras or self.eras

    def era_for(self, kind: type, written: Era = ANY_ERA) -> Era:
        """The era in which to print a `kind` whose own text fitted the eras `written`."""
        if self.forced:
            return self.forced
        fitting = written & self.habits.get(kind, ANY_ERA) or written
        fitting = fitting & self.eras or fitting
        return next(era for era in _PREFERENCE if era & fitting)

    def copy(self) -> Style:
        twin = Style()
        twin.__dict__.update(self.__dict__, habits=dict(self.habits))
        return twin
