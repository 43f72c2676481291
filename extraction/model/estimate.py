"""What a list would cost to read with a model."""

from typing import NamedTuple

from extraction.document.outline import Outline
from extraction.lists.stages import survey
from extraction.model.chunks import cut
from extraction.model.client.ledger import Usage
from extraction.model.client.settings import ModelSettings
from extraction.model.client.tokens import count_tokens
from extraction.model.question import prompt_for

_ANSWER_TOKENS = 12  # for an answer that names nobody
_CANDIDATE_TOKENS = 30  # a name, a role and a title


class Estimate(NamedTuple):
    calls: int
    usage: Usage


def estimate_list(outline: Outline, settings: ModelSettings, label: str = "") -> Estimate:
    """What the page costs if every first answer is good."""
    witness = survey(outline, label)
    chunks = cut(witness, settings.max_candidates)
    sent = sum(count_tokens("\n".join(prompt_for(chunk.question()))) for chunk in chunks)
    received = _ANSWER_TOKENS * len(chunks) + _CANDIDATE_TOKENS * len(witness.sightings)
    return Estimate(len(chunks), Usage(input_tokens=sent, output_tokens=received))
