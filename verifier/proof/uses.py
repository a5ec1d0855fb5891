"""Which conjuncts of an invariant its proof uses. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from verifier.core.results import ObligationKind, Result, Status, Verdict

# Tuning: finding out gets this share of the proof's time, and at least so many seconds.
SHARE, LEAST_SECONDS = 0.25, 1.0


def seconds_for_uses(proof_seconds: float) -> float:
    return max(LEAST_SECONDS, SHARE * proof_seconds)


def fewest(names: Sequence[str], are_enough: Callable[[Sequence[str]], bool]) -> tuple[str, ...]:
    """Some of the names that are enough, none of which can be left out (Junker, QuickXplain, AAAI 2004)."""

    def needed(kept: Sequence[str], doubtful: Sequence[str], has_grown: bool) -> Sequence[str]:
        if has_grown and are_enough(kept):
            return ()
        if len(doubtful) < 2:
            return doubtful
        first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        late = needed([*kept, *first], second, True)
        return [*needed([*kept, *late], first, bool(late)), *late]

    return tuple(needed((), names, True)) if names else ()


def with_unused(results: Sequence[Result], wanted: Collection[str]) -> list[Result]:
    """Tells the first result, the invariant's, which of its lemmas nothing needs.

    The others are those of the properties. Without any, a lemma is needed by itself only if it is `wanted`.
    """
    invariant, *properties = results
    steps = [each for result in results for each in result.obligations if each.kind is not ObligationKind.INIT]
    is_whole = all(each.status is Status.PROVED and each.uses is not None for each in steps)
    if not is_whole or any(each.verdict is not Verdict.HOLDS for each in results) or len(invariant.conjuncts) < 2:
        return list(results)
    needs: dict[str | None, set[str]] = {None: set()}
    for result in results:
        for each in (x for x in result.obligations if x.uses):
            owner = each.conjunct if result is invariant and each.conjunct in invariant.conjuncts else None
            needs.setdefault(owner, set()).update(each.uses or ())
    needed = needs[None] if properties else set().union(*needs.values())
    waiting = [*needed, *(each for each in invariant.conjuncts if not properties and each.partition("!")[0] in wanted)]
    for name in waiting:
        waiting += [each for each in needs.get(name, ()) if each not in waiting]
    return [replace(invariant, unused=tuple(each for each in invariant.conjuncts if each not in waiting)), *properties]
