"""Specifications of several modules: instances with and without parameters, and operators and actions as arguments.

The root has the variables `x` and `y`, and the instantiated module has `a` and `b`. All range over 0..2.
"""

from __future__ import annotations

import re
from random import Random

from campaign.language import Sample
from campaign.tla.modules import File, behaviour, module, sample

# What stands for `a` and `b`. Only under the first two do the instance's actions give each variable a value.
RENAMINGS = (("x", "y"), ("y", "x"))
MAPPINGS = (*RENAMINGS, ("x", "x"), ("y", "y"), ("x", "(x + y) % 3"), ("2 - x", "y"), ("x", "1"))
# verify solves `(2 - x)' = e` for x, and TLC cannot. So TLC's models get the same values in a form that neither solves.
UNSOLVED = {"2 - x": "(2 - x) % 3"}
STEPS = ("u' = (u + C) % 3", "u' = F(u)", "u' = v", "u' = u", r"u' \in {u, C}", r"u < 2 /\ u' = u + 1", "u' = 2 - u")
GUARDS = ("u = C", "u # v", "u < 2", "F(u) > v", "u = v", "v # 1")
FUNCTIONS = ("LAMBDA n : (n + 1) % 3", "LAMBDA n : 2 - n", "LAMBDA n : (n * n) % 3", "Half")
# The operators of the instantiated module that take others. The root's text passes its own, and the instance's.
COMBINATORS = {
    "Possible(A)": "ENABLED A",
    "Blocked(A, B)": r"~ENABLED (A /\ B)",
    "Either(A, B)": r"A \/ B",
    "When(p, A)": r"p /\ A",
    "Some(A(_))": r"\E n \in 0..1 : A(n)",
    "Offers(A(_))": "ENABLED A(C)",
    "Becomes(v, e)": "v' = e",
    "Keeps(e)": "UNCHANGED e",
    "After(p)": "p'",
    "Applied(G(_))": "G(a)",
    "Fair(A)": "WF_<<a, b>>(A)",
}
# `@` is the instance's prefix, <own> an action of the root, <its> one of the instance, and <test> a state predicate.
ACTIONS = (
    "<its>", "<its>", "@Either(<its>, <own>)", "@When(<test>, <own>)", "@Some(@Put)", "@Some(Reset)",
    r"@Becomes(x, (y + 1) % 3) /\ @Keeps(y)", r"<own> /\ @After(<test>)", r"@Possible(<its>) /\ <own>",
)  # fmt: skip
PREDICATES = (
    "@Possible(<its>)", "@Possible(<its>)", "@Possible(<own>)", "@Ready", "(@Ready <=> ENABLED <its>)",
    "@Blocked(<its>, <own>)", "@Blocked(<its>, <its>)", "@Offers(@Put)", "@Offers(Reset)", "(@Ready => ENABLED @Move)",
    "@Applied(LAMBDA n : n + y) # 2", "@Applied(Half) = y", "Can(<its>)", "Can(@When(<test>, <its>))",
    r"@Possible(@Becomes(x, y) /\ @Keeps(y))", r"@Possible(<own> /\ @After(<test>))",
)  # fmt: skip
PROPERTIES = (
    "@Spec", "@Spec", "[][<its>]_vars", "[][@Next]_vars", "[]<><<<its>>>_vars",
    "<test> ~> @Safe", "[]<>@Possible(<its>)", r"[][@Keeps(x) \/ @After(<test>)]_vars",
)  # fmt: skip
BEYOND_TLC = ("@Fair(<its>)", "@Fair(<own>)")  # it cannot evaluate the fairness of an action that is a parameter


def _over(template: str, u: str, v: str) -> str:
    return re.sub(r"\b[uv]\b", lambda name: u if name[0] == "u" else v, template)


def _action(random: Random, u: str, v: str) -> str:
    parts = [_over(random.choice(STEPS), u, v), _over(random.choice(STEPS), v, u)]
    if random.random() < 0.4:
        parts.insert(0, _over(random.choice(GUARDS), *random.sample((u, v), 2)))
    return r" /\ ".join(parts)


