"""From the concrete tree of an expression to the resolved one."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.frontend.mistakes import FOREIGN_NAMES
from verifier.tla.frontend.names import REFERENCES, UNKNOWN, Names
from verifier.tla.frontend.operators import OPERATIONS, Operation, name_of, regroup, symbols_in
from verifier.tla.frontend.parsing import field, fields, spelling
from verifier.tla.frontend.restating import row_by_row
from verifier.tla.frontend.scopes import Operator, Scope
from verifier.tla.syntax import Expr, Op
from verifier.tla.values import FALSE, TRUE, Value

MAX_NESTING = 1000
MAX_DIGITS = 4000

_BINARY = (Op.IMPLIES, Op.IFF, Op.EQ, Op.NE, Op.IN, Op.NOT_IN, Op.SUBSET_EQ, Op.CUP, Op.CAP, Op.MINUS, Op.LEADS_TO)
_UNARY = (Op.NOT, Op.POWERSET, Op.UNION, Op.DOMAIN, Op.PRIME, Op.UNCHANGED, Op.ALWAYS, Op.EVENTUALLY)
_BUILT_IN = {op.value: op for op in (*_BINARY, *_UNARY, Op.AND, Op.OR, Op.PRODUCT)}
_BRACKETED = {
    "finite_set_literal": Op.SET,
    "tuple_literal": Op.TUPLE,
    "set_of_functions": Op.FUNCTION_SET,
    "if_then_else": Op.IF,
    "string_set": Op.STRING,
}
_PUNCTUATION = frozenset(
    {"langle_bracket", "rangle_bracket", "rangle_bracket_sub", "maps_to", "all_map_to", "case_arrow", "case_box"}
)
_CONSTANTS: dict[str, Value] = {"TRUE": TRUE, "FALSE": FALSE, "BOOLEAN": frozenset({FALSE, TRUE})}
_BASES = {"nat_number": 10, "binary_number": 2, "octal_number": 8, "hex_number": 16}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", '"': '"', "\\": "\\"}


def unquote(literal: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), literal[1:-1])


def number(digits: str, base: int, at: Location) -> int:
    if len(digits) > MAX_DIGITS:
        raise Unsupported(f"this number is longer than the limit of {MAX_DIGITS} digits", at)
    return int(digits, base)


class Resolver:
    def __init__(self, declare: Callable[[list[Node], Scope], list[Operator]]) -> None:
        self._declare = declare
        self.names = Names(self.expr, self._built_in)
        self.strings: set[str] = set()
        self.records: set[frozenset[str]] = set()  # the fields of each
        self._depth = 0

    def expr(self, node: Node | Operation, scope: Scope) -> Expr:
        if isinstance(node, Node) and node.type in OPERATIONS:
            try:
                return self.expr(regroup(node, scope.text), scope)
            except InputError as problem:
                raise _foreign_operator(node, scope) or problem from None
        at = scope.text.locate(node) if isinstance(node, Node) else scope.text.locate(node.first, node.last)
        if self._depth >= MAX_NESTING:
            raise Unsupported(f"this expression is nested deeper than the limit of {MAX_NESTING}", at)
        self._depth += 1
        try:
            if isinstance(node, Node):
                return self._construct(node, scope, at)
            result = self.names.apply(name_of(node.symbol), node.symbol.start_byte, node.operands, scope, at)
            if isinstance(result, s.Builtin) and result.op in (Op.AND, Op.OR):
                self.names.infix_chains.add(result)
            return result
        finally:
            self._depth -= 1

    def function(self, node: Node, scope: Scope) -> Expr:
        """The body of the definition `f[x \\in S] == e`."""
        at, itself = scope.text.locate(node), s.Parameter(spelling(field(node, "name")))
        bindings, inner = self._bindings(node, scope, scope.child([itself]))
        body = self.expr(field(node, "definition"), inner)
        if itself in self.names.mentioned:
            return row_by_row(s.RecursiveFunction(at, UNKNOWN, itself, bindings, body))
        return s.Quantified(at, UNKNOWN, s.Binder.FUNCTION, bindings, body)

    def _all(self, nodes: Sequence[Node], scope: Scope) -> tuple[Expr, ...]:
        return tuple([self.expr(node, scope) for node in nodes])

    def _construct(self, node: Node, scope: Scope, at: Location) -> Expr:
        kind = node.type
        if kind in REFERENCES:
            return self.names.reference(node, scope)
        children = _operands(node)
        if kind in _BRACKETED:
            return s.Builtin(at, UNKNOWN, _BRACKETED[kind], self._all(children, scope))
        if kind in _BASES:
            return s.Literal(at, UNKNOWN, number(spelling(children[-1] if children else node), _BASES[kind], at))
        match kind:
            case "parentheses":
                return self.expr(children[0], scope)
            case "boolean" | "boolean_set":
                return s.Literal(at, UNKNOWN, _CONSTANTS[spelling(node)])
            case "string":
                return s.Literal(at, UNKNOWN, self._string(unquote(spelling(node)), scope))
            case "conj_list" | "disj_list":
                items = self._all([item.named_children[-1] for item in children], scope)
                return s.Builtin(at, UNKNOWN, Op.AND if kind == "conj_list" else Op.OR, items)
            case "label":
                return s.Labelled(at, UNKNOWN, spelling(children[0]), self.expr(children[-1], scope))
            case "function_evaluation":
                return self._applied(self.expr(children[0], scope), self._key(children[1:], scope), at)
            case "record_value":
                return self._applied(self.expr(children[0], scope), self._field(children[1], scope), at)
            case "record_literal" | "set_of_records":
                names = [self._string(spelling(name), scope) for name in children[::2]]
                if len(set(names)) < len(names):
                    raise InputError("this record has two fields of the same name", at)
                self.records.add(frozenset(names))
                values = self._all(children[1::2], scope)
                return s.Record(at, UNKNOWN, tuple(zip(names, values, strict=True)), kind == "set_of_records")
            case "except":
                return self._except(children, scope, at)
            case "prev_func_val":
                if not scope.find("@", 0):
                    raise InputError("`@` means something only in the new value of an EXCEPT", at)
                return self.names.apply("@", 0, (), scope, at)
            case "case":
                arms = [self._all(_operands(arm), scope) for arm in children]
                other = arms.pop()[0] if children[-1].type == "other_arm" else None
                return s.Case(at, UNKNOWN, tuple((condition, value) for condition, value in arms), other)
            case "let_in":
                inner = scope.child()
                definitions = [self.names.force(each) for each in self._declare(children[:-1], inner)]
                return s.Let(at, UNKNOWN, tuple(definitions), self.expr(children[-1], inner))
            case "step_expr_or_stutter" | "step_expr_no_stutter":
                action, subscript = self._all(children, scope)
                return s.Subscripted(at, UNKNOWN, action, subscript, kind == "step_expr_no_stutter")
            case "fairness":
                subscript, action = self._all(children, scope)
                taken = s.Subscripted(at, UNKNOWN, action, subscript, True)
                return s.Fair(at, UNKNOWN, spelling(node).startswith("SF"), self._enabled(taken, scope, at), taken)
            case "bounded_quantification" | "unbounded_quantification":
                if children[0].type.startswith("temporal"):
                    return s.Refused(at, s.Level.TEMPORAL, f"the temporal quantifier {spelling(children[0])}")
                binder = s.Binder.FORALL if children[0].type == "forall" else s.Binder.EXISTS
                return self._quantified(binder, node, children[-1], scope, at)
            case "choose":
                return self._quantified(s.Binder.CHOOSE, node, children[-1], scope, at)
            case "set_filter":
                return self._quantified(s.Binder.FILTER, node, children[-1], scope, at)
            case "set_map":
                return self._quantified(s.Binder.MAP, node, children[0], scope, at)
            case "function_literal":
                return self._quantified(s.Binder.FUNCTION, node, children[-1], scope, at)
            case "real_number":
                return s.Refused(at, UNKNOWN, "a real number")
            case "assume_prove":
                return self._sequent(fields(node, "assumption"), field(node, "conclusion"), scope, at)
            case "inner_assume_prove":
                return self.expr(children[-1], scope)
            case "lambda":
                raise InputError("a LAMBDA can only be the argument for a parameter that is an operator", at)
        raise InputError(f"`{spelling(node)[:40]}` is not an expression", at)

    def _applied(self, function: Expr, key: Expr, at: Location) -> Expr:
        return self.names.restating.watch(s.Builtin(at, UNKNOWN, Op.APPLY, (function, key)))

    def _sequent(self, assumed: Sequence[Node], conclusion: Node, scope: Scope, at: Location) -> Expr:
        """`ASSUME ... PROVE`, with a quantifier for each new constant and an implication for each other assumption."""
        if not assumed:
            return self.expr(conclusion, scope)
        first, *others = assumed
        if first.type != "new":
            parts = self.expr(first, scope), self._sequent(others, conclusion, scope, at)
            sequent = s.Builtin(at, UNKNOWN, Op.IMPLIES, parts)
            self.names.sequents[sequent] = [parts[0], *self.names.sequents.get(parts[1], parts[1:])]
            return sequent
        name, *rest = (x for x in first.named_children if spelling(x) != "CONSTANT" or x.type != "statement_level")
        if name.type != "identifier":
            return s.Refused(scope.text.locate(first), UNKNOWN, "a NEW operator, variable or formula")
        new, domain = s.Parameter(spelling(name)), self.expr(rest[-1], scope) if rest else None
        body = self._sequent(others, conclusion, scope.child([new]), at)
        return s.Quantified(at, UNKNOWN, s.Binder.FORALL, (s.Binding((new,), False, domain),), body)

    def _string(self, text: str, scope: Scope) -> str:
        if not scope.is_library:
            self.strings.add(text)
        return text

    def _field(self, name: Node, scope: Scope) -> Expr:
        return s.Literal(scope.text.locate(name), UNKNOWN, self._string(spelling(name), scope))

    def _key(self, nodes: list[Node], scope: Scope) -> Expr:
        keys = self._all(nodes, scope)
        return keys[0] if len(keys) == 1 else s.Builtin(scope.text.locate(nodes[0], nodes[-1]), UNKNOWN, Op.TUPLE, keys)

    def _except(self, children: list[Node], scope: Scope, at: Location) -> Expr:
        if len(children) > MAX_NESTING:
            raise Unsupported(f"this EXCEPT has more clauses than the limit of {MAX_NESTING}", at)
        result = self.expr(children[0], scope)
        for clause in children[1:]:
            specifier, value = clause.named_children
            path = [
                self._key(step.named_children, scope)
                if step.type == "except_update_fn_appl"
                else self._field(step.named_children[0], scope)
                for step in specifier.named_children
            ]
            old = s.Parameter("@")
            new = self.expr(value, scope.child([old]))
            result = self.names.restating.watch(s.Except(at, UNKNOWN, result, tuple(path), old, new))
        return result

    def _quantified(self, binder: s.Binder, node: Node, body: Node, scope: Scope, at: Location) -> Expr:
        bindings, inner = self._bindings(node, scope, scope)
        if binder is s.Binder.FILTER and len(bindings) > 1:
            raise InputError("`{x \\in S : P}` binds one name, or one tuple of names", at)
        return s.Quantified(at, UNKNOWN, binder, bindings, self.expr(body, inner))

    def _bindings(self, node: Node, scope: Scope, around_body: Scope) -> tuple[tuple[s.Binding, ...], Scope]:
        bindings = []
        for bound in [child for child in node.named_children if child.type == "quantifier_bound"] or [node]:
            written = bound.child_by_field_name("set")
            domain = self.expr(written, scope) if written else None
            for intro in fields(bound, "intro"):
                is_tuple = intro.type == "tuple_of_identifiers"
                names = tuple(s.Parameter(spelling(name)) for name in (_operands(intro) if is_tuple else [intro]))
                bindings.append(s.Binding(names, is_tuple, domain))
        parameters = [name for binding in bindings for name in binding.names]
        inner = around_body.child(parameters)
        if len(inner.names) < len(parameters):
            raise InputError("the same name is bound twice here", scope.text.locate(node))
        return tuple(bindings), inner

    def _enabled(self, action: Expr, scope: Scope, at: Location) -> s.Enabled:
        frees = scope.instantiation.variables_in_reach()
        self.names.captures.are_possible |= bool(frees)
        return s.Enabled(at, s.Level.STATE, action, frees)

    def _built_in(self, name: str, operands: list[Expr], scope: Scope, at: Location) -> Expr | None:
        if name in _CONSTANTS:  # a configuration can name these
            return s.Literal(at, UNKNOWN, _CONSTANTS[name])
        if name == "-+->":
            return s.Refused(at, s.Level.TEMPORAL, f"the operator {name}")
        if name == "\\cdot" and len(operands) == 2:
            composed = s.Composed(at, s.Level.ACTION, *operands)
            self.names.restating.watch_composition(composed, scope.instantiation.variables_in_reach())
            return composed
        op = _BUILT_IN.get(name)
        if op is None and name != "ENABLED":
            return None
        is_unary = op is None or op in _UNARY
        if not operands or (len(operands) == 1) != is_unary or (op in _BINARY and len(operands) > 2):
            raise InputError(f"`{name}` is given the wrong number of operands", at)
        if op is None:
            return self._enabled(operands[0], scope, at)
        return self.names.restating.watch(s.Builtin(at, UNKNOWN, op, tuple(operands)))


def _foreign_operator(run: Node, scope: Scope) -> InputError | None:
    """An operator such as `&&` that nothing defines is the cause of whatever else seems wrong around it."""
    for symbol in symbols_in(run):
        if (name := name_of(symbol)) in FOREIGN_NAMES and not scope.find(name, symbol.start_byte):
            return scope.unknown(name, scope.text.locate(symbol))
    return None


def _operands(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in _PUNCTUATION]
