"""The modules Apalache, Variants and Option, and the infinite sets that their users choose from."""

import pytest

from verifier import api
from verifier.core.errors import InputError, Unsupported

HEADER = "EXTENDS Integers, Sequences, FiniteSets, TLC, Apalache, Variants, Option\n"
FACTS = [
    "SetAsFun({<<1, 2>>, <<3, 4>>}) = (1 :> 2 @@ 3 :> 4) /\\ SetAsFun({}) = <<>>",
    "MkSeq(3, LAMBDA i : i * i) = <<1, 4, 9>>",
    "FunAsSeq([i \\in 1..5 |-> -i], 2, 4) = <<-1, -2>> /\\ FunAsSeq([i \\in 1..5 |-> i], 5, 1) = <<1>>",
    "ApaFoldSet(LAMBDA sum, n : sum - n, 10, {1, 2}) = 7",
    "ApaFoldSeqLeft(LAMBDA sum, n : 10 * sum + n, 0, <<3, 1, 2>>) = 312",
    "Repeat(LAMBDA seq, i : Append(seq, i), 3, <<0>>) = <<0, 1, 2, 3>>",
    "Skolem(\\E n \\in Expand(SUBSET {1}) : ConstCardinality(Cardinality(n) >= 1))",
    'VariantFilter("A", {Variant("A", 1), Variant("B", "b"), Variant("A", 2)}) = {1, 2}',
    'VariantTag(Variant("B", UNIT)) = "B" /\\ VariantGetUnsafe("A", Variant("A", 1)) = 1',
    'VariantGetOrElse("A", Variant("B", "b"), 7) = 7',
    "IsSome(Some(1)) /\\ IsNone(None) /\\ ~IsSome(None) /\\ Some(1) # None",
    "OptionCase(Some(1), LAMBDA n : n + 1, LAMBDA u : 0) = 2 /\\ OptionCase(None, LAMBDA n : n, LAMBDA u : 0) = 0",
    "OptionMap(LAMBDA n : -n, Some(1)) = Some(-1) /\\ OptionFlatMap(LAMBDA n : None, Some(1)) = None",
    "OptionGetOrElse(None, 3) = 3 /\\ OptionToSeq(Some(1)) = <<1>> /\\ OptionToSet(None) = {}",
    "OptionGuess({}) = None /\\ OptionGuess({1, 2}) \\in {Some(1), Some(2)}",
    "OptionFunApp(<<5>>, Some(1)) = Some(5) /\\ OptionPartialFun(<<5>>, {2}) = <<Some(5), None>>",
]


@pytest.fixture
def model(write_tla):
    return lambda body, config=None, **options: api.load(write_tla(HEADER + body, config), **options)


def verdicts(model, properties, depth):
    return [result.verdict for result in api.bmc(model, properties, depth, shortest=True).results]


def test_the_operators_have_their_documented_values(model):
    loaded = model("VARIABLE x\nInit == x := 0\nNext == x' := x")
    assert [each.name for each in api.check(loaded, FACTS, "explicit").results if each.verdict != "holds"] == []
    assert set(verdicts(loaded, FACTS, 1)) == {"bounded"}


@pytest.mark.parametrize(
    ("step", "successors"),
    [
        ("x' = Guess(1..3)", 3),
        ("x' = <<Guess(1..2), Guess(1..2)>>", 4),
        ("LET g == Guess(1..2) IN x' = <<g, g>>", 2),
        ("x' = <<Pick(2), Pick(3)>>", 6),
        ("x' = [i \\in 1..3 |-> Guess(1..2)]", 8),
        ("x' = [<<1>> EXCEPT ![1] = Guess({@, @ + 1})]", 2),
        ("x' = IF Empty = {} THEN 1 ELSE Guess(Empty)", 1),
        ("x' = CASE x = 0 -> Guess(1..2) [] OTHER -> Guess({1 \\div x})", 2),
        ("x' = OptionGuess(1..2)", 2),
        ("x' = 1 /\\ ~(Guess(1..2) = 1)", 1),
        ("Either(x' = Guess(1..2), x' = 7)", 3),
    ],
)
def test_a_guess_in_an_action_takes_every_member(model, step, successors):
    helpers = "Pick(n) == Guess(1..n)\nEmpty == {}\nEither(A, B) == A \\/ B\n"
    loaded = model(f"VARIABLE x\n{helpers}Init == x = 0\nNext == {step}")
    assert len({move.state for move in loaded.machine().moves((0,))}) == successors
    assert not loaded.restricted_by


