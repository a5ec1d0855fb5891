"""What a saved report is about, whichever command made it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.core.records import dataclass
from verifier.core.results import Count, Report
from verifier.replay.outcome import Replayed
from verifier.report.json_form import Json, count_json, report_json, simulation_json
from verifier.report.plain import counted
from verifier.report.replayed import headline as replay_headline
from verifier.report.replayed import replay_json
from verifier.report.wording import Witness, state_count, verdict_tally, with_uncertified_marked, witness

if TYPE_CHECKING:
    from verifier.engines.simulation.simulator import Simulation


@dataclass(frozen=True)
class Contents:
    report: Report
    json: Json
    headline: str
    run: Witness | None = None  # a trace that belongs to no result

    @classmethod
    def of(cls, report: Report | Count, run: Simulation | Replayed | None = None) -> Contents:
        if isinstance(report, Count):
            notes = [*report.notes, *filter(None, [report.reason, "a count has no certificate"])]
            heading = Report(report.model, report.parameters, [], notes, interrupted=report.interrupted)
            heading = replace(heading, premises=report.premises, restricted_by=report.restricted_by)
            return cls(heading, count_json(report), state_count(report))
        report = with_uncertified_marked(report)
        if run is None:
            return cls(report, report_json(report), verdict_tally(report))
        if isinstance(run, Replayed):
            whole = None if run.departure else Witness("run", "The run", run.trace)  # else its result has it
            return cls(report, replay_json(report, run), replay_headline(run), whole)
        length = counted(max(len(run.trace.states) - 1, 0), "step")
        outcome = "" if run.failed else ". A run without a failure proves nothing"
        which = f"One of {run.effort.runs:,} random runs" if run.effort and run.effort.runs > 1 else "A random run"
        headline = f"{which} with --seed {run.seed} ended after {length}: {run.ending}{outcome}"
        return cls(report, simulation_json(report, run), headline, Witness("run", "The run", run.trace))

    @property
    def notes(self) -> list[str]:
        report = self.report
        restrictions = [] if report.results else [f"restricted by {each}" for each in report.restricted_by]
        return [*report.notes, *restrictions, *(["the run was interrupted"] if report.interrupted else [])]

    @property
    def fingerprint(self) -> str:
        """The fingerprint that ties the report to its certificates. Empty if no certificates are saved with it."""
        return str(self.json.get("fingerprint", ""))

    def witnesses(self) -> Iterator[Witness]:
        if self.run:
            yield self.run
        for result in self.report.results:
            if own := witness(result):
                yield own
                others = (witness(result, obligation) for obligation in result.obligations)
                yield from (other for other in others if other and other.trace != own.trace)
