"""One attempt of one solver at one script. Attempts share nothing, so each can have a thread."""

from __future__ import annotations

import re
import threading
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from math import ceil
from typing import Any, NamedTuple

import z3  # type: ignore[import-untyped]

from verifier.core.errors import InternalFault
from verifier.logic.printer import Script
from verifier.logic.terms import BOOL, FALSE, INT, Sort, Store, Symbol, Term, boolean, numeral
from verifier.solvers.quantified.cvc5_process import Cvc5Process
from verifier.solvers.scripts import Checker
from verifier.solvers.z3_solver import leave_ctrl_c_alone

LOST = "Z3 was stopped between two commands"
_VALUE = re.compile(r"\(t~(\d+)\s+(?:\(-\s+(\d+)\)|([^\s()]+))\)")


class Method(Enum):
    """Z3's settings, or cvc5."""

    MODELS = (("mbqi", True),)
    ONLY_MODELS = (("ematching", False),)
    MATCHING = (("mbqi", False),)
    SHALLOW = (("mbqi", False), ("qi.eager_threshold", 3.0), ("qi.lazy_threshold", 3.0))
    CVC5 = ()

    @property
    def solver(self) -> Checker:
        return Checker.CVC5 if self is Method.CVC5 else Checker.Z3


class Answer(NamedTuple):
    is_satisfiable: bool | None
    model: Z3Model | None = None  # without an answer it is only a candidate
    core: Sequence[str] | None = None  # those of the call's flags that are enough
    reason: str = ""
    values: Mapping[Term, Hashable] | None = None  # in a conversation


class Call:
    def __init__(
        self, script: Script, seconds: float, method: Method = Method.MODELS, seed: int = 0, flags: Sequence[str] = ()
    ) -> None:
        """`flags` name Boolean constants that are assumed."""
        self.script, self.seconds, self.method, self._seed, self._flags = script, seconds, method, seed, flags
        self._context: Any = None
        self._lock, self._is_cancelled = threading.Lock(), False

    def cancel(self) -> None:
        with self._lock, suppress(z3.Z3Exception):
            self._is_cancelled = True
            if self._context:
                self._context.interrupt()

    def run(self) -> Answer:
        return self._by_cvc5() if self.method is Method.CVC5 else self._by_z3()

    def _by_cvc5(self) -> Answer:
        with self._lock:
            if self._is_cancelled:
                return Answer(None)
            self._context = process = Cvc5Process()
        return Answer(process.is_satisfiable(self.script.text, self.seconds))

    @property
    def _millis(self) -> int:
        return ceil(1000 * self.seconds)

    def _by_z3(self) -> Answer:
        context = z3.Context()  # how long Z3 takes depends on all that its context has seen
        solver = z3.SimpleSolver(ctx=context)
        solver.set(timeout=self._millis, random_seed=self._seed, **dict(self.method.value))
        try:
            solver.from_string(self.script.text)
        except z3.Z3Exception as error:
            raise InternalFault(f"Z3 refused a query: {error}") from error
        flags = [z3.Bool(name, context) for name in self._flags]
        with self._lock:
            self._context = context
        answer = z3.unknown if self._is_cancelled else solver.check(*flags)
        with self._lock:
            self._context = None
        if self._is_cancelled:
            return Answer(None)
        if answer == z3.unsat:
            return Answer(False, core=[each.decl().name() for each in solver.unsat_core()] if flags else None)
        reason, model = "" if answer == z3.sat else solver.reason_unknown(), None
        if answer == z3.sat or "incomplete" in reason:
            with suppress(z3.Z3Exception):
                model = Z3Model(solver.model(), self.script)
        return Answer(True, model) if answer == z3.sat else Answer(None, model, reason=f"Z3 gave up: {reason}")


