"""Promela programs whose processes are interchangeable, or would be but for one detail.

Few wrong symmetries change a verdict. So the states that get one key must also be bisimilar in the interpreter's graph.
"""

from __future__ import annotations

import ctypes
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import Any

from campaign import engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.native.comparison import FLOORS, Comparison
from campaign.promela_programs import CLAIMS, FORMULAS, NEXT_FORMULAS
from verifier.core.errors import EvaluationError
from verifier.core.limits import Limits
from verifier.core.model import Machine, Model, State
from verifier.core.properties import GoalKind
from verifier.engines.enumeration import expansion
from verifier.engines.enumeration.program import compiled
from verifier.engines.job import Job
from verifier.kernel.successors import Entry

# `$` is a member's own name, `#` that of any one member, `~` a value that names none, and `N` one more than the last.
# `<a|b>` is `a` for each member, which is `%` there, with `b` between. `g < 3` keeps `g` from being renamed.
DECLARATIONS = {
    "g": "unsigned g : 2;",
    "a": "bit a[N];",
    "b": "bit b[N];",
    "owner": "byte owner = ~;",
    "wide": "short wide = ~;",
    "link": "byte link[N] = ~;",
    "m": "typedef Row { bit of_[N] }; Row m[N];",
    "q": "chan q = [2] of { byte };",
    "r": "chan r = [0] of { byte };",
    "c": "chan c[N] = [1] of { bit };",
    "post": "chan post = [1] of { chan };",
}
# A program takes its statements from one or two themes. Each has those of members, of a server, and flaws.
THEMES = {
    "counter": (
        ("g++", "g = 1", "g != 1", "if :: g == 2 -> g = 0 :: else fi", "atomic { g < 2 -> g++ }", "assert(g != 3)"),
        ("g = 0", "timeout -> g = 3", "_nr_pr == 1 -> g = 3", "g == 2 -> g = 3"),
        ("g = $", "if :: $ == # -> g = 3 :: else fi", "_nr_pr == 3 -> g = 3", "g = _nr_pr", "_last == # -> g = 3"),
    ),
    "flags": (
        (
            *("a[$] = 1", "a[$] = 1 - a[$]", "a[$] = 1; b[$] = a[$]", "a[$] -> g++", "g = <a[%]| + >"),
            *("if <:: a[%] -> a[%] = 0| > :: else fi", "<($ == % OR !a[%])| && > -> a[$] = 1", "a[$] = 1; a[$] = 0"),
        ),
        ("<a[%]| && > -> g = 3", "if <:: a[%] -> b[%] = 1| > fi", "g = (<a[%]| OR >)", "assert(<a[%]| + > < 3)"),
        (
            *("a[#] = 0", "a[#] -> g = 3", "<a[%] = 0|; >", "a[$] = 1; g = a[($ + 1) MOD N]", "g = a[g MOD N]"),
            *("d_step { if <:: a[%] -> a[%] = 0| > :: else fi }; skip", "g = <a[%]| - >"),
            "if <:: a[%] -> g = %| > :: else fi",
        ),
    ),
    "turns": (  # stored states give the turn to the first member, so the lines of the others seem idle
        ("atomic { !(<a[%]| OR >) -> a[$] = 1 }; !a[$]", "atomic { owner == ~ -> owner = $ }; owner == ~; g++"),
        ("if <:: a[%] ->\n a[%] = 0|\n> fi", "if <:: owner == % ->\n owner = ~|\n> fi"),
        ("if <:: a[%] ->\n g = %|\n> fi",),
    ),
    "owner": (
        (
            *("owner = $", "atomic { owner == ~ -> owner = $ }", "owner == $ -> g++", "owner = ~", "t = owner"),
            *("if :: owner != $ -> g = 2 :: else fi", "t = owner; owner = $; link[$] = t", "t = $; g = (t == owner)"),
            *("if :: owner != ~ -> a[owner] = 1 :: else fi; a[$] -> g++", "link[$] == $ -> g++", "wide = owner"),
        ),
        ("owner = ~", "if <:: owner = %| > fi", "a[owner] = 0", "owner != ~ -> g = (link[owner] == owner)"),
        (
            *(
                "owner = $; g = (owner > #)",
                "owner = #",
                "owner = $; owner++",
                "owner = $; if :: owner -> g++ :: else fi",
            ),
            *("wide = $; wide = 256 + #; owner = wide; g = (owner == $)", "owner = 256 + #; g = (owner == $)"),
            *("owner = $; g = (owner == #)", "owner = $; g = (owner != ~ && ranks[owner])", "owner = $; g = owner"),
        ),
    ),
    "sweeps": (
        ("a[$] = 1", "a[$] = 1 - a[$]", "a[$] = 1; a[$] == 0; g++", "a[$] = 1; atomic { EACH { g = g + a[i] } }"),
        (
            *("atomic { <a[%] = 0|; > }", "atomic { EACH { b[i] = a[i]; a[i] = 0 } }; g = <b[%]| + >"),
            *("atomic { g = 0; EACH { if :: a[i] -> g++ :: else fi } }", "d_step { g = 1; <g = g && a[%]|; > }; skip"),
            "atomic { g = 0; <if :: a[%] -> g = 1;\n a[%] = 0 :: else fi|;\n > }",
        ),
        (
            *("atomic { EACH { g = a[i] } }", "atomic { EACH { if :: a[i] && !g -> g = 1; a[i] = 0 :: else fi } }"),
            *("atomic { EACH { g = g + a[i]; g = g ^ 1 } }", "atomic { EACH { a[i] = 0; g == 0 } }"),
            *(
                "atomic { EACH { g++; a[i] = g } }; g = a[#]",
                "atomic { EACH { if :: a[i] -> g = 1 :: else -> g = 2 fi } }",
            ),
            *("EACH { a[i] = 0 }", "atomic { EACH { if :: a[i] -> a[i] = 0; break :: else fi } }"),
            *("atomic { EACH { g = g + (g + a[i]) } }", "atomic { EACH { if :: a[i] -> a[i] = 0 :: g == 1 fi } }"),
        ),
    ),
    "matrix": (
        (
            "if <:: m[$].of_[%] = 1| > fi",
            "m[$].of_[$] -> g++",
            "g = <m[%].of_[$]| + >",
            "if <:: e[%] = 1| > fi; g = e[$]",
        ),
        ("g = (<m[%].of_[%]| OR >)",),
        ("m[$].of_[#] = 1; g = m[$].of_[$]", "e[#] = 1; g = e[$]"),
    ),
    "queue": (
        ("q ! $", "q ! $; q ? eval($)", "q ! $; q ?? eval($); g++", "q ? t; g = (t == $)", "q ? [eval($)] -> g++"),
        ("q ? t; c[t] ! 1", "q ? t; a[t] = 1", "q ? _; g = len(q)"),
        ("q !! $; q ? t; g = (t == $)", "q ! #", "q ! $; q ? #; g++", "q ! $; q ? t; g = (t < $)"),
    ),
    "replies": (
        ("r ! $; c[$] ? _", "r ! $; g++", "c[$] ! 1", "c[$] ? 1 -> g++", "g = len(c[$])", "c[$] ! 1; c[$] ? _"),
        ("r ? t; c[t] ! 1", "if <:: c[%] ? _| > fi; g++", "if <:: c[%] ! 1| > fi", "r ? t; g = len(c[t])"),
        ("c[#] ! 1", "c[#] ? _ -> g = 3", "<c[%] ! 1|; >", "c[$] ! 1; g = (c[$] == 1)"),
    ),
    "mailboxes": (
        ("post ! c[$]; c[$] ? _; g++", "post ! mine; mine ? _; g++", "post ? back; back ! 1"),
        ("post ? back; back ! 1", "post ? back; g = len(back)"),
        ("back = 1; back ! 1", "post ! c[#]", "post ? back; g = (back > c[$])"),
    ),
    "remote": (
        ("g++", "g = 0", "u = 1; u = 0"),
        ("g = <P%@here| + >", "<P%@here| && > -> g = 3", "g = <P%:u| + >", "g = <P%@last| + >"),
        ("P#@here -> g = 3", "g = P#:u", "g = (pc_value(#) > 2)"),
    ),
}
INVARIANTS = {"a": ("<a[%]| + > < 2", "!(<a[%]| && >)", "!(a[#] && g == 1)"), "owner": ("owner != #", "owner == ~")}
TEMPLATES = {"ltl": (*FORMULAS, *NEXT_FORMULAS), "never": CLAIMS}
LOCALS = {
    "t": "byte t = ~;",
    "u": "bit u;",
    "i": "byte i;",
    "e": "bit e[N];",
    "back": "chan back;",
    "mine": "chan mine = [1] of { bit };",
}


