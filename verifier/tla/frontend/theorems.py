"""A module's THEOREMs, and the module as a specification for each. Proofs and configurations are not read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from verifier.core.errors import LocatedError, Unsupported
from verifier.tla import syntax as s
from verifier.tla.excerpts import all_of
from verifier.tla.frontend.configuration import Configuration
from verifier.tla.frontend.loading import deep_recursion, load_specification
from verifier.tla.frontend.modules import UNNAMED
from verifier.tla.frontend.root import Root
from verifier.tla.frontend.scopes import Operator
from verifier.tla.frontend.splitting import Behaviour, split
from verifier.tla.specification import Specification
from verifier.tla.syntax import Level, Op
from verifier.tla.traversal import reachable

LONGEST_NAME = 80  # of a theorem that goes by its text
OTHER_FORM = "a temporal theorem must have the form `Spec => Property`"


class Theorem(NamedTuple):
    name: str
    behaviour: str = ""  # the text of the specification that it is about, if it is temporal
    refusal: str = ""


class Theorems:
    """Those of the module itself or, if it has none, those of the modules that it extends."""

    def __init__(self, path: Path, include: Sequence[Path], defines: Mapping[str, str]) -> None:
        self._path, self._include, self._defines = path, include, defines
        with deep_recursion():
            root = Root(path, include)
            self.open_constants = [name for name in root.open_operators() if name not in defines]
            root.configure(Configuration(), defines, self.open_constants)
            self.listed: list[Theorem] = []
            self._mentioned: list[str] = []  # the state predicates that the statements name
            for name, operator in _named(root).items():
                try:
                    self.listed.append(self._read(root, name, root.statement(operator)))
                except LocatedError as problem:
                    self.listed.append(Theorem(name, refusal=str(problem)))

    def _read(self, root: Root, name: str, statement: s.Expr) -> Theorem:
        calls = (each for each in reachable(statement, lambda part: not _is_predicate(part)) if _is_predicate(each))
        if statement.level < Level.TEMPORAL:
            self._mentioned += [each.text for each in calls]
            return Theorem(name)
        given, claimed = _sides(statement)
        _behaviour(root, given)
        self._mentioned += [x.text for x in reachable(claimed, lambda x: not _is_predicate(x)) if _is_predicate(x)]
        return Theorem(name, " /\\ ".join(each.text for each in given))

    def load(
        self, behaviour: str, open_constants: Sequence[str], values: Mapping[str, str], proved: Sequence[str] = ()
    ) -> Specification:
        """The theorems about this behaviour are its properties. With none, the name of each other is its statement.

        So is the name of each that is `proved`.
        """
        names = tuple(each.name for each in self.listed if each.behaviour == behaviour and not each.refusal)
        specification = load_specification(
            self._path,
            include=self._include,
            defines={**self._defines, **values},
            open_constants=open_constants,
            behaviour_of=partial(_aliased, (*names, *proved)),
        )
        likely = [name for name in specification.defined_names if "inv" in name.lower()]
        named = (name for name in (*self._mentioned, *likely) if name in specification.defined_names)
        stated = [
            name
            for name in named
            if name not in (*names, *proved) and specification.expression(name).level is Level.STATE
        ]
        return replace(specification, invariants=tuple(dict.fromkeys(stated)), properties=names, check_deadlock=False)


def _named(root: Root) -> dict[str, Operator]:
    theorems, named = root.module.theorems, {}
    own = [each for each in theorems if each.location.source == root.module.scope.text.source]
    for theorem in own or theorems:
        if (name := theorem.definition.name) == UNNAMED["theorem"]:
            name = " ".join(theorem.location.text.split())
            if len(name) > LONGEST_NAME or name in named or name in root.symbols:
                name = f"THEOREM at {theorem.location.source.path.name}:{theorem.location.line}"
        named[name] = theorem
    return named


def _is_predicate(expr: s.Expr) -> bool:
    return isinstance(expr, s.Call) and expr.level <= Level.STATE and not expr.arguments


def _aliased(names: Sequence[str], root: Root) -> Behaviour:
    behaviour, theorems = Behaviour(), _named(root)
    for name in names:
        statement = root.statement(theorems[name])
        if statement.level is Level.TEMPORAL:
            given, statement = _sides(statement)
            behaviour = behaviour if behaviour.next else _behaviour(root, given)
        root.alias(name, statement)
    return behaviour


def _sides(statement: s.Expr) -> tuple[list[s.Expr], s.Expr]:
    """What a temporal statement takes as given, and what it claims."""
    *given, claimed = _implications(statement)
    if not any(each.level is Level.TEMPORAL for each in given):
        raise Unsupported(OTHER_FORM, statement.location)
    return given, claimed


def _implications(expr: s.Expr) -> Iterator[s.Expr]:
    """The premises, up to the first that is temporal, and then the rest."""
    match expr:
        case s.Labelled():
            yield from _implications(expr.body)
        case s.Call(arguments=(), definition=s.Definition(is_recursive=False)):
            yield from _implications(expr.definition.body)
        case s.Builtin(op=Op.IMPLIES, arguments=(premise, rest)):
            yield premise
            yield from [rest] if premise.level is Level.TEMPORAL else _implications(rest)
        case _:
            yield expr


def _behaviour(root: Root, given: Sequence[s.Expr]) -> Behaviour:
    formula = all_of(given)
    behaviour = split(formula, root.modules.root.variables, root.levels)
    if behaviour.notes:
        message = "the subscript of [][Next]_v omits a variable, so the specification has steps that Next lacks"
        raise Unsupported(message, formula.location)
    return behaviour
