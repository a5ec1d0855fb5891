"""The obligations of a saved proof at one size, derived again from the model.

Soundness: only the witnesses come from the saved file. Any predicates of the state that make the obligations true are a
proof, so they are not even read.
"""

from __future__ import annotations

import json

from verifier.core.errors import InputError
from verifier.core.model import Compiled, Model
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Result, Verdict
from verifier.proof.argument import Argument, Conjunct, stated_conjuncts
from verifier.proof.grounds import Derived, Json, compiled_again
from verifier.proof.ranking import ranking_from
from verifier.proof.saved import Saved
from verifier.proof.steps import by_action, by_action_or_process


class Rederiving:
    """It compiles each system once, and raises if the facts are not what the product would have saved."""

    def __init__(self, model: Model, saved: Saved) -> None:
        self._model, self._saved = model, saved
        self._systems: dict[str, tuple[Compiled, list[Name]]] = {}
        self._arguments: dict[str, Argument] = {}

    def by_induction(self, facts: Json, claim: Name | None) -> Derived:
        name = facts["purpose"]["candidate"] if claim is None else claim
        compiled = self._compiled(facts, name)
        if (key := json.dumps(facts | {"ranks": None})) not in self._arguments:
            self._arguments[key] = self._argument(compiled, facts)
        goals = None if claim is None else compiled.claim(claim)
        rankings = [ranking_from(each, self._saved.witness) for each in facts["ranks"]]
        if rankings and (facts["purpose"]["candidate"] is not None or facts["purpose"]["states_invariant"]):
            raise InputError("a system that was compiled for an invariant has no ranks")  # nor is it tested for any
        result = self._arguments[key].certified(Result(name, Verdict.HOLDS, ""), goals, rankings)
        if result.uncertified:
            raise InputError(result.uncertified)
        is_whole = bool(rankings) or not (goals and goals.of_kind(GoalKind.TEMPORAL))
        return Derived(result.certificate, result.assumptions, [name] * is_whole)

    def _compiled(self, facts: Json, name: Name) -> Compiled:
        if (key := json.dumps([facts.get(each) for each in ("asked", "purpose", "widenings")])) not in self._systems:
            self._systems[key] = compiled_again(self._model, facts)
        compiled, names = self._systems[key]
        if name not in names:  # the compiler may have left out what would break it
            raise InputError(f"the system was not compiled for {name}")
        return compiled

    def _argument(self, compiled: Compiled, facts: Json) -> Argument:
        system, k = compiled.system, facts["k"]
        if (candidate := facts["purpose"]["candidate"]) is not None:
            return Argument(compiled, stated_conjuncts(compiled, candidate), by_action(system), "", k)
        conjuncts = [Conjunct(name, self._saved.witness(place)) for name, place in facts["invariant"].items()]
        return Argument(compiled, conjuncts, by_action_or_process(system), "", k)