class _Program:
    def __init__(self, random: Random) -> None:
        self._pick = pick = random.choice
        self._style, self._size = pick(("active", "active", "run", "run", "loop", "copies")), pick((2, 3, 3))
        self._shift = pick((0, 0, 1))
        self._names = range(self._shift, self._shift + self._size)
        themes = [THEMES[name] for name in random.sample(list(THEMES), pick((1, 1, 1, 2)))]
        self._is_server_first = THEMES["remote"] not in themes and pick((False, True))
        self._first_pid = self._is_server_first + (self._style in ("run", "loop"))
        own = [pick(pick(themes)[0]) for _ in range(pick((1, 1, 2)))]
        served = [pick(pick(themes)[1]) for _ in range(pick((1, 1, 2)))]
        if random.random() < 0.5:
            flaw = pick(pick(themes)[2])
            flawed = own if "$" in flaw or ("P#" not in flaw and random.random() < 0.5) else served
            flawed.insert(random.randint(0, len(flawed)), flaw)
        if "; ".join(own).count(";") > 2:  # or there would be too many states
            self._size, self._names = 2, self._names[:2]
        self._claim = pick(("", "", "", "ltl", "ltl", "never", "progress", "accept"))
        if self._claim in ("progress", "accept"):
            pick((own, served)).append(pick(("%s: g = g", "atomic { u = 1; %s: u = 0; u = 0 }")) % self._claim)
        if "@" in "".join(own + served):
            own.append("here: g = g")
        self._member, self._server = self._looped(own) + "; last:" * ("@last" in "".join(served)), self._looped(served)
        self._member, self._server = self._chosen(self._member), self._chosen(self._server)
        invariants = [x for name, each in INVARIANTS.items() if self._uses(name) for x in each]
        self.candidates = (
            "g < 3",
            *map(self._spelled, map(self._chosen, random.sample(invariants, bool(invariants)))),
        )

    def _looped(self, statements: Sequence[str]) -> str:
        return self._pick(("%s", "%s", "end: do :: %s od", "do :: %s :: break od")) % "; ".join(statements)

    def _chosen(self, text: str) -> str:
        return re.sub("#", lambda _: str(self._pick(self._names)), text)

    def _uses(self, name: str, text: str = "") -> bool:
        return bool(re.search(rf"\b{name}\b", text or f"g {self._member} {self._server}"))

    def _spelled(self, text: str, name: str = "") -> str:
        def each(found: re.Match[str]) -> str:
            return found[2].join(found[1].replace("%", str(member)) for member in self._names)

        def process(found: re.Match[str]) -> str:
            pid = int(found[1]) - self._shift + self._first_pid
            return f"P{found[1]}[{pid}]" if self._style == "copies" else f"P[{pid}]"

        text = re.sub(r"\bP(\d)(?=[@:])", process, re.sub(r"<(?! )([^|]*)\|([^>]*)>", each, text))
        text = text.replace("$", name).replace("~", "9").replace("OR", "||").replace("MOD", "%")
        return re.sub(r"\bN\b", str(self._names.stop), text)

    def _process(self, head: str, body: str, name: str = "") -> str:
        body = body.replace("EACH", f"for (i : {self._shift} .. N - 1)")
        declared = " ".join(text for local, text in LOCALS.items() if local == "u" or self._uses(local, body))
        return self._spelled(f"{head} {{\n  {declared}\n  {body}\n}}", name)

    def _members(self) -> list[str]:
        if self._style == "active":
            name = f"(_pid - {self._first_pid} + {self._shift})"
            return [self._process(f"active [{self._size}] proctype P()", self._member, name)]
        if self._style == "copies":
            return [self._process(f"active proctype P{each}()", self._member, str(each)) for each in self._names]
        return [self._process("proctype P(byte me)", self._member, "me")]

    def _starter(self) -> list[str]:
        runs = "<run P(%)|; >" if self._style == "run" else f"byte i; for (i : {self._shift} .. N - 1) {{ run P(i) }}"
        steps = "; ".join(["run S()", runs] if self._is_server_first else [runs, "run S()"])
        return [self._spelled(f"init {{ {self._pick(('atomic', 'atomic', 'atomic', ''))} {{ {steps} }} }}")]

    def text(self) -> str:
        is_run = self._style in ("run", "loop")
        lines = [self._spelled(text) for name, text in DECLARATIONS.items() if self._uses(name)]
        lines += [f"bit ranks[{self._names.stop}] = {{ {', '.join('0101'[: self._names.stop])} }};"] * self._uses(
            "ranks"
        )
        server = self._process("proctype S()" if is_run else "active proctype S()", self._server)
        lines += [server, *self._members()] if self._is_server_first and not is_run else [*self._members(), server]
        lines += self._starter() if is_run else ()
        if self._claim in TEMPLATES:
            atoms = [*self.candidates, "g == 0", "g != 1", "g > 1"]
            claim = re.sub("[PQ]", lambda _: f"({self._pick(atoms)})", self._pick(TEMPLATES[self._claim]))
            lines.append(f"{'never' if self._claim == 'never' else 'ltl wanted'} {{ {claim} }}")
        return "\n".join([*lines, ""])


