"""A relation as SMT-LIB 2.6 functions, and as VMT-LIB (Cimatti, Griggio and Tonetta, SMT 2022).

Symbols are plain ones, which every reader takes. Those made from a model's names end in `@` and a role, so they clash
with no word of SMT-LIB.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf

from verifier.core.terms import CONST, DIV, MOD, MUL, VAR, Term
from verifier.core.walk import postorder
from verifier.export.encoding import Encoding, printable
from verifier.export.names import plain_names
from verifier.export.relation import Relation

INLINE_LIMIT = 200  # longer expressions get a name, which bounds their nesting


def _numeral(value: float) -> str:
    return str(int(value)) if value >= 0 else f"(- {-int(value)})"


def _sort(term: Term) -> str:
    return "Bool" if term.is_bool else "Int"


def _all(parts: Sequence[str]) -> str:
    return "(and\n    " + "\n    ".join(parts) + ")" if parts[1:] else parts[0]


def _in_range(symbols: Mapping[Term, str]) -> Iterator[str]:
    for variable, symbol in symbols.items():
        if not variable.is_bool and variable.lo != -inf:
            yield f"(<= {_numeral(variable.lo)} {symbol})"
        if not variable.is_bool and variable.hi != inf:
            yield f"(<= {symbol} {_numeral(variable.hi)})"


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

    def logic(self) -> str:
        """Linear logics have no `div` or `mod`, not even by a constant."""
        nodes = self._relation.nodes
        is_linear = not any(t.op in (DIV, MOD) or (t.op is MUL and t.args[1].op is not CONST) for t in nodes)
        return f"(set-logic {'QF_LIA' if is_linear else 'QF_NIA'})"

    def of_state(self, *terms: Term, with_ranges: bool = False) -> str:
        return self._formula(list(_in_range(self.now)) if with_ranges else [], terms, {})

    def transition(self) -> str:
        ranges = [*_in_range(self.now), *_in_range(self.inputs), *_in_range(self.next)]
        return self._formula(ranges, [self._relation.moves], self._relation.updates)

    def _formula(self, ranges: list[str], conditions: Sequence[Term], updates: Mapping[Term, Term]) -> str:
        """Shared terms are bound by `let`, as many at a time as are independent."""
        roots = [*conditions, *updates.values()]
        order = postorder(roots)
        uses = Counter([*roots, *(arg for term in order for arg in term.args)])
        texts, depths = self.now | self.inputs, dict.fromkeys(order, 0)
        layers: dict[int, list[str]] = {}
        for term in order:
            if term.op is CONST:
                texts[term] = str(bool(term.value)).lower() if term.is_bool else _numeral(term.value)
            elif term.op is not VAR:
                text = texts[term] = f"({term.op.value} {' '.join(texts[arg] for arg in term.args)})"
                depths[term] = max(depths[arg] for arg in term.args)
                if uses[term] > 1 or len(text) > INLINE_LIMIT:
                    texts[term] = f"t{term.id}"
                    layers.setdefault(depths[term], []).append(f"(t{term.id} {text})")
                    depths[term] += 1
        effects = [f"(= {self.next[variable]} {texts[value]})" for variable, value in updates.items()]
        lets = "".join("(let (" + "\n        ".join(layers[depth]) + ")\n  " for depth in sorted(layers))
        return lets + _all([*ranges, *(texts[term] for term in conditions), *effects]) + ")" * len(layers)


def _file(encoding: Encoding, usage: Iterable[str], commands: Iterable[str]) -> bytes:
    comments = [f"; {line}" for line in (*encoding.header, *usage)]
    return "\n".join([*comments, *commands, ""]).encode("ascii")


def smt2(encoding: Encoding) -> bytes:
    relation = encoding.relation
    bodies = _Bodies(relation)

    def define(name: str, body: str, *more: Mapping[Term, str]) -> str:
        parameters = " ".join(f"({symbol} {_sort(v)})" for group in (bodies.now, *more) for v, symbol in group.items())
        return f"(define-fun {name} ({parameters}) Bool\n  {body})"

    commands = [
        bodies.logic(),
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

    commands = [bodies.logic()]
    for variable, now in bodies.now.items():
        sort, then = _sort(variable), bodies.next[variable]
        commands += [f"(declare-fun {symbol} () {sort})" for symbol in (now, then)]
        commands.append(annotate(f"{now}.state", now, f":next {then}", sort))
    commands += [f"(declare-fun {symbol} () {_sort(variable)})" for variable, symbol in bodies.inputs.items()]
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
