"""The hypotheses that a first-order proof used, by Z3's unsatisfiable cores. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from verifier.logic.printer import Printer, Section
from verifier.logic.system import AFTER, REACHED, Claim
from verifier.logic.terms import BOOL, Term, implies, store_of
from verifier.solvers.quantified.calls import Call, Method
from verifier.solvers.quantified.prover import Prover
from verifier.solvers.quantified.strands import Proved

LEAST_SECONDS = 0.2  # Tuning: for one core, or else twice what the proof took


def uses_of(
    proofs: Sequence[tuple[Claim, Sequence[Proved], float]], lemmas: Sequence[str], prover: Prover, until: float
) -> list[tuple[str, ...] | None]:
    """For each claim with its proof and the time that that took, the lemmas that it used. None if time runs out."""
    printer, found = Printer(), list[set[str] | None]()
    calls: list[tuple[int, Call, dict[str, str]]] = []
    for place, (claim, parts, seconds) in enumerate(proofs):
        found.append(used := set[str]())
        for part in parts:
            if not part.sections:
                sections = (
                    x for x in claim.hypotheses if any(set(prover.clauses(y)) & set(part.used) for y in x.formulas)
                )
                used.update(_lemma_of(each) for each in sections)
            elif flags := _flags(part.sections, lemmas):
                guarded = [_guarded(each, flags.get(_lemma_of(each))) for each in part.sections]
                script = printer.script(guarded, flags.values())
                names = {printer.name(flag.head): name for name, flag in flags.items()}
                calls.append(
                    (place, Call(script, max(LEAST_SECONDS, 2 * seconds), Method.MODELS, 0, list(names)), names)
                )

    def core(call: Call) -> Sequence[str] | None:
        call.seconds = min(call.seconds, until - monotonic())
        return call.run().core if call.seconds > 0 else None

    with ThreadPoolExecutor(prover.jobs) as pool:
        for (place, _, names), flags_used in zip(calls, pool.map(core, (call for _, call, _ in calls)), strict=True):
            known = found[place]
            found[place] = (
                None if flags_used is None or known is None else known.union(map(names.__getitem__, flags_used))
            )
    return [None if used is None else tuple(each for each in lemmas if each in used) for used in found]


def _lemma_of(section: Section) -> str:
    return section.heading.removesuffix(AFTER).removesuffix(REACHED)


def _flags(sections: Sequence[Section], lemmas: Collection[str]) -> dict[str, Term]:
    own = (each for each in sections if _lemma_of(each) in lemmas and any(x.store for x in each.formulas))
    return {_lemma_of(each): store_of(each.formulas).constant("used", BOOL) for each in own}


def _guarded(section: Section, flag: Term | None) -> Section:
    return section._replace(formulas=[implies(flag, each) for each in section.formulas]) if flag else section
