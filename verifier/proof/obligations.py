"""Proof obligations as formulas, each of which can be checked without the others."""

from __future__ import annotations

from dataclasses import dataclass

from verifier.core.results import Obligation, ObligationKind, Status, Trace
from verifier.core.terms import Term


@dataclass(frozen=True)
class Sequent:
    """The hypotheses imply the conclusion, for all values of the variables within their ranges."""

    name: str
    kind: ObligationKind
    hypotheses: tuple[Term, ...]
    conclusion: Term
    action: str = ""
    conjunct: str = ""

    def outcome(self, status: Status, seconds: float, reason: str = "", trace: Trace | None = None) -> Obligation:
        return Obligation(self.name, self.kind, status, self.action, self.conjunct, seconds, reason, trace)
