"""The translation of quantifiers, CHOOSE, set comprehensions and function constructors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from verifier.tla import syntax as ast
from verifier.tla.interpreter import lazy, runtime
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.syntax import Binder, Binding, Expr, Level, Op
from verifier.tla.values import ModelValue, Value, function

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
    choose: Callable[[lazy.Collection], Iterable[Value]] = lazy.members,
) -> tuple[str, Scope]:
    """Start one loop over all the bindings. Returns the member and the scope of the body."""
    return _loop_over(translator, domain_of(translator, bindings, scope), bindings, scope, choose)


def _loop_over(
    translator: Translator,
    domain: Code,
    bindings: Sequence[Binding],
    scope: Scope,
    choose: Callable[[lazy.Collection], Iterable[Value]] = lazy.members,
) -> tuple[str, Scope]:
    out = translator.out
    member = out.fresh()
    out.loop(
        member, out.call(lazy.in_order if choose is lazy.members and domain.kind is Kind.SET else choose, domain.text)
    )
    return member, bind(translator, bindings, member, scope)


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
        return f"map({part}, {translator.out.call(lazy.members, domain.text)})"
    return ""


def _is_outsider(expr: ast.Quantified) -> bool:
    """Whether this is `CHOOSE x : x \\notin S`, or one of its other spellings."""
    binding, body = expr.bindings[0], expr.body
    if expr.binder is not Binder.CHOOSE or binding.domain or binding.is_tuple:
        return False
    match body:
        case ast.Builtin(op=Op.NOT_IN | Op.NE, arguments=(ast.ParameterRef() as subject, _)):
            return subject.parameter is binding.names[0]
        case ast.Builtin(op=Op.NOT, arguments=(ast.Builtin(op=Op.IN, arguments=(ast.ParameterRef() as subject, _)),)):
            return subject.parameter is binding.names[0]
    return False


def _outsider(translator: Translator, expr: ast.Quantified, scope: Scope) -> Code:
    """A model value of its own, unless the set was given it: by a step, or as an instance's constant."""
    code = translator.literal(ModelValue(f"CHOOSE@{expr.location.source.path.stem}:{expr.location.line}"))
    facts = translator.facts.of(expr)
    if facts.free or facts.level > Level.CONSTANT or not facts.is_open:
        is_outside = translator.expect(expr.body, bind(translator, expr.bindings, code.text, scope), Kind.BOOL)
        with translator.out.block(f"if not {is_outside}:"):
            translator.refuse(_UNBOUNDED)
    return code


def translate(
    translator: Translator, expr: ast.Quantified | ast.RecursiveFunction, scope: Scope, is_applied: bool
) -> Code:
    out, bindings = translator.out, expr.bindings
    if isinstance(expr, ast.Quantified) and _is_outsider(expr):
        return _outsider(translator, expr, scope)
    domain = domain_of(translator, bindings, scope)
    result = out.fresh()

    def lazily(constructor: Callable[..., object], inner: Scope, kind: Kind) -> None:
        body = _function_of_member(translator, bindings, expr.body, inner, kind)
        out.write(f"{result} = {out.call(constructor, domain.text, body)}")

    if isinstance(expr, ast.RecursiveFunction):
        lazily(lazy.LazyFunction, scope.bind({expr.itself: Code(result, Kind.LAZY)}), Kind.VALUE)
        return Code(result, Kind.LAZY)
    is_infinite = any(binding.domain and translator.facts.of(binding.domain).is_infinite for binding in bindings)
    if expr.binder is Binder.FUNCTION and (is_applied or is_infinite):
        lazily(lazy.LazyFunction, scope, Kind.VALUE)
        return Code(result, Kind.LAZY)
    if expr.binder is Binder.FILTER and domain.kind is Kind.COLLECTION:
        lazily(lazy.Filtered, scope, Kind.BOOL)
        return Code(result, Kind.COLLECTION)

    start, step, kind = _LOOPS[expr.binder]
    out.write(f"{result} = {start}")
    with out.block():
        member, inner = _loop_over(translator, domain, bindings, scope)
        out.write(step.format(result=result, member=member, body=translator.expect(expr.body, inner, kind)))
    match expr.binder:
        case Binder.CHOOSE:
            out.write(f"if {result} is None: {out.call(runtime.undefined, repr('no value satisfies this CHOOSE'))}")
            return Code(result, Kind.VALUE)
        case Binder.FILTER | Binder.MAP:
            return Code(out.store(f"frozenset({result})"), Kind.SET)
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
