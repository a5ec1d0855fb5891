"""TLA+ for the campaign."""

from functools import partial
from random import Random

from campaign.language import Language, Sample
from campaign.tla.faults import FAULTS, PEER_FAULTS
from campaign.tla.instances import instance
from campaign.tla.orders import order
from campaign.tla.rings import ring
from campaign.tla.tlc import ask_tlc
from campaign.tla.typed import computed, typed
from campaign.tla.undefined import undefined
from campaign.tla.widening import widening

__all__ = ["FAULTS", "LANGUAGE", "PEER_FAULTS"]

FAMILIES = {typed: 4, computed: 4, ring: 4, instance: 3, widening: 2, order: 3, undefined: 2}  # with their weights


def specification(random: Random, for_tlc: bool = False) -> Sample:
    [family] = random.choices(list(FAMILIES), list(FAMILIES.values()))
    return family(random, for_tlc) if family in (instance, undefined) else family(random)


LANGUAGE = Language(
    specification, counts_states=True, peer="tlc", peer_models=partial(specification, for_tlc=True), ask_peer=ask_tlc
)
