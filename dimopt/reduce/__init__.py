"""The reducer: shrinks a module for as long as it still shows a fault, and keeps it valid.

    small = reduce_text(text, lambda candidate: crashes(candidate))

An oracle (`oracles`) says which fault a module shows. Each strategy (`strategies`, `sizes`) lists
parts of a module and can take any run of them away. `search` gives each strategy to the
delta-debugging loop of `dimopt.delta` in turn, until none makes progress.
"""

from dimopt.reduce.candidates import Candidate
from dimopt.reduce.oracles import Against, Fault, Oracle, TestScript
from dimopt.reduce.search import Reducer, reduce_text

__all__ = ["Against", "Candidate", "Fault", "Oracle", "Reducer", "TestScript", "reduce_text"]
