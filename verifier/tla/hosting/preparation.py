"""Reads a model's inputs, checks its assumptions, and works out what kind of search it needs."""

from __future__ import annotations

from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from verifier.core.errors import InputError, LocatedError, Unsupported
from verifier.core.records import dataclass
from verifier.core.results import Name, Premise, PremiseKind
from verifier.core.source import Location, remark_at
from verifier.tla import syntax as s
from verifier.tla.built_in import called, is_built_in
from verifier.tla.copying import with_formulas
from verifier.tla.hosting import counter
from verifier.tla.hosting.folding import Folding
from verifier.tla.hosting.marks import Mark, without_mark
from verifier.tla.hosting.printing import printing
from verifier.tla.hosting.uses import WRITERS, effects, of_runs, parts_of, places_of, uses_of
from verifier.tla.interpreter import TlaMachine
from verifier.tla.interpreter.host.host import Host
from verifier.tla.interpreter.host.operations import Effect, is_input
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level
from verifier.tla.traversal import defined_at, reachable
from verifier.tla.values import TRUE

_MOST_PRINTED = 100
_MOST_NAMED = 3  # places in one listing


class Ordering(Enum):
    """When the search has to be TLC's own."""

    NEVER = auto()
    BEYOND_SAFETY = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class Prepared:
    original: Specification  # whoever restates the model starts from this, and prepares it anew
    specification: Specification
    host: Host
    alias: Expr | None
    postconditions: dict[str, Expr]
    ordering: Ordering = Ordering.NEVER
    has_counter: bool = False  # as the last variable
    is_level_in_view: bool = False
    inputs: Set[Expr] = frozenset()  # the literals that stand for what was read
    is_sampled: bool = False  # it has random choices, which another tool would make otherwise
    mark: Mark | None = None  # the register that runs no longer raise


def prepared(original: Specification) -> Prepared:
    host = Host(original)
    host.permitted, usual = ~Effect.NONE, host.permitted
    folding = Folding(TlaMachine(original, host))
    read = folding.of_inputs()
    specification = replace(with_formulas(original, read), assumptions=tuple(map(read, original.assumptions)))
    alias = specification.expression(original.alias) if original.alias else None
    postconditions = {name: _postcondition(specification, name) for name in original.postconditions}
    for name in filter(None, [*original.invariants, *original.properties, original.view]):
        specification.expression(name)  # which reads its inputs
    specification = replace(specification, notes=(*specification.notes, *_check_assumptions(specification, host)))
    found = Prepared(original, specification, host, alias, postconditions)
    if read.has_met_target:  # most models have no use for the rest, which takes a tenth of a second
        found = _hosted(found, folding)
        usual |= effects(found.specification.initial, *of_runs(found.specification))
    host.permitted = usual
    return replace(found, specification=_with_own_names(found.specification, postconditions))


def _hosted(plain: Prepared, folding: Folding) -> Prepared:
    """For a model that uses the host, once its inputs are folded."""
    specification, host, postconditions = plain.specification, plain.host, list(plain.postconditions.values())
    formulas = [specification.initial, *of_runs(specification), *postconditions]
    notes = _unwritten([*formulas, *plain.original.assumptions], folding, host)
    registers = uses_of(Effect.READ, formulas)
    mark = None
    if not registers or Effect.WRITE not in effects(specification.initial, *of_runs(specification)):
        specification = with_formulas(specification, folding.of_registers(are_read=bool(registers)))
    elif found := without_mark(specification, folding, host):
        specification, mark = found
    specification = replace(specification, initial=specification.initial and folding.of_start()(specification.initial))

    formulas = [specification.initial, *of_runs(specification)]
    drawn = [*folding.samples, *uses_of(Effect.RANDOM, [*formulas, *postconditions, *specification.assumptions])]
    restrictions = [
        *_listing("a random sample", drawn),
        *_listing("a register", registers),
        *_listing("the order of the search", uses_of(Effect.SEARCH, formulas)),
    ]
    # What a worker reads in the midst of a search never gets to the report.
    late = _listing("whatever is read during the search", places_of(is_input, [*formulas, *postconditions]))
    specification = replace(
        specification,
        temporal=tuple(map(_without_chance, specification.temporal)),
        atoms=specification.atoms | set(host.model_values.values()),
        notes=(*specification.notes, *dict.fromkeys([*notes, *folding.notes])),
        warnings=(*specification.warnings, *host.warnings),
        restricted_by=(*specification.restricted_by, *restrictions),
        premises=(*specification.premises, *(Premise(PremiseKind.INPUT, text) for text in late)),
    )

    left, is_level_in_view = effects(*formulas), counter.is_in_view(specification)
    ordering = _ordering(specification, left, is_level_in_view)
    is_level_used = Effect.LEVEL in left or (is_level_in_view and bool(postconditions))
    has_counter = specification.next is not None and (ordering is not Ordering.NEVER or is_level_used)
    return replace(
        plain,
        specification=counter.with_counter(specification) if has_counter else specification,
        ordering=ordering,
        has_counter=has_counter,
        is_level_in_view=is_level_in_view,
        inputs=folding.literals,
        is_sampled=bool(drawn),
        mark=mark,
    )


