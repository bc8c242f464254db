"""Ranges and congruences of integers and of the sizes of axes.

`Facts` answers questions. `Known` is what an op's model of the facts interface is written against.
"""

from dimopt.analysis.facts.known import Known, may_stop
from dimopt.analysis.facts.queries import Facts
from dimopt.analysis.facts.terms import Term, is_tracked, size_of, sizes_of, terms_of

__all__ = ["Facts", "Known", "Term", "is_tracked", "may_stop", "size_of", "sizes_of", "terms_of"]
