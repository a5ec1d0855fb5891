"""Variables whose values are functions on `Int` or `Nat`, which no evaluator can store.

If such a variable starts as `[k \\in Int |-> e]` and changes only by EXCEPT, it differs from that *base* at finitely
many keys, and the function on just those keys is stored. Equal values then have equal differences, so this is exact.
"""

from __future__ import annotations

from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.copying import Copier, with_formulas
from verifier.tla.excerpts import conjuncts
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.substitution import revealed, substituted
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import Closedness, parts

_ASSIGNING = (Op.EQ, Op.IN)


def by_differences(specification: Specification) -> Specification:
    """The same specification, unless it has such variables. Raises Unsupported if they are assigned in another way."""
    if not specification.initial or not specification.next:
        return specification
    for part in conjuncts(specification.initial):
        match part.expr:
            case s.Builtin(op=Op.EQ, arguments=(target, value)) if (variable := _variable(target)) and (
                base := _base(value)
            ):
                specification = _Differences(specification, variable, base).specification()
    return specification


def _variable(expr: Expr) -> s.Variable | None:
    while isinstance(expr := revealed(expr), s.Mapped) or (isinstance(expr, s.Builtin) and expr.op is Op.PRIME):
        expr = expr.value if isinstance(expr, s.Mapped) else expr.arguments[0]
    return expr.variable if isinstance(expr, s.VariableRef) else None


def _base(expr: Expr) -> s.Quantified | None:
    while isinstance(expr := _as_written(expr), s.Except):
        expr = expr.function
    match expr:
        case s.Quantified(binder=Binder.FUNCTION, bindings=(binding,), level=Level.CONSTANT) if _integers(
            binding.domain
        ):
            return expr if Closedness().is_closed(expr) else None
    return None


def _as_written(expr: Expr) -> Expr:
    """What a name stands for. The front end restates an EXCEPT of an endless function key by key; this undoes that."""
    match expr := revealed(expr):
        case s.Let(definitions=(updated,), body=s.Quantified(body=s.Builtin(op=Op.IF, arguments=(test, new, _)))):
            is_whole = isinstance(new, s.Builtin) and new.op is Op.APPLY
            clause = parts(new)[0] if is_whole else new
            if isinstance(clause, s.Except) and clause.location == expr.location:
                return replace(clause, function=updated.body, path=(parts(test)[1], *(() if is_whole else clause.path)))
    return expr


def _integers(domain: Expr | None) -> Op | None:
    shown = domain and revealed(domain)
    return shown.op if isinstance(shown, s.Builtin) and shown.op in (Op.NAT, Op.INT) else None