def _inner(random: Random, root: str) -> File:
    """With the combinators that the root's text uses."""
    definitions = {
        "Move": _action(random, "a", "b"),
        "Put(n)": r"a # n /\ a' = n /\ " + random.choice(("UNCHANGED b", "b' = a")),
        "Next": r"Move \/ Put(0)",
        "Ready": "ENABLED Move",
        "Safe": _over(random.choice(GUARDS), "a", "b") + r" \/ a = 0",
        "Spec": r"a \in 0..1 /\ [][Next]_<<a, b>>" + random.choice(("", r" /\ WF_<<a, b>>(Move)")),
        **{head: body for head, body in COMBINATORS.items() if head.split("(")[0] + "(" in root},
    }
    return module("Inner", ["CONSTANTS C, F(_)", "VARIABLES a, b"], definitions)


def instance(random: Random, for_tlc: bool = False) -> Sample:
    pick = random.choice
    a, b = mapping = pick(RENAMINGS if random.random() < 0.4 else MAPPINGS)
    if for_tlc:
        a = UNSOLVED.get(a, a)
    given = f"a <- {a}, b <- {b}, F <- {pick(FUNCTIONS)}"
    constant = pick("012")
    head, body, prefix = pick(
        (
            ("I", f"INSTANCE Inner WITH {given}, C <- {constant}", "I!"),
            ("I", f"INSTANCE Inner WITH {given}, C <- {constant}", "I!"),
            ("I(c)", f"INSTANCE Inner WITH {given}, C <- c", f"I({constant})!"),
            ("I(a, b)", f"INSTANCE Inner WITH F <- Half, C <- {constant}", f"I({a}, {b})!"),
            ("I", f"INSTANCE Middle WITH {given}", f"I!J({constant})!"),
        )
    )

    def own() -> str:
        return _action(random, *random.sample("xy", 2)).replace("C", constant).replace("F(", "Half(")

    def fill(template: str) -> str:
        holes = {
            "own": lambda: "Own",
            "its": lambda: pick(("@Move", "@Move", "@Put(1)", "@Next")),
            "test": lambda: f"({pick('xy')} {pick('=#<')} {pick('12')})",
        }
        return re.sub(r"<(own|its|test)>", lambda hole: holes[hole[1]](), template).replace("@", prefix)

    actions = {"A1": fill(pick(ACTIONS)) if mapping in RENAMINGS else "Own"}
    if random.random() < 0.4:
        actions["A2"] = own()
    definitions = {
        "Half(n)": r"n \div 2",
        head: body,
        "Own": own(),
        "Reset(n)": r"x > n /\ x' = n /\ y' = x",
        "Can(A)": "ENABLED A",
        **behaviour([pick(("x = 0", r"x \in 0..1")), f"y = {pick('012')}"], actions, [pick(("", "WF_vars(A1)"))]),
        "Inv1": pick(("?", "~(?)", r"x = 0 \/ ?", r"y # 1 => ~(?)")).replace("?", fill(pick(PREDICATES))),
    }
    if random.random() < 0.4:
        definitions["Prop"] = fill(pick(PROPERTIES if for_tlc else PROPERTIES + BEYOND_TLC))
    beside = [_inner(random, " ".join(definitions.values()))]
    if "Middle" in body:
        inside = {"J(C)": f"INSTANCE Inner{pick(('', ' WITH a <- b, b <- a'))}"}
        beside.append(module("Middle", ["CONSTANT F(_)", "VARIABLES a, b"], inside))
    base = "Base" if random.random() < 0.2 else ""
    if base:
        beside.append(module(base, ["VARIABLES x, y"], {"Half(n)": definitions.pop("Half(n)")}))
    deadlock = random.random() < 0.3
    if mapping not in RENAMINGS and random.random() < 0.4:  # only here does it matter where ENABLED is written
        definitions["Inv2"] = fill(pick(("@Ready => ENABLED @Move", r"@Ready \/ x > 2")))
    return sample(("x", "y"), definitions, beside, base, deadlock)
