"""A Promela file as a `core.model.Model`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier.core.errors import InputError
from verifier.core.model import Compiled, Defaults, Purpose
from verifier.core.properties import Connective
from verifier.core.results import Name, Obligation, Part, Premise, PremiseKind
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.notes import notes_on_claims
from verifier.promela.program import Assert, Internal, Program
from verifier.promela.properties import ACCEPT, PROGRESS, BuiltIn, built_ins, labelled, transitions_of
from verifier.promela.reservations import reservations
from verifier.promela.searches import PLAIN, searches_for

if TYPE_CHECKING:
    from verifier.core.native import Native, Wanted
    from verifier.kernel.runtime import Runtime


class PromelaModel:
    open_constants: Sequence[str] = ()
    restricted_by: Sequence[str] = ()
    warnings: Sequence[str] = ()

    def __init__(self, program: Program, fair: bool = False, never: Path | None = None) -> None:
        options = [f"-N {never.name}: the never claim"] if never else []
        options += ["--fair: weak fairness for every process"] if fair else []
        self.premises = tuple(Premise(PremiseKind.OPTION, text) for text in options)
        self.program = program
        self.origin: Mapping[str, Any] = {}
        self.name = program.name
        self.parameters = program.parameters
        self.sources = program.sources
        self.notes = (*program.notes, *notes_on_claims(program))
        self._fair = fair
        self._assertions = next(name for name, kind in built_ins(program).items() if kind is BuiltIn.ASSERTIONS)
        self.defaults = Defaults()
        if any(isinstance(each.statement, Assert) for each in transitions_of(program)):
            self.defaults = Defaults(self.conjunction([*self.invariant_names, self._assertions]), [self._assertions])
        self._machine = PromelaMachine(program, fair, searches_for(program, self.property_names, ()))

    def asked(self, names: Sequence[Name]) -> PromelaModel:
        searches = searches_for(self.program, list(map(str, names)), self.property_names) if names else PLAIN
        if searches == self._machine.searches:
            return self
        model = copy(self)
        model._machine = PromelaMachine(self.program, self._fair, searches)
        return model

    @property
    def property_names(self) -> Sequence[str]:
        program = self.program
        names = {kind: name for name, kind in built_ins(program).items()}
        return [
            *(names[BuiltIn.ASSERTIONS], names[BuiltIn.DEADLOCK], *program.ltl),
            *([names[BuiltIn.RESERVATIONS]] if reservations(program) else []),
            *([program.trace.keyword] if program.trace else []),
            *program.claims,
            *([names[BuiltIn.ACCEPTANCE]] if labelled(program, ACCEPT) else []),
            *([names[BuiltIn.PROGRESS]] if labelled(program, PROGRESS) else []),
        ]

    @property
    def invariant_names(self) -> Sequence[str]:
        always = {name: f.operands[0] for name, f in self.program.ltl.items() if f.connective is Connective.ALWAYS}
        return [name for name, body in always.items() if body.atom is not None]

    def conjunction(self, formulas: Sequence[str]) -> str:
        formulas = [Internal.ASSERTS.value if text == self._assertions else text for text in formulas]
        if len(formulas) < 2:
            return formulas[0] if formulas else "true"
        ltl = self.program.ltl
        return " && ".join(
            f"({ltl[text].operands[0].text if text in self.invariant_names else text})" for text in formulas
        )

    def negation(self, predicate: str) -> str:
        if predicate in self.property_names or self.program.formula(predicate).atom is None:
            raise InputError(f"what is to be reached must be an expression about one state, and `{predicate}` is not")
        return f"!({predicate}\n)" if "//" in predicate else f"!({predicate})"

    def parts(self, name: str) -> Sequence[Part]:
        return []

    def quoted(self, obligations: Sequence[Obligation]) -> Iterator[Obligation]:
        from verifier.promela.quotes import quoted

        return quoted(self.program, obligations)

    def machine(self) -> PromelaMachine:
        return self._machine

    def compile(self, purpose: Purpose) -> Compiled:
        from verifier.promela.compiler.compiled import Compiler

        return Compiler(self.program, self._machine, purpose).first()

    def native(self, runtime: Runtime, wanted: Wanted) -> Native:
        from verifier.promela.native.model import PromelaNative

        return PromelaNative(self._machine, runtime, wanted)
