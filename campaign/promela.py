"""Promela in the campaign: its programs, SPIN as the peer, and the faults to plant in its compiler."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path

from benchmarks.peers import oracle, spin
from campaign.language import Fault, Language, Outcome, Sample
from campaign.promela_programs import program
from verifier.core.results import Result, Verdict

WITHOUT_CLAIM = ("assertions", "deadlock", "acceptance", "xr-xs", "trace", "notrace")
DEPTH = 2000  # of SPIN's search, which an endless atomic sequence would take to any depth
ACCEPT_IN_ATOMIC = re.compile(r"atomic \{.*accept")


def ask_spin(path: Path, sample: Sample, ours: Outcome) -> list[str] | None:
    """One build of SPIN's verifier serves the model's claim or, if it has none, all the rest but `xr-xs`."""
    claims = [name for name in ours.results if name not in WITHOUT_CLAIM]
    names = claims or list(ours.results)
    try:
        theirs = oracle.verdicts(path, names, fair=sample.fair, reduce=False, may_fail=not claims, depth=DEPTH)
    except spin.SpinError:
        return None
    return [
        f"{name}: spin says {verdict}, and we say {found.verdict}"
        for name, verdict in theirs.items()
        if verdict not in ("unknown", (found := ours.results[name]).verdict.value) and not _is_excused(sample, found)
    ]


def _is_excused(sample: Sample, ours: Result) -> bool:
    """The documented differences. None of them excuses a `holds` of ours."""
    if ours.verdict is Verdict.ERROR:  # `pan -A` goes past an index that is out of range
        return ours.name != "assertions" and "index" in ours.reason
    if ours.verdict is not Verdict.VIOLATED or not ours.trace or ours.trace.loop is None:
        return False
    blocks = (
        ours.trace.loop == len(ours.trace.states) - 1 and bool(ours.trace.loop_step) and not ours.trace.loop_step.actor
    )
    may_pass_label = ours.name in ("acceptance", "never") and bool(ACCEPT_IN_ATOMIC.search(sample.files[0][1]))
    return (sample.fair and (blocks or "priority" in sample.files[0][1])) or may_pass_label


LANGUAGE = Language(
    program, counts_states=False, peer="spin", peer_models=partial(program, for_spin=True), ask_peer=ask_spin
)

FAULTS = [
    Fault(
        "slicing forgets what flows through an assignment",
        "promela/compiler/relevance.py",
        "self._flow(value, place.variable)",
        "self._flow(value, None)",
    ),
    Fault(
        "a local is live only where it is read",
        "promela/compiler/survey.py",
        "needed = reads | (live[target] - overwrites)",
        "needed = reads",
    ),
    Fault(
        "steps on globals are merged",
        "promela/compiler/survey.py",
        "if part.variable.is_global or part.indices:",
        "if part.indices:",
    ),
    Fault(
        "a full channel takes one more message",
        "promela/compiler/queues.py",
        "terms.le(terms.integer(channel.type.capacity), self.length)",
        "terms.lt(terms.integer(channel.type.capacity), self.length)",
    ),
    Fault(
        "values wrap around one too early",
        "promela/compiler/arithmetic.py",
        "terms.integer(hi - lo + 1)",
        "terms.integer(hi - lo)",
    ),
    Fault("merged past provided", "promela/compiler/detail.py", "if proctype.provided:", "if False:"),
    Fault("a receiver arrives early", "promela/compiler/detail.py", "if self.survey.has_rendezvous:", "if False:"),
    Fault(
        "a label inside an atomic is passed unseen",
        "promela/compiler/detail.py",
        "each.target in self.watched_within\n",
        "False\n",
    ),
    Fault(
        "timeout ends with its statement under a claim",
        "promela/compiler/expressions.py",
        "self.terms.and_(at.timeout, has_claim)",
        "self.terms.false",
    ),
    Fault(
        "_nr_pr leaves out the claim",
        "promela/compiler/expressions.py",
        "terms.add(running, load(at.store, layout.claim))",
        "running",
    ),
    Fault(
        "xr and xs are not checked inside an atomic",
        "promela/compiler/steps.py",
        "terms.and_(movable, self._statements.trespass(at, node))",
        "terms.false",
    ),
    Fault(
        "leaving a guessed range goes unnoticed",
        "promela/compiler/encoding.py",
        "terms.and_(command.guard, misfit)",
        "terms.false",
    ),
    Fault(
        "statements are merged under a remote reference",
        "promela/compiler/compiled.py",
        "or survey.watches_control\n",
        "\n",
    ),
    Fault(
        "a process of the same priority outranks",
        "promela/compiler/ranking.py",
        "terms.lt(priority, load(at.store, process.priority))",
        "terms.le(priority, load(at.store, process.priority))",
    ),
    Fault(
        "slicing forgets the fields that a trace assertion reads",
        "promela/compiler/relevance.py",
        "for index in passed)",
        "for index in ())",
    ),
    Fault(
        "a claim is followed for one lap only",
        "engines/bmc/lassos.py",
        "is_tight = self._laps == 1",
        "is_tight = not self._is_claim",
    ),
    Fault(
        "the tableau drops a run that ends in an endless atomic",
        "passes/product.py",
        "terms.and_(self.inputs[-1], hides, ",
        "terms.and_(terms.false, hides, ",
    ),
    Fault(
        "explicit search drops a run that ends in an endless atomic",
        "engines/explicit/reading.py",
        "if may_vanish and not self._sees_invisible",
        "if False and not self._sees_invisible",
    ),
    Fault(
        "a prefix refutes nothing in the tableau",
        "passes/product.py",
        "if not system.stuttering.lets_prefixes_refute(assumptions.formulas):",
        "if True:",
    ),
]

PEER_FAULTS = [
    Fault(
        "the priority of an active process is ignored",
        "promela/frontend/units.py",
        "priorities.starting_with(own, priority)",
        "priorities.starting_with(own, 1)",
    ),
    Fault(
        "a trace assertion lets an event with no match pass",
        "promela/frontend/traces.py",
        "value: p.Expr = p.Constant(at, UNMATCHED)",
        "value: p.Expr = state",
    ),
]
