"""Moves time toward the engines that are making progress. Every number here is in `lineup.py`."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from verifier.core.records import dataclass
from verifier.portfolio import lineup
from verifier.portfolio.lineup import Entry


@dataclass(frozen=True)
class Standing:
    """What the race knows of an engine that is still in it."""

    entry: Entry
    seconds: float = 0.0  # of one core, that it has had
    compiling: float = 0.0  # the seconds spent on compiling, by it or for it
    states: float = 0  # how many it has reached
    permutations: float = 0  # how many states each of those may stand for, under a symmetry
    depth: float = 0  # of a breadth-first search
    promise: float = inf  # the seconds that it expects to need
    since_verdict: float = inf  # the seconds since it last decided a property
    can_finish: bool = True  # it has given up on no property that is still open


def weights(standings: Sequence[Standing], seconds: float, timeout: float = inf) -> list[float]:
    """The weight of each engine, in a race that has lasted that long."""
    names, most_states = {each.entry.name for each in standings}, max((each.states for each in standings), default=0)
    hopeful = [each for each in standings if each.entry.has_threads and _is_hopeful(each, most_states)]
    found = [
        _weight(each)
        * (_urgency(each, seconds) if each in hopeful else 1)
        * (lineup.SPARE_FACTOR if each.entry.stands_in_for in names or _is_outrun(each, most_states) else 1)
        for each in standings
    ]
    if not any(map(_is_ending, hopeful)):
        found = [max(weight, max(found) * _trial(each)) for each, weight in zip(standings, found, strict=True)]
    favourites = [each for each in standings if _leads(each, hopeful)] or hopeful
    attempts = [place for place, each in enumerate(standings) if each.entry.lasts]
    others = sum(weight for place, weight in enumerate(found) if place not in attempts)
    for place in attempts:
        is_due = place == attempts[0] and _is_due(standings[place], standings, favourites, seconds, timeout)
        found[place] = standings[place].entry.weight * max(others, 1) if is_due else 0
    for place, each in enumerate(standings):
        if each.entry.has_threads and _had_better_wait(each, most_states, seconds):
            found[place] = 0
        elif each in favourites:
            found[place] = max(found[place], sum(found) - found[place])  # half of the machine
    return found


def head_starts(standings: Sequence[Standing]) -> list[float]:
    """The head start of each engine. None counts while a search is about to end, so that it can have every core."""
    is_ending = any(map(_is_ending, standings))
    return [0 if is_ending else each.entry.head_start for each in standings]


def _is_due(
    attempt: Standing, standings: Sequence[Standing], favourites: Sequence[Standing], seconds: float, timeout: float
) -> bool:
    """Whether an attempt may run. It takes its time from enumeration, which can use every core, only rarely."""
    entry = attempt.entry
    if attempt.seconds or all(each.entry.lasts for each in standings):
        return True
    if any(each.entry.has_threads and _is_finishing(each) for each in standings):
        patience = lineup.FINISHING_PATIENCE
    elif any(each.entry.has_threads for each in favourites) and seconds < lineup.LAST_CHANCE * timeout:
        patience = lineup.HOPEFUL_PATIENCE
    else:
        patience = lineup.PATIENCE
    return seconds >= max(entry.delay, patience * entry.lasts)


def must_wait_long(standing: Standing, standings: Sequence[Standing], seconds: float) -> bool:
    """Whether its wait will last so long that to start afresh after it would cost little more."""
    most_states = max(each.states for each in standings)
    return standing.entry.has_threads and _had_better_wait(standing, most_states, lineup.LONG_WAIT * seconds)


def _had_better_wait(standing: Standing, most_states: float, seconds: float) -> bool:
    if standing.states < lineup.MANY_STATES:
        return not standing.states and most_states > lineup.ENDLESS_STATES
    return standing.seconds * most_states / _covered(standing) > lineup.WAITING_RATIO * seconds


def _covered(standing: Standing) -> float:
    return standing.states * max(standing.permutations, 1)


def _trial(standing: Standing) -> float:
    """The share of the greatest weight that an engine has at least. It fades with the square of the time."""
    trial = standing.entry.trial
    return (trial / max(trial, standing.seconds)) ** 2 if trial and standing.can_finish else 0


def _is_outrun(standing: Standing, most_states: float) -> bool:
    hopeless = lineup.HOPELESS_LEAD * max(standing.states, lineup.FEW_STATES)
    return standing.entry.has_threads and most_states > hopeless


def _weight(standing: Standing) -> float:
    weight = standing.entry.weight * (lineup.VERDICT_FACTOR if standing.since_verdict < lineup.VERDICT_SECONDS else 1)
    if not standing.entry.is_symbolic:
        return weight
    weight *= max(lineup.STUCK_FACTOR, 1 / (1 + standing.compiling / lineup.COMPILING_SECONDS))
    return weight * (lineup.FRESH_FACTOR if standing.seconds < lineup.FRESH_SECONDS else 1)


def _is_hopeful(standing: Standing, most_states: float) -> bool:
    """Whether a search that lists the states may well get to their end."""
    if _is_outrun(standing, most_states):
        return False
    if standing.seconds - standing.compiling < lineup.FRESH_SECONDS or _is_finishing(standing):
        return True
    return standing.depth > 0 and standing.states ** (1 / standing.depth) < lineup.HOPELESS_BRANCHING


def _urgency(standing: Standing, seconds: float) -> float:
    if _is_finishing(standing):
        return lineup.FINISHING_FACTOR
    return lineup.HOPEFUL_FACTOR + lineup.EAGER_FACTOR / (1 + (seconds / lineup.EAGER_SECONDS) ** 2)


def _leads(standing: Standing, hopeful: Sequence[Standing]) -> bool:
    """Whether a symbolic search of all the states is the best bet."""
    if not (standing.entry.is_symbolic and standing.entry.counts):
        return False
    if not any(each.states for each in hopeful):  # one that is still compiling has no use for a second core
        return standing.compiling < lineup.COMPILING_SECONDS or standing.since_verdict < lineup.VERDICT_SECONDS
    is_ahead = standing.states > max(lineup.FEW_STATES, *map(_covered, hopeful))
    return is_ahead and not any(map(_is_ending, hopeful))


def _is_ending(standing: Standing) -> bool:
    return standing.promise <= lineup.LAST_SECONDS


def _is_finishing(standing: Standing) -> bool:
    return standing.promise <= lineup.FINISHING_RATIO * standing.seconds
