"""Which further ASSUME would give a proof that the stated ones do not. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verifier.core.errors import InputError
from verifier.core.limits import Budget, Undecided
from verifier.core.results import Name, Result, Verdict
from verifier.parametric.decider import Decider
from verifier.parametric.induction import prove
from verifier.parametric.model import OpenModel
from verifier.parametric.overlaps import meetings_of
from verifier.parametric.stated_invariants import prove_from_stated
from verifier.tla.display import format_value
from verifier.tla.model import TlaModel
from verifier.tla.values import FALSE, TRUE


def hinted(
    model: OpenModel, result: Result, invariant: str | None, failing: TlaModel | None, budget: Budget
) -> Iterator[Result]:
    """Yields the result with ever better hints in its reason. `invariant` is the one that the caller gave.

    A hint is true of the configuration's own instance, and false of `failing`, the instance with a counterexample.
    """
    apart = _open_questions(model, _about_members(model, result.name), budget)
    texts = [*apart, *_open_questions(model, _about_sizes(model), budget)]
    truths = {text: failing.value_of(text) if failing else None for text in texts}
    if all(truth is TRUE for truth in truths.values()):
        return

    def saying(assumed: Sequence[str], effect: str) -> Result:
        hint = "`ASSUME " + " /\\ ".join(assumed) + f"` would {effect}"
        return replace(result, reason="; ".join(filter(None, [result.reason, hint])))

    if failing and (overlaps := [text for text in apart if truths[text] is FALSE]):
        yield saying(overlaps, "exclude this instance")
    may_infer = bool(apart) and failing is None
    lemma = invariant or _invariant_for(model.assuming(texts), result.name, may_infer, budget)

    def suffice(assumed: Sequence[str]) -> bool:
        with suppress(InputError):
            proofs = prove(model.assuming(assumed), lemma, [result.name] * (lemma != result.name), budget)
            return all(each.verdict is Verdict.HOLDS for each in proofs)
        return False

    if lemma and suffice(texts):
        yield from (saying(fewer, "give a proof") for fewer in _ever_fewer(texts, suffice))


def _ever_fewer(texts: list[str], suffice: Callable[[Sequence[str]], bool]) -> Iterator[list[str]]:
    yield texts
    for text in reversed(texts):
        if (fewer := [each for each in texts if each != text]) and suffice(fewer):
            texts = fewer
            yield texts


def _invariant_for(model: OpenModel, name: Name, may_infer: bool, budget: Budget) -> str:
    """An invariant that proves the property, or the empty string if none is found."""
    with suppress(InputError):
        [result] = prove_from_stated(model, [name], budget)
        if result.verdict is not Verdict.HOLDS and may_infer:
            from verifier.parametric.inference.search import infer

            *_, result = infer(model, [name], budget)
        if result.verdict is Verdict.HOLDS:
            return result.invariant or "TRUE"
    return ""


def _about_members(model: OpenModel, name: Name) -> Iterator[Sequence[str]]:
    """Yields the possible ASSUMEs for each question about the members of open sets, the likeliest first."""
    meetings = meetings_of(model, [name])
    sets = [each for each, is_set in model.is_set.items() if is_set]
    closed = {each: model.configured(each) for each in model.parameters if each not in model.open_constants}
    for one, other in meetings.sets:
        yield _about_two_sets(one, other)
    for within, value in meetings.values:
        named = next((each for each, its in closed.items() if its == value), None)
        holder = next((each for each, its in closed.items() if isinstance(its, frozenset) and value in its), None)
        if isinstance(value, frozenset):
            yield from ([f"{within} \\subseteq SUBSET {other}"] for other in sets if other != within)
        elif holder and not named:
            yield _about_two_sets(within, holder)
        else:
            yield [f"{named or format_value(value)} {relation} {within}" for relation in ("\\notin", "\\in")]


def _about_two_sets(one: str, other: str) -> list[str]:
    both = f"{one} \\cap {other}"
    return [f"{both} = {{}}", f"{one} \\subseteq {other}", f"{other} \\subseteq {one}", f"{both} # {{}}"]


def _about_sizes(model: OpenModel) -> Iterator[Sequence[str]]:
    for name, is_set in model.is_set.items():
        yield from (
            [[f"{name} # {{}}"], [f"IsFiniteSet({name})"]] if is_set else ([f"{name} >= {least}"] for least in range(3))
        )


def _open_questions(model: OpenModel, questions: Iterator[Sequence[str]], budget: Budget) -> list[str]:
    """The configuration's answer to each question, or the likeliest if it has none, unless the ASSUMEs imply it."""
    encoding = model.encoding()
    decider = Decider(encoding.constants.readings, budget)
    is_configured = all(model.configured(name) is not None for name in model.open_constants)

    def adds_something(text: str) -> bool:
        try:
            denial = encoding.satisfiability([model.specification.expression(f"~({text})")])
            return decider.solve(denial, decider.tuning.hopeless_seconds) is not None
        except InputError:  # the module may lack the operator
            return False
        except Undecided:
            return True

    answers = (
        next((text for text in each if not is_configured or model.configured(text) is TRUE), "") for each in questions
    )
    return [text for text in dict.fromkeys(answers) if text and adds_something(text)]
