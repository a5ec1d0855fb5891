"""The translation of quantifiers, CHOOSE, set comprehensions and function constructors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from verifier.tla import syntax as ast
from verifier.tla.greatest_witness import by_greatest_witness
from verifier.tla.interpreter import lazy, runtime, sets, sized_subsets
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.outsiders import Outsider, outsider_of
from verifier.tla.syntax import Binder, Binding, Expr, Op
from verifier.tla.values import Value, function
from verifier.tla.variants import may_miss_tag

if TYPE_CHECKING:
    from verifier.tla.interpreter.translator import Translator

_UNBOUNDED = "a bound name without a set to range over is not supported"


def domain_of(translator: Translator, bindings: Sequence[Binding], scope: Scope) -> Code:
    """The set that the bindings range over together: a set of tuples, if there are several."""
    out = translator.out
    domains = [
        translator.as_set(binding.domain, scope)
        if binding.domain
        else Code(translator.refuse(_UNBOUNDED).text, Kind.SET)
        for binding in bindings
    ]
    if len(domains) == 1:
        return domains[0]
    return Code(out.store(out.call(lazy.Product, "None", *(code.text for code in domains))), Kind.COLLECTION)


def in_turn(expr: ast.Quantified) -> tuple[Binding, ...]:
    """A quantifier's bindings, the outermost first. In TLC the one that is written first changes fastest."""
    return expr.bindings[::-1]


def bind(translator: Translator, bindings: Sequence[Binding], member: str, scope: Scope) -> Scope:
    """The scope in which the bindings' names stand for the parts of a member of their domain."""
    out = translator.out

    def unpack(text: str, count: int) -> list[str]:
        names = [out.fresh() for _ in range(count)]
        out.write(f"{', '.join(names)}, = {text}")
        return names

    parts = unpack(member, len(bindings)) if len(bindings) > 1 else [member]
    for binding, part in zip(bindings, parts, strict=True):
        count = len(binding.names)
        texts = unpack(out.call(runtime.components, part, str(count)), count) if binding.is_tuple else [part]
        scope = scope.bind({name: Code(text, Kind.VALUE) for name, text in zip(binding.names, texts, strict=True)})
    return scope


def loop(
    translator: Translator,
    bindings: Sequence[Binding],
    scope: Scope,
    choose: Callable[[lazy.Collection], Iterable[Value]] | None = None,
) -> tuple[str, Scope]:
    """Start one loop over all the bindings, by default in TLC's order. Returns the member and the scope of the body."""
    return _loop_over(translator, domain_of(translator, bindings, scope), bindings, scope, choose)


def _loop_over(
    translator: Translator,
    domain: Code,
    bindings: Sequence[Binding],
    scope: Scope,
    choose: Callable[[lazy.Collection], Iterable[Value]] | None,
) -> tuple[str, Scope]:
    out = translator.out
    member = out.fresh()
    out.loop(member, out.call(choose, domain.text) if choose else in_order(translator, domain))
    return member, bind(translator, bindings, member, scope)


def in_order(translator: Translator, domain: Code) -> str:
    out, order = translator.out, translator.order
    if domain.kind is Kind.SET:
        return out.call(order.members, domain.text)
    return out.call(lazy.members, domain.text, out.refer(order))


def _function_of_member(
    translator: Translator, bindings: Sequence[Binding], body: Expr, scope: Scope, kind: Kind
) -> str:
    member = translator.out.fresh()
    with translator.out.function(member) as name:
        translator.out.write(f"return {translator.expect(body, bind(translator, bindings, member, scope), kind)}")
    return name


def lazy_parts(translator: Translator, expr: Expr, scope: Scope) -> str:
    """For the operand of UNION: its members as lazy sets, if it is written so that they can be."""
    if isinstance(expr, ast.Builtin) and expr.op is Op.SET:
        return f"[{', '.join(translator.expect(part, scope, Kind.COLLECTION) for part in expr.arguments)}]"
    if isinstance(expr, ast.Quantified) and expr.binder is Binder.MAP:
        domain = domain_of(translator, expr.bindings, scope)
        part = _function_of_member(translator, expr.bindings, expr.body, scope, Kind.COLLECTION)
        return f"map({part}, {in_order(translator, domain)})"
    return ""