def like_processes(random: Random) -> Sample:
    program = _Program(random)
    return Sample((("model.pml", program.text()),), fair=random.random() < 0.2, candidates=program.candidates)


def keys_of(model: Model, names: Sequence[str], states: Iterable[State]) -> dict[State, bytes]:
    """Empty if no symmetry is found for these properties."""
    keys = {}
    with compiled(Job(model, list(names), Limits(engines.SECONDS, engines.MEMORY_GB).budget())) as program:
        program.begin()
        if reduction := program.native.sought_reduction(counts_steps=False):
            rows = {state: program.row_of(state) for state in states}
            program.widen(max(map(len, rows.values())))
            program.begin(reduction)
            for state, row in rows.items():
                program.runtime.call(expansion.identify, program.rules, entry := program.entry_for(row))
                keys[state] = ctypes.string_at(entry.address + Entry.SIZE + program.width, program.width)
    return keys


def bisimilarity(machine: Machine, names: Sequence[str], states: Iterable[State]) -> dict[State, int]:
    """A class for each visible state, by `g` and the properties. Finished processes are removed as soon as may be."""
    goals = [goal for name in names for goal in machine.claim(name).goals]
    moves: dict[State, list[Any]] = {state: list(machine.defined_moves(state)) for state in states}

    def settled(state: State) -> State:
        return next((settled(move.state) for move in moves[state] if move.key[1] is None), state)

    def broken(state: State) -> Iterator[Hashable]:
        tested = {GoalKind.STEP: moves[state], GoalKind.DEADLOCK: [None] * (not moves[state])}
        try:
            machine.moves(state)
            for goal in goals:
                if not all(
                    goal.test(state, move) for move in tested.get(goal.kind, [None] * machine.is_visible(state))
                ):
                    yield goal.kind is GoalKind.STEP or goal  # any assertion is as good as another
        except EvaluationError:
            yield None

    def within_step(state: State) -> list[State]:
        passed = [state]
        for each in passed:
            passed += {move.state for move in moves[each] if not machine.is_visible(move.state)}.difference(passed)
        return passed

    visible = list(filter(machine.is_visible, moves))
    signs: dict[State, Hashable] = {}
    onward, count = {}, 0
    for state in set(map(settled, visible)):
        passed = within_step(state)
        signs[state] = machine.show(state)["g"].text, frozenset(x for each in passed for x in broken(each))
        onward[state] = {settled(x.state) for each in passed for x in moves[each] if machine.is_visible(x.state)}
    while True:
        numbers: dict[Hashable, int] = {}
        classes = {state: numbers.setdefault(sign, len(numbers)) for state, sign in signs.items()}
        if count == (count := len(numbers)):
            return {state: classes[settled(state)] for state in visible}
        signs = {state: (classes[state], frozenset(map(classes.get, onward[state]))) for state in onward}


