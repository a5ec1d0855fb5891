"""From a cube of one instance to lemmas about all of them.

After Ma et al., I4 (SOSP 2019), and Goel and Sakallah, On Symmetry and Quantification (NFM 2021). The members that
a cube names become variables, related as they are in the instance: distinct, in a quorum, or in order along the line.
Facts that repeat over a whole range become one quantified fact, which gives the lemma an existential quantifier.
Where they generalise inside IC3, we do it afterwards, and drop the facts that sampled states show no need for.
We also guess that a fact of a cube implies the guard of an action. Every lemma is only a guess.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from verifier.parametric.inference.guards import guards_of
from verifier.parametric.inference.vocabulary import Named, Vocabulary, unused_names
from verifier.tla.compiler.invariant_text import Fact, denial, relation_of
from verifier.tla.display import format_value
from verifier.tla.specification import Specification
from verifier.tla.values import Value, ordered

MAX_VARIABLES = 5
MAX_POSITIONS = 16

_MARK = re.compile(r"«(\d+)»")  # stands for a member, by its number
_BOUND = "«»"
_COMPARISON = re.compile(r"(\w+) (=|#|<=|>=) (-?\d+)")
_ORDER = re.compile(r"\b(\w+) (#|>=) (\w+) /\\ \1 <= \3\b")  # two facts that read better as one
_COMPARE = {"=": operator.eq, "#": operator.ne, "<=": operator.le, ">=": operator.ge}


class Lemma(NamedTuple):
    text: str
    is_folded: bool = False  # these alternate quantifiers, which solvers are slow to refute


class _Member(NamedTuple):
    value: Value
    of: Named


class _Range(NamedTuple):
    """Some members, and how to say that a fact is true of them all."""

    members: frozenset[Value]
    every: str
    not_every: str


def _rewritten(fact: Fact, rewrite: Callable[[str], str]) -> Fact:
    return Fact(rewrite(fact.text), rewrite(fact.opposite))


def _marks(facts: Iterable[Fact]) -> list[int]:
    """A fact's opposite may name members that it does not."""
    return list(dict.fromkeys(int(number) for fact in facts for number in _MARK.findall(fact.text + fact.opposite)))


