"""The constants of inference."""

from typing import NamedTuple


class Language(NamedTuple):
    """How much a lemma may say. Each variable costs 1, a plain fact 2, and a more involved one more."""

    most_cost: int
    most_variables: int
    most_of_a_sort: int
    most_for_a_fact: int
    most_inside: int  # for a fact inside a quantifier
    has_roles: bool = True


class InferenceTuning(NamedTuple):
    # Each round has one of these languages, and more samples than the round before.
    languages: tuple[Language, ...] = (
        Language(10, 4, 3, 3, 2),
        Language(13, 5, 3, 4, 2),
        Language(15, 6, 3, 4, 3),
        Language(18, 6, 3, 7, 5, has_roles=False),
    )
    first_steps: int = 30_000  # of random runs, over all the instances
    steps_growth: int = 4
    most_steps: int = 1_000_000  # in one round
    least_steps_a_second: int = 8000  # a slower instance gets fewer steps
    first_instances: int = 5
    symbol_seconds: float = 0.1  # in the first round, for the interpreter's tests of one condition on the samples
    first_waiting_states: int = 150  # for a rank, in each instance
    first_round_seconds: float = 12.0
    proof_seconds: float = 5.0  # in the first round
    seconds_growth: float = 3.0
    quick_size_seconds: float = 0.5
    most_nodes: int = 4000  # in one search for a cube
    minimising_seconds: float = 10.0
    report_share: float = 0.2  # of the time, kept for proving the lemmas of a search that fails
    most_report_seconds: float = 12.0
