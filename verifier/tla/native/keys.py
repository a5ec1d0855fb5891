"""The keys under which a search identifies states: the configuration's VIEW, and the least image under a symmetry.

Soundness of a VIEW: each variable that it drops is read only to keep it, to add to it or to append to it. So no step,
constraint or goal depends on its value, and the key has all that decides whether such an update is defined. For a
counter of levels, see `hosting/counter.py`.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from verifier.core.errors import LocatedError
from verifier.kernel.assembler import OWN, Routine
from verifier.kernel.language import I32, I64
from verifier.kernel.threads import Thread
from verifier.tla import syntax as s
from verifier.tla.native.expressions import Expressions
from verifier.tla.native.kernel import images
from verifier.tla.native.scope import Scope, Values
from verifier.tla.native.symmetry import Symmetry
from verifier.tla.specification import Specification
from verifier.tla.syntax import Level, Op


class View(NamedTuple):
    name: str
    items: Sequence[s.Expr]
    dropped: Sequence[int]
    is_proved: bool


class Key(NamedTuple):
    routine: Routine
    width: int
    symmetry: Symmetry | None
    view: View | None


def _items(expr: s.Expr) -> list[s.Expr]:
    if isinstance(expr, s.Call) and not expr.arguments and not expr.definition.is_recursive:
        return _items(expr.definition.body)
    if isinstance(expr, s.Builtin) and expr.op is Op.TUPLE:
        return [item for argument in expr.arguments for item in _items(argument)]
    return [expr]


def view_of(specification: Specification, read: set[int], counter: s.Variable | None) -> View | None:
    """`read` are the variables that the steps, the constraints and the goals depend on."""
    others = [each for each in specification.variables if each is not counter]
    with suppress(LocatedError):
        if specification.view and (expr := specification.expression(specification.view)).level <= Level.STATE:
            items = _items(expr)
            kept = {each.variable.index for each in items if isinstance(each, s.VariableRef)}
            dropped = [each.index for each in others if each.index not in kept]
            return View(f"VIEW {specification.view}", items, dropped, read.isdisjoint(dropped))
    items = [s.VariableRef(each.location, Level.STATE, each) for each in others]
    return View("each state at its first level", items, [], True) if counter else None


def keys(expressions: Expressions, now: Values, symmetry: Symmetry | None, view: View | None) -> list[Key]:
    """The key with both, and then the one with only what is proved, if that is another."""
    proved = symmetry if symmetry and symmetry.fixes_constants else None, view if view and view.is_proved else None
    choices = [(symmetry, view)] + [proved] * (proved != (symmetry, view))
    return [_key(expressions, now, *choice) for choice in choices if any(choice)]


def _key(expressions: Expressions, now: Values, symmetry: Symmetry | None, view: View | None) -> Key:
    out, writer = expressions.out, expressions.writer
    with writer.routine(2) as routine:
        routine.is_exported, (state, key) = True, routine.parameters
        before = out.load(I64, OWN, Thread.FIELDS["now"].offset)
        out.store(I64, OWN, Thread.FIELDS["now"].offset, state)
        with writer.routine() as inner:  # a routine of its own, since a routine reads the state as it starts
            words = [expressions.word(item, Scope({}, now)) for item in view.items] if view else [*now.words.values()]
            if view and view.is_proved:
                words += [out.call(images.shape, now.words[index]) for index in view.dropped]
            for index, word in enumerate([*words, *[0] * (len(words) % 2)]):
                out.store(I32, key, 4 * index, word)
        out.enter(inner)
        out.store(I64, OWN, Thread.FIELDS["now"].offset, before)
        if symmetry:
            out.call(images.take_least_image, key, len(words))
    return Key(routine, 4 * (len(words) + len(words) % 2), symmetry, view)