@pytest.mark.parametrize(
    ("step", "values"),
    [
        ("x' = IF x = 0 THEN 1 ELSE Guess({1 \\div 0})", {1}),
        ("CASE x = 0 -> x' = 1 [] Guess(Bad) = 1 -> x' = 2", {1}),
        ("LET g == Guess(Bad) IN x' = 1", {1}),
        ("LET g == Guess(Bad) h == g + 1 IN x' = IF x = 0 THEN 1 ELSE g + h", {1}),
        ("LET g == Guess(Bad) IN (x > 0 /\\ g > 0 /\\ x' = g) \\/ x' = 1 \\/ (x < 0 /\\ x' = g)", {1}),
        ("LET g == Guess(Bad) IN x' = Unless(x = 0, g)", {1}),
        ("x' = Unless(x = 0, Guess(Bad))", {1}),
        ("Put(x = 0, Guess(Bad))", {1}),
        ("x' = [i \\in 1..x |-> Guess(Bad)]", {()}),
        ("x' = [<<>> EXCEPT ![1] = Guess({@})]", {()}),
        ("Put(x = 1, Guess(x..2))", {0, 2, 4}),
        ("LET g == Guess(x..2) IN x' = IF x = 1 THEN g ELSE g + g", {0, 2, 4}),
        ("LET g == Guess(x..2) IN x = 0 /\\ x' = g /\\ g # 1", {0, 2}),
        ("LET g == Guess(x..2) IN x' = 1 /\\ ~(g = 0 \\/ g # 0)", set()),
        ("LET g == Guess(x..2) IN x' = {g : i \\in 1..2}", {frozenset({n}) for n in range(3)}),
    ],
)
def test_a_set_is_evaluated_only_where_its_guess_is_used(model, step, values):
    helpers = "Bad == {1 \\div x}\nUnless(c, e) == IF c THEN 1 ELSE e\nPut(c, e) == IF c THEN x' = 1 ELSE x' = e + e\n"
    loaded = model(f"VARIABLE x\n{helpers}Init == x = 0\nNext == {step}")
    assert {move.state[0] for move in loaded.machine().moves((0,))} == values
    assert not loaded.restricted_by


def test_a_name_in_a_property_is_one_guess_in_every_disjunct(model):
    loaded = model("VARIABLE x\nInit == x = 0\nNext == x' = x")
    bodies = ["g = 0 \\/ g = 1", "g >= 0 /\\ g = 0", "x = 0 \\/ bad = 1", "x = 1 \\/ bad = 1"]
    properties = [f"LET g == Guess(x..1) bad == Guess({{1 \\div x}}) IN {body}" for body in bodies]
    assert verdicts(loaded, properties, 0) == ["bounded", "violated", "bounded", "error"]


def test_a_property_has_to_hold_whichever_member_is_guessed(model):
    loaded = model("VARIABLE x\nInit == x = 1\nNext == x' = x")
    properties = ["Guess(1..2) = x", "~(Guess(1..2) = 2)", "Guess(1..2) >= x", "Guess({}) = 1"]
    assert verdicts(loaded, properties, 0) == ["violated", "violated", "bounded", "error"]


def test_a_guess_that_stays_a_choose_is_named(model):
    fold = "ApaFoldSet(LAMBDA sum, n : sum + Guess(0..n), 0, 1..2)"
    assert model(f"VARIABLE x\nInit == x = {fold}\nNext == x' = x").restricted_by == (
        "Guess at Model.tla:4 takes the member that CHOOSE would",
    )
    plain = model("VARIABLE x\nInit == x = 0\nNext == x' = x")
    assert "takes the member that CHOOSE would" in api.bmc(plain, [f"{fold} = 0"], 0).restricted_by[0]
    with pytest.raises(Unsupported, match="the verdict would be restricted"):
        api.induct(plain, f"{fold} = 0")


def test_a_property_has_to_hold_of_every_generated_value(model):
    loaded = model("Init == TRUE\nNext == TRUE\n\\* @type: Seq(Int);\nRow == Gen(3)")
    report = api.bmc(loaded, ["Len(Row) <= 3", "Row # <<7, 1000>>"], 0)
    assert [each.verdict for each in report.results] == ["bounded", "violated"]
    assert report.restricted_by == ("Gen(3) at Model.tla:6: at most 3 members in each collection",)


