"""Subexpression names, such as `Inv!2`, `Inv!P0` and `Next!(i)`, after section 6 of Lamport's TLA+ Version 2 guide."""

from __future__ import annotations

from tree_sitter import Node

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.frontend.parsing import spelling
from verifier.tla.rewriting import Builder
from verifier.tla.traversal import parts


class Selection:
    """A walk down a definition's body. Each name bound on the way becomes one more parameter."""

    def __init__(
        self,
        parameters: tuple[s.Parameter, ...],
        body: s.Expr,
        chains: set[s.Expr],
        sequents: dict[s.Expr, list[s.Expr]],
        at: Location,
    ) -> None:
        self.parameters = parameters
        self._expr = body
        self._chains, self._sequents = chains, sequents
        self._at = at
        self.definitions: list[s.Definition] = []  # those that `result` makes
        self._around: list[s.Let | s.RecursiveFunction] = []
        self._is_at_arm = False  # whether the walk is at an arm of a CASE, held as its condition and its value

    def result(self) -> s.Expr:
        if self._is_at_arm:
            raise InputError("a part of a CASE is named by two numbers: the arm, then 1 or 2", self._at)
        expr = self._expr
        for outer in reversed(self._around):
            if isinstance(outer, s.Let):
                expr = s.Let(expr.location, expr.level, outer.definitions, expr)
            else:  # the part may mention the whole function, which it is given as an argument
                self.definitions.append(part := s.Definition("part", (outer.itself,), expr, self._at, is_let=True))
                expr = Builder(self._at).let(part, Builder(self._at).call(part, [outer]))
        return expr

    def enter_operator(self) -> int:
        """If the walk has ended at a LAMBDA, goes into its body. Returns how many names that binds."""
        if not isinstance(operator := self._expr, s.Lambda):
            return 0
        self._descend(operator, operator.body)
        return len(operator.parameters)

    def step(self, selector: Node) -> tuple[int, ...]:
        """Follows one selector, and returns the arities of the names that are bound on the way."""
        before, name = len(self.parameters), spelling(selector)
        was_at_arm, self._is_at_arm = self._is_at_arm, False
        if selector.type == "identifier_ref":
            self._named(name)
        elif selector.type in ("operator_args", "address"):
            binder = self._unlabelled()
            if not isinstance(binder, s.Quantified | s.RecursiveFunction | s.Lambda):
                raise InputError(f"`!{name}` follows an expression that binds no names", self._at)
            self._descend(binder, binder.body)
        elif selector.type != "colon":
            operands = self._operands(self._unlabelled())
            place = int(name) if name.isdigit() else 1 if selector.type == "langle_bracket" else len(operands)
            if not 1 <= place <= len(operands):
                raise InputError(f"`!{name}` selects from an expression with {len(operands)} operands", self._at)
            self._is_at_arm = isinstance(self._expr, s.Case)
            self._descend(self._expr, operands[place - 1])
        else:
            self._is_at_arm = was_at_arm
        return tuple(each.arity for each in self.parameters[before:])

    def _unlabelled(self) -> s.Expr:
        while isinstance(self._expr, s.Labelled):
            self._expr = self._expr.body
        return self._expr

    def _operands(self, expr: s.Expr) -> list[s.Expr]:
        found = list(parts(expr))
        match expr:
            case s.Builtin() if expr in self._chains and len(found) > 2:
                rest = s.Builtin(expr.location, expr.level, expr.op, expr.arguments[:-1])
                self._chains.add(rest)
                return [rest, found[-1]]
            case s.Builtin() if expr in self._sequents:
                return self._sequents[expr]
            case s.Quantified() | s.RecursiveFunction():
                return list(dict.fromkeys(found[:-1]))
            case s.Fair():
                return [expr.taken.subscript, expr.taken.action]
            case s.Case():
                other = [(s.Refused(self._at, expr.level, "naming OTHER"), expr.other)] if expr.other else []
                return [s.Builtin(expr.location, expr.level, s.Op.TUPLE, arm) for arm in [*expr.arms, *other]]
            case s.Except():
                changed: s.Expr = expr
                clauses: list[s.Expr] = []  # each has a node of its own, and all have the same place
                while isinstance(changed, s.Except) and changed.location == expr.location:
                    clauses.append(s.Refused(self._at, expr.level, "naming an EXCEPT clause"))
                    changed = changed.function
                return [changed, *clauses]
            case s.Call():  # an argument that is not written is a parameter of the instance around the call
                return [argument for argument in found if argument.location != expr.location]
            case s.Builtin() | s.Record() | s.ParameterRef() | s.Let() | s.Subscripted() | s.Enabled():
                return found
        raise Unsupported("selecting a part of this kind of expression by position is not supported", self._at)

    def _descend(self, outer: s.Expr, inner: s.Expr) -> None:
        if isinstance(outer, s.Let):
            self._around.append(outer)
        elif isinstance(outer, s.Quantified | s.RecursiveFunction) and inner is outer.body:
            self._around += [outer] if isinstance(outer, s.RecursiveFunction) else []
            self.parameters += tuple(name for binding in outer.bindings for name in binding.names)
        elif isinstance(outer, s.Lambda):
            self.parameters += outer.parameters
        elif isinstance(outer, s.Except) and inner is outer.value:
            raise Unsupported("naming a label inside EXCEPT is not supported", self._at)
        self._expr = inner

    def _named(self, name: str) -> None:
        start = self._expr
        pending: list[list[s.Expr]] = [[start]]
        while pending:
            path = pending.pop()
            last = path[-1]
            if not isinstance(last, s.Labelled):
                pending += [[*path, part] for part in parts(last)]
            elif last.label == name:
                for outer, inner in zip(path, [*path[1:], last.body], strict=True):
                    self._descend(outer, inner)
                return
        for definition in start.definitions if isinstance(start, s.Let) else ():
            if definition.name == name:
                self.parameters += definition.parameters
                self._descend(start, definition.body)
                return
        raise InputError(f"there is no label `{name}` in this definition", self._at)
