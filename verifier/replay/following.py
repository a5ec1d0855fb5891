"""A replay from the file to its outcome."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from time import monotonic

from verifier.checks.reports import distinct, report_of
from verifier.core.errors import InputError, LocatedError
from verifier.core.limits import Budget
from verifier.core.model import Model
from verifier.core.results import Result, Verdict
from verifier.replay.departure import departure_of, remarks, summary
from verifier.replay.guides import Guide
from verifier.replay.judging import ENGINE, Judge
from verifier.replay.outcome import Outcome, Replayed
from verifier.replay.promela import PromelaGuide
from verifier.replay.reading import Malformed, Recording, read_recording
from verifier.replay.search import search
from verifier.replay.tla import TlaGuide
from verifier.tla.model import TlaModel


def follow(model: Model, path: Path, properties: Sequence[str], budget: Budget) -> Replayed:
    started = monotonic()
    try:
        recording = read_recording(path, properties)
        names = distinct(properties or [*model.property_names, *_refuted(model, recording)])
        model = model.asked(names)
        guide: Guide
        guide = TlaGuide(model, recording) if isinstance(model, TlaModel) else PromelaGuide(model.machine(), recording)
    except Malformed as problem:
        raise InputError(f"{path}: {problem}") from None
    found = search(guide, recording, budget)
    judge = Judge(guide.machine, names, found, budget)
    results, trace, outcome, departure = judge.results, judge.trace, Outcome.FOLLOWS, None
    if found.doubt:
        outcome = Outcome.UNKNOWN
        results = [Result(path.name, Verdict.UNKNOWN, ENGINE, reason=found.doubt), *results]
    elif found.missed:
        outcome, departure = Outcome.LEAVES, departure_of(guide, found, budget)
        trace = replace(trace, remarks=(*trace.remarks, *remarks(departure)))
        results = [Result(path.name, Verdict.VIOLATED, ENGINE, reason=summary(departure), trace=trace), *results]
    results = [replace(result, seconds=monotonic() - started) for result in results]
    report = report_of(model, results, notes=[*guide.notes, *_notes(recording)])
    report = replace(report, warnings=[*report.warnings, *guide.warnings, *_other_parameters(model, recording)])
    return Replayed(report, path.name, outcome, trace, departure, judge.checked, judge.unchecked)


def _refuted(model: Model, recording: Recording) -> list[str]:
    """The property that the trace was saved for, if the model has it. It need not be in the configuration."""
    try:
        return (
            [recording.name] if recording.name and model.asked([recording.name]).machine().claim(recording.name) else []
        )
    except LocatedError:
        return []


def _notes(recording: Recording) -> Iterator[str]:
    if not recording.is_run:
        yield "this is a counterexample to induction, which need not start in an initial state"
    if recording.others:
        yield f"the file also has a trace for {', '.join(recording.others)}; -p NAME replays that one"


def _other_parameters(model: Model, recording: Recording) -> Iterator[str]:
    for name, text in recording.parameters.items():
        if model.parameters.get(name, text) != text and text != "all":
            yield f"the trace was saved with {name} = {text}, and the model has {model.parameters[name]}; -D sets it"
