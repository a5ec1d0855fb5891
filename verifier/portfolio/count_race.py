"""The race for the number of reachable states."""

from __future__ import annotations

from verifier.core.results import Count, Progress
from verifier.portfolio.lineup import EXPLICIT
from verifier.portfolio.link import Counted
from verifier.portfolio.race import Race
from verifier.portfolio.runners import Runner


class CountRace(Race):
    _states: int | None = None
    _engine = ""

    def count(self, jobs: int | None) -> Count:
        interrupted, model = self._race(jobs), self._model
        self._tidy_checkpoints(is_finished=self._states is not None)
        notes, reason = self._all_notes(self._states is None), ""
        if self._states is None:
            self._raise_if_none_could_try()
            reason = self._why_unanswered({})
        elif self._engine == EXPLICIT and (why := self._why_explicit()):
            notes.append(f"explicit search counted the states, since {why}")
        return Count(
            model.name,
            dict(model.parameters),
            self._states,
            self._engine,
            self._seconds,
            reason,
            tuple(model.restricted_by),
            notes,
            interrupted,
            tuple(model.premises),
            self._coverage,
        )

    def _take(self, runner: Runner, message: object) -> None:
        if isinstance(message, Counted):
            self._states, self._engine = message.states, runner.name
            for other in self._runners:
                other.kill()

    def _after_turn(self) -> None:
        self._on_event(Progress(self._seconds, {"states": self._statuses(self._runners)}))
