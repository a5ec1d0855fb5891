"""The settings of the search in machine code. None of them can change a verdict."""

from math import inf
from typing import NamedTuple


class EnumerationTuning(NamedTuple):
    round_seconds: float = 0.02  # between looks at the clock and at the other engines' verdicts
    fixed_round: int = 0  # states; if set, a round has this many, however long it takes
    narrow_level: int = 32  # states; a level with no more is not worth sharing among threads, nor is a quick one
    # Lassos are sought at this many states, and then whenever the graph has grown by the factor.
    first_look: int = 256
    look_growth: int = 6
    # Depth-first searches start after this long. They get the first share of the next second, and the other later.
    dives_after: float = 0.03
    dive_shares: tuple[float, float] = (0.05, 0.02)
    growing_factor: float = 6  # of the later share, while the queue grows and so no end is in sight
    dive_states: int = 1024  # what the shortest dives expand; a few go much further
    shortening_steps: int = 300_000
    short_lasso: int = 20  # steps; a dive's longer one is pruned, for at most this long
    pruning_seconds: float = 0.2
    pruning_steps: float = inf
    sample_share: float = 0.02  # of the time, for expanding states under the interpreter as well
    least_samples: int = 4
    # A symmetry that nobody asked for is dropped once this share of the states has needed all its images evaluated.
    most_doubted: float = 0.3
    # A symmetry among processes is sought after this many states. A temporal formula usually names a process, so while
    # one is open the search also waits this long.
    seek_after: int = 20_000
    seek_seconds: float = 1.0
    restart_seconds: float = 0.5  # a search that has to start again later than this assumes nothing of channels
    # In `verify bmc`, a search with no reduction has this long to reach a depth, if one with reductions may follow.
    unreduced_seconds: float = 0.3
    hint_after: float = 5.0  # seconds, before a model is said to seem endless
