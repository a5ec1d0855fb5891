"""Lemmas as data: formulas over the model's own facts, with sorted variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

Form: TypeAlias = tuple[str | int, ...]  # TLA+, in which a number is a gap for the argument at that place


def filled(form: Form, arguments: Sequence[str]) -> str:
    return "".join(arguments[each] if isinstance(each, int) else each for each in form)


class Sort(NamedTuple):
    """A set that variables range over. Its text means the right set in every instance."""

    text: str
    is_numeric: bool = False
    role: int = 0  # numbers of one set may be used for different things

    @property
    def plain(self) -> Sort:
        return self._replace(role=0) if self.role else self


NATURALS, INTEGERS = Sort("Nat", True), Sort("Int", True)  # no lemma quantifies over the integers


class Family(NamedTuple):
    """Some subsets of a sort, such as the quorums. The majorities need no text, since they can be counted."""

    sort: Sort
    text: str = ""
    is_majority: bool = True


class Symbol(NamedTuple):
    """A predicate of the state. If it has a `term`, it says that this function has the last argument as its value."""

    form: Form
    sorts: tuple[Sort, ...] = ()
    denial: Form = ()  # if it reads better than `~`
    term: Form = ()
    values: Sort | None = None  # the sort of the function's values
    is_within: bool = True  # a pointer may also be just outside that
    alternative: Form = ()  # for `f[x] = "a"` this is `f[x]`, which has one value at a time
    binds: frozenset[str] = frozenset()  # the names that its own text binds

    @property
    def plain(self) -> Symbol:
        return self._replace(sorts=tuple(each.plain for each in self.sorts), values=self.values and self.values.plain)


class Variable(NamedTuple):
    sort: Sort
    number: int


class Applied(NamedTuple):
    function: Symbol
    arguments: tuple[Variable, ...]


Term: TypeAlias = Variable | Applied | int


class Holds(NamedTuple):
    symbol: Symbol
    arguments: tuple[Term, ...] = ()


class Compared(NamedTuple):
    """`left = right + offset`, or `left < right + offset`."""

    left: Term
    right: Term
    is_order: bool = False
    offset: int = 0


class Not(NamedTuple):
    formula: Formula


class Joined(NamedTuple):
    is_conjunction: bool
    parts: tuple[Formula, ...]


class Some(NamedTuple):
    variables: tuple[Variable, ...]
    body: Formula


class Quorate(NamedTuple):
    """The body is true of all the members of some set of the family."""

    family: Family
    variable: Variable
    body: Formula


Formula: TypeAlias = Holds | Compared | Not | Joined | Some | Quorate


class Lemma(NamedTuple):
    """The formulas of the cube are never all true."""

    cube: tuple[Formula, ...]

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(each for part in self.cube for each in free_in(part)))

    @property
    def violation(self) -> Formula:
        return Some(self.variables, Joined(True, self.cube))


def negated(formula: Formula) -> Formula:
    return formula.formula if isinstance(formula, Not) else Not(formula)


def parts_of(formula: Formula | Term) -> Sequence[Formula | Term]:
    match formula:
        case Holds() | Applied():
            return formula.arguments
        case Compared():
            return formula.left, formula.right
        case Not():
            return formula
        case Joined():
            return formula.parts
        case Some() | Quorate():
            return (formula.body,)
    return ()


def free_in(formula: Formula | Term) -> Iterator[Variable]:
    bound = formula.variables if isinstance(formula, Some) else formula[1:2] if isinstance(formula, Quorate) else ()
    if isinstance(formula, Variable):
        yield formula
    yield from (each for part in parts_of(formula) for each in free_in(part) if each not in bound)


def symbols_in(formula: Formula | Term) -> Iterator[Symbol]:
    if isinstance(formula, Holds | Applied):
        yield formula[0]
    yield from (each for part in parts_of(formula) for each in symbols_in(part))


def renamed(formula: Formula, names: Mapping[Variable, Variable]) -> Formula:
    def term(old: Term) -> Term:
        if isinstance(old, Applied):
            return old._replace(arguments=tuple(names.get(each, each) for each in old.arguments))
        return names.get(old, old) if isinstance(old, Variable) else old

    match formula:
        case Holds():
            return Holds(formula.symbol, tuple(map(term, formula.arguments)))
        case Compared():
            return formula._replace(left=term(formula.left), right=term(formula.right))
        case Not():
            return Not(renamed(formula.formula, names))
        case Joined():
            return formula._replace(parts=tuple(renamed(each, names) for each in formula.parts))
        case Some():
            return Some(tuple(names.get(each, each) for each in formula.variables), renamed(formula.body, names))
    return Quorate(formula.family, names.get(formula.variable, formula.variable), renamed(formula.body, names))