class Generaliser:
    def __init__(self, vocabulary: Vocabulary, specification: Specification, seems_true: Callable[[str], bool]) -> None:
        self._vocabulary, self._seems_true = vocabulary, seems_true
        self._members = [
            _Member(value, each)
            for each in (*vocabulary.families, *vocabulary.grounds)
            for value in ordered(each.members)
        ]
        self._numbers = {format_value(member.value): number for number, member in enumerate(self._members)}
        names = [re.escape(text) for text in self._numbers if not text.lstrip("-").isdigit()]
        # A number is an index only where it selects, or is a part of a value: one that is compared with is data.
        index = r"(?<![=#<>] )-?\d+|(?<=\|-> )-?\d+"
        self._token = re.compile(rf'"(?:\\.|[^"\\])*"|(?<![\w.])(?:{"|".join([*names, index])})(?!\w)')
        self._guards = guards_of(specification.next) if specification.next else []
        taken = {word for guard in self._guards for word in guard.words}

        def fresh(letters: str) -> Iterator[str]:
            return (name for name in unused_names(specification, letters) if name not in taken)

        self._names = list(islice(fresh("ijk" if vocabulary.line else "xyz"), MAX_VARIABLES))
        self._inner, self._quorum = next(fresh("m")), next(fresh("q"))
        self._seen: set[tuple[str, ...]] = set()

    def lemmas(self, cube: Sequence[Fact]) -> Iterator[Lemma]:
        """Nothing for a cube that is symmetric to an earlier one."""
        for facts, positions in self._placed(cube):
            marked = [_rewritten(fact, self._marked) for fact in facts]
            folded = filter(None, (self._folded(marked, each) for each in self._ranges(positions)))
            for variant in [marked, *folded]:
                if len(_marks(variant)) <= MAX_VARIABLES:
                    relations = self._relations(variant, positions)
                    if self._is_new([*variant, *(each for each in relations if "» # «" not in each.text)]):
                        yield from (Lemma(text, variant is not marked) for text in self._shortened(relations, variant))
            for pair in ([fact, unmet] for fact in marked for unmet in self._unmet(fact)):
                if len(_marks(pair)) <= MAX_VARIABLES and self._is_new(pair) and self._seems_true(self._text(pair)):
                    yield Lemma(self._text(pair))

    def _is_new(self, facts: Sequence[Fact]) -> bool:
        def renamed(order: Sequence[int]) -> tuple[str, ...]:
            names = {str(number): f"«{at} {self._members[number].of.text}»" for at, number in enumerate(order)}
            return tuple(sorted(_MARK.sub(lambda mark: names[mark[1]], fact.text) for fact in facts))

        known = len(self._seen)
        self._seen.add(min(map(renamed, permutations(_marks(facts)))))
        return len(self._seen) > known

    def _unmet(self, fact: Fact) -> Iterator[Fact]:
        """That a guard is false: with the fact's members as its arguments, or for all arguments."""
        vocabulary = self._vocabulary
        choices = [*(f"«{number}»" for number in _marks([fact])), *vocabulary.grounds, *vocabulary.families]
        for guard in self._guards:
            for chosen in product(choices, repeat=len(guard.parameters)):
                pairs = list(zip(guard.parameters, chosen, strict=True))
                some = "".join(f"\\E {name} \\in {each.text} : " for name, each in pairs if isinstance(each, Named))
                met = f"({some}{guard.given({name: each for name, each in pairs if isinstance(each, str)})})"
                yield Fact(f"~{met}", met)

    def _marked(self, text: str) -> str:
        return self._token.sub(lambda at: f"«{self._numbers[at[0]]}»" if at[0] in self._numbers else at[0], text)

    def _placed(self, cube: Sequence[Fact]) -> Iterator[tuple[list[Fact], dict[str, int]]]:
        """The cube without its facts about pointers, at each position of them that these allow."""
        line, others = self._vocabulary.line, []
        allowed: dict[str, list[int]] = {}
        for fact in cube:
            if line and (match := _COMPARISON.fullmatch(fact.text)) and match[1] in line.pointers:
                places = allowed.get(match[1], line.pointers[match[1]])
                allowed[match[1]] = [place for place in places if _COMPARE[match[2]](place, int(match[3]))]
            else:
                others.append(fact)
        for positions in islice(product(*allowed.values()), MAX_POSITIONS):
            yield others, dict(zip(allowed, positions, strict=True))

    def _ranges(self, positions: Mapping[str, int]) -> Iterator[_Range]:
        vocabulary, m, q = self._vocabulary, self._inner, self._quorum
        wholes = list(vocabulary.grounds)
        if line := vocabulary.line:
            (first, low), (last, high) = line.ends.items()
            for pointer, at in positions.items():
                wholes += [
                    Named(f"{first}..{pointer}", frozenset(range(low, at + 1))),
                    Named(f"{first}..({pointer} - 1)", frozenset(range(low, at))),
                    Named(f"{pointer}..{last}", frozenset(range(at, high + 1))),
                    Named(f"({pointer} + 1)..{last}", frozenset(range(at + 1, high + 1))),
                ]
        for text, members in wholes:
            yield _Range(members, f"\\A {m} \\in {text}", f"\\E {m} \\in {text}")
        for family in vocabulary.families:
            quorums = [each for each in ordered(family.members) if isinstance(each, frozenset)]
            some, every = f"\\E {q} \\in {family.text} : ", f"\\A {q} \\in {family.text} : "
            for quorum in quorums:
                yield _Range(quorum, f"{some}\\A {m} \\in {q}", f"{every}\\E {m} \\in {q}")
                if all(quorum & other for other in quorums):
                    yield _Range(quorum, f"{every}\\E {m} \\in {q}", f"{some}\\A {m} \\in {q}")

    def _folded(self, facts: Sequence[Fact], over: _Range) -> list[Fact]:
        """With one fact for those that are said of every member of the range. Empty if none is."""
        marks = [f"«{number}»" for number, member in enumerate(self._members) if member.value in over.members]
        if not marks or len(marks) < len(over.members):
            return []
        repeated: dict[Fact, list[Fact]] = {}
        for fact in facts:
            if marks[0] in fact.text:
                pattern = Fact(*(text.replace(marks[0], _BOUND) for text in fact))
                copies = [Fact(*(text.replace(_BOUND, mark) for text in pattern)) for mark in marks]
                if all(copy in facts for copy in copies):
                    repeated[Fact(*(text.replace(_BOUND, self._inner) for text in pattern))] = copies
        if not repeated:
            return []
        body = " /\\ ".join(pattern.text for pattern in repeated)
        whole = Fact(f"({over.every} : {body})", f"({over.not_every} : {denial(list(repeated))})")
        return [*(fact for fact in facts if not any(fact in copies for copies in repeated.values())), whole]

    def _relations(self, facts: Sequence[Fact], positions: Mapping[str, int]) -> list[Fact]:
        """All that the instance says of the cube's members. What is least likely to matter comes first."""
        members = {f"«{number}»": self._members[number] for number in _marks(facts)}
        relations = []
        for (one, (value, sort)), (other, (other_value, other_sort)) in product(members.items(), repeat=2):
            if sort is other_sort and one < other and not isinstance(value, int):
                relations.append(relation_of(one, "#", other))
            elif isinstance(other_value, frozenset) and self._vocabulary.ground_of(other_sort) is sort:
                relations.append(relation_of(one, "\\in" if value in other_value else "\\notin", other))
        for (mark, (value, sort)), (name, landmark) in product(members.items(), self._vocabulary.landmarks.items()):
            if landmark in sort.members:
                relations.append(relation_of(mark, "=" if value == landmark else "#", name))
        if line := self._vocabulary.line:
            places = {mark: value for mark, (value, _) in members.items() if isinstance(value, int)} | dict(positions)
            for (text, at), (end, end_at) in product(places.items(), line.ends.items()):
                relations.append(relation_of(text, "=" if at == end_at else "#", end))
            for (left, low), (right, high) in combinations(sorted(places.items(), key=lambda item: item[1]), 2):
                if high == low + 1:
                    relations.insert(0, relation_of(right, "=", f"{left} + 1"))
                stricter = relation_of(left, "#" if low < high else ">=", right)
                relations += [stricter, relation_of(left, "<=", right)]
        return relations

    def _shortened(self, relations: Sequence[Fact], facts: Sequence[Fact]) -> Iterator[str]:
        """The lemma with only the relations that it needs, and then also with only the facts that it needs."""
        kept = [*relations, *facts]
        if self._seems_true(self._text(kept)):
            for droppable in (relations, [*facts, *relations]):
                for fact in droppable:
                    fewer = [each for each in kept if each != fact]
                    if self._seems_true(self._text(fewer)):
                        kept = fewer
                yield self._text(kept)

    def _text(self, facts: Sequence[Fact]) -> str:
        """Names follow the order of the facts, so that most symmetric cubes give the same text."""
        numbers = _marks(sorted(facts, key=lambda fact: (-len(_MARK.sub("", fact.text)), _MARK.sub("", fact.text))))
        names = dict(zip(numbers, self._names, strict=False))
        by_set: dict[str, list[str]] = {}
        for number, name in names.items():
            by_set.setdefault(self._members[number].of.text, []).append(name)
        bindings = ", ".join(f"{', '.join(bound)} \\in {text}" for text, bound in by_set.items())
        body = _MARK.sub(lambda mark: names[int(mark[1])], denial(facts))
        body = _ORDER.sub(lambda both: f"{both[1]} {'<' if both[2] == '#' else '='} {both[3]}", body)
        return f"\\A {bindings} : {body}" if bindings else body
