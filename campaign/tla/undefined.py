"""Specifications whose temporal formulas, fairness or actions are undefined in one state, or on one kind of step.

That state may be one with no step, or one outside the constraint, and that step may be stuttering.
"""

from __future__ import annotations

from random import Random

from campaign.language import Sample
from campaign.tla.modules import behaviour, sample

# P and Q are state predicates, T is an action that only tests the next state, and A is one that assigns it.
FORMULAS = (
    "[]<>P", "<>[]P", "P ~> Q", "<>P", "[]<><<T>>_x", "<>[][T]_x", "[]<><<A>>_vars", "WF_x(A)", "SF_vars(A)",
    "Fair(A)", "[]<>Can(A)", "Often(T)", r"[]P /\ <>Q", r"[][T]_x /\ []<>P", "[]<>P => []<><<T>>_x",
)  # fmt: skip
BEYOND_TLC = ("[]<>T", "[]<>T", "<>[]T", "<>T", "[](P => <>T)")
FAIRNESS = ("", "WF_vars(Next)", "WF_vars(Next)", "WF_vars(Next)", "WF_x(A)", "SF_x(A)", "Fair(A)")
OPERATORS = {"Can(Act)": "ENABLED Act", "Fair(Act)": "WF_vars(Act)", "Often(Act)": "[]<><<Act>>_x"}
VALUES = range(4)


def _partial(random: Random, *conditions: str) -> str:
    """TRUE, but perhaps undefined where one of the conditions is true."""
    return random.choice(("TRUE", f"<<TRUE>>[IF {random.choice(conditions)} THEN 2 ELSE 1]"))


def _predicate(random: Random) -> str:
    pick = random.choice
    junction = pick(("/\\", r"\/ ~"))
    return f"x {pick('=#<')} {pick(VALUES)} {junction} {_partial(random, f'x = {pick(VALUES)}')}"


def _step_test(random: Random) -> str:
    value = random.choice(VALUES)
    return _partial(random, "x' = x", rf"x' = x /\ x = {value}", f"x' = {value}", f"x = {value}")


def _move(random: Random) -> str:
    pick = random.choice
    guard = pick((f"x = {pick(VALUES)}", f"x < {pick(VALUES[1:])}", f"x < {pick(VALUES[1:])}", "TRUE"))
    value = pick(("(x + 1) % 4", "(x + 1) % 4", "(x + 1) % 2", "x", str(pick(VALUES))))
    return rf"{guard} /\ x' = {value} /\ y' = {pick(('y', 'y', '1 - y'))}"


def undefined(random: Random, for_tlc: bool = False) -> Sample:
    pick = random.choice
    actions = {f"A{number + 1}": _move(random) for number in range(pick((1, 2, 2, 3)))}
    if random.random() < 0.2:
        actions["A1"] = rf"({actions['A1']}) \/ ({_move(random)} /\ {_step_test(random)})"
    test = pick(("TRUE", "x' = x", "x' > x", f"x' # {pick(VALUES)}"))
    atoms = {
        "P": _predicate(random),
        "Q": _predicate(random),
        "T": rf"{_step_test(random)} /\ {test}",
        "A": rf"({pick([*actions.values(), _move(random)])}) /\ {_step_test(random)}",
    }
    definitions = OPERATORS | atoms | behaviour(["x = 0", "y = 0"], actions, [pick(FAIRNESS)])
    definitions["Prop"] = pick(FORMULAS if for_tlc else FORMULAS + BEYOND_TLC * 2)
    if random.random() < 0.3:
        definitions["Inside"] = f"x # {pick(VALUES[1:])}"
    elif random.random() < 0.15:  # only the step that leaves the constraint is undefined
        definitions |= {"Inside": "x # 1", "T": _partial(random, "x' = 1"), "Prop": pick(("[]<><<T>>_x", "<>[][T]_x"))}
    return sample(("x", "y"), definitions, deadlock=False)
