"""All that rules can say of one person on a list."""

from extraction.lists.witness import Sighting, Witness
from extraction.records import Observation, PageKind


def describe(witness: Witness, sighting: Sighting) -> Observation:
    return Observation(kind=PageKind.LIST, url=witness.outline.url, name=sighting.name, group=sighting.group)
