"""The obligation matrix: its order, what its cells quote, and how it reads at any size."""

import io
from functools import cache

import pytest
from rich.cells import cell_len

from verifier import api
from verifier.core.results import Obligation, ObligationKind, Report, Result, Status, Verdict
from verifier.report.markdown import report_markdown
from verifier.report.matrix import Matrix, obligations_of, quotes_of
from verifier.report.obligation_table import write_obligations, write_uses
from verifier.report.page import Page
from verifier.report.saving import save_report

CHASE = r"""
    EXTENDS Naturals
    CONSTANT N
    ASSUME N \in Nat
    VARIABLES x, y
    Init == /\ x = 0
            /\ y = 0

    \* About Lead
    Lead == /\ x < N
            /\ x' = x + 1 /\ y' = y

    (* About
       Follow *)
    Follow == y < x /\ y' = y + 1 /\ x' = x
    Next == Lead \/ Follow
    Typed == x \in Nat /\ y \in Nat
    Below == x <= N
    Behind == \/ y < x
              \/ y = x
    \* About Inv
    Inv == Typed /\ Below /\ Behind
    Goal == /\ y <= N
            /\ y >= 0
    \* About Near
    Near == y <= N + 1
    Grows == \/ y' = y + 1 /\ y < N
             \/ FALSE
    \* About Abstract
    Abstract == y = 0 /\ [][Grows]_y
    THEOREM Starts == Init => Behind
    THEOREM Bounded == Inv => y <= N
"""
INIT, LEAD = r"Init == /\ x = 0 /\ y = 0", r"Lead == /\ x < N /\ x' = x + 1 /\ y' = y"
GOAL, GROWS = r"Goal == /\ y <= N /\ y >= 0", r"Grows == \/ y' = y + 1 /\ y < N \/ FALSE"


@pytest.fixture
def chase(write_tla):
    return write_tla(CHASE, "INIT Init NEXT Next CONSTANT N = 3")


def named(report, name):
    return next(x for each in report.results for x in obligations_of(each, report.results) if x.name == name)


def quoted(report, name):
    return [" ".join(at.text.split()) for quote in quotes_of(named(report, name)) for at in quote.places]


@pytest.mark.parametrize("size", [{}, {"n": "all"}], ids=["one size", "every size"])
def test_each_cell_of_an_induction_quotes_its_own_definitions(chase, size):
    report = api.induct(api.load(chase, **size), "Inv", ["Goal"], certify=True)
    assert quoted(report, "Init establishes the invariant") == [INIT, r"Inv == Typed /\ Below /\ Behind"]
    assert quoted(report, "Lead preserves Behind") == [LEAD, r"\/ y < x \/ y = x"]
    assert quoted(report, "The invariant implies Goal") == [GOAL]
    assert named(report, "The invariant implies Goal").conjunct_at.source.path == chase
    assert all(x.uses == () for x in obligations_of(report.results[1], report.results) if "preserves" in x.name)
    text = report_markdown(report)
    assert all(each in text for each in [r"  Init == /\ x = 0", r"  /\ y >= 0", "  x \\in Nat\n"])
    assert "About" not in text
    assert "| `The invariant implies Goal` | `Below`, `Behind` |" in text


def test_a_property_that_follows_from_an_earlier_one_names_what_it_used(chase):
    report = api.induct(api.load(chase, n="all"), "Inv", ["Goal", "Near"])
    assert set(named(report, "The invariant implies Near").uses) in ({"Goal!1"}, {"Below", "Behind"})


@pytest.mark.parametrize("using", [None, "Inv"])
def test_a_refinement_quotes_both_specifications(chase, using):
    report = api.refine(api.load(chase), "Abstract", using)
    assert quoted(report, "Init satisfies the initial condition of Abstract") == [INIT, "y = 0"]
    assert quoted(report, "Lead satisfies the step relation of Abstract") == [LEAD, GROWS]
    assert named(report, "Follow satisfies the step relation of Abstract").uses == (using and ("Below",))


def test_a_theorem_quotes_its_statement_and_names_the_hypotheses_that_it_used(chase):
    report = api.theorems(chase, certify=True)
    assert quoted(report, "Starts: Behind") == [INIT, r"\/ y < x \/ y = x", "Init => Behind"]
    assert named(report, "Bounded: y <= N").uses == ("Below", "Behind")


def test_promela_quotes_its_declarations_and_the_whole_of_an_atomic_step(write_pml):
    lines = ["byte x = 1;", "active proctype p() {", "do", ":: atomic { x < 3 ->", "x++ }", "/* Next */", ":: x = 0"]
    report = api.induct(api.load(write_pml("\n".join([*lines, "od }", "ltl small { [] (x <= 3) }"]))), "small")
    first, step = (quoted(report, each.name) for each in report.results[0].obligations[:2])
    assert "x = 1" in first[0] and first[-1] == "x <= 3"
    assert step == ["x < 3 -> x++", "x <= 3"]


