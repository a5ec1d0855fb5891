"""Steps and deadlocks in the model's own words."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from verifier.core.errors import EvaluationError
from verifier.core.model import Move
from verifier.core.results import Message, StepDescription
from verifier.promela import program as p
from verifier.promela.calls import called_from, callers
from verifier.promela.interpreter.claims import Claims
from verifier.promela.interpreter.display import View, Views
from verifier.promela.interpreter.layout import PRIORITY, PROCESSES, State, Values
from verifier.promela.interpreter.printing import printed
from verifier.promela.interpreter.steps import Stepper


def _spoken(message: Message) -> str:
    return f"{','.join(message.fields)} {'on' if message.sender else 'from'} {message.channel}"


def _discards(receive: p.Receive) -> bool:
    return not receive.keeps and not any(receive.patterns)


class Narrator:
    def __init__(self, views: Views, stepper: Stepper, claims: Claims) -> None:
        self._layout, self._view = views.layout, views.of
        self._stepper = stepper
        self._claims = claims

    def describe(self, state: State, move: Move) -> StepDescription:
        key: Any = move.key
        if key is None:
            return StepDescription("no process can move")
        view = self._view(state)
        pid, transition, *partner = key
        actor = view.actors[pid]
        if transition is None:
            return StepDescription("(exits)", view.processes[pid].node.location, actor=actor)
        details, message, started, output = [], None, None, ""
        match statement := transition.statement:
            case p.Send() | p.Receive():
                slot, values = self._stepper.message_reader(statement)(state, pid, self._stepper.timeout(state))
                fields = tuple(field.text for field in view.fields(values, view.channels[slot].type))
                if isinstance(statement, p.Send):
                    receiver = view.actors[partner[0]] if partner else None
                    is_discarded = bool(partner) and _discards(partner[1].statement)
                    message = Message(view.channel_names[slot], fields, actor, receiver, is_discarded=is_discarded)
                    taker = f" to {receiver} at {partner[1].location}" if partner else ""
                    details.append(f"sends {_spoken(message)}{taker}{', which discards it' * is_discarded}")
                else:
                    is_discarded = _discards(statement)
                    message = Message(view.channel_names[slot], fields, None, actor, statement.keeps, is_discarded)
                    details.append(f"{'reads' if statement.keeps else 'receives'} {_spoken(message)}")
            case p.Run():
                started = self._view(move.state).actors[-1]
                details.append(f"starts {started}")
            case p.Assert() if not self._claims.passes(transition, state, move):
                details.append("fails")
            case p.Print():
                timeout = self._stepper.timeout(state)
                values = [self._stepper.evaluator(each)(state, pid, timeout) for each in statement.arguments]
                output = printed(statement, values, self._layout.program.mtypes)
        place = transition.location
        return StepDescription(transition.text, place, tuple(details), actor, message, started, output, callers(place))

    def explain_stuck(self, state: State) -> list[str]:
        view = self._view(state)
        stuck, resting = [], []
        for actor, process, frame in zip(view.actors, view.processes, state[PROCESSES], strict=True):
            node = process.node
            if node is process.proctype.end:
                resting.append(f"{actor} has finished")
            elif frame[0] in self._claims.valid_ends:
                resting.append(f"{actor} waits at {node.location}{called_from(node.location)}, a valid end")
            else:
                options = dict.fromkeys(self._waiting(state, view, actor.pid, each) for each in node.transitions)
                clause = " (under its `provided` clause)" if process.proctype.clause else ""
                clause += " (behind a process of a higher priority)" * self._is_outranked(state, frame)
                stuck.append(
                    f"{actor} is stuck at {node.location}{called_from(node.location)}{clause}: {' or '.join(options)}"
                )
        if (trace := self._layout.program.trace) and not self._claims.trace_may_end(state):
            stuck.append(
                f"the {trace.keyword} assertion is {view.shown()[trace.state.variable.name].text}, no valid end"
            )
        return stuck + resting

    def _is_outranked(self, state: State, frame: Values) -> bool:
        with suppress(EvaluationError):
            return self._layout.program.has_priorities and self._stepper.is_outranked(state, frame[PRIORITY], 1)
        return False

    def _waiting(self, state: State, view: View, pid: int, transition: p.Transition) -> str:
        statement = transition.statement
        if isinstance(statement, p.Send | p.Receive):
            with suppress(EvaluationError):  # a `provided` clause may have kept the channel from being evaluated
                slot = self._stepper.evaluator(statement.channel)(state, pid, 0) - 1
                if 0 <= slot < len(view.channels):
                    return f"{transition.text}{_obstacle(view, slot, statement)}"
        return transition.text


def _obstacle(view: View, slot: int, statement: p.Send | p.Receive) -> str:
    name, (kind, messages, _) = view.channel_names[slot], view.channels[slot]
    if not kind.capacity:
        return f" (no partner on {name})"
    if isinstance(statement, p.Send):
        return f" ({name} is full)" if len(messages) == kind.capacity else ""
    if not messages:
        return f" ({name} is empty)"
    return f" (first in {name} is {','.join(field.text for field in view.fields(messages[0], kind))})"
