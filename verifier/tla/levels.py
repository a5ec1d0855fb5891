"""Level checking, after section 17.2 of Specifying Systems.

Levels are the least fixed point over the definitions, found after the overrides are in place. Unlike the book, a call
counts every argument up to the state level; it counts more only for parameters that reach the body's own level.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from verifier.core.errors import InputError
from verifier.tla import syntax as s
from verifier.tla.syntax import Level, Op
from verifier.tla.traversal import parts

_NONE: frozenset[s.Parameter] = frozenset()
_KINDS = ("a constant expression", "a state predicate", "an action", "a temporal formula")
_TEMPORAL = (Op.ALWAYS, Op.EVENTUALLY, Op.LEADS_TO)


def require(expr: s.Expr, highest: Level, what: str) -> s.Expr:
    if expr.level > highest:
        found = "depends on a variable" if expr.level is Level.STATE else f"is {_KINDS[expr.level]}"
        raise InputError(f"{what} must be {_KINDS[highest]}, but this {found}", expr.location)
    return expr


class Levels:
    def __init__(self) -> None:
        # A body's level, the parameters that can raise it, and which of its own parameters it primes.
        self._summaries: dict[s.Definition, tuple[Level, frozenset[s.Parameter], frozenset[s.Parameter]]] = {}
        self._callers: defaultdict[s.Definition, dict[s.Definition, None]] = defaultdict(dict)
        self._primed: set[s.Parameter] = set()

    def settle(self, definitions: Iterable[s.Definition]) -> None:
        pending = deque(definitions)
        queued = set(pending)
        while pending:
            definition = pending.popleft()
            queued.discard(definition)
            raising = self._visit(definition.body, definition)
            definition.shielded = frozenset(definition.parameters) - raising
            summary = definition.body.level, raising, frozenset(self._primed.intersection(definition.parameters))
            if summary != self._summaries.get(definition):
                self._summaries[definition] = summary
                callers = [each for each in self._callers[definition] if each not in queued]
                pending += callers
                queued.update(callers)

    def annotate(self, expr: s.Expr) -> s.Expr:
        self._visit(expr, None)
        return expr

    def is_primed(self, parameter: s.Parameter) -> bool:
        return parameter in self._primed

    def check_cycles(self) -> None:
        """Only an override can make a definition refer to itself without RECURSIVE."""
        try:
            TopologicalSorter({key: each for key, each in self._callers.items() if not key.is_recursive}).prepare()
        except CycleError as problem:
            cycle = problem.args[1]
            names = " -> ".join(definition.name for definition in cycle)
            raise InputError(f"the configuration makes a definition circular: {names}", cycle[0].location) from None

    def _visit(self, expr: s.Expr, within: s.Definition | None) -> frozenset[s.Parameter]:
        """Sets the level, and returns the parameters whose arguments could raise it."""
        if isinstance(expr, s.Call):
            return self._call(expr, within)
        level, raising = expr.level, _NONE
        operands = parts(expr)
        for part in operands[:1] if isinstance(expr, s.Fair) else operands:
            raising |= self._visit(part, within)
            level = max(level, part.level)
        match expr:
            case s.ParameterRef():
                raising |= {expr.parameter}
            case s.Builtin(op=Op.PRIME | Op.UNCHANGED):
                if operands[0].level > Level.STATE:
                    message = f"only a state expression can be primed or UNCHANGED, but this is {_KINDS[level]}"
                    raise InputError(message, operands[0].location)
                self._primed |= raising
                level = Level.ACTION
            case s.Builtin() if expr.op in _TEMPORAL:
                level = Level.TEMPORAL
            case s.Subscripted():
                require(expr.action, Level.ACTION, "what is subscripted")
                require(expr.subscript, Level.STATE, "a subscript")
                level = Level.ACTION
            case s.Enabled():
                require(expr.action, Level.ACTION, "what follows ENABLED")
                level, raising = Level.STATE, _NONE
            case s.Composed():
                for operand in operands:
                    require(operand, Level.ACTION, "an operand of \\cdot")
            case s.Fair():
                level = Level.TEMPORAL
        expr.level = level
        return raising

    def _call(self, call: s.Call, within: s.Definition | None) -> frozenset[s.Parameter]:
        definition = call.definition
        if within:
            self._callers[definition][within] = None
        level, inner, primed = self._summaries.get(definition, (Level.CONSTANT, _NONE, _NONE))
        raising = inner.difference(definition.parameters)
        for parameter, argument in zip(definition.parameters, call.arguments, strict=True):
            outer = self._visit(argument, within)
            if parameter in primed and not parameter.arity:
                require(argument, Level.STATE, f"an argument that `{definition.name}` primes")
                self._primed |= outer
            if parameter in inner:
                raising |= outer
            level = max(level, argument.level if parameter in inner else min(argument.level, Level.STATE))
        call.level = level
        return raising
