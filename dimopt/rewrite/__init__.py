"""Changing IR: the builder, the rewriter, folding, patterns and the drivers that apply them."""

from dimopt.rewrite.builder import Builder, Listener, constant_attribute
from dimopt.rewrite.folding import Folded, fold
from dimopt.rewrite.patterns import (
    CANONICALIZATION,
    DONE,
    Miss,
    Outcome,
    Pattern,
    PatternSet,
    pattern,
)
from dimopt.rewrite.rewriter import Rewriter

__all__ = [
    "CANONICALIZATION",
    "DONE",
    "Builder",
    "Folded",
    "Listener",
    "Miss",
    "Outcome",
    "Pattern",
    "PatternSet",
    "Rewriter",
    "constant_attribute",
    "fold",
    "pattern",
]