@pytest.mark.parametrize(("kind", "members"), [("Str", "a, b"), ("PROC", "a, b"), ("PROC", "p1_OF_PROC")])
def test_model_values_are_generated(model, kind, members):
    body = f"CONSTANT S\nVARIABLE\n  \\* @type: Set({kind});\n  v\nInit == v = Gen(2)\nNext == v' = v\nShort == v # S"
    assert verdicts(model(body, f"CONSTANT S = {{{members}}} INIT Init NEXT Next"), ["Short"], 0) == ["violated"]


def generating(kind):
    aliases = "\\* @typeAlias: note = A(Int) | B({ x: Int, y: Set(Str) });\n"
    return f"{aliases}VARIABLE\n  (* Some words.\n     @type: {kind}; *)\n  v\nInit == v = Gen(2)\nNext == v' := Gen(2)"


@pytest.mark.parametrize(
    ("kind", "possible", "always"),
    [
        ("Int", "v = -12345", "v \\in Int"),
        ("Set(Int)", "v = {5, 1000}", "Cardinality(v) <= 2"),
        ("Set({ a: Int, b: Set(Int) })", "[a |-> 9, b |-> {-4, 4}] \\in v", "\\A r \\in v : Cardinality(r.b) <= 2"),
        ("Seq(<<Bool, Int>>)", "v = <<<<TRUE, 9>>, <<TRUE, 9>>>>", "Len(v) <= 2"),
        ("Int -> Int", "v = (500 :> 1 @@ -3 :> 2)", "Cardinality(DOMAIN v) <= 2"),
        ("PROC -> Set(Int)", "\\E p, q \\in DOMAIN v : 70 \\in v[p] \\ v[q]", "Cardinality(DOMAIN v) <= 2"),
        ("Set($note)", '\\E b \\in VariantFilter("B", v) : b.x = 77 /\\ b.y # {}', "Cardinality(v) <= 2"),
    ],
)
def test_gen_gives_any_value_of_the_annotated_type(model, kind, possible, always):
    loaded = model(generating(kind))
    properties = [f"~({possible})", always, f"~({possible})'"]
    assert verdicts(loaded, properties, 1) == ["violated", "bounded", "violated"]
    assert bool(loaded.restricted_by) == (kind != "Int")


def test_gen_gives_constants_their_values(model):
    body = "CONSTANT\n\\* @type: Set(PROC);\nP\nVARIABLE x\nInit == x = P\nNext == x' = x"
    loaded = model(body, cinit="P = Gen(2)")
    assert verdicts(loaded, ["Cardinality(x) < 2", "Cardinality(x) < 3"], 0) == ["violated", "bounded"]
    assert "the model's own values of PROC and 2 more" in loaded.restricted_by[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("VARIABLE v\nInit == v = Gen(2)\nNext == v' = v", "Gen needs a type"),
        (generating("Set(a)"), "`a` stands for any"),
        (generating("Set(Int"), "`\\)` is missing"),
        (generating("$other"), "there is no @typeAlias `other`"),
        ("\\* @typeAlias: self = <<$self, $self>>;\n" + generating("$self"), "limit"),
        (generating("Int").replace("Gen(2)", "Gen(5000)"), "above the limit of 1000"),
    ],
)
def test_a_gen_without_a_meaning_is_refused(model, body, message):
    with pytest.raises(InputError, match=message):
        model(body)


def test_an_initial_condition_may_choose_from_all_integers(model):
    loaded = model("VARIABLES x, y\nInit == \\E n \\in Nat : x = 2 * n /\\ y = n\nNext == x' = x + 2 /\\ y' = y + 1")
    assert verdicts(loaded, ["x = 2 * y", "x # 1000"], 2) == ["bounded", "violated"]


def test_a_set_may_hold_any_integers_and_a_deadlock_is_still_found(model):
    body = r"""VARIABLES sent, phase
Init == sent = {} /\ phase = 0
Next == \/ phase < 2 /\ phase' = phase + 1 /\ \E n \in Nat : sent' = sent \cup {[number |-> n]}
        \/ phase = 2 /\ phase' = 3 /\ UNCHANGED sent /\ \E n \in Nat : [number |-> n] \in sent"""
    properties = ["Cardinality(sent) <= 2", "sent # {[number |-> 70000], [number |-> 5]}", "deadlock"]
    assert verdicts(model(body), properties, 2) == ["bounded", "violated", "bounded"]
    assert verdicts(model(body), ["deadlock"], 3) == ["violated"]


