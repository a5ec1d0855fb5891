"""The constants of the bounded search."""

from typing import NamedTuple


class BmcTuning(NamedTuple):
    # A task's turn is this long, or this share of the time that the task has had, whichever is more.
    turn_seconds: float = 0.02
    turn_share: float = 0.5
    shared_task_cost: float = 4  # errors and overflows are rare, so their tasks get less time than a property's
    length_check_from: int = 16  # from this depth on, at powers of two, a task asks whether any run is that long
    most_repeats: int = 16  # the most copies of a counting loop's body in one round

    # The search for a loop of one stuttering step goes first, and then has a multiple of the time for other loops.
    rest_head_start: float = 4.0
    rest_share: float = 3
    most_rest_frames: int = 32

    # A swarm gets a share of the time that the solver took. It gets more at first, since it mostly succeeds soon.
    swarm_share: float = 0.3
    early_swarm_share: float = 5
    early_swarm_rounds: int = 200
    shortest_swarm_seconds: float = 0.01
    longest_swarm_seconds: float = 0.05
    # In a swarm, processes lag for one of these numbers of rounds. Then all hurry, so that runs reach their ends.
    lagging_rounds: tuple[int, ...] = (24, 40)
    hurried_rounds: int = 16
