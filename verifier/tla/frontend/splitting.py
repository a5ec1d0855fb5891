"""Splitting a specification formula into its initial condition, its step and the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from functools import cache
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.core.properties import GoalKind
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpt, Excerpts, all_of
from verifier.tla.levels import Levels
from verifier.tla.rewriting import Builder
from verifier.tla.structure import with_disjuncts
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import defined_at, parts, reachable

MAX_CONJUNCTS = 10_000


@dataclass
class Behaviour:
    initial: Expr | None = None
    next: Expr | None = None
    temporal: list[Expr] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    always: list[Expr] = field(default_factory=list)  # each `P` of a `[]P`, which `initial` and `next` already test


class _Box(NamedTuple):
    """A conjunct `[][A]_v`."""

    location: Location
    action: Expr
    subscript: Expr
    step: Expr  # `[A]_v`


class _Conjuncts:
    """The conjuncts of a specification, sorted by what they say."""

    def __init__(self, levels: Levels) -> None:
        self.initial: list[Expr] = []
        self.boxes: list[_Box] = []
        self.always: list[Expr] = []  # each `P` of a `[]P`
        self.quantified_steps: list[Expr] = []  # `\A x \in S : [A]_v`, for a box under a quantifier
        self.temporal: list[Expr] = []
        self.safety_places: list[Location] = []
        self._outer, self._inner = Excerpts(levels, enters_quantifiers=False), Excerpts(levels)

    def read(self, formula: Expr, place: Location) -> None:
        for count, (_, conjunct) in enumerate(self._outer.conjuncts(Excerpt(formula), "", Level.TEMPORAL)):
            if count > MAX_CONJUNCTS:
                message = f"the specification has more conjuncts than the limit of {MAX_CONJUNCTS}"
                raise Unsupported(message, conjunct.expr.location)
            inside = [each for _, each in self._inner.conjuncts(conjunct, "", Level.TEMPORAL)]
            for each in inside:
                if self._inner.level(each) is Level.ACTION:
                    message = "an action cannot be a conjunct of a specification; write `[][A]_vars`"
                    raise InputError(message, place if each.expr is formula else each.expr.location)
            is_whole = all(self._inner.clause("", each).kind is GoalKind.TEMPORAL for each in inside)
            for each in [conjunct] if is_whole else inside:
                self._sort(each)

    def _sort(self, conjunct: Excerpt) -> None:
        closed, expr = self._inner.closed, conjunct.expr
        kind, _, piece = self._inner.clause("", conjunct)
        if isinstance(expr, s.Refused):
            raise Unsupported(f"{expr.construct} is not supported", expr.location)
        if kind is GoalKind.INITIAL:
            self.initial.append(closed(piece))
        elif kind is GoalKind.TEMPORAL:
            _refuse_safety(self._inner, piece)
            self.temporal.append(closed(piece))
        else:
            self.safety_places.append(expr.location)
            if kind is GoalKind.STEP and isinstance(box := piece.expr, s.Subscripted) and not piece.is_quantified:
                pieces = (closed(piece.at(each)) for each in (box.action, box.subscript, box))
                self.boxes.append(_Box(expr.location, *pieces))
            else:
                (self.always if kind is GoalKind.INVARIANT else self.quantified_steps).append(closed(piece))


def split(formula: Expr, variables: Sequence[s.Variable], levels: Levels) -> Behaviour:
    place = defined_at(formula)
    found, notes = _Conjuncts(levels), []
    found.read(formula, place)
    initial = [*found.initial, *found.always]
    if not initial or not found.boxes:
        missing = "conjunct `[][Next]_vars`" if initial else "initial condition"
        raise InputError(f"the specification has no {missing}", place)
    boxes = sorted(found.boxes, key=lambda box: -len(_assigned_in(box.action))) if found.boxes[1:] else found.boxes
    leading, omitted = _covering(boxes, variables)
    if omitted and (boxes[1:] or found.quantified_steps):
        message = f"none of the subscripts of the specification's conjuncts `[][A]_v` has {omitted}; add a conjunct"
        raise Unsupported(f"{message} that says how it changes, outside any quantifier", place)
    if omitted:
        notes.append(
            f"{boxes[0].location}: the subscript of [][Next]_v omits {omitted}; "
            "as in TLC, only steps of the action itself are explored"
        )
    restrictions = list(found.safety_places)
    for box in boxes[:leading]:
        restrictions.remove(box.location)
    notes += [_note_on(each, is_fair=bool(found.temporal)) for each in dict.fromkeys(restrictions)]
    step = _joint_step(boxes, leading, found, levels) if found.safety_places[1:] else boxes[0].action
    return Behaviour(all_of(initial, formula.location), step, found.temporal, notes, found.always)


def _note_on(restriction: Location, is_fair: bool) -> str:
    text = " ".join(restriction.text.split())
    note = f"{restriction}: the specification's conjunct `{text}` removes the states and steps that break it"
    caveat = "; ENABLED and fairness still count those steps, so a run that is left may have no fair continuation"
    return note + (caveat if is_fair else "")


def _assigned_in(action: Expr) -> set[s.Variable]:
    """The variables that the action seems to give values. The action with the most goes first; the rest only test."""
    targets = (
        part.arguments[0]
        for part in reachable(action)
        if isinstance(part, s.Builtin) and part.op in (Op.EQ, Op.IN, Op.SUBSET_EQ, Op.UNCHANGED)
        if part.op is Op.UNCHANGED or part.arguments[0].level is Level.ACTION
    )
    return set().union(*map(_variables_in, targets))


def _variables_in(expr: Expr) -> set[s.Variable]:
    return {each.variable for each in reachable(expr) if isinstance(each, s.VariableRef)}


def _covering(boxes: Sequence[_Box], variables: Sequence[s.Variable]) -> tuple[int, str]:
    """How many boxes, from the first on, have all the variables in their subscripts, and which none has."""
    omitted = list(variables)
    for count, box in enumerate(boxes, 1):
        kept = _kept_by(box.subscript)
        if not (omitted := [each for each in omitted if each not in kept]):
            return count, ""
    return len(boxes), ", ".join(each.name for each in omitted)


def _joint_step(boxes: Sequence[_Box], leading: int, found: _Conjuncts, levels: Levels) -> Expr:
    """One action for the steps that every safety conjunct allows, with the names of the boxes' own actions.

    A step that changes anything changes one of the `leading` subscripts, and so is a step of the first such box.
    """
    build = Builder(boxes[0].action.location)
    tests = [*found.quantified_steps, *(Builder(each.location).op(Op.PRIME, each) for each in found.always)]

    def led_by(place: int) -> Expr | None:
        before: list[Expr] = []
        after = [*(box.step for box in boxes[place + 1 :]), *tests]
        for box in boxes[:place]:  # a subscript such as `x % 2` gives no value, so it has to wait for one
            gives_values = _variables_in(box.subscript) <= _kept_by(box.subscript)
            (before if gives_values else after).append(build.op(Op.UNCHANGED, box.subscript))
        return with_disjuncts(
            boxes[place].action, lambda each: Builder(each.expr.location).op(Op.AND, *before, each.expr, *after)
        )

    step = build.op(Op.OR, *filter(None, map(led_by, range(leading))))
    levels.settle(each.definition for each in reachable(step) if isinstance(each, s.Call))
    return levels.annotate(step)


def _kept_by(subscript: Expr) -> frozenset[s.Variable | s.Parameter]:
    """What is unchanged if the subscript is, as the parts of `<<x, y>>` are, and not those of `x + y` or `Odd(x)`."""

    @cache
    def kept(expr: Expr) -> frozenset[s.Variable | s.Parameter]:
        inner: Sequence[Expr] = ()
        match expr:
            case s.VariableRef():
                return frozenset([expr.variable])
            case s.ParameterRef(arguments=()):
                return frozenset([expr.parameter])
            case s.Call(definition=s.Definition(is_recursive=False) as called):
                passed = zip(called.parameters, expr.arguments, strict=True)
                inner = [called.body, *(argument for name, argument in passed if name in kept(called.body))]
            case s.Builtin(op=Op.CONCAT) if not any(map(_has_fixed_length, expr.arguments)):
                pass
            case s.Builtin(op=Op.TUPLE | Op.CONCAT | Op.APPEND) | s.Record(is_set=False):
                inner = parts(expr)
            case s.Let() | s.Labelled() | s.Mapped():
                inner = parts(expr)
        return frozenset().union(*map(kept, inner))

    return kept(subscript)


def _has_fixed_length(expr: Expr) -> bool:
    match expr:
        case s.Call(definition=s.Definition(is_recursive=False)):
            return _has_fixed_length(expr.definition.body)
        case s.Builtin(op=Op.CONCAT):
            return all(map(_has_fixed_length, expr.arguments))
        case s.Builtin(op=Op.APPEND):
            return _has_fixed_length(expr.arguments[0])
    return isinstance(expr, s.Builtin) and expr.op is Op.TUPLE


def _refuse_safety(reader: Excerpts, piece: Excerpt) -> None:
    """`\\E x : []P` rules out finite runs, which a search that follows only the steps would still report."""
    expr = piece.expr
    if isinstance(expr, s.Quantified):
        for _, inner in reader.conjuncts(piece.at(expr.body), "", Level.TEMPORAL):
            _refuse_safety(reader, inner)
        return
    is_always = isinstance(expr, s.Builtin) and expr.op is Op.ALWAYS
    if reader.level(piece.at(parts(expr)[0]) if is_always else piece) < Level.TEMPORAL:
        message = (
            "a specification's safety conjuncts must be `[]P` or `[][A]_v`, alone or under `\\A` of a constant set"
        )
        raise Unsupported(f"{message}; move this one into the initial condition and the step", expr.location)
