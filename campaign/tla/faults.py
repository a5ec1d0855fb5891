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
        "algebra.terms.not_((contains or algebra.contains)(b, member))",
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
        "passes/product.py",
        "if fairness.strong:",
        "if False:",
    ),
    Fault(
        "bit-blasting gets the remainder of a negative number wrong",
        "solvers/bits/bitblast.py",
        "flipped = [gates.xor(bit, sign) for bit in remainder]",
        "flipped = list(remainder)",
    ),
    Fault(
        "a prover overlooks the steps that leave the guessed ranges",
        "engines/prover.py",
        "list(map(system.overflows, system.commands))",
        "[terms.false]",
    ),
    Fault(
        "a bounded search overlooks the steps that leave the guessed ranges",
        "engines/bmc/search.py",
        "Question(safety.steps.overflow)",
        "Question(safety.system.terms.false)",
    ),
    Fault(
        "the base case of an induction is one step short",
        "engines/induction/k_induction.py",
        "base.results(k - 1)",
        "base.results(max(0, k - 2))",
    ),
    Fault(
        "an induction takes the guessed ranges for granted",
        "engines/induction/k_induction.py",
        "if steps.overflow is not terms.false:",
        "if False:",
    ),
    Fault(
        "a bound on lassos is one step short",
        "engines/bmc/lassos.py",
        "self._loops.search(self._frame, until)",
        "self._loops.search(self._frame - 1, until)",
    ),
    Fault(
        "an undefined step ends the search for a violation",
        "engines/prover.py",
        "self._note_error(name, undefined)",
        "self._refute(name, undefined)",
    ),
    Fault(
        "a state whose step is undefined counts as stuck",
        "tla/compiler/encoding.py",
        "inputs, error, {}, error, self.terms.false)",
        "inputs, self.terms.false, {}, error, self.terms.false)",
    ),
    Fault(
        "steps leave states that are outside the constraint",
        "core/system.py",
        "terms.and_(self.constraint, command.guard, ",
        "terms.and_(command.guard, ",
    ),
    Fault(
        "the compiler takes values of different kinds for unequal",
        "tla/compiler/comparing.py",
        "self._forbid(self._clashes.between(a, b, is_equation=True))",
        "pass",
    ),
    Fault(
        "the compiler compares a record with any function",
        "tla/compiler/comparing.py",
        "between(a, b, is_equation=True)",
        "between(a, b)",
    ),
    Fault(
        "the compiler orders strings against the interpreter",
        "tla/compiler/ordering.py",
        "sort_key(a) < sort_key(b)",
        "sort_key(a) > sort_key(b)",
    ),
    Fault(
        "the interpreter finds nothing in a set of another kind",
        "tla/interpreter/comparing.py",
        "if kinds.clash(value, member):",
        "if False:",
    ),
    Fault(
        "a quantifier takes unknown members in the order written",
        "tla/compiler/binders.py",
        "if not any(map(is_loose, choices)):",
        "if True:",
    ),
    Fault(
        "Tail of a string in a variable is undefined",
        "tla/compiler/function_operators.py",
        "return _by_kind(algebra, tail, value)",
        "algebra.undefined()",
    ),
    Fault(
        "a loop opens with too few obligations",
        "passes/ltl/tableau.py",
        "terms.or_(bit, more.get(bit, terms.false))",
        "bit",
    ),
    Fault(
        "an undefined step ends the bounded search",
        "engines/bmc/search.py",
        "self._load(self.compiled.past_errors())",
        'raise Unsupported("undefined")',
    ),
    Fault(
        "a temporal formula's actions are not evaluated on stuttering",
        "tla/compiler/claims.py",
        "terms.or_(in_state, stuttering)",
        "in_state",
    ),
    Fault(
        "a temporal formula is evaluated outside the constraint",
        "tla/compiler/claims.py",
        "terms.and_(Substitution(terms, system.primed)(system.constraint), in_step)",
        "in_step",
    ),
    Fault(
        "a lasso may pass where its atoms are undefined",
        "tla/compiler/claims.py",
        "atoms_defined=defined(along_runs)",
        "atoms_defined=()",
    ),
    Fault(
        "a bounded search closes an unfair loop",
        "passes/looping.py",
        "*(terms.implies(seen[first], seen[second]) for first, second in fair.compassion),",
        "",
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
    Fault(
        "a fair action is evaluated before its subscript",
        "tla/syntax.py",
        "build(Op.AND, changed, self.action) if in_formula else",
        "build(Op.AND, changed, self.action) if False else",
    ),
    Fault("SF is read as WF", "tla/frontend/expressions.py", 'spelling(node).startswith("SF")', "False"),
    Fault(
        "a specification loses its fairness", "tla/frontend/splitting.py", "self.temporal.append(closed(piece))", "pass"
    ),
    Fault("names do not count in the order of strings", "tla/frontend/interning.py", "yield from each.tokens", "pass"),
)
