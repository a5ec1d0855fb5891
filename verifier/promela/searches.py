"""SPIN searches a model in two ways, with a claim running beside its processes or without, and a model may tell.

Under a claim `_nr_pr` counts the claim too, and `timeout` lasts to the end of an atomic sequence and through a
handshake. A model that can tell starts once for each search that its properties need, and a property speaks only of
the runs of its own search.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from verifier.core.properties import A, Connective, Formula, atom, connect
from verifier.promela import program as p
from verifier.promela.properties import BuiltIn, built_ins, transitions_of
from verifier.promela.reads import everything_evaluated, subexpressions, system_values

Searches = tuple[bool, ...]  # whether each has a claim
PLAIN: Searches = (False,)


def has_claim(program: p.Program, name: str) -> bool | None:
    """Whether SPIN checks this property with a claim. None for a plain expression, which speaks of every search."""
    if kind := built_ins(program).get(name):
        return kind in (BuiltIn.NEVER, BuiltIn.PROGRESS)
    return True if name in program.ltl or program.formula(name).atom is None else None


def searches_for(program: p.Program, names: Iterable[str], own_names: Iterable[str]) -> Searches:
    """A plain expression gets the searches of the model's own properties."""
    names = list(names)
    if not tells_searches_apart(program, names):
        return PLAIN
    needed = {has_claim(program, name) for name in names}
    if None in needed:
        needed |= {has_claim(program, name) for name in own_names}
    return tuple(each for each in (False, True) if each in needed)


def tells_searches_apart(program: p.Program, names: Iterable[str]) -> bool:
    formulas = (program.formula(name) for name in names if name not in (*built_ins(program), *program.ltl))
    read = system_values([*everything_evaluated(program), *(each for formula in formulas for each in formula.atoms())])
    return "_nr_pr" in read or ("timeout" in read and reads_timeout_again(program, under_claim=True))


def reads_timeout_again(program: p.Program, under_claim: bool) -> bool:
    """Whether `timeout` may be read while it lasts from an earlier statement.

    It is true only where no move can be made without it, so that statement is at a node that reads it too.
    """
    transitions = list(transitions_of(program))
    reading = {each for each in transitions if "timeout" in system_values([each.statement])}
    in_clause = "timeout" in system_values(proctype.provided for proctype in program.proctypes)
    asks_others = any(
        isinstance(part, p.ProcessQuery | p.Outranked) for part in subexpressions(everything_evaluated(program))
    )
    if in_clause or (reading and asks_others):
        return True
    nodes = (node for proctype in program.proctypes for node in proctype.nodes)
    taken = [each for node in nodes if not reading.isdisjoint(node.transitions) for each in node.transitions]
    receives = [each for each in transitions if isinstance(each.statement, p.Receive)]
    later: set[p.Transition] = set()
    for transition in taken:
        lasts = transition.hold is p.Hold.D_STEP or (under_claim and transition.hold is p.Hold.ATOMIC)
        fresh = set(transition.target.transitions if lasts else ())
        if under_claim and isinstance(transition.statement, p.Send):
            fresh.update(receives)
        taken += fresh - later
        later |= fresh
    return not reading.isdisjoint(later)


def only_where(applies: A, formula: Formula[A]) -> Formula[A]:
    """The formula, and true of the runs on which the atom `applies` is false. That atom never changes on a run."""
    if formula.connective is Connective.NEVER:
        test = (len(formula.operands), True)
        edges = tuple(edge._replace(condition=(*edge.condition, test)) for edge in formula.edges)
        return replace(formula, operands=(*formula.operands, atom(applies)), edges=edges)
    return replace(formula, connective=Connective.OR, operands=(connect(Connective.NOT, atom(applies)), formula))
