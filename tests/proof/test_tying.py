"""With its model, a recheck confirms what the product saved, and no forgery whose hashes are all consistent."""

import json
import re
import shutil

import pytest

from tests.proof.test_recheck import rewrite, save
from verifier import api
from verifier.core.results import Tying
from verifier.proof.certificates import INDEX, checksum
from verifier.report.rechecked import recheck_json, recheck_text

COUNTER = r"""
    EXTENDS Integers, IOUtils, Json
    CONSTANT N
    ASSUME N \in Nat
    VARIABLES x, y
    Init == x = 0 /\ y = 0
    Up == x < N /\ x' = x + 2 /\ y' = y + 2
    Down == x > 0 /\ x' = x - 2 /\ y' = y - 2
    Next == Up \/ Down
    Spec == Init /\ [][Next]_<<x, y>> /\ WF_x(Next)
    Rises == x = 0 ~> x = 2
    Safe == x = 4 => y # 6
    Low == x < 4
    Inv == x \in Int /\ y \in Int /\ x = y
    Start == x = 0
    Abstract == x = 0 /\ [][x' - x \in {-2, 2}]_x
    THEOREM Implied == Inv => Safe
    THEOREM Always == Spec => []Inv
"""
CONFIG = "SPECIFICATION Spec CONSTANT N = 8 INVARIANT Safe CHECK_DEADLOCK FALSE"
LOGGER = "byte x, log; active proctype P() { do :: x = (x + 2) % 8; log++; assert(log != 3) od } ltl odd { [](x != 3) }"

PRODUCERS = {
    "bdd": lambda path: api.check(api.load(path), ["Safe", "Abstract"], "bdd", reach=["x = 3"], certify=True),
    "ranks": lambda path: api.check(api.load(path), ["Rises"], "bdd", certify=True),
    "ic3": lambda path: api.check(api.load(path, defines={"N": 6}), ["Safe"], "ic3", certify=True),
    "induction": lambda path: api.check(api.load(path), ["Inv"], "induction", certify=True),
    "induct": lambda path: api.induct(api.load(path), "Inv", ["Safe"], certify=True),
    "refine": lambda path: api.refine(api.load(path), "Abstract", "Inv", certify=True),
    "every size": lambda path: api.induct(api.load(path, n="all"), "Inv", ["Safe"], certify=True),
    "theorems": lambda path: api.theorems(path, certify=True),
}


@pytest.fixture
def model(write_tla):
    return write_tla(COUNTER, CONFIG)


@pytest.fixture(scope="module")
def proof_by(tmp_path_factory):
    """Copies a proof of COUNTER to beside the model. Each is made only once."""
    made = {}

    def copied(producer, model):
        if producer not in made:
            made[producer] = shutil.copytree(
                save(PRODUCERS[producer](model), model.parent), tmp_path_factory.mktemp("made") / "proof"
            )
        folder = shutil.copytree(made[producer], model.parent / "proof", dirs_exist_ok=True)
        (folder / "report.md").unlink()  # a forger would write another
        return folder

    return copied


def edit(folder, pattern, replacement):
    [path] = folder.glob("certificates/*.smt2")
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.DOTALL)
    assert count
    path.write_text(text)
    rewrite(folder)


def complaint(folder, model):
    """What the tied recheck says of a forgery that the plain one confirms."""
    assert api.recheck(folder).exit_code == 0
    outcome = api.recheck(folder, model=model)
    assert outcome.exit_code == 1
    return recheck_text(outcome)


def proof_in(index):
    return index["derivation"]["proofs"][0]


@pytest.mark.parametrize("producer", PRODUCERS)
def test_every_kind_of_proof_is_tied(proof_by, model, tmp_path_factory, producer):
    folder = proof_by(producer, model)
    copy = shutil.copytree(model.parent, tmp_path_factory.mktemp("reviewer") / "copy") / model.name
    model.write_text("the author's copy plays no part")
    outcome = api.recheck(folder, model=copy)
    assert outcome.exit_code == 0, recheck_text(outcome)
    assert all(each["tied"] for each in recheck_json(outcome)["verdicts"])


def test_widenings_are_made_again(write_tla, write_pml, tmp_path, monkeypatch):
    for language in ("tla", "promela"):
        monkeypatch.setattr(f"verifier.{language}.compiler.compiled.tuning_in", lambda _, kind: kind(sample_work=2))
    body = "EXTENDS Integers\nVARIABLE x\nInit == x = 0\nNext == x' = IF x < 90 THEN x + 1 ELSE 0\nSafe == x # -1"
    program = "short x; active proctype P() { do :: x < 90 -> x++ :: else -> x = 0; assert(x == 0) od }"
    for path, name in [(write_tla(body, "INIT Init NEXT Next"), "Safe"), (write_pml(program), "assertions")]:
        folder = save(api.check(api.load(path), [name], "bdd", certify=True), tmp_path)
        assert proof_in(json.loads((folder / INDEX).read_text()))["widenings"]
        assert api.recheck(folder, model=path).exit_code == 0


