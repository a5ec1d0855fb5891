"""The constants of the search for small witnesses."""

from typing import NamedTuple


class WitnessTuning(NamedTuple):
    small_nodes: int = 100  # reachable states with a diagram no larger are written as they are
    most_nodes: int = 20_000  # those with a larger one never are
    search_seconds: float = 20.0  # for the invariant and all the ranks
    share: float = 0.75  # and at most this part of the time that is left
    most_stages: int = 400  # of a rank
    few_values: int = 16  # a lemma may name any set of a variable's values if it has no more, or else an interval
    solvers: int = 24  # the commands are shared among this many, which keeps each query small
