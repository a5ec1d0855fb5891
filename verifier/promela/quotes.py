"""The lines that a report quotes for an obligation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from verifier.core.results import Obligation, ObligationKind
from verifier.core.source import Location
from verifier.promela.program import Hold, Program
from verifier.promela.properties import transitions_of


def quoted(program: Program, obligations: Sequence[Obligation]) -> Iterator[Obligation]:
    declarations = [*(each.location for each in program.globals), *(x.location for x in program.initial_processes)]
    initial = _stretches(each for each in declarations if each.source in program.sources)
    transitions = list(transitions_of(program))

    @cache
    def step_at(start: Location) -> tuple[Location, ...]:
        """An action is all that starts on one line, up to the end of its `atomic` or `d_step`."""
        taken = [x for x in transitions if (x.location.source, x.location.line) == (start.source, start.line)]
        for each in taken:
            if each.hold is not Hold.NOTHING:
                taken += [x for x in each.target.transitions if x not in taken]
        return _stretches(each.location for each in taken)

    for each in obligations:
        ltl = program.ltl.get(str(each.subject))
        yield replace(
            each,
            step_at=step_at(each.action_at) if each.action_at else initial * (each.kind is ObligationKind.INIT),
            claim_at=_stretches(atom.location for atom in ltl.atoms()) if ltl else (),
        )


def _stretches(places: Iterable[Location]) -> tuple[Location, ...]:
    """The places in order, with neighbours joined. A line between two, such as an `if`, is taken along."""
    joined: list[Location] = []
    for place in sorted(places, key=lambda each: (each.source.path, each.line, each.end_line)):
        last = joined[-1] if joined else None
        if last and last.source == place.source and place.line <= max(last.line, last.end_line) + 2:
            end = max((last.end_line, last.end_column), (place.end_line, place.end_column))
            joined[-1] = Location(last.source, last.line, last.column, *end)
        else:
            joined.append(place)
    return tuple(joined)
