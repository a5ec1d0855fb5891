"""Larger and larger instances, until the lemmas of their proofs make an invariant for every size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from time import monotonic

from verifier.core.errors import InputError, Unsupported
from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Result, Verdict
from verifier.parametric.discharging import PLAIN, Effort
from verifier.parametric.goals import goals_of
from verifier.parametric.induction import prove
from verifier.parametric.inference.instance import Instance
from verifier.parametric.inference.lemmas import Generaliser, Lemma
from verifier.parametric.inference.selection import Selection
from verifier.parametric.inference.type_conjuncts import type_conjuncts
from verifier.parametric.inference.vocabulary import Vocabulary, is_accepted
from verifier.parametric.model import OpenModel
from verifier.parametric.tuning import EverySizeTuning
from verifier.tla.syntax import Level

ENGINE = "quantified inference"


def infer(model: OpenModel, names: Sequence[Name], budget: Budget, effort: Effort = PLAIN) -> Iterator[Result]:
    """Proves safety properties, or says how far it got. The last result for each counts."""
    started, waiting = monotonic(), dict.fromkeys(names)
    try:
        for result in _rounds(model, names, budget, effort):
            if result.verdict is Verdict.HOLDS:
                del waiting[result.name]
            yield replace(result, engine=ENGINE, seconds=monotonic() - started)
    except Unsupported as problem:
        yield from (Result(name, Verdict.UNKNOWN, ENGINE, reason=str(problem)) for name in waiting)


def _rounds(model: OpenModel, names: Sequence[Name], budget: Budget, effort: Effort) -> Iterator[Result]:
    waiting, lemmas = list(names), list[Lemma]()

    def unknown(name: Name, reason: str) -> Result:
        return Result(name, Verdict.UNKNOWN, ENGINE, reason=reason)

    yield from (unknown(name, "no invariant was inferred, as no small instance was proved") for name in names)
    for small, large in pairwise(_instances(model, budget.tuning(EverySizeTuning))):
        at = ", ".join(f"{name} = {small.model.parameters[name]}" for name in model.is_set)
        results, cubes = small.prove(waiting, budget)
        for result in results:
            if result.verdict is not Verdict.HOLDS and result.name in waiting:
                waiting.remove(result.name)
                failure = unknown(result.name, f"with {at}, {result.reason or 'it is violated'}")
                yield replace(failure, suspects=(small.sizes,))
        if not waiting:
            return
        reason = f"it holds with {at}, but no invariant for every size was inferred from that"
        yield from (unknown(name, reason) for name in waiting)
        vocabulary = Vocabulary(small, large, model.open_constants)
        seems_true = partial(_seems_true, small, large, budget)
        generaliser = Generaliser(vocabulary, model.specification, seems_true)
        found = {lemma for cube in cubes for lemma in generaliser.lemmas(cube)}
        found.update(lemma for lemma in lemmas if seems_true(lemma.text))
        lemmas = sorted(found, key=lambda lemma: (len(lemma.text), lemma))
        types = type_conjuncts(small, large, vocabulary.grounds)
        plain = [lemma for lemma in lemmas if not lemma.is_folded]
        for tried in (plain, lemmas) if plain != lemmas else (plain,):
            for result in _proved(model, types, waiting, [lemma.text for lemma in tried], budget, effort):
                waiting.remove(result.name)
                yield result
            if not waiting:
                return


def _instances(model: OpenModel, tuning: EverySizeTuning) -> Iterator[Instance]:
    for size in tuning.inference_sizes if model.is_set else ():
        with suppress(InputError):
            sizes = dict.fromkeys(model.is_set, size)
            yield Instance(model.instance(sizes), sizes, tuning)


def _proved(
    model: OpenModel, types: list[str], names: list[Name], lemmas: list[str], budget: Budget, effort: Effort
) -> Iterator[Result]:
    conjuncts, hopeful = _inductive(model, types, names, lemmas, budget)
    if hopeful:
        invariant = model.conjunction(conjuncts)
        lemma, *consequences = prove(model, invariant, hopeful, budget, effort)
        for result in consequences:
            if result.verdict is Verdict.HOLDS:
                yield replace(result, invariant=invariant, obligations=(*lemma.obligations, *result.obligations))


def _seems_true(small: Instance, large: Instance, budget: Budget, text: str) -> bool:
    budget.seconds_left()
    return small.seems_invariant(text) and large.seems_invariant(text)


def _inductive(
    model: OpenModel, types: list[str], names: list[Name], lemmas: list[str], budget: Budget
) -> tuple[list[str], list[Name]]:
    """The conjuncts of an invariant, and the properties that may follow from it."""
    specification = model.specification
    predicates = [
        name
        for name in names
        if isinstance(name, str)
        and GoalKind.INVARIANT in goals_of(specification, name)
        and specification.expression(name).level <= Level.STATE
    ]
    types = [text for text in types if is_accepted(specification.expression, text)]
    encoding = model.encoding(model.conjunction(types))

    def encoded(text: str) -> object:
        return encoding.query([], specification.expression(text))

    texts = [text for text in dict.fromkeys([*types, *predicates, *lemmas]) if is_accepted(encoded, text)]
    exprs = [specification.expression(text) for text in texts]
    selection = Selection(encoding, exprs, budget)
    kept = [texts[number] for number in selection.inductive]
    hopeful = [name for name in names if name in kept or name not in predicates]
    if hopeful and set(hopeful) <= set(predicates):
        needed = selection.needed_for(texts.index(text) for text in kept if text in (*types, *hopeful))
        kept = [texts[number] for number in needed]
    return kept, hopeful
