"""Makes the first guess from the interpreter's samples, and widens one that turned out too small.

No verdict rests on the guess: it only decides how often the program has to be compiled again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from verifier.core.model import State
from verifier.core.terms import ITE, Term
from verifier.promela import program as p
from verifier.promela.compiler.encoding import Encoding
from verifier.promela.compiler.guess import Guess, full_span, type_of
from verifier.promela.interpreter import PromelaMachine

MAX_COUNT = p.MAX_CHANNELS**2  # of what has no type: a length, an owner, or the number of a reservation


def observe(guess: Guess, machine: PromelaMachine, states: Iterable[State], resting: set[p.Node]) -> None:
    """Makes room in the guess for these states. Inside an atomic sequence, only a state where a step may end counts."""
    seen: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    for state in states:
        shape, pieces = machine.layout.pieces(state)
        is_visible = machine.is_visible(state)
        if (is_visible or resting) and not seen[shape].issuperset(enumerate(pieces)):  # most states tell nothing new
            snapshot = machine.snapshot(state)
            if is_visible or any(process.node in resting for process in snapshot.processes):
                guess.observe(snapshot)
                seen[shape].update(enumerate(pieces))


def cover(guess: Guess, encoding: Encoding) -> None:
    """Makes the guess contain the one that this encoding was made under."""
    cells, old = encoding.layout.cells, encoding.guess
    spans = ((cell.place, (int(cell.value.lo), int(cell.value.hi))) for cell in cells if cell.place)
    starts = {(draft.process.seat, draft.node) for draft in encoding.drafts}
    guess.keep_values(old)
    guess.keep(
        spans, (start for start in starts if None in (old.expected_processes(*start), guess.expected_processes(*start)))
    )


def _copied(value: Term) -> Iterator[Term]:
    """The constants and variables that a value may be a plain copy of."""
    seen, stack = {value}, [value]
    while stack:
        term = stack.pop()
        if term.op is ITE:
            fresh = [arm for arm in term.args[1:] if arm not in seen]
            seen.update(fresh)
            stack += fresh
        elif not term.args:
            yield term


def admit_assignments(guess: Guess, encoding: Encoding, computed_too: bool) -> None:
    """Makes room for the values that steps copy, and if asked for all that they might compute."""
    for draft in encoding.drafts:
        for cell, value in draft.store.items():
            place = cell.place
            if place is None or cell.fits(encoding.terms, value) is encoding.terms.true:
                continue
            type_ = type_of(place.family)
            # A process's parameters and channels keep its steps local, as long as they are constants.
            is_identity = type_ is None or type_.name == "chan" or encoding.layout.is_parameter(place)
            least, most = full_span(type_) if type_ else (0, MAX_COUNT)
            for source in [value] if computed_too else [] if is_identity else _copied(value):
                guess.admit(place, int(max(source.lo, least)), int(min(source.hi, most)))
