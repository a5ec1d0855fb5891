"""The constants of IC3."""

from typing import NamedTuple


class Ic3Tuning(NamedTuple):
    turn_seconds: float = 0.05  # of one target's search
    few_values: int = 40  # for a variable with no more, sets of values make far better lemmas than intervals do
    spent_clauses: int = 1000  # every solution lists their switches, so a solver is replaced after at least so many
    minimising_seconds: float = 0.5  # the least time that is spent on making an invariant smaller
