"""Runs the engines in this process, and compares each with explicit search, which uses no compiler and no pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from unittest.mock import patch

from campaign.language import Case, Language, Outcome, Suite
from verifier.core.errors import InternalFault, Unsupported
from verifier.core.model import Model, Purpose
from verifier.core.results import Result, Verdict
from verifier.engines import bmc
from verifier.engines.job import Job
from verifier.engines.runs import Method
from verifier.portfolio.lineup import lineup
from verifier.solvers.solver import Budget, Undecided

ORACLE = "explicit"
ENGINES = ("bdd", "enumeration", "ic3", "induction", "bmc")
DEPTH = 4
SECONDS = 3
MEMORY_GB = 1
# Setting up the usual BDD cache takes longer than a tiny model's search. The usual samples cover such a model whole,
# so that no guessed range would ever be widened.
SCALED_DOWN = {
    "verifier.engines.bdd.search.CACHE_BITS": ((0, 12), (30_000, 19)),
    "verifier.promela.compiler.compiled.SAMPLE_STEPS": 12,
    "verifier.tla.compiler.compiled.SAMPLE_WORK": 3,
}
FAILURES = (Verdict.VIOLATED, Verdict.ERROR)


@dataclass
class LocalJob:
    model: Model
    names: Sequence[str]
    shortest: bool = False
    budget: Budget = field(default_factory=lambda: Budget.starting_now(SECONDS, MEMORY_GB))
    certify: bool = False
    results: dict[str, Result] = field(default_factory=dict)
    states: int | None = None

    def is_open(self, name: str) -> bool:
        return name not in self.results

    def report(self, result: Result) -> None:
        self.results[result.name] = result

    def report_count(self, states: int) -> None:
        self.states = states

    def report_vacuity(self, warnings: Sequence[str]) -> None:
        pass

    def progress(self, text: str) -> None:
        pass


def _search_to_depth(job: Job) -> None:
    compiled = job.model.compile(Purpose(job.names, exact=job.shortest, unbounded=True))
    for result in bmc.search(compiled, job.model.machine(), job.names, DEPTH, Method(job.shortest), job.budget):
        job.report(result)


def _run(engine: str, job: LocalJob) -> LocalJob:
    with suppress(Unsupported, Undecided), ExitStack() as patches:
        for name, value in SCALED_DOWN.items():
            patches.enter_context(patch(name, value))
        (_search_to_depth if engine == "bmc" else lineup(engine)[0].engine)(job)
    return job


def outcome(engine: str, model: Model, counting: bool = False, shortest: bool = False) -> Outcome:
    results = _run(engine, LocalJob(model, model.property_names, shortest)).results
    return Outcome(results, _run(engine, LocalJob(model, ())).states if counting else None)


def agrees(wanted: Result, found: Result) -> bool:
    if found.verdict is Verdict.BOUNDED:
        return wanted.trace is None or len(wanted.trace.states) >= DEPTH
    # The interpreter has replayed both, so where one is `violated` and the other `error`, both are reachable.
    return found.verdict is wanted.verdict or (found.verdict in FAILURES and wanted.verdict in FAILURES)


def disagreements(
    engine: str, model: Model, oracle: Outcome, tally: Counter[str], counting: bool = False, shortest: bool = False
) -> Iterator[str]:
    """Also counts what was compared. A crash, or a trace that does not replay, is a disagreement."""
    tally[f"{engine} models"] += 1
    try:
        found = outcome(engine, model, counting and oracle.states is not None, shortest)
    except Exception as problem:
        yield f"{engine} fails: {InternalFault.of(problem).details}"
        return
    for name, wanted in oracle.results.items():
        result = found.results.get(name)
        if result is None or Verdict.UNKNOWN in (result.verdict, wanted.verdict):
            tally[f"{engine} unknown"] += 1
            continue
        tally[f"{engine} decided"] += 1
        if not agrees(wanted, result):
            yield f"{name}: {engine} says {result.verdict}, and {ORACLE} says {wanted.verdict}"
    if found.states is not None:
        tally[f"{engine} counts"] += 1
        if found.states != oracle.states:
            yield f"{engine} counts {found.states} states, and {ORACLE} counts {oracle.states}"


def _against_engines(language: Language, case: Case) -> Iterator[str]:
    model = case.load()
    oracle = outcome(ORACLE, model, language.counts_states)
    case.tally.update(f"{ORACLE} {result.verdict}" for result in oracle.results.values())
    for engine in ENGINES:
        yield from disagreements(engine, model, oracle, case.tally, engine in ENGINES[:2], case.number % 4 == 0)


def _against_peer(language: Language, case: Case) -> Iterator[str]:
    oracle = outcome(ORACLE, case.load(), language.counts_states)
    case.tally.update(f"{ORACLE} {result.verdict}" for result in oracle.results.values())
    found = language.ask_peer(case.path, case.sample, oracle)
    case.count(language.peer, found is not None)
    yield from found or ()


def engines_suite(language: Language) -> Suite:
    return Suite(language.models, partial(_against_engines, language), 5000)


def peer_suite(language: Language) -> Suite:
    return Suite(language.peer_models, partial(_against_peer, language), 500, {language.peer: 0.9}, language.peer)
