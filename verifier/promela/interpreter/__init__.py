"""The concrete interpreter of Promela, with the semantics of SPIN's verifier when it reduces nothing."""

from verifier.promela.interpreter.layout import ChannelView, ProcessView, Snapshot
from verifier.promela.interpreter.machine import PromelaMachine

__all__ = ["ChannelView", "ProcessView", "PromelaMachine", "Snapshot"]
