"""A symbol for something with a binder, such as a sum: a template applied to what the binder leaves free."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import ClassVar

from verifier.core.records import dataclass
from verifier.logic.quantifiers import is_outside
from verifier.logic.rewriting import rewritten, substituted
from verifier.logic.terms import BOOL, Op, Sort, Store, Symbol, Term, store_of

# Gives a ground term, with its variables replaced by each tuple of the values that a finite structure has for them.
Expand = Callable[[Sequence[Term]], Iterable[dict[Term, Term]]]
_VARIABLE, _PARAMETER = 0, -1  # in place of a binder's height, which is positive


@dataclass(frozen=True)
class Template:
    """Terms in some variables, with a parameter for each greatest part that does not depend on those.

    Expressions that differ only in such parts share a template, and so a symbol. A solver then knows that they are
    equal wherever their arguments are.
    """

    variables: tuple[Term, ...]
    parameters: tuple[Term, ...]
    terms: tuple[Term, ...]

    @property
    def store(self) -> Store:
        return store_of(self.variables)

    def at(self, arguments: Sequence[Term], point: Sequence[Term]) -> list[Term]:
        """The terms. Any arguments beyond the parameters are ignored."""
        values = dict(zip((*self.variables, *self.parameters), (*point, *arguments), strict=False))
        return [substituted(term, values) for term in self.terms]

    def point(self) -> list[Term]:
        """New variables in place of its own."""
        return [self.store.variable(each.sort) for each in self.variables]


def template_of(variables: Sequence[Term], terms: Sequence[Term]) -> tuple[Template, list[Term]]:
    """The template, and the arguments for its parameters."""
    store, parameters = store_of(variables), dict[Term, Term]()
    own = {each: store.bound(_VARIABLE, place, each.sort) for place, each in enumerate(variables)}

    def abstracted(part: Term) -> Term | None:
        if not is_outside(part, own):
            return own.get(part)
        if part.op is Op.LITERAL and (part.sort is BOOL or part in terms):
            return part
        return parameters.setdefault(part, store.bound(_PARAMETER, len(parameters), part.sort))

    abstractions = tuple(rewritten(term, abstracted) for term in terms)
    return Template(tuple(own.values()), tuple(parameters.values()), abstractions), list(parameters)


@dataclass(frozen=True)
class Meaning:
    """What the symbols of one template stand for. Every axiom must be true of that, whatever the arguments."""

    template: Template

    about: ClassVar[str]  # as a certificate lists it among its assumptions

    def symbol(self, name: str, sort: Sort, role: Hashable = None) -> Symbol:
        """A script that mentions it gets the axioms."""
        symbol = self.helper(name, sort, role)
        symbol.meaning = self
        return symbol

    def helper(self, name: str, sort: Sort, role: Hashable = None) -> Symbol:
        """A symbol that only the axioms mention."""
        return self.template.store.symbol((self, name, role), name, sort)

    def axioms(self, application: Term) -> Iterable[Term]:
        return ()

    def expansion(self, application: Term, expand: Expand) -> Term | None:
        """Its value in a finite structure, if that is better had by computing it than from the axioms."""
        return None
