"""The manual's examples run and print what it shows, its reference is complete, and its links lead somewhere."""

import inspect
import re
import resource
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

from verifier import api
from verifier.cli.commands import application

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def run_python(*arguments, folder, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, **options)


def run_verify(command, folder, **options):
    program, *arguments = shlex.split(command, comments=True)
    assert program == "verify"
    return run_python("-m", "verifier", *arguments, folder=folder, **options)


def steady(output):
    """`output` without what depends on the machine's speed: timings, and whether there was time to look for vacuity."""
    return re.sub(r"\d+\.\d+ s\b", "TIME", re.sub(r"(?m)^note: vacuity was not checked.*\n", "", output))


def shows(shown, output):
    """Whether `output` is `shown`, in which `...` stands for any lines, or within a line for any part of it."""
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in steady(shown).splitlines()
    )
    return re.fullmatch(pattern, steady(output)) is not None


def check_transcripts(page, folder, **options):
    transcripts = re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |\Z)", "".join(blocks(page, "console")))
    assert transcripts
    for command, shown in transcripts:
        done = run_verify(command, folder, **options)
        assert shows(shown, done.stdout), f"{command}\n{done.stdout}{done.stderr}"
        assert not re.search("fault in verify|memory|was killed", done.stdout + done.stderr), command


def test_only_timings_and_elisions_may_differ_from_what_is_shown():
    shown = "holds  P  (0.21 s)\n  ...\n  x = ...>>\n"
    assert shows(shown, "holds  P  (13.50 s)\n  a\n  b\n  x = <<1>>\n")
    assert not shows(shown, "unknown  P  (0.21 s)\n  x = <<1>>\n")
    assert not shows(shown, "holds  P  (0.21 s)\n  x = <<1>>\nwarning\n")


def test_the_readme_shows_what_its_commands_print(tmp_path):
    check_transcripts(README, tmp_path)


def test_the_readme_commands_succeed(tmp_path):
    shutil.copytree(DOCS / "tutorial", tmp_path / "docs/tutorial")
    install, tests, *commands = "".join(blocks(README, "sh")).splitlines()
    assert tests in (ROOT / ".ci/run").read_text()
    for command in [install.rpartition(".venv/bin/")[2], *commands]:
        done = run_verify(command, tmp_path)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("name", ["tutorial.md", "traces.md"])
def test_a_worked_example_shows_what_its_commands_print_in_2_gb_of_address_space(name, tmp_path):
    folder = shutil.copytree(DOCS / "tutorial", tmp_path / "tutorial")
    check_transcripts(DOCS / name, folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2))


@pytest.mark.parametrize(("name", "model"), [("tutorial.md", "Lock.tla"), ("traces.md", "LockLog.tla")])
def test_a_worked_example_quotes_its_model(name, model):
    quotes = blocks(DOCS / name, "tla")
    assert quotes
    for quote in quotes:
        assert quote in (DOCS / "tutorial" / model).read_text()


def test_the_promela_page_shows_the_trace_of_its_model(tmp_path):
    (model,) = blocks(DOCS / "promela.md", "promela")
    (tmp_path / "lock.pml").write_text(model)
    check_transcripts(DOCS / "promela.md", tmp_path)


@pytest.mark.parametrize("name", ["python.md", "export.md", "internals/tuning.md"])
def test_the_python_examples_print_what_the_page_shows(name, tmp_path):
    (tmp_path / "examples.py").write_text("\n".join(blocks(DOCS / name, "python")))
    done = run_python("examples.py", folder=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout == "".join(blocks(DOCS / name, "text")) != ""


@pytest.mark.parametrize("name", get_command(application()).commands)
def test_the_reference_has_every_command_and_option(name):
    page = (DOCS / "commands.md").read_text()
    assert f"| `verify {name}" in page
    sections = dict(re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", page))
    documented = set(re.findall(r"`(--?[\w-]+)", sections["Shared options"] + sections.get(name, "")))
    command = get_command(application(name)).commands[name]
    options = [each.opts for each in command.params if each.param_type_name == "option"]
    assert [spellings for spellings in options if documented.isdisjoint(spellings)] == []


def test_the_python_reference_has_every_function_with_its_parameters():
    page = (DOCS / "python.md").read_text().partition("## Reference")[2]
    documented = {name: re.findall(r"\w+", inside) for name, inside in re.findall(r"`(\w+)\((.*?)\)`", page)}
    for name in api.__all__:
        if inspect.isfunction(function := getattr(api, name)):
            assert documented.get(name) == list(inspect.signature(function).parameters), name


def test_the_names_that_the_python_page_places_in_a_module_are_there():
    page = (DOCS / "python.md").read_text()
    placed = re.findall(r"`(\w+)(?:\(.*?\))?` (?:\||\(of) `(verifier[\w.]+)`", page)
    assert ("Undecided", "verifier.solvers.solver") in placed
    assert [name for name, module in placed if not hasattr(import_module(module), name)] == []


def test_the_pages_for_users_stay_short():
    assert sum(len(page.read_text().split()) for page in DOCS.glob("*.md")) <= 10_000


@pytest.mark.parametrize("page", sorted((DOCS / "internals").rglob("*.md")), ids=lambda page: page.name)
def test_the_files_and_tests_that_a_page_names_exist(page):
    for file, test in re.findall(r"`(\w+/[\w/]+\.py)(?:::(\w+))?`", page.read_text().replace("encodings/__init__", "")):
        found = [
            path
            for folder in ("", "verifier", "tests", "campaign", "benchmarks")
            if (path := ROOT / folder / file).exists()
        ]
        assert any(not test or f"def {test}(" in path.read_text() for path in found), (file, test)


@pytest.mark.parametrize(("index", "folder"), [(README, DOCS), (DOCS / "internals/README.md", DOCS / "internals")])
def test_each_page_is_listed(index, folder):
    links = [page.relative_to(index.parent).as_posix() for page in folder.glob("*.md") if page != index]
    assert [link for link in links if f"]({link}) |" not in index.read_text()] == []


@pytest.mark.parametrize(
    "page", [README, ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
        assert anchor in ["", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)]
