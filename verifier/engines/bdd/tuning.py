"""The constants of the BDD engine."""

from typing import NamedTuple


class BddTuning(NamedTuple):
    most_gb: float | None = None  # reserved for nodes; by default, all of the budget's memory
    # Each pair is a number of nodes in the reached set, and the cache size (as a power of two) from that number on.
    cache_bits: tuple[tuple[int, int], ...] = ((0, 19), (30_000, 21), (100_000, 22), (400_000, 24))

    orders_by_process: bool = True  # the first order keeps each process's variables together
    orders_by_index: bool = True  # the first order also joins the array elements that one computed index selects
    partner_share: float = 0.7  # a process follows the one with which it shares more than this part of what it shares
    spare_levels: int = 128  # kept free on top, where the automata of temporal formulas do best
    common_share: float = 0.9  # a variable that more than this part of the commands use goes last

    chaining_seconds: float = 0.04  # a shorter search needs no machine code
    look_pause: float = 4  # after a look at the states, chaining goes on for this many times as long
    first_work: int = 4_000_000  # the results that the first round of saturation may compute, at some 20 a microsecond
    work_growth: int = 4
    # A round that is cut short with a diagram this small has met a long count, which starves the levels above it.
    counting_nodes: int = 1000
    counting_share: float = 0.5  # of such a round's time, for which chaining then gives every relation its turn
    saturated_levels: int = 20_000  # with more, its recursion could overflow the stack

    untuned_seconds: float = 0.5  # shorter chaining keeps its first order
    untuned_nodes: int = 10_000  # a search with a smaller diagram keeps its first order
    tuning_growth: float = 3  # chaining sifts again once its diagram has grown by this factor
    sifting_share: float = 0.4  # sifting may take this share of the search's time so far
    last_sifting_factor: float = (
        0.5  # of that share once every state is reached, since less work is left to gain from it
    )
    sifted_runs: tuple[int, ...] = (1, 4, 1, 8, 2, 1)  # how many neighbouring variables each pass moves together
    sifting_growth: float = 1.2  # a run stops moving one way once the diagram is this much larger than the best
    worth_restarting: float = 1.3  # the least gain for which the search moves to a sifted order

    gate_nodes: int = 20_000  # a term with a larger diagram is computed only on the states in hand
    effect_nodes: int = 4000  # a command with a larger relation is learned from the states that it meets
    cluster_nodes: int = 3000  # diagrams are combined while the result is no larger
    small_bits: int = 24  # a term that reads at most this many bits cannot have a large diagram
    chaining_rounds: int = 64  # the most rounds in a row for one relation, so that a long count starves no other
    pruned_bits: int = 8  # the search for cycles drops the one-way changes of variables up to this wide
    substituted_nodes: int = 10_000  # a larger reachable set is checked again by relations, not by substitution
