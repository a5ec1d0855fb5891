"""Models that draw at random, keep registers, print, or ask about the search."""

import pytest

from verifier import api
from verifier.core.errors import InputError, Unsupported
from verifier.core.results import Verdict
from verifier.report.json_form import report_json
from verifier.tla.hosting import counter

ENGINES = ["explicit", "enumeration", "symbolic"]
HEAD = "EXTENDS Integers, Sequences, FiniteSets, TLC, TLCExt, Randomization, Json, IOUtils, CSV\nVARIABLE x\n"
RING = "Init == x = 0\nNext == x' \\in {(x + 1) % 6, 0}\nSpec == Init /\\ [][Next]_x /\\ WF_x(Next)\n"


@pytest.fixture
def load(write_tla):
    def loaded(body, config="", start="INIT Init NEXT Next"):
        return api.load(write_tla(HEAD + body, f"{start} CHECK_DEADLOCK FALSE {config}"))

    return loaded


def verdicts(model, *arguments, **options):
    return {each.name: each.verdict.value for each in api.check(model, *arguments, **options).results}


def only(model, *arguments, **options):
    [result] = api.check(model, *arguments, **options).results
    return result


def values(trace, name="x"):
    return [state.values[name].json for state in trace.states]


# The level


@pytest.mark.parametrize("engine", ENGINES)
def test_a_bound_on_the_level_is_for_every_engine(load, engine):
    body = RING + 'Shallow == TLCGet("level") <= 3\nUnder3 == x < 3\nUnder4 == x < 4'
    report = api.check(load(body, "CONSTRAINT Shallow INVARIANT Under3 Under4"), engine=engine, shortest=True)
    broken, kept = report.results
    assert (values(broken.trace), kept.verdict) == ([0, 1, 2, 3], Verdict.HOLDS)
    assert (
        list(broken.trace.states[1].values) == ["x"] == [change.variable for change in broken.trace.states[1].changes]
    )


def test_a_state_is_counted_once_whatever_its_levels(load):
    assert api.states(load(RING + 'Shallow == TLCGet("level") <= 4', "CONSTRAINT Shallow")).states == 4


def test_a_bound_on_the_level_keeps_the_cycles_below_it(load):
    body = RING + 'Shallow == TLCGet("level") <= 4\nGetsThere == <>(x = 5)'
    model = load(body, "CONSTRAINT Shallow PROPERTY GetsThere", "SPECIFICATION Spec")
    assert only(model).trace.loop is not None


def test_a_state_has_the_level_of_its_first_visit(load):
    body = RING + 'First == TLCGet("level") = x + 1\nLow == TLCGet("level") < 6'
    assert verdicts(load(body, "INVARIANT First Low")) == {"First": "holds", "Low": "violated"}


LATE = RING + 'Late == x = 0 \\/ TLCGet("level") > 3 \\/ x > 1\nBelow == x < 2'


def test_a_lower_bound_on_the_level_is_no_plain_counter(load):
    """A counter would let the run 0, 0, 0, 1, 2 through, while TLC has met 0 at level 1 and never comes back."""
    assert verdicts(load(LATE, "CONSTRAINT Late INVARIANT Below")) == {"Below": "holds"}


def test_a_planted_fault_in_the_condition_for_a_counter_shows(load, monkeypatch):
    monkeypatch.setattr(counter, "is_only_bounded", lambda specification: True)
    assert verdicts(load(LATE, "CONSTRAINT Late INVARIANT Below"), engine="explicit") == {"Below": "violated"}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_level_in_the_view_tells_states_apart(load, engine):
    body = RING + 'View == <<x, TLCGet("level")>>\nShallow == TLCGet("level") < 9\nFirst == TLCGet("level") = x + 1'
    assert values(only(load(body, "VIEW View CONSTRAINT Shallow INVARIANT First"), [], engine, True).trace) == [0, 0]


@pytest.mark.parametrize("view", ['[at |-> x, depth |-> TLCGet("level")]', '<<x, <<TLCGet("level") + 1>>>>'])
def test_a_view_may_have_the_level_in_any_form(load, view):
    body = 'Init == x = 0\nNext == TLCGet("level") < 5 /\\ x\' = <<0, 0, 0, 9>>[TLCGet("level")]\nLow == x < 9\n'
    assert values(only(load(f"{body}View == {view}", "VIEW View INVARIANT Low")).trace)[-1] == 9


