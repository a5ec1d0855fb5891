"""Quantifiers, CHOOSE, comprehensions, function constructors and folds, as loops in the interpreter's order.

While a symmetry is being proved, a loop over permuted values does not stop early, since in an image of the state
another member would come first. A CHOOSE with two candidates, and a fold, raise a doubt.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from verifier.kernel import tables, threads
from verifier.kernel.assembler import Operand
from verifier.kernel.language import I32
from verifier.tla import syntax as s
from verifier.tla.greatest_witness import by_greatest_witness
from verifier.tla.interpreter.sized_subsets import size_asked
from verifier.tla.native.kernel import functions, lazy, numbers, sets, words
from verifier.tla.native.scope import Closure, Code, Kind, Mode, Scope
from verifier.tla.outsiders import outsider_of
from verifier.tla.syntax import Binder, Op

if TYPE_CHECKING:
    from verifier.tla.native.expressions import Expressions

Loops = s.Quantified | s.RecursiveFunction | s.Builtin


class Listing(NamedTuple):
    """A set that a loop can run through: a range, or what `lazy.listing` gives."""

    code: Code

    def order_matters(self, expressions: Expressions) -> Operand:
        if self.code.kind is Kind.RANGE or not expressions.proves_symmetry:
            return 0
        return expressions.out.call(words.order_matters, self.code.operand)

    def doubt_order(self, expressions: Expressions) -> None:
        if self.code.kind is not Kind.RANGE and expressions.proves_symmetry:
            expressions.out.call(words.doubt_order, self.code.operand)


def listing(expressions: Expressions, domain: Code, most: int = lazy.MOST_SCANNED, is_sorted: bool = False) -> Listing:
    writer = expressions.writer
    if domain.kind is Kind.RANGE:
        writer.pure(numbers.require_span, domain.operand, domain.high, most)
        return Listing(domain)
    word = expressions.convert(domain, Kind.LAZY)
    if domain.kind is not Kind.LAZY and not is_sorted:
        writer.pure(sets.first_item, word)
        return Listing(Code(word))
    word = writer.pure(lazy.sorted_listing, word) if is_sorted else writer.pure(lazy.listing, word, most)
    return Listing(expressions.as_lazy(word) if domain.kind is Kind.LAZY else Code(word))


@contextmanager
def members(expressions: Expressions, domain: Listing) -> Iterator[Operand]:
    writer, (first, kind, last) = expressions.writer, domain.code
    if kind is Kind.RANGE:
        with writer.counting(first, last, 2, "sle") as member:
            yield member
    elif kind is Kind.VALUE:
        with writer.counting(
            writer.pure(sets.first_item, first), writer.pure(sets.end_of_items, first), 4, "slt"
        ) as at:
            yield writer.out.load(I32, at)
    else:
        with writer.counting(0, writer.pure(lazy.count_of, first), 1, "slt") as index:
            yield writer.out.call(lazy.nth, first, index)


def domains_of(expressions: Expressions, bindings: Sequence[s.Binding], scope: Scope) -> list[Code]:
    return [expressions.value(b.domain, scope) if b.domain else Code(expressions.writer.refusal()) for b in bindings]


def bind(expressions: Expressions, binding: s.Binding, member: Operand, scope: Scope) -> Scope:
    if not binding.is_tuple:
        return scope.bind({binding.names[0]: Code(member)})
    pure, count = expressions.writer.pure, len(binding.names)
    return scope.bind(
        {name: Code(pure(functions.component, member, at, count)) for at, name in enumerate(binding.names)}
    )


@contextmanager
def each(
    expressions: Expressions, bindings: Sequence[s.Binding], domains: Sequence[Listing], scope: Scope
) -> Iterator[Scope]:
    """Nested loops, the first outermost."""
    with ExitStack() as loops:
        for binding, domain in zip(bindings, domains, strict=True):
            scope = bind(expressions, binding, loops.enter_context(members(expressions, domain)), scope)
        yield scope


def _is_lazy_function(expressions: Expressions, expr: Loops, mode: Mode) -> bool:
    if not isinstance(expr, s.Quantified) or expr.binder is not Binder.FUNCTION:
        return isinstance(expr, s.RecursiveFunction)
    return mode is Mode.APPLIED or any(b.domain and expressions.facts.of(b.domain).is_infinite for b in expr.bindings)


def has_loop(expressions: Expressions, expr: Loops, mode: Mode) -> bool:
    return not _is_lazy_function(expressions, expr, mode)


def translate(expressions: Expressions, expr: Loops, scope: Scope, mode: Mode) -> Code:
    if isinstance(expr, s.Builtin):
        if expr.op is Op.UNION:
            assert isinstance(expr.arguments[0], s.Quantified)
            return _map(expressions, expr.arguments[0], scope, is_united=True)
        return _fold(expressions, expr, scope) if expr.op is Op.FOLD_SET else _select(expressions, expr, scope)
    if isinstance(expr, s.RecursiveFunction) or expr.binder is Binder.FUNCTION:
        return _function(expressions, expr, scope, _is_lazy_function(expressions, expr, mode))
    if mode is not Mode.GUARD and (restated := by_greatest_witness(expr)):
        return Code(expressions.truth(restated, scope, Mode.PLAIN), Kind.TRUTH)
    if expr.binder in (Binder.FORALL, Binder.EXISTS):
        return _quantifier(expressions, expr, scope, mode if mode is Mode.GUARD else Mode.PLAIN)
    if expr.binder is Binder.MAP:
        return _map(expressions, expr, scope, is_united=False)
    return _choose(expressions, expr, scope) if expr.binder is Binder.CHOOSE else _filter(expressions, expr, scope)


def _quantifier(expressions: Expressions, expr: s.Quantified, scope: Scope, mode: Mode) -> Code:
    out, writer, decisive = expressions.out, expressions.writer, expr.binder is Binder.EXISTS
    bindings = expr.bindings[::-1]  # in TLC the one that is written first changes fastest
    domains = [listing(expressions, domain) for domain in domains_of(expressions, bindings, scope)]
    result = out.cell(int(not decisive))
    with writer.skippable() as end, each(expressions, bindings, domains, scope) as inner, writer.skippable() as onward:
        out.jump_if(expressions.truth(expr.body, inner, mode), onward, truth=not decisive)
        out.put(result, int(decisive))
        if not (decisive and mode is Mode.GUARD):
            for domain in domains:
                out.jump_if(domain.order_matters(expressions), onward)
            out.jump(end)
    return Code(out.get(result), Kind.TRUTH)


def _choose(expressions: Expressions, expr: s.Quantified, scope: Scope) -> Code:
    out, writer = expressions.out, expressions.writer
    if outsider := outsider_of(expr):
        listed = [expressions.word(part, scope) for part in outsider.listed]
        expressions.codec.outsiders.append(outsider)
        parts = writer.assembled(tables.finish, listed, words.SEQUENCE_TAG)
        number = expressions.codec.encode(len(expressions.codec.outsiders) - 1)
        return Code(out.call(functions.outsider, number, parts, expressions.warning(expr)))
    domain = listing(expressions, domains_of(expressions, expr.bindings, scope)[0], is_sorted=True)
    result = out.cell(0)
    with writer.skippable() as end, members(expressions, domain) as member, writer.skippable() as onward:
        expressions.require(expr.body, bind(expressions, expr.bindings[0], member, scope), Mode.PLAIN, onward)
        if expressions.proves_symmetry:
            with writer.skippable() as first:
                out.jump_if(out.get(result), first, truth=False)
                domain.doubt_order(expressions)
                out.jump(end)
        out.put(result, member)
        out.jump_if(domain.order_matters(expressions), end, truth=False)
    return Code(out.call(words.insist, out.get(result)))


def _filter(expressions: Expressions, expr: s.Quantified, scope: Scope) -> Code:
    out, writer, (binding,) = expressions.out, expressions.writer, expr.bindings
    (domain,) = domains_of(expressions, expr.bindings, scope)
    if domain.kind is Kind.RANGE and isinstance(domain.operand, int) and isinstance(domain.high, int):
        domain = expressions.in_one_operand(domain)
    if domain.kind is Kind.LAZY:
        if size := size_asked(expr, expressions.facts):
            domain = Code(writer.pure(lazy.of_size, domain.operand, expressions.word(size, scope)), Kind.LAZY)
        keeps = writer.closure(
            lambda _, member: expressions.truth(expr.body, bind(expressions, binding, member, scope))
        )
        return Code(out.call(lazy.filtered, domain.operand, keeps), Kind.LAZY)
    listed, start = listing(expressions, domain, words.MOST_MEMBERS), out.call(words.begin)
    with members(expressions, listed) as member, writer.skippable() as onward:
        expressions.require(expr.body, bind(expressions, binding, member, scope), Mode.PLAIN, onward)
        out.call(threads.push, member)
    return Code(out.call(tables.finish, start, words.SET_TAG))


def _map(expressions: Expressions, expr: s.Quantified, scope: Scope, is_united: bool) -> Code:
    out = expressions.out
    domains = [listing(expressions, domain) for domain in domains_of(expressions, expr.bindings, scope)]
    start = out.call(words.begin)
    with each(expressions, expr.bindings, domains, scope) as inner:
        part = expressions.in_one_operand(expressions.value(expr.body, inner))
        out.call(threads.push, expressions.convert(part, Kind.LAZY if is_united else Kind.VALUE))
    if not is_united:
        return Code(out.call(sets.finish_set, start))
    is_lazy = part.kind is Kind.LAZY
    for domain in domains if is_lazy else ():  # a lazy union is asked about its parts in this order
        domain.doubt_order(expressions)
    return Code(out.call(lazy.finish_union, start), Kind.LAZY if is_lazy else Kind.VALUE)


def _function(expressions: Expressions, expr: s.Quantified | s.RecursiveFunction, scope: Scope, is_lazy: bool) -> Code:
    out, writer, bindings = expressions.out, expressions.writer, expr.bindings
    domains = [expressions.convert(domain, Kind.LAZY) for domain in domains_of(expressions, bindings, scope)]
    keys = domains[0] if len(domains) == 1 else writer.assembled(lazy.finish_product, [words.SEQUENCE_TAG, *domains])

    def value_at(itself: Operand, key: Operand) -> Operand:
        inner = scope.bind({expr.itself: Code(itself, Kind.LAZY)}) if isinstance(expr, s.RecursiveFunction) else scope
        for at, binding in enumerate(bindings):
            part = key if len(bindings) == 1 else writer.pure(tables.item, key, at)
            inner = bind(expressions, binding, part, inner)
        return expressions.word(expr.body, inner)

    if is_lazy:
        return Code(out.call(lazy.lazy_function, keys, writer.closure(value_at)), Kind.LAZY)
    keys = writer.pure(lazy.force, writer.pure(lazy.collection, keys))
    start = out.call(words.begin)
    with members(expressions, Listing(Code(keys))) as key:
        out.call(threads.push, value_at(0, key))
    return Code(out.call(functions.finish_function, start, keys))


def _operator(expressions: Expressions, expr: s.Expr, scope: Scope) -> Callable[..., Code]:
    closure = expressions.calls.by_name(expr, scope.names)
    assert isinstance(closure, Closure)
    return lambda *operands: expressions.calls.call(closure, [*map(Code, operands)], scope, Mode.PLAIN)


def _fold(expressions: Expressions, expr: s.Builtin, scope: Scope) -> Code:
    out, combine = expressions.out, _operator(expressions, expr.arguments[0], scope)
    result = out.cell(expressions.word(expr.arguments[1], scope))
    domain = listing(expressions, expressions.value(expr.arguments[2], scope), is_sorted=True)
    domain.doubt_order(expressions)
    with members(expressions, domain) as member:
        out.put(result, expressions.convert(combine(member, out.get(result)), Kind.VALUE))
    return Code(out.get(result))


def _select(expressions: Expressions, expr: s.Builtin, scope: Scope) -> Code:
    out, writer, keeps = expressions.out, expressions.writer, _operator(expressions, expr.arguments[1], scope)
    items = writer.pure(functions.sequence, expressions.word(expr.arguments[0], scope))
    start = out.call(words.begin)
    with writer.counting(0, writer.pure(tables.size, items), 1, "slt") as index, writer.skippable() as onward:
        item = out.call(tables.item, items, index)
        out.jump_if(expressions.convert(keeps(item), Kind.TRUTH), onward, truth=False)
        out.call(threads.push, item)
    return Code(out.call(tables.finish, start, words.SEQUENCE_TAG))
