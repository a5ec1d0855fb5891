"""Turns specifications and reachability questions into plain properties, which the engines can decide."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from verifier.checks.reports import distinct
from verifier.core.errors import InputError
from verifier.core.limits import Clock, Limits
from verifier.core.model import Model
from verifier.core.results import REFUTED, Name, Obligation, ObligationKind, Part, Report, Result, Status, Verdict
from verifier.workers.supervision import INTERRUPTED

INIT, STEP, IMPLIES, FAIRNESS = ObligationKind
_WORST_FIRST = (*REFUTED, Verdict.UNKNOWN, Verdict.BOUNDED, Verdict.HOLDS)
_SUBJECTS = {
    INIT: ("Init satisfies", "Init"),
    IMPLIES: ("Every state satisfies", "(a reachable state)"),
    FAIRNESS: ("Fairness implies", "(the specification, with its fairness)"),
}

# Tuning: finding every action to blame for a failed refinement gets this long, or as long again as the failure took.
BLAMING_SECONDS = 5.0

Decide = Callable[[Sequence[Name], Limits], Report]  # returns a result for each property that it is given


def ask(model: Model, properties: Sequence[Name], reach: Sequence[str], limits: Limits, decide: Decide) -> Report:
    """A result for each property and then for each state predicate to reach. By default, the model's properties."""
    names = distinct(properties or (() if reach else model.property_names))
    if not names and not reach:
        raise InputError(f"{model.name} lists no properties: give one with -p")
    negations = {predicate: model.negation(predicate) for predicate in reach}
    parts = {name: model.parts(name) for name in names if not isinstance(name, Part)}
    split = {name: each for name, each in parts.items() if {INIT, STEP} <= {part.kind for part in each}}
    own = [part for each in split.values() for part in each]
    asked = distinct([*(each for name in names for each in _replaced(name, split)), *negations.values()])
    report, found = decide_parts(asked, own, Clock(limits), decide)
    results = [assembled(name, split[name], found) if name in split else found[name] for name in names]
    results += [_reached(predicate, found[negation]) for predicate, negation in negations.items()]
    notes = _renamed(report.notes, {negation: predicate for predicate, negation in negations.items()})
    caveat = "" if properties or reach else model.defaults.caveat()
    return replace(report, results=results, notes=[*filter(None, [caveat]), *notes])


def _replaced(name: Name, split: Mapping[str, Sequence[Part]]) -> Sequence[Name]:
    return split[name] if isinstance(name, str) and name in split else [name]


def decide_parts(
    names: Sequence[Name], parts: Sequence[Part], clock: Clock, decide: Decide
) -> tuple[Report, dict[Name, Result]]:
    """Decides `names`. If a part about steps is violated, also decides that part per action, to find which to blame."""
    report = decide(names, clock.left())
    found = {result.name: result for result in report.results}
    failed = [part for part in parts if part in found and found[part].verdict is Verdict.VIOLATED]
    actions = [name for part in failed if len(part.actions) > 1 for name in part.by_action.values()]
    if report.interrupted:
        found |= {name: Result(name, Verdict.UNKNOWN, "", reason=INTERRUPTED) for name in actions}
    elif actions:
        blamed = decide(actions, clock.left(max(BLAMING_SECONDS, clock.seconds)))
        found |= {result.name: result for result in blamed.results}
        report = replace(report, interrupted=blamed.interrupted)
    return report, found


def _renamed(texts: Sequence[str], names: Mapping[str, str]) -> list[str]:
    """Replaces, in `texts`, each name that the engines were given with the name that the user wrote."""
    for name in sorted(names, key=len, reverse=True):
        texts = [text.replace(name, names[name]) for text in texts]
    return distinct(texts)