def test_a_level_that_only_the_view_has_counts_in_the_statistics(load):
    body = 'Init == x = 0\nNext == x\' \\in (x + 1)..3\nView == <<x, TLCGet("level")>>\nDeep == TLCGet("diameter") = 4'
    assert verdicts(load(body, "VIEW View POSTCONDITION Deep")) == {"Deep": "holds"}


def test_the_level_is_0_in_init_and_that_of_the_first_state_in_a_step(load):
    body = 'Init == x = TLCGet("level")\nNext == x < 3 /\\ x\' = TLCGet("level")\nInv == x < 3'
    assert values(only(load(body, "INVARIANT Inv")).trace) == [0, 1, 2, 3]


def test_a_step_back_to_a_known_state_goes_up_a_level(load):
    body = RING + 'Up == [][TLCGet("level")\' = TLCGet("level") + 1]_x'
    assert verdicts(load(body, "PROPERTY Up")) == {"Up": "holds"}


def test_in_a_simulation_the_level_is_the_length_of_the_run(load):
    body = 'Init == x = 0\nNext == x\' = 1 - x\nYoung == TLCGet("level") < 7'
    model = load(body, "INVARIANT Young")
    assert (len(api.simulate(model, seed=1).trace.states), only(model).verdict) == (7, Verdict.HOLDS)


@pytest.mark.parametrize("config", ["", "CONSTRAINT Shallow"])
def test_a_property_has_the_same_level_whether_or_not_the_configuration_lists_it(load, config):
    model = load(RING + 'Shallow == TLCGet("level") < 9', config)
    asked = ['TLCGet("level") < 7', '[](TLCGet("level") < 6)']
    assert list(verdicts(model, asked, engine="explicit").values()) == ["holds", "violated"]


def test_a_level_past_every_first_visit_is_not_reached(load):
    model = load(RING + 'Shallow == TLCGet("level") < 9', "CONSTRAINT Shallow")
    reach = [f'TLCGet("level") = {level}' for level in (6, 7)]
    assert list(verdicts(model, reach=reach, engine="explicit").values()) == ["holds", "violated"]


def test_a_property_that_the_configuration_does_not_list_may_read_a_register(load):
    model = load("ASSUME TLCSet(1, 0)\nInit == x = 0\nNext == x < 3 /\\ x' = x + 1 /\\ TLCSet(1, x')")
    result = only(model, ["TLCGet(1) < 2"])
    assert (values(result.trace), result.restricted_by[0].partition(":")[0]) == ([0, 1, 2], "a register")


def test_a_restated_model_keeps_its_inputs_its_levels_and_its_postcondition(load, tmp_path):
    (tmp_path / "key.json").write_text("3")
    body = 'Init == x = [k \\in Int |-> 0]\nNext == x\' = [x EXCEPT ![JsonDeserialize("key.json")] = 1 - @]\n'
    body += 'Low == TLCGet("level") < 3\nTwo == TLCGet("distinct") = 2'
    report = api.check(load(body, "INVARIANT Low POSTCONDITION Two"))
    assert [result.verdict for result in report.results] == [Verdict.HOLDS] * 2
    assert any(premise.text.startswith("key.json") for premise in report.premises)


# Registers


@pytest.mark.parametrize("engine", ENGINES)
def test_a_register_that_only_an_assumption_sets_is_a_constant(load, engine):
    model = load("ASSUME \\A i \\in 1..2 : TLCSet(i, 3 * i)\n" + RING + "Inv == x < TLCGet(2)", "INVARIANT Inv")
    result = only(model, engine=engine)
    assert (result.verdict, result.restricted_by) == (Verdict.HOLDS, ("a register: TLCGet(2) at Model.tla:8",))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_register_that_nothing_reads_restricts_nothing(load, engine):
    result = only(load(RING + "Inv == TLCSet(1, x) /\\ x < 6", "INVARIANT Inv"), engine=engine)
    assert (result.verdict, result.restricted_by) == (Verdict.HOLDS, ())


