"""Changing IR: the builder, the rewriter, folding, patterns and the drivers that apply them."""

from dimopt.rewrite.builder import Builder, Listener, constant_attribute
from dimopt.rewrite.folding import Folded, fold
from dimopt.rewrite.patterns import DONE, Miss, Outcome, pattern
from dimopt.rewrite.rewriter import Rewriter

__all__ = [
    "DONE",
    "Builder",
    "Folded",
    "Listener",
    "Miss",
    "Outcome",
    "Rewriter",
    "constant_attribute",
    "fold",
    "pattern",
]
