"""What a step added, removed and replaced, at any depth of a value. Every form of a report shows these edits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from verifier.core.results import Shape, Shown, Trace

LONGEST_ALIGNED = 200  # items; aligning two sequences takes quadratic time
DEEPEST = 40  # levels of a value, below which a part is replaced whole

_KEYED = (Shape.FUNCTION, Shape.RECORD, Shape.SEQUENCE)
_Path = tuple[int, ...]
_Block = tuple[range, range]  # items of the old sequence, and the items of the new one that take their place


class Verb(StrEnum):
    REPLACED = "replaced"
    ADDED = "added"
    REMOVED = "removed"


class Edit(NamedTuple):
    variable: str
    place: str  # the variable, or the part of it that changed, such as `inbox[2]`
    verb: Verb
    items: tuple[str, ...]  # the members, entries or items that came or went, or else the one new value
    before: str = ""  # what was replaced, if there was anything
    where: str = ""  # in a sequence, such as `at the end`
    paths: tuple[_Path, ...] = ()  # for each new item, the indices into `parts` that lead to it from the variable

    def worded(self, items: str) -> str:
        """What is said of an addition or a removal, given the text of its items."""
        return f"{self.place}: {self.verb} {items} {self.where}".rstrip()


def step_edits(trace: Trace, number: int) -> list[Edit]:
    """The edits of the step to state `number`. A lasso's closing step has the number after its last state."""
    if not number:
        return []
    before, state = trace.states[number - 1].values, trace.state_after(number)
    found = list(_of_shared_names(before, state.values))
    for change in state.changes if number < len(trace.states) else trace.loop_changes:
        if change.variable not in before or change.variable not in state.values:
            found.append(Edit(change.variable, change.place, Verb.REPLACED, (change.after,), change.before))
    return found


def abstract_edits(trace: Trace, number: int) -> list[Edit]:
    """The edits of that step in what a refinement maps the states to. The mapping may be undefined in some."""
    if not number:
        return []
    before, now = trace.states[number - 1].abstract, trace.state_after(number).abstract
    new = [Edit(name, name, Verb.REPLACED, (shown.text,)) for name, shown in now.items() if name not in before]
    return [*_of_shared_names(before, now), *new]


def changed_names(before: Mapping[str, Shown], now: Mapping[str, Shown]) -> list[str]:
    """The variables that both states have, with different values. That a process moves on is no change."""
    return [
        name
        for name, new in now.items()
        if (old := before.get(name, new)) is not new and old.text != new.text and new.shape is not Shape.PROCESS
    ]


def edits(variable: str, before: Shown, after: Shown) -> Iterator[Edit]:
    return _Site(variable, variable, ()).edits(before, after)


def _of_shared_names(before: Mapping[str, Shown], now: Mapping[str, Shown]) -> Iterator[Edit]:
    for name in changed_names(before, now):
        yield from edits(name, before[name], now[name])