def test_a_register_counts_along_the_search_and_a_second_check_starts_afresh(load):
    body = "ASSUME TLCSet(1, 0)\n" + RING + "Few == TLCSet(1, TLCGet(1) + 1) /\\ TLCGet(1) < 5"
    model = load(body, "INVARIANT Few")
    assert [values(only(model).trace) for _ in range(2)] == [[0, 1, 2, 3, 4]] * 2


def test_a_postcondition_reads_what_the_search_left_in_a_register(load):
    body = (
        RING
        + 'Most == TLCSet("s:most", IF x > TLCGetOrDefault("s:most", 0) THEN x ELSE TLCGetOrDefault("s:most", 0))\n'
    )
    body += 'Five == TLCGet("s:most") = 5\nSix == TLCGet("s:most") = 6'
    assert verdicts(load(body, "CONSTRAINT Most POSTCONDITION Five Six")) == {"Five": "holds", "Six": "violated"}


@pytest.mark.parametrize("asked", [(), ("Counted",)])
@pytest.mark.parametrize(("listed", "times"), [("INVARIANT Count", 6), ("PROPERTY Climb", 5)])
def test_a_listed_property_writes_its_register_once_whatever_is_asked(load, listed, times, asked):
    body = RING + "ASSUME TLCSet(1, 0)\nCount == TLCSet(1, TLCGet(1) + 1)\nClimb == [][x' > x => Count]_x\n"
    model = load(f"{body}Counted == TLCGet(1) = {times}", f"{listed} POSTCONDITION Counted")
    assert verdicts(model, asked)["Counted"] == "holds"


@pytest.mark.parametrize("engine", ENGINES)
def test_what_is_written_to_a_register_that_nothing_reads_must_be_defined(load, engine):
    model = load("Init == x = 0\nNext == x' = (x + 1) % 3 /\\ TLCSet(1, 6 \\div (2 - x))")
    assert verdicts(model, engine=engine) == {"evaluation": "error"}


def test_a_register_that_was_never_set_is_an_error(load):
    result = only(load(RING + "Inv == x < TLCGet(7)", "INVARIANT Inv"))
    assert (result.verdict, result.trace.broken_at.text) == (Verdict.ERROR, "TLCGet(7)")


def test_an_exit_does_not_hide_a_violation(load):
    report = api.check(load(RING + 'Stop == TLCSet("exit", x = 1)\nInv == x < 4', "CONSTRAINT Stop INVARIANT Inv"))
    assert report.exit_code == 1 and 'TLCSet("exit", ...) has no effect' in report.notes[0]


def test_the_queue_the_run_so_far_and_the_configuration(load):
    body = 'ASSUME TLCGet("config").mode = "bfs"\nInit == x = 0\nNext == x < 3 /\\ x\' = x + 1\n'
    body += 'Queue == TLCGet("queue") <= 1\nRun == [i \\in DOMAIN Trace |-> Trace[i].x] = [i \\in 1..x + 1 |-> i - 1]'
    report = api.check(load(body, "INVARIANT Queue Run"))
    assert report.exit_code == 0 and report.restricted_by[0].startswith('the order of the search: TLCGet("queue") at')


# Chance


def test_each_step_draws_anew_and_a_success_says_so(load):
    body = "Init == x = <<>>\nNext == Len(x) < 30 /\\ x' = Append(x, RandomElement(1..6))\n"
    body += "OnDie == \\A i \\in DOMAIN x : x[i] \\in 1..6\nSame == \\A i \\in DOMAIN x : x[i] = x[1]"
    on_die, same = api.check(load(body, "INVARIANT OnDie Same")).results
    assert (on_die.verdict, same.verdict) == (Verdict.HOLDS, Verdict.VIOLATED)
    assert on_die.restricted_by == ("a random sample: RandomElement(1..6) at Model.tla:5",)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_constant_definition_draws_once(load, engine):
    body = "R == RandomElement(1..1000)\nPair == <<R, RandomElement({1})>>\nASSUME R = Pair[1]\n"
    result = only(load(body + "Init == x = R\nNext == x' = Pair[1]\nInv == x = R", "INVARIANT Inv"), engine=engine)
    assert result.verdict is Verdict.HOLDS and result.restricted_by[0].startswith("a random sample")


