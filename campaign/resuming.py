"""Stops a search after random rounds, resumes it with a model that is loaded afresh, and holds it to the reference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from campaign import engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.native import channels, fairness, privacy, processes, symmetry, views
from campaign.native.comparison import ENGINE, Comparison
from campaign.native.engine import either_language
from campaign.tla.modules import behaviour, sample
from verifier.core.errors import Unsupported
from verifier.core.limits import Limits, Undecided
from verifier.core.results import Name, Verdict
from verifier.engines.checkpoints.folder import Checkpoints
from verifier.engines.checkpoints.keeper import CheckpointTuning
from verifier.engines.job import Job
from verifier.portfolio.lineup import lineup

BDD = "bdd"
_STOPS = 3  # of one search, at most
_WHEN_STOPPED = CheckpointTuning(least_seconds=0, period_seconds=inf, share=inf)
_MODELS = (either_language, either_language, fairness.graph, channels.pipeline, privacy.mostly_private)
_REDUCIBLE = (symmetry.symmetric, views.viewed, processes.like_processes)


def late_sender(random: Random) -> Sample:
    """One process sends at once, and another only after some levels. Either message can come first even so."""
    delay = " ".join(f"g = {step + 2};" for step in range(random.randint(2, 12)))
    lines = [
        f"chan c = [{random.randint(2, 3)}] of {{ byte }}; byte g, got;",
        "active proctype Early() { g = 1; c ! 1 }",
        f"active proctype Late() {{ g == 1; {delay} c ! 2; g = 99 }}",
        f"active proctype Reader() {{ g == 99; c ? got; assert(got != {random.choice((2, 2, 3))}) }}",
    ]
    return Sample((("model.pml", "\n".join(lines) + "\n"),))


def early_asymmetry(random: Random) -> Sample:
    """Only the first step tells the members of a SYMMETRY apart, and that shows some levels later."""
    last, sign = random.randint(3, 12), random.choice("#=")
    actions = {
        "Tell": rf"t = 0 /\ t' = 1 /\ bad' = (o {sign} CHOOSE p \in P : TRUE) /\ UNCHANGED o",
        "Wait": rf"t \in 1..{last - 1} /\ t' = t + 1 /\ UNCHANGED <<o, bad>>",
    }
    steps = behaviour([r"o \in P", "t = 0", "bad = FALSE"], actions)
    definitions = {"": "CONSTANT P", **steps, "Inv1": rf"~(bad /\ t = {last})", "Group": "Permutations(P)"}
    made = sample(("o", "t", "bad"), definitions, deadlock=False)
    return symmetry.configured(made, "CONSTANT P = {a, b}", "SYMMETRY Group")


def early_error(random: Random) -> Sample:
    """A step or an invariant is undefined in one early state, and nothing later shows it."""
    last, undefined = random.randint(3, 12), f"(t = {random.randint(1, 2)} => <<TRUE>>[t + 1])"
    guard, claim = random.choice(((undefined, "TRUE"), ("TRUE", undefined)))
    actions = {"Wait": rf"t < {last} /\ t' = t + 1", "Look": rf"{guard} /\ UNCHANGED t"}
    claims = {"Inv1": rf"{claim} /\ t >= 0", "Inv2": f"t # {random.randint(1, 2 * last)}"}
    return sample(("t",), behaviour(["t = 0"], actions) | claims)


def any_model(random: Random) -> Sample:
    return random.choice((*_MODELS, *_REDUCIBLE, late_sender, early_asymmetry, early_error))(random)


class _Stopped(Job):
    """It is asked to stop after so many rounds. It may be told that other engines have decided some properties."""

    rounds: float = inf
    closed: Sequence[Name] = ()
    is_killed = False

    def is_asked_to_stop(self) -> bool:
        self.rounds -= 1
        return self.rounds < 0

    def progress(self, text: str) -> None:
        """The BDD engine is never asked, so it ends as if it were killed."""
        if self.is_killed and self.is_asked_to_stop():
            raise Undecided("killed")

    def is_open(self, name: Name) -> bool:
        return name not in self.closed and super().is_open(name)


def _in_stages(case: Case, random: Random, engine: str, names: Sequence[Name], shortest: bool) -> Job:
    """The last job, which is never stopped."""
    tunings = [
        random.choice(engines.PACES[1:]),
        _WHEN_STOPPED,
        *[engines.SATURATING] * random.randint(0, 1),
        *engines.SCALED_DOWN,
    ]
    with TemporaryDirectory() as folder:
        for is_last in [*[False] * random.randint(1, _STOPS), True]:
            model, budget = case.load(), Limits(engines.SECONDS, engines.MEMORY_GB, tunings=tunings).budget()
            job = _Stopped(model, names, budget, shortest, most_cores=random.randint(1, engines.THREADS))
            job.checkpoints = Checkpoints(folder, model, names, shortest)
            if not is_last:
                job.rounds, job.is_killed = int(random.expovariate(0.4)) + 2 * (engine == BDD), engine == BDD
                job.closed = [name for name in names if len(names) > 1 and random.random() < 0.1]
            with suppress(Unsupported, Undecided):
                lineup(engine)[0].run(job)
                job.results = job.undefined | job.results
        job.notes += [path.name for path in Path(folder).glob("*/*.refused-*")]
    job.names = names
    case.count(f"{engine} resumed", job.budget.statistics.own.counts["resumptions"] > 0)
    return job


def _disagreements(case: Case, comparison: Comparison, random: Random) -> Iterator[str]:
    names, states = list(comparison.wanted), comparison.reference.states
    questions = [names, comparison.holding or [random.choice(names)], *[[]] * (states is not None)]
    for asked in map(list, dict.fromkeys(map(tuple, questions))):
        job = _in_stages(case, random, ENGINE, asked, shortest=bool(asked) and random.random() < 0.2)
        yield from _complaints(job)
        if asked:
            yield from (f"asked about {', '.join(map(str, asked))}, it {each}" for each in comparison.judged(job))
        elif job.states != states:
            yield f"it counts {job.states} states, and there are {states}"
        elif job.coverage != (whole := engines.finished(ENGINE, comparison.model, ()).coverage):
            yield f"its coverage is {job.coverage}, and not {whole}"
        decided = [name for name in asked if comparison.wanted[name] is not Verdict.UNKNOWN]
        yield from (f"it says nothing of {name}" for name in decided if name not in job.results)


def _disagreements_of_bdds(case: Case, comparison: Comparison, random: Random) -> Iterator[str]:
    wanted, states = comparison.wanted, comparison.reference.states
    job = _in_stages(case, random, BDD, list(wanted) if states is None or random.random() < 0.5 else [], False)
    yield from _complaints(job)
    if job.states not in (None, states):
        yield f"{BDD} counts {job.states} states, and there are {states}"
    for name, found in job.results.items():
        if found.verdict is not wanted[name] and Verdict.UNKNOWN not in (found.verdict, wanted[name]):
            yield f"{BDD} says {found.verdict} of {name}, and it should say {wanted[name]}"


def _complaints(job: Job) -> list[str]:
    return [note for note in job.notes if "refused" in note or "cannot write" in note]


def examine(case: Case) -> list[str]:
    with engines.reusing():
        disagreements = _disagreements if case.number % 4 else _disagreements_of_bdds
        return list(disagreements(case, Comparison(case, case.sample.candidates), Random(case.number)))


SUITE = Suite(any_model, examine, 3000, {ENGINE: 0.99, f"{ENGINE} resumed": 0.3, f"{BDD} resumed": 0.3, "loading": 0.8})
_CHECKPOINTING, _STATES = "engines/enumeration/checkpointing.py", "engines/enumeration/states.py"
FAULTS = [
    Fault(
        "a resumed search skips the first state of its queue",
        _STATES,
        "self._runtime.call(storing.first_queued, store),",
        "min(store.count, 1 + self._runtime.call(storing.first_queued, store)),",
    ),
    Fault(
        "a resumed search decides what it did not watch",
        _CHECKPOINTING,
        "if name not in watched]",
        "if False]",
    ),
    Fault(
        "a resumed search forgets what was undefined",
        _CHECKPOINTING,
        "            self._replay(facts)\n",
        "",
    ),
    Fault(
        "a resumed search forgets who has used a channel",
        "promela/native/model.py",
        "in enumerate(learned):",
        "in enumerate(()):",
    ),
    Fault(
        "a resumed search forgets that its symmetry was lost",
        _CHECKPOINTING,
        'if facts["symmetry lost"]:',
        "if False:",
    ),
    Fault(
        "restored BDDs lack their negations",
        "engines/bdd/checkpointing.py",
        "else ~built[-number]",
        "else built[-number]",
    ),
    Fault("a resumed search has lost its edges", _STATES, " if edges else {}", " if False else {}"),
    Fault(
        "a resumed search knows no state again",
        _STATES,
        "        runtime.call(storing.enter_rows, store)\n",
        "",
    ),
]
