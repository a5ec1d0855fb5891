"""A trace against a TLA+ model.

The recorded values are first given to the step as its result, which needs no list of all steps, so it works where a
step chooses from `Nat`. Only where that cannot settle the matter are the steps listed and compared.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verifier.core.errors import Unsupported
from verifier.core.model import Move, State
from verifier.replay.guides import Guide, Options, Target, decoded, listed, names_in
from verifier.replay.outcome import Difference
from verifier.replay.reading import Malformed, Recording
from verifier.replay.values import ABSENT, ANY, VARIANT_FIELDS, Decoder, Matcher, leaves
from verifier.tla.display import format_value, shown
from verifier.tla.hosting import counter
from verifier.tla.hosting.ordered import OrderedMachine
from verifier.tla.model import TlaModel
from verifier.tla.values import Function, ModelValue, Value
from verifier.tla.variants import makes_variants


class TlaGuide(Guide):
    def __init__(self, model: TlaModel, recording: Recording) -> None:
        super().__init__(model.machine())
        self._model, specification = model, model.specification
        has_variants = any(map(makes_variants, filter(None, [specification.initial, specification.next])))
        is_ambiguous = has_variants and VARIANT_FIELDS in specification.order.records  # a record may look like one
        self._is_loose = recording.is_loose or is_ambiguous
        self._indices = {variable.name: variable.index for variable in specification.variables}
        self._matcher = Matcher(recording.is_loose, specification.order, is_ambiguous)
        model_values = [atom for atom in specification.atoms if isinstance(atom, ModelValue)]
        self._vague = {ANY, *(each for each in model_values if each.name in specification.atoms)}
        decode = Decoder(model_values, has_variants and not is_ambiguous)
        for values, step in decoded(recording, self._translation(names_in(recording)), decode):
            self.targets.append(Target({name: value for name, value in values.items() if value is not ABSENT}, step))
        own_names = [name for name in self._indices if name != counter.NAME]
        if omitted := [name for name in own_names if any(name not in each.values for each in self.targets)]:
            self.notes.append(
                f"the trace leaves out {', '.join(omitted)}; the properties are tested on the first run found that fits"
            )
        for name, data in recording.constants.items():
            own = model.value_of(name) if name in model.parameters else None
            if own is not None and not self._matcher.fits(own, theirs := decode(data)):
                self.warnings.append(
                    f"the trace has {name} = {format_value(theirs)}, and the model {format_value(own)}"
                )

    def _translation(self, recorded: list[str]) -> dict[str, str]:
        """Quint writes `module::name`."""
        names = {name: name for name in recorded if name in self._indices}
        for name in recorded:
            for spelling in (name.replace("::", "_"), name.rpartition("::")[2]):
                if name not in names and spelling in self._indices and spelling not in names.values():
                    names[name] = spelling
        strange = [name for name in recorded if name not in names and name not in self._model.parameters]
        if not names:
            raise Malformed(f"it has none of the variables of {self._model.name}")
        if strange:
            self.warnings.append(
                f"the model has no variable {', '.join(strange)}, so that part of the trace is ignored"
            )
        return names

    def matching(self, state: State | None, target: Target) -> Options:
        known = {self._indices[name]: value for name, value in target.values.items() if self._is_exact(value)}
        is_ordered = isinstance(self.machine, OrderedMachine)  # it has to see every step that is evaluated
        moves, doubt = self.every(state) if is_ordered else listed(lambda: self._given(state, known))
        moves = [move for move in moves if self._fits(move.state, target)]
        stuttering = [Move(state)] if state is not None and self._fits(state, target) else []
        if stuttering and len(known) == len(self._indices):
            doubt = ""
        elif not moves and not is_ordered:
            moves, doubt = self._by_listing(state, target, known, doubt)
        if not moves and (is_ordered or self._model.machine().prepared.is_sampled):
            doubt = doubt or "the model depends on chance, on registers or on the order of a search"
        if len(moves := [*moves, *stuttering]) > 1 and target.step.action:
            moves.sort(key=lambda move: not self.is_named(state, move, target.step))
        return Options(moves, doubt)

    def differences(self, state: State, target: Target) -> list[Difference]:
        return [
            Difference.between(place, shown(ours), shown(theirs))
            for name, value in target.values.items()
            for place, ours, theirs in self._matcher.misfits(name, state[self._indices[name]], value)
        ]

    def _fits(self, state: State, target: Target) -> bool:
        return all(self._matcher.fits(state[self._indices[name]], value) for name, value in target.values.items())

    def _is_exact(self, value: Value) -> bool:
        if isinstance(value, tuple | frozenset | Function):
            return not self._is_loose and self._vague.isdisjoint(leaves(value))
        return value not in self._vague

    def _by_listing(
        self, state: State | None, target: Target, known: Mapping[int, Value], doubt: str
    ) -> tuple[list[Move], str]:
        """A name may have been misread: ToString makes strings like model values, and CHOOSE makes model values."""
        names = {leaf for leaf in leaves(tuple(known.values())) if isinstance(leaf, str | ModelValue)}
        is_sure = not doubt and names <= self._model.specification.atoms
        if is_sure and all(isinstance(name, str) for name in names):
            return [], ""
        moves, doubt = self.every(state)
        return [move for move in moves if self._fits(move.state, target)], "" if is_sure else doubt

    def _given(self, state: State | None, known: Mapping[int, Value]) -> Iterator[Move]:
        machine = self._model.machine()
        is_whole = len(known) == len(self._indices)
        ends = [tuple(known[index] for index in sorted(known))] if is_whole else machine.completions(known, state)
        seen = set()
        for end in ends:
            if end not in seen:
                seen.add(end)
                if state is not None:
                    yield from self._between(state, end)
                elif machine.is_initial(end):
                    yield Move(end)

    def _between(self, state: State, end: State) -> list[Move]:
        """Where a step chooses from a huge set, the numbers in the two states and their changes are tried."""
        try:
            return list(self.machine.moves_between(state, end))
        except Unsupported:
            before, after = ({leaf for leaf in leaves(each) if type(leaf) is int} for each in (state, end))
            changes = {sign * (new - old) for new in after - before for old in before for sign in (1, -1)}
            if moves := list(self.machine.moves_between(state, end, {*before, *after, *changes})):
                return moves
            raise
