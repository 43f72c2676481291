"""What a list would cost to read with a model."""

from typing import NamedTuple

from extraction.document.outline import Outline
from extraction.llm.ledger import Usage
from extraction.llm.prompt import prompt_for
from extraction.llm.settings import ModelSettings
from extraction.llm.tokens import count_tokens
from extraction.pipeline import find_entries
from extraction.splitter.chunks import cut

_ANSWER_TOKENS = 12  # for an answer that names nobody
_CANDIDATE_TOKENS = 30  # a name, a role and a title


class Estimate(NamedTuple):
    calls: int
    usage: Usage


def estimate_list(outline: Outline, settings: ModelSettings, label: str = "") -> Estimate:
    """Return what the page costs if every first answer is good."""
    ruled = find_entries(outline, label)
    chunks = cut(ruled, settings.max_candidates)
    sent = sum(count_tokens("\n".join(prompt_for(chunk.question()))) for chunk in chunks)
    received = _ANSWER_TOKENS * len(chunks) + _CANDIDATE_TOKENS * len(ruled.entries)
    return Estimate(len(chunks), Usage(input_tokens=sent, output_tokens=received))
