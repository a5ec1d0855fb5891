"""The compiled system must have exactly the interpreter's states, steps, errors and truth values."""

from itertools import product

import pytest

from verifier import api
from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Purpose
from verifier.core.system import Run, Step
from verifier.core.walk import Evaluation

PRELUDE = "EXTENDS Integers, Sequences, FiniteSets, TLC, FiniteSetsExt\n"


def assignments(variables):
    for values in product(*(range(int(v.lo), int(v.hi) + 1) for v in variables)):
        yield dict(zip(variables, values, strict=True))


def decode(compiled, state):
    return compiled.follow(Run([state], [])).states[0]


def explore(compiled):
    """The reachable graph of the compiled model, by brute force, widening as the engines would."""
    system = compiled.system
    todo = [state for state in assignments(system.variables) if Evaluation(state)(system.initial)]
    graph = {}
    while todo:
        state = todo.pop()
        if decode(compiled, state) in graph:
            continue
        assert Evaluation(state)(system.wellformed)
        successors, fails = set(), False
        for command in system.commands:
            for inputs in assignments(command.inputs):
                value = Evaluation(state | inputs)
                fails |= bool(value(command.error))
                if value(command.overflow) and not value(command.error):
                    return explore(compiled.widened(Run([state], [])))
                if value(system.fires(command)):
                    todo.append(system.successor(state, Step(command, inputs)))
                    successors.add(decode(compiled, todo[-1]))
        graph[decode(compiled, state)] = (state, "undefined" if fails else successors)
    return compiled, graph


def outcome(compute):
    try:
        return compute()
    except EvaluationError:
        return "undefined"


MODELS = {
    "queue": r"""VARIABLE q
        Init == q = <<>>
        Next == \/ Len(q) < 3 /\ \E m \in {"a", "b"} : q' = Append(q, m)
                \/ q # <<>> /\ q' = Tail(q)
                \/ q' = SelectSeq(q, LAMBDA m : m = "a")
                \/ Len(q) = 3 /\ q' = SubSeq(q, 2, 3) \o <<Head(q)>>""",
    "messages of two shapes": r"""VARIABLES net, n
        Init == net = {} /\ n = 0
        Next == \/ n < 2 /\ net' = net \cup {[kind |-> "ask", at |-> n]} /\ n' = n + 1
                \/ \E m \in net : m.kind = "ask" /\ net' = (net \ {m}) \cup {[kind |-> "ack"]} /\ UNCHANGED n""",
    "a value or nothing": r"""VARIABLE x
        Null == CHOOSE v : v \notin Nat
        Init == x = Null
        Next == IF x = Null THEN x' = [a |-> 1] \/ x' \in 1..2 \/ x' = TRUE ELSE x' = Null""",
    "a domain that changes": r"""VARIABLE f
        Init == f = <<>>
        Next == \/ \E k \in {1, 2, 5} : f' = (k :> (Cardinality(DOMAIN f) % 2)) @@ f
                \/ \E k \in DOMAIN f : f' = [j \in DOMAIN f \ {k} |-> f[j]]""",
    "subsets and function sets": r"""VARIABLES s, f
        Init == s \in SUBSET {1, 2} /\ f \in [s -> BOOLEAN]
        Next == s' \subseteq {1, 2} /\ f' \in {g \in [s' -> BOOLEAN] : \A k \in s \cap s' : g[k] = f[k]}""",
    "a counter past the sample": r"""VARIABLE x
        Init == x = 0
        Next == x < 5000 /\ x' = x + 1""",
    "an undefined branch": r"""VARIABLE x
        Init == x = 0
        Next == (x < 3 \/ <<1, 1>>[x + 1] = 1) /\ x' = (x + 1) % 3""",
    "a variable left out": r"""VARIABLES x, y
        Init == x = 0 /\ y = 0
        Next == x' = 1 - x /\ (x = 0 => y' = y)""",
    "a subset or no set at first": r"""VARIABLE x
        Init == x \subseteq {1, 2} \/ x = "none"
        Next == x' = x""",
    "a recursion that follows data": r"""VARIABLES up, depth
        RECURSIVE Depth(_, _)
        Depth(f, k) == IF f[k] = 0 THEN 0 ELSE 1 + Depth(f, f[k])
        Init == up = <<0, 0, 0>> /\ depth = 0
        Next == \E k \in 1..3 : \/ depth' = Depth(up, k) /\ up' = up
                                \/ \E j \in 1..3 : /\ j # k /\ up[k] = 0 /\ \A i \in 1..3 : up[i] # k
                                                   /\ up' = [up EXCEPT ![k] = j] /\ depth' = 0""",
    "an undefined function that is not stored": r"""VARIABLES n, f
        Inverse == [k \in {1} |-> 2 \div n]
        Init == n = 1 /\ f = 0
        Next == n' = 1 - n /\ f' = <<0, Inverse>>[n + 1]""",
    "integers that are far apart": r"""VARIABLES port, n
        Init == port \in {22, 8000} /\ n = 0
        Next == /\ n < 2500 /\ n' = n + 1
                /\ port' = IF n = 2400 THEN port + 443 ELSE IF port > 8000 THEN 80 ELSE port""",
    "a universal guard over unknown members": r"""VARIABLE x
        Init == x \in 0..3
        Next == (\A k \in {2, x} : 2 \div k > 1) /\ x' = x""",
    "arguments by name": r"""VARIABLES x, y
        Set(v, e) == v' = e
        Twice(A) == A /\ A
        Init == x = 0 /\ y \in {x, 2}
        Next == LET sum == x + y IN Twice(Set(x, (y + 1) % 3)) /\ Set(y, x) /\ sum' # sum""",
}


