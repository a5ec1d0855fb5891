"""Runs the engines in this process, one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any
from unittest.mock import patch

import z3

from campaign.language import Outcome
from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Limits, Undecided
from verifier.core.model import Compiled, Model, Purpose
from verifier.core.results import Name, Result
from verifier.core.source import Source
from verifier.core.system import Run
from verifier.engines.bdd.tuning import BddTuning
from verifier.engines.bmc import search as bmc
from verifier.engines.bmc.runs import Method
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.induction import k_induction as induction
from verifier.engines.induction.k_induction import InductionTuning
from verifier.engines.job import Job, compiled_for
from verifier.portfolio.lineup import lineup
from verifier.promela.compiler.compiled import PromelaCompilerTuning
from verifier.tla.built_in import LIBRARY
from verifier.tla.compiler.compiled import TlaCompilerTuning
from verifier.tla.frontend.parsing import parse_module

SECONDS = 5
MEMORY_GB = 1
MOST_SPARE_CONTEXTS = 24
# Setting up the usual BDD manager takes longer than a tiny model's search. The usual samples cover such a model whole,
# so that no guessed range would ever be widened. The search after a failed induction only repeats `bmc`.
_SMALL_BDD = BddTuning(most_gb=1 / 64, cache_bits=((0, 12), (30_000, 19)))
SCALED_DOWN = (
    _SMALL_BDD,
    InductionTuning(most_k=2, refutation_depth=3),
    PromelaCompilerTuning(sample_work=12, most_unrolling=3),
    TlaCompilerTuning(sample_work=3),
)
# The sample that follows a widening also covers a tiny model, where a large one needs widening again and again.
NEARSIGHTED = (TlaCompilerTuning(sample_work=3, most_sample_work=3), *SCALED_DOWN)
# Chaining would finish a tiny model. This saturates at once, in rounds that mostly stop short, and sifts after each.
SATURATING = _SMALL_BDD._replace(
    chaining_seconds=0, first_work=64, counting_nodes=8, untuned_nodes=0, sifting_share=10**6, worth_restarting=1
)
# A tiny model ends within the first round of a search in machine code. The later paces go a level at a time on two
# threads, with a look for lassos after each and under any symmetry of processes. The last lets dives go first.
_LEVEL_BY_LEVEL = EnumerationTuning(
    narrow_level=0, first_look=1, look_growth=2, least_samples=1, seek_after=0, seek_seconds=0
)
PACES = (
    EnumerationTuning(),
    _LEVEL_BY_LEVEL,
    _LEVEL_BY_LEVEL._replace(dives_after=-0.004, dive_shares=(0.5, 0.5), dive_states=4),
)
THREADS = 2

_spare_contexts: list[z3.Context] = []
_parse_library_module = cache(parse_module)


def _parse_module(source: Source, start: int) -> object:
    return (_parse_library_module if source.path.parent == LIBRARY else parse_module)(source, start)


@contextmanager
def reusing() -> Iterator[None]:
    """Keeps Z3's contexts and the parsed library between models. Emptying a context is ten times quicker."""
    lent: list[z3.Context] = []

    def context() -> z3.Context:
        lent.append(_spare_contexts.pop() if _spare_contexts else z3.z3.Context())
        # A solver sends the end of its last scopes only with a further query.
        levels = z3.Z3_eval_smtlib2_string(lent[-1].ref(), "(get-info :assertion-stack-levels)").split()[-1]
        z3.Z3_eval_smtlib2_string(lent[-1].ref(), f"(pop {levels.rstrip(')')})(push)")
        return lent[-1]

    with patch("z3.Context", context), patch("verifier.tla.frontend.modules.parse_module", _parse_module):
        yield
    _spare_contexts[:] = [*_spare_contexts, *lent][:MOST_SPARE_CONTEXTS]


def _budget(tunings: Sequence[object]) -> Budget:
    return Limits(SECONDS, MEMORY_GB, tunings=tunings).budget()


class SharedModel:
    """A model that is compiled once for each purpose, however many engines ask."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._compiled: dict[Purpose, _SharedCompiled] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def compile(self, purpose: Purpose) -> _SharedCompiled:
        key = replace(purpose, properties=tuple(purpose.properties))
        if key not in self._compiled:
            self._compiled[key] = _SharedCompiled(self._model.compile(purpose))
        return self._compiled[key]


class _SharedCompiled:
    """Each engine must find each overflow for itself, but the run of the first to do so decides the wider guess."""

    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._wider: _SharedCompiled | None = None
        self._past_errors: _SharedCompiled | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compiled, name)

    def widened(self, run: Run) -> _SharedCompiled:
        self._wider = self._wider or _SharedCompiled(self._compiled.widened(run))
        return self._wider

    def past_errors(self) -> _SharedCompiled:
        self._past_errors = self._past_errors or _SharedCompiled(self._compiled.past_errors())
        return self._past_errors


def pace_of(number: int) -> tuple[EnumerationTuning]:
    """For the model with this number."""
    return (PACES[number % len(PACES)],)


def finished(
    engine: str, model: Model, names: Sequence[Name], shortest: bool = False, tunings: Sequence[object] = ()
) -> Job:
    """An engine that runs out of time after something undefined has not decided the property."""
    budget = _budget(tunings)
    job = Job(
        model, names, budget, shortest, most_cores=1 if budget.tuning(EnumerationTuning).narrow_level else THREADS
    )
    with suppress(Unsupported, Undecided):
        lineup(engine)[0].run(job)
        job.results = job.undefined | job.results
    return job


def verdicts(engine: str, model: Model, shortest: bool = False, tunings: Sequence[object] = ()) -> dict[str, Result]:
    return finished(engine, model, model.property_names, shortest, tunings).results


def count(engine: str, model: Model, tunings: Sequence[object] = ()) -> int | None:
    return finished(engine, model, (), tunings=tunings).states


def outcome(engine: str, model: Model, counting: bool = False) -> Outcome:
    return Outcome(verdicts(engine, model), count(engine, model) if counting else None)


def bounded(
    model: Model, depths: Sequence[int], shortest: bool, unbounded: bool, tunings: Sequence[object]
) -> Iterator[tuple[int, Result]]:
    """One bounded search, with its result for each property at each of these depths in turn."""
    with suppress(Unsupported, Undecided):
        budget = _budget(tunings)
        compiled = compiled_for(model, Purpose(model.property_names, shortest=shortest, unbounded=unbounded), budget)
        search = bmc.Search(compiled, model.machine(), model.property_names, Method(shortest), budget)
        for depth in depths:
            yield from ((depth, result) for result in search.results(depth))


def induct(model: Model, candidate: str, most_k: int, tunings: Sequence[object]) -> Result | None:
    with suppress(Unsupported, Undecided):
        return next(induction.prove(model, candidate, [], most_k, _budget(tunings)))
    return None
