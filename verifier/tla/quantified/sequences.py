"""Sequences of any length, each a length and a row of items.

Soundness: the operators are exact on functions whose domain is `1..n`, and fail on all else, strings included.
`SelectSeq` rests on the axioms of `logic/axioms/selection.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from verifier.logic.arithmetic import ONE, ZERO, at_most, equals, greatest, less, minus, plus
from verifier.logic.axioms.choice import chosen
from verifier.logic.axioms.selection import selected
from verifier.logic.terms import FALSE, INT, TRUE, Term, and_, not_, or_
from verifier.tla.quantified.algebra import Algebra, known_length
from verifier.tla.quantified.sets import picked
from verifier.tla.quantified.supplies import Supply
from verifier.tla.quantified.values import NOTHING, Function, Plain, Set, Sym, Window, contains, merge
from verifier.tla.syntax import Op

ON_SEQUENCES = frozenset({Op.LEN, Op.APPEND, Op.HEAD, Op.TAIL, Op.CONCAT, Op.SUBSEQ})


def window_of(algebra: Algebra, function: Function) -> tuple[Term, Window]:
    """Whether the function is a sequence, and what it is if so."""
    if function.window:
        return TRUE, function.window
    if length := known_length(function):
        is_sequence = TRUE
    elif function.entries is not None:
        is_sequence, length = FALSE, ZERO
    elif bounds := function.domain.bounds:
        is_sequence = or_(equals(bounds[0], ONE), less(bounds[1], bounds[0]))
        length = greatest(ZERO, plus(minus(bounds[1], bounds[0]), ONE))
    else:

        def is_length(number: Term) -> Term:
            return and_(at_most(ZERO, number), algebra.equal(function.domain, algebra.interval(ONE, number)))

        [length] = chosen([unknown := algebra.store.variable(INT)], is_length(unknown))
        is_sequence = is_length(length)
    return is_sequence, Window(ZERO, length, function.at, lambda x: algebra.sequence(x.length, x.item, x.offset))


def with_sequence(algebra: Algebra, value: Sym, work: Callable[[Window], Sym]) -> Sym:
    def on_function(function: Function) -> Sym:
        is_sequence, window = window_of(algebra, function)
        algebra.fail(not_(is_sequence))
        return NOTHING if is_sequence is FALSE else work(window)

    return algebra.with_function(value, on_function)


def all_sequences(algebra: Algebra, items: Set) -> Set:
    def has(value: Plain) -> Term:
        is_function, seen = algebra.members.seen_as(value, Function)
        if not isinstance(seen, Function) or (found := window_of(algebra, seen))[0] is FALSE:
            return FALSE
        whole = found[1].as_function(found[1])
        return and_(is_function, found[0], algebra.every(whole.domain, lambda key: contains(items, _item(whole, key))))

    def case(supply: Supply) -> tuple[Term, Sym]:
        unknowns = supply.declared("sequence")

        @cache
        def pick(place: Sym) -> tuple[Term, Sym]:
            assert isinstance(place, Term)
            return picked(algebra, items, unknowns.part("item").at(INT, [place]))

        whole = algebra.sequence(length := unknowns.part("length").scalar(INT), lambda place: pick(place)[1])
        return and_(at_most(ZERO, length), algebra.every(whole.domain, lambda place: pick(place)[0])), whole

    def any_sequence(supply: Supply) -> tuple[Term, Sym]:
        return TRUE, algebra.sequence(supply.scalar(INT), _no_item)

    return Set(has, [case], [case, any_sequence])


def _no_item(_: Term) -> Sym:
    return NOTHING


def stands_for_all(function: Function) -> bool:
    """Whether it is the member of `Seq(S)` that a value is compared with, when it is looked up there."""
    return function.window is not None and function.window.item is _no_item


def _item(sequence: Function, key: Sym) -> Sym:
    assert isinstance(key, Term)
    return sequence.at(key)


def on_sequences(algebra: Algebra, op: Op, operands: Sequence[Sym]) -> Sym:
    def work(window: Window) -> Sym:
        offset, length, item, _ = window
        end = plus(offset, length)
        if op in (Op.HEAD, Op.TAIL):
            algebra.fail(at_most(length, ZERO))
        match op:
            case Op.LEN:
                return length
            case Op.HEAD:
                return item(plus(offset, ONE))
            case Op.TAIL:
                return algebra.sequence(minus(length, ONE), item, plus(offset, ONE))
            case Op.APPEND:
                last = plus(end, ONE)
                return algebra.sequence(
                    plus(length, ONE), lambda at: _either(equals(at, last), operands[1], item, at), offset
                )
            case Op.CONCAT:
                return with_sequence(algebra, operands[1], lambda more: _joined(algebra, window, more))
        first, last = map(algebra.as_number, operands[1:])
        algebra.fail(and_(at_most(first, last), or_(less(first, ONE), less(length, last))))
        return algebra.sequence(greatest(ZERO, plus(minus(last, first), ONE)), item, plus(offset, minus(first, ONE)))

    return with_sequence(algebra, operands[0], work)


def _either(condition: Term, then: Sym, item: Callable[[Term], Sym], place: Term) -> Sym:
    return then if condition is TRUE else merge([(condition, then), (not_(condition), item(place))])


def _joined(algebra: Algebra, front: Window, back: Window) -> Function:
    end = plus(front.offset, front.length)

    def item(place: Term) -> Sym:
        return _either(less(end, place), back.item(plus(minus(place, end), back.offset)), front.item, place)

    return algebra.sequence(plus(front.length, back.length), item, front.offset)


def select(algebra: Algebra, value: Sym, keeps: Callable[[Sym], Term]) -> Sym:
    def work(window: Window) -> Sym:
        whole = window.as_function(window)
        is_kept = algebra.total(whole.domain, lambda place: keeps(_item(whole, place)))
        length, source = selected(place := algebra.store.variable(INT), is_kept(place), window.length)
        return algebra.sequence(length, lambda at: whole.at(source(at)))

    return with_sequence(algebra, value, work)