@pytest.mark.parametrize("name", MODELS)
def test_steps_agree(write_tla, name):
    model = api.load(write_tla(PRELUDE + MODELS[name]))
    machine = model.machine()
    _, graph = explore(model.compile(Purpose()))
    assert set(machine.initial_states()) <= set(graph)
    assert len(graph) > 1
    for state, (_, successors) in graph.items():
        assert successors == outcome(lambda state=state: {move.state for move in machine.moves(state)})


FREE = r"""VARIABLES s, q, n
    RECURSIVE Total(_), Count(_), Down(_)
    Total(S) == IF S = {} THEN 0 ELSE LET m == CHOOSE m \in S : \A o \in S : m >= o IN m + Total(S \ {m})
    Count(seq) == IF seq = <<>> THEN 0 ELSE Head(seq) + Count(Tail(seq))
    Down(k) == IF k <= 0 THEN {} ELSE {k} \cup Down(k - 1)
    fact[k \in Nat] == IF k = 0 THEN 1 ELSE k * fact[k - 1]
    Init == s \in SUBSET (1..3) /\ q \in UNION {[1..k -> 1..2] : k \in 0..2} /\ n \in -1..2
    Next == UNCHANGED <<s, q, n>>"""

FORMULAS = [
    "Total(s) > Count(q)",
    "Down(n) = s",
    "fact[n] = 1",
    "q[n] = 1",
    r"n \in DOMAIN q => q[n] \in s",
    r"(CHOOSE m \in s : m > n) = 2",
    r"Cardinality({n, 1} \cup s) = 3",
    r"Cardinality({q, <<1>>, <<n>>}) = 2",
    r"{q[i] : i \in DOMAIN q} \subseteq s",
    r"q \in Seq(s)",
    r"q \in [1..n -> s]",
    r"\E <<a, b>> \in s \X s : a - b = n",
    r"[q EXCEPT ![n] = @ + 1] = <<2, 2>>",
    r"SubSeq(q, n, 2) = <<2>>",
    r"Len(q \o q) = 2 * n",
    r"5 \div n = -5 \/ 5 % n = 1",
    r"2 ^ n = 2",
    r"ENABLED ((s # {} /\ n' = 1) \/ n' = 1 \div n)",
    r"ENABLED ((n' = Len(q) \/ n' = 2 \div n) /\ n' \in s)",
    r"ENABLED <<\E m \in {0, 1} : n' = q[2 - m] - m>>_n",
    r"LET Step(m, f) == [k \in s |-> f[k] + f[m]] IN \E k \in s : FoldSet(Step, [j \in s |-> j], s)[k] = 9",
    r"SUBSET s = {{}, {n}}",
    r"UNION {1..m : m \in s} = s",
    r"FoldSet(LAMBDA m, t : 2 * t + m, n, s) > 4",
    r"(CHOOSE r \in {[a |-> 99 * n * n, b |-> q], [a |-> 99, b |-> <<2>>], [c |-> s, b |-> q]} : TRUE).b = q",
    r"(CHOOSE r \in {<<q, 99 * n * n>>, <<<<2>>, 0>>, <<n = 0, 2, 3>>} : r[2] # 99)[1] = q",
    r"(CHOOSE f \in {(1 :> 99 * n * n) @@ (2 :> 0), (1 :> 99) @@ (3 :> 0)} : f[1] > 0)[1] = 99 * n * n",
    r"(CHOOSE r \in {<<s, 99 * n * n>>, <<{n, 2}, 99>>, <<{3}, 1>>} : 1 \div (r[2] - 1) = 0)[1] = s",
    r"(CHOOSE r \in [b : 0..2, a : 0..2] : r.a + r.b > n).b = 2",
    r"CASE n = 0 -> TRUE [] n > 0 -> s = {}",
    r"(IF n > 0 THEN q ELSE n) = 0",
    r"n \in (IF s = {} THEN Nat ELSE Int \ s)",
    r"ENABLED (n' \in s /\ n' > n)",
    r"ENABLED <<n' \in s>>_n",
    r"ENABLED (n' = n - 1 /\ \A k \in {n, n'} : 2 \div k > 1)",
    r"ENABLED (n' = n + 1 /\ \A k \in {n', n} : 2 \div k > 2)",
    r"ENABLED (\A k \in {2, n} : n' \in 0..1 /\ 2 \div k > n' + 1)",
    r"ENABLED (\E k \in {2, n} : n' = 2 \div k)",
    r"ENABLED (\E k \in {n, n - 1} : n' = 2 \div k)",
    r"ENABLED (\E j \in 0..1, k \in 0..1 : n' = 0 /\ 2 \div (2 * j + k - n) = 2)",
    r"\A m \in s : <<1, 2>>[m] = 1",
    r'ToString(n) \o "!" = "1!"',
    r'ToString(<<1..n, [z |-> n, y |-> s]>>) = "<<1..2, [z |-> 2, y |-> {1}]>>"',
    r"0 \in {k \in 0..n : 2 \div (2 - k) > 0}",
    r"s \subseteq {k \in Nat : 6 \div (3 - k) > 3}",
    r"q \in Seq({k \in Nat : 2 \div (2 - k) = 0})",
    r"n \in {1} \cup {k \in Nat : 2 \div (k - 1) > 0}",
    r"\E k \in {2, n} : 2 \div k = 1",
    r"\A j \in 0..2, k \in {2, n} : 2 \div (j - k + 1) > 0",
    r"LET At(f, k) == f[k] IN At([k \in 0..2 |-> 2 \div k], n) = 1",
    r"LET f == [k \in 0..2 |-> 2 \div k] IN (IF s = {} THEN f ELSE q)[n] = 1",
    r"n \in DOMAIN [k \in 0..1 |-> 2 \div k]",
    r"[q EXCEPT ![3][2 \div n] = 0] = q",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas_agree(write_tla, formula):
    model = api.load(write_tla(PRELUDE + FREE))
    compiled, graph = explore(model.compile(Purpose()))
    assert len(graph) == 8 * 7 * 4
    goals, (concrete,) = compiled.claim(formula).goals, model.machine().claim(formula).goals
    seen = set()
    for state, (assignment, _) in graph.items():
        broken = [goal for goal in goals if not Evaluation(assignment)(goal.test)]
        found = "undefined" if any(goal.is_definedness for goal in broken) else not broken
        assert found == outcome(lambda state=state: concrete.test(state, None)), state
        seen.add(found)
    assert len(seen) > 1


def test_an_infinite_set_is_refused_at_its_place(write_tla):
    model = api.load(write_tla(PRELUDE + FREE + "\nBad == \\A k \\in Nat : k # n"))
    with pytest.raises(Unsupported, match="infinite set") as refusal:
        model.compile(Purpose()).claim("Bad")
    assert "Bad ==" in refusal.value.location.source.line(refusal.value.location.line)


def test_an_induction_covers_values_that_no_run_produces(write_tla):
    text = 'VARIABLES x, y\nInit == x = "a" /\\ y = 0\nNext == x = "ghost" /\\ x\' = "b" /\\ y\' = y'
    compiled = api.load(write_tla(PRELUDE + text)).compile(Purpose(candidate=r"y \in 0..7"))
    assert compiled.inferred_types == [r'x \in {"a", "b", "ghost"}']
    assert [(v.lo, v.hi) for v in compiled.system.variables] == [(0, 2), (0, 7)]


def test_a_choose_that_needs_ever_new_values_is_refused(write_tla):
    text = "VARIABLE used\nInit == used = {}\nNext == used' = used \\cup {CHOOSE x : x \\notin used}"
    with pytest.raises(Unsupported, match="CHOOSE"):
        api.load(write_tla(text)).compile(Purpose())


def test_an_undefined_initial_function_is_an_error(write_tla):
    text = "VARIABLE f\nInverse == [k \\in 0..1 |-> 1 \\div k]\nInit == f = Inverse\nNext == f' = f"
    system = api.load(write_tla(PRELUDE + text)).compile(Purpose()).system
    assert system.initial_error is system.terms.true