def listing_also(prepared: Prepared, names: Sequence[str]) -> Specification:
    """The original, with each of these properties that needs the host listed, since the search depends on them."""
    original, specification = prepared.original, prepared.specification
    counters = specification.variables[len(original.variables) :]
    for name in (name for name in names if name not in (*original.invariants, *original.properties)):
        with suppress(LocatedError):  # a built-in property, or a fault that the check will report
            parts = reachable(expr := specification.expression(name))
            if effects(expr) or any(isinstance(x, s.VariableRef) and x.variable in counters for x in parts):
                if expr.level is Level.TEMPORAL:
                    original = replace(original, properties=(*original.properties, name))
                else:
                    original = replace(original, invariants=(*original.invariants, name))
    return original


def evaluation_name(specification: Specification) -> str:
    """The property of a configuration that lists none: nothing undefined is reachable, such as a false Assert."""
    names = (*specification.defined_names, *specification.parameters, *(x.name for x in specification.variables))
    return "built-in evaluation" if "evaluation" in names else "evaluation"


def _with_own_names(specification: Specification, postconditions: dict[str, Expr]) -> Specification:
    """No compiler may take a postcondition for an invariant."""
    what = "a POSTCONDITION without a visit to every state"
    own: dict[Name, Expr] = {name: s.Refused(defined_at(x), Level.STATE, what) for name, x in postconditions.items()}
    own[evaluation_name(specification)] = s.Literal(Location(specification.sources[0], 1), Level.CONSTANT, TRUE)
    return replace(specification, expression=lambda name: own.get(name) or specification.expression(name))


def _without_chance(fairness: Expr) -> Expr:
    """To test a step against its action would draw anew. Then hardly a run is fair, and any liveness would hold."""
    for draw in uses_of(Effect.RANDOM, [fairness]):
        return s.Refused(draw.location, Level.TEMPORAL, "fairness of an action that draws at random")
    return fairness


def _ordering(specification: Specification, left: Effect, is_level_in_view: bool) -> Ordering:
    if left & (Effect.RANDOM | Effect.WRITE | Effect.SEARCH):
        return Ordering.ALWAYS
    if Effect.LEVEL not in left or is_level_in_view:
        return Ordering.NEVER
    return Ordering.BEYOND_SAFETY if counter.is_only_bounded(specification) else Ordering.ALWAYS


def _postcondition(specification: Specification, name: str) -> Expr:
    expr = specification.expression(name)
    if name in (*specification.invariants, *specification.properties):
        raise InputError(f"`{name}` is a POSTCONDITION, so it cannot be another kind of property too", defined_at(expr))
    if expr.level > Level.CONSTANT:
        raise InputError(
            f"POSTCONDITION {name} is evaluated after the search, so it cannot read a variable", defined_at(expr)
        )
    return expr


def _check_assumptions(specification: Specification, host: Host) -> list[str]:
    """Returns what they print."""
    assumptions = tuple(map(printing(specification), specification.assumptions))
    TlaMachine(replace(specification, assumptions=assumptions), host).check_assumptions()
    printed, host.printed = host.printed, []
    more = [f"and {len(printed) - _MOST_PRINTED:,} more values"] if len(printed) > _MOST_PRINTED else []
    return [f"an ASSUME prints {text}" for text in [*printed[:_MOST_PRINTED], *more]]


def _unwritten(formulas: Sequence[Expr | None], folding: Folding, host: Host) -> list[str]:
    """A note on each write that is left out. Raises Unsupported if the model would read back what it writes."""
    calls = [x for x in parts_of(formulas) if isinstance(x, s.Call) and called(x) in WRITERS]
    for call in calls:
        if (file := folding.constant(call.arguments[WRITERS[called(call)]])) and file in host.inputs.files:
            raise Unsupported(f"a model never writes a file, so it cannot read {file} back", call.location)
    users = (call for call in calls if not is_built_in(call.location))
    return sorted(
        remark_at(call.location, f"{called(call)} has no effect, since a model never writes a file") for call in users
    )


def _listing(what: str, uses: Sequence[Expr]) -> list[str]:
    places = list(dict.fromkeys(f"{use.text} at {use.location}" for use in uses))
    more = f", and {len(places) - _MOST_NAMED} more" if len(places) > _MOST_NAMED else ""
    return [f"{what}: {', '.join(places[:_MOST_NAMED])}{more}"] if places else []