def assembled(name: str, parts: Sequence[Part], found: Mapping[Name, Result], inductive: Sequence[Part] = ()) -> Result:
    """A specification's result is its worst part's. The `inductive` parts come with obligations of their own."""
    results = [found[part] for part in parts]
    worst = min(results, key=lambda result: (_WORST_FIRST.index(result.verdict), result.covers_every_run))
    obligations: list[Obligation] = []
    for part, result in zip(parts, results, strict=True):
        if part in inductive and result.obligations:
            obligations += result.obligations
        else:
            obligations += _obligations(part, found)
    deciding = results if worst.verdict is Verdict.HOLDS else [worst]
    proofs = [result for result in results if result.verdict is Verdict.HOLDS]
    unproved = {part.kind for part in parts if found[part].verdict is not Verdict.HOLDS}
    if worst.verdict in REFUTED or unproved - {FAIRNESS}:
        proofs = []
    left_out = ["fairness is not proved"] if unproved and any(result.certificate for result in proofs) else []
    heirs = [result for result in deciding if result.inherited_from]
    share = "" if len(heirs) == len(results) else f", for {' and '.join(str(result.name) for result in heirs)}"
    return replace(
        worst,
        name=name,
        engine=", ".join(distinct([result.engine for result in deciding])),
        seconds=max(result.seconds for result in results),
        k=worst.k if len({result.k for result in deciding}) == 1 else None,
        depth=worst.depth if worst.verdict in REFUTED else _depth_of_all(results),
        obligations=tuple(obligations),
        inferred_types=tuple(distinct([each for result in results for each in result.inferred_types])),
        certificate=tuple(each for result in proofs for each in result.certificate),
        grounds=tuple(each for result in proofs for each in result.grounds),
        uncertified="; ".join(distinct([*(result.uncertified for result in proofs if result.uncertified), *left_out])),
        assumptions=tuple(distinct([each for result in proofs for each in result.assumptions])),
        invariant="; ".join(distinct([result.invariant for result in heirs if result.invariant])),
        inherited_from=heirs[0].inherited_from + share if heirs else "",
        rank="; ".join(distinct([result.rank for result in deciding if result.rank])),
        is_on_trust=any(result.is_on_trust for result in deciding),
        checked_by="; ".join(distinct([each for result in deciding for each in result.checked_by.split("; ") if each])),
    )


def _depth_of_all(results: Sequence[Result]) -> int | None:
    """The depth up to which none of the results has a counterexample. None if it is unknown or all of them hold."""
    if depths := [result.depth for result in results if not result.covers_every_run]:
        return None if None in depths else min(depth or 0 for depth in depths)
    return max((result.depth or 0 for result in results if result.verdict is Verdict.BOUNDED), default=None)


def _obligations(part: Part, found: Mapping[Name, Result]) -> Iterator[Obligation]:
    def obligation(title: str, formula: str, result: Result, action: str = "") -> Obligation:
        undecided = Status.FAILED if result.verdict in REFUTED else Status.UNKNOWN
        status = Status.PROVED if result.verdict is Verdict.HOLDS else undecided
        plain = Obligation(title, part.kind, status, action, part.text, result.seconds, result.reason, result.trace)
        return replace(plain, formula=formula, subject=part, solver=result.engine)

    result = found[part]
    if part.kind is not STEP:
        subject, premise = _SUBJECTS[part.kind]
        yield obligation(f"{subject} {part}", f"{premise} => {part}", result)
    elif result.verdict is Verdict.ERROR and len(part.by_action) > 1:  # an error blames no single action
        result = replace(result, verdict=Verdict.UNKNOWN, trace=None)
    for action, name in part.by_action.items():
        formula = f"(a reachable state) /\\ {action} => {part}"
        yield obligation(f"{action} satisfies {part}", formula, found.get(name, result), action)


def _reached(predicate: str, never: Result) -> Result:
    """Turns the result of the invariant "`predicate` is false" into the answer to whether it can be reached."""
    result = replace(never, name=predicate, obligations=())
    if never.verdict is Verdict.VIOLATED:
        assert never.trace
        run = replace(never.trace, broken="", broken_at=None)
        return replace(result, verdict=Verdict.HOLDS, reason="this run reaches such a state", trace=run)
    if never.verdict is Verdict.HOLDS:
        return replace(
            result, verdict=Verdict.VIOLATED, reason="no run reaches such a state", trace=None, uncertified=""
        )
    if never.verdict is Verdict.BOUNDED:
        reason = f"no run of up to {never.depth} steps reaches such a state, but a longer one may"
        if never.covers_every_run:
            reason = "the search found that no run of any length reaches such a state, but a bounded search is no proof"
        return replace(result, verdict=Verdict.UNKNOWN, reason=reason)
    return result
