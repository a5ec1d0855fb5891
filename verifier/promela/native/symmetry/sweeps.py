"""A stretch of an atomic sequence that can neither block nor fail, as one term with its loops unrolled.

A loop that clears or counts an array treats the processes in order, but nothing can see the order. So the statements
are put in layers, each after all that it does not commute with (Foata's normal form), and a layer is a bag.

Soundness: two units commute if all that they do to each element that they share is one of these: read it, store the
same constant, or accumulate with the same commutative operator.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from verifier.promela import program as p
from verifier.promela.interpreter.runtime import cut
from verifier.promela.native.symmetry.terms import Op, Term, Writer, may_fail, step_of
from verifier.promela.properties import ACCEPT, PROGRESS
from verifier.promela.reads import subexpressions, written

_MOST_STEPS, _LONGEST_BRANCH = 1000, 16
_SIMPLE = p.Assign | p.Condition | p.Print | p.Constant | p.Ref | p.Unary | p.Binary | p.Conditional
_ACCUMULATING = {"+": "+", "-": "+", "|": "|", "&": "&", "^": "^", "||": "||", "&&": "&&"}
_READ, _WRITE = "read", "write"
Chain = Sequence[p.Transition]


class Sweep(NamedTuple):
    term: Term
    path: Chain  # the transitions that it always takes
    branches: Sequence[tuple[Term, Chain]]  # and those that it may take
    target: p.Node


def is_watched(node: p.Node) -> bool:
    """Whether a property may see a process here even inside an atomic sequence."""
    return node.has_label(ACCEPT.prefix) or node.has_label(PROGRESS.prefix)


def _is_simple(statement: p.Statement) -> bool:
    parts = subexpressions([statement])
    return all(isinstance(x, _SIMPLE) or (isinstance(x, p.Predefined) and x.name == "_pid") for x in parts)


def sweep_from(first: p.Transition, writer: Writer) -> Sweep | None:
    """None unless the transition is an assignment after which an atomic sequence goes on."""
    if first.hold is p.Hold.NOTHING or not isinstance(first.statement, p.Assign):
        return None
    return _Sweeper(writer, first.hold).sweep(first)


class _Sweeper:
    def __init__(self, writer: Writer, hold: p.Hold) -> None:
        self._plain, self._hold = writer, hold
        self._known: dict[p.Variable, int] = {}  # scalars whose stores have been put off
        self._layers: list[list[Term]] = []
        self._uses: dict[Hashable, dict[Hashable, int]] = {}  # for each element and mode, the last layer
        self._branches: list[tuple[Term, Chain]] = []

    def sweep(self, first: p.Transition) -> Sweep | None:
        if not self._take(first):
            return None
        path, node, hold = [first], first.target, first.hold
        for _ in range(_MOST_STEPS):
            options = self._options(node) if hold is self._hold and not is_watched(node) else []
            if len(options) == 1 and self._take(options[0]):
                path.append(options[0])
                node, hold = options[0].target, options[0].hold
            elif len(options) > 1 and (last := self._choose(options)):
                node, hold = last.target, last.hold
            else:
                break
        self._store(list(self._known))
        layers = ((Op.BAG, "layer", tuple(layer)) for layer in self._layers)
        return Sweep(("sweep", hold, *layers), path, self._branches, node)

    def _options(self, node: p.Node) -> list[p.Transition]:
        """Those that may be executable. None, unless one of them surely is."""
        if not all(_is_simple(each.statement) for each in node.transitions):
            return []
        writer = self._plain.knowing(self._known)
        guards = {
            each: writer.truth(each.statement.test) if isinstance(each.statement, p.Condition) else 1
            for each in node.transitions
        }
        if 1 not in guards.values() or any(map(may_fail, guards.values())):
            return []
        sure = {each for each, guard in guards.items() if guard == 1 and all(guards[x] == 0 for x in each.yields_to)}
        return [each for each, guard in guards.items() if guard != 0 and sure.isdisjoint(each.yields_to)]

    def _take(self, transition: p.Transition) -> bool:
        statement = transition.statement
        if isinstance(statement, p.Assign) and len(statement.parts) == 1:
            ((place, value),) = statement.parts
            if not place.indices and (constant := self._plain.knowing(self._known).constant(value)) is not None:
                self._known[place.variable] = cut(constant, place.variable.type)
                return True
        return self._add([[transition]])

    def _choose(self, options: Sequence[p.Transition]) -> p.Transition | None:
        """Takes options that soon meet again, and returns the last transition of one."""
        chains = [list(self._onward(each)) for each in options]
        ends = [[(each.target, each.hold) for each in chain] for chain in chains]
        join = next((end for end in ends[0] if all(end in each for each in ends)), None)
        if join is None:
            return None
        chains = [chain[: each.index(join) + 1] for chain, each in zip(chains, ends, strict=True)]
        return chains[0][-1] if self._add(chains) else None

    def _onward(self, transition: p.Transition) -> Iterator[p.Transition]:
        for _ in range(_LONGEST_BRANCH):
            yield transition
            if (
                transition.hold is not self._hold
                or is_watched(transition.target)
                or len(transition.target.transitions) != 1
            ):
                return
            (transition,) = transition.target.transitions
            if isinstance(transition.statement, p.Condition) and self._plain.truth(transition.statement.test) != 1:
                return

    def _add(self, chains: Sequence[Chain]) -> bool:
        """Adds a choice among these as one unit, if none can fail."""
        statements = [each.statement for chain in chains for each in chain]
        if not all(map(_is_simple, statements)):
            return False
        self._store([place.variable for each in statements for place in written(each)])
        writer = self._plain.knowing(self._known)
        terms = {each: writer.statement(each.statement) for chain in chains for each in chain}
        if any(map(may_fail, terms.values())):
            return False
        firsts = {chain[0]: terms[chain[0]] for chain in chains}
        branches = [(step_of(chain[0], firsts)[1:], *map(terms.get, chain[1:])) for chain in chains]
        unit = Op.BAG, "choice", tuple(branches)
        if len(chains) > 1:
            self._branches += [((unit, branch), chain) for branch, chain in zip(branches, chains, strict=True)]
        if uses := [use for each in statements for use in _uses(each, writer)]:
            self._place(unit, uses)
        return True

    def _store(self, variables: Sequence[p.Variable]) -> None:
        for variable in filter(self._known.__contains__, variables):
            value = self._known.pop(variable)
            self._place(self._plain.setting(variable, value), [((variable,), value)])

    def _place(self, unit: Term, uses: Sequence[tuple[Hashable, Hashable]]) -> None:
        earlier = ((mode, *each) for element, mode in uses for each in self._uses.get(element, {}).items())
        layer = 1 + max((at for mode, other, at in earlier if mode != other or mode == _WRITE), default=-1)
        self._layers += [[]] * (layer == len(self._layers))
        self._layers[layer].append(unit)
        for element, mode in uses:
            modes = self._uses.setdefault(element, {})
            modes[mode] = max(layer, modes.get(mode, 0))


def _uses(statement: p.Statement, writer: Writer) -> Iterator[tuple[Hashable, Hashable]]:
    """Elements, with what is done to them. A store of a constant has that as its mode."""

    def element(ref: p.Expr) -> Hashable:
        return (ref.variable, *map(writer.constant, ref.indices)) if isinstance(ref, p.Ref) else None

    read: list[object] = [statement.test] if isinstance(statement, p.Condition) else []
    for place, value in statement.parts if isinstance(statement, p.Assign) else ():
        if (constant := writer.constant(value)) is not None:
            yield element(place), constant
        elif isinstance(value, p.Binary) and value.operator in _ACCUMULATING and element(value.left) == element(place):
            yield element(place), _ACCUMULATING[value.operator]
            read.append(value.right)
        else:
            yield element(place), _WRITE
            read.append(value)
    refs = (each for each in subexpressions(read) if isinstance(each, p.Ref) and writer.constant(each) is None)
    yield from ((element(each), _READ) for each in refs)
