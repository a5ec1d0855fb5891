"""Holds every engine to the reference, and explicit search to the peers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from typing import cast

from campaign import engines
from campaign.engines import SharedModel, outcome
from campaign.language import Case, Language, Suite
from campaign.reference import Nearest, Reference
from verifier.core.errors import InternalFault
from verifier.core.model import Model
from verifier.core.results import Result, Verdict
from verifier.portfolio.lineup import ENTRIES, EXPLICIT

PROVERS = [entry.name for entry in ENTRIES if entry.name not in (EXPLICIT, "bmc", "induction")]
COUNTING = [entry.name for entry in ENTRIES if entry.counts]
FINDING_SHORTEST = [entry.name for entry in ENTRIES if entry.finds_shortest and entry.name != "induction"]
LEAST_DEPTH, MOST_DEPTH = 2, 8
MOST_K = 3
# Of the properties that an engine is meant for, the share that it must decide.
FLOORS = {EXPLICIT: 0.99, "bdd": 0.97, "enumeration": 0.99, "ic3": 0.95, "bmc": 0.97, "induction": 0.35, "induct": 0.5}
# A model's number says which further question it is asked. Four is prime to the number of provers, who take turns too.
TURNS = 4
SHORTEST_TURN, COUNTING_TURN, INDUCT_TURN, UNBOUNDED_TURN = range(TURNS)
NEARSIGHTED_EVERY, SATURATING_EVERY = 5, 7


def _steps(result: Result) -> float:
    return len(result.trace.states) - 1 if result.trace and result.verdict is Verdict.VIOLATED else inf


def verdict_of(nearest: Nearest) -> Verdict:
    return Verdict.VIOLATED if nearest.violation < inf else Verdict.ERROR if nearest.error < inf else Verdict.HOLDS


class Comparison:
    """A counterexample has been replayed, so it cannot be too short. Only one that is too long needs the reference."""

    def __init__(self, case: Case, counts_states: bool) -> None:
        self._case, self._turn = case, case.number % TURNS
        is_nearsighted = case.sample.widens or case.number % NEARSIGHTED_EVERY == 0
        self._tunings = (
            *engines.pace_of(case.number),
            *[engines.SATURATING] * (case.number % SATURATING_EVERY < SATURATING_EVERY // 2),
            *(engines.NEARSIGHTED if is_nearsighted else engines.SCALED_DOWN),
        )
        self._shortest = self._turn == SHORTEST_TURN
        self._counts_states = counts_states and self._turn == COUNTING_TURN
        self._model = model = cast("Model", SharedModel(case.load()))
        self._reference = reference = Reference(model.machine())
        self._nearest = {name: reference.nearest(name) for name in model.property_names}
        self._temporal = set(filter(reference.is_temporal, model.property_names))
        self._wanted = {name: verdict_of(nearest) for name, nearest in self._nearest.items()}

    def disagreements(self) -> Iterator[str]:
        """A crash, or a trace that does not replay, is one too."""
        first = self._case.number % len(PROVERS)
        checks: dict[str, Callable[[], Iterator[str]]] = {
            EXPLICIT: self._explicit,
            "bmc": self._bounded,
            **{engine: partial(self._prover, engine) for engine in (*PROVERS[first:], *PROVERS[:first], "induction")},
            "induct": self._induct,
        }
        for engine, check in checks.items():
            try:
                yield from (f"{engine} {problem}" for problem in check())
                if self._counts_states and engine in COUNTING:
                    yield from self._count(engine)
            except Exception as problem:
                fault = InternalFault.of(problem)
                yield f"{fault.details}{engine} fails: {' '.join(str(fault).split())}"

    def _explicit(self) -> Iterator[str]:
        """Brute force cannot show that there is no lasso, so for that the others are held to explicit search."""
        results = engines.verdicts(EXPLICIT, self._model, self._shortest, self._tunings)
        for name in self._temporal:
            found, nearest = results.get(name), self._nearest[name]
            if found and found.verdict is Verdict.VIOLATED:
                known = min(nearest.violation, _steps(found))
                nearest = nearest._replace(violation=min(known, self._reference.shortest_lasso(name, known)))
            self._nearest[name], self._wanted[name] = nearest, verdict_of(nearest)
            if nearest.violation == inf and (found is None or found.verdict is not Verdict.HOLDS):
                self._wanted[name] = found.verdict if found else Verdict.UNKNOWN
        self._case.tally.update(f"reference {verdict}" for verdict in self._wanted.values())
        yield from self._judged(EXPLICIT, results)

    def _prover(self, engine: str) -> Iterator[str]:
        yield from self._judged(engine, engines.verdicts(engine, self._model, self._shortest, self._tunings))

    def _judged(self, engine: str, results: dict[str, Result]) -> Iterator[str]:
        for name, nearest in self._nearest.items():
            found = results.get(name)
            is_decided = found is not None and found.verdict is not Verdict.UNKNOWN
            if is_decided or name not in self._temporal or self._owes_liveness(engine, name):
                self._case.count(engine, is_decided)
            if found and is_decided:
                reach = self._reach_of_induction(nearest) if engine == "induction" else inf
                yield from self._wrong(engine, found, self._wanted[name], nearest, reach)

    def _owes_liveness(self, engine: str, name: str) -> bool:
        """Search in machine code cannot tell whether a lasso is the shortest."""
        if engine == "enumeration":
            return not (self._shortest and self._wanted[name] is Verdict.VIOLATED)
        return engine in (EXPLICIT, "bdd")

    def _reach_of_induction(self, nearest: Nearest) -> float:
        """It has searched as far as what is undefined, counting an atomic sequence as one step."""
        return min(nearest.error, MOST_DEPTH) if self._reference.is_all_visible else 0

    def _wrong(self, engine: str, found: Result, wanted: Verdict, nearest: Nearest, reach: float) -> Iterator[str]:
        """The engine must find any failure that is at most `reach` steps away."""
        said = f"says {found.verdict} of {found.name}"
        if found.verdict in (Verdict.BOUNDED, Verdict.NOT_INDUCTIVE):
            if min(nearest) <= reach:
                yield f"{said} at depth {reach}, and it fails after {min(nearest)} steps"
        elif found.verdict is Verdict.ERROR and wanted is Verdict.VIOLATED:
            if nearest.violation <= reach:
                yield f"{said}, and it is violated after {nearest.violation} steps"
        elif wanted not in (found.verdict, Verdict.UNKNOWN):
            yield f"{said}, and it should say {wanted}"
        elif wanted is Verdict.VIOLATED and self._shortest and engine in FINDING_SHORTEST:
            self._case.tally["shortest traces"] += 1
            if _steps(found) > nearest.violation:
                yield f"breaks {found.name} in {_steps(found)} steps, and the shortest way has {nearest.violation}"

    def _bounded(self) -> Iterator[str]:
        """Stops at the very depth of each property's nearest failure, where a search that counts short misses it."""
        due = {steps for nearest in self._nearest.values() for steps in nearest if steps <= MOST_DEPTH}
        depths = sorted(map(int, due | {max({LEAST_DEPTH} | due)}))
        latest: dict[str, Verdict] = {}
        is_unbounded = self._turn == UNBOUNDED_TURN
        for depth, found in engines.bounded(self._model, depths, self._shortest, is_unbounded, self._tunings):
            if latest.get(found.name, Verdict.BOUNDED) is Verdict.BOUNDED:
                latest[found.name] = found.verdict
                if found.verdict is not Verdict.UNKNOWN:
                    yield from self._wrong("bmc", found, self._wanted[found.name], self._nearest[found.name], depth)
        for name in self._nearest:
            self._case.count("bmc", latest.get(name, Verdict.UNKNOWN) is not Verdict.UNKNOWN)

    def _induct(self) -> Iterator[str]:
        if self._turn != INDUCT_TURN:
            return
        for candidate in self._case.sample.candidates or self._model.invariant_names[:1]:
            found = engines.induct(self._model, candidate, MOST_K, self._tunings)
            nearest = self._reference.nearest(candidate)
            self._case.count("induct", found is not None and found.verdict is not Verdict.UNKNOWN)
            if found and found.verdict is not Verdict.UNKNOWN:
                self._case.tally["induct beyond k = 1"] += found.verdict is Verdict.HOLDS and found.k != 1
                reach = MOST_K - 1 if found.verdict is Verdict.NOT_INDUCTIVE else self._reach_of_induction(nearest)
                yield from self._wrong("induct", found, verdict_of(nearest), nearest, reach)

    def _count(self, engine: str) -> Iterator[str]:
        if (wanted := self._reference.states) is not None:
            found = engines.count(engine, self._model, self._tunings)
            self._case.count("counting", found is not None)
            if found not in (None, wanted):
                yield f"{engine} counts {found} states, and there are {wanted}"


def against_engines(language: Language, case: Case) -> Iterator[str]:
    with engines.reusing():
        yield from Comparison(case, language.counts_states).disagreements()


def against_peer(language: Language, case: Case) -> Iterator[str]:
    ours = outcome(EXPLICIT, case.load(), language.counts_states)
    case.tally.update(f"{EXPLICIT} {result.verdict}" for result in ours.results.values())
    found = language.ask_peer(case.path, case.sample, ours)
    case.count(language.peer, found is not None)
    yield from found or ()


def engines_suite(language: Language) -> Suite:
    floors = FLOORS | ({"counting": 0.95} if language.counts_states else {})
    return Suite(language.models, partial(against_engines, language), 5000, floors)


def peer_suite(language: Language) -> Suite:
    return Suite(language.peer_models, partial(against_peer, language), 500, {language.peer: 0.9}, language.peer)
