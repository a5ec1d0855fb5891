"""Guesses each variable's shape, and widens a guess that turned out too small.

Soundness needs the shapes to hold every initial state, and a wider shape to cover the one before. Leaving them in a
step is a checked condition, so the rest decides how often the model has to be compiled again.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf

from verifier.core.errors import InputError, Unsupported
from verifier.core.terms import Bound
from verifier.tla.compiler.actions import Evaluators
from verifier.tla.compiler.bounds import Limits, limits_from
from verifier.tla.compiler.encoding import Encoding, Shapes, initial_actions
from verifier.tla.compiler.shapes import Shape
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Variable
from verifier.tla.values import ModelValue, Value

States = Iterable[tuple[Value, ...]]

MAX_DECLARED_MEMBERS = 20_000
SAMPLED_LENGTH = 16
UNBOUNDED_BEYOND = 2**32
GROWTH = 3  # how many times larger a guess may become on the word of a type or of an abstract step


def _affordable(larger: Shape, base: Shape, growth: int = GROWTH) -> bool:
    return larger.bits() <= growth * base.bits() + 64


def initial_shapes(specification: Specification, evaluators: Evaluators) -> dict[Variable, Shape]:
    evaluator = evaluators.fresh()
    shapes = {variable: Shape() for variable in specification.variables}
    for action in initial_actions(evaluator, specification):
        for outcome in action.outcomes:
            for variable, shape in shapes.items():
                try:
                    value, spills = outcome.assigned[variable], evaluator.algebra.has_wide_choice
                    evaluator.algebra.isolated(shape.add_symbolic, evaluator.algebra, value, spills)
                except Unsupported as problem:
                    message = f"the initial value of {variable.name}: {problem.message}"
                    raise Unsupported(message, problem.location or action.label.location) from None
    return shapes


def declared_limits(predicate: Expr, evaluators: Evaluators) -> Limits:
    return limits_from(evaluators.fresh(), predicate, MAX_DECLARED_MEMBERS)


def add_states(shapes: Shapes, states: States) -> None:
    columns = zip(*states, strict=True)
    for shape, column in zip(shapes.values(), columns, strict=False):
        for value in set(column):
            shape.add(value)


def add_samples(shapes: Shapes, states: States) -> None:
    """A random walk can make a sequence far longer than a search gets to, and operators cost the square of that."""
    for variable, column in zip(shapes, zip(*states, strict=True), strict=False):
        if shapes[variable].has_slots:  # any members would do there, so those of a sample say nothing
            continue
        sampled = Shape()
        for value in set(column):
            sampled.add(value)
        _shorten(sampled, shapes[variable])
        shapes[variable].include(sampled)


def _shorten(shape: Shape, known: Shape) -> None:
    fields = known.fields or {}
    if shape.fields and shape.is_sequence:
        longest = max(SAMPLED_LENGTH, 2 * len(fields), len(shape.required))
        shape.fields = {key: item for key, item in shape.fields.items() if key <= longest}
    for key, item in (shape.fields or {}).items():
        _shorten(item, fields.get(key) or Shape())


def declared_types(specification: Specification, evaluators: Evaluators) -> dict[str, Limits]:
    """What each invariant says of the variables, and each definition that is named like a type."""
    found = {}
    names = [name for name in specification.defined_names if "type" in name.lower()]
    for name in dict.fromkeys([*specification.invariants, *names]):
        with suppress(InputError):
            found[name] = declared_limits(specification.expression(name), evaluators)
    return found


def add_declared_types(types: Iterable[Limits], shapes: Shapes, growth: int = GROWTH) -> set[Variable]:
    """Takes each type that is finite and not far larger than the sample.

    Returns the variables that now have room for all that a type allows.
    """
    typed = set()
    for limits in types:
        for variable, limit in limits.items():
            declared = limit.shape.copy()
            is_finite = True
            for part in declared.parts():
                if part.integers and inf in (-part.integers[0], part.integers[1]):
                    part.set_range(None)
                    is_finite = False
            if limit.is_complete and _affordable(declared.include(shapes[variable]), shapes[variable], growth):
                shapes[variable].include(declared)
                typed |= {variable} if is_finite else set()
    return typed


def share_between_keys(shape: Shape) -> None:
    """What was seen at one key of an array or a sequence is likely to turn up at the others."""
    for part in shape.parts():
        is_record = any(type(key) is str for key in part.fields or ())
        if part.fields and not is_record:
            is_queue = part.is_sequence and len(part.required) < len(part.fields)
            common = Shape()
            for item in part.fields.values():
                common.include(item)
            if is_queue or all(
                common.bits() <= 2 * item.bits() + 2 and _alike(item, common) for item in part.fields.values()
            ):
                part.fields = {key: common.copy() for key in part.fields}


def _alike(a: Shape, b: Shape) -> bool:
    def kinds(shape: Shape) -> tuple[bool, ...]:
        return shape.booleans, not shape.integers, not shape.atoms, shape.members is None, shape.fields is None

    return kinds(a) == kinds(b)


def with_successors(encoding: Encoding, everything: bool) -> dict[Variable, Shape]:
    """The shapes with room for what a step might assign, judged without a solver.

    That overestimates, so unless `everything` is asked for it leaves ranges and lengths alone, and any
    variable that would become far larger.
    """
    algebra, shapes = encoding.algebra, {}
    outcomes = [outcome for action in encoding.defined_actions for outcome in action.outcomes]
    for variable, old in encoding.shapes.items():
        shape = old.copy()
        values = {id(outcome.assigned[variable]): outcome.assigned[variable] for outcome in outcomes}
        values.pop(id(encoding.state.current[variable]), None)
        try:
            for value in values.values():
                algebra.isolated(shape.add_symbolic, algebra, value, everything and algebra.has_wide_choice)
        except Unsupported:
            shape = old.copy()
        if not everything:
            _keep_ranges(shape, old)
        shapes[variable] = shape.cover(old) if everything or _affordable(shape, old) else old.copy()
    return shapes


def with_slots(encoding: Encoding) -> dict[Variable, Shape] | None:
    """The shapes with room for any step, if some set then needs slots. No sample can list such a set's members."""
    if not encoding.algebra.has_wide_choice:
        return None
    shapes = with_successors(encoding, everything=True)
    if not any(shape.has_slots for shape in shapes.values()):
        return None
    for variable, shape in shapes.items():
        old = encoding.shapes[variable]
        overshoot(shape, old)
        shape.cover(old)
    return shapes


