"""`TLCGet("level")` as one more variable, which counts the states of a run.

TLC gives a state the level at which it first meets it, unless the VIEW has the level. A counter gives it the level of
each run that gets there. Soundness: the two agree on safety if the level is only ever held below a bound in a
constraint, because whatever a later visit may do, the first may too.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verifier.tla import syntax as s
from verifier.tla.copying import Copier, with_formulas
from verifier.tla.hosting.uses import effects, of_runs
from verifier.tla.interpreter.host.operations import Effect, name_of
from verifier.tla.rewriting import Builder
from verifier.tla.specification import Specification
from verifier.tla.substitution import in_each_action, revealed
from verifier.tla.syntax import Expr, Level, Op

NAME = 'TLCGet("level")'
_SMALLER_SIDE = {Op.LT: 0, Op.LE: 0, Op.GT: 1, Op.GE: 1}


def with_counter(specification: Specification) -> Specification:
    assert specification.initial and specification.next
    at = specification.next.location
    counter, build = s.Variable(NAME, at, len(specification.variables)), Builder(at)

    def read(expr: Expr) -> Expr:
        return s.VariableRef(expr.location, Level.STATE, counter)

    def counted(action: Expr) -> Expr:
        build, now = Builder(action.location), read(action)
        return build.op(
            Op.AND, build.op(Op.EQ, build.op(Op.PRIME, now), build.op(Op.ADD, now, build.literal(1))), action
        )

    def is_level(expr: Expr) -> bool:
        return name_of(expr) == "level"

    copier = Copier(specification.levels, is_level, lambda copy, _: read(copy) if is_level(copy) else copy)
    initial, relation = specification.initial, in_each_action(copier(specification.next), counted)
    first = build.op(Op.EQ, read(initial), build.literal(1))
    return replace(
        with_formulas(specification, copier),
        variables=(*specification.variables, counter),
        initial=Builder(initial.location).op(Op.AND, initial, first),
        next=relation,
    )


def is_in_view(specification: Specification) -> bool:
    """In whatever form. Where a VIEW keeps less than the whole level, a counter gives more runs and loses none."""
    return bool(specification.view) and Effect.LEVEL in effects(specification.expression(specification.view))


def is_only_bounded(specification: Specification) -> bool:
    others = replace(specification, constraints=(), action_constraints=())
    limits = (*specification.constraints, *specification.action_constraints)
    return Effect.LEVEL not in effects(*of_runs(others), *(rest for limit in limits for rest in _beside_bounds(limit)))


def _beside_bounds(formula: Expr) -> Iterator[Expr]:
    """The formula's parts, but for each level that can only make it false by growing."""
    match expr := revealed(formula):
        case s.Builtin(op=Op.AND | Op.OR):
            for operand in expr.arguments:
                yield from _beside_bounds(operand)
        case s.Builtin() if expr.op in _SMALLER_SIDE:
            smaller = _SMALLER_SIDE[expr.op]
            yield from (x for i, x in enumerate(expr.arguments) if i != smaller or name_of(revealed(x)) != "level")
        case _:
            yield expr
