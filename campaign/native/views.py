"""Specifications whose VIEW drops a history variable, which half of them read somewhere."""

from __future__ import annotations

from random import Random

from campaign import engines
from campaign.language import Case, Fault, Sample, Suite
from campaign.native.comparison import FLOORS, Comparison
from campaign.native.symmetry import configured
from campaign.tla.modules import behaviour, sample

# For each kind of history: its initial values, what a step may record, and tests of it.
HISTORIES = (
    (
        ("h = 0", r"h \in 0..1"),
        ("h + 1", "h + x", "h - 1", "IF x = 1 THEN h + 2 ELSE h", "x", "(h + 1) - x", "Plus(h, x)"),
        ("? < 2", "? # 1", "? # 3", "? % 2 = 0", r"6 \div (? - 2) # 9"),
    ),
    (
        ("h = <<>>", r"h \in {<<>>, <<1>>}"),
        ("Append(h, x)", r"h \o <<x, t>>", "IF x = 0 THEN h ELSE Append(h, t)", "<<x>>"),
        ("Len(?) < 2", "? # <<1>>", r"? = <<>> \/ ?[1] = 0", "?[1] < 9"),
    ),
    (("h = {}",), (r"h \cup {x}", "{t}"), (r"1 \notin ?", "Cardinality(?) < 2")),
    # Whether these are defined depends on the kind of value that is kept.
    (
        ("h = 0", "h = <<>>", 'h = "a"'),
        ("h + 1", "Append(h, 1)", r"h \o <<>>", r'h \o "b"', "0", "<<>>", '"a"', "[a |-> 1]", "TRUE"),
        ("? = ?",),
    ),
    (("h = 0", r"(h = 0 \/ h = TRUE)"), ("h + 1", "h - x", "h + 1", '"a"'), ("? = ?",)),
    (("h = <<>>", r"(h = <<>> \/ h = [a |-> 1])"), ("Append(h, 1)", r"h \o <<x>>", "0"), ("? = ?",)),
)
PLACES = ("guard", "after", "value", "update", "kept", "enabled", "Inv1", "Prop", "Inside", "Allowed", "subscript")


def viewed(random: Random) -> Sample:
    pick = random.choice
    starts, updates, tests = pick(HISTORIES)
    place, reader = pick(PLACES) if random.random() < 0.5 else None, pick(("A1", "A2"))

    def test(subject: str = "h") -> str:
        return "(" + pick(tests).replace("?", pick((subject, subject, subject.replace("h", "Same(h)")))) + ")"

    def plain() -> str:
        return f"({pick('xxt')} {pick(('#', '#', '<', '>='))} {random.randrange(4)})"

    def action(name: str) -> str:
        here = place if name == reader else None
        step = pick(("x", "(x + 1) % 3", "0", "1", "t % 2"))
        update = pick((f"h' = ({pick(updates)})",) * 3 + ("UNCHANGED h", "h' = h"))
        parts = ["t < 3", "t' = t + 1", f"x' = {step}", update]
        match here:
            case "guard":
                parts.insert(1, test())
            case "after":
                parts.append(test("h'"))
            case "value":
                parts[2] = f"x' = (IF {test()} THEN {step} ELSE 3)"
            case "update":
                parts[3] = f"h' = (IF {test()} THEN {pick(updates)} ELSE {pick(updates)})"
            case "kept":
                parts.append(pick(("UNCHANGED h", "h' = h", f"h' = ({pick(updates)})")))
            case "enabled":
                parts.append(f"ENABLED (h' = ({pick(updates)}) /\\ {test('h' + chr(39))})")
        return r" /\ ".join(parts)

    actions = {name: action(name) for name in ("A1", "A2", "A3")[: pick((2, 2, 3))]}
    actions["End"] = r"t = 3 /\ UNCHANGED vars"
    definitions = behaviour(
        [pick(("x = 0", r"x \in 0..1")), "t = 0", pick(starts)], actions, [pick(("", "WF_t(Next)"))]
    )
    definitions["Inv1"] = rf"{plain()} \/ {test() if place == 'Inv1' else pick((plain(), 'x < 3', 'x < 3'))}"
    if place == "Prop":
        definitions["Prop"] = pick((rf"[][{test()} \/ {plain()}]_t", test(), rf"<>[]({test()} \/ {plain()})"))
    elif place == "subscript":
        definitions["Prop"] = rf"[][{plain()} \/ x' # x]_h"
    elif random.random() < 0.2:
        definitions["Prop"] = pick((r"[][t' > t]_<<x, t>>", "<>(t = 3)", f"<>[]{plain()}"))
    if place in ("Inside", "Allowed"):
        definitions[place] = test("h" if place == "Inside" else "h'")
    view = pick(("<<x, t>>", "<<x, t>>", "<<t, <<x>>>>", f"<<x, t, {test()}>>", "<<x % 2, t>>", "[a |-> x, b |-> t]"))
    helpers = {"Same(v)": "v", "Plus(v, w)": "v + w"}
    return configured(sample(("x", "t", "h"), helpers | definitions | {"Seen": view}), "VIEW Seen")


def examine(case: Case) -> list[str]:
    with engines.reusing():
        comparison = Comparison(case)
        problems = comparison.disagreements()
    comparison.count_classes(lambda state: state[:2])
    case.count("view", comparison.has_noted("proved sound here"))
    case.tally["unproved"] += comparison.has_noted("no proof")
    return problems


SUITE = Suite(viewed, examine, 5000, FLOORS | {"view": 0.15})
FAULTS = [
    Fault("a VIEW may drop what is read", "tla/native/keys.py", "read.isdisjoint(dropped)", "True"),
    Fault("a VIEW forgets the kind of what it drops", "tla/native/keys.py", "if view and view.is_proved:", "if False:"),
    Fault(
        "the condition of an update is no read",
        "tla/native/actions.py",
        "for arm in expr.arguments[1:] for mention in _tallies(arm, variable)",
        "for arm in expr.arguments for part in reachable(arm) for mention in [part]",
    ),
]
