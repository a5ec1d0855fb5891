"""Takes each `Guess` and `Gen` out of one formula, as a name that a quantifier around the formula binds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from verifier.tla import syntax as s
from verifier.tla.built_in import called
from verifier.tla.frontend.annotations import Form, Type
from verifier.tla.frontend.sinking import is_plain, needs_guard, sunk, with_named_guesses
from verifier.tla.rewriting import Builder
from verifier.tla.substitution import inlined, revealed, settled, substituted, with_domains
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import Closedness, reachable, spans_step
from verifier.tla.values import FALSE, TRUE, Value

if TYPE_CHECKING:
    from verifier.tla.frontend.guesses import Guesses

Frame = s.Binding | tuple[s.Definition, ...]  # a name to quantify over, or the definitions of a LET

_NEVER_EMPTY = (Op.NAT, Op.INT, Op.POWERSET, Op.SEQ)
_IDLE = frozenset({FALSE})  # the set of a guess that must not be used
_TOO_EARLY = "the set of this Guess reads a variable that gets its value after the name's first mention"


def uses_of(expr: Expr, *names: str) -> list[Expr]:
    return [each for each in reachable(expr) if called(each) in names]


def is_arbitrary(expr: Expr) -> bool:
    return bool(uses_of(expr, "Guess", "Gen"))


class Lifting:
    """Takes the arbitrary values out of one formula, and gathers what has to go around it."""

    def __init__(self, guesses: Guesses) -> None:
        self._guesses = guesses
        self.frames: list[Frame] = []
        self._flags: dict[Frame, s.Binding] = {}  # for a guess whose set may be undefined, the name that says if it is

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
        copy = self._substituted(let, {})
        assert isinstance(copy, s.Let)
        if any(each.is_recursive for each in copy.definitions):
            self.frames.append(copy.definitions)
            return copy.body
        for each in copy.definitions:
            is_value = not each.parameters and is_arbitrary(each.body) and not is_step(each.body)
            if is_value and (_is_constant(each.body) or not self._is_primed(each, copy.body)):
                each.body = self._named(each.body, self._guesses.declared(each), guards)
            self.frames.append((each,))
        return copy.body

    def _named(self, expr: Expr, wanted: Type | None, guards: Sequence[Expr]) -> Expr:
        """A name may never be used, so a set of its guesses that is undefined fails at a use, not at the quantifier.

        Soundness: one bound flag makes the guess idle and the use fail, so an idle guess is never a value.
        """
        build, first, value = Builder(expr.location), len(self.frames), self.value(expr, wanted, guards)
        if not needs_guard(expr):
            return value
        frames, self.frames[first:] = self.frames[first:], []
        arms: list[tuple[Expr, Expr]] = []
        for frame in frames:
            is_settled = frame in self._flags or frame in self._flags.values()
            if isinstance(frame, s.Binding) and frame.domain and not (is_settled or is_plain(frame.domain)):
                flag, members = s.Parameter("defined"), frame.domain
                test = s.Binding((flag,), False, build.op(Op.SET, build.op(Op.IS_DEFINED, members)))
                frame = replace(frame, domain=build.op(Op.IF, build.name(flag), members, build.literal(_IDLE)))
                self._flags[frame] = test
                self.frames.append(test)
                too_early = build.op(Op.ASSERT, build.literal(FALSE), build.literal(_TOO_EARLY))
                arms.append((build.name(flag), _choice(build, members, too_early)))
            self.frames.append(frame)
        for is_defined, failure in reversed(arms):
            value = build.op(Op.IF, is_defined, value, failure)
        return value

    def arguments_of(self, call: s.Call, guards: Sequence[Expr] = ()) -> tuple[Expr, ...]:
        """An argument that will be primed keeps its guesses. Outside, their sets would be those of the wrong state.

        An action keeps them too, since it may end up under an ENABLED, which has to try them all.
        """

        def lifted(name: s.Parameter, argument: Expr) -> Expr:
            is_primed = self._guesses.levels.is_primed(name) and not _is_constant(argument)
            is_action = is_step(argument) and not call.definition.is_recursive
            return argument if is_primed or is_action else self._named(argument, None, guards)

        return tuple(map(lifted, call.definition.parameters, call.arguments))

    def _substituted(self, expr: Expr, arguments: Mapping[s.Parameter, Expr]) -> Expr:
        """The copy needs levels of its own at once, since they say which of its guesses can be taken out."""
        return settled(substituted(expr, arguments), self._guesses.levels)

    def _is_primed(self, definition: s.Definition, body: Expr) -> bool:
        primed: list[Expr] = []
        for part in reachable(body):
            if isinstance(part, s.Builtin) and part.op in (Op.PRIME, Op.UNCHANGED):
                primed += part.arguments
            elif isinstance(part, s.Composed):  # it starts from the middle state
                primed.append(part.second)
            elif isinstance(part, s.Subscripted):
                primed.append(part.subscript)
            elif isinstance(part, s.Call) and _may_shift(part):
                primed += part.arguments
            elif isinstance(part, s.Call):
                passed = zip(part.definition.parameters, part.arguments, strict=True)
                primed += (argument for name, argument in passed if self._guesses.levels.is_primed(name))
        return any(isinstance(x, s.Call) and x.definition is definition for each in primed for x in reachable(each))

    def value(self, expr: Expr, wanted: Type | None = None, guards: Sequence[Expr] = ()) -> Expr:
        """`wanted` is its type, if that is known. It is evaluated only where all of the `guards` are true."""
        if expr.level is Level.TEMPORAL or not is_arbitrary(expr):
            return expr
        build, plain = Builder(expr.location), partial(self.value, guards=guards)
        match expr:
            case s.Call() if called(expr) == "Gen":
                return self._guesses.generated(expr, wanted, self.frames)
            case s.Call() if called(expr) == "Guess":
                return self._guess(build, plain(expr.arguments[0]), guards)
            case s.Call() if named := with_named_guesses(expr, self._guesses.levels):
                return plain(named, wanted)
            case s.Call():
                arguments = self.arguments_of(expr, guards)
                kept = (each for each in arguments if is_step(each) and not isinstance(each, s.Lambda))
                if expr.definition.is_recursive or not any(map(is_arbitrary, [expr.definition.body, *kept])):
                    return replace(expr, arguments=arguments)
                return plain(
                    inlined(expr, arguments, self._guesses.levels), wanted or self._guesses.declared(expr.definition)
                )
            case s.Let():
                moved = sunk(expr, None, self._guesses.levels)
                return plain(self.body_of(moved, guards) if isinstance(moved, s.Let) else moved, wanted)
            case s.Builtin(op=Op.OR) if any(map(needs_guard, expr.arguments[1:])):
                # An action would go on past a true disjunct, to one whose guesses are then idle.
                *firsts, rest = self._operands(expr, wanted, guards)
                for first in reversed(firsts):
                    rest = build.op(Op.IF, first, build.literal(TRUE), rest)
                return rest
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
                    guards = [*guards, build.op(Op.IN, key, build.op(Op.DOMAIN, old))]
                    old, wanted = build.op(Op.APPLY, old, key), _item_type(wanted, key)
                value = self.value(self._substituted(expr.value, {expr.old: old}), wanted, guards)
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
        name, shown, idle = s.Parameter("guess"), revealed(members), build.literal(_IDLE)
        domain, value = members, build.name(name)
        if not (
            isinstance(shown, s.Builtin) and (shown.op in _NEVER_EMPTY or (shown.op is Op.SET and shown.arguments))
        ):
            is_range = isinstance(shown, s.Builtin) and shown.op is Op.RANGE
            ends = shown.arguments if isinstance(shown, s.Builtin) and is_range else (members, build.op(Op.SET))
            is_empty = build.op(Op.GT if is_range else Op.EQ, *ends)
            domain = build.op(Op.IF, is_empty, idle, members)
            value = build.op(Op.IF, is_empty, _choice(build, members, build.literal(FALSE)), value)
        if guards and not is_plain(members):
            domain = build.op(Op.IF, build.op(Op.AND, *guards), domain, idle)
        self.frames.append(s.Binding((name,), False, domain))
        return value

    def _under(self, expr: s.Quantified, wanted: Type | None, guards: Sequence[Expr]) -> Expr:
        """Each evaluation of the body has values of its own, so what is chosen is a function of the bound name."""
        [binding, *others], build, inner = expr.bindings, Builder(expr.location), Lifting(self._guesses)
        if others or binding.is_tuple or not binding.domain:
            return expr
        key = build.name(binding.names[0])
        body = inner.value(expr.body, _item_type(wanted, key) if expr.binder in (Binder.FUNCTION, Binder.MAP) else None)
        flags = list(inner._flags.values())  # each is of a set that must not depend on the bound name
        frames = [each for each in inner.frames if each not in flags]
        chosen = {each.names[0]: each.domain for each in frames if isinstance(each, s.Binding) and each.domain}
        local, free_in = {*chosen, *binding.names}, Closedness().free_in
        if len(chosen) < len(frames) or any(free_in(domain) & local for domain in chosen.values()):
            return expr
        self.frames += flags
        items = {}
        for name, domain in chosen.items():
            table, tables = s.Parameter(name.name), build.op(Op.FUNCTION_SET, binding.domain, domain)
            if not is_plain(domain):  # the body of a binder over no members is not evaluated
                is_idle = build.op(Op.EQ, binding.domain, build.op(Op.SET))
                tables = build.op(Op.IF, is_idle, build.literal(_IDLE), tables)
            if guards and not is_plain(tables):
                tables = build.op(Op.IF, build.op(Op.AND, *guards), tables, build.literal(_IDLE))
            self.frames.append(s.Binding((table,), False, tables))
            items[name] = build.op(Op.APPLY, build.name(table), key)
        return replace(expr, body=substituted(body, items))


def _choice(build: Builder, members: Expr, test: Expr) -> Expr:
    return build.bind(Binder.CHOOSE, [s.Binding((s.Parameter("member"),), False, members)], test)


def is_step(expr: Expr) -> bool:
    """Whether it is an action, rather than a value that reads the next state."""
    return expr.level is Level.ACTION and (isinstance(expr, s.Lambda) or _is_formula(expr))


def _is_formula(expr: Expr) -> bool:
    """Whether it has a form that can give variables their values."""
    match expr:
        case s.Builtin(op=Op.IF):
            return any(map(_is_formula, expr.arguments[1:]))
        case s.Builtin():
            return expr.op in (Op.AND, Op.OR, Op.IMPLIES, Op.EQ, Op.IN, Op.SUBSET_EQ, Op.UNCHANGED)
        case s.Case():
            return any(_is_formula(arm) for _, arm in expr.arms)
        case s.Call():
            return not expr.definition.is_recursive and _is_formula(expr.definition.body)
        case s.Let() | s.Labelled() | s.Quantified(binder=Binder.FUNCTION):
            return _is_formula(expr.body)
        case s.Quantified():
            return expr.binder in (Binder.EXISTS, Binder.FORALL)
    return isinstance(expr, s.Subscripted | s.Composed)


def _may_shift(call: s.Call) -> bool:
    """Whether an argument may be read in a later state, by `\\cdot`, a subscript or an operator passed with it."""
    operators = (part for each in call.arguments if isinstance(each, s.Lambda) for part in reachable(each))
    is_within = any(isinstance(each, s.Composed | s.Subscripted) for each in reachable(call.definition.body))
    return is_within or any(map(spans_step, operators))


def _is_constant(expr: Expr) -> bool:
    return expr.level is Level.CONSTANT and Closedness().is_closed(expr)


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
