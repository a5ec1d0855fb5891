"""What the model itself says about many members at once, in guards and definitions, such as that a quorum has voted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from verifier.core.errors import LocatedError
from verifier.parametric.inference.formulas import NATURALS, Sort, Symbol
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts
from verifier.tla import syntax as s
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import parts, reachable
from verifier.tla.values import Value
from verifier.tla.writing import Argument, Names, Piece, Scope, Text, Tightness, Writer, behind

MOST_PARAMETERS, MOST_VISITS, MOST_CONDITIONS = 4, 20_000, 80
STATES_ASKED = 12  # in each instance, for the values of a bound name

_CONNECTIVES = (Op.AND, Op.OR, Op.NOT, Op.IMPLIES, Op.IFF)
_INVOLVED = (Op.SUBSET_EQ, Op.CARDINALITY, Op.CAP, Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.MODULO, Op.FOLD_SET, Op.SUBSEQ)


class _Frame(NamedTuple):
    """A binding that lies around a condition."""

    binding: s.Binding
    scope: Scope


class _Place(NamedTuple):
    expr: s.Expr
    scope: Scope
    frames: tuple[_Frame, ...] = ()
    is_formula: bool = True
    is_needed: bool = True  # an action is taken, or the whole is true, only if this is true for some of those bindings


class Conditions:
    def __init__(self, names: Names, sorts: Sorts, in_use: Sequence[Sort], samples: Sequence[Sampled]) -> None:
        self._names, self._sorts, self._in_use, self._samples = names, sorts, in_use, samples
        self._visits, self._sort_of = 0, cache(self._sort_of_set)
        self._is_involved = cache(_is_involved)

    def of(self, formulas: Sequence[s.Expr]) -> list[Symbol]:
        """The plainest come first."""
        found: dict[tuple[object, ...], tuple[int, Symbol]] = {}
        for formula in formulas:
            for place in self._candidates(_Place(formula, {})):
                with suppress(LocatedError):
                    if symbol := self._symbol(place):
                        found.setdefault((symbol.form, symbol.sorts), (len(reachable(place.expr)), symbol))
        return [symbol for _, symbol in sorted(found.values(), key=lambda each: each[0])][:MOST_CONDITIONS]

    def _candidates(self, place: _Place) -> Iterator[_Place]:
        self._visits += 1
        if self._visits > MOST_VISITS:
            return
        expr, scope, frames, is_formula, is_needed = place
        op = expr.op if isinstance(expr, s.Builtin) else None
        is_name = isinstance(expr, s.Let | s.Labelled | s.ParameterRef)
        if is_formula and expr.level is Level.STATE and not (op in _CONNECTIVES or is_name) and self._is_involved(expr):
            yield place
            is_formula = not isinstance(expr, s.Call) or expr.definition.is_let  # or its body would say the same
        if inner := behind(expr, scope):
            yield from self._candidates(_Place(*inner, frames, is_formula, is_needed))
        elif isinstance(expr, s.Quantified):
            inside = (*frames, *(_Frame(each, scope) for each in expr.bindings))
            is_formula, is_needed = (
                expr.binder not in (Binder.MAP, Binder.FUNCTION),
                is_needed and expr.binder is Binder.EXISTS,
            )
            yield from self._candidates(_Place(expr.body, scope, inside, is_formula, is_needed))
        elif isinstance(expr, s.Case):
            for test, arm in expr.arms:
                yield from self._candidates(_Place(test, scope, frames, True, is_needed))
                yield from self._candidates(_Place(arm, scope, frames, is_formula, is_needed))
        elif isinstance(expr, s.Builtin | s.Subscripted):
            is_needed &= op is Op.AND or expr.level > Level.STATE
            for number, part in enumerate(parts(expr)):
                is_test = op in _CONNECTIVES or (op is Op.IF and (is_formula or not number)) or part.level > Level.STATE
                yield from self._candidates(_Place(part, scope, frames, is_test, is_needed))

    def _symbol(self, place: _Place) -> Symbol | None:
        """A parameter that is a member of a sort stays one. For any other, such as a quorum, some value will do."""
        expr, scope, frames, _, is_needed = place
        writer = Writer(self._names)
        text, sorts = writer.written(expr, scope), dict[s.Parameter, Sort]()
        for depth, (binding, at) in reversed(list(enumerate(frames))):
            if not set(binding.names).intersection(text.free):
                continue
            if not binding.domain:
                return None
            if not binding.is_tuple and (sort := self._sort_of(_values_of(self._names, frames[: depth + 1]))):
                sorts[binding.names[0]] = sort
            elif not is_needed:
                return None
            else:
                head, body = _bound(writer, binding, Argument(binding.domain, at), text.pieces)
                text = Text(("\\E ", *head, " : ", *body), Tightness.OPEN_ENDED)
        if len(free := text.free) > MOST_PARAMETERS or not sorts.keys() >= set(free):
            return None
        form = [free.index(each) if isinstance(each, s.Parameter) else each for each in text.within(Tightness.JUNCTION)]
        denial = ("~", *form) if text.tightness is Tightness.WHOLE or text.tightness <= Tightness.JUNCTION else ()
        return Symbol(tuple(form), tuple(sorts[each] for each in free), denial, binds=frozenset(writer.bound))

    def _sort_of_set(self, text: str) -> Sort | None:
        seen: list[set[Value]] = []
        for sample in self._samples:
            values = map(sample.reader(text), sample.states[:: len(sample.states) // STATES_ASKED + 1])
            seen.append(set["Value"]().union(*(each for each in values if isinstance(each, frozenset))))
        if not any(seen):
            return None
        fitting = (each for each in self._in_use if each != NATURALS and self._sorts.has_all(each, seen))
        return next(fitting, NATURALS if all(type(x) is int for each in seen for x in each) else None)


def _bound(
    writer: Writer, binding: s.Binding, domain: Argument, body: Sequence[Piece]
) -> tuple[list[Piece], list[Piece]]:
    """The text of the binding, and the body with its names."""
    names = {each: writer.fresh(each) for each in binding.names}
    listed = ", ".join(names.values())
    head = [
        f"<<{listed}>>" if binding.is_tuple else listed,
        " \\in ",
        *writer.written(*domain).within(Tightness.RELATION),
    ]
    return head, [names.get(each, each) if isinstance(each, s.Parameter) else each for each in body]


def _values_of(names: Names, frames: Sequence[_Frame]) -> str:
    """The set of all the values that the last frame's name may have."""
    writer, last = Writer(names), frames[-1]
    pieces: list[Piece] = [last.binding.names[0]]
    for depth, (binding, scope) in enumerate(reversed(frames)):
        if binding.domain and set(binding.names).intersection(pieces):
            head, body = _bound(writer, binding, Argument(binding.domain, scope), pieces)
            pieces = ["UNION {" if depth else "{", *body, " : ", *head, "}"]
    return "".join(each if isinstance(each, str) else each.name for each in pieces)


def _is_involved(expr: s.Expr) -> bool:
    """Whether it says more than the facts of the state do."""
    return any(
        isinstance(each, s.Quantified) or (isinstance(each, s.Builtin) and each.op in _INVOLVED)
        for each in reachable(expr, lambda part: part.level > Level.CONSTANT)
        if each.level > Level.CONSTANT
    )
