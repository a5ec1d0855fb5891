"""Kernel source: random walks that keep their edges, and that put off the statements which race.

Two statements *race* once a step by one has been seen to disable the other in another process. Most walks run all other
statements first, and give strict priorities to those that race, whichever process runs them. So the chance of one order
among them does not fall as processes are added. TLA+ has no processes, so there the actions get priorities.

The dive's stack holds the walk in hand, and only those states are marked as expanded.
"""

from verifier.engines.enumeration.storing import (
    NO_STATE,
    STORED,
    Dive,
    Share,
    draw,
    expand_rows,
    first_step,
    liking,
    postpone,
    urgency,
)
from verifier.kernel.language import U8, U32, Struct, unsigned_shift
from verifier.kernel.successors import Entry, Step
from verifier.kernel.tables import ODD_A, ODD_B
from verifier.kernel.threads import own

LONGEST_WALK = 1024  # steps
MOST_WAITING = 64


class Races(Struct):
    """What the walks have learned, and what they remember of the last step."""

    is_racing: int  # the address of a byte for each part
    taken: int  # the part
    waiting: int  # the address of the steps that other processes could have taken instead
    waiting_end: int
    starts: int  # a walk begins at one of so many first states


def _bit(step: Step) -> int:
    return 1 << unsigned_shift((step.part * ODD_A + step.actor) * ODD_B, 58)


def _note_races(races: Races) -> None:
    enabled = 0  # a Bloom filter, since a race that is overlooked now will be seen again
    for at in range(own.out_start, own.out, own.stride):
        enabled |= _bit(first_step(Entry(at)))
    for at in range(races.waiting, races.waiting_end, Step.SIZE):
        if not enabled & _bit(Step(at)):
            U8[races.is_racing + races.taken], U8[races.is_racing + Step(at).part] = 1, 1


def _note_waiting(races: Races, taken: Step) -> None:
    races.taken, races.waiting_end = taken.part, races.waiting
    for at in range(own.out_start, min(own.out, own.out_start + MOST_WAITING * own.stride), own.stride):
        step = first_step(Entry(at))
        if step.actor != taken.actor:
            kept = Step(races.waiting_end)
            kept.part, kept.actor = step.part, step.actor
            races.waiting_end += Step.SIZE


def _rank(dive: Dive, races: Races, entry: Entry) -> int:
    if not dive.seed % 3:
        return urgency(dive, entry)
    step = first_step(entry)
    return (not U8[races.is_racing + step.part]) << 60 | liking(dive, step) << 28 | draw(dive) >> 3


def _walk_on(share: Share, dive: Dive, races: Races) -> None:
    best, most = 0, -1
    for at in range(own.out_start, own.out, own.stride):
        entry = Entry(at)
        if entry.number != NO_STATE and U8[share.store.marks + entry.number] == STORED:
            rank = _rank(dive, races, entry)
            if rank > most:
                best, most = at, rank
    if best:
        _note_waiting(races, first_step(Entry(best)))
        postpone(dive, Entry(best).number)


def walk_by(share: Share, dive: Dive, races: Races, budget: int) -> None:
    """Takes up to `budget` steps. A walk that cannot go on gives way to a new one."""
    marks = share.store.marks
    for _ in range(budget):
        number = U32[dive.top - 4]
        if U8[marks + number] == STORED and dive.top - dive.bottom <= 4 * LONGEST_WALK:
            expand_rows(share, number, number + 1)
            _note_races(races)
            _walk_on(share, dive, races)
        else:
            for at in range(dive.bottom, dive.top, 4):
                U8[marks + U32[at]] = STORED
            dive.top, dive.seed, races.waiting_end = dive.bottom, dive.seed + 1, races.waiting
            postpone(dive, draw(dive) % races.starts)
