"""Which receive takes which send's message, for a message sequence chart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

from verifier.core.records import dataclass
from verifier.core.results import Actor, Change, Message, StepDescription, Trace


class Fate(StrEnum):
    RECEIVED = "received"
    READ = "read, and left in the channel"
    DISCARDED = "discarded"
    WAITING = "still in the channel"
    NEVER = "never received"


@dataclass
class Arrow:
    """One message in the chart. `sent` and `taken` are step numbers; `sent` is None if it was there from the start."""

    message: Message
    fate: Fate
    sent: int | None = None
    sender: Actor | None = None
    taken: int | None = None
    receiver: Actor | None = None


def arrows_of(trace: Trace) -> list[Arrow]:
    """A receive takes the oldest message with its fields, which is right for sorted sends and random receives too."""
    arrows: list[Arrow] = []
    buffers: dict[str, list[Arrow]] = defaultdict(list)
    drained_in_loop = set()
    for number, step in enumerate(trace.steps):
        if 0 < number <= len(trace.states):
            for channel in buffers.keys() - trace.states[number - 1].values.keys():  # gone with its process
                for arrow in buffers.pop(channel):
                    arrow.fate = Fate.NEVER
        if step is None or (message := step.message) is None:
            continue
        buffer = buffers[message.channel]
        if message.sender and message.receiver:
            arrows.append(Arrow(message, _fate_once_taken(message), number, message.sender, number, message.receiver))
        elif message.sender:
            arrows.append(Arrow(message, Fate.WAITING, number, message.sender))
            buffer.append(arrows[-1])
        else:
            sent = next((arrow for arrow in buffer if arrow.message.fields == message.fields), None)
            if sent and not message.stays:
                buffer.remove(sent)
                arrow = sent
            else:
                arrow = Arrow(message, Fate.READ, sent.sent, sent.sender) if sent else Arrow(message, Fate.READ)
                arrows.append(arrow)
            arrow.taken, arrow.receiver = number, message.receiver
            if not message.stays:
                arrow.fate = _fate_once_taken(message)
                if trace.loop is not None and number > trace.loop:
                    drained_in_loop.add((message.channel, message.fields))
    for buffer in buffers.values() if trace.loop is not None else ():
        for arrow in buffer:
            if (arrow.message.channel, arrow.message.fields) not in drained_in_loop:
                arrow.fate = Fate.NEVER
    return arrows


def stores_of(step: StepDescription, changes: Sequence[Change]) -> list[str]:
    """The changes that the chart shows, which leave out the channel's and those of the moving process's own variables.

    Those of a rendezvous are all the receiver's, so its variables go without its name.
    """
    channel, receiver = (step.message.channel, step.message.receiver) if step.message else (None, None)
    shown = (each for each in changes if each.variable != channel and not each.place.startswith(f"{step.actor}:"))
    return [f"{each.place.removeprefix(f'{receiver}:')} = {each.after}" for each in shown] if step.actor else []


def _fate_once_taken(message: Message) -> Fate:
    return Fate.DISCARDED if message.is_discarded else Fate.RECEIVED
