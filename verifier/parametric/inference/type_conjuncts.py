"""Candidates for a type invariant: what the model says of its variables, and otherwise what their values suggest."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from verifier.parametric.inference.instance import Instance
from verifier.parametric.inference.vocabulary import Named
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.excerpts import conjuncts
from verifier.tla.values import Boolean, Function, ModelValue, Value, ordered, pairs_of


def type_conjuncts(small: Instance, large: Instance, grounds: Sequence[Named]) -> list[str]:
    specification = small.specification
    stated = [each for name in specification.defined_names for each in _stated(specification.expression(name))]
    found = []
    for variable in specification.variables:
        values = {state[variable.index] for state in small.states}
        guesses = (f"{variable.name} \\in {_Guess(grounds, tight).of(values)}" for tight in (True, False))
        texts = [*(text for typed, text in stated if typed is variable), *guesses]
        found += [text for text in texts if small.seems_invariant(text) and large.seems_invariant(text)][:1]
    return found


def _stated(expr: s.Expr) -> Iterator[tuple[s.Variable, str]]:
    for conjunct in conjuncts(expr) if expr.level is s.Level.STATE else ():
        match conjunct.expr:
            case s.Builtin(op=s.Op.IN | s.Op.SUBSET_EQ, arguments=(s.VariableRef() as typed, within)):
                if within.level is s.Level.CONSTANT:
                    yield typed.variable, conjunct.expr.text


class _Guess:
    def __init__(self, grounds: Sequence[Named], tight: bool) -> None:
        self._grounds, self._tight = grounds, tight

    def of(self, values: Collection[Value]) -> str:
        # One model value tells its set. A number may be data, so only all of the line tells that.
        named = {value for value in values if isinstance(value, ModelValue)}
        parts = [each.text for each in self._grounds if each.members & named or each.members <= set(values)]
        left = [value for value in values if not any(value in g.members for g in self._grounds if g.text in parts)]
        if any(isinstance(value, Boolean) for value in left):
            parts.append("BOOLEAN")
        if atoms := frozenset(value for value in left if isinstance(value, str | ModelValue)):
            parts.append(format_value(atoms))
        if numbers := [value for value in left if isinstance(value, int)]:
            parts.append(f"({min(numbers)})..{max(numbers)}" if self._tight else "Int")
        if sets := [value for value in left if isinstance(value, frozenset)]:
            parts.append(f"SUBSET ({self.of(frozenset[Value]().union(*sets))})")
        by_domain: dict[frozenset[Value], list[tuple[Value, ...] | Function]] = {}
        for value in left:
            if isinstance(value, tuple | Function):
                by_domain.setdefault(frozenset(pairs_of(value)), []).append(value)
        parts += sorted(self._functions(domain, functions) for domain, functions in by_domain.items())
        return parts[0] if len(parts) == 1 else " \\cup ".join(f"({part})" for part in parts) or "{}"

    def _functions(self, domain: frozenset[Value], functions: Sequence[tuple[Value, ...] | Function]) -> str:
        items = {key: {pairs_of(each)[key] for each in functions} for key in ordered(domain)}
        if domain and all(isinstance(key, str) for key in domain):
            return "[" + ", ".join(f"{key} : {self.of(values)}" for key, values in items.items()) + "]"
        if len(domain) > 1 and isinstance(functions[0], tuple) and all(g.members != domain for g in self._grounds):
            return " \\X ".join(f"({self.of(values)})" for values in items.values())
        return f"[{self.of(domain)} -> {self.of(set[Value]().union(*items.values()))}]"
