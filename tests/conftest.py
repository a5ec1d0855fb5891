"""Fixtures for every test."""

from pathlib import Path
from textwrap import dedent

import pytest

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's models with recorded verdicts, which is not part of the project."""
    if not CORPUS.is_dir():
        pytest.skip("needs ../shared/corpus")
    return CORPUS


@pytest.fixture
def write_tla(tmp_path):
    """Write a module around `body`, which starts on line 2, and a configuration if given. Returns the module's path."""

    def write(body, config=None, name="Model"):
        path = tmp_path / f"{name}.tla"
        path.write_text(f"---- MODULE {name} ----\n{dedent(body).strip()}\n====\n", encoding="utf-8")
        if config is not None:
            path.with_suffix(".cfg").write_text(dedent(config), encoding="utf-8")
        return path

    return write