def test_a_bound_on_what_is_chosen_from_subsets_of_int_is_named(model):
    loaded = model("VARIABLE f\nInit == f \\in [1..2 -> SUBSET Int]\nNext == f' = f")
    report = api.bmc(loaded, ["f[1] \\cap f[2] # {-8, 9}", "f[1] \\subseteq Int"], 1)
    assert [each.verdict for each in report.results] == ["violated", "bounded"]
    assert "at most 4 members" in report.restricted_by[0]


def test_an_invariant_may_speak_of_all_integers(model):
    loaded = model("VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nOther(k) == \\A n \\in Int : n # k")
    properties = ["\\A n \\in Nat : x + n >= 0", "~\\E n \\in Nat \\ {0} : n = x - 1", "Other(1) \\/ Other(2)"]
    assert verdicts(loaded, properties, 1) == ["bounded", "bounded", "violated"]
    assert verdicts(loaded, properties[1:2], 2) == ["violated"]


TOTAL = r"""VARIABLE f
Init == f = [[i \in Int |-> 0] EXCEPT ![0] = 42]
Next == \E k \in Int \ {0} : f' = [f EXCEPT ![k] = @ + 1]
Flip == \E k \in 1..2 : f' = [f EXCEPT ![k] = 1 - @]
Shift == f' = [i \in Int |-> f[i + 1]]"""


def test_a_variable_may_be_a_function_on_all_integers(model):
    properties = ["f[0] = 42", "f \\in [Int -> Nat]", "f[77] < 2", "\\A k \\in Int : f[k] # 3"]
    assert verdicts(model(TOTAL), properties, 2) == ["bounded", "bounded", "violated", "bounded"]
    report = api.check(model(TOTAL, next="Flip"), ["f[1] + f[2] <= 2"], "explicit")
    assert report.results[0].verdict == "holds"
    assert "f is shown only where it differs from" in report.notes[0]
    with pytest.raises(Unsupported, match="only EXCEPT can change it"):
        api.bmc(model(TOTAL, next="Shift"), ["f[0] = 42"], 1)


def test_a_copy_of_the_module_apalache_is_set_aside(write_tla):
    write_tla("Guess(S) == CHOOSE x \\in S : TRUE", name="Apalache")
    model = api.load(write_tla("EXTENDS Apalache\nVARIABLE x\nInit == x = Guess({1, 2})\nNext == UNCHANGED x"))
    assert [result.verdict.value for result in api.check(model, ["x = 1"]).results] == ["violated"]


@pytest.mark.parametrize(
    "step", ["After(Guess({x}))", "LET g == Guess({x}) IN y' = g'", "LET g == Guess({x}) IN After(g)"]
)
def test_a_guess_that_is_primed_later_is_of_the_next_state(write_tla, step):
    body = "EXTENDS Apalache, Naturals\nVARIABLES x, y\nAfter(e) == y' = e'\nInit == x = 0 /\\ y = 0\n"
    [result] = api.check(api.load(write_tla(f"{body}Next == x' = 1 - x /\\ {step}")), ["y = x"]).results
    assert result.verdict.value == "holds" and "CHOOSE" in result.restricted_by[0]


@pytest.mark.parametrize(
    "step",
    [
        "LET g == Guess({x}) IN Flip \\cdot (y' = g /\\ x' = x)",
        "Then(Guess({x}))",
        "LET g == Guess({x}) IN <<x' = 1 - x /\\ y' = x'>>_g",
        "LET g == Guess({x}) IN Then(g) /\\ g \\in 0..1",
        "LET g == Guess({x}) IN x' = 1 - x /\\ y' = On(LAMBDA e : e', g) /\\ g \\in 0..1",
        "x' = 1 - x /\\ y' = On(LAMBDA e : e', Guess({x}))",
    ],
)
def test_a_guess_that_is_read_in_a_later_state_is_of_that_state(model, step):
    helpers = "Flip == x' = 1 - x /\\ y' = y\nThen(e) == Flip \\cdot (y' = e /\\ x' = x)\nOn(F(_), e) == F(e)\n"
    loaded = model(f"VARIABLES x, y\n{helpers}Init == x = 0 /\\ y = 0\nNext == {step}")
    assert verdicts(loaded, ["y = x", "y' = x"], 2) == ["bounded", "violated"]


def test_a_guess_from_a_constant_set_may_be_primed(write_tla):
    body = "EXTENDS Apalache\nVARIABLE y\nAfter(e) == y' = e'\nInit == y = 0\nNext == After(Guess({0, 1}))"
    assert [result.verdict.value for result in api.check(api.load(write_tla(body)), ["y = 0"]).results] == ["violated"]
