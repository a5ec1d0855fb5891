"""How a system was compiled and what was asked of it, as JSON, so that it can be compiled again.

What is read back is not trusted. It can only choose among guesses of the ranges, and no proof rests on a guess.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from verifier.core.errors import InputError
from verifier.core.model import MAX_WIDENINGS, Compiled, History, Model, Purpose
from verifier.core.results import Name, Obligation, Part, Report, Result
from verifier.core.system import Run, Step, System
from verifier.core.terms import Term
from verifier.core.walk import Assignment

Json = dict[str, Any]
_SWITCHES = ("exact", "shortest", "states_invariant", "unbounded")


class Rules(StrEnum):
    """The ways in which obligations follow from a model and some facts."""

    INDUCTION = "induction"
    EVERY_SIZE = "every size"
    STATEMENT = "statement"


class Derived(NamedTuple):
    """What the model's text makes of one ground."""

    obligations: Sequence[Obligation]
    assumptions: Sequence[str]  # those that the index must show
    proves: Sequence[Name]  # if the obligations are true
    names: Sequence[str] = ()  # of quantified obligations that any certificate has, whatever its text
    used: Sequence[str] = ()  # all that the new proof assumes, which depends on the solver's choices


def name_json(name: Name | None) -> object:
    return {"part of": name.whole, "conjuncts": list(name.places)} if isinstance(name, Part) else name


def name_from(entry: Any, model: Model) -> Name:
    if isinstance(entry, str):
        return entry
    for part in model.parts(entry["part of"]):
        if list(part.places) == entry["conjuncts"]:
            return part
    raise InputError(f"{entry['part of']} has no such part")


def asked_with(report: Report, names: Sequence[Name]) -> Report:
    """Notes in each ground what `Model.asked` was given."""

    def noted(result: Result) -> Result:
        asked = {"asked": list(map(name_json, names))}
        return replace(result, grounds=tuple(replace(each, facts=each.facts | asked) for each in result.grounds))

    return replace(report, results=list(map(noted, report.results)))


def history_json(history: History) -> Json:
    purpose = history.purpose
    stated = {"properties": list(map(name_json, purpose.properties)), "candidate": purpose.candidate}
    return {"purpose": stated | {key: getattr(purpose, key) for key in _SWITCHES}, "widenings": list(history.widenings)}


def compiled_again(model: Model, facts: Json) -> tuple[Compiled, list[Name]]:
    """The system that `history_json` describes, and the properties that it may be asked about."""
    stated = facts["purpose"]
    properties = [name_from(each, model) for each in stated["properties"]]
    asked = [name_from(each, model) for each in facts.get("asked", stated["properties"])]
    purpose = Purpose(properties, candidate=stated["candidate"], **{key: stated[key] for key in _SWITCHES})
    compiled = model.asked(asked).compile(purpose)
    for run in facts["widenings"][:MAX_WIDENINGS]:
        compiled = compiled.widened(run_from(run, compiled.system))
    return compiled, [name for name in properties if name in asked]


def run_text(run: Run, system: System) -> str:
    """Such as `0=1 4=2; 7 0=3; 4=5`: states and steps in turn, with variables, commands and inputs by their places.

    A state has only the values that have changed. A step has its command first, or `-` for stuttering.
    """
    places = {command: place for place, command in enumerate(system.commands)}
    items = [_assigned(system.variables, run.states[0], {})]
    for before, step, after in zip(run.states, run.steps, run.states[1:], strict=False):
        command = step.command
        items.append(f"{places[command]} {_assigned(command.inputs, step.inputs, {})}" if command else "-")
        items.append(_assigned(system.variables, after, before))
    return "; ".join(items)


def _assigned(variables: Sequence[Term], values: Assignment, before: Assignment) -> str:
    changed = ((place, each) for place, each in enumerate(variables) if each in values)
    return " ".join(f"{place}={int(values[each])}" for place, each in changed if values[each] != before.get(each))


def run_from(text: str, system: System) -> Run:
    first, *rest = (item.split() for item in text.split(";"))
    states, steps = [_values(system.variables, first)], []
    for (place, *inputs), changes in zip(rest[::2], rest[1::2], strict=True):
        command = None if place == "-" else system.commands[int(place)]
        steps.append(Step(command, _values(command.inputs if command else (), inputs)))
        states.append(states[-1] | _values(system.variables, changes))
    return Run(states, steps)


def _values(variables: Sequence[Term], words: Iterable[str]) -> Assignment:
    return {variables[int(place)]: int(value) for place, value in (word.split("=") for word in words)}
