"""Values, in an instance, for open constants that have no size, such as a set of quorums."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from random import Random

from verifier.core.errors import EvaluationError, InputError
from verifier.parametric.sizes import open_name
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.excerpts import conjuncts
from verifier.tla.model import TlaModel
from verifier.tla.quantified.declarations import memberships

MOST_TRIES = 32  # Tuning: each try reads the model again


def witness(partial: TlaModel, name: str, is_allowed: Callable[[str], bool], random: Random | None = None) -> str:
    """A member of the set that an ASSUME puts the constant in, or of `SUBSET S` as many of S as will go together.

    In `partial`, the constants that the set depends on have values. Raises InputError if there is no such ASSUME.
    With `random`, it is some other value that is allowed.
    """
    stated = (each.expr for assumption in partial.specification.assumptions for each in conjuncts(assumption))
    for collection in (within for each in stated for member, within in memberships(each) if open_name(member) == name):
        if isinstance(collection, s.Builtin) and collection.op is s.Op.POWERSET:
            members, kept = _members(partial, collection.arguments[0]), list[str]()
            if random:  # either a few large members, or any half
                members = members[:1] if random.random() < 0.5 else random.sample(members, (len(members) + 1) // 2)
            for text in members:
                if is_allowed(set_of([*kept, text])):
                    kept.append(text)
            return set_of(kept or (members if is_allowed(set_of(members)) else []))
        members = _members(partial, collection)
        if allowed := next(filter(is_allowed, random.sample(members, len(members)) if random else members), None):
            return allowed
    raise InputError(f"no value of {name} was found")


def _members(partial: TlaModel, within: s.Expr) -> list[str]:
    """The set's members as text. The longest come first, since large sets overlap."""
    try:
        members = partial.machine().evaluate(within)
    except EvaluationError as error:
        raise InputError(error.message, error.location) from None
    texts = map(format_value, members) if isinstance(members, frozenset) else ()
    return sorted(texts, key=lambda text: (-len(text), text))[:MOST_TRIES]


def set_of(members: Iterable[str]) -> str:
    return "{" + ", ".join(members) + "}"
