"""Kernel source: random runs, which store nothing but the run in hand."""

from verifier.engines.enumeration.expansion import Rules, judge, list_successors, state_of
from verifier.engines.enumeration.storing import Dive, draw, urgency
from verifier.kernel.language import U8, Struct, copy
from verifier.kernel.successors import Entry, copy_state, forget_successors
from verifier.kernel.tables import ODD_B, are_equal
from verifier.kernel.threads import EXHAUSTED, fail, own


class Walk(Struct):
    rules: Rules
    dice: Dive
    starts: int  # the rows of some initial states, or of the run to imitate
    start_count: int
    rows: int  # of the run in hand
    rows_end: int
    is_midway: int  # the run in hand has begun and not ended
    length: int  # in steps
    most_steps: int
    seed: int  # of the run in hand
    steps: int  # of all the runs that are finished


def _step(walk: Walk) -> int:
    """Takes a step that changes the state and stays inside the constraint, if there is one."""
    state = walk.rows + walk.length * own.width
    if state + 2 * own.width > walk.rows_end:
        fail(EXHAUSTED)
    forget_successors()
    list_successors(walk.rules, state)
    for at in range(own.out_start, own.out, own.stride):
        Entry(at).hash = urgency(walk.dice, Entry(at)) + 1
    for _ in range(own.out_start, own.out, own.stride):
        best = Entry(own.out_start)
        for at in range(own.out_start, own.out, own.stride):
            if Entry(at).hash > best.hash:
                best = Entry(at)
        best.hash = 0
        if not are_equal(state_of(best), state, own.width) and judge(walk.rules, best):
            copy_state(state + own.width, state_of(best), own.width)
            return 1
    return 0


def end_run(walk: Walk) -> None:
    walk.steps += walk.length
    walk.seed += 1
    walk.is_midway = 0


def walk_until(walk: Walk, last_seed: int, budget: int) -> None:
    """Takes a run for each seed before the last, for up to `budget` steps. The next call goes on from there."""
    while walk.seed < last_seed and budget:
        if not walk.is_midway:
            walk.dice.seed, walk.dice.random = walk.seed, walk.seed * ODD_B
            walk.length, walk.is_midway = 0, 1
            copy_state(walk.rows, walk.starts + draw(walk.dice) % walk.start_count * own.width, own.width)
        if walk.length < walk.most_steps and _step(walk):
            walk.length += 1
        else:
            end_run(walk)
        budget -= 1


def _distance(state: int, successor: int, before: int) -> int:
    """How unlike the step from `before` to the row after it this step is. -1 if they change nothing in common."""
    unlike, common = 0, 0
    for offset in range(own.width):
        new, wanted = U8[successor + offset], U8[before + own.width + offset]
        changes, should = new != U8[state + offset], wanted != U8[before + offset]
        unlike += 2 * (changes != should) + (changes and should and new != wanted)
        common |= changes and should
    return unlike if common else -1


def imitate(walk: Walk, first_dropped: int, last_dropped: int) -> None:
    """Follows the run in `walk.starts` without some of its steps, by taking the likest step at each of the others.

    It fails at the first state in which a search would, so a failure means a shorter counterexample.
    """
    walk.length = first_dropped
    copy(walk.rows, walk.starts, (first_dropped + 1) * own.width)
    for index in range(last_dropped + 1, walk.start_count):
        state, best, least = walk.rows + walk.length * own.width, 0, 0
        forget_successors()
        list_successors(walk.rules, state)
        for at in range(own.out_start, own.out, own.stride):
            if judge(walk.rules, Entry(at)) and index + 1 < walk.start_count:
                distance = _distance(state, state_of(Entry(at)), walk.starts + index * own.width)
                if distance >= 0 and (not best or distance < least):
                    best, least = at, distance
        if best:
            copy_state(state + own.width, state_of(Entry(best)), own.width)
            walk.length += 1
        walk.steps += 1
