"""The faults that the generated TLA+ must expose."""

from campaign.language import Fault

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

# The interpreter and the compiler share the front end, so only TLC can expose these.
PEER_FAULTS = (
    Fault(
        "an instance's ENABLED frees its variables in a passed action",
        "tla/frontend/capture.py",
        "while self.are_possible and self._sites:",
        "while False:",
    ),
    Fault(
        "ENABLED is taken after an instance's substitution",
        "tla/frontend/expressions.py",
        "frees = scope.instantiation.variables_in_reach()",
        "frees = frozenset()",
    ),
    Fault("SF is read as WF", "tla/frontend/expressions.py", 'spelling(node).startswith("SF")', "False"),
    Fault(
        "a specification loses its fairness", "tla/frontend/splitting.py", "behaviour.temporal.append(closed)", "pass"
    ),
)
