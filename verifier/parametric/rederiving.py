"""The obligations of a saved proof with quantifiers, derived again from the model.

A saved file has only the hypotheses that a solver happened to use. So the proof is made once more, from the texts of
its invariant and ranks, and its new certificate is what counts.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from verifier.core.errors import InputError
from verifier.core.limits import Budget, Undecided
from verifier.core.results import REFUTED, Name, Result, Status, Verdict
from verifier.parametric.discharging import Effort
from verifier.parametric.induction import Proof
from verifier.parametric.model import OpenModel
from verifier.parametric.ranks import Ranking
from verifier.parametric.theorems.statements import prove_statements
from verifier.proof.grounds import Derived, Json, name_from
from verifier.tla.frontend.theorems import Theorems


class Reproving:
    """A rule raises Undecided if the proof is not found again."""

    def __init__(self, budget: Budget, jobs: int) -> None:
        self._budget, self._effort = budget, Effort(certify=True, jobs=jobs)
        self._proofs: dict[tuple[OpenModel, str, bool], tuple[Proof, dict[Name, Result]]] = {}
        self._statements: dict[str, Result] = {}
        self._behaviours: dict[tuple[str, ...], OpenModel] = {}

    def for_every_size(self, model: OpenModel, facts: Json, claim: Name | None) -> Derived:
        candidate, is_typed = facts["invariant"], facts["gives types"]
        if (key := (model, candidate, is_typed)) not in self._proofs:
            self._proofs[key] = Proof(model, candidate, self._budget, self._effort, gives_types=is_typed), {}
        proof, results = self._proofs[key]
        assumptions = proof.encoding.constants.assumptions
        invariant = _derived(proof.result, assumptions)
        if claim is None:
            return invariant
        for lemma in (name_from(each, model) for each in facts["lemmas"]):
            if lemma not in results:  # the proof remembers those that hold
                results[lemma] = proof.consequence(lemma)
        ranks = [Ranking(rank, region, helpful and tuple(helpful)) for rank, region, helpful in facts["ranks"]]
        result = results[claim] = proof.consequence(claim, ranks or None)
        return _derived(result, assumptions, proof.result)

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
    return Derived(result.certificate, assumptions, [result.name], own)
