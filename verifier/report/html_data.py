"""What the HTML report's script draws. Values and source lines repeat often, so each is stored once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verifier.core.results import Actor, Obligation, ObligationKind, Result, Shown, StepDescription, Trace
from verifier.core.source import Location
from verifier.report.chart import Arrow, arrows_of, stores_of
from verifier.report.excerpts import source_lines
from verifier.report.html_changes import add_changes, filters_of
from verifier.report.json_form import Json
from verifier.report.matrix import Matrix, quotes_of
from verifier.report.plain import one_line, shortened, visible
from verifier.report.steps import output_lines
from verifier.report.wording import Witness, obligation_tally, witness

MOST_STORES = 8


class PageData:
    """The methods return indices into the lists of `json`, or None for nothing."""

    def __init__(self) -> None:
        self.json: Json = {"texts": [], "places": [], "traces": [], "proofs": [], "changes": {}}
        self._texts: dict[str, int] = {}
        self._places: dict[tuple[Location, bool], int] = {}

    def proof(self, result: Result, obligations: Sequence[Obligation]) -> int | None:
        if not obligations:
            return None
        matrix = Matrix(obligations)
        rows = [[_plain(row), [cell and self._cell(result, cell) for cell in matrix.row(row)]] for row in matrix.rows]
        proof = {
            "tally": obligation_tally(obligations),
            "columns": list(map(_plain, matrix.columns)),
            "rows": rows,
            "othersLead": matrix.others_lead,
            "others": [self._cell(result, each) for each in matrix.others],
        }
        return self._add("proofs", proof)

    def trace(self, found: Witness | None) -> int | None:
        if found is None:
            return None
        trace, steps = found.trace.displayed, found.trace.steps
        arrows = arrows_of(trace)
        actors = {actor for step in steps if step for actor in (step.actor, step.started) if actor}
        actors |= {arrow.receiver for arrow in arrows if arrow.receiver}
        drawing = {
            "title": found.title,
            "startsAnywhere": found.starts_anywhere,
            "steps": [self._step(trace, number, step) for number, step in enumerate(steps)],
            "loop": trace.loop,
            "broken": _plain(trace.broken),
            "brokenAt": self._place(trace.broken_at),
            "remarks": list(map(_plain, trace.remarks)),
            "actors": [_name(actor) for actor in sorted(actors, key=lambda actor: (actor.pid, actor.name))],
            "arrows": list(map(_arrow, arrows)),
            "filters": filters_of(trace),
        }
        add_changes(self.json["changes"], trace, self._text)
        return self._add("traces", drawing)

    def _cell(self, result: Result, obligation: Obligation) -> Json:
        facts = [
            ("Solver", obligation.solver),
            ("Time", f"{obligation.seconds:.3f} s"),
            ("Reason", obligation.reason),
            ("Certificate", obligation.place or "none"),
        ]
        return {
            "name": _plain(obligation.name),
            "status": obligation.status.value,
            "formula": _plain(obligation.formula or obligation.name),
            "quotes": [(x.role, [self._place(at, x.is_alone) for at in x.places]) for x in quotes_of(obligation)],
            "mayUse": obligation.kind is not ObligationKind.INIT,
            "uses": None if obligation.uses is None else [self._text(one_line(each)) for each in obligation.uses],
            "facts": [(label, _plain(text)) for label, text in facts],
            "trace": self.trace(witness(result, obligation)) if obligation.counterexample else None,
        }

    def _step(self, trace: Trace, number: int, step: StepDescription | None) -> Json:
        is_back = number == len(trace.states)
        state = trace.state_after(number)
        step = step or StepDescription("(stutters)" if number else "First state")
        changes = trace.loop_changes if is_back else state.changes
        return {
            "action": _plain(step.action),
            "details": [*map(_plain, step.details), *(_plain(f"called at {at}") for at in step.callers)],
            "output": list(map(visible, output_lines(step.output if number else trace.output))),
            "place": self._place(step.location),
            "actor": _name(step.actor),
            "started": _name(step.started),
            "summary": _plain(shortened(", ".join([*step.details, *(change.place for change in changes)]), 200)),
            "stores": [_plain(shortened(store, 80)) for store in stores_of(step, changes)[:MOST_STORES]],
            "values": self._values(state.values),
            "abstract": self._values(state.abstract),
        }

    def _values(self, values: Mapping[str, Shown]) -> list[int]:
        return [self._text(text) for name, shown in values.items() for text in (name, shown.text)]

    def _text(self, text: str) -> int:
        if text not in self._texts:
            self._texts[text] = self._add("texts", visible(text))
        return self._texts[text]

    def _place(self, place: Location | None, is_alone: bool = False) -> int | None:
        if place is None:
            return None
        if (key := (place, is_alone)) not in self._places:
            excerpt = {"name": _plain(str(place)), "first": place.line, "lines": source_lines(place, is_alone)}
            self._places[key] = self._add("places", excerpt)
        return self._places[key]

    def _add(self, table: str, entry: object) -> int:
        self.json[table].append(entry)
        return len(self.json[table]) - 1


def _arrow(arrow: Arrow) -> Json:
    return {
        "label": _plain(f"{arrow.message.channel} ! {', '.join(arrow.message.fields)}"),
        "fate": arrow.fate.value,
        "sent": arrow.sent,
        "sender": _name(arrow.sender),
        "taken": arrow.taken,
        "receiver": _name(arrow.receiver),
    }


def _name(actor: Actor | None) -> str | None:
    return _plain(str(actor)) if actor else None


def _plain(text: str) -> str:
    return visible(one_line(text))
