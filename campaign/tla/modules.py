"""From definitions to a module and its configuration. A module gets only the helpers and libraries that it uses."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from campaign.language import Sample

ROOT = "Random"
HELPERS = {
    "Sum": "RECURSIVE Sum(_)\n" r"Sum(S) == IF S = {} THEN 0 ELSE LET m == CHOOSE n \in S : TRUE IN m + Sum(S \ {m})",
    "Twice": "Twice(F(_), n) == F(F(n))",
    "Get": r"Get(g, n) == IF n \in DOMAIN g THEN g[n] ELSE 0",
    "Small": r"Small(n) == IF n \in -2..2 THEN n ELSE 0",
}
# What shows that a module needs each library.
LIBRARIES = {
    "Integers": r"",
    "Sequences": r"\b(Len|Append|Head|Tail|SubSeq|SelectSeq|Seq)\(|\\o\b",
    "FiniteSets": r"\bCardinality\(",
    "TLC": r":>|@@|\b(Assert|ToString|SortSeq|Permutations)\(",
    "Bags": r"Bag|CopiesIn|sqsubseteq|\([+-]\)",
    "BagsExt": r"\b(FoldBag|SumBag|BagAdd|BagRemove)\(",
    "FiniteSetsExt": r"\b(FoldSet|Max|Min)\(",
    "Functions": r"\b(FoldFunction|Range)\(",
    "SequencesExt": r"\b(SetToSeq|FoldLeft|FoldRight|Reverse)\(",
}
# The configuration's keyword for each definition that it names.
ENTRIES = {
    "Spec": "SPECIFICATION",
    "Inv1": "INVARIANT",
    "Inv2": "INVARIANT",
    "Prop": "PROPERTY",
    "Inside": "CONSTRAINT",
    "Allowed": "ACTION_CONSTRAINT",
}

File = tuple[str, str]


def module(name: str, declarations: Sequence[str], definitions: Mapping[str, str], base: str = "") -> File:
    """A definition with an empty name is a unit of its own, such as an INSTANCE."""
    lines = [f"{head} == {body}" if head else body for head, body in definitions.items()]
    used = "\n".join(lines)
    lines = [*declarations, *(text for helper, text in HELPERS.items() if re.search(rf"\b{helper}\(", used)), *lines]
    text = "\n".join(lines)
    extended = [library for library, sign in LIBRARIES.items() if re.search(sign, text)]
    return (
        f"{name}.tla",
        f"---- MODULE {name} ----\nEXTENDS {', '.join(filter(None, [*extended, base]))}\n{text}\n====\n",
    )


def sample(
    variables: Sequence[str],
    definitions: Mapping[str, str],
    beside: Sequence[File] = (),
    base: str = "",
    deadlock: bool = True,
) -> Sample:
    """If there is a `base` module, it declares the variables."""
    config = [f"{keyword} {name}" for name, keyword in ENTRIES.items() if name in definitions]
    declarations = [] if base else [f"VARIABLES {', '.join(variables)}"]
    if any(re.search(r"\bNone\b", body) for body in definitions.values()):
        declarations.append("CONSTANT None")
        config.append("CONSTANT None = None")
    if not deadlock:
        config.append("CHECK_DEADLOCK FALSE")
    root = module(ROOT, declarations, {"vars": f"<<{', '.join(variables)}>>", **definitions}, base)
    return Sample((root, (f"{ROOT}.cfg", "\n".join([*config, ""])), *beside))


def behaviour(initial: Sequence[str], actions: Mapping[str, str], fairness: Sequence[str] = ()) -> dict[str, str]:
    return {
        "Init": r" /\ ".join(initial),
        **actions,
        "Next": r" \/ ".join(actions),
        "Spec": r" /\ ".join(["Init", "[][Next]_vars", *filter(None, fairness)]),
    }
