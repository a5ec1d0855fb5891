"""A relation as SMT-LIB 2.6 functions, and as VMT-LIB (Cimatti, Griggio and Tonetta, SMT 2022).

Symbols are plain ones, which every reader takes. Those made from a model's names end in `@` and a role, so they clash
with no word of SMT-LIB.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from verifier.core.terms import Term
from verifier.core.walk import postorder
from verifier.export.encoding import Encoding, printable
from verifier.export.names import plain_names
from verifier.export.relation import Relation
from verifier.solvers.smtlib import sort_of
from verifier.solvers.standalone import formula, joined, logic_of, within


class _Bodies:
    """The symbols of a relation, and its formulas over them."""

    def __init__(self, relation: Relation) -> None:
        self._relation = relation
        stems = plain_names(variable.name for variable in relation.variables)
        self.now, self.next = (
            {variable: f"{stem}@{role}" for variable, stem in zip(relation.variables, stems, strict=True)}
            for role in ("now", "next")
        )
        stems = plain_names(variable.name for variable in relation.inputs)
        self.inputs = {variable: f"{stem}@input" for variable, stem in zip(relation.inputs, stems, strict=True)}
        stems = plain_names(relation.invariants)
        self.invariants = {name: f"{stem}@holds" for name, stem in zip(relation.invariants, stems, strict=True)}

    def of_state(self, *terms: Term, with_ranges: bool = False) -> str:
        conditions = (formula(postorder([term]), dict(self.now)) for term in terms)
        return joined("and", [*_in_range(self.now if with_ranges else {}), *conditions])

    def transition(self) -> str:
        following = {self._relation.following[variable]: symbol for variable, symbol in self.next.items()}
        step = formula(postorder([self._relation.step]), self.now | self.inputs | following)
        return joined("and", [*_in_range(self.now), *_in_range(self.inputs), *_in_range(self.next), step])


def _in_range(symbols: Mapping[Term, str]) -> Iterator[str]:
    return (bounds for variable, symbol in symbols.items() for bounds in within(symbol, variable))


def _file(encoding: Encoding, usage: Iterable[str], commands: Iterable[str]) -> bytes:
    comments = [f"; {line}" for line in (*encoding.header, *usage)]
    return "\n".join([*comments, *commands, ""]).encode("ascii")


def smt2(encoding: Encoding) -> bytes:
    relation = encoding.relation
    bodies = _Bodies(relation)

    def define(name: str, body: str, *more: Mapping[Term, str]) -> str:
        parameters = " ".join(
            f"({symbol} {sort_of(v)})" for group in (bodies.now, *more) for v, symbol in group.items()
        )
        return f"(define-fun {name} ({parameters}) Bool\n  {body})"

    commands = [
        f"(set-logic {logic_of(relation.nodes)})",
        define("wellformed", bodies.of_state(relation.wellformed, with_ranges=True)),
        define("init", bodies.of_state(relation.initial, with_ranges=True)),
        define("trans", bodies.transition(), bodies.inputs, bodies.next),
    ]
    for name, term in relation.invariants.items():
        commands += [f"; {printable(name)}", define(bodies.invariants[name], bodies.of_state(term))]
    commands.append(define("safe", bodies.of_state(*relation.invariants.values())))
    usage = [
        "trans takes a state, the inputs of a step, and the next state. The other functions take a state.",
        "safe is the conjunction of all the properties. Every reachable state is wellformed.",
    ]
    return _file(encoding, usage, commands)


def vmt(encoding: Encoding) -> bytes:
    relation = encoding.relation
    bodies = _Bodies(relation)

    def annotate(name: str, body: str, attribute: str, sort: str = "Bool") -> str:
        return f"(define-fun {name} () {sort} (! {body} {attribute}))"

    commands = [f"(set-logic {logic_of(relation.nodes)})"]
    for variable, now in bodies.now.items():
        sort, then = sort_of(variable), bodies.next[variable]
        commands += [f"(declare-fun {symbol} () {sort})" for symbol in (now, then)]
        commands.append(annotate(f"{now}.state", now, f":next {then}", sort))
    commands += [f"(declare-fun {symbol} () {sort_of(variable)})" for variable, symbol in bodies.inputs.items()]
    commands += [
        annotate("init", bodies.of_state(relation.initial, with_ranges=True), ":init true"),
        annotate("trans", bodies.transition(), ":trans true"),
        annotate("safe", bodies.of_state(*relation.invariants.values()), ":invar-property 0"),
    ]
    usage = ["property 0: all of the others"]
    for index, (name, term) in enumerate(relation.invariants.items(), 1):
        commands.append(annotate(bodies.invariants[name], bodies.of_state(term), f":invar-property {index}"))
        usage.append(f"property {index}: {printable(name)}")
    return _file(encoding, usage, commands)
