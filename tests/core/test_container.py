"""A container's limits, read from files laid out as Linux has them, and the defaults that follow."""

from math import inf

import pytest

from verifier.core import limits
from verifier.core.container import Container, container
from verifier.workers import supervision

GB = 2**30
V2 = "30 20 0:26 {root} {top} rw shared:4 - cgroup2 cgroup2 rw\n"
V1 = """31 20 0:27 {root} {top}/mem rw - cgroup cgroup rw,memory
32 20 0:28 {root} {top}/cpu rw - cgroup cgroup rw,cpu,cpuacct
"""
IN_V1 = "4:memory:/a/b\n3:cpu,cpuacct:/a/c\n1:name=systemd:/\n"
QUOTA, PERIOD, BYTES = "cpu.cfs_quota_us", "cpu.cfs_period_us", "memory.limit_in_bytes"


@pytest.mark.parametrize(
    ("mounts", "root", "groups", "files", "expected"),
    [
        (V2, "/", "0::/\n", {"memory.max": GB, "cpu.max": "150000 100000"}, (GB, 1.5)),
        (V2, "/", "0::/\n", {"memory.max": "max", "cpu.max": "max 100000"}, (inf, inf)),
        (V2, "/", "0::/a/b\n", {"a/memory.max": GB, "a/b/memory.max": 2 * GB, "a/b/cpu.max": "2 1"}, (GB, 2)),
        (V2, "/", "0::/a\n", {"a/memory.high": GB, "b/memory.max": 1, "cpu.max": "1 1", "a/cpu.max": "3 1"}, (GB, 1)),
        (V2, "/other", "0::/a\n", {"memory.max": GB}, (inf, inf)),
        (V1, "/", IN_V1, {f"mem/a/b/{BYTES}": GB, f"cpu/a/{QUOTA}": 300, f"cpu/a/{PERIOD}": 100}, (GB, 3)),
        (V1, "/", IN_V1, {f"mem/a/c/{BYTES}": GB, f"cpu/a/c/{QUOTA}": -1, f"cpu/a/c/{PERIOD}": 100}, (inf, inf)),
        (V1, "/a", IN_V1, {f"mem/b/{BYTES}": GB, f"cpu/{QUOTA}": 50, f"cpu/{PERIOD}": 100}, (GB, 0.5)),
        ("", "/", "", {}, (inf, inf)),
    ],
)
def test_the_least_limit_of_the_enclosing_groups_counts(tmp_path, mounts, root, groups, files, expected):
    top = tmp_path / "the groups"
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(f"{content}\n")
    (tmp_path / "cgroup").write_text(groups)
    (tmp_path / "mountinfo").write_text(mounts.format(root=root, top=str(top).replace(" ", "\\040")))
    assert container(str(tmp_path)) == expected


def test_a_system_without_groups_has_no_limits(tmp_path):
    assert container(str(tmp_path)) == (inf, inf)


@pytest.mark.parametrize(
    ("memory", "cores", "space", "gb", "jobs"),
    [
        (inf, inf, None, 6, 64),
        (2**63, 2.5, None, 6, 3),
        (GB, 16, None, 0.75, 3),
        (GB / 4, 0.1, None, 0.1875, 1),
        (4 * GB, inf, 2 * GB, 1, 4),
    ],
)
def test_the_defaults_respect_the_limits(monkeypatch, memory, cores, space, gb, jobs):
    for module in (limits, supervision):
        monkeypatch.setattr(module, "container", lambda: Container(memory, cores))
    monkeypatch.setattr(limits, "space_limit", lambda: space)
    monkeypatch.setattr(limits, "_physical_bytes", lambda: 8 * GB)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    assert (limits.default_memory_gb(), supervision.usable_cores()) == (gb, jobs)
