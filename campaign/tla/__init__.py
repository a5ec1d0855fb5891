"""TLA+ for the campaign."""

from random import Random

from campaign.language import Fault, Language, Sample
from campaign.tla.instances import instance
from campaign.tla.orders import order
from campaign.tla.rings import ring
from campaign.tla.tlc import ask_tlc
from campaign.tla.typed import typed
from campaign.tla.widening import widening

FAMILIES = {typed: 6, ring: 4, instance: 4, widening: 3, order: 3}  # with their weights


def specification(random: Random) -> Sample:
    [family] = random.choices(list(FAMILIES), list(FAMILIES.values()))
    return family(random)


LANGUAGE = Language(specification, counts_states=True, peer="tlc", peer_models=specification, ask_peer=ask_tlc)

FAULTS = (
    Fault(
        "a range of integers is counted one short",
        "tla/compiler/set_operators.py",
        "terms.add(terms.sub(value.hi, value.lo), terms.integer(1))",
        "terms.sub(value.hi, value.lo)",
    ),
    Fault(
        "set difference keeps what it should remove",
        "tla/compiler/set_operators.py",
        "algebra.terms.not_(algebra.contains(b, member))",
        "algebra.terms.true",
    ),
    Fault(
        "slicing forgets what guards read",
        "passes/slicing.py",
        "(command.guard, command.error, command.overflow)",
        "(command.error, command.overflow)",
    ),
    Fault(
        "the tableau product takes strong fairness for weak",
        "passes/tableau.py",
        "if fairness.strong:",
        "if False:",
    ),
    Fault(
        "bit-blasting gets the remainder of a negative number wrong",
        "passes/bitblast.py",
        "flipped = [gates.xor(bit, sign) for bit in remainder]",
        "flipped = list(remainder)",
    ),
)