def test_the_fairness_of_an_action_that_draws_proves_nothing(load):
    body = "Init == x = 0\nNext == x' = RandomElement(0..2)\nSpec == Init /\\ [][Next]_x /\\ WF_x(Next)\n"
    model = load(body + "Never == <>(x = 7)\nLow == x < 3", "PROPERTY Never INVARIANT Low", "SPECIFICATION Spec")
    assert verdicts(model) == {"Low": "holds", "Never": "unknown"}


def test_initial_states_are_drawn_from_a_set_too_large_to_list(load):
    count = api.states(load("Init == x \\in RandomSubset(50, [1..30 -> 1..9])\nNext == UNCHANGED x"), "enumeration")
    assert (count.states, len(count.restricted_by)) == (50, 1)


@pytest.mark.parametrize(
    "fact",
    [
        "RandomSubset(9, 1..3) = 1..3 /\\ RandomSubset(0, 1..10000) = {}",
        "LET S == RandomSubset(5, SUBSET (1..40)) IN \\E T \\in {S} : Cardinality(T) = 5 /\\ UNION T \\subseteq 1..40",
        "Cardinality(RandomSubset(3, {n \\in 1..100000 : n % 50000 = 0})) = 2",
        "RandomSetOfSubsets(4, 3, 1..3) = {1..3} /\\ RandomSetOfSubsets(4, 0, 1..3) = {{}}",
        'RandomSubsetSet(3, "1", 1..2) = {1..2} /\\ TestRandomSetOfSubsets(1, 1, 1..2) = <<1, 1, 1, 1, 1>>',
        'ToJson([a |-> <<1, TRUE>>, b |-> {"é"}]) = "{\\"a\\":[1,true],\\"b\\":[\\"é\\"]}"',
        'ToJsonObject(<<5>>) = "{\\"0\\":5}" /\\ ToJsonArray({2, 1}) = "[1,2]" /\\ ToJson(2 :> 3) = "{\\"2\\":3}"',
        'atoi("-12") = -12 /\\ TLCModelValue("m") = TLCModelValue("m") /\\ TLCModelValue("m") # TLCModelValue("n")',
        "<<1, {2}>> \\in Seq(Any) /\\ TLCFP({1, 2}) = TLCFP(1..2) /\\ TLCFP(1) # TLCFP(2)",
        'TLCGetAndSet(3, +, 2, 10) = 10 /\\ TLCGet(3) = 12 /\\ TLCGet("all") = (3 :> <<12>>)',
    ],
)
def test_what_is_true_whatever_is_drawn(load, fact):
    assert load(f"{RING}ASSUME {fact}")
    with pytest.raises(InputError, match="is false"):
        load(f"{RING}ASSUME ~({fact})")


@pytest.mark.parametrize("text", ["RandomElement({})", 'atoi("1x")', "RandomSubset(-1, {1})", "TLCSet(-1, 0)"])
def test_what_is_undefined(load, text):
    with pytest.raises(InputError, match="cannot be evaluated"):
        load(f"{RING}ASSUME {text} = 1")


def test_simulations_draw_by_their_seed(load):
    model = load("Init == x = 0\nNext == x' = RandomElement(1..1000)")
    runs = [values(api.simulate(model, seed=seed, steps=5).trace) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2] and len(runs[0]) == 6


def test_many_runs_of_a_model_that_draws_by_itself(load):
    model = load("Init == x = 0\nNext == x' = RandomElement(1..200)\nInv == x # 7\nLow == x < 201", "INVARIANT Inv Low")
    assert values(api.simulate(model, seed=1, steps=3, runs=5000).trace)[-1] == 7
    assert api.simulate(model, ["Low"], seed=1, steps=3, runs=20).effort[:2] == (20, 60)


# Postconditions


@pytest.mark.parametrize("engine", ["explicit", "enumeration"])
def test_the_statistics_of_a_complete_search(load, engine):
    body = RING + 'S == TLCGet("stats")\n'
    body += "Right == <<S.diameter, S.distinct, S.generated, S.initial, S.queue>> = <<6, 6, 12, 1, 0>>\n"
    body += 'Wrong == TLCGet("diameter") = 7 \\/ Print(<<"got", S.diameter>>, FALSE)'
    right, wrong = api.check(load(body, "POSTCONDITION Right Wrong"), engine=engine).results
    assert (right.verdict, wrong.verdict, values(wrong.trace)) == (Verdict.HOLDS, Verdict.VIOLATED, [0, 1, 2, 3, 4, 5])
    assert wrong.trace.remarks[0] == 'The POSTCONDITION prints <<"got", 6>>'