def _keep_ranges(shape: Shape, old: Shape) -> None:
    if shape.integers and old.integers:
        shape.integers, shape.points = old.integers, old.points
    elif shape.integers and not shape.scattered and shape.integers[1] - shape.integers[0] > 64:
        shape.set_range(None)
    if shape.fields is None or old.fields is None:
        return
    if old.is_sequence:
        shape.fields = {key: shape.fields[key] for key in old.fields}
        shape.is_sequence = True
    shape.required = set(old.required)
    for key, item in old.fields.items():
        _keep_ranges(shape.fields[key], item)


def grown_ranges(shape: Shape, old: Shape) -> Iterator[tuple[Shape, bool, bool]]:
    """The parts whose range is larger than it was, and whether it grew downwards and upwards."""
    if shape.integers and old.integers and shape.integers != old.integers:
        yield shape, shape.integers[0] < old.integers[0], shape.integers[1] > old.integers[1]
    if shape.graph and old.graph:
        yield from grown_ranges(shape.graph, old.graph)
    for key, item in (old.fields or {}).items() if shape.fields else ():
        yield from grown_ranges(shape.at(key), item)
    if shape.others and old.others:
        yield from grown_ranges(shape.others, old.others)


def overshoot(shape: Shape, old: Shape) -> None:
    """Doubles each range that has grown, so that a counter needs few rounds."""
    for part, down, up in grown_ranges(shape, old):
        if part.integers and not part.scattered:
            (lo, hi), width = part.integers, part.integers[1] - part.integers[0] + 1
            part.add_integers(_open(lo - width) if down else lo, _open(hi + width) if up else hi)


def _open(bound: Bound) -> Bound:
    return bound if abs(bound) <= UNBOUNDED_BEYOND else inf if bound > 0 else -inf


def generalise(shape: Shape, atoms: frozenset[object]) -> None:
    """For an induction, which also starts from states that no run reaches: any integer, string or model value."""
    for part in shape.parts():
        if part.integers:
            part.set_range((-inf, inf))
        kinds = {type(value) for value in part.atoms}
        part.atoms |= {value for value in atoms if isinstance(value, str | ModelValue) and type(value) in kinds}


def same_shapes(a: Shapes, b: Shapes) -> bool:
    return all(a[variable].extent() == b[variable].extent() for variable in a)
