"""Compares every verdict of explicit search, and its count of states, with TLC's.

One run of TLC checks all that we say holds, and counts the states. Further runs must find each failure. The
configuration has one entry a line.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.peers import tlc
from campaign.language import Outcome, Sample
from verifier import api
from verifier.core.errors import EvaluationError
from verifier.core.model import Machine, Move, State
from verifier.core.properties import Goal, GoalKind
from verifier.core.results import Verdict

MOST_STATES_TO_CONTINUE = 200  # with `-continue`, TLC prints a trace for each state that breaks an invariant
_CHECKED = {"INVARIANT": "INVARIANT", "INVARIANTS": "INVARIANT", "PROPERTY": "PROPERTY", "PROPERTIES": "PROPERTY"}


class _CannotTell(Exception):
    pass


def ask_tlc(path: Path, sample: Sample, ours: Outcome) -> list[str] | None:
    try:
        return list(_Comparison(path, ours).disagreements()) if ours.results else None
    except _CannotTell:
        return None


class _Comparison:
    def __init__(self, path: Path, ours: Outcome) -> None:
        self._path, self._ours = path, ours
        self._keywords: dict[str, str] = {}  # by property; deadlock has none
        self._other_lines: list[str] = []
        for line in path.with_suffix(".cfg").read_text(encoding="utf-8").splitlines():
            keyword, *names = line.split() or [""]
            if keyword in _CHECKED:
                self._keywords |= dict.fromkeys(names, _CHECKED[keyword])
            else:
                self._other_lines.append(line)

    def disagreements(self) -> Iterator[str]:
        if self._saying(Verdict.UNKNOWN):
            raise _CannotTell
        if self._ours.states is None:
            yield from self._undefined_step()
            return
        yield from self._holding()
        yield from self._violated()
        for name in self._saying(Verdict.ERROR):
            if (run := self._run([name])).verdict is not Verdict.ERROR:
                yield _difference(run, name, Verdict.ERROR)

    def _holding(self) -> Iterator[str]:
        names = self._saying(Verdict.HOLDS)
        run = self._run(names)
        if run.verdict is not Verdict.HOLDS:
            yield _difference(run, ", ".join(names) or "the search", Verdict.HOLDS)
            return
        if run.states != self._ours.states:
            yield f"{run.output}\nwe count {self._ours.states} states, and TLC counts {run.states}"

    def _violated(self) -> Iterator[str]:
        names = self._saying(Verdict.VIOLATED)
        found = self._found_together(names)
        for name in (name for name in names if name not in found):
            verdict = (run := self._run([name])).verdict
            # TLC stops at whichever it meets first, a violation or something undefined.
            if verdict is Verdict.HOLDS or (verdict is Verdict.ERROR and not self._is_undefined_somewhere(name)):
                yield _difference(run, name, Verdict.VIOLATED)

    def _found_together(self, names: Sequence[str]) -> set[str]:
        """Saves runs. TLC names a part of a PROPERTY rather than the whole, so the run has at most one."""
        properties = [name for name in names if self._keywords.get(name) == "PROPERTY"][:1]
        invariants = [name for name in names if self._keywords.get(name) == "INVARIANT"]
        if len(properties + invariants) < 2 or (self._ours.states or 0) > MOST_STATES_TO_CONTINUE:
            return set()
        found: set[str] = set()
        for code, _, text in self._run([*invariants, *properties], "-continue").messages:
            if code in tlc.INVARIANT_VIOLATED and text.split()[1] in invariants:
                found.add(text.split()[1])
            elif code in tlc.VIOLATED:
                found.update(properties)
        return found

    def _undefined_step(self) -> Iterator[str]:
        """TLC stops at that step. Whatever it refutes on the way, a run of defined steps refutes."""
        bare = self._run([])
        if bare.verdict is not Verdict.ERROR:
            yield _difference(bare, "the search", Verdict.ERROR)
            return
        names = self._saying(Verdict.ERROR) + self._saying(Verdict.HOLDS)
        has_defined_start = bool(bare.texts(*tlc.INITIAL_STATES_LISTED))
        if names and has_defined_start and (run := self._run(names)).verdict is Verdict.VIOLATED:
            yield _difference(run, ", ".join(names), Verdict.ERROR)

    def _saying(self, verdict: Verdict) -> list[str]:
        return [name for name, result in self._ours.results.items() if result.verdict is verdict]

    def _run(self, names: Sequence[str], *options: str) -> tlc.Run:
        entries = [f"{self._keywords[name]} {name}" for name in names if name in self._keywords]
        config = self._path.with_name("ForTlc.cfg")
        config.write_text("\n".join([*self._other_lines, *entries, ""]), encoding="utf-8")
        no_deadlock = ["-deadlock"] if len(entries) == len(names) else []
        run = tlc.check(self._path, config, [*options, *no_deadlock])
        if run is None or not run.texts(tlc.SEARCH_STARTED) or run.met_limit:
            raise _CannotTell
        return run

    def _is_undefined_somewhere(self, name: str) -> bool:
        machine = api.load(self._path).machine()
        goals = list(machine.claim(name).goals)
        if any(goal.kind is GoalKind.TEMPORAL for goal in goals):
            goals += [Goal(GoalKind.TEMPORAL, each.name, each.formula()) for each in machine.fairness()]
        try:
            for state, move in _positions(machine):
                for goal in goals:
                    if (move is None) != (goal.kind in (GoalKind.STEP, GoalKind.TEMPORAL)):
                        for test in goal.formula.atoms():
                            test(state, move)
        except EvaluationError:
            return True
        return False


def _positions(machine: Machine) -> Iterator[tuple[State, Move | None]]:
    """Each state that is checked, alone, and each that is explored, with each of its steps and with stuttering."""
    pending = list(machine.initial_states())
    seen = set(pending)
    for state in pending:
        yield state, None
        for move in [Move(state), *machine.moves(state)] if machine.in_constraint(state) else ():
            yield state, move
            if not move.allowed:
                yield move.state, None
            elif move.state not in seen:
                seen.add(move.state)
                pending.append(move.state)


def _difference(run: tlc.Run, subject: str, ours: Verdict) -> str:
    return f"{run.output}\n{subject}: we say {ours}, and TLC says {run.verdict}"
