"""A TLA+ module under its configuration, as a `core.model.Model`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, Any

from verifier.core.errors import InputError, LocatedError, Unsupported
from verifier.core.model import Compiled, Defaults, Purpose
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Obligation, Part, Premise
from verifier.tla.hosting.machine import HostedMachine
from verifier.tla.hosting.preparation import Ordering, evaluation_name, prepared
from verifier.tla.refinement import parts_of
from verifier.tla.specification import Specification
from verifier.tla.syntax import Level
from verifier.tla.values import Value

if TYPE_CHECKING:
    from verifier.core.native import Native, Wanted
    from verifier.kernel.runtime import Runtime

# Loads the model, given the constants that the configuration has no say in, and values for some of them.
Load = Callable[[Sequence[str], Mapping[str, str]], Specification]


class TlaModel:
    open_constants: Sequence[str] = ()
    load: Load | None = None  # reads the model again, if some of its constants could be left open

    def __init__(self, specification: Specification) -> None:
        self._prepared = prepared(specification)
        self.specification = specification = self._prepared.specification
        self.origin: Mapping[str, Any] = {}
        self.name = specification.name
        self.parameters = specification.parameters
        self.sources = specification.sources
        of_steps = [name for name in specification.invariants if specification.expression(name).level is Level.ACTION]
        self.invariant_names = tuple(name for name in specification.invariants if name not in of_steps)
        self.restricted_by = specification.restricted_by
        self.notes = specification.notes
        self.warnings = specification.warnings
        self.defaults = Defaults(goals=of_steps, caveat=self._caveat)
        self._machine = HostedMachine(self._prepared)
        if self._prepared.ordering is Ordering.ALWAYS:
            self._keep_order()

    @property
    def premises(self) -> Sequence[Premise]:
        return (*self.specification.premises, *self._prepared.host.premises)

    @property
    def property_names(self) -> Sequence[str]:
        specification = self.specification
        if specification.next is None:
            return [specification.assumptions_name, *specification.postconditions]
        deadlock = [specification.deadlock_name] if specification.check_deadlock else []
        listed = [*specification.invariants, *specification.properties, *deadlock, *specification.postconditions]
        return list(dict.fromkeys(listed)) or [evaluation_name(specification)]

    def _caveat(self) -> str:
        if self.specification.is_configured or self.specification.next is None:
            return ""
        from verifier.tla.lookalikes import unconfigured

        return unconfigured(self.specification)

    def conjunction(self, formulas: Sequence[str]) -> str:
        if len(formulas) < 2:
            return formulas[0] if formulas else "TRUE"
        return " /\\ ".join(text if text.replace("!", "").isidentifier() else _bracketed(text) for text in formulas)

    def negation(self, predicate: str) -> str:
        expr = self.specification.expression(predicate)
        if expr.level > Level.STATE:
            raise InputError("what is to be reached must be a state predicate", expr.location)
        return f"~{_bracketed(predicate)}"

    def parts(self, name: str) -> Sequence[Part]:
        specification = self.specification
        if name == specification.assumptions_name:
            return []
        self._require_behaviour(name)
        return [] if name == specification.deadlock_name else parts_of(specification, name)

    def quoted(self, obligations: Sequence[Obligation]) -> Iterator[Obligation]:
        from verifier.tla.quotes import quoted

        return quoted(self.specification, obligations)

    def _require_behaviour(self, name: Name) -> None:
        if self.specification.next is None:
            raise InputError(f"the model has no behaviour, so there is no run to check `{name}` on; ASSUME it")

    def asked(self, names: Sequence[Name]) -> TlaModel:
        if self._prepared.ordering is not Ordering.BEYOND_SAFETY or (names and all(map(self._is_safety, names))):
            return self
        ordered = copy(self)
        ordered._keep_order()
        return ordered

    def _is_safety(self, name: Name) -> bool:
        with suppress(Unsupported):  # then no engine takes the property
            claim = self._machine.claim(name)
            return not (claim.at_end or claim.of_kind(GoalKind.TEMPORAL))
        return True

    def _keep_order(self) -> None:
        from verifier.tla.hosting.ordered import OrderedMachine

        self._machine = OrderedMachine(self._prepared)

    def _require_any_order(self) -> None:
        if type(self._machine) is not HostedMachine:
            raise Unsupported("the model's TLCGet, TLCSet or random choices need a search in TLC's order")

    def machine(self) -> HostedMachine:
        return self._machine

    def value_of(self, text: str) -> Value | None:
        """The value of a constant expression. None if the text is anything else, or is undefined."""
        with suppress(LocatedError):
            if (expr := self.specification.expression(text)).level is Level.CONSTANT:
                return self._machine.evaluate(expr)
        return None

    def compile(self, purpose: Purpose) -> Compiled:
        from verifier.tla.compiler.compiled import compile_for_induction, compile_for_search

        self._require_any_order()
        if purpose.candidate is None:
            return compile_for_search(self._machine, purpose)
        self._require_behaviour(purpose.candidate)
        return compile_for_induction(self._machine, purpose.candidate, purpose.tunings)

    def native(self, runtime: Runtime, wanted: Wanted) -> Native:
        from verifier.tla.native.model import TlaNative

        self._require_any_order()
        is_counter_idle = self._prepared.ordering is Ordering.BEYOND_SAFETY
        return TlaNative(self._machine, runtime, wanted, self.specification.variables[-1] if is_counter_idle else None)


def _bracketed(text: str) -> str:
    """The text in brackets. Lines of their own keep a comment from hiding one, and keep a list's bullets aligned."""
    return f"(\n{text}\n)" if "\n" in text or "\\*" in text else f"({text})"
