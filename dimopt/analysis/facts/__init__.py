"""Ranges and congruences of integers and of the sizes of axes.

`Facts` answers questions. `Known` is what an op's model of the facts interface is written against.
"""

from dimopt.analysis.facts.known import Known, never_misused
from dimopt.analysis.facts.queries import Facts
from dimopt.analysis.facts.terms import Term, is_tracked, size_of, sizes_of, terms_of
from dimopt.analysis.termination import may_stop

__all__ = [
    "Facts",
    "Known",
    "Term",
    "is_tracked",
    "may_stop",
    "never_misused",
    "size_of",
    "sizes_of",
    "terms_of",
]