def test_a_dropped_obligation(proof_by, model):
    def drop(index):
        place = "{file}#{symbol}".format(**index["obligations"].pop(2))
        for verdict in index["verdicts"]:
            verdict["obligations"].remove(place)

    folder = proof_by("induct", model)
    rewrite(folder, drop)
    assert api.recheck(folder).exit_code == 1  # the file still has it
    edit(folder, r"\n obligation\.3\n", "\n")
    assert "is missing" in complaint(folder, model)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"(define-fun \$Down .*?\n)(.*?)\)\n\n", r"\1 (and false \2))\n\n"),
        (r"(define-fun \$Safe .*?\n).*?\n\n", r"\1 true)\n\n"),
        (r"(obligation\.2 \(\) Bool \(and)", r"\1 (= x@0 0)"),
        (r"\(<= 0 x@0 \d+\)", "(<= 0 x@0 2)"),
    ],
    ids=["a weakened action", "another property", "an extra assumption", "a narrower range"],
)
def test_an_altered_obligation(proof_by, model, pattern, replacement):
    folder = proof_by("ic3", model)
    edit(folder, pattern, replacement)
    assert "is not what the model gives" in complaint(folder, model)


def test_a_witness_mentions_only_its_parameters(proof_by, model):
    folder = proof_by("ic3", model)
    edit(folder, r"(\(define-fun \$Invariant .*?\n)(.*?)\)\n\n", r"(declare-const z@0 Int)\1 (and (= z@0 z@0) \2))\n\n")
    assert "mentions more than its parameters" in complaint(folder, model)


def rename(index):
    index["verdicts"][0]["name"] = "Low"


def claim_another(index):
    rename(index)
    proof = proof_in(index)
    proof["claims"][0]["claim"], proof["asked"], proof["purpose"]["properties"] = "Low", ["Low"], ["Low"]


def another_constant(index):
    index["parameters"]["N"] = index["derivation"]["origin"]["defines"]["N"] = "60"


@pytest.mark.parametrize(
    ("producer", "forge", "said"),
    [
        ("ic3", rename, "not of all that this verdict says"),
        ("induct", rename, "not of all that this verdict says"),
        ("every size", rename, "not of all that this verdict says"),
        ("ic3", claim_another, "'The invariant implies Low' is missing"),
        ("ic3", another_constant, "is not what the model gives"),
        ("ic3", lambda index: index["parameters"].update(N="60"), "the parameters"),
        ("ic3", lambda index: index["premises"].pop(), "the premises"),
        ("ic3", lambda index: index["premises"].append({"kind": "input", "text": "x"}), "the inputs"),
        ("ic3", lambda index: index["verdicts"][0]["restricted_by"].append("x"), "the restrictions"),
        ("ic3", lambda index: index["verdicts"][0].update(verdict="violated"), "not of all"),
        ("ic3", lambda index: proof_in(index).update(k=0), "at least one state"),
        ("ic3", lambda index: proof_in(index).update(widenings=["?"]), "makes no sense"),
        ("ic3", lambda index: index["derivation"]["proofs"].clear(), "not of all"),
        ("ranks", lambda index: proof_in(index)["ranks"].clear(), "not of all"),
        ("ranks", lambda index: proof_in(index)["purpose"].update(states_invariant=True), "has no ranks"),
        ("ranks", lambda index: proof_in(index)["ranks"][0]["stages"].pop(), "is not what the model gives"),
        ("refine", lambda index: proof_in(index)["claims"].pop(0), "not of all"),
        ("every size", lambda index: index["verdicts"][0]["assumptions"].clear(), "does not show the assumption"),
        ("every size", lambda index: index["verdicts"][1]["obligations"].pop(0), "is missing"),
    ],
)
def test_a_forged_index(proof_by, model, producer, forge, said):
    folder = proof_by(producer, model)
    rewrite(folder, forge)
    assert said in complaint(folder, model)


@pytest.mark.parametrize(("verdict", "left_out"), [("error", ""), ("error", "a part"), ("not-inductive", "")])
def test_a_proof_confirms_no_other_verdict(proof_by, model, verdict, left_out):
    folder = proof_by("induct", model)
    rewrite(folder, lambda index: index["verdicts"][0].update(verdict=verdict, uncertified=left_out))
    for outcome in (api.recheck(folder), api.recheck(folder, model=model)):
        assert outcome.problems == [f"no certificate can show that Inv is `{verdict}`"]


def test_what_was_proved_is_shown_exactly(model):
    hidden = "x < 0 \\* a comment\n \\/ TRUE"
    loaded = api.load(model, defines={"Low": hidden})
    report = api.check(loaded, [hidden, "Low "], "bdd", reach=["x = 3"], certify=True)
    text = recheck_text(api.recheck(save(report, model.parent), model=model))
    assert r"comment \/ TRUE" not in text
    assert text.count(r"comment\n \/ TRUE") == 3  # the parameter, the premise and the verdict
    assert '"Low "' in text
    assert text.count("no run reaches such a state") == 1