def examine(case: Case) -> list[str]:
    with engines.reusing():
        comparison = Comparison(case, case.sample.candidates)
        model, states = comparison.model, comparison.reference.inside
        names = [name for name in comparison.wanted if not comparison.reference.is_temporal(name)]
        keys, first = keys_of(model, names, filter(model.machine().is_visible, states)), dict[bytes, State]()
        case.count("symmetry", len(set(keys.values())) < len(keys))
        classes = bisimilarity(model.machine(), names, states) if keys else {}
        for state, key in keys.items():
            if classes[state] != classes[first.setdefault(key, state)]:
                return [f"{state} and {first[key]} have one key, and behave differently"]
        return comparison.disagreements()


SUITE = Suite(like_processes, examine, 5000, FLOORS | {"symmetry": 0.3, "loading": 0.8})  # a tenth are too large
FAULTS = [
    Fault(
        "a lasso among keys is no counterexample",
        "engines/enumeration/lassos.py",
        "        if names:\n",
        "        if False:\n",
    ),
    Fault(
        "arithmetic on a name is symmetric",
        "promela/native/symmetry/images.py",
        "case Op.NUMBER, place, inner if not self._names(place):",
        "case Op.NUMBER, place, inner:",
    ),
    Fault(
        "a store cannot cut a value to a name",
        "promela/native/symmetry/images.py",
        "        if not (names := self._names(place)):\n",
        "        if (names := self._names(place)) is not None:\n",
    ),
    Fault(
        "any constant table is symmetric",
        "promela/native/symmetry/images.py",
        "indices if self._fixes(variable):",
        "indices:",
    ),
    Fault(
        "a remote reference keeps its pid",
        "promela/native/symmetry/images.py",
        "Op.REMOTE, self.pid(pid), self",
        "Op.REMOTE, 0, self",
    ),
    Fault(
        "`_nr_pr` cannot tell who is gone",
        "promela/native/symmetry/images.py",
        "value if self._hides_removals(expr, value):",
        "value:",
    ),
    Fault(
        "a sorted send keeps no order",
        "promela/native/symmetry/terms.py",
        "for field in fields if statement.is_sorted]",
        "for field in ()]",
    ),
    Fault(
        "a d_step's options have no order",
        "promela/native/symmetry/terms.py",
        "for other in each.yields_to if other in statements)",
        "for other in ())",
    ),
    Fault(
        "subtraction commutes",
        "promela/native/symmetry/terms.py",
        '_ASSOCIATIVE = ("+", ',
        '_ASSOCIATIVE = ("-", "+", ',
    ),
    Fault(
        "a property need not be symmetric",
        "promela/native/symmetry/groups.py",
        "for test in self._tests):",
        "for test in ()):",
    ),
    Fault(
        "a node is alike if its own edges are",
        "promela/native/symmetry/graphs.py",
        "                pending += sources.get(pair, ())\n",
        "",
    ),
    Fault(
        "a line is idle if the stored states never take it",
        "promela/native/model.py",
        "            counts = [each in taken for each in parts]\n",
        "",
    ),
    Fault(
        "any two stores commute",
        "promela/native/symmetry/sweeps.py",
        "if mode != other or mode == _WRITE)",
        "if mode != other)",
    ),
    Fault(
        "reading commutes with accumulating",
        "promela/native/symmetry/sweeps.py",
        "            read.append(value.right)\n",
        "",
    ),
    Fault("a sweep may block", "promela/native/symmetry/sweeps.py", "1 not in guards.values() or ", ""),
    Fault("a sweep need not be atomic", "promela/native/symmetry/sweeps.py", "first.hold is p.Hold.NOTHING or ", ""),
    Fault(
        "stored names are not renamed",
        "promela/native/kernel/sorting.py",
        "            value = U8[I64[cell.columns + 8 * value] + I64[ranks + 8 * member]]\n",
        "            value += 0\n",
    ),
    Fault("unlike nodes are sorted too", "promela/native/kernel/sorting.py", " and U8[slot.is_fixed + index]", ""),
    Fault(
        "a removal leads to no new key",
        "promela/native/kernel/sorting.py",
        "    U8[key + LAST] = 1 ",
        "    U8[key + PROCESSES] = 0\n    U8[key + LAST] = 1 ",
    ),
]
