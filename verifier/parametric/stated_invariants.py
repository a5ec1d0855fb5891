"""Proof from the invariants that the model states, less those that are not inductive.

The choice is not trusted: `Proof` proves what is left once more.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.results import Name, Result, Verdict
from verifier.parametric.decider import Decider
from verifier.parametric.goals import goals_of
from verifier.parametric.induction import ENGINE, Proof
from verifier.parametric.model import OpenModel
from verifier.parametric.sizes import Sizes
from verifier.proof.houdini import houdini
from verifier.tla.structure import is_initial_only
from verifier.tla.syntax import Level


def prove_from_stated(
    model: OpenModel, names: Sequence[Name], budget: Budget, certify: bool, rank: str | None
) -> Iterator[Result]:
    """`holds` or `unknown` for each property, with the invariant's obligations before its own."""
    for name in names:  # bad input is reported before any time is spent
        goals_of(model.specification, name)
    try:
        kept, suspects = _inductive_part(model, _candidates(model, names), budget)
        proof = Proof(model, model.conjunction(kept), budget, certify)
    except Unsupported as problem:
        yield from (Result(name, Verdict.UNKNOWN, ENGINE, reason=str(problem)) for name in names)
        return
    lemma = proof.result
    for name in names:
        result = proof.consequence(name, rank)
        is_lemma_relevant = result.verdict is lemma.verdict  # to the proof, or to its failure
        yield replace(
            result,
            seconds=lemma.seconds + result.seconds,
            obligations=(*(lemma.obligations if is_lemma_relevant else ()), *result.obligations),
            invariant=str(lemma.name) if kept and result.verdict is Verdict.HOLDS else "",
            suspects=(*suspects.get(name, ()), *lemma.suspects, *result.suspects),
        )


def _candidates(model: OpenModel, names: Sequence[Name]) -> list[str]:
    """The candidate invariants. Type invariants come first, since the others may be undefined without them."""
    specification = model.specification
    built_in = (specification.deadlock_name, specification.assumptions_name)
    asked = [str(name) for name in names if name not in built_in and not is_initial_only(specification, name)]
    predicates = [name for name in asked if specification.expression(name).level <= Level.STATE]
    return list(dict.fromkeys([*model.type_invariants, *model.invariant_names, *predicates]))


def _inductive_part(model: OpenModel, names: list[str], budget: Budget) -> tuple[list[str], dict[Name, list[Sizes]]]:
    """The invariants that are inductive together, and for each of the others the sizes at which it fails."""
    encoding, specification = model.encoding(), model.specification
    decider = Decider(encoding.readings, budget)
    suspects: dict[Name, list[Sizes]] = {}

    def is_kept(name: str, others: Sequence[str] | None) -> bool:
        goal = specification.expression(name)
        with suppress(Unsupported, Undecided):
            if others is None:
                queries = [encoding.query([encoding.initial], goal)]
            else:
                given = [*map(specification.expression, others), *specification.constraints]
                queries = [encoding.query([*given, action], goal, True) for action in encoding.actions]
            for script in (script for query in queries for script in query if script):
                if (sizes := decider.solve(script, decider.tuning.stated_seconds)) is not None:
                    suspects.setdefault(name, []).append(decider.shrunk(script, sizes))
            return name not in suspects
        return False

    true_initially = [name for name in names if is_kept(name, None)]
    return houdini(true_initially, lambda kept: [name for name in kept if not is_kept(name, kept)]), suspects
