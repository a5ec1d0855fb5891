"""Makes a lemma as strong as the samples allow, so that it does the work of many."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from verifier.parametric.inference.formulas import (
    Applied,
    Compared,
    Formula,
    Holds,
    Joined,
    Lemma,
    Not,
    Quorate,
    Some,
    Symbol,
    Variable,
    negated,
)

Alternatives = Mapping[object, Sequence[Symbol]]  # for a place that holds one of a few names, the symbol of each


def strongest(
    premises: Sequence[Formula],
    literals: Sequence[Formula],
    alternatives: Alternatives,
    seems_true: Callable[[Lemma], bool],
) -> Lemma:
    """`premises` say which variables differ or ascend. The weaker a cube is, the stronger is its lemma."""
    used = Lemma(tuple(literals)).variables
    idle = [Compared(each, each) for each in used]
    cube: list[Formula | None] = [*literals, *(each for each in premises if each not in idle)]

    def replaces(place: int, weaker: Formula | None) -> bool:
        parts = tuple(filter(None, [*cube[:place], weaker, *cube[place + 1 :]]))
        if is_allowed := bool(parts) and seems_true(Lemma(parts)):
            cube[place] = weaker
        return is_allowed

    for place, literal in enumerate(literals):
        while weaker := next((each for each in _weaker(literal, alternatives) if replaces(place, each)), None):
            literal = weaker
    for place, premise in list(enumerate(cube))[len(literals) :]:
        any(replaces(place, each) for each in (None, *_instead_of_order(premise)))
    return Lemma(tuple(filter(None, [*cube[len(literals) :], *cube[: len(literals)]])))


def _instead_of_order(premise: Formula | None) -> Iterator[Formula]:
    if isinstance(premise, Compared) and premise.is_order:
        yield Not(Compared(premise.left, premise.right))
        yield Not(Compared(premise.right, premise.left, True))


def _weaker(formula: Formula, alternatives: Alternatives) -> Iterator[Formula]:
    """Formulas that this one implies, each a small step away."""
    match formula:
        case Compared(left, right, False, offset) if _is_of_numbers(formula):
            yield Not(Compared(left, right, True, offset))
            yield Compared(left, right, True, offset + 1) if offset else Not(Compared(right, left, True))
        case Compared(left, right, True, 0):
            yield from _instead_of_order(formula)
        case Holds(symbol) | Joined(False, (Holds(symbol), *_)) if symbol.alternative:
            yield from _with_another_value(formula, alternatives[symbol.alternative, symbol.sorts])
            if isinstance(formula, Joined) and not is_among(formula):
                yield from _with_a_weaker_part(formula, alternatives)
        case Joined(False):
            yield from _with_a_weaker_part(formula, alternatives)
        case Quorate():
            yield from (formula._replace(body=each) for each in _weaker(formula.body, alternatives))
        case Not(Some(variables, body)):
            parts = body.parts if isinstance(body, Joined) and body.is_conjunction else (body,)
            for each in _with_a_weaker_part(Joined(False, tuple(map(negated, parts))), alternatives):
                denied = tuple(map(negated, each.parts))
                yield Not(Some(variables, Joined(True, denied) if denied[1:] else denied[0]))


def _with_a_weaker_part(formula: Joined, alternatives: Alternatives) -> Iterator[Joined]:
    for place, part in enumerate(formula.parts):
        for each in _weaker(part, alternatives):
            yield formula._replace(parts=(*formula.parts[:place], each, *formula.parts[place + 1 :]))


def _with_another_value(formula: Formula, symbols: Sequence[Symbol]) -> Iterator[Formula]:
    """Later values only, since those before have been tried. Most values are said by denying the others."""
    parts = formula.parts if isinstance(formula, Joined) else (formula,)
    if isinstance(first := parts[0], Holds) and (len(parts) == 1 or is_among(formula)):
        options = [first._replace(symbol=each) for each in symbols]
        others = [each for each in options if each not in parts]
        later = options[list(map(parts[-1].__eq__, options)).index(True) + 1 :] if parts[1:] else options
        yield from (Joined(False, (*parts, each)) for each in later if each not in parts)
        if 0 < len(others) < len(parts):
            yield Not(Joined(False, tuple(others)) if others[1:] else others[0])


def is_among(formula: Formula) -> bool:
    """Whether it says that one place has one of some values."""
    if not isinstance(formula, Joined) or formula.is_conjunction:
        return False
    places = {(x.symbol.alternative, x.arguments) if isinstance(x, Holds) else ((), ()) for x in formula.parts}
    return len(places) == 1 and bool(places.pop()[0])


def _is_of_numbers(comparison: Compared) -> bool:
    term = comparison.left
    return (
        (term.function.sorts[-1] if isinstance(term, Applied) else term.sort).is_numeric
        if isinstance(term, Applied | Variable)
        else True
    )