def cell(row, column, status=Status.PROVED, uses=None):
    return Obligation(f"{row} preserves {column}", ObligationKind.STEP, status, row, column, uses=uses)


@cache
def large():
    """The only failure is in the last row and column."""
    rows = [f"HandleAppendEntriesResponseFromFollower{n}" for n in range(30)]
    columns = [f"LeaderCompleteness{n}" for n in range(30)]
    statuses = {(rows[-1], columns[-1]): Status.FAILED, (rows[3], columns[4]): Status.UNKNOWN}
    uses = {(rows[0], columns[0]): tuple(columns[1:4])}
    return tuple(cell(r, c, statuses.get((r, c), Status.PROVED), uses.get((r, c))) for r in rows for c in columns)


def test_failures_come_first_and_the_rest_keeps_its_order():
    statuses = {"Bz": Status.FAILED, "Cy": Status.FAILED, "Ax": Status.UNKNOWN}
    matrix = Matrix([cell(r, c, statuses.get(r + c, Status.PROVED)) for r in "EDABC" for c in "wvxyz"])
    assert ("".join(matrix.rows), "".join(matrix.columns)) == ("BCAED", "zyxwv")


def on_terminal(obligations, columns=120):
    page = Page(file := io.StringIO())
    page.width = columns
    with page.indented():
        write_obligations(page, obligations)
        write_uses(page, obligations)
    page.flush()
    return file.getvalue().splitlines()


@pytest.mark.parametrize("columns", [40, 80, 120])
def test_the_terminal_starts_with_the_failure_and_keeps_to_its_width(columns):
    wide = [cell("状態" * 40, "性質" * 40, Status.UNKNOWN), cell("状態" * 40, "P", uses=("補題" * 40,))]
    lines = [line for line in on_terminal([*large(), *wide], columns) if "obligations:" not in line]
    assert lines[1].split()[0].endswith("29") and lines[1].split()[1] == "FAILED"
    assert max(map(cell_len, lines)) <= columns and len(lines) < 24


def test_a_failure_with_no_cell_goes_before_the_table():
    obligations = (cell("A", "P"), Obligation("Init establishes it", ObligationKind.INIT, Status.FAILED))
    assert on_terminal(obligations)[0].split()[0] == "FAILED"
    text = report_markdown(Report("M.tla", {}, [Result("P", Verdict.VIOLATED, "induction", obligations=obligations)]))
    assert text.index("**failed**") < text.index("| action |")


def test_the_terminal_says_what_a_failed_conjunct_is(chase):
    [result] = api.induct(api.load(chase), r"Typed /\ Goal").results
    assert any(line.split()[0] == "Goal!1" and line.endswith("  y <= N") for line in on_terminal(result.obligations))


@pytest.fixture(scope="module")
def large_folder(tmp_path_factory):
    """The matrix comes after enough verdicts to put it below the first screen."""
    results = [Result(f"Other{n}", Verdict.HOLDS, "bdd") for n in range(8)]
    results.append(Result("Inv", Verdict.NOT_INDUCTIVE, "induction", obligations=large()))
    save_report(Report("M.tla", {}, results), folder := tmp_path_factory.mktemp("large") / "out")
    return folder


# Whether both ends of an element are on the screen, with nothing over them.
IS_SEEN = """(element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const points = [[left + 4, top + 4], [right - 4, bottom - 4]];
    return points.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""


def test_a_large_matrix_opens_at_its_failure_and_keeps_its_names_in_view(show, width, large_folder):
    page = show(large_folder, width)

    def is_seen(selector):
        return page.eval_on_selector(selector, IS_SEEN)

    assert is_seen(".matrix .failed")
    assert page.eval_on_selector(".matrix tbody th code", "(name) => name.offsetHeight") < 60
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.eval_on_selector(".matrix", "(pane) => pane.scrollTo(1e5, 1e5)")
    last_row = ".matrix tbody tr:last-child"
    assert all(map(is_seen, [f"{last_row} th", ".matrix thead th:last-child", f"{last_row} td:last-child"]))
    page.focus(".matrix .failed")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowUp")
    assert is_seen(".matrix .failed")


def test_a_cell_shows_its_definitions_and_lemmas(show, chase):
    page = show(api.induct(api.load(chase), "Inv", ["Goal"]), 390)
    page.click("[aria-label^='Init establishes']")
    assert "y = 0" in page.inner_text("dialog") and "About" not in page.inner_text("dialog")
    page.keyboard.press("Escape")
    goal = "[aria-label='The invariant implies Goal: proved by Below, Behind']"
    assert "by Below +1" in page.inner_text(goal)
    page.click(goal)
    assert "y >= 0" in page.inner_text("dialog .source")
    assert page.locator("dialog li").all_inner_texts() == ["Below", "Behind"]
