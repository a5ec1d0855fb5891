"""The top level of a model: declarations, proctypes, inlines and claims."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count, pairwise

from verifier.core.errors import InputError, Unsupported
from verifier.core.properties import Formula
from verifier.core.source import remark_at
from verifier.core.spelling import suggestion
from verifier.promela.frontend import priorities
from verifier.promela.frontend.declarations import DeclarationParser
from verifier.promela.frontend.elements import Body
from verifier.promela.frontend.formulas import FormulaParser
from verifier.promela.frontend.inlines import read_inline
from verifier.promela.frontend.mistakes import at_top_level
from verifier.promela.frontend.scopes import Frame, Model, take_name
from verifier.promela.frontend.statements import BodyParser
from verifier.promela.frontend.storage import BASIC_TYPES, Declarator
from verifier.promela.frontend.tokens import Cursor, Token
from verifier.promela.program import MAX_PROCESSES, Expr, Proctype

_REFUSED = {
    **dict.fromkeys(("c_code", "c_decl", "c_expr", "c_state", "c_track"), "embedded C is"),
    "D_proctype": "checking that a process is deterministic is",
    "STDIN": "reading the standard input is",
}
_UNITS = ("active", "proctype", "init", "never", "trace", "notrace", "ltl", "inline", "typedef")
_SETUP_RANKS = {"unsigned": 0, "bit": 1, "bool": 1, "byte": 2, "pid": 2, "chan": 3, "mtype": 4, "short": 5, "int": 6}


def _setup_rank(declarator: Declarator) -> int:
    """The order in which SPIN sets globals, and so numbers their channels. Structures come last."""
    return _SETUP_RANKS.get(declarator.type.name, len(_SETUP_RANKS))


def refuse_unsupported(tokens: Iterable[Token]) -> None:
    for token in tokens:
        if token.text in _REFUSED:
            raise Unsupported(f"`{token.text}`: {_REFUSED[token.text]} not supported", token.location)


class UnitParser(DeclarationParser):
    def __init__(self, cursor: Cursor, model: Model) -> None:
        super().__init__(cursor, model, model.globals)
        self.bodies: dict[Proctype, Body] = {}
        self.initial_processes: list[Proctype] = []
        self.ltl: dict[str, Formula[Expr]] = {}
        self.claims: dict[str, Proctype] = {}
        self.trace: tuple[Token, Cursor] | None = None  # it is read once the processes have their graphs
        # Claims are parsed last, since they may speak of what follows them.
        self._formulas: dict[str, Cursor] = {}
        self._claims: list[tuple[Proctype, Cursor]] = []
        self._unnamed, self._unnamed_claims = count(), count()

    def read(self) -> None:
        cursor = self.cursor
        refuse_unsupported(cursor.tokens)
        self.model.priority = priorities.priority_place(cursor.tokens)
        for keyword, name in pairwise(cursor.tokens):
            if keyword.text == "proctype":
                if name.text in self.model.proctypes:
                    raise InputError(f"there is already a proctype `{name.text}`", name.location)
                self.model.proctypes[name.text] = Proctype(name.text, name.location)
        while cursor.token.text:
            self._unit()
        for place in sorted(self.frame.declared.values(), key=lambda each: _setup_rank(each.declarator)):
            self.frame.setup += place.initialisation()
        for label, text in self._formulas.items():
            text.expect("{")
            self.ltl[label] = FormulaParser(text, self.model, self.frame).formula()
            text.accept(";")
            text.expect("}")
        for claim, text in self._claims:
            if len(self._claims) > 1 and (claim.name in self.claims or claim.name in self.ltl):
                raise InputError(f"there is already a claim `{claim.name}`", claim.location)
            self.claims[claim.name if len(self._claims) > 1 else "never"] = claim
            self.bodies[claim] = BodyParser(text, self.model, Frame(is_global=False), is_claim=True).body()

    def _unit(self) -> None:
        cursor, token = self.cursor, self.cursor.token
        if self.starts_mtypes():
            self.mtypes()
        elif self.starts_declaration(token):
            self._globals()
        elif cursor.accept("typedef"):
            self.typedef()
        elif cursor.accept("inline"):
            name = take_name(cursor)
            self.model.check_is_new(name)
            self.model.inlines[name.text] = read_inline(cursor)
        elif token.text in ("active", "proctype"):
            self._proctype()
        elif cursor.accept("init"):
            if any(process.name == "init" for process in self.bodies):
                raise InputError("there is already an `init`", token.location)
            self._process(Proctype("init", token.location), self._new_frame(), instances=1)
        elif cursor.accept("trace", "notrace"):
            if self.trace:
                raise InputError(f"there is already a trace assertion, at {self.trace[0].location}", token.location)
            self.trace = token, Cursor(cursor.braced(), token.location)
        elif cursor.accept("never"):
            label = f"never_{next(self._unnamed_claims)}" if cursor.token.text == "{" else take_name(cursor).text
            self._claims.append((Proctype(label, token.location), Cursor(cursor.braced(), token.location)))
        elif cursor.accept("ltl"):
            label = f"ltl_{next(self._unnamed)}" if cursor.token.text == "{" else take_name(cursor).text
            if label in self._formulas:
                raise InputError(f"there is already a formula `{label}`", token.location)
            self._formulas[label] = Cursor(cursor.braced(), token.location)
        elif not cursor.accept(";"):
            similar = suggestion(token.text, [*_UNITS, *BASIC_TYPES, *self.model.structures]).removeprefix("; ")
            raise cursor.unexpected("a declaration, a proctype or a claim", at_top_level(cursor) or similar)

    def _globals(self) -> None:
        start = self.cursor.position
        for declarator in self.declarators():
            for token in self.cursor.tokens[start : self.cursor.position]:
                read = self.find(token.text)
                if read and _setup_rank(read.declarator) > _setup_rank(declarator):
                    self.model.notes.append(
                        remark_at(
                            token.location,
                            f"SPIN sets global variables type by type, "
                            f"so an initial value of `{declarator.name}` reads `{token.text}` as 0",
                        )
                    )
            self.frame.declare(declarator)
            start = self.cursor.position

    def _proctype(self) -> None:
        cursor = self.cursor
        instances = int(cursor.accept("active"))
        if instances and cursor.token.text == "[":
            with self.enclosed("[", "]"):
                instances = self.constant()
        cursor.expect("proctype")
        process, frame = self.model.proctypes[take_name(cursor).text], self._new_frame()
        header = DeclarationParser(cursor, self.model, frame)
        with header.enclosed():
            while cursor.token.text != ")":
                for parameter in header.declarators():
                    if parameter.initial or parameter.length:
                        raise InputError("a parameter cannot be an array or have an initial value", parameter.location)
                    frame.declare(parameter)
                cursor.accept(";")
        self._process(process, frame, instances)

    def _new_frame(self) -> Frame:
        frame = Frame(is_global=False)
        if self.model.priority:
            frame.add(self.model.priority, self.model.priority.declarator.name)
        return frame

    def _process(self, process: Proctype, frame: Frame, instances: int) -> None:
        """From the end of its parameters on."""
        process.parameters, priority = tuple(frame.variables), priorities.stated_priority(self.cursor)
        if self.cursor.accept("provided"):
            header = DeclarationParser(self.cursor, self.model, frame)
            with header.enclosed():
                process.provided = process.clause = header.expression()
        if self.model.priority:
            own = self.model.priority.ref()
            process.provided = priorities.unless_outranked(own, process)
            frame.setup += [priorities.starting_with(own, priority)] if instances else []
            if priority != priorities.DEFAULT and not instances:
                self.model.notes.append(
                    remark_at(
                        process.location,
                        f"as in SPIN's verifier, the priority of a proctype that is not `active` has "
                        f"no effect; write `run {process.name}(...) priority {priority}`",
                    )
                )
        if not 0 <= instances <= MAX_PROCESSES - len(self.initial_processes):
            raise InputError(f"a model starts with 0 to {MAX_PROCESSES} processes in all", process.location)
        self.initial_processes += [process] * instances
        self.model.frames[process] = frame
        self.bodies[process] = BodyParser(self.cursor, self.model, frame).body()
        process.locals, process.setup = tuple(frame.variables), (*frame.setup, *frame.reservations)