@pytest.mark.parametrize("check", [api.bmc, lambda model: api.check(model, engine="symbolic")])
def test_no_other_engine_decides_a_postcondition(load, check):
    report = check(load(RING + "Post == TRUE\nInv == x < 1", "POSTCONDITION Post INVARIANT Inv"))
    assert [each.verdict for each in report.results] == [Verdict.VIOLATED, Verdict.UNKNOWN]


def test_a_symmetry_does_not_change_the_statistics(load):
    body = "CONSTANT S\nInit == x = {}\nNext == \\E s \\in S : x' = x \\cup {s}\n"
    body += 'Post == TLCGet("distinct") = 8\nInv == TRUE'
    model = load(body, "CONSTANT S = {a, b, c} POSTCONDITION Post INVARIANT Inv")
    assert verdicts(model, engine="enumeration") == {"Inv": "holds", "Post": "holds"}


@pytest.mark.parametrize("engine", ["explicit", "enumeration"])
def test_a_postcondition_does_not_hold_of_a_search_that_met_an_error(load, engine):
    body = "Init == x = 2\nNext == x' = 2 \\div (x - 1)  - 1\nPost == TRUE"
    assert verdicts(load(body, "POSTCONDITION Post"), engine=engine) == {"Post": "error"}


@pytest.mark.parametrize("engine", ["explicit", "enumeration"])
def test_a_postcondition_without_an_initial_state(load, engine):
    model = load('Init == x \\in {}\nNext == UNCHANGED x\nPost == TLCGet("diameter") > 0', "POSTCONDITION Post")
    assert verdicts(model, engine=engine) == {"Post": "violated"}


def test_a_postcondition_reads_no_variable(load):
    with pytest.raises(InputError, match="cannot read a variable"):
        load(RING + "Post == x = 0", "POSTCONDITION Post")


# What a trace shows


def test_a_step_prints_what_its_own_branch_does(load):
    body = 'ASSUME PrintT(6 * 7)\nInit == x = 0 /\\ PrintT("start")\n'
    body += 'Next == \\E n \\in 1..3 : PrintT(<<"try", n>>) /\\ n = 2 /\\ x\' = Print(x, x + n)\n'
    report = api.check(load(body + "Inv == x < 4 \\/ ~PrintT(Nat)", "INVARIANT Inv"))
    trace = report.results[0].trace
    assert (trace.output, trace.states[1].step.output) == ('"start"\n', '<<"try", 2>>\n0\n')
    assert trace.states[2].step.output.startswith('<<"try", 2>>\n2\n(cannot be printed')
    assert report.notes[0] == "an ASSUME prints 42"
    assert report_json(report)["results"][0]["trace"][1]["output"] == '<<"try", 2>>\n0\n'


def test_what_is_only_printed_or_written_leaves_the_search_to_every_engine(load):
    body = 'Init == x = 0\nNext == PrintT(TLCGet("level")) /\\ x\' = Print(RandomElement({7}), x + 1)\n'
    body += 'Inv == CSVWrite("%1$s", <<TLCGet("stats")>>, "f") /\\ PrintT(-TLCGet("level")) /\\ x < 2'
    result = only(load(body, "INVARIANT Inv"), engine="bdd")
    assert (result.restricted_by, result.trace.output, result.trace.states[2].step.output) == ((), "-1\n", "2\n7\n-3\n")


def test_an_engine_that_cannot_compute_an_operator_names_the_call(load):
    [result] = api.bmc(load(RING + 'Inv == x < 9\nText == ToJson(x) # "7"', "INVARIANT Text Inv"), depth=2).results[:1]
    assert result.reason == "Model.tla:8: the interpreter alone can compute this operator"


def test_an_alias_is_shown_beside_the_variables(load):
    body = (
        RING
        + 'Inv == x < 2\nAlias == [twice |-> 2 * x, next |-> x\', n |-> TLCGet("level"), by |-> TLCGet("action").name]'
    )
    report = api.check(load(body, "INVARIANT Inv ALIAS Alias"), shortest=True)
    assert [(each["state"]["x"], *each["alias"].values()) for each in report_json(report)["results"][0]["trace"]] == [
        (0, 0, 1, 1, "Init"),
        (1, 2, 2, 2, "Next"),
        (2, 4, 2, 3, "Next"),
    ]
    assert [change.place for change in report.results[0].trace.displayed.states[2].changes] == ["twice", "n"]


