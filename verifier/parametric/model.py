"""A TLA+ model with constants left open, and its finite instances."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from pathlib import Path

from verifier.core.errors import InputError, Unsupported
from verifier.parametric.sizes import Sizes, kinds_by_use, smallest_first
from verifier.parametric.witnesses import witness
from verifier.tla.frontend import load_specification
from verifier.tla.model import TlaModel
from verifier.tla.obligations import is_property
from verifier.tla.quantified import OpenEncoding, conjuncts
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level

# Given the constants that the configuration has no say in, and values for some of them.
Load = Callable[[Sequence[str], Mapping[str, str]], Specification]


class OpenModel(TlaModel):
    """No engine can run it: only its instances have states."""

    def __init__(self, load: Load, open_constants: Sequence[str]) -> None:
        super().__init__(load(open_constants, {}))
        self.open_constants = tuple(open_constants)
        self._load = load
        if self.specification.next is None:
            raise InputError(f"{self.name} has no behaviour, so there is nothing to prove for every value")

    def encoding(self, invariant: str | None = None) -> OpenEncoding:
        """Variables have the types that `invariant` states, or else the model does. Raises Unsupported."""
        stated = [] if invariant is None else [self.specification.expression(invariant)]
        return OpenEncoding(self.specification, [*stated, *self._typing])

    @cached_property
    def _typing(self) -> list[Expr]:
        """A wrong guess costs a proof, never soundness: what is built into the sorts is proved with the invariant."""
        specification = self.specification
        names = [*self.type_invariants, *self.invariant_names]
        return list(filter(None, [*map(specification.expression, names), specification.initial]))

    @cached_property
    def type_invariants(self) -> list[str]:
        """State predicates that are named like one, whether or not the configuration lists them."""
        names = dict.fromkeys([*self.invariant_names, *self.specification.defined_names])
        named = [name for name in names if "type" in name.lower() and not is_property(self.specification, name)]
        return [name for name in named if self.specification.expression(name).level is Level.STATE]

    @cached_property
    def is_set(self) -> dict[str, bool]:
        """For each open constant that has a size: whether it is a set of model values, rather than an integer."""
        try:
            return {name: reading.sort is not None for name, reading in self.encoding().readings.items()}
        except Unsupported:
            return kinds_by_use(self.specification)

    def instance(self, values: Mapping[str, int | str]) -> TlaModel:
        """Each value is an integer, a set's size, or TLA+ text. Raises InputError if the ASSUMEs forbid it.

        Other open constants are as in the configuration, or else have some value that the ASSUMEs allow.
        """
        with suppress(InputError):
            return self._instance(values, disjoint=True)
        return self._instance(values, disjoint=False)

    def instances(self) -> Iterator[tuple[Sizes, TlaModel]]:
        """Those that the ASSUMEs allow among a bounded number of sizes, smallest first."""
        for sizes in smallest_first(self.specification, self.is_set):
            with suppress(InputError):
                yield sizes, self.instance(sizes)

    def _instance(self, values: Mapping[str, int | str], disjoint: bool) -> TlaModel:
        texts = {
            name: self._members(name if disjoint else "v", value)
            if isinstance(value, int) and self.is_set.get(name)
            else str(value)
            for name, value in values.items()
        }
        if others := [name for name in self.open_constants if name not in texts]:
            with suppress(InputError):
                configured = TlaModel(self._load(list(texts), texts))
                if configured.restricted_by == self.restricted_by:
                    return configured
        for name in others:
            texts[name] = witness(self._with(texts), name, partial(self._allows, texts, name))
        return self._with(texts)

    def _with(self, texts: Mapping[str, str]) -> TlaModel:
        return TlaModel(self._load(self.open_constants, texts))

    def _allows(self, texts: Mapping[str, str], name: str, text: str) -> bool:
        """Each conjunct of an ASSUME is checked by itself, unless it mentions a constant that is still open."""
        with suppress(InputError):
            specification = self._load(self.open_constants, {**texts, name: text})
            assumed = tuple(each.expr for assumption in specification.assumptions for each in conjuncts(assumption))
            return bool(TlaModel(replace(specification, assumptions=assumed)))
        return False

    def _members(self, name: str, size: int) -> str:
        words = " ".join([*(source.text for source in self.sources), *self.parameters.values()])
        others = {other.lower() for other in self.open_constants if other != name}
        stems = ((name if name.lower() in others else name.lower()) + "_" * extra for extra in count())
        stem = next(stem for stem in stems if not re.search(rf"\b{re.escape(stem)}\d+\b", words))
        return "{" + ", ".join(f"{stem}{number}" for number in range(1, size + 1)) + "}"


def load_open(
    path: Path,
    open_constants: Sequence[str],
    config: Path | None,
    defines: Mapping[str, str],
    include: Sequence[Path],
    spec: str | None,
    constraints: bool,
) -> OpenModel:
    read = partial(load_specification, path, config=config, include=include, spec=spec, use_constraints=constraints)
    return OpenModel(lambda names, values: read(open_constants=names, defines={**defines, **values}), open_constants)
