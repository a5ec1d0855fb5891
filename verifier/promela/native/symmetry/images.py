"""What a swap of two processes makes of a term.

Soundness: a term's image has, in the image of a state, the renamed value of the term. Where that cannot be said, the
term has no image.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import product
from typing import cast

from verifier.promela import program as p
from verifier.promela.interpreter.runtime import cut
from verifier.promela.native.symmetry.sorts import Place, extremes, fits
from verifier.promela.native.symmetry.terms import Op, Term, Vocabulary, folded

Renaming = Mapping[Place, Mapping[int, int]]  # for each sort, the values that change places


class _NoImage(Exception):
    pass


class Swap:
    def __init__(self, vocabulary: Vocabulary, pids: tuple[int, int], renaming: Renaming) -> None:
        self._vocabulary, self._sorts, self.pids, self.renaming = vocabulary, vocabulary.sorts, pids, renaming
        # SPIN removes finished processes from the highest pid down, so a swap may change which of these are gone.
        can_end = pids[0] != pids[1] and vocabulary.cast.actors[pids[0]].proctype.end
        self.ending = range(pids[0], pids[1] + 1) if can_end else range(0)

    def pid(self, pid: int) -> int:
        return sum(self.pids) - pid if pid in self.pids else pid

    def image(self, term: Term) -> Hashable | None:
        """Images are compared, and say nothing of sorts."""
        try:
            return self._image(term)
        except _NoImage:
            return None

    def _names(self, place: Place) -> Mapping[int, int]:
        return self.renaming.get(self._sorts.of(place), {})

    def _image(self, term: Term) -> Hashable:
        if type(term) is not tuple:
            return cast(Hashable, term)
        match term:
            case Op.NAME, place, value:
                return self._names(place).get(value, value)
            case Op.NUMBER, place, inner if not self._names(place):
                return self._image(inner)
            case Op.STORE, place, sources, inner if all(self._is_cut_alike(each, place) for each in sources):
                return self._image(inner)
            case Op.TABLE, variable, indices if self._fixes(variable):
                return variable, self._image(indices)
            case Op.REMOTE, pid, inner if not (inner[-1] and pid in self.ending):
                return Op.REMOTE, self.pid(pid), self._image(inner)
            case Op.COUNT, expr, value if self._hides_removals(expr, value):
                return Op.COUNT, expr.operator, value
            case Op.BAG, sign, operands:
                return Op.BAG, sign, frozenset(Counter(map(self._image, operands)).items())
            case Op() as operator, *_ if operator is not Op.UNDEFINED:
                raise _NoImage
        return tuple(map(self._image, term))

    def _is_cut_alike(self, source: Place | int, place: Place) -> bool:
        """Whether storing a value cannot make a name of one that is none."""
        if not (names := self._names(place)):
            return True
        kinds = self._sorts.types_of(place)
        if isinstance(source, int):
            return source in names or all(cut(source, kind) not in names for kind in kinds)
        return all(fits(extremes(each), kind) for each in self._sorts.types_of(source) for kind in kinds)

    def _fixes(self, table: p.Variable) -> bool:
        dimensions, names = list(map(self._names, self._vocabulary.indices(table))), self._names(table)
        values = dict(
            zip(product(*map(range, table.dimensions)), self._vocabulary.layout.constants[table], strict=True)
        )
        return all(
            values[tuple(each.get(x, x) for each, x in zip(dimensions, indices, strict=True))]
            == names.get(value, value)
            for indices, value in values.items()
        )

    def _hides_removals(self, comparison: p.Binary, value: int) -> bool:
        """`_nr_pr` is one more than the highest pid, and a claim counts too."""
        counts = (pid + more for pid in self.ending for more in (1, 2))
        return len({folded(comparison, comparison.operator, count, value) for count in counts}) < 2
