"""Random runs saved in each format that `verify replay` reads, and changes to their structure."""

from __future__ import annotations

import json
from copy import deepcopy
from random import Random
from typing import Any

from verifier import api
from verifier.checks.reports import report_of
from verifier.core.model import Model
from verifier.report.itf import itf_json
from verifier.report.json_form import simulation_json

STEPS = 6
_KEYS = "#meta #bigint #set #map #tup #unserializable loop loop_step params states state action process pid name trace"
_JUNK: tuple[Any, ...] = (
    *(None, True, 0, 1, -1, 2**70, 1.5, "", "absent", "7", "\ud800", "\x1b[2J", [], {}, [[]], [0, {}], ["x"]),
    *({"#bigint": "1e3"}, {"#set": [1, "a"]}, {"#map": [[1]]}, {"#tup": []}, {"#unserializable": "Int"}),
)


def saved(model: Model, random: Random) -> Any:
    run = api.simulate(model, seed=random.randrange(100), steps=STEPS)
    report = simulation_json(report_of(model, run.results), run)
    nodes = [[level, each["state"]] for level, each in enumerate(report["trace"], 1)]
    edges = [[start, {"name": "Next"}, end] for start, end in zip(nodes, nodes[1:] + nodes[-1:], strict=True)]
    forms = (
        report,
        itf_json(run.trace, {"parameters": dict(model.parameters), "name": "run"}),
        itf_json(run.trace, {}),
        {"counterexample": {"state": nodes, "action": edges}},
    )
    return json.loads(json.dumps(random.choice(forms)))


def reshaped(document: Any, random: Random) -> Any:
    """The JSON with one part left out, replaced, or copied from elsewhere, or with a new field or a loop."""
    holders = [document]
    for holder in holders:
        parts = holder.values() if isinstance(holder, dict) else holder
        holders += [part for part in parts if isinstance(part, dict | list) and part]
    holder = random.choice(holders)
    key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    part = deepcopy(random.choice(random.choice((_JUNK, _JUNK, holders))))
    match random.randrange(5):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[random.choice(_KEYS.split())] = part
        case 2:
            document["loop"] = random.randrange(-1, STEPS + 2)
        case _:
            holder[key] = part
    return document
