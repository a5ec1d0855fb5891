"""Proofs for every size, each against explicit search of instances, the configuration's own among them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from campaign.engines import verdicts
from campaign.language import Case, Fault, Suite
from campaign.open_models import BEYOND_MODEL_VALUES, PROPERTIES, VALUES, model
from verifier import api
from verifier.core.errors import InputError
from verifier.core.limits import Limits
from verifier.core.model import Model
from verifier.core.results import Result, Verdict
from verifier.parametric.model import OpenModel
from verifier.parametric.stated_invariants import prove_from_stated
from verifier.portfolio.lineup import EXPLICIT

DRAWS, INSTANCES = 40, 10  # of values for the open constants, and of those that the ASSUMEs allow
PROOF_SECONDS, WHOLE_CHECK_SECONDS = 3, 20
WHOLE_CHECK_EVERY = 25  # it searches instances, infers and confronts too, which takes seconds
FAILURES = (Verdict.VIOLATED, Verdict.ERROR)


class Failure(NamedTuple):
    text: str
    is_own: bool  # in the configuration's instance
    may_be_a_clash: bool  # an error, where an open set holds more than model values


def examine(case: Case) -> Iterator[str]:
    opened = case.load()
    assert isinstance(opened, OpenModel)
    instances = list(islice(_instances(case, opened.open_constants), INSTANCES))
    try:
        results = list(prove_from_stated(opened, PROPERTIES, Limits(PROOF_SECONDS).budget()))
    except InputError as problem:
        if instances:
            yield f"the proof says `{problem}`, but the ASSUMEs allow {_values(instances[0][0], opened)}"
        return
    failures = _failures(instances, opened)
    case.tally["instances"] += len(instances)
    for result in results:
        case.tally["refuted" if failures[result.name] else "unrefuted"] += 1
        if instances and not failures[result.name]:
            case.count("proof", result.verdict is Verdict.HOLDS)
    yield from _wrong_proofs(results, failures, has_searched=False)
    if case.number % WHOLE_CHECK_EVERY == 0:
        case.tally["whole checks"] += 1
        report = api.check(opened, limits=api.Limits(timeout=WHOLE_CHECK_SECONDS))
        yield from _wrong_proofs(report.results, failures, has_searched=True)


def _instances(case: Case, names: Sequence[str]) -> Iterator[tuple[Model, bool]]:
    """Each with whether it is the configuration's."""
    random = Random(case.number)
    rows = [(), *(tuple((name, random.choice(VALUES[name])) for name in names) for _ in range(DRAWS))]
    for row in dict.fromkeys(rows):
        with suppress(InputError):
            yield api.load(case.path, defines=dict(row)), not row


def _failures(instances: Sequence[tuple[Model, bool]], opened: OpenModel) -> dict[str, list[Failure]]:
    failures: dict[str, list[Failure]] = {name: [] for name in PROPERTIES}
    for instance, is_own in instances:
        is_mixed = any(instance.parameters[name] in BEYOND_MODEL_VALUES for name in opened.open_constants)
        for name, result in verdicts(EXPLICIT, instance).items():
            if result.verdict in FAILURES:
                text = f"{result.verdict} with {_values(instance, opened)}"
                failures[name].append(Failure(text, is_own, is_mixed and result.verdict is Verdict.ERROR))
    return failures


def _values(instance: Model, opened: OpenModel) -> str:
    return ", ".join(f"{name} = {instance.parameters[name]}" for name in opened.open_constants)


def _wrong_proofs(
    results: Sequence[Result], failures: Mapping[str, list[Failure]], has_searched: bool
) -> Iterator[str]:
    """A proof may say that it takes members to be comparable. A whole check must find the configuration's clash."""
    for result in (result for result in results if result.verdict is Verdict.HOLDS):
        is_trusting = any("can be compared" in assumption for assumption in result.assumptions)
        for failure in failures[result.name]:
            if not (is_trusting and failure.may_be_a_clash) or (has_searched and failure.is_own):
                yield f"{result.name} is proved for every size, and explicit search says {failure.text}"
                break


SUITE = Suite(model, examine, models=1000, floors={"proof": 0.3})

_MEMBERS, _KINDS = "tla/quantified/members.py", "tla/quantified/kinds.py"
FAULTS = (
    Fault(
        "open sets are disjoint",
        _MEMBERS,
        "            if isinstance(value, Term):\n                return test(",
        "            if isinstance(value, Term) and is_member(value) and value.sort is not sort:\n"
        "                return boolean(False)\n"
        "            if isinstance(value, Term):\n                return test(",
    ),
    Fault(
        "an open member equals no named value",
        _MEMBERS,
        "return equals(member, self._meeting(member.sort, value))",
        "return equals(member, self._meeting(member.sort, value)) if is_member(value) else boolean(False)",
    ),
    Fault(
        "an open set holds no sets",
        _MEMBERS,
        'return self._symbol("is_set", BOOL)(value), self._as_set(value)',
        "return boolean(False), self._as_set(value)",
    ),
    Fault("different kinds are just unequal", _KINDS, "    return TRUE\n", "    return FALSE\n"),
    Fault("a clash of open members is not named", _KINDS, "algebra.premises[COMPARABLE] = None", "pass"),
)
