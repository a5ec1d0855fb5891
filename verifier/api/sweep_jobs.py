"""The job that one process of a sweep runs, and the report that is built from the job's messages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from verifier.api.bundled import find_bundled
from verifier.api.dispatch import check
from verifier.api.languages import language_of
from verifier.api.loading import find_file, folders_of, load
from verifier.checks.unfinished import cut_short, nothing_decided
from verifier.core.errors import InputError, LocatedError
from verifier.core.limits import Budget, Limits
from verifier.core.model import Model
from verifier.core.records import dataclass
from verifier.core.results import Report, Result
from verifier.sweep.parcel import Parcel, placed, relative_name, relocated
from verifier.workers.worker import Send


@dataclass(frozen=True)
class Question:
    """The arguments of `check`."""

    properties: Sequence[str]
    engine: str
    shortest: bool
    reach: Sequence[str]
    certify: bool
    rank: str | None

    def answer(self, model: Model, budget: Budget, cores: int, send: Send) -> None:
        """Sends a report with nothing decided, then results as they come, and last the whole report."""
        send(nothing_decided(model, self.properties, self.reach, self.certify))
        timeout = None if budget.deadline == inf else budget.seconds_left()
        limits = Limits(timeout, budget.memory_gb, cores, budget.statistics, budget.tunings)
        send(check(model, limits=limits, on_event=lambda event: _pass_result(event, send), **vars(self)))


def _pass_result(event: object, send: Send) -> None:
    if isinstance(event, Result):
        send(event)


def report_from(messages: Sequence[object], stopped: str) -> Report | None:
    """The report of what `Question.answer` had decided when it ended. None if the model was not read."""
    reports = [message for message in messages if isinstance(message, Report)]
    if len(reports) != 1:
        return reports[-1] if reports else None
    return cut_short(reports[0], [message for message in messages if isinstance(message, Result)], stopped)


@dataclass(frozen=True)
class LocalJob:
    model: str | Path
    loading: Mapping[str, Any]  # the other arguments of `load`
    question: Question

    def import_ahead(self) -> None:
        """Imports the model's language before any fork, or else each job would, which is most of a small one's time."""
        with suppress(InputError):  # the job will meet it again
            bundled = find_bundled(self.model)
            path = bundled.original.file if bundled else find_file(Path(self.model))
            language = language_of(path, self.loading.get("language"))
            for module in (f"{language}.frontend", f"{language}.model", "portfolio.retracing"):
                import_module(f"verifier.{module}")

    def run(self, budget: Budget, cores: int, send: Send) -> None:
        budget.seconds_left()
        self.question.answer(load(self.model, **self.loading), budget, cores, send)

    def pack(self, budget: Budget, cores: int, send: Send) -> None:
        """Sends this job and its files as a ShippedJob. Only reading a model tells which files this size needs."""
        include = folders_of(self.loading.get("include", ()))
        parcel = Parcel.of(list(load(self.model, **self.loading).sources), include)
        files = {option: self.loading.get(option) for option in ("config", "never")}
        files["model"] = None if find_bundled(self.model) else self.model
        names = {option: relative_name(path) for option, path in files.items() if path is not None}
        send(ShippedJob(self, parcel, names))


@dataclass(frozen=True)
class ShippedJob:
    job: LocalJob
    parcel: Parcel
    names: Mapping[str, str]  # the name in the parcel of each argument of `load` that is a file

    def run(self, budget: Budget, cores: int, send: Send) -> None:
        with TemporaryDirectory() as temporary:
            folder = Path(temporary)
            self.parcel.unpack(folder)
            arguments: dict[str, Any] = {"model": self.job.model, **self.job.loading}
            arguments |= {option: placed(folder, name) for option, name in self.names.items()}
            arguments["include"] = [placed(folder, name) for name in self.parcel.folders]
            model = load(**arguments)
            paths = self.parcel.originals(list(model.sources))
            try:
                self.job.question.answer(model, budget, cores, lambda message: send(relocated(message, paths)))
            except LocatedError as problem:
                moved = relocated(problem, paths)
                assert isinstance(moved, LocatedError)
                raise moved from None
