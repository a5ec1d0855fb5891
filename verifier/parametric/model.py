"""A TLA+ model with constants left open, and its finite instances."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, count, takewhile
from math import inf
from random import Random
from time import monotonic

from verifier.core.errors import InputError, LocatedError, Unsupported
from verifier.core.results import Result
from verifier.parametric.overrides import conditions_of_choices
from verifier.parametric.sizes import CONFIGURED, Values, kinds_by_use, smallest_first
from verifier.parametric.witnesses import set_of, witness
from verifier.tla.display import format_value
from verifier.tla.excerpts import conjuncts
from verifier.tla.horizon import is_infinite
from verifier.tla.interpreter import TlaMachine
from verifier.tla.kinds import sort_of
from verifier.tla.model import Load, TlaModel
from verifier.tla.quantified.encoding import OpenEncoding, constants_of
from verifier.tla.specification import Specification
from verifier.tla.structure import is_initial_only
from verifier.tla.syntax import Binder, Builtin, Call, Expr, Level, Op, OpenConstant, Quantified, RecursiveFunction
from verifier.tla.traversal import reachable
from verifier.tla.values import FALSE, Value

SHARED = "v"  # the stem of the names of members that several sets share


class OpenModel(TlaModel):
    """A model with open constants. No engine can run it: only its instances have states."""

    def __init__(self, load: Load, open_constants: Sequence[str], theorems: Sequence[Result] = ()) -> None:
        """`theorems` are proofs of named statements, each of which is true whatever the state."""
        self.open_constants, self._read, self.theorems = tuple(open_constants), load, theorems
        self.has_instance: bool | None = None  # whether a search found one, once there has been a search
        self.witnesses: dict[Hashable, str] = {}  # the values that were found for constants with no size
        self._further: tuple[str, ...] = ()
        self._encodings: dict[str | None, OpenEncoding] = {}
        specification = load(open_constants, {})
        for name in specification.postconditions:
            raise Unsupported(f"POSTCONDITION {name} speaks of one complete search, so every constant needs a value")
        self._configuration: Specification | None = None  # with its own values for the open constants
        with suppress(InputError):
            self._configuration = load((), {})
        choices = conditions_of_choices(self._configuration) if self._configuration else ()
        self._unmet = {each.text for each in choices if self._configured_value(each) is FALSE}
        super().__init__(self._assuming_all(specification))

    def _assuming_all(self, specification: Specification) -> Specification:
        """Assumes the conditions of replaced CHOOSEs, except any false in the configuration, which a proof covers."""
        choices = [each for each in conditions_of_choices(specification) if each.text not in self._unmet]
        further = map(specification.expression, self._further)
        return replace(specification, assumptions=(*specification.assumptions, *choices, *further))

    def _load(self, names: Sequence[str], values: Mapping[str, str]) -> Specification:
        return self._assuming_all(self._read(names, values))

    def assuming(self, texts: Sequence[str]) -> OpenModel:
        """The same model with these ASSUMEs as well."""
        other, specification = copy(self), self.specification
        other._further, other._encodings = (*self._further, *texts), {}
        other.has_instance, other.witnesses = None, {}
        further = map(specification.expression, texts)
        other.specification = replace(specification, assumptions=(*specification.assumptions, *further))
        return other

    @cached_property
    def _configured_machine(self) -> TlaMachine | None:
        return TlaMachine(self._configuration) if self._configuration else None

    def _configured_value(self, expr: Expr) -> Value | None:
        with suppress(LocatedError):
            return self._configured_machine.evaluate(expr) if self._configured_machine else None
        return None

    def configured(self, text: str) -> Value | None:
        """The value of a constant expression in the configuration's own instance, if there is one."""
        with suppress(InputError):
            return self._configured_value(self._configuration.expression(text)) if self._configuration else None
        return None

    def encoding(self, invariant: str | None = None) -> OpenEncoding:
        """The encoding, with the types that `invariant` states, or else the model does. Raises Unsupported."""
        if invariant not in self._encodings:
            stated = [] if invariant is None else [self.specification.expression(invariant)]
            typing = [*stated, *self._typing]
            self._encodings[invariant] = OpenEncoding(self.specification, typing, self.open_constants, self.computed)
        return self._encodings[invariant]

    def computed(self, constant: Expr) -> Value | None:
        """The value of a constant that mentions nothing open, if it chooses or recurs: axioms leave that open."""
        parts = reachable(constant)
        if any(map(_is_opaque, parts)) and not any(isinstance(each, OpenConstant) for each in parts):
            with suppress(LocatedError):
                return None if is_infinite(constant) else self.machine().evaluate(constant)
        return None

    @cached_property
    def _typing(self) -> list[Expr]:
        """Formulas that may give types. A wrong guess is still sound, as the types are proved with the invariant."""
        specification = self.specification
        names = [*self.type_invariants, *self.invariant_names]
        return list(filter(None, [*map(specification.expression, names), specification.initial]))

    @cached_property
    def type_invariants(self) -> list[str]:
        """The state predicates with "type" in their names, whether or not the configuration lists them."""
        names = dict.fromkeys([*self.invariant_names, *self.specification.defined_names])
        named = [name for name in names if "type" in name.lower() and not is_initial_only(self.specification, name)]
        return [name for name in named if self.specification.expression(name).level is Level.STATE]

    @cached_property
    def is_set(self) -> dict[str, bool]:
        """For each open constant that has a size: whether it is a set, rather than an integer."""
        specification = self.specification
        with suppress(Unsupported):  # the constants alone, since the variables' types may take long to infer
            readings = constants_of(specification, self._typing, self.open_constants, self.computed).readings
            return {name: reading.sort is not None for name, reading in readings.items()}
        return kinds_by_use(self.specification)

    def instance(self, values: Values, seed: int = 0) -> TlaModel:
        """An instance whose sized sets are disjoint, if the ASSUMEs allow that. Raises InputError if they forbid it.

        Other open constants are as in the configuration, or else have some value that the ASSUMEs allow.
        With a `seed`, they have a random one of those.
        """
        with suppress(InputError):
            return self._instance(values, seed, disjoint=True)
        return self._instance(values, seed, disjoint=False)

    def own_instance(self) -> TlaModel:
        """The configuration's instance. Raises InputError if there is none, or the ASSUMEs forbid it."""
        if self._configuration and self._configuration.restricted_by == self.specification.restricted_by:
            return TlaModel(self._assuming_all(self._configuration))
        values = {name: self.configured(name) for name in self.open_constants}  # without its overrides of Nat
        if len(texts := {name: format_value(each) for name, each in values.items() if each is not None}) < len(values):
            raise InputError("the configuration gives no instance")
        return self._with(texts)

    def may_clash(self, instance: TlaModel) -> bool:
        """Whether an open set has a member in this instance that cannot be compared with every value."""
        values = [instance.value_of(name) for name, is_set in self.is_set.items() if is_set]
        return not all(isinstance(each, frozenset) and all(sort_of(m) is None for m in each) for each in values)

    def instances(self, until: float = inf) -> Iterator[TlaModel]:
        """The instances that the ASSUMEs allow: a bounded number of sizes, smallest first, then the configuration's."""
        sizes = takewhile(lambda _: monotonic() < until, smallest_first(self.specification, self.is_set))
        for values in chain(sizes, [CONFIGURED]):
            with suppress(InputError):
                yield self.instance(values)

    def _instance(self, values: Values, seed: int, disjoint: bool) -> TlaModel:
        texts = {
            name: set_of(self.members(name if disjoint else SHARED, value))
            if isinstance(value, int) and self.is_set.get(name)
            else str(value)
            for name, value in values.items()
        }
        if (others := [name for name in self.open_constants if name not in texts]) and not seed:
            with suppress(InputError):
                return TlaModel(self._load(list(texts), texts)) if texts else self.own_instance()
        for name in others:
            if (key := (name, seed, *texts.items())) not in self.witnesses:
                allows, random = partial(self._allows, texts, name), Random(seed) if seed else None
                self.witnesses[key] = witness(self._with(texts), name, allows, random)
            texts[name] = self.witnesses[key]
        return self._with(texts)

    def _with(self, texts: Mapping[str, str]) -> TlaModel:
        return TlaModel(self._load(self.open_constants, texts))

    def _allows(self, texts: Mapping[str, str], name: str, text: str) -> bool:
        """Whether the ASSUMEs allow this value. Only conjuncts that mention a still open constant go unchecked."""
        with suppress(InputError):
            specification = self._load(self.open_constants, {**texts, name: text})
            assumed = tuple(each.expr for assumption in specification.assumptions for each in conjuncts(assumption))
            return bool(TlaModel(replace(specification, assumptions=assumed)))
        return False

    def members(self, name: str, size: int) -> list[str]:
        """New model values, called after a set."""
        words = " ".join([*(source.text for source in self.sources), *self.parameters.values()])
        others = {other.lower() for other in self.open_constants if other != name}
        plain = (name if name.lower() in others else name.lower()).replace("_", "")  # `_` might make the value typed
        stems = (plain + "x" * extra for extra in count())
        stem = next(stem for stem in stems if not re.search(rf"\b{re.escape(stem)}\d+\b", words))
        return [f"{stem}{number}" for number in range(1, size + 1)]


def _is_opaque(expr: Expr) -> bool:
    match expr:
        case Quantified():
            return expr.binder is Binder.CHOOSE and all(each.domain for each in expr.bindings)
        case Call():
            return expr.definition.is_recursive
    return isinstance(expr, RecursiveFunction) or (isinstance(expr, Builtin) and expr.op in (Op.FOLD_SET, Op.TO_STRING))
