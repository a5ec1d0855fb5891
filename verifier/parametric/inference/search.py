"""Larger and larger instances, until the lemmas of their proofs make an invariant for every size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from time import monotonic

from verifier.core.errors import InputError
from verifier.core.properties import GoalKind
from verifier.core.results import Result, Verdict
from verifier.parametric.goals import goals_of
from verifier.parametric.inference.houdini import Houdini
from verifier.parametric.inference.instance import Instance
from verifier.parametric.inference.lemmas import Generaliser
from verifier.parametric.inference.type_conjuncts import type_conjuncts
from verifier.parametric.inference.vocabulary import Vocabulary
from verifier.parametric.model import OpenModel
from verifier.parametric.proving import prove
from verifier.solvers.solver import Budget
from verifier.tla.syntax import Level

ENGINE = "quantified inference"

# Tuning: the last size only tests the lemmas of the one before it.
SIZES = range(2, 8)


def infer(model: OpenModel, names: Sequence[str], budget: Budget, certify: bool) -> Iterator[Result]:
    """Proves safety properties, or says how far it got. The last result for each counts."""
    started, waiting, lemmas = monotonic(), list(names), list[str]()

    def unknown(name: str, reason: str) -> Result:
        return Result(name, Verdict.UNKNOWN, ENGINE, monotonic() - started, reason=reason)

    yield from (unknown(name, "no invariant was inferred, as no small instance was proved") for name in names)
    for small, large in pairwise(_instances(model)):
        at = ", ".join(f"{name} = {small.model.parameters[name]}" for name in model.is_set)
        results, cubes = small.prove(waiting, budget)
        for result in results:
            if result.verdict is not Verdict.HOLDS:
                waiting.remove(result.name)
                yield unknown(result.name, f"no invariant was inferred: with {at}, {result.reason or 'it is violated'}")
        if not waiting:
            return
        vocabulary, seems_true = (
            Vocabulary(small, large, model.open_constants),
            partial(_seems_true, small, large, budget),
        )
        generaliser = Generaliser(vocabulary, model.specification, seems_true)
        found = (lemma for cube in cubes for lemma in generaliser.lemmas(cube))
        lemmas = sorted({*filter(seems_true, lemmas), *found}, key=lambda text: (len(text), text))
        reason = f"it holds with {at}, but the {len(lemmas)} lemmas inferred up to there do not prove it for every size"
        yield from (unknown(name, reason) for name in waiting)
        conjuncts, hopeful = _inductive(
            model, type_conjuncts(small, large, vocabulary.grounds), waiting, lemmas, budget
        )
        if hopeful:
            invariant = model.conjunction(conjuncts)
            lemma, *consequences = prove(model, invariant, hopeful, budget, certify)
            for result in consequences:
                if result.verdict is Verdict.HOLDS:
                    waiting.remove(result.name)
                    obligations, seconds = (*lemma.obligations, *result.obligations), monotonic() - started
                    yield replace(result, engine=ENGINE, seconds=seconds, invariant=invariant, obligations=obligations)
        if not waiting:
            return


def _instances(model: OpenModel) -> Iterator[Instance]:
    for size in SIZES if model.is_set else ():
        with suppress(InputError):
            yield Instance(model.instance(dict.fromkeys(model.is_set, size)))


def _seems_true(small: Instance, large: Instance, budget: Budget, text: str) -> bool:
    budget.seconds_left()
    return small.seems_invariant(text) and large.seems_invariant(text)


def _inductive(
    model: OpenModel, types: list[str], names: list[str], lemmas: list[str], budget: Budget
) -> tuple[list[str], list[str]]:
    """The conjuncts of an invariant, and the properties that may follow from it."""
    specification = model.specification
    predicates = [
        name
        for name in names
        if GoalKind.INVARIANT in goals_of(specification, name) and specification.expression(name).level <= Level.STATE
    ]
    texts = list(dict.fromkeys([*types, *predicates, *lemmas]))
    exprs = [specification.expression(text) for text in texts]
    houdini = Houdini(model.encoding(model.conjunction(types)), exprs, budget)
    kept = [texts[number] for number in sorted(houdini.inductive)]
    hopeful = [name for name in names if name in kept or name not in predicates]
    if hopeful and set(hopeful) <= set(predicates):
        needed = houdini.needed_for(texts.index(text) for text in (*types, *hopeful) if text in kept)
        kept = [texts[number] for number in needed]
    return kept, hopeful
