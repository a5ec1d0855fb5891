"""The obligations of a saved proof with quantifiers, derived again from the model.

A saved file has only the hypotheses that a solver happened to use. So the proof is made once more, from the texts of
its invariant and ranks, and its new certificate is what counts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from verifier.core.errors import InputError
from verifier.core.limits import Budget, Undecided
from verifier.core.results import REFUTED, Name, Result, Status, Verdict
from verifier.parametric.discharging import Effort
from verifier.parametric.fixed_size import as_open
from verifier.parametric.induction import Proof
from verifier.parametric.inheritance import is_inherited, means_the_same
from verifier.parametric.model import OpenModel
from verifier.parametric.opening import opened
from verifier.parametric.ranks import Ranking
from verifier.parametric.theorems.statements import prove_statements
from verifier.proof.grounds import Derived, Json, name_from
from verifier.tla.frontend.theorems import Theorems
from verifier.tla.model import TlaModel


class Reproving:
    """A rule raises Undecided if the proof is not found again."""

    def __init__(self, budget: Budget, jobs: int) -> None:
        self._budget, self._effort = budget, Effort(certify=True, jobs=jobs)
        self._proofs: dict[tuple[OpenModel, str, bool], tuple[Proof, set[Name]]] = {}
        self._models: dict[object, OpenModel] = {}
        self._statements: dict[str, Result] = {}
        self._behaviours: dict[tuple[str, ...], OpenModel] = {}

    def of_model(self, model: TlaModel, facts: Json, claim: Name | None) -> Derived:
        """The proof is about the model as it is, or else it was inherited from one with open constants."""
        is_inherited_proof = bool(facts["open"]) and not model.open_constants
        names = tuple(name_from(each, model) for each in facts["asked"]) if is_inherited_proof else None
        if (key := (model, names)) not in self._models:
            self._models[key] = as_open(model) if names is None else opened(model, names)
        general = self._models[key]
        proof, result = self._proved(general, facts, claim)
        derived = _derived(result, proof.given, proof.result)
        if is_inherited_proof and not (
            means_the_same(result.name, general, model)
            and is_inherited(general, replace(result, invariant=facts["invariant"]), self._budget)
        ):
            raise Undecided("the proof for every size could not be shown to cover this one")
        return derived

    def _proved(self, model: OpenModel, facts: Json, claim: Name | None) -> tuple[Proof, Result]:
        candidate, is_typed = facts["invariant"], facts["gives types"]
        if (key := (model, candidate, is_typed)) not in self._proofs:
            self._proofs[key] = Proof(model, candidate, self._budget, self._effort, gives_types=is_typed), set()
        proof, tried = self._proofs[key]
        if claim is None or proof.result.verdict is not Verdict.HOLDS:
            return proof, proof.result
        for lemma in (name_from(each, model) for each in facts["lemmas"]):
            if lemma not in tried:
                proof.consequence(lemma)  # the proof remembers it if it holds
                tried.add(lemma)
        tried.add(claim)
        ranks = [Ranking(rank, region, helpful and tuple(helpful)) for rank, region, helpful in facts["ranks"]]
        return proof, proof.consequence(claim, ranks or None)

    def of_statement(self, plain: OpenModel, name: str) -> Derived:
        return _derived(self._statement(plain, name), ())

    def model_of(self, theorems: Theorems, plain: OpenModel, name: str, facts: Json) -> OpenModel | None:
        """The behaviour that this theorem is about, with the statements that its proof may use. None if it has none."""
        behaviours = {each.name: each.behaviour for each in theorems.listed if not each.refusal}
        if not behaviours[name]:
            return None
        if (key := (behaviours[name], *facts["theorems"])) not in self._behaviours:
            lemmas = [self._statement(plain, each) for each in facts["theorems"] if not behaviours[each]]
            proved = [each for each in lemmas if each.verdict is Verdict.HOLDS]
            load = partial(theorems.load, behaviours[name], proved=[str(each.name) for each in proved])
            self._behaviours[key] = OpenModel(load, theorems.open_constants, proved)
        return self._behaviours[key]

    def _statement(self, plain: OpenModel, name: str) -> Result:
        if name not in self._statements:
            *_, self._statements[name] = prove_statements(plain, [name], self._budget, self._effort)
        return self._statements[name]


def _derived(result: Result, assumptions: Sequence[str], *lemmas: Result) -> Derived:
    if result.verdict in (*REFUTED, Verdict.NOT_INDUCTIVE) or any(
        x.status is Status.FAILED for x in result.obligations
    ):
        raise InputError(f"the proof fails: {result.reason}")
    if result.verdict is not Verdict.HOLDS:
        raise Undecided(f"the proof was not found again: {result.reason}")
    own = [each.name for proof in (*lemmas, result) for each in proof.obligations]
    return Derived(result.certificate, assumptions, [result.name], own, result.assumptions)
