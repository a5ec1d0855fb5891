"""What a module still says of a definition that its configuration replaces.

`None == CHOOSE v : v \\notin Values` has to be replaced, as by `None = None`, before TLC can run. The model value
stands for the chosen one, so an open `Values` does not hold it.
"""

from __future__ import annotations

from collections.abc import Iterator

from verifier.core.source import Location, Source
from verifier.tla import syntax as s
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Level


def conditions_of_choices(specification: Specification) -> Iterator[s.Expr]:
    """Yields, for each unbounded CHOOSE that a value replaces, the formula that the value meets its condition."""
    for override, own in specification.replaced.items():
        match own.body:
            case s.Quantified(
                level=Level.CONSTANT, binder=Binder.CHOOSE, bindings=(s.Binding(names=(name,), domain=None),)
            ) if not own.parameters and isinstance(override.body, s.Literal):
                text = f"{override.name} = {own.body.text}"
                at = Location(
                    Source(own.location.source.path, "\n" * (own.location.line - 1) + text), own.location.line
                )
                yield s.Call(at, Level.CONSTANT, s.Definition(text, (name,), own.body.body, at), (override.body,))
