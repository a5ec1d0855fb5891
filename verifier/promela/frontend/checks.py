"""What can be checked only once the whole model is read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import prod

from verifier.core.errors import InputError, Unsupported
from verifier.core.source import remark_at
from verifier.core.spelling import suggestion
from verifier.promela.frontend.elements import Body, Jump
from verifier.promela.frontend.scopes import Model, Use
from verifier.promela.program import MAX_CHANNELS, NewChannel, Proctype, RemoteLabel


def check_runs(model: Model) -> None:
    for run, location in model.runs:
        wanted = sum(prod(parameter.dimensions) for parameter in run.process.parameters)
        if len(run.arguments) != wanted:
            wanted, given = (count - bool(model.priority) for count in (wanted, len(run.arguments)))
            raise InputError(f"`{run.process.name}` takes {wanted} value(s), not {given}", location)


def check_channels(model: Model) -> None:
    if model.priority and model.has_rendezvous:
        raise Unsupported(
            "as in SPIN, priorities cannot be combined with a rendezvous channel", model.priority.location
        )
    for frame in (model.globals, *model.frames.values()):
        channels = [step for step in frame.setup if isinstance(step, NewChannel)]
        if len(channels) > MAX_CHANNELS:
            raise InputError(f"a model has at most {MAX_CHANNELS} channels", channels[MAX_CHANNELS].place.location)
    fixed = model.fixed_channels()
    for message in model.messages:
        variable = message.channel.variable
        if variable in fixed:
            width = len(fixed[variable].fields)
            problem = f"a message of `{variable.name}` has {width} field(s), not {message.fields}"
            if message.fields > width and message.use is Use.SEND:
                raise InputError(problem, message.channel.location)
            if message.fields > width or (message.fields < width and message.use is not Use.POLL):
                model.notes.append(
                    remark_at(message.channel.location, f"{problem}; as in SPIN, that fails only where it is run")
                )


def check_pc_values(model: Model) -> None:
    if model.pc_values and model.numbering_doubts:
        location, what = model.numbering_doubts[0]
        raise Unsupported(f"`pc_value` is not supported in a model with {what}, as at {location}", model.pc_values[0])


def check_remote_labels(references: Iterable[RemoteLabel], bodies: Mapping[Proctype, Body]) -> None:
    for reference in references:
        name, label, labels = reference.process.name, reference.label, bodies[reference.process].labels
        if label not in labels:
            raise InputError(f"`{name}` has no label `{label}`{suggestion(label, labels)}", reference.location)
        element, *others = labels[label].values()
        if others:
            raise Unsupported(f"`{name}` has the label `{label}` in more than one place", reference.location)
        if element.d_step:
            raise InputError(f"the label `{label}` is inside a `d_step`, where it cannot be seen", reference.location)
        if isinstance(element, Jump) and not element.is_observed:
            raise Unsupported(
                f"the label `{label}` is on a jump, which is a step only if the model itself refers to the label; "
                "put this formula in an `ltl` block",
                reference.location,
            )