@pytest.mark.parametrize("alias", ["[a |-> 1 \\div (x - 1)]", "<<x>>"])
def test_an_alias_that_fails_costs_no_verdict(load, alias):
    trace = only(load(f"{RING}Inv == x < 2\nAlias == {alias}", "INVARIANT Inv ALIAS Alias")).trace
    assert list(trace.displayed.states[0].values) == ["x"] and "the ALIAS fails in state" in trace.remarks[0]


# What is never done


@pytest.mark.parametrize(("number", "is_late"), [("x", True), ("0", False)])
def test_what_is_read_only_during_the_search_is_a_premise_too(load, tmp_path, number, is_late):
    (tmp_path / "0.json").write_text("0")
    report = api.check(load(f'Init == x = 0\nNext == x\' = JsonDeserialize(ToString({number}) \\o ".json")'))
    [premise] = [each.text for each in report.premises if each.kind.value == "input"][:1]
    assert premise.startswith("whatever is read during the search: JsonDeserialize(" if is_late else "0.json")


def test_no_file_is_written(load, tmp_path):
    body = f'{RING}Inv == CSVWrite("%1$s", <<x>>, "{tmp_path}/a") /\\ JsonSerialize("{tmp_path}/b", <<x>>)'
    report = api.check(load(body, "INVARIANT Inv"))
    assert report.exit_code == 0 and sum("never writes a file" in note for note in report.notes) == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Model.cfg", "Model.tla"]


def test_what_was_not_written_is_not_read_back(load, tmp_path):
    (tmp_path / "a.json").write_text("[1]")
    with pytest.raises(Unsupported, match=r"cannot read a\.json back"):
        load(f'{RING}ASSUME JsonSerialize("a.json", <<2>>) /\\ JsonDeserialize("a.json") # <<2>>')


def test_no_command_is_run(load, tmp_path):
    result = only(load(f'{RING}Inv == IOExec(<<"touch", "{tmp_path}/ran">>).exitValue = 0', "INVARIANT Inv"))
    assert "would run a command" in result.reason and not (tmp_path / "ran").exists()


# With nothing listed


@pytest.mark.parametrize("engine", ENGINES)
def test_a_configuration_without_properties_still_finds_a_false_assert(load, engine):
    assert verdicts(load("Init == x = 0\nNext == x' = x + 1 /\\ Assert(x < 3, 0)"), engine=engine) == {
        "evaluation": "error"
    }
    assert verdicts(load(RING), engine=engine) == {"evaluation": "holds"}


def test_without_a_configuration_the_report_names_what_was_not_checked(write_tla):
    body = (
        HEAD
        + "Guard == x < 5\nInit == x = 0\nNext == Guard /\\ x' = 1\nvars == <<x>>\nSpec == Init /\\ [][Next]_vars\n"
    )
    model = api.load(
        write_tla(body + "TypeOK == x \\in Nat\nSafe == LET y == x IN \\A i \\in {} : y\nLive == <>(x = 1)")
    )
    assert api.check(model).notes[0] == (
        "there is no configuration, so only deadlock was checked. These look like invariants: TypeOK, Safe. "
        "These look like temporal properties: Live. Check one with -p NAME, or list them in a .cfg file."
    )
    assert not any("no configuration" in note for note in api.check(model, ["TypeOK"]).notes)


def test_evaluation_can_be_asked_for_by_name(load):
    [result] = api.bmc(load("Init == x = 0\nNext == x' = 1 \\div x"), ["evaluation"], depth=2).results
    assert result.verdict is Verdict.ERROR


def test_a_postcondition_is_no_obstacle_to_an_induction_over_all_integers(load):
    body = "Init == x = {}\nNext == \\E n \\in Nat : x' = x \\cup {n}\nInv == x \\subseteq Nat\nPost == TRUE"
    assert api.induct(load(body, "INVARIANT Inv POSTCONDITION Post")).exit_code == 0
