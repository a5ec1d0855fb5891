"""A specification as parts, each a property of its own, and the refinement mapping that it is under."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from verifier.core.properties import GoalKind
from verifier.core.results import Name, ObligationKind, Part, whole_of
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpt, Excerpts, all_of
from verifier.tla.levels import Levels
from verifier.tla.specification import Specification
from verifier.tla.structure import action_places, only_action
from verifier.tla.syntax import Level, Op
from verifier.tla.traversal import parts, reachable

_SAFETY = {
    GoalKind.INITIAL: (ObligationKind.INIT, "the initial condition"),
    GoalKind.STEP: (ObligationKind.STEP, "the step relation"),
    GoalKind.INVARIANT: (ObligationKind.IMPLIES, "the invariants"),
}


def parts_of(specification: Specification, name: str) -> list[Part]:
    """The initial condition, the steps and the invariants each as one part, and then each other conjunct."""
    whole, reader = specification.expression(name), Excerpts(specification.levels)
    if whole.level is Level.ACTION or specification.next is None:
        return []
    conjuncts = reader.temporal_conjuncts([whole])
    kinds = [reader.clause(_title(each), each).kind for each in conjuncts]
    found = []
    for goal, (kind, role) in _SAFETY.items():
        if places := tuple(place for place, each in enumerate(kinds) if each is goal):
            text = _stated([conjuncts[place].expr for place in places]) or f"{role} of {name}"
            actions = tuple(action_places(specification.next)) if goal is GoalKind.STEP else ()
            found.append(Part(name, kind, text, places, actions))
    temporal = [place for place, kind in enumerate(kinds) if kind is GoalKind.TEMPORAL]
    return found + [Part(name, ObligationKind.FAIRNESS, _title(conjuncts[place]), (place,)) for place in temporal]


def formula_of(part: Part, whole: s.Expr, relation: s.Expr | None, levels: Levels) -> s.Expr:
    """`whole` is the part's specification, and `relation` is the model's next-state relation."""
    reader = Excerpts(levels)
    conjuncts = reader.temporal_conjuncts([whole])
    action = only_action(relation, part.only) if relation and part.only else None
    # The action calls copies of definitions, and closing an excerpt needs their levels.
    levels.settle(each.definition for each in (reachable(action) if action else ()) if isinstance(each, s.Call))

    def closed(conjunct: Excerpt) -> s.Expr:
        title = _title(conjunct)
        if action:  # `[][A]_v` becomes `[][action => A]_v`
            step = reader.clause(title, conjunct).piece
            box = step.expr
            assert isinstance(box, s.Subscripted)
            implied = s.Builtin(box.action.location, Level.ACTION, Op.IMPLIES, (action, box.action))
            always = s.Builtin(conjunct.expr.location, Level.TEMPORAL, Op.ALWAYS, (replace(box, action=implied),))
            conjunct = step.at(always)
        return reader.closed(conjunct.at(s.Labelled(conjunct.expr.location, conjunct.expr.level, title, conjunct.expr)))

    return all_of([closed(conjuncts[place]) for place in part.places])


def _title(conjunct: Excerpt) -> str:
    expr = conjunct.expr
    return expr.definition.name if isinstance(expr, s.Call) and not expr.arguments else conjunct.definition or expr.text


def _stated(conjuncts: Sequence[s.Expr]) -> str | None:
    """What the conjuncts ask of one state or step, in the root module's names. None if it has no names for that."""

    def named(expr: s.Expr) -> str | None:
        match expr:
            case s.Call(arguments=(), definition=definition) if not definition.is_let:
                return definition.name
            case s.Builtin(op=Op.ALWAYS, arguments=(body,)):
                return named(body)
            case s.Subscripted() if (action := named(expr.action)) and (subscript := named(expr.subscript)):
                return f"[{action}]_{subscript}"
        return None

    names = list(filter(None, map(named, conjuncts)))
    return " /\\ ".join(names) if len(names) == len(conjuncts) else None


def refinement_mapping(specification: Specification, name: Name) -> dict[str, s.Expr]:
    """The variables of other modules that the property mentions and the model does not, with their values."""
    mapped = list(_mapped(specification.expression(whole_of(name)), set()))
    if not mapped or specification.next is None:
        return {}
    own = {expr.variable for expr in reachable(specification.next) if isinstance(expr, s.Mapped)}
    values = {expr.variable: expr.value for expr in mapped if expr.variable not in own}
    mapping: dict[str, s.Expr] = {}
    for variable in sorted(values, key=lambda variable: (variable.location.line, variable.location.column)):
        copies = (f"{variable.name} ({number})" if number > 1 else variable.name for number in count(1))
        mapping[next(copy for copy in copies if copy not in mapping)] = values[variable]
    return mapping


def _mapped(expr: s.Expr, seen: set[s.Expr]) -> Iterator[s.Mapped]:
    if isinstance(expr, s.Mapped):
        yield expr
    elif expr not in seen:
        seen.add(expr)
        for part in [*parts(expr), expr.definition.body] if isinstance(expr, s.Call) else parts(expr):
            yield from _mapped(part, seen)
