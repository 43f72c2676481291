"""Reading one list page: cut it, read the chunks, and account for everyone whom the witness or the model saw."""

from typing import NamedTuple

from extraction.document.needs_browser import script_gap
from extraction.document.outline import Outline
from extraction.document.pager import next_pages
from extraction.lists.fields import describe
from extraction.lists.misses import missed_gap
from extraction.lists.witness import survey
from extraction.model.account import account_for
from extraction.model.chunks import Chunk, cut
from extraction.model.client.ledger import Usage
from extraction.model.client.reader import ModelReader
from extraction.model.client.settings import MAX_CANDIDATES, ModelSettings
from extraction.model.client.tokens import count_tokens
from extraction.model.question import prompt_for
from extraction.model.splitter import read_chunks
from extraction.records import Action, Decision, ListReading, ReaderName

_ANSWER_TOKENS = 12  # for an answer that names nobody
_CANDIDATE_TOKENS = 30  # a name, a role and a title


class Estimate(NamedTuple):
    calls: int
    usage: Usage


async def read_list(outline: Outline, model: ModelReader | None, label: str = "") -> ListReading:
    """`label` is the text of the link that led here."""
    witness = survey(outline, label)
    chunks = cut(witness, model.settings.max_candidates if model else MAX_CANDIDATES)
    if model:
        reading = account_for(await read_chunks(chunks, witness, model), witness)
    else:
        people = tuple(describe(witness, sighting) for sighting in witness.sightings)
        reading = ListReading(observations=people, decisions=tuple(map(_by_rule, chunks)))
    missed = None if reading.pause or reading.gaps else missed_gap(witness, reading.observations)
    gaps = (*outline.gaps, *filter(None, [script_gap(witness), missed]), *reading.gaps)
    page = {"gaps": gaps, "next_pages": next_pages(outline), "stated_total": witness.stated_total}
    return reading.model_copy(update=page)


def estimate_list(outline: Outline, settings: ModelSettings, label: str = "") -> Estimate:
    """What the page costs if every first answer is good."""
    witness = survey(outline, label)
    chunks = cut(witness, settings.max_candidates)
    sent = sum(count_tokens("\n".join(prompt_for(chunk.question()))) for chunk in chunks)
    received = _ANSWER_TOKENS * len(chunks) + _CANDIDATE_TOKENS * len(witness.sightings)
    return Estimate(len(chunks), Usage(input_tokens=sent, output_tokens=received))


def _by_rule(chunk: Chunk) -> Decision:
    names = tuple(sighting.name for sighting in chunk.sightings)
    return Decision(
        chunk=chunk.place,
        action=Action.KEEP if names else Action.DROP,
        reason="no model is set, so the witness's people are kept" if names else "the witness sees nobody",
        reader=ReaderName.BUILT_IN,
        text=chunk.text,
        witness_count=len(names),
        kept=names,
    )
