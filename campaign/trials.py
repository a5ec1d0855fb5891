"""One generated model after another, against our engines or against a peer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from campaign.comparison import ENGINES, ORACLE, disagreements, outcome
from campaign.language import Language, Sample, samples
from verifier import api
from verifier.core.errors import InternalFault, Unsupported

# The engines that the models get in turn. Those that start Z3 cost several times as much as the others.
ROTA = (("bdd",), ("enumeration",), ("bdd",), ("ic3",), ("bdd",), ("bmc",), ("bdd",), ("enumeration",), ("induction",))
EVERY_ENGINE = (ENGINES,)
COUNTING = ("bdd", "enumeration")
SHORTEST_EVERY = 4  # asking for shortest traces turns the compilers' reductions off


class Trial(NamedTuple):
    number: int  # from 1
    sample: Sample
    problems: Sequence[str]


def trials(
    language: Language, models: int, seed: int, tally: Counter[str], rota: Sequence[Sequence[str]] | None = ROTA
) -> Iterator[Trial]:
    """With no rota, the models go to the peer."""
    strategy = language.models if rota else language.peer_models
    for number, sample in enumerate(islice(samples(strategy, seed), models), 1):
        yield trial(language, number, sample, rota[number % len(rota)] if rota else (), tally)


def trial(language: Language, number: int, sample: Sample, engines: Sequence[str], tally: Counter[str]) -> Trial:
    with TemporaryDirectory() as folder:
        path = sample.write(Path(folder))
        try:
            problems = list(_problems(language, sample, path, engines, number % SHORTEST_EVERY == 0, tally))
        except Unsupported:
            tally["refused"] += 1
            problems = []
        except Exception as problem:
            problems = [InternalFault.of(problem).details]
    tally["models"] += 1
    tally["disagreeing"] += bool(problems)
    return Trial(number, sample, problems)


def _problems(
    language: Language, sample: Sample, path: Path, engines: Sequence[str], shortest: bool, tally: Counter[str]
) -> Iterator[str]:
    model = api.load(path, fair=sample.fair)
    oracle = outcome(ORACLE, model, language.counts_states)
    tally.update(f"{ORACLE} {result.verdict}" for result in oracle.results.values())
    for engine in engines:
        yield from disagreements(engine, model, oracle, tally, engine in COUNTING, shortest)
    if not engines:
        found = language.ask_peer(path, sample, oracle)
        tally[f"{language.peer} {'unknown' if found is None else 'models'}"] += 1
        yield from found or ()
