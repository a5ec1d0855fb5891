"""Apalache's `Guess` and `Gen`, whose values are arbitrary. Each use becomes a name that a quantifier binds.

The quantifier is `\\E` in a behaviour, which may then take any value, and `\\A` in a property, which must then be true
of all. That is sound because it passes only conjunctions, disjunctions and the like on its way in, and stops around the
first formula that uses the value. A `Guess` that no quantifier can reach, as in a fold, stays the CHOOSE of its text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from verifier.core.errors import Unsupported
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.frontend.annotations import Form, Type
from verifier.tla.frontend.generators import Generators
from verifier.tla.rewriting import Builder
from verifier.tla.substitution import revealed, settled, substituted, with_body, with_domains, with_parts
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import Closedness, reachable
from verifier.tla.values import FALSE, Value

if TYPE_CHECKING:
    from verifier.tla.frontend.root import Root

Frame = s.Binding | tuple[s.Definition, ...]  # a name to quantify over, or the definitions of a LET

_MONOTONE = (Op.AND, Op.OR, Op.ALWAYS, Op.EVENTUALLY)
_NEVER_EMPTY = (Op.NAT, Op.INT, Op.POWERSET, Op.SEQ)
_NEEDS_TYPE = "Gen needs a type: assign it to a variable or constant, or name it, with a comment `@type: ...;` before"


def _calls(expr: Expr, *names: str) -> bool:
    return called(expr) in names


def uses_of(expr: Expr, *names: str) -> list[Expr]:
    return [each for each in reachable(expr) if _calls(each, *names)]


def is_arbitrary(expr: Expr) -> bool:
    return bool(uses_of(expr, "Guess", "Gen"))


class Guesses:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._restrictions: dict[str, None] = {}
        self._is_reported = False
        self.are_possible = "Apalache" in root.modules.scopes

    def restrictions(self, properties: Iterable[Expr]) -> list[str]:
        """What the verdicts rest on, once the properties have been read. A later formula may not add to it."""
        if self.are_possible:
            for formula in (*properties, *(each.definition.body for each in self._root.module.assumptions)):
                self._leave(formula)
        self._is_reported = True
        return list(self._restrictions)

    def _restrict(self, text: str, at: Location) -> None:
        if self._is_reported and text not in self._restrictions:
            how = "list the property in a configuration, or ask `check` or `bmc` for it, so that the report names that"
            raise Unsupported(f"the verdict would be restricted ({text}); {how}", at)
        self._restrictions[text] = None

    def in_behaviour(self, formula: Expr) -> Expr:
        return self._whole(formula, Binder.EXISTS)

    def in_property(self, formula: Expr) -> Expr:
        return self._whole(formula, Binder.FORALL)

    def _whole(self, formula: Expr, binder: Binder) -> Expr:
        if not self.are_possible or not is_arbitrary(formula):
            return formula
        formula = settled(self.formula(formula, binder), self._root.levels)
        for use in uses_of(formula, "Gen"):
            raise Unsupported("Gen is not supported inside a fold, a recursion or a LAMBDA", use.location)
        self._leave(formula)
        return formula

    def _leave(self, formula: Expr) -> None:
        """Names the restriction that each Guess in the formula is a CHOOSE."""
        for at in sorted((use.location for use in uses_of(formula, "Guess")), key=str):
            self._restrict(f"Guess at {at} takes the member that CHOOSE would", at)

    def formula(self, expr: Expr, binder: Binder) -> Expr:
        if not is_arbitrary(expr):
            return expr
        inner, lifting = partial(self.formula, binder=binder), _Lifting(self)
        match expr:
            case s.Labelled():
                return with_parts(expr, inner)
            case s.Builtin() if expr.op in _MONOTONE:
                return with_parts(expr, inner)
            case s.Builtin(op=Op.IF | Op.IMPLIES | Op.LEADS_TO) if expr.arguments[0].level < Level.TEMPORAL:
                test, *arms = expr.arguments
                test = test if expr.op is Op.LEADS_TO else lifting.value(test)
                expr = replace(expr, arguments=(test, *map(inner, arms)))
            case s.Case():
                arms_ = tuple((lifting.value(test), inner(arm)) for test, arm in expr.arms)
                expr = replace(expr, arms=arms_, other=expr.other and inner(expr.other))
            case s.Quantified(binder=Binder.EXISTS | Binder.FORALL):
                expr = replace(expr, bindings=with_domains(expr.bindings, lifting.value), body=inner(expr.body))
            case s.Subscripted():
                return replace(expr, action=inner(expr.action))
            case s.Fair():
                return with_parts(expr, partial(self.formula, binder=Binder.EXISTS))
            case s.Let():
                expr = inner(lifting.body_of(expr))
            case s.Call() if not (_calls(expr, "Guess", "Gen") or expr.definition.is_recursive):
                if any(map(is_arbitrary, expr.arguments)) and any(map(_is_step, expr.arguments)):
                    return inner(_inlined(expr, expr.arguments))
                call = replace(expr, arguments=tuple(map(lifting.value, expr.arguments)))
                expr = with_body(call, inner(expr.definition.body))
            case _:
                expr = lifting.value(expr)
        return lifting.around(expr, binder)

    def generated(self, call: s.Call, wanted: Type | None, frames: list[Frame]) -> Expr:
        if wanted is None:
            raise Unsupported(_NEEDS_TYPE, call.location)
        generators, seed = Generators(call, self._mentioned), s.Parameter("generated")
        generator = generators.of(wanted)
        frames.append(s.Binding((seed,), False, generator.seeds))
        if generators.bounds:
            self._restrict(f"{call.text} at {call.location}: {', '.join(generators.bounds)}", call.location)
        return generator.value(Builder(call.location).name(seed))

    def type_of(self, expr: Expr) -> Type | None:
        """The type that a comment gives to the variable, constant or definition which `expr` names."""
        match expr:
            case s.Builtin(op=Op.PRIME):
                return self.type_of(expr.arguments[0])
            case s.VariableRef():
                return self._root.annotations.type_at(expr.variable.location)
            case s.Mapped():
                return self.type_of(expr.value) or self._root.annotations.type_at(expr.variable.location)
            case s.Call():
                return self.declared(expr.definition) or (None if expr.arguments else self.type_of(revealed(expr)))
        return None

    def declared(self, definition: s.Definition) -> Type | None:
        return self._root.annotations.type_at(definition.location)

    @cached_property
    def _mentioned(self) -> set[Value]:
        bodies = (each.definition.body for each in self._root.modules.operators)
        literals = (each for body in bodies for each in reachable(body) if isinstance(each, s.Literal))
        return {atom for each in literals for atom in _atoms(each.value)}


class _Lifting:
    """Takes the arbitrary values out of one formula, and gathers what has to go around it."""

    def __init__(self, guesses: Guesses) -> None:
        self._guesses = guesses
        self.frames: list[Frame] = []

    def around(self, expr: Expr, binder: Binder) -> Expr:
        for frame in reversed(self.frames):
            if not isinstance(frame, s.Binding):
                expr = s.Let(expr.location, expr.level, frame, expr)
            elif binder is Binder.EXISTS and frame.domain and (target := _given(expr, frame.names[0])):
                expr = Builder(expr.location).op(Op.IN, target, frame.domain)
            else:
                expr = s.Quantified(expr.location, expr.level, binder, (frame,), expr)
        return expr

    def body_of(self, let: s.Let, guards: Sequence[Expr] = ()) -> Expr:
        """A name that a LET gives to an arbitrary value stands for one value throughout."""
        copy = substituted(let, {})
        assert isinstance(copy, s.Let)
        if any(each.is_recursive for each in copy.definitions):
            self.frames.append(copy.definitions)
            return copy.body
        for each in copy.definitions:
            if not each.parameters and is_arbitrary(each.body) and not _is_step(each.body):
                each.body = self.value(each.body, self._guesses.declared(each), guards)
            self.frames.append((each,))
        return copy.body

    def value(self, expr: Expr, wanted: Type | None = None, guards: Sequence[Expr] = ()) -> Expr:
        """`wanted` is its type, if that is known. It is evaluated only where all of the `guards` are true."""
        if expr.level is Level.TEMPORAL or not is_arbitrary(expr):
            return expr
        build, plain = Builder(expr.location), partial(self.value, guards=guards)
        match expr:
            case s.Call() if _calls(expr, "Gen"):
                return self._guesses.generated(expr, wanted, self.frames)
            case s.Call() if _calls(expr, "Guess"):
                return self._guess(build, plain(expr.arguments[0]), guards)
            case s.Call():
                arguments = tuple(map(plain, expr.arguments))
                if expr.definition.is_recursive or not is_arbitrary(expr.definition.body):
                    return replace(expr, arguments=arguments)
                return plain(_inlined(expr, arguments), wanted or self._guesses.declared(expr.definition))
            case s.Let():
                return plain(self.body_of(expr, guards), wanted)
            case s.Builtin():
                return replace(expr, arguments=tuple(self._operands(expr, wanted, guards)))
            case s.Case():
                rest = expr.other or replace(expr, arms=((build.literal(FALSE), build.literal(FALSE)),))
                for test, arm in reversed(expr.arms):
                    rest = build.op(Op.IF, test, arm, rest)
                return plain(rest, wanted)
            case s.Record():
                types = dict(zip(wanted.names, wanted.parts, strict=False)) if wanted and not expr.is_set else {}
                return replace(expr, fields=tuple((name, plain(item, types.get(name))) for name, item in expr.fields))
            case s.Except():
                old = function = plain(expr.function, wanted)
                for key in (path := tuple(map(plain, expr.path))):
                    old, wanted = build.op(Op.APPLY, old, key), _item_type(wanted, key)
                value = plain(substituted(expr.value, {expr.old: old}), wanted)
                return replace(expr, function=function, path=path, value=value)
            case s.Quantified():
                return self._under(replace(expr, bindings=with_domains(expr.bindings, plain)), wanted, guards)
            case s.Enabled():
                return replace(expr, action=self._guesses.formula(expr.action, Binder.EXISTS))
            case s.Labelled():
                return replace(expr, body=plain(expr.body, wanted))
        return expr

    def _operands(self, expr: s.Builtin, wanted: Type | None, guards: Sequence[Expr]) -> Iterator[Expr]:
        build, op, operands = Builder(expr.location), expr.op, expr.arguments
        if op in (Op.PRIME, Op.UNCHANGED):  # outside, the sets would be those of the wrong state
            yield from operands
        elif op is Op.IF:
            yield (test := self.value(operands[0], None, guards))
            yield self.value(operands[1], wanted, [*guards, test])
            yield self.value(operands[2], wanted, [*guards, build.op(Op.NOT, test)])
        elif op in (Op.AND, Op.OR, Op.IMPLIES):
            for operand in operands:
                yield (test := self.value(operand, None, guards))
                guards = [*guards, build.op(Op.NOT, test) if op is Op.OR else test]
        else:
            for place, operand in enumerate(operands):
                is_generated = bool(uses_of(operand, "Gen"))
                yield self.value(operand, self._operand_type(expr, place, wanted) if is_generated else None, guards)

    def _operand_type(self, expr: s.Builtin, place: int, wanted: Type | None) -> Type | None:
        if expr.op in (Op.EQ, Op.SUBSET_EQ, Op.IN) and place == 1:
            target = self._guesses.type_of(expr.arguments[0])
            return Type(Form.SET, (target,)) if target and expr.op is Op.IN else target
        if expr.op in (Op.SET, Op.TUPLE) or (expr.op is Op.APPEND and place == 1):
            return _item_type(wanted, Builder(expr.location).literal(place + 1))
        if expr.op in (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.LT, Op.LE, Op.GT, Op.GE):
            return Type(Form.INT)
        return wanted if expr.op in (Op.CUP, Op.CAP, Op.MINUS, Op.CONCAT, Op.APPEND, Op.MERGE) else None

    def _guess(self, build: Builder, members: Expr, guards: Sequence[Expr]) -> Expr:
        """Where the set is empty or is not reached, the name takes one idle value. Using that is an error."""
        name, shown, idle = s.Parameter("guess"), revealed(members), build.literal(frozenset({FALSE}))
        domain, value = members, build.name(name)
        if not (
            isinstance(shown, s.Builtin) and (shown.op in _NEVER_EMPTY or (shown.op is Op.SET and shown.arguments))
        ):
            is_range = isinstance(shown, s.Builtin) and shown.op is Op.RANGE
            ends = shown.arguments if isinstance(shown, s.Builtin) and is_range else (members, build.op(Op.SET))
            is_empty = build.op(Op.GT if is_range else Op.EQ, *ends)
            domain = build.op(Op.IF, is_empty, idle, members)
            value = build.op(
                Op.IF,
                is_empty,
                build.bind(Binder.CHOOSE, [s.Binding((s.Parameter("member"),), False, members)], build.literal(FALSE)),
                value,
            )
        if guards and not _is_plain(members):
            domain = build.op(Op.IF, build.op(Op.AND, *guards), domain, idle)
        self.frames.append(s.Binding((name,), False, domain))
        return value

    def _under(self, expr: s.Quantified, wanted: Type | None, guards: Sequence[Expr]) -> Expr:
        """Each evaluation of the body has values of its own, so what is chosen is a function of the bound name."""
        [binding, *others], build, inner = expr.bindings, Builder(expr.location), _Lifting(self._guesses)
        if others or binding.is_tuple or not binding.domain:
            return expr
        key = build.name(binding.names[0])
        body = inner.value(expr.body, _item_type(wanted, key) if expr.binder in (Binder.FUNCTION, Binder.MAP) else None)
        chosen = {each.names[0]: each.domain for each in inner.frames if isinstance(each, s.Binding) and each.domain}
        local, free_in = {*chosen, *binding.names}, Closedness().free_in
        if len(chosen) < len(inner.frames) or any(free_in(domain) & local for domain in chosen.values()):
            return expr
        items = {}
        for name, domain in chosen.items():
            table, tables = s.Parameter(name.name), build.op(Op.FUNCTION_SET, binding.domain, domain)
            if guards and not _is_plain(tables):
                tables = build.op(Op.IF, build.op(Op.AND, *guards), tables, build.literal(frozenset({FALSE})))
            self.frames.append(s.Binding((table,), False, tables))
            items[name] = build.op(Op.APPLY, build.name(table), key)
        return replace(expr, body=substituted(body, items))


def _inlined(call: s.Call, arguments: Sequence[Expr]) -> Expr:
    return substituted(call.definition.body, dict(zip(call.definition.parameters, arguments, strict=True)))


def _is_step(expr: Expr) -> bool:
    """Whether it is an action, rather than a value that reads the next state."""
    shown = revealed(expr)
    is_formula = isinstance(shown, s.Builtin) and shown.op in (Op.AND, Op.OR, Op.EQ, Op.IN)
    return expr.level is Level.ACTION and (is_formula or isinstance(shown, s.Quantified | s.Lambda))


def _is_plain(members: Expr) -> bool:
    """Whether it is the same set wherever it is evaluated, so that it needs no guard."""
    return not any(isinstance(each, s.VariableRef | s.ParameterRef) for each in reachable(members))


def _given(expr: Expr, name: s.Parameter) -> Expr | None:
    """The `x` of `x = name`."""
    match expr:
        case s.Builtin(op=Op.EQ, arguments=(target, s.ParameterRef(parameter=value))) if value is name:
            return None if name in Closedness().free_in(target) else target
    return None


def _item_type(whole: Type | None, key: Expr) -> Type | None:
    if whole is None or whole.form in (Form.SET, Form.SEQ, Form.FUNCTION):
        return whole and whole.parts[-1]
    keys: Sequence[Value] = whole.names or range(1, len(whole.parts) + 1)
    return dict(zip(keys, whole.parts, strict=False)).get(key.value) if isinstance(key, s.Literal) else None


def _atoms(value: Value) -> Iterator[Value]:
    if isinstance(value, frozenset | tuple):
        for each in value:
            yield from _atoms(each)
    else:
        yield value
