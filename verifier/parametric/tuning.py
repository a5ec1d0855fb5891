"""The constants of the proofs for every size, and of the searches around them."""

from typing import NamedTuple


class EverySizeTuning(NamedTuple):
    proof_share: float = 0.75  # of what is left of a timeout; the rest is for the instances
    obligation_seconds: float = 30.0  # on all cores together
    confirming_seconds: float = 2.0  # for each formula that a counterexample has to satisfy beyond a horizon
    hopeless_seconds: float = 1.0  # for each further obligation, once a proof is lost
    # A quantified query that is slow to start often never ends, so successive seeds get these shares of its time.
    restart_shares: tuple[float, ...] = (0.1, 0.3, 0.6)
    shrinking_seconds: float = 0.5  # for each constant in a solver's model
    stated_seconds: float = 3.0  # for one query about an invariant that the model states
    theorem_seconds: float = 8.0  # for each obligation of a theorem that a first look has left open
    hint_seconds: float = 8.0  # for the search of an ASSUME that would help
    question_seconds: float = 1.0  # for one query about vacuity, or about a step of the interpreter

    search_seconds: float = 15.0  # for each kind of instance
    short_search_seconds: float = 4.0  # the same, once there is a counterexample to induction
    horizons: tuple[int, ...] = (1, 2, 3)  # where infinite sets are cut, in the search for a run
    instance_seconds: float = 5.0
    loading_seconds: float = 3.0  # for finding out which instances the ASSUMEs allow
    first_sizes: int = 4  # the smallest instances that are searched before inference starts
    small_sizes: int = 8
    most_suspects: int = 4  # sizes that the solver's models suggest
    most_overlaps: int = 12

    simplifying_seconds: float = 3.0  # for the counterexamples to one induction
    diagnosis_seconds: float = 2.0  # for a run that breaks a candidate at a fixed size
    induction_share: float = 0.4  # of a timeout, where lemmas are to be suggested afterwards

    brief_inference_seconds: float = 12.0  # before any instance is searched, since most proofs are found at once
    early_search_seconds: float = 3.0  # for each kind of instance, while a longer inference is waiting
    # Inference has these timeouts where the caller gives none, so that the larger instances get their turn.
    inference_seconds: float = 150.0
    deadlock_seconds: float = 8.0
