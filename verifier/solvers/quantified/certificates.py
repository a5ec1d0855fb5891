"""The scripts that prove a claim, cut down to what the proof needs, so that another solver finds it again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import count, cycle, islice
from time import monotonic

from verifier.core.limits import Budget, Exhausted
from verifier.logic.printer import Printer, Section
from verifier.logic.problem import Axiomatic
from verifier.logic.quantifiers import skolemised
from verifier.logic.rewriting import assuming
from verifier.logic.system import DENIED, Claim
from verifier.logic.terms import BOOL, TRUE, Op, Term, and_, implies, not_, operands, or_, store_of, subterms
from verifier.solvers.quantified.calls import Call, Method
from verifier.solvers.quantified.strands import Proved, Strands

# Tuning: the search for the formulas that are needed
ATTEMPTS, FIRST_SECONDS = 6, 0.4
BEFORE_HALVING_SECONDS, SECOND_SOLVER_SECONDS, INSTANCES_SECONDS = 0.5, 1.5, 10.0


def axioms_of(parts: Sequence[Proved]) -> list[str]:
    sections = (each for part in parts for each in part.sections)
    return list(dict.fromkeys(each.heading for each in sections if isinstance(each, Axiomatic) and each.formulas))


def scripts_of(parts: Sequence[Proved], budget: Budget) -> list[str]:
    """The claim is true if all are unsatisfiable. What was plain without a solver goes into the first.

    The budget is for making them easy. Once it is spent they are given as they were proved.
    """
    problems = [problem for each in parts if each.sections for problem in _eased(each.sections, budget)]
    problems = problems or [[Section(DENIED, [not_(TRUE)])]]
    for plain in (each for each in parts if not each.sections):
        problems[0] = [
            *(each for each in problems[0] if each.heading != DENIED),
            Section("Hypotheses that stay as they are", list(dict.fromkeys(plain.used))),
            Section(DENIED, [or_(_denial(problems[0]), not_(and_(*plain.goals)))]),
        ]
    return [Printer().script(each).text + "\n(check-sat)\n" for each in problems]


def _eased(sections: Sequence[Section], budget: Budget) -> list[list[Section]]:
    """Problems that cvc5 solves quickly, if those can be had. This one is unsatisfiable if they all are."""
    try:
        needed = _needed(sections, budget)
        halves = _halves(needed)
        seconds = min(BEFORE_HALVING_SECONDS if halves else SECOND_SOLVER_SECONDS, budget.seconds_left())
        if Call(Printer().script(needed), seconds, Method.CVC5).run().is_satisfiable is False:
            return [needed]
        return [problem for half in halves for problem in _eased(half, budget)] or [_as_instances(needed, budget)]
    except Exhausted:
        return [list(sections)]


def _halves(sections: Sequence[Section]) -> list[list[Section]]:
    """The problem for each half of the ways to deny the goal. There are none if there is one way."""
    others = [each for each in sections if each.heading != DENIED]
    ways = operands(Op.OR, denial := _denial(sections))
    ways = _by_cases(denial) if len(ways) == 1 and denial.height else ways
    halves = (ways[: len(ways) // 2], ways[len(ways) // 2 :]) if len(ways) > 1 else ()
    return [[*others, Section(DENIED, [or_(*half)])] for half in halves]


def _by_cases(denial: Term) -> list[Term]:
    """With its witnesses named, and its most frequent choice made each way. A choice hides terms from patterns."""
    named = skolemised(denial)
    choices = Counter(x.args[0] for x in subterms([named]) if x.op is Op.ITE and not x.args[0].free)
    cases = (case for choice, _ in choices.most_common(1) for case in (choice, not_(choice)))
    return [and_(case, assuming(named, case, TRUE)) for case in cases]


def _denial(sections: Sequence[Section]) -> Term:
    return and_(*(formula for each in sections if each.heading == DENIED for formula in each.formulas))


def _as_instances(sections: Sequence[Section], budget: Budget) -> list[Section]:
    """Enough instances of the problem, with no quantifier, or else the problem itself."""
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