class Conversation:
    """A Z3 that is given more and more ground formulas, and asked for the values of more and more terms."""

    def __init__(self, script: Script) -> None:
        self.script, self.context = script, z3.Context()
        self._terms: list[Term] = []
        self._commands = [script.text.partition("\n")[2]]  # with no logic named, Z3 is incremental from the start

    def ask(self, formulas: Sequence[Term], terms: Sequence[Term], seconds: float) -> Call:
        """`terms` must extend those of the last time. The script must have all sorts, and all symbols but constants."""
        printer = self.script.printer
        self._commands += printer.declarations([*formulas, *terms[len(self._terms) :]], self.script.symbols)
        self._commands += [f"(assert {printer.text(each)})" for each in formulas]
        for term in terms[len(self._terms) :]:
            self._commands.append(
                f"(define-fun t~{len(self._terms)} () {printer.name(term.sort)} {printer.text(term)})"
            )
            self._terms.append(term)
        return _Turn(self, seconds)

    def check(self, milliseconds: int) -> Answer:
        commands, self._commands = self._commands, []
        reply = self._said(*commands, f"(set-option :timeout {milliseconds})", "(check-sat-assuming ())")
        if reply != "sat":
            return Answer(False if reply == "unsat" else None)
        names = " ".join(f"t~{place}" for place in range(len(self._terms)))
        found = _VALUE.findall(self._said(f"(get-value ({names}))")) if names else []
        return Answer(True, values={self._terms[int(place)]: _read(*value) for place, *value in found})

    def _said(self, *commands: str) -> str:
        return str(z3.Z3_eval_smtlib2_string(self.context.ref(), "\n".join(commands))).strip()


class _Turn(Call):
    def __init__(self, conversation: Conversation, seconds: float) -> None:
        super().__init__(conversation.script, seconds)
        self._conversation = conversation

    def run(self) -> Answer:
        self._context = self._conversation.context
        try:
            return self._conversation.check(self._millis)
        except z3.Z3Exception as error:
            if self._is_cancelled or "canceled" in str(error):
                return Answer(None, reason=LOST)
            raise InternalFault(f"Z3 refused a query: {error}") from error


def _read(negative: str, word: str) -> Hashable:
    if negative or word.isdigit():
        return -int(negative) if negative else int(word)
    return word == "true" if word in ("true", "false") else word


class Z3Model:
    """A model of `logic/structure.py`. What the script does not mention has some value."""

    def __init__(self, model: Any, script: Script) -> None:
        self._model, self._script = model, script
        self._functions: dict[str, Any] = {}
        self._atoms: dict[int, Term] = {}
        self._elements: dict[Term, Any] = {}

    def apply(self, symbol: Symbol, arguments: Sequence[Term]) -> Term:
        function, given = self._function(symbol), [self._element(each) for each in arguments]
        if function is None or any(each is None for each in given):
            return FALSE if symbol.sort is BOOL else numeral(0) if symbol.sort is INT else self._some(symbol)
        if any(each.sort() != function.domain(place) for place, each in enumerate(given)):
            return FALSE if symbol.sort is BOOL else numeral(0) if symbol.sort is INT else self._some(symbol)
        value = self._model.eval(function(*given), True)
        if symbol.sort is INT:
            return numeral(value.as_long() if z3.is_int_value(value) else 0)
        return boolean(z3.is_true(value)) if symbol.sort is BOOL else self._atom(value, symbol.store, symbol.sort)

    def domain(self, symbol: Symbol, sort: Sort) -> list[Term]:
        """The elements that the symbol's first argument may be, which is of this sort."""
        function = self._function(symbol)
        if function is None or function.domain(0) not in self._model.sorts():
            return []
        return [self._atom(each, symbol.store, sort) for each in self._model.get_universe(function.domain(0))]

    def _function(self, symbol: Symbol) -> Any:
        if not self._functions:
            self._functions = {each.name(): each for each in self._model.decls()}
            for atom in (each for each in self._script.symbols if each.is_atom):
                if (constant := self._functions.get(self._script.printer.name(atom))) is not None:
                    self._meet(self._model[constant], atom())
        return self._functions.get(self._script.printer.name(symbol)) if symbol in self._script.symbols else None

    def _meet(self, element: Any, atom: Term) -> Term:
        self._atoms[element.get_id()], self._elements[atom] = atom, element
        return atom

    def _atom(self, element: Any, store: Store, sort: Sort) -> Term:
        return self._atoms.get(element.get_id()) or self._meet(element, store.constant("element", sort, is_atom=True))

    def _some(self, symbol: Symbol) -> Term:
        alike = (atom for atom in self._atoms.values() if atom.sort is symbol.sort)
        return next(alike, None) or symbol.store.symbol(("some", symbol.sort), "element", symbol.sort, is_atom=True)()

    def _element(self, literal: Term) -> Any:
        if literal.sort is INT or literal.sort is BOOL:
            return (z3.IntVal if literal.sort is INT else z3.BoolVal)(literal.head, self._model.ctx)
        return self._elements.get(literal)


leave_ctrl_c_alone()
