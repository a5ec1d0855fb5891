"""`verify theorems`."""

from functools import partial
from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.live_output import watching
from verifier.cli.options import Shared
from verifier.cli.output import print_report
from verifier.core.errors import InputError
from verifier.core.stack import on_deep_stack


def theorems(
    shared: Shared,
    properties: Annotated[
        list[str] | None, Option("-p", "--property", metavar="NAME", help="Only this theorem. Repeatable.")
    ] = None,
) -> int:
    """Prove a TLA+ module's THEOREMs, with its constants open."""
    unused = {"config": shared.config, "spec": shared.spec, "variant": shared.variant, "never": shared.never}
    for option, value in (unused | {"fair": shared.fair, "n": shared.n not in (None, "all")}).items():
        if value:
            raise InputError(f"a theorem is read as it stands, so leave out --{option}; -D gives a constant a value")
    options = {name: shared.loading[name] for name in ("defines", "include")}
    with watching() as on_event:
        check = partial(api.theorems, shared.model, properties or (), on_event=on_event, certify=shared.certify)
        report = shared.within_limits(lambda: on_deep_stack(partial(check, limits=shared.limits, **options)))
    return print_report(report, shared)
