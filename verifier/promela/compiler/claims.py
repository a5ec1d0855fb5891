"""A program's properties as goals over terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from verifier.core.errors import Unsupported
from verifier.core.properties import Connective, Formula, Goal, GoalKind, Property, atom
from verifier.core.terms import Term
from verifier.promela import program as p
from verifier.promela.compiler.encoding import Encoding

BUILT_IN = ("assertions", "deadlock", "never", "acceptance", "progress")


def formula_of(program: p.Program, name: str) -> Formula[p.Expr]:
    return program.ltl[name] if name in program.ltl else program.formula(name)


def counts_steps(formula: Formula[p.Expr]) -> bool:
    return formula.connective is Connective.NEXT or any(map(counts_steps, formula.operands))


def _conjuncts(formula: Formula[p.Expr]) -> Iterator[Formula[p.Expr]]:
    if formula.connective is Connective.AND:
        for operand in formula.operands:
            yield from _conjuncts(operand)
    else:
        yield formula


class Claims:
    """Made before the steps, since an atom can make a node a resting place. `claim` is for afterwards."""

    def __init__(self, encoding: Encoding, formulas: dict[str, Formula[p.Expr]]) -> None:
        self._encoding, self._formulas = encoding, formulas
        self._atoms = {expr: encoding.evaluate(expr) for formula in formulas.values() for expr in formula.atoms()}

    def claim(self, name: str, visible: Term, finish: Callable[[Term], Term]) -> Property[Term]:
        terms = self._encoding.terms
        if name == "assertions":
            goal = Goal(GoalKind.STEP, name, atom(terms.not_(self._encoding.assert_fails)))
            return Property(name, (goal,), errors_violate=True)
        if name == "deadlock":
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(self._all_may_end())),))
        if name in BUILT_IN:
            raise Unsupported(f"checking `{name}` is not supported")
        undefined: dict[GoalKind, list[Term]] = {}

        def translated(formula: Formula[p.Expr], kind: GoalKind) -> Formula[Term]:
            if formula.atom is None:
                return Formula(
                    formula.connective, tuple(translated(part, kind) for part in formula.operands), text=formula.text
                )
            holds, failure = map(finish, self._atoms[formula.atom])
            undefined.setdefault(kind, []).append(failure)
            return atom(terms.or_(holds, failure), formula.text)

        goals = []
        is_whole_text = name not in self._encoding.program.ltl and self._formulas[name].atom is not None
        for part in _conjuncts(self._formulas[name]):
            title = part.text or name  # as the interpreter has it, which replays a goal by its name
            if part.connective is Connective.ALWAYS and part.operands[0].atom is not None:
                kind, part = GoalKind.INVARIANT, part.operands[0]
            elif part.atom is not None:
                kind = GoalKind.INVARIANT if is_whole_text else GoalKind.INITIAL
            else:
                kind = GoalKind.TEMPORAL
            formula = translated(part, GoalKind.INVARIANT if kind is GoalKind.TEMPORAL else kind)
            if kind is GoalKind.INVARIANT and formula.atom:
                formula = replace(formula, atom=terms.implies(visible, formula.atom))
            goals.append(Goal(kind, title, formula, next(part.atoms()).location))
        for kind, failures in undefined.items():
            defined = terms.not_(terms.and_(visible, terms.any(failures)))
            if defined is not terms.true:
                goals.append(Goal(kind, f"{name} is defined", atom(defined), is_definedness=True))
        return Property(name, tuple(goals))

    def _all_may_end(self) -> Term:
        terms, layout = self._encoding.terms, self._encoding.layout
        waiting = (
            layout.is_at({}, process, node)
            for process in layout.processes.values()
            for node in process.codes
            if node is not process.seat.proctype.end and not node.has_label("end")
        )
        return terms.not_(terms.any(waiting))
