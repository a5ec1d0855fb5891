"""The predicates and functions that a model's states are made of, as the samples show them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import count, product
from typing import NamedTuple, cast

from verifier.parametric.inference.facts import Arguments, Facts, Kind, Path, Pattern, Step
from verifier.parametric.inference.formulas import INTEGERS, NATURALS, Form, Sort, Symbol
from verifier.parametric.inference.sorts import Sorts
from verifier.tla.display import is_field

MOST_ARGUMENTS = 5
_TRUE, _FALSE = (Step(Kind.IS, (each,)) for each in ("TRUE", "FALSE"))

Shape = tuple[Sort | int, ...]  # for each argument of a fact, its sort, or the number that it is


class Source(NamedTuple):
    """The facts that make a symbol true."""

    path: Path
    shape: Shape

    @property
    def subject(self) -> str:
        return cast("str", self.path[0].pattern[0])

    def row(self, arguments: Arguments) -> tuple[Hashable, ...] | None:
        pairs = list(zip(self.shape, arguments, strict=True))
        if any(type(wanted) is int and wanted != each for wanted, each in pairs):
            return None
        return tuple(each for wanted, each in pairs if type(wanted) is not int)


class Layout:
    def __init__(self, sorts: Sorts, facts: Sequence[Facts]) -> None:
        """`facts` are those of each instance."""
        self._sorts, self._facts, self._member = sorts, facts, facts[0].member
        self._rows: dict[Path, list[list[Arguments]]] = defaultdict(lambda: [[] for _ in facts])
        self._scalars: dict[Path, dict[Pattern, None]] = defaultdict(dict)
        for place, own in enumerate(facts):
            for path, arguments in own.all:
                self._rows[path][place].append(arguments)
                if path[-1].kind is Kind.IS:
                    self._scalars[path[:-1]][path[-1].pattern] = None
        self._column = cache(self._sort_of_column)
        self.sources: dict[Symbol, Source] = {}
        self.numbers: dict[Symbol, set[int]] = {}  # the values of each numeric function
        for path in sorted(self._rows, key=lambda path: [(step.kind.value, str(step.pattern)) for step in path]):
            for shape in self._shapes(path):
                if sum(isinstance(each, Sort) for each in shape) <= MOST_ARGUMENTS:
                    self.sources |= {each: Source(path, shape) for each in self._symbols(path, shape)}

    def _seen(self, path: Path, column: int) -> list[set[int]]:
        return [{cast("int", row[column]) for row in rows} for rows in self._rows[path]]

    def _sort_of_column(self, path: Path, column: int) -> Sort | None:
        """A key's numbers are judged where the key is, so that all that lies below it agrees."""
        depth = next(depth for depth in count(1) if len(_gaps(path[:depth])) > column)
        if depth < len(path):
            step = path[depth - 1]
            return self._column(
                (*path[: depth - 1], step._replace(kind=Kind.HAS_KEY) if step.kind is Kind.AT else step), column
            )
        sort = self._sorts.of_numbers(self._seen(path, column))
        is_fixed = len({each for own in self._facts for each in own.domains.get(path[:-1], ())}) == 1
        return None if sort == NATURALS and path[-1].kind is Kind.HAS_KEY and is_fixed else sort

    def _shapes(self, path: Path) -> list[Shape]:
        """A number that lies below its sort stands for no value, as -1 does, so it gets a symbol of its own."""
        columns: list[tuple[Sort | None, int]] = []
        for column, gap in enumerate(_gaps(path)):
            sort = self._column(path, column) if gap == INTEGERS else gap
            if sort and sort.is_numeric:
                sort = self._sorts.reaching(sort, self._seen(path, column))
            columns.append((sort, self._sorts.least(sort) if sort and sort.is_numeric else 0))
        shapes = {
            tuple(
                sort if sort and (type(x) is not int or x >= least) else x
                for (sort, least), x in zip(columns, row, strict=True)
            )
            for rows in self._rows[path]
            for row in rows
        }
        return sorted(cast("set[Shape]", shapes), key=str)

    def _symbols(self, path: Path, shape: Shape) -> Iterator[Symbol]:
        last, places = path[-1], count()
        pieces = iter([next(places) if isinstance(each, Sort) else str(each) for each in shape])
        forms = [tuple(next(pieces) if isinstance(x, Sort) else x for x in step.pattern) for step in path]
        sorts = tuple(each for each in shape if isinstance(each, Sort))
        subject, opening, guards = self._reached(path, forms, shape)
        if last.kind is Kind.SOME:
            yield self._symbol((*opening, *guards[:-1]), sorts)
            return
        if last.kind is Kind.HAS_KEY and self._is_total(path[:-1], last.pattern, shape):
            return
        if last.kind is Kind.LENGTH:
            domains = [own.domains[path[:-1]] for own in self._facts if path[:-1] in own.domains]
            keys = {pattern for each in domains for domain in each for pattern, _ in domain}
            if all(len(each) < 2 for each in domains) or keys != {(INTEGERS,)}:
                return
            subject = ("Len(", *subject, ")")
        is_plain, value = not (opening or guards), forms[-1]
        if last.kind in (Kind.HAS, Kind.HAS_KEY):
            within = subject if last.kind is Kind.HAS else ("DOMAIN ", *subject)
            test, denial = (*value, " \\in ", *within), (*value, " \\notin ", *within)
        elif last in (_TRUE, _FALSE) and set(self._scalars[path[:-1]]) <= {_TRUE.pattern, _FALSE.pattern}:
            if last == _FALSE and (*path[:-1], _TRUE) in self._rows:
                return
            test, denial = (subject, ("~", *subject)) if last == _TRUE else (("~", *subject), subject)
        else:
            test, denial = (*subject, " = ", *value), (*subject, " # ", *value)
            is_only = last.kind is Kind.LENGTH or len(self._scalars[path[:-1]]) == 1
            if (
                is_plain
                and is_only
                and isinstance(last.pattern[0], Sort)
                and (function := self._function(path, shape, subject))
            ):
                yield function
                return
        symbol = self._symbol((*opening, *guards, *test), sorts)
        is_listed = last.kind is Kind.IS and is_plain and test[-1] is value[-1] and isinstance(value[-1], str)
        yield symbol._replace(denial=denial if is_plain else (), alternative=subject if is_listed else ())

    def _symbol(self, form: Form, sorts: tuple[Sort, ...]) -> Symbol:
        is_compound = any(" /\\ " in each or "\\E " in each for each in form if isinstance(each, str))
        return Symbol(("(", *form, ")") if is_compound else form, sorts, binds=frozenset([self._member]))

    def _function(self, path: Path, shape: Shape, subject: Form) -> Symbol | None:
        keys, last = tuple(each for each in shape[:-1] if isinstance(each, Sort)), len(shape) - 1
        form, denial = ((*subject, sign, len(keys)) for sign in (" = ", " # "))
        if (result := cast("Sort", path[-1].pattern[0])) != INTEGERS:
            return Symbol(form, (*keys, result), denial, subject, result)
        is_constant = not keys and all(len(rows) < 2 for rows in self._rows[path])
        if not (
            role := self._column(path, last) or (NATURALS if is_constant or path[-1].kind is Kind.LENGTH else None)
        ):
            return None
        seen = self._seen(path, last)
        symbol = Symbol(form, (*keys, INTEGERS), denial, subject, role, self._sorts.has_all(role, seen))
        self.numbers[symbol] = set().union(*seen)
        return symbol

    def source_of(self, symbol: Symbol) -> Source:
        path, shape = self.sources[symbol]
        return Source(path, (*shape[:-1], INTEGERS) if symbol in self.numbers else shape)

    def _reached(self, path: Path, forms: Sequence[Form], shape: Shape) -> tuple[Form, Form, Form]:
        """The text of the value that the last step is about, a quantifier before it, and what makes it defined."""
        subject, opening, guards = forms[0], cast("Form", ()), cast("Form", ())
        for depth, (step, form) in enumerate(zip(path[1:], forms[1:], strict=True), 1):
            if step.kind is not Kind.IS:
                names = (x for each in self._scalars.get(path[:depth], ()) for x in each if isinstance(x, str))
                guards += tuple(x for name in names for x in (*subject, " # ", name, " /\\ "))
            if step.kind is Kind.SOME:
                opening = (*guards, f"\\E {self._member} \\in ", *subject, " : ")
                tests = (cast("str", form[0]).removeprefix(" /\\ "), *form[1:]) if form else ("TRUE",)
                subject, guards = (self._member,), (*tests, " /\\ ")
            elif step.kind is Kind.AT:
                if not self._is_total(path[:depth], step.pattern, shape):
                    guards += (*form, " \\in DOMAIN ", *subject, " /\\ ")
                name = form[0][1:-1] if isinstance(form[0], str) and form[0].startswith('"') else ""
                subject += (f".{name}",) if is_field(name) else ("[", *form, "]")
        return subject, opening, guards

    def _is_total(self, path: Path, key: Pattern, shape: Shape) -> bool:
        """Whether the function at the path always has all the keys of this pattern."""
        gaps = shape[len(_gaps(path)) :][: sum(isinstance(each, Sort) for each in key)]
        if NATURALS in gaps:
            return False
        for place, own in enumerate(self._facts):
            rows = product(*(self._sorts.members[x][place] if isinstance(x, Sort) else [x] for x in gaps))
            keys = {(key, row) for row in rows}
            if not all(keys <= domain for domain in own.domains.get(path, ())):
                return False
        return True


def _gaps(path: Path) -> list[Sort]:
    return [each for step in path for each in step.pattern if isinstance(each, Sort)]
