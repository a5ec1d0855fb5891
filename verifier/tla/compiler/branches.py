"""Evaluates an action so that an undefined branch drops out, and the branches beside it stay.

A branch is one alternative at each disjunction and `\\E` of an action. A state predicate is one test, however it is
written. The guards come out larger, so a search uses this only once it has met something undefined.
"""

from __future__ import annotations

from functools import partial

from verifier.core.terms import Term
from verifier.tla import syntax as s
from verifier.tla.compiler.actions import ActionEvaluator, Outcome, Part
from verifier.tla.compiler.scope import Scope, level_of


class BranchEvaluator(ActionEvaluator):
    _is_in_test = False

    def defined_outcomes(self, action: s.Expr, variables: int) -> list[Outcome]:
        """Each guard is true only where everything on the way to its outcome is defined."""
        self.variables = variables
        return self._branch(self.terms.true, partial(self.outcomes, action, {}))

    def outcomes(self, expr: s.Expr, scope: Scope) -> list[Outcome]:
        outer = self._is_in_test
        self._is_in_test = outer or level_of(expr, scope) < s.Level.ACTION
        try:
            return super().outcomes(expr, scope)
        finally:
            self._is_in_test = outer

    def _branch(self, held: Term, part: Part) -> list[Outcome]:
        if self._is_in_test or self._asks_enabled or held is self.terms.false:
            return super()._branch(held, part)
        outcomes, failure = self.algebra.isolated(part)
        defined = self.terms.not_(failure)
        return [Outcome(self.terms.and_(defined, guard), assigned) for guard, assigned in outcomes or ()]
