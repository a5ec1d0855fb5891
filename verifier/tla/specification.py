"""A module under its configuration: what the interpreter and the compiler start from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from verifier.core.records import dataclass
from verifier.core.results import Name, Premise
from verifier.core.source import Source
from verifier.tla.levels import Levels
from verifier.tla.syntax import Definition, Expr, Variable
from verifier.tla.values import Order


class Chosen(NamedTuple):
    """The constants that a predicate gives several values. They are the first of the variables."""

    variables: tuple[Variable, ...]
    name: str  # by which an expression can refer to `formula`
    formula: Expr  # what the predicate and the ASSUMEs say of them, as an initial condition


@dataclass(frozen=True)
class Specification:
    """Every expression here is closed: it mentions no parameter that it does not bind."""

    name: str  # the root module's file name
    sources: tuple[Source, ...]  # the user's modules and configuration
    parameters: Mapping[str, str]  # each constant's value, as text
    variables: tuple[Variable, ...]
    chosen: Chosen | None
    assumptions: tuple[Expr, ...]
    initial: Expr | None  # None, like `next`, for a module with only assumptions to check
    next: Expr | None
    temporal: tuple[Expr, ...]  # the other conjuncts of the specification: fairness, as a rule
    invariants: tuple[str, ...]
    properties: tuple[str, ...]
    check_deadlock: bool
    # The names of the built-in properties, which give way to the module's own names.
    deadlock_name: str
    assumptions_name: str
    constraints: tuple[Expr, ...]
    action_constraints: tuple[Expr, ...]
    symmetry: str  # the name that the configuration gives for each of these two, or nothing
    view: str
    trusts_reductions: bool  # they may be used unproved
    alias: str  # the name of what traces show in place of the variables, or nothing
    postconditions: tuple[str, ...]  # the names of what must be true when a complete search has ended
    is_configured: bool  # whether there is a configuration file
    restricted_by: tuple[str, ...]
    premises: tuple[Premise, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    atoms: frozenset[object]  # every string and model value that the user's modules and configuration mention
    order: Order  # in which TLC sorts this model's values
    replaced: Mapping[Definition, Definition]  # for each override of a definition, the module's own
    # Resolves a name, or any expression, in the root module; the same text gives the same object.
    expression: Callable[[Name], Expr]
    levels: Levels  # of its definitions, for whoever builds new expressions from them
    defined_names: tuple[str, ...]  # the root module's definitions without parameters
    # `expression` refuses a property whose Guess or Gen would add to `restricted_by`. This gives it and the additions.
    restricted: Callable[[str], tuple[Expr, Sequence[str]]] | None = None
    # The most members of what the compiler chooses from `SUBSET Int` or `Seq(S)`. `restricted_by` has to name it.
    collection_bound: int | None = None
