"""The limits of a container, which Linux keeps in control groups (version 1 or 2). Outer groups count too."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from math import inf
from typing import NamedTuple


class Container(NamedTuple):
    memory_bytes: float
    cores: float


@cache
def container(process: str = "/proc/self") -> Container:
    memory, cores = [inf], [inf]
    for group in _groups(process):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            memory += _numbers(group, name)
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                cores.append(quota / period)
    return Container(min(memory), min(cores))


def _groups(process: str) -> Iterator[str]:
    """The folders of the groups that limit the process's memory or time, up to the top of what is mounted."""
    memberships = [line.split(":", 2) for line in _text(process, "cgroup").splitlines()]
    paths = {controller: path for _, controllers, path in memberships for controller in controllers.split(",")}
    for line in _text(process, "mountinfo").splitlines():
        mount, is_group, kind = line.partition(" - cgroup")
        if not is_group:
            continue
        root, top = (field.replace("\\040", " ") for field in mount.split()[3:5])
        # Version 2 has one hierarchy, which names no controller.
        controllers = {""} if kind.startswith("2") else {"memory", "cpu"}.intersection(kind.split()[-1].split(","))
        for path in {paths[each] for each in controllers if each in paths}:
            steps = os.path.relpath(path, root).split("/")
            if ".." not in steps:  # or else the mount shows only other groups
                yield from (os.path.join(top, *steps[:depth]) for depth in range(len(steps) + 1))


def _numbers(group: str, *names: str) -> list[int]:
    """The numbers in these files, less `max` and -1, which stand for no limit."""
    return [int(word) for name in names for word in _text(group, name).split() if word.isdigit() and int(word)]


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
