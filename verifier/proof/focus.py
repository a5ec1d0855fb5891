"""An induction that is asked about one action or one conjunct only. It can fail, but it never proves the invariant."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from verifier.core.errors import InputError
from verifier.core.results import ObligationKind, Result, Verdict
from verifier.core.spelling import suggestion
from verifier.proof.obligations import Title

INIT = "Init"


class Focus(NamedTuple):
    action: str | None = None
    conjunct: str | None = None  # `TypeOK` stands for `TypeOK!1`, `TypeOK!2` and so on

    @property
    def is_narrow(self) -> bool:
        return self != EVERYTHING

    def require_among(self, actions: Collection[str], conjuncts: Collection[str]) -> None:
        if self.action is not None and self.action not in (names := [INIT, *actions]):
            raise InputError(f"there is no action `{self.action}`{suggestion(self.action, names) or _among(names)}")
        if self.conjunct is not None and not any(map(self._has, conjuncts)):
            hint = suggestion(self.conjunct, conjuncts) or _among(conjuncts)
            raise InputError(f"the invariant has no conjunct `{self.conjunct}`{hint}")

    def admits(self, title: Title) -> bool:
        """The first states are checked against the whole invariant at once, and so not for one conjunct."""
        if title.kind is ObligationKind.INIT:
            return self.action == INIT or not self.is_narrow
        return self.action in (None, title.action) and (self.conjunct is None or self._has(title.conjunct))

    def _has(self, conjunct: str) -> bool:
        return conjunct == self.conjunct or conjunct.startswith(f"{self.conjunct}!")

    def limited(self, result: Result) -> Result:
        if not self.is_narrow or result.verdict is not Verdict.HOLDS:
            return result
        asked = " and ".join(each for each in self if each is not None)
        reason = f"the obligations of {asked} are proved, and the others were not checked"
        return replace(result, verdict=Verdict.UNKNOWN, k=None, reason=reason, certificate=())


EVERYTHING = Focus()


def _among(names: Collection[str]) -> str:
    return "; there are " + ", ".join(f"`{each}`" for each in dict.fromkeys(names))