def test_a_false_claim_for_every_size(proof_by, model):
    def forge(index):
        index["verdicts"][1]["name"] = index["derivation"]["proofs"][-1]["claims"][-1]["claim"] = "Low"

    folder = proof_by("every size", model)
    rewrite(folder, forge)
    assert "the proof fails" in complaint(folder, model)


def test_a_quantified_obligation_that_was_not_saved_is_decided(proof_by, model):
    folder = proof_by("every size", model)
    max(folder.glob("certificates/*.smt2")).write_text("(set-logic UFLIA)(assert false)(check-sat)")
    rewrite(folder)
    outcome = api.recheck(folder, model=model)
    assert outcome.exit_code == 0
    assert [each.name for each in outcome.obligations if not each.file][-1] == "The invariant implies Safe"


def test_what_a_theorem_assumes_cannot_be_hidden(proof_by, model):
    folder = proof_by("theorems", model)
    rewrite(folder, lambda index: index["verdicts"][0]["assumptions"].clear())
    assert "N \\in Nat" in api.recheck(folder, model=model).verdicts[0].assumptions


def test_a_predicate_of_initial_states_does_not_pass_for_an_invariant(model):
    folder = save(api.refine(api.load(model), "Start", engine="bdd", certify=True), model.parent)
    assert api.recheck(folder, model=model).exit_code != 0


def test_a_system_that_leaves_the_property_out(write_pml, tmp_path):
    def forge(index):
        index["verdicts"][0]["name"] = proof_in(index)["claims"][0]["claim"] = "assertions"

    folder = save(api.check(api.load(path := write_pml(LOGGER)), ["odd"], "bdd", certify=True), tmp_path)
    assert api.recheck(folder, model=path).exit_code == 0
    (folder / "report.md").unlink()
    rewrite(folder, forge)
    assert "was not compiled for assertions" in complaint(folder, path)


def test_another_text_of_the_model(proof_by, model, tmp_path_factory):
    folder = proof_by("ic3", model)
    copy = shutil.copytree(model.parent, tmp_path_factory.mktemp("reviewer") / "copy") / model.name
    copy.with_suffix(".cfg").write_text(CONFIG + " \\* a comment")
    assert "not made from this text of" in complaint(folder, copy)


def test_what_cannot_be_tied_is_no_success(proof_by, model):
    def add(index):
        index["verdicts"].append({"name": "Low", "verdict": "holds", "restricted_by": [], "uncertified": "too large"})

    folder = proof_by("ic3", model)
    rewrite(folder, add)
    outcome = api.recheck(folder, model=model)
    assert (outcome.exit_code, [each.state for each in outcome.ties]) == (3, [Tying.TIED, Tying.UNTIED])
    rewrite(folder, lambda index: index.pop("derivation"))
    assert (api.recheck(folder).exit_code, api.recheck(folder, model=model).exit_code) == (0, 3)


@pytest.mark.parametrize(
    "change",
    [
        lambda secret: {"config": str(secret)},
        lambda secret: {"config": secret.name},
        lambda secret: {"defines": {"N": f'JsonDeserialize("{secret}")'}},
        lambda secret: {"defines": {"N": f'JsonDeserialize("{secret.name}")'}},
        lambda _: {"defines": {"N": "IOEnv.SECRET"}},
    ],
)
def test_the_index_cannot_have_a_secret_shown(proof_by, model, tmp_path_factory, monkeypatch, change):
    folder, secret = proof_by("ic3", model), tmp_path_factory.mktemp("home") / "secret.json"
    secret.write_text('"opensesame"')
    shutil.copy(secret, model.parent)
    monkeypatch.setenv("SECRET", "opensesame")
    rewrite(folder, lambda index: index["derivation"]["origin"].update(change(secret)))
    assert "opensesame" not in complaint(folder, model)


def test_the_models_own_inputs_are_read(write_tla, tmp_path, monkeypatch):
    body = COUNTER.replace("x < N", 'x < JsonDeserialize("n.json") + atoi(IOEnv.MORE)')
    (tmp_path / "n.json").write_text("4")
    monkeypatch.setenv("MORE", "2")
    folder = save(PRODUCERS["ic3"](path := write_tla(body, CONFIG)), tmp_path)
    assert api.recheck(folder, model=path).exit_code == 0
    assert checksum("4")[:16] in (folder / INDEX).read_text()
    (tmp_path / "n.json").write_text("6")
    assert "n.json" in complaint(folder, path)


def test_a_proof_cannot_bring_its_own_configuration(model):
    (folder := model.parent / "proof").mkdir()
    (config := folder / "Model.cfg").write_text(CONFIG)
    save(api.check(api.load(model, config=config), [], "bdd", certify=True), model.parent)
    assert "give your copy with --config" in complaint(folder, model)


def test_a_configuration_elsewhere_is_the_reviewers_to_name(model, tmp_path_factory):
    config = shutil.move(model.with_suffix(".cfg"), tmp_path_factory.mktemp("elsewhere"))
    folder = save(api.check(api.load(model, config=config), [], "bdd", certify=True), model.parent)
    assert "give your copy with --config" in complaint(folder, model)
    assert api.recheck(folder, model=model, config=config).exit_code == 0