class _Site(NamedTuple):
    """A part of a variable."""

    variable: str
    place: str
    path: _Path

    def edits(self, old: Shown, new: Shown) -> Iterator[Edit]:
        if old.text == new.text:
            return
        shape = new.shape if old.shape is new.shape else None
        if len(self.path) > DEEPEST:
            yield self._replaced(old, new)
        elif shape is Shape.SET:
            yield from self._of_set(old, new)
        elif shape is Shape.SEQUENCE or shape is Shape.CHANNEL:
            yield from self._of_sequence(old, new)
        elif shape is Shape.ARRAY and len(old.parts) == len(new.parts):
            for index, (was, now) in enumerate(zip(old.parts, new.parts, strict=True)):
                if was is not now:  # a field of an array of structures is named `array[].field`
                    head, _, field = self.place.partition("[]")
                    yield from self._part(f"{head}[{index}]{field}", index).edits(was, now)
        elif old.shape in _KEYED and new.shape in _KEYED:
            yield from self._of_function(old, new)
        else:
            yield self._replaced(old, new)

    def _of_set(self, old: Shown, new: Shown) -> Iterator[Edit]:
        was, now = _texts(old.parts), _texts(new.parts)
        kept = set(was).intersection(now)
        yield from self._removed([text for text in was if text not in kept])
        yield from self._added({index: text for index, text in enumerate(now) if text not in kept})

    def _of_function(self, old: Shown, new: Shown) -> Iterator[Edit]:
        was, now = _indices(old), _indices(new)
        yield from self._removed([_entry(old, key, index) for key, index in was.items() if key not in now])
        yield from self._added({index: _entry(new, key, index) for key, index in now.items() if key not in was})
        for key, index in now.items():
            if key in was and old.parts[was[key]] is not new.parts[index]:
                selector = f".{new.keys[index].json}" if new.shape is Shape.RECORD else f"[{key}]"
                yield from self._part(self.place + selector, index).edits(old.parts[was[key]], new.parts[index])

    def _of_sequence(self, old: Shown, new: Shown) -> Iterator[Edit]:
        was, now = _texts(old.parts), _texts(new.parts)
        for gone, come in _blocks(was, now):
            if len(gone) == len(come) and new.shape is Shape.SEQUENCE:
                for left, index in zip(gone, come, strict=True):
                    yield from self._part(f"{self.place}[{index + 1}]", index).edits(old.parts[left], new.parts[index])
            else:
                yield from self._removed([was[index] for index in gone], _where(gone, len(was)))
                yield from self._added({index: now[index] for index in come}, _where(come, len(now)))

    def _part(self, place: str, index: int) -> _Site:
        return _Site(self.variable, place, (*self.path, index))

    def _replaced(self, old: Shown, new: Shown) -> Edit:
        return Edit(self.variable, self.place, Verb.REPLACED, (new.text,), old.text, "", (self.path,))

    def _removed(self, items: Sequence[str], where: str = "") -> Iterator[Edit]:
        if items:
            yield Edit(self.variable, self.place, Verb.REMOVED, tuple(items), where=where)

    def _added(self, items: Mapping[int, str], where: str = "") -> Iterator[Edit]:
        if items:
            paths = tuple((*self.path, index) for index in items)
            yield Edit(self.variable, self.place, Verb.ADDED, tuple(items.values()), "", where, paths)


def _texts(parts: Sequence[Shown]) -> list[str]:
    return [part.text for part in parts]


def _indices(function: Shown) -> dict[str, int]:
    """The index in `parts` of each key's value. A sequence is a function on 1..n."""
    count = len(function.parts)
    keys = map(str, range(1, count + 1)) if function.shape is Shape.SEQUENCE else _texts(function.keys)
    return dict(zip(keys, range(count), strict=True))


def _entry(function: Shown, key: str, index: int) -> str:
    start = f"{function.keys[index].json} |->" if function.shape is Shape.RECORD else f"{key} :>"
    return f"{start} {function.parts[index].text}"


def _where(items: range, length: int) -> str:
    if len(items) == length:
        return ""
    return "at the end" if items.stop == length else "at the front" if not items.start else f"at {items.start + 1}"


def _blocks(old: list[str], new: list[str]) -> list[_Block]:
    """Where two sequences differ, by the alignment that has the fewest edits among a few likely ones."""
    shorter = min(len(old), len(new))
    # Among equal items, a queue grows at its end and shrinks at its front.
    if len(new) > len(old):
        head = _common(old, new, shorter)
        tail = _common(old[::-1], new[::-1], shorter - head)
    else:
        tail = _common(old[::-1], new[::-1], shorter)
        head = _common(old, new, shorter - tail)
    gone, come = range(head, len(old) - tail), range(head, len(new) - tail)
    if not gone or not come or len(gone) == len(come) == 1:
        return [(gone, come)]
    options = [[(gone, come)], _as_queue(old, new)]
    if max(len(gone), len(come)) <= LONGEST_ALIGNED:
        matcher = SequenceMatcher(None, old[head : gone.stop], new[head : come.stop], autojunk=False)
        options.append([(gone[a:b], come[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"])

    def cost(blocks: list[_Block]) -> int:
        return sum(
            sum(old[a] != new[b] for a, b in zip(*block, strict=True))
            if len(block[0]) == len(block[1])
            else len(block[0]) + len(block[1])
            for block in blocks
        )

    return min(options, key=cost)


def _as_queue(old: list[str], new: list[str]) -> list[_Block]:
    """The blocks if items left at the front and others came at the end."""
    starts = (at for at, item in enumerate(old[:LONGEST_ALIGNED]) if item == new[0])
    left = next((at for at in starts if old[at:] == new[: len(old) - at]), len(old))
    return [(range(left), range(0)), (range(0), range(len(old) - left, len(new)))]


def _common(old: Sequence[str], new: Sequence[str], most: int) -> int:
    """The length of the common beginning, up to `most`."""
    return most if old[:most] == new[:most] else next(at for at in range(most) if old[at] != new[at])
