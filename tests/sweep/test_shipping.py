"""A job carries its files with it."""

import shutil
from pathlib import Path

import pytest

from verifier.api.sweep_jobs import LocalJob, Question
from verifier.core.errors import InputError
from verifier.core.limits import Budget
from verifier.sweep.parcel import Parcel


def packed(model, **loading):
    sent = []
    LocalJob(model, loading, Question((), "explicit", False, (), False, None)).pack(Budget(), 1, sent.append)
    return sent[0]


def results(job):
    sent = []
    job.run(Budget(), 1, sent.append)
    return {result.name: result for result in sent[-1].results}


def test_includes_and_a_claim(write_pml, tmp_path):
    write_pml("byte x;", "gone/up.h")
    write_pml("#define TOP 2", "gone/lib/top.h")
    never = write_pml("never { do :: x == TOP -> break :: else od }", "gone/claim.pml")
    model = write_pml('#include "../up.h"\n#include "top.h"\ninit { x = N; assert(x < TOP) }', "gone/a b/m.pml")
    job = packed(model, include=[tmp_path / "gone/lib"], never=never, n=2)
    shutil.rmtree(tmp_path / "gone")
    found = results(job)
    assert sum(result.verdict == "violated" for result in found.values()) == 2
    assert found["assertions"].trace.broken_at.source.path == model


def test_modules_and_a_configuration(write_tla, tmp_path):
    write_tla("VARIABLE x\nInit == x = 0\nNext == x' = 1", name="Base")
    write_tla("EXTENDS Base\nZero == x = 0", "INIT Init NEXT Next INVARIANT Zero")
    job = packed(tmp_path / "Model")
    shutil.rmtree(tmp_path)
    assert results(job)["Zero"].verdict == "violated"


def test_a_workers_own_file_never_stands_in_for_ours(write_pml):
    header = write_pml("#define TOP 1", "top.h")
    job = packed(write_pml(f'#include "{header}"\ninit {{ assert(TOP == 2) }}'))
    header.write_text("#define TOP 2\n")
    with pytest.raises(InputError, match="other files than were sent"):
        results(job)


@pytest.mark.parametrize("name", ["../outside", "{}/outside"])
def test_names_stay_inside_the_folder(tmp_path, name):
    with pytest.raises(InputError, match="relative name"):
        Parcel([], [], [name.format(tmp_path)]).unpack(Path(tmp_path, "inside"))
    assert not (tmp_path / "outside").exists()
