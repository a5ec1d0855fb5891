"""The top level of a model: declarations, proctypes, inlines and claims."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count, pairwise

from verifier.core.errors import InputError, Unsupported
from verifier.core.properties import Formula
from verifier.core.spelling import suggestion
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
    **dict.fromkeys(("priority", "_priority", "get_priority", "set_priority"), "process priorities are"),
    **dict.fromkeys(("trace", "notrace"), "trace assertions are"),
    "D_proctype": "checking that a process is deterministic is",
    "STDIN": "reading the standard input is",
}
_UNITS = ("active", "proctype", "init", "never", "ltl", "inline", "typedef")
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
        self.never: Proctype | None = None
        # Claims are parsed last, since they may speak of what follows them.
        self._formulas: dict[str, Cursor] = {}
        self._claims: list[tuple[Proctype, Cursor]] = []
        self._unnamed = count()

    def read(self) -> None:
        cursor = self.cursor
        refuse_unsupported(cursor.tokens)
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
        if len(self._claims) > 1:
            raise Unsupported("more than one never claim is not supported", self._claims[1][0].location)
        for claim, text in self._claims:
            self.never = claim
            self.bodies[self.never] = BodyParser(text, self.model, Frame(is_global=False), is_claim=True).body()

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
            self._process(Proctype("init", token.location), Frame(is_global=False), instances=1)
        elif cursor.accept("never"):
            label = "never" if cursor.token.text == "{" else take_name(cursor).text
            self._claims.append((Proctype(label, token.location), Cursor(cursor.braced(), token.location)))
        elif cursor.accept("ltl"):
            label = f"ltl_{next(self._unnamed)}" if cursor.token.text == "{" else take_name(cursor).text
            if label in self._formulas:
                raise InputError(f"there is already a formula `{label}`", token.location)
            self._formulas[label] = Cursor(cursor.braced(), token.location)
        elif not cursor.accept(";"):
            hint = at_top_level(cursor) or suggestion(
                token.text, [*_UNITS, *BASIC_TYPES, *self.model.structures]
            ).removeprefix("; ")
            raise cursor.unexpected("a declaration, a proctype or a claim", hint)

    def _globals(self) -> None:
        start = self.cursor.position
        for declarator in self.declarators():
            for token in self.cursor.tokens[start : self.cursor.position]:
                read = self.find(token.text)
                if read and _setup_rank(read.declarator) > _setup_rank(declarator):
                    self.model.notes.append(
                        f"{token.location}: SPIN sets global variables type by type, "
                        f"so an initial value of `{declarator.name}` reads `{token.text}` as 0"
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
        process, frame = self.model.proctypes[take_name(cursor).text], Frame(is_global=False)
        header = DeclarationParser(cursor, self.model, frame)
        with header.enclosed():
            while cursor.token.text != ")":
                for parameter in header.declarators():
                    if parameter.initial or parameter.length:
                        raise InputError("a parameter cannot be an array or have an initial value", parameter.location)
                    frame.declare(parameter)
                cursor.accept(";")
        process.parameters = tuple(frame.variables)
        if cursor.accept("provided"):
            with header.enclosed():
                process.provided = header.expression()
        self._process(process, frame, instances)

    def _process(self, process: Proctype, frame: Frame, instances: int) -> None:
        if not 0 <= instances <= MAX_PROCESSES - len(self.initial_processes):
            raise InputError(f"a model starts with 0 to {MAX_PROCESSES} processes in all", process.location)
        self.initial_processes += [process] * instances
        self.model.frames[process] = frame
        self.bodies[process] = BodyParser(self.cursor, self.model, frame).body()
        process.locals, process.setup = tuple(frame.variables), (*frame.setup, *frame.reservations)