def _outsider(translator: Translator, outsider: Outsider, scope: Scope) -> Code:
    listed = [translator.expect(part, scope, Kind.SET) for part in outsider.listed]
    out = translator.out
    out.write(out.call(translator.warnings.outsider, out.refer(out.location)))
    return Code(out.store(out.call(outsider.value, *listed)), Kind.VALUE)


def translate(
    translator: Translator, expr: ast.Quantified | ast.RecursiveFunction, scope: Scope, is_applied: bool
) -> Code:
    out, bindings, compare = translator.out, expr.bindings, translator.comparer(scope)
    if isinstance(expr, ast.Quantified) and (outsider := outsider_of(expr)):
        return _outsider(translator, outsider, scope)
    if isinstance(expr, ast.Quantified) and (restated := by_greatest_witness(expr)):
        return translator.translate(restated, scope)
    if isinstance(expr, ast.Quantified) and expr.binder in (Binder.FORALL, Binder.EXISTS):
        bindings = in_turn(expr)
    domain = domain_of(translator, bindings, scope)
    result = out.fresh()

    def lazily(constructor: Callable[..., object], inner: Scope, kind: Kind) -> None:
        body = _function_of_member(translator, bindings, expr.body, inner, kind)
        out.write(f"{result} = {out.call(constructor, out.refer(compare), domain.text, body)}")

    if isinstance(expr, ast.RecursiveFunction):
        lazily(lazy.LazyFunction, scope.bind({expr.itself: Code(result, Kind.LAZY)}), Kind.VALUE)
        return Code(result, Kind.LAZY)
    is_infinite = any(binding.domain and translator.facts.of(binding.domain).is_infinite for binding in bindings)
    if expr.binder is Binder.FUNCTION and (is_applied or is_infinite):
        lazily(lazy.LazyFunction, scope, Kind.VALUE)
        return Code(result, Kind.LAZY)
    if expr.binder is Binder.FILTER and domain.kind is Kind.COLLECTION:
        domain = sized_subsets.narrowed(translator, expr, domain, scope)
        lazily(sets.filtered, scope, Kind.BOOL)
        return Code(result, Kind.COLLECTION)
    if expr.binder is Binder.EXISTS and may_miss_tag(expr.body):
        test = _function_of_member(translator, bindings, expr.body, scope, Kind.BOOL)
        return Code(out.store(out.call(runtime.some_defined, in_order(translator, domain), test)), Kind.BOOL)

    start, step, kind = _LOOPS[expr.binder]
    out.write(f"{result} = {start}")
    with out.block():
        choose = partial(lazy.sorted_members, compare) if expr.binder is Binder.CHOOSE else None
        member, inner = _loop_over(translator, domain, bindings, scope, choose)
        out.write(step.format(result=result, member=member, body=translator.expect(expr.body, inner, kind)))
    match expr.binder:
        case Binder.CHOOSE:
            out.write(f"if {result} is None: {out.call(runtime.undefined, repr('no value satisfies this CHOOSE'))}")
            return Code(result, Kind.VALUE)
        case Binder.FILTER:
            return Code(out.store(f"frozenset({result})"), Kind.SET)
        case Binder.MAP:
            return Code(out.store(out.call(compare.sortable, f"frozenset({result})")), Kind.SET)
        case Binder.FUNCTION:
            return Code(out.store(out.call(function, result)), Kind.VALUE)
    return Code(result, Kind.BOOL)


# The result before the loop, the loop's last statement, and the kind of the body.
_LOOPS = {
    Binder.FORALL: ("True", "if not {body}: {result} = False; break", Kind.BOOL),
    Binder.EXISTS: ("False", "if {body}: {result} = True; break", Kind.BOOL),
    Binder.CHOOSE: ("None", "if {body}: {result} = {member}; break", Kind.BOOL),
    Binder.FILTER: ("[]", "if {body}: {result}.append({member})", Kind.BOOL),
    Binder.MAP: ("[]", "{result}.append({body})", Kind.VALUE),
    Binder.FUNCTION: ("{}", "{result}[{member}] = {body}", Kind.VALUE),
}
