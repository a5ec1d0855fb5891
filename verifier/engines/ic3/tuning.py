"""The constants of IC3."""

from typing import NamedTuple


class Ic3Tuning(NamedTuple):
    turn_seconds: float = 0.05  # the length of a turn of one target's search
    few_values: int = 40  # up to this many values, sets of values make far better lemmas than intervals do
    spent_clauses: int = 1000  # a solver is replaced after at least this many one-query clauses, which bloat solutions
    # The search for local invariants waits until IC3 has had this many seconds, and this multiple of the time that
    # encoding took, since its start cannot be interrupted. It then gets its share, a multiple of IC3's time.
    local_delay: float = 0.25
    local_start: float = 3.0
    local_share: float = 1.0
    minimising_seconds: float = 0.5  # the least time that is spent on making an invariant smaller
