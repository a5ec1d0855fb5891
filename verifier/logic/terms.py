"""Sorted first-order terms. Equal terms are one object, and formulas are in negation normal form.

Every sort but Bool, Int and the sorts of handles stands for all values, so terms of two such sorts may be compared.
They are kept apart only because solvers do better so, and a script unites those that meet in it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import Enum
from itertools import count
from typing import TYPE_CHECKING, Any

from verifier.core.errors import Unsupported
from verifier.core.records import dataclass

if TYPE_CHECKING:
    from verifier.logic.axioms.meaning import Meaning

MOST_TERMS = 2_000_000


@dataclass(frozen=True, eq=False)
class Sort:
    name: str


class Handles(Sort):
    """Each of its elements stands for a set or a function, which is what lets a quantifier range over those."""


BOOL, INT = Sort("Bool"), Sort("Int")


class Op(Enum):
    VARIABLE = "variable"  # its head is a serial number, or for a bound one its binder's height and its place there
    APPLY = "apply"
    LITERAL = "literal"
    NOT = "not"
    AND = "and"
    OR = "or"
    EQUALS = "="
    AT_MOST = "<="
    ITE = "ite"
    LINEAR = "+"  # its head is a constant, and then a factor for each argument
    TIMES = "*"
    DIVIDE = "div"
    MODULO = "mod"
    FORALL = "forall"  # its head is the variables. After the body come the terms that trigger it, if it names any.
    EXISTS = "exists"

    __hash__ = object.__hash__


QUANTIFIERS = (Op.FORALL, Op.EXISTS)
_DUALS = {Op.AND: Op.OR, Op.OR: Op.AND, Op.FORALL: Op.EXISTS, Op.EXISTS: Op.FORALL}
_CLOSED: frozenset[Term] = frozenset()


@dataclass(eq=False)
class Symbol:
    """An uninterpreted function or constant."""

    store: Store
    name: str  # for a reader; a script makes it unique
    sort: Sort
    is_atom: bool = False  # it differs from every other atom
    meaning: Meaning | None = None  # its axioms, for a script that mentions it

    def __call__(self, *arguments: Term) -> Term:
        return self.store.term(Op.APPLY, self.sort, arguments, self)


class Term:
    __slots__ = ("args", "free", "head", "height", "negation", "op", "size", "sort", "store")

    def __init__(self, store: Store | None, op: Op, sort: Sort, args: tuple[Term, ...], head: Any) -> None:
        self.store, self.op, self.sort, self.args, self.head = store, op, sort, args, head
        self.negation: Term | None = None
        free, height, size = _CLOSED, 0, 1
        for arg in args:
            if arg.free and arg.free is not free:
                free = free | arg.free if free else arg.free
            height, size = max(height, arg.height), size + arg.size
        if op is Op.VARIABLE:
            free = frozenset([self])
        elif op in QUANTIFIERS:
            free, height = free.difference(head), max(height, head[0].head[0])
        self.free: frozenset[Term] = free
        self.height: int = height  # that of its highest binder, and so 0 if it has no quantifier
        self.size: int = size  # as a tree

    @property
    def is_literal(self) -> bool:
        """Whether it differs from every other literal."""
        return self.op is Op.LITERAL or (self.op is Op.APPLY and self.head.is_atom)


TRUE, FALSE = Term(None, Op.LITERAL, BOOL, (), True), Term(None, Op.LITERAL, BOOL, (), False)
TRUE.negation, FALSE.negation = FALSE, TRUE
_NUMERALS: dict[int, Term] = {}  # literals belong to no store


class Store:
    """The symbols and terms of one encoding. A term knows its store, so only the leaves are asked for here."""

    def __init__(self) -> None:
        self._terms: dict[Hashable, Term] = {}
        self._symbols: dict[Hashable, Symbol] = {}
        self._sorts: dict[Hashable, Sort] = {}
        self._serials = count()

    def term(self, op: Op, sort: Sort, args: tuple[Term, ...], head: Hashable = None) -> Term:
        if (found := self._terms.get(key := (op, sort, head, args))) is None:
            if len(self._terms) > MOST_TERMS:
                raise Unsupported(f"the first-order encoding has more than the limit of {MOST_TERMS:,} terms")
            found = self._terms[key] = Term(self, op, sort, args, head)
        return found

    def sort(self, key: Hashable, name: str, kind: type[Sort] = Sort) -> Sort:
        return self._sorts.get(key) or self._sorts.setdefault(key, kind(name))

    def symbol(self, key: Hashable, name: str, sort: Sort, is_atom: bool = False) -> Symbol:
        """The same key gives the same symbol. It must always be given as many arguments, with numbers in one place."""
        return self._symbols.get(key) or self._symbols.setdefault(key, Symbol(self, name, sort, is_atom))

    def constant(self, name: str, sort: Sort, is_atom: bool = False) -> Term:
        """A new one."""
        return Symbol(self, name, sort, is_atom)()

    def variable(self, sort: Sort) -> Term:
        """A new one, for a quantifier to bind."""
        return Term(self, Op.VARIABLE, sort, (), next(self._serials))

    def bound(self, height: int, place: int, sort: Sort) -> Term:
        """Binders name their variables alike, so that formulas which differ only in such names are one term."""
        return self.term(Op.VARIABLE, sort, (), (height, place))


def store_of(terms: Iterable[Term]) -> Store:
    """Some term must be more than a number or a truth value."""
    return next(term.store for term in terms if term.store)


def node(op: Op, sort: Sort, args: tuple[Term, ...], head: Hashable = None) -> Term:
    return store_of(args).term(op, sort, args, head)


def numeral(number: int) -> Term:
    return _NUMERALS.get(number) or _NUMERALS.setdefault(number, Term(None, Op.LITERAL, INT, (), number))


def boolean(holds: bool) -> Term:
    return TRUE if holds else FALSE


def not_(formula: Term) -> Term:
    if formula.negation is None:
        if formula.op in _DUALS:
            operands = formula.args[:1] if formula.op in QUANTIFIERS else formula.args
            args = (*map(not_, operands), *formula.args[len(operands) :])
            negation = node(_DUALS[formula.op], BOOL, args, formula.head)
        else:
            negation = node(Op.NOT, BOOL, (formula,))
        formula.negation, negation.negation = negation, formula
    assert formula.negation
    return formula.negation


def operands(op: Op, formula: Term) -> Sequence[Term]:
    """The conjuncts or the disjuncts of any formula."""
    return formula.args if formula.op is op else () if formula is boolean(op is Op.AND) else (formula,)


def _joined(op: Op, formulas: Sequence[Term]) -> Term:
    neutral = boolean(op is Op.AND)
    absorbing, parts = not_(neutral), dict[Term, None]()
    for formula in formulas:
        if formula is absorbing:
            return absorbing
        if formula.op is op:
            parts.update(dict.fromkeys(formula.args))
        elif formula is not neutral:
            parts[formula] = None
    if len(parts) < 2:
        return next(iter(parts), neutral)
    dual, reduced = _DUALS[op], {}
    for part in parts:
        if not_(part) in parts:
            return absorbing
        if part.op is dual:  # whatever stands beside it may be taken for granted inside it
            if any(each in parts for each in part.args):
                reduced[part] = neutral
            elif len(kept := [each for each in part.args if not_(each) not in parts]) < len(part.args):
                reduced[part] = _joined(dual, kept)
    return _joined(op, [reduced.get(part, part) for part in parts]) if reduced else node(op, BOOL, tuple(parts))


def and_(*formulas: Term) -> Term:
    return _joined(Op.AND, formulas)


def or_(*formulas: Term) -> Term:
    return _joined(Op.OR, formulas)


def implies(premise: Term, conclusion: Term) -> Term:
    return or_(not_(premise), conclusion)


def ite(condition: Term, then: Term, otherwise: Term) -> Term:
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if then.sort is BOOL:
        return or_(and_(condition, then), and_(not_(condition), otherwise))
    if condition.op is Op.NOT:
        return ite(not_(condition), otherwise, then)
    return node(Op.ITE, then.sort, (condition, then, otherwise))


def first_of(options: Sequence[tuple[Term, Term]]) -> Term:
    """The term of the first condition that is true, or else the last term."""
    term = options[-1][1]
    for condition, other in reversed(options[:-1]):
        term = ite(condition, other, term)
    return term


def subterms(roots: Iterable[Term]) -> Iterator[Term]:
    """Each once, parents first, and otherwise from left to right."""
    waiting, seen = list(roots)[::-1], set[Term]()
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            waiting += reversed(term.args)
            yield term


def symbols_in(roots: Iterable[Term]) -> set[Symbol]:
    return {each.head for each in subterms(roots) if each.op is Op.APPLY}
