"""The constants of the search for local invariants."""

from typing import NamedTuple


class LocalTuning(NamedTuple):
    few_values: int = 40  # a lemma may name any set of a variable's values if it has no more, or else an interval
    solvers: int = 12  # the commands are shared among this many, which keeps each query small
    patience: int = 4  # the attempts at a query about a count, before that count is given up

    starts: int = 256  # the most random initial states that the first runs start from
    start_queries: int = 3000  # and the most queries that are spent on choosing them
    first_rounds: int = 32
    later_rounds: int = 6  # of runs that start from samples
    restarts: int = 4  # from rare samples, before the first guess
    kept_of_round: int = 1000  # the most new samples
    most_values: int = 25_000_000  # in all samples; beyond that, only states that refute a lemma are added
    # Runs start again after this many guesses, or this many refutations.
    guesses_per_test: int = 40
    refutations_per_test: int = 6

    fits_counts: bool = True
    fitted_samples: int = 3000  # a count is fitted to this many samples, and then tested on all
    fits: int = 4  # each takes in some samples that the one before did not fit
    refitting_growth: float = 1.1  # of the samples, after which the counts are tested again
    most_features: int = 1500  # a fit takes time quadratic in them
