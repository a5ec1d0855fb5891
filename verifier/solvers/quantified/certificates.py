"""The scripts that prove a claim, cut down to what the proof needs, so that another solver finds it again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, cycle, islice
from time import monotonic

from verifier.core.limits import Budget
from verifier.logic.printer import Printer, Section
from verifier.logic.problem import Axiomatic
from verifier.logic.system import DENIED, Claim
from verifier.logic.terms import BOOL, TRUE, Term, and_, implies, not_, or_, store_of
from verifier.solvers.quantified.calls import Call, Method
from verifier.solvers.quantified.strands import Proved, Strands

# Tuning: the search for the formulas that are needed
ATTEMPTS, FIRST_SECONDS = 6, 0.4
SECOND_SOLVER_SECONDS, INSTANCES_SECONDS = 2.0, 10.0


def axioms_of(parts: Sequence[Proved]) -> list[str]:
    sections = (each for part in parts for each in part.sections)
    return list(dict.fromkeys(each.heading for each in sections if isinstance(each, Axiomatic) and each.formulas))


def scripts_of(parts: Sequence[Proved], budget: Budget) -> list[str]:
    """The claim is true if all are unsatisfiable. What was plain without a solver goes into the first."""
    problems = [_portable(_needed(each.sections, budget), budget) for each in parts if each.sections]
    problems = problems or [[Section(DENIED, [not_(TRUE)])]]
    for plain in (each for each in parts if not each.sections):
        denial = and_(*(formula for each in problems[0] if each.heading == DENIED for formula in each.formulas))
        problems[0] = [
            *(each for each in problems[0] if each.heading != DENIED),
            Section("Hypotheses that stay as they are", list(dict.fromkeys(plain.used))),
            Section(DENIED, [or_(denial, not_(and_(*plain.goals)))]),
        ]
    return [Printer().script(each).text + "\n(check-sat)\n" for each in problems]


def _portable(sections: Sequence[Section], budget: Budget) -> list[Section]:
    """The same problem if cvc5 solves it quickly. If not, enough instances of it, with no quantifier."""
    script = Printer().script(sections)
    if Call(script, min(SECOND_SOLVER_SECONDS, budget.seconds_left()), Method.CVC5).run().is_satisfiable is False:
        return list(sections)
    strand = Strands(budget, may_use_cvc5=False).by_instances(Claim([], [], TRUE), [], count(), sections)
    until = monotonic() + min(INSTANCES_SECONDS, budget.seconds_left())
    try:
        call = next(strand)
        while monotonic() < until:
            call = strand.send(call.run())
    except StopIteration as end:
        if isinstance(end.value, Proved):
            return list(end.value.sections)
    return list(sections)


def _needed(sections: Sequence[Section], budget: Budget) -> list[Section]:
    optional = list(dict.fromkeys(x for each in sections if each.heading != DENIED for x in each.formulas if x.store))
    if not any(each.height for each in optional):
        return list(sections)
    flags = {each: store_of(optional).constant("needed", BOOL) for each in optional}
    guarded = [each._replace(formulas=[implies(flags.get(x, TRUE), x) for x in each.formulas]) for each in sections]
    printer = Printer()
    script, names = printer.script(guarded, flags.values()), {printer.name(flag.head): x for x, flag in flags.items()}
    for seed, method in enumerate(islice(cycle((Method.MODELS, Method.MATCHING, Method.SHALLOW)), ATTEMPTS)):
        seconds = min(FIRST_SECONDS * 2 ** (seed // 3), budget.seconds_left())
        if (core := Call(script, seconds, method, seed, list(names)).run().core) is not None:
            kept: set[Term] = {names[each] for each in core}
            return [
                each._replace(
                    formulas=[x for x in each.formulas if x in kept or x not in flags or each.heading == DENIED]
                )
                for each in sections
            ]
    return list(sections)
