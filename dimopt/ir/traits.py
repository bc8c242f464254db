"""Properties that an op class declares, and the effects that an op has on memory."""

from enum import IntFlag


class Trait:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


PURE = Trait("pure")
"""No effect on memory: it may be merged with a twin, hoisted or removed. Misused, it is poison."""
RECURSIVE_EFFECTS = Trait("recursive-effects")
"""Has the effects of the ops in its regions, besides those of its own `effects()`."""
SPECULATED = Trait("speculated")
"""Has effects here, but real tools hoist it as if it were pure. Misused, it is poison."""
COMMUTATIVE = Trait("commutative")
CONSTANT = Trait("constant")
"""Pure, with no operands and one result, which its `value` attribute gives."""
TERMINATOR = Trait("terminator")
ISOLATED = Trait("isolated")
"""Its regions use no value from outside."""
SYMBOL_TABLE = Trait("symbol-table")
NO_TERMINATOR = Trait("no-terminator")
"""Its blocks need no terminator."""
GRAPH_REGIONS = Trait("graph-regions")
"""In its single-block regions, a use may come before the definition."""
KEEPS_UNKNOWN_OPS = Trait("keeps-unknown-ops")
"""An unknown custom op in its regions is no error: the region is kept as text from there on."""
KEEPS_CONSTANTS = Trait("keeps-constants")
"""Constants in its regions are not hoisted out of them."""


class Effect(IntFlag):
    NONE = 0
    ALLOCATE = 1
    READ = 2
    WRITE = 4
    """Anything that can be observed: a store, a free, an assertion, a barrier."""
    ANY = 7


NO_EFFECT = Effect.NONE
