"""Reading one list page."""

from extraction.lists.details import describe
from extraction.lists.paging import next_pages
from extraction.lists.witness import survey
from extraction.model.reader import ModelReader
from extraction.page.outline import Outline
from extraction.records import ListReading


async def read_list(outline: Outline, model: ModelReader | None, label: str = "") -> ListReading:
    witness = survey(outline, label)
    return ListReading(
        observations=tuple(describe(witness, sighting) for sighting in witness.sightings),
        gaps=tuple(outline.gaps),
        next_pages=next_pages(outline),
        stated_total=witness.stated_total,
    )