class _Differences:
    def __init__(self, specification: Specification, variable: s.Variable, base: s.Quantified) -> None:
        self._original, self._variable, self._base = specification, variable, base
        self._copy = Copier(specification.levels, self._is_variable, self._finish)
        self._unstored: set[Expr] = set()  # what would assign the variable, if it stood in a behaviour

    def specification(self) -> Specification:
        original, copy = self._original, self._copy
        assert original.initial and original.next
        for behaviour in (original.initial, original.next):  # first, since other formulas assign nothing
            copy(behaviour)
        for each in sorted(self._unstored, key=lambda each: str(each.location)):
            message = f"`{self._variable.name}` is a function on an infinite set, so only EXCEPT can change it"
            raise Unsupported(message, each.location)
        note = f"{self._variable.name} is shown only where it differs from {self._base.text}"
        return replace(with_formulas(original, copy), notes=(*original.notes, note))

    def _is_variable(self, expr: Expr) -> bool:
        return isinstance(expr, s.VariableRef) and expr.variable is self._variable

    def _finish(self, copy: Expr, original: Expr) -> Expr:
        build = Builder(original.location)
        match original:
            case s.VariableRef():
                return self._whole(original)
            case s.Builtin(op=Op.UNCHANGED):
                return build.op(Op.UNCHANGED, self._as_stored(original.arguments[0]))
            case s.Subscripted() if isinstance(copy, s.Subscripted):
                return replace(copy, subscript=self._as_stored(original.subscript))
            case s.Builtin(op=Op.EQ | Op.NE, arguments=(left, right)) if (one := self._stored(left)) and (
                other := self._stored(right)
            ):
                return build.op(original.op, one, other)
            case s.Builtin(op=Op.IN, arguments=(left, right), level=Level.STATE) if (stored := self._stored(left)) and (
                test := self._within(stored, revealed(right))
            ):
                return test
        operands = original.arguments if isinstance(original, s.Builtin | s.Call) else ()
        may_assign = original.op in _ASSIGNING if isinstance(original, s.Builtin) else original.level is Level.ACTION
        if may_assign and any(_variable(each) is self._variable for each in operands):
            self._unstored.add(original)
        return copy

    def _at(self, stored: Expr, key: Expr) -> Expr:
        build = Builder(stored.location)
        is_stored = build.op(Op.IN, key, build.op(Op.DOMAIN, stored))
        return build.op(Op.IF, is_stored, build.op(Op.APPLY, stored, key), self._usual(key))

    def _usual(self, key: Expr) -> Expr:
        return substituted(self._base.body, {self._base.bindings[0].names[0]: key})

    def _whole(self, stored: Expr) -> Expr:
        build, key = Builder(stored.location), s.Parameter("key")
        binding = replace(self._base.bindings[0], names=(key,))
        return build.bind(Binder.FUNCTION, [binding], self._at(stored, build.name(key)))

    def _as_stored(self, expr: Expr) -> Expr:
        """Something that changes just when `expr` does."""
        if isinstance(shown := revealed(expr), s.Builtin) and shown.op is Op.TUPLE:
            return replace(shown, arguments=tuple(map(self._as_stored, shown.arguments)))
        return expr if _variable(expr) is self._variable else self._copy(expr)

    def _stored(self, expr: Expr) -> Expr | None:
        """The differences of a function from the base, if its text shows them."""
        build = Builder(expr.location)
        if _variable(expr) is self._variable:
            return expr
        match expr := _as_written(expr):
            case s.Except() if before := self._stored(expr.function):
                return self._updated(before, expr)
            case s.Builtin(op=Op.IF, arguments=(test, *arms)) if all(found := list(map(self._stored, arms))):
                return build.op(Op.IF, self._copy(test), *filter(None, found))
        return build.literal(()) if expr is self._base else None

    def _updated(self, before: Expr, clause: s.Except) -> Expr:
        build, name = Builder(clause.location), s.Parameter("other")
        key, *path = map(self._copy, clause.path)
        old, value = self._at(before, key), self._copy(clause.value)
        new = (
            replace(clause, function=old, path=tuple(path), value=value)
            if path
            else substituted(value, {clause.old: old})
        )
        others = s.Binding((name,), False, build.op(Op.MINUS, build.op(Op.DOMAIN, before), build.op(Op.SET, key)))
        without = build.bind(Binder.FUNCTION, [others], build.op(Op.APPLY, before, build.name(name)))
        changed = build.op(Op.MERGE, build.op(Op.MAPS_TO, key, new), before)
        domain = self._base.bindings[0].domain
        assert domain
        after = build.op(Op.IF, build.op(Op.LOOSELY, build.op(Op.EQ, new, self._usual(key))), without, changed)
        return build.op(Op.IF, build.op(Op.IN, key, domain), after, before)

    def _within(self, stored: Expr, functions: Expr) -> Expr | None:
        """`f \\in [Int -> T]`, for a base with one value."""
        build, key, base = Builder(stored.location), s.Parameter("key"), self._base
        if not isinstance(functions, s.Builtin) or functions.op is not Op.FUNCTION_SET:
            return None
        if _integers(functions.arguments[0]) is not _integers(base.bindings[0].domain) or not Closedness().is_closed(
            base.body
        ):
            return None
        values, keys = self._copy(functions.arguments[1]), s.Binding((key,), False, build.op(Op.DOMAIN, stored))
        each = build.bind(Binder.FORALL, [keys], build.op(Op.IN, build.op(Op.APPLY, stored, build.name(key)), values))
        return build.op(Op.AND, build.op(Op.IN, base.body, values), each)
