"""Proofs for every size, each against explicit search of instances, the configuration's own among them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from campaign.comparison import EXPLICIT
from campaign.engines import verdicts
from campaign.language import Case, Fault, Suite
from campaign.open_models import PROPERTIES, VALUES, model
from verifier import api
from verifier.core.errors import InputError
from verifier.core.model import Model
from verifier.core.results import Result, Verdict
from verifier.parametric.model import OpenModel
from verifier.parametric.stated import prove_from_stated
from verifier.solvers.solver import Budget

DRAWS, INSTANCES = 40, 10  # of values for the open constants, and of those that the ASSUMEs allow
PROOF_SECONDS = 3
WHOLE_CHECK_EVERY = 25  # it searches instances, infers and confronts too, which takes seconds
FAILURES = (Verdict.VIOLATED, Verdict.ERROR)


def examine(case: Case) -> Iterator[str]:
    opened = case.load()
    assert isinstance(opened, OpenModel)
    instances = list(islice(_instances(case, opened.open_constants), INSTANCES))
    try:
        results = list(prove_from_stated(opened, PROPERTIES, Budget.starting_now(PROOF_SECONDS), False, None))
    except InputError as problem:
        if instances:
            yield f"the proof says `{problem}`, but the ASSUMEs allow {_values(instances[0], opened)}"
        return
    failures = _failures(instances, opened)
    case.tally["instances"] += len(instances)
    for result in results:
        case.tally["refuted" if result.name in failures else "unrefuted"] += 1
        if instances and result.name not in failures:
            case.count("proof", result.verdict is Verdict.HOLDS)
    yield from _wrong_proofs(results, failures)
    if case.number % WHOLE_CHECK_EVERY == 0:
        case.tally["whole checks"] += 1
        yield from _wrong_proofs(api.check(opened, limits=api.Limits(timeout=PROOF_SECONDS)).results, failures)


def _instances(case: Case, names: Sequence[str]) -> Iterator[Model]:
    random = Random(case.number)
    rows = [(), *(tuple((name, random.choice(VALUES[name])) for name in names) for _ in range(DRAWS))]
    for row in dict.fromkeys(rows):
        with suppress(InputError):
            yield api.load(case.path, defines=dict(row))


def _failures(instances: Sequence[Model], opened: OpenModel) -> dict[str, str]:
    """How each property fails in the first instance in which it does."""
    failures: dict[str, str] = {}
    for instance in instances:
        for name, result in verdicts(EXPLICIT, instance).items():
            if result.verdict in FAILURES:
                failures.setdefault(name, f"{result.verdict} with {_values(instance, opened)}")
    return failures


def _values(instance: Model, opened: OpenModel) -> str:
    return ", ".join(f"{name} = {instance.parameters[name]}" for name in opened.open_constants)


def _wrong_proofs(results: Sequence[Result], failures: Mapping[str, str]) -> Iterator[str]:
    for result in results:
        if result.verdict is Verdict.HOLDS and result.name in failures:
            yield f"{result.name} is proved for every size, and explicit search says {failures[result.name]}"


SUITE = Suite(model, examine, models=1000, floors={"proof": 0.3})

_MEMBERS, _KINDS = "tla/quantified/members.py", "tla/quantified/kinds.py"
FAULTS = (
    Fault(
        "open sets are disjoint",
        _MEMBERS,
        "            if isinstance(value, Scalar):\n                return test(",
        "            if is_member(value) and value.sort != sort:\n                return FALSE\n"
        "            if isinstance(value, Scalar):\n                return test(",
    ),
    Fault(
        "an open member equals no named value",
        _MEMBERS,
        "return equals(member.term, self._meeting(member.sort, value).term)",
        "return equals(member.term, self._meeting(member.sort, value).term) if is_member(value) else FALSE",
    ),
    Fault(
        "an open set holds no sets",
        _MEMBERS,
        'return self._asked("is_set", BOOL, value).term, self._as_set(value)',
        "return FALSE, self._as_set(value)",
    ),
    Fault(
        "numbers and strings are just unequal",
        _KINDS,
        "BOOL).term if members else TRUE",
        "BOOL).term if members else FALSE",
    ),
    Fault(
        "open members are comparable with anything",
        _KINDS,
        'algebra.symbols.function((left.sort, right.sort), "clash", members, BOOL).term if members',
        "FALSE if members",
    ),
    Fault(
        "a remainder is always defined",
        "tla/quantified/operators.py",
        'algebra.fail(at_most(right, "0"))',
        "pass",
    ),
)
