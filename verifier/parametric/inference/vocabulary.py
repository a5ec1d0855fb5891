"""All that lemmas may speak of, as the model and a sample of its states suggest it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verifier.core.errors import LocatedError
from verifier.logic.terms import INT, Op, subterms
from verifier.parametric.inference.atoms import MOST_MARKS, Atoms
from verifier.parametric.inference.conditions import Conditions
from verifier.parametric.inference.equations import equations
from verifier.parametric.inference.facts import Kind
from verifier.parametric.inference.formulas import INTEGERS, NATURALS, Sort, Symbol
from verifier.parametric.inference.guessed_types import TypeGuess
from verifier.parametric.inference.layout import Layout
from verifier.parametric.inference.meanings import Meanings
from verifier.parametric.inference.pool import Pool, facts_in
from verifier.parametric.inference.roles import with_roles
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts
from verifier.parametric.inference.subjects import Subjects, one_less
from verifier.parametric.inference.windows import sizes_for
from verifier.parametric.model import OpenModel
from verifier.tla import syntax as s
from verifier.tla.quantified.variable_types import variables_in
from verifier.tla.writing import Names

STATES_FOR_DERIVED = 200  # of each instance, from which the layout of a definition's value is read


class Vocabulary:
    def __init__(
        self,
        model: OpenModel,
        samples: Sequence[Sampled],
        sorts: Sorts,
        names: Names,
        formulas: Sequence[s.Expr],
        given: str | None,
        seconds: float,
    ) -> None:
        """`formulas` are the properties, and `seconds` are the pool's. Raises Unsupported if there is no encoding."""
        self.model, self.samples, self.names, self._sorts = model, samples, names, sorts
        subjects = Subjects(model.specification, samples, sorts, formulas)
        self._layout = self._laid_out(subjects)
        changing = self._about(subjects.changing)
        used = {sort for each in changing for sort in (*each.sorts, each.values)}
        self.sorts = [each for each in (*sorts.of_atoms, *sorts.intervals, NATURALS) if each in used]
        self.finite, self.families = list(filter(sorts.is_finite, self.sorts)), sorts.families(self.sorts)
        self.ceilings = sorts.constants.compared | sorts.constants.fixed_numbers
        self.sizes = sizes_for(self.sorts, sorts, samples)
        self.pool = Pool(samples, sorts, self._layout, self.families, names, subjects.derived, seconds)
        types = TypeGuess(sorts, names).of_variables(model.specification.variables, samples)
        self.typing, self.meanings = self._encoded(given, types)

        self._ends = self._about([*subjects.sizes, *subjects.lasts(self.sorts)])
        others = [each for each in subjects.constants if all(each != sort.text for sort in self.sorts)]
        fixed = [x for x in self._about(others) if x.sorts and {*self.sorts, INTEGERS}.issuperset(x.sorts)]
        plain = list(dict.fromkeys([*changing, *fixed, *self._ends]))
        guessed = [Symbol((each,)) for each in types.values()]
        self.pool.taken_for_true.update(guessed)
        self.equations = list(equations(plain, self._ends, self.finite, self.pool.early, names))
        every = (*plain, *self._conditions(subjects, formulas), *guessed, *self.equations)
        self.symbols = list(filter(self._is_usable, every))

    def _laid_out(self, subjects: Subjects) -> Layout:
        constants = [*subjects.constants, *map(one_less, self._sorts.constants.sizes)]
        for sample in self.samples:
            facts_in(sample, subjects.derived, sample.states[:: len(sample.states) // STATES_FOR_DERIVED + 1])
            facts_in(sample, constants, sample.states[:1])
        return Layout(self._sorts, [each.facts for each in self.samples])

    def _about(self, subjects: Sequence[str]) -> list[Symbol]:
        return [symbol for symbol, source in self._layout.sources.items() if source.subject in subjects]

    def _encoded(self, given: str | None, types: dict[s.Variable, str]) -> tuple[list[str], Meanings]:
        """Guessed types replace those that the model seems to state, where the samples break these."""
        encoding, wrong = self.model.encoding(given), set[s.Variable]()
        for each in encoding.built_in:
            if self.names.parsed(each.expr.text) and not self.pool.seems_true(Symbol((each.expr.text,))):
                wrong |= variables_in(each.expr)
        if typing := [text for variable, text in types.items() if variable in wrong]:
            encoding = self.model.encoding(self.model.conjunction([*filter(None, [given]), *typing]))
        return typing, Meanings(encoding, self.model.specification, self.names)

    def _conditions(self, subjects: Subjects, formulas: Sequence[s.Expr]) -> Iterator[Symbol]:
        """A predicate that nothing uses, such as a bound for TLC, is of interest only if it may be an invariant."""
        specification = self.model.specification
        assert specification.next
        idle = {(name,) for name in specification.defined_names if name not in subjects.in_use}
        finder = Conditions(self.names, self._sorts, self.sorts, self.samples)
        found = finder.of([specification.next, *formulas, *subjects.predicates])
        return (each for each in found if each.form not in idle or self.pool.seems_true(each))

    def _is_usable(self, symbol: Symbol) -> bool:
        with suppress(LocatedError):
            self.meanings.at_present(symbol)
            return symbol in self._layout.sources or self.pool.seems_defined(symbol)
        return False

    def atoms(self, symbols: Sequence[Symbol], has_roles: bool) -> Atoms:
        layout, compared = self._layout, self._sorts.constants.compared
        marks: dict[Symbol | Sort, Sequence[int]] = {x: [self._sorts.least(x)] for x in self._sorts.intervals}
        for symbol, seen in layout.numbers.items():
            marks[symbol] = sorted({0, max(min(seen), -1), *(seen & compared)}, key=abs)[:MOST_MARKS]
        if any(source.path[-1].kind is Kind.LENGTH for source in layout.sources.values()):
            marks[NATURALS] = [1]
        symbols = with_roles(symbols, list(layout.sources), self.meanings) if has_roles else symbols
        conditions = {each: self._cyclic(each.plain) for each in symbols if each.plain not in layout.sources}
        return Atoms(symbols, marks, conditions, [each for each in symbols if each.plain in self._ends])

    def _cyclic(self, symbol: Symbol) -> set[bool]:
        """The truth values with which the symbol, in a cube, makes its lemma ask for a number."""
        parts = subterms(each.term for each in self.meanings.at_present(symbol))
        binders = (each for each in parts if each.op in (Op.FORALL, Op.EXISTS))
        return {each.op is Op.FORALL for each in binders if any(x.sort is INT for x in each.head)}
