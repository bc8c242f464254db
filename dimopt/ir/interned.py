"""The base of types, attributes and affine expressions: immutable, and one object per value."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from dimopt.ir.eras import Era


class Formatter:
    """Turns a nested type or attribute into text. The printer's kind substitutes aliases."""

    def __call__(self, item: Interned) -> str:
        return item.to_text(self)

    def era_of(self, kind: type) -> Era:
        """The era in which to write a type or attribute that has several spellings."""
        return Era.MLIR22


PLAIN = Formatter()


class Interned:
    """Equal values are the same object, so `is`, `==` and hashing cost one pointer.

    A subclass names its fields in `__match_args__` and returns `cls._intern(...)` from `__new__`.
    """

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _instances: ClassVar[dict[tuple[object, ...], Any]]

    def __init_subclass__(cls) -> None:
        cls._instances = {}

    @classmethod
    def _intern(cls, *fields: object) -> Self:
        instances: dict[tuple[object, ...], Self] = cls._instances
        instance = instances.get(fields)
        if instance is None:
            instance = object.__new__(cls)
            instance.__dict__.update(zip(cls.__match_args__, fields, strict=True))
            instance = instances.setdefault(fields, instance)
        return instance

    @property
    def parts(self) -> tuple[object, ...]:
        """The fields' values, in order."""
        return tuple(getattr(self, name) for name in self.__match_args__)

    def to_text(self, show: Formatter) -> str:
        """This value as MLIR text, with `show` formatting what is nested in it."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.to_text(PLAIN)


def format_pieces(pieces: tuple[str | Interned, ...], show: Formatter) -> str:
    """Text that was kept as written, around the aliases that it mentioned."""
    return "".join([piece if isinstance(piece, str) else show(piece) for piece in pieces])
