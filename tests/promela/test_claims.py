"""Never claims, labels and fairness, beyond the verdicts in tests/models."""

import pytest

from verifier import api
from verifier.core.errors import InputError, Unsupported

COUNTER = "int n; active proctype P() { do :: n++ od }"


@pytest.mark.parametrize("engine", ["explicit", "bmc"])
def test_a_claim_that_ends_has_a_trace_with_no_loop(write_pml, engine):
    claim = write_pml("never { do :: n == 3 -> break :: else od }", "claim.pml")
    model = api.load(write_pml(COUNTER), never=claim, fair=True)
    (result,) = api.check(model, properties=["never"], engine=engine, limits=api.Limits(timeout=30)).results
    assert result.verdict.value == "violated"
    assert (len(result.trace.states), result.trace.loop) == (4, None)
    assert result.trace.broken_at.source.path.name == "claim.pml"


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
@pytest.mark.parametrize(
    ("claim", "broken"),
    [
        ("do :: a[i] == 0 od", "`a[i] == 0` is undefined in the never claim"),
        ("i == 0; end: false", "the never claim reaches its end"),
        ("do :: d_step { true; i < 2 } od", "a d_step blocks in the never claim"),
    ],
)
def test_a_trace_says_how_the_claim_failed(write_pml, engine, claim, broken):
    model = api.load(write_pml(f"byte i, a[2]; active proctype P() {{ i++; i++ }}\nnever {{ {claim} }}"))
    (result,) = api.check(model, properties=["never"], engine=engine).results
    assert (result.verdict.value, result.trace.broken) == ("violated", broken)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("active proctype P() { _nr_pr == 1 } ltl { <> true }", "SPIN counts the claim too"),
        ("active proctype P() { accept: skip } ltl { <> true }", "decided by its formula alone"),
        ("active proctype P() { atomic { skip; progress: skip } }", "inside an atomic sequence"),
    ],
)
def test_what_may_surprise_is_noted(write_pml, text, note):
    (found,) = api.load(write_pml(text)).notes
    assert note in found


def test_what_does_not_apply_is_refused(write_pml, write_tla):
    with pytest.raises(InputError, match="has no never claim"):
        api.check(api.load(write_pml(COUNTER)), properties=["never"])
    with pytest.raises(InputError, match="--fair is for Promela"):
        api.load(write_tla("VARIABLE x"), fair=True)


@pytest.mark.parametrize(("bad", "verdict"), [("x == 1", "holds"), ("x == 2", "violated")])
@pytest.mark.parametrize("engine", ["ic3", "explicit"])
def test_a_claim_that_waits_for_a_bad_state_is_an_invariant(write_pml, engine, bad, verdict):
    claim = f"never {{ do :: atomic {{ {bad} -> assert(!({bad})) }} :: true od; accept_all: skip }}"
    model = api.load(write_pml(f"byte x; active proctype P() {{ atomic {{ x++; x++ }} }}\n{claim}"))
    assert api.check(model, properties=["never"], engine=engine).results[0].verdict.value == verdict


@pytest.mark.parametrize(("last", "verdict"), [("f", "holds"), ("!f", "violated")])
@pytest.mark.parametrize("engine", ["explicit", "bdd", "enumeration"])
def test_a_claim_that_blocks_after_its_accept_label_has_no_cycle(write_pml, engine, last, verdict):
    """SPIN finds one anyway, because of the `timeout` that is never reached."""
    claim = f"never {{ lap: skip; accept: !f; {last}; goto lap }}"
    model = api.load(write_pml(f"bit f; active proctype P() {{ f; timeout }}\n{claim}"))
    assert api.check(model, properties=["never"], engine=engine).results[0].verdict.value == verdict


def test_a_refused_claim_leaves_the_other_properties_to_be_decided(write_pml):
    model = api.load(write_pml("active proctype P() { skip } never { timeout }"), fair=True)
    found = {result.name: result.verdict.value for result in api.check(model, engine="bdd").results}
    assert found == {"assertions": "holds", "deadlock": "holds", "never": "unknown"}


JOIN = "bit done; proctype W() { skip } init { run W(); _nr_pr == 1; done = 1 }"


def test_only_a_model_that_can_tell_starts_once_for_each_search(write_pml):
    def starts(text, *names):
        return len(list(api.load(write_pml(text)).asked(names).machine().initial_states()))

    assert starts(JOIN, "deadlock", "<> done") == 2
    assert starts(JOIN, "deadlock", "!done") == starts(JOIN, "<> done") == 1
    assert starts(JOIN + " ltl { <> done }") == 1
    assert starts("bit done; init { atomic { skip; timeout; done = 1 } }", "deadlock", "<> done") == 1
    assert starts("bit done; init { atomic { timeout; done = timeout } }", "deadlock", "<> done") == 2


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
def test_a_formula_from_the_command_line_is_a_claim(write_pml, engine):
    report = api.check(api.load(write_pml(JOIN)), properties=["deadlock", "<> done"], engine=engine)
    assert [result.verdict.value for result in report.results] == ["holds", "violated"]


def test_a_formula_is_refused_by_a_machine_without_its_search(write_pml):
    with pytest.raises(Unsupported, match="search of its own"):
        api.load(write_pml(JOIN)).machine().claim("<> done")


@pytest.mark.parametrize("engine", ["explicit", "bdd"])
@pytest.mark.parametrize(
    ("capacity", "first", "second", "broken"),
    [
        (1, "xs c; skip", "c ! 1", "c ! 1, on a channel that another process has reserved"),
        (1, "xr c; skip", "end: c ? [1]", "c ? [1], on a channel"),
        (1, "xr c; skip", "xr c; skip", "xr c, of a channel that"),
        (0, "xs c; skip", "skip", "xs c, of a channel that"),
    ],
)
def test_a_trace_names_what_breaks_an_xr_or_xs(write_pml, engine, capacity, first, second, broken):
    text = f"chan c = [{capacity}] of {{ bit }}\nactive proctype P() {{ {first} }}\nactive proctype Q() {{ {second} }}"
    (result,) = api.check(api.load(write_pml(text)), properties=["xr-xs"], engine=engine).results
    assert result.trace.broken.startswith(broken)


def test_an_induction_that_leaves_out_xr_and_xs_replays_its_base_case(write_pml):
    model = api.load(write_pml("chan c = [1] of { bit }; bit sent; active proctype P() { xs c; c!1; sent = 1 }"))
    assert api.induct(model, "!sent", k=3).results[0].verdict.value == "violated"
