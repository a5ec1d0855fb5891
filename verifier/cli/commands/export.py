"""`verify export`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.exits import UNDECIDED, standard_output
from verifier.cli.options import Properties, Shared
from verifier.core.errors import InputError
from verifier.core.limits import Undecided
from verifier.report.plain import visible


def export(
    shared: Shared,
    format: Annotated[api.Format, Option(help="SMT-LIB functions, VMT-LIB, binary AIGER, or a state graph.")],
    properties: Properties = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="A new file. Default: standard output.")
    ] = None,
) -> int:
    """Write the model's encoding, or its state graph, for other tools."""
    if shared.json:
        raise InputError("an export has no JSON form; leave out --json")
    if shared.junit is not None:
        raise InputError("an export has no verdicts; leave out --junit")
    if shared.out is not None:
        raise InputError("an export is one file; name it with --output, not --out")
    if output is not None and os.path.lexists(output):
        raise InputError(f"{output} exists already; remove it, or name another file")
    if output is None and format is api.Format.AIGER and sys.stdout.isatty():
        raise InputError("AIGER is binary; give --output FILE, or redirect it")
    try:
        model = shared.load()
        exported = shared.within_limits(lambda: api.export(model, format, properties or (), shared.limits))
    except Undecided as problem:
        print(f"error: nothing was exported: {problem}", file=sys.stderr)
        return UNDECIDED
    if output is None:
        with standard_output() as file:
            file.buffer.write(exported.data)
    else:
        _write_new(Path(output), exported.data)
    for caveat in exported.caveats:
        print(f"note: {visible(caveat)}", file=sys.stderr)
    return 0


def _write_new(path: Path, data: bytes) -> None:
    is_ours = False
    try:
        with path.open("xb") as file:
            is_ours = True
            file.write(data)
    except OSError as problem:
        if is_ours:
            path.unlink()  # a partial file could pass for a model with fewer properties
        raise InputError(f"cannot write {path}: {problem.strerror}") from None
