"""Value bounds: linear relations between integers and sizes, gathered backwards from a question.

known = ValueBounds(root).at(op)
known.decide(known[size] <= known.axis(tensor, 0))   # True, False, or None for unknown
"""

from dimopt.analysis.bounds.constraints import Constraints
from dimopt.analysis.bounds.engine import ValueBounds
from dimopt.analysis.bounds.rules import on_condition, on_entry, on_exit
from dimopt.analysis.bounds.statements import Either, Quantity, Statement

__all__ = [
    "Constraints",
    "Either",
    "Quantity",
    "Statement",
    "ValueBounds",
    "on_condition",
    "on_entry",
    "on_exit",
]
