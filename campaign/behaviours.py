"""Induction over behaviours with sequences, counts, quorums, sums and choices: each verdict against instances."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from campaign.behaviour_models import INTACT, INVARIANT, STATE_CLAIMS, STEP_CLAIMS, model
from campaign.instance_steps import Instance
from campaign.language import Case, Fault, Suite
from verifier import api
from verifier.core.errors import InputError
from verifier.core.limits import Limits
from verifier.core.model import Model
from verifier.core.results import Result, Verdict
from verifier.parametric.induction import prove
from verifier.parametric.model import OpenModel
from verifier.parametric.tuning import EverySizeTuning

DRAWS, INSTANCES = 30, 5  # of values for the open constants, and of those that the ASSUMEs allow
PROOF_SECONDS = 10
WHOLE_COMMAND_EVERY = 10  # `induct` also searches instances, which takes seconds
HURRIED = EverySizeTuning(
    obligation_seconds=0.7,
    hopeless_seconds=0.2,
    confirming_seconds=0.5,
    shrinking_seconds=0.05,
    search_seconds=1,
    short_search_seconds=1,
)
REFUTATIONS = (Verdict.VIOLATED, Verdict.ERROR, Verdict.NOT_INDUCTIVE)


def examine(case: Case) -> Iterator[str]:
    opened = case.load()
    assert isinstance(opened, OpenModel)
    failures = _failures(case, opened)
    is_intact = INTACT in case.sample.files[0][1]
    if is_intact and INVARIANT in failures:
        yield f"{INVARIANT} is inductive by construction, and {failures[INVARIANT]}"
    # A claim is proved from the invariant, so it says nothing of a broken one.
    claims = () if INVARIANT in failures else (*STATE_CLAIMS, *STEP_CLAIMS)
    for result in _results(case, opened, claims):
        name, is_proved = str(result.name), result.verdict is Verdict.HOLDS
        if name in failures:
            case.tally["refuted" if name == INVARIANT else "refuted claims"] += 1
            # A proof adds the types that it has inferred to the invariant, and they may rule the failure out.
            if is_proved and (failure := _failure_within(case, opened, result)):
                yield f"{name} is proved for every size, and {failure}"
        else:
            case.count("proof" if name == INVARIANT else "claim", is_proved)
        if name == INVARIANT and result.verdict in REFUTATIONS:
            case.tally["counterexamples"] += 1
            if is_intact or not _is_confirmed(case, result):
                yield f"{name} is called {result.verdict} ({result.reason}), which the instance does not bear out"


def _failures(case: Case, opened: OpenModel, built_in: Sequence[str] = ()) -> dict[str, str]:
    failures, random = dict[str, str](), Random(case.number)
    for values, instance in islice(_instances(case, opened, random), INSTANCES):
        case.tally["instances"] += 1
        found = Instance(instance, built_in).failures(random)
        failures = {name: f"{text}, with {values}" for name, text in found.items()} | failures
    return failures


def _failure_within(case: Case, opened: OpenModel, result: Result) -> str | None:
    failures = _failures(case, opened, result.built_in)
    failure = failures.get(INVARIANT) or failures.get(str(result.name))
    case.tally["proved with an inferred type"] += not failure
    return failure


def _results(case: Case, opened: OpenModel, claims: Sequence[str]) -> Sequence[Result]:
    limits = Limits(PROOF_SECONDS, jobs=1, tunings=[HURRIED])
    if case.number % WHOLE_COMMAND_EVERY:
        return list(prove(opened, INVARIANT, claims, limits.budget()))
    case.tally["whole commands"] += 1
    return api.induct(opened, INVARIANT, claims, limits=limits).results


def _instances(case: Case, opened: OpenModel, random: Random) -> Iterator[tuple[Mapping[str, str], Model]]:
    """Sizes and numbers take turns, so that even a few instances have each of them."""
    for draw in range(DRAWS):
        size = (2, 3, 1)[draw % 3]
        nodes = [f"{'n' * ('S' in opened.open_constants)}{place}" for place in range(1, size + 1)]
        quorums = [random.sample(nodes, random.randint(1, size)) for _ in range(random.randint(1, 3))]
        known = {"S": _set(nodes), "Size": str(size), "N": str((2, 1, 3, 0)[draw % 4])}
        known["Quorum"] = _set([_set(each) for each in quorums])
        values = {name: known[name] for name in opened.open_constants}
        with suppress(InputError):
            yield values, api.load(case.path, defines=values)


def _set(members: list[str]) -> str:
    return "{" + ", ".join(members) + "}"


def _is_confirmed(case: Case, result: Result) -> bool:
    """Whether the counterexample, as it is shown to a user, fails in the instance that it names."""
    assert result.trace
    instance = Instance(api.load(case.path, defines=result.instance))
    if result.verdict is Verdict.NOT_INDUCTIVE:
        return instance.is_left_from(result.trace.states[0].values)
    return bool(instance.initial_failure()) or any(instance.is_left_from(each.values) for each in result.trace.states)


SUITE = Suite(model, examine, models=300, floors={"proof": 0.5})

_AXIOMS = "logic/axioms/"
FAULTS = (
    Fault("a CHOOSE always fits", _AXIOMS + "choice.py", "yield implies(exists(point, fits), is_met)", "yield is_met"),
    Fault(
        "a recursive call is one step further",
        _AXIOMS + "recursion.py",
        "application.head(*arguments, other), arbitrary)",
        "application.head(*arguments, minus(other, ONE)), arbitrary)",
    ),
    Fault(
        "a selection keeps every place",
        _AXIOMS + "selection.py",
        "at_most(one, source(one)))",
        "equals(one, source(one)))",
    ),
    Fault("an added member is always new", _AXIOMS + "sums.py", "minus(there, instead))", "there)"),
    Fault(
        "a counted range has no other condition",
        _AXIOMS + "supports.py",
        "            rest.append(part)\n",
        "            rest.append(TRUE)\n",
    ),
    Fault("an empty sequence has a tail", "tla/quantified/sequences.py", "algebra.fail(at_most(length, ZERO))", "pass"),
)
