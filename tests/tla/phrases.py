"""Random TLA+ text from a grammar that also says, in Python, what the text means.

A grammar maps each kind, which is a capital letter, to its forms. A form's text has holes such as `$N`, and its meaning
is a function of the state and of the holes' values in that state.
"""

import re

from verifier import api
from verifier.tla.rewriting import Builder

HOLE = re.compile(r"\$([A-Z])")
BOUND = re.compile(r"\b[gin]\b")  # these get a number, since TLA+ lets no name be bound twice
STATES = range(3)
COUNTER = "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 3\n"
NUMBERS = {"0": lambda x: 0, "1": lambda x: 1, "2": lambda x: 2, "x": lambda x: x, "2 - x": lambda x: 2 - x}


def phrase(random, grammar, kind, depth):
    """A text of this kind, and a function from a state to its value. Past `depth`, holes are of earlier kinds."""
    forms, earlier = grammar[kind], set(list(grammar)[: list(grammar).index(kind)])
    form = random.choice([each for each in forms if depth > 0 or earlier.issuperset(HOLE.findall(each))])
    parts = [phrase(random, grammar, hole, depth - 1) for hole in HOLE.findall(form)]
    texts = (text for text, _ in parts)
    text = HOLE.sub(lambda _: next(texts), BOUND.sub(rf"\g<0>{depth + 9}", form))
    return f"({text})", lambda state: forms[form](state, *(meaning(state) for _, meaning in parts))


def written(value):
    if isinstance(value, tuple | set):
        items = ", ".join(map(written, sorted(value) if isinstance(value, set) else value))
        return f"{{{items}}}" if isinstance(value, set) else f"<<{items}>>"
    return str(value).upper()


def true_just_where(formula, is_true):
    """Invariants of the COUNTER, and whether each holds, which say in which of its states the formula is true."""
    where = set(filter(is_true, STATES))
    return {f"x \\in {written(where)} => {formula}": True} | {
        f"x = {x} => {formula}": False for x in STATES if x not in where
    }


def takes_just(observed, values):
    """Invariants, and whether each holds, which say that these are the values that an expression reaches."""
    return {f"{observed} \\in {written(values)}": True} | {f"{observed} # {written(x)}": False for x in sorted(values)}


def wrong_verdicts(model, invariants, engine):
    """The invariants that get another verdict than they should, each with the one that it gets."""
    if engine == "bmc":
        report, success = api.bmc(model, list(invariants), len(STATES), shortest=True), "bounded"
    else:
        report, success = api.check(model, list(invariants), engine), "holds"
    found = zip(invariants.items(), (each.verdict.value for each in report.results), strict=True)
    return {text: verdict for (text, holds), verdict in found if verdict != (success if holds else "violated")}


def plant(monkeypatch, module, faulty, wrong):
    """Where `module` builds the operator `faulty`, it now gets `wrong(build, *operands)`."""

    class Faulty(Builder):
        def op(self, op, *operands):
            return wrong(Builder(self.at), *operands) if op is faulty else super().op(op, *operands)

    monkeypatch.setattr(module, "Builder", Faulty)
