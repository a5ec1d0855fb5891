"""Encodes a model as a relation with its caveats, and widens the ranges as far as a short search shows is needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verifier.core.errors import InputError, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.model import MAX_WIDENINGS, Compiled, Model, Purpose
from verifier.core.properties import GoalKind, Property
from verifier.core.records import dataclass
from verifier.core.results import Premise
from verifier.core.terms import Term
from verifier.engines.job import compiled_for
from verifier.export.ranges import find_overflow
from verifier.export.relation import DEFINED, IN_RANGE, Relation, relation_of

WIDENING_SECONDS = 10.0


@dataclass(frozen=True)
class Encoding:
    relation: Relation
    model: str  # with its parameters
    premises: Sequence[Premise]
    restricted_by: Sequence[str]
    warnings: Sequence[str]
    left_out: dict[str, str]  # the model's properties that are not exported, and why
    ranges_proved: bool = False  # no reachable step leaves the ranges

    @property
    def caveats(self) -> list[str]:
        """What keeps the exported properties from being the whole truth about the model."""
        unproved = f"the ranges are guesses, not proved wide enough: '{IN_RANGE}' must be checked too"
        return [
            *([] if self.ranges_proved else [unproved]),
            *(f"restricted by: {each}" for each in self.restricted_by),
            *self.warnings,
            *(f"left out: {name} ({reason})" for name, reason in self.left_out.items()),
        ]

    @property
    def header(self) -> list[str]:
        """The comment at the head of an exported file, as lines of printable ASCII."""
        lines = [
            f"{self.model}, exported by verify.",
            *map(str, self.premises),
            f"A property holds of the model only if it holds here, and so do '{DEFINED}' and '{IN_RANGE}'.",
            "A run ends at a step that breaks either of those two.",
            *(["verify proved that no reachable step leaves the ranges."] if self.ranges_proved else []),
            *self.caveats,
        ]
        return [printable(line) for line in lines]


def printable(text: str) -> str:
    return "".join(c if " " <= c <= "~" else c.encode("unicode_escape").decode() for c in text)


def encodings(model: Model, asked: Sequence[str], budget: Budget) -> Iterator[Encoding]:
    """Yields sound encodings, each better than the last. If nothing is `asked`, they have the model's properties."""
    left_out: dict[str, str] = {}

    def leave_out(name: str, reason: str) -> None:
        if asked:
            raise Unsupported(f"{name} cannot be exported: {reason}")
        left_out[name] = reason

    def claims(compiled: Compiled) -> Iterator[Property[Term]]:
        for name in names:
            try:
                claim = compiled.claim(name)
                if claim.of_kind(GoalKind.DEADLOCK):
                    compiled.system.stuck()
            except Unsupported as problem:
                leave_out(name, str(problem))
            else:
                yield replace(claim, name=name)

    model = model.asked(asked or model.property_names)
    machine, names = model.machine(), []
    for name in dict.fromkeys(asked or model.property_names):
        if name in (DEFINED, IN_RANGE):
            raise InputError(f"'{name}' is part of every export, and not a property of the model")
        if machine.claim(name).of_kind(GoalKind.TEMPORAL):
            leave_out(name, "it is a temporal property")
        else:
            names.append(name)
    title = " ".join([model.name, *(f"{name}={value}" for name, value in model.parameters.items())])
    compiled = compiled_for(model, Purpose(names, exact=True), budget)
    budget = budget.at_most(WIDENING_SECONDS)
    for _ in range(MAX_WIDENINGS):
        relation = relation_of(compiled.system, list(claims(compiled)))
        encoding = Encoding(relation, title, model.premises, model.restricted_by, model.warnings, dict(left_out))
        yield encoding
        with suppress(Undecided, Unsupported):
            if run := find_overflow(model, compiled, budget):
                compiled = compiled.widened(run)
                continue
            yield replace(encoding, ranges_proved=True)
        return
