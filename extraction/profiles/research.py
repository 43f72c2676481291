"""A profile's longer texts: research and biography."""

from collections.abc import Sequence
from itertools import pairwise

from extraction.document.labels import Label
from extraction.fields.details import are_topics, is_only_words, is_post
from extraction.fields.research import Topics, labelled_topics, split_topics, stated_topics
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.roles.titles import find_rank
from extraction.text.normalising import has_cjk, width
from extraction.text.privacy import redact
from extraction.text.quoted import Placement, QuotedValue

_CARD_LINES = 5
_PROSE_WIDTH = 70
_BIOGRAPHY_CHARACTERS = 3000


def research_of(body: Body, texts: list[str]) -> Topics | None:
    """Return the topics. `texts` are the person's lines, without the site's own and the papers."""
    for lines, entries in ((body.lines, body.entries), (body.side, body.side_entries)):
        if (found := labelled_topics(lines, entries, Label.RESEARCH)).value:
            return _with_stated(found, texts)._replace(source=Placement.LABEL)
    if below_rank := _below_rank(body, texts):
        return below_rank
    if not (found := stated_topics(texts)).value:
        unlinked = [entry for entry in body.entries if entry.value or not _above_link(body, entry.place)]
        found = labelled_topics(body.lines, unlinked, Label.RESEARCH_BROAD)
    return found if found.value else None


def _with_stated(labelled: Topics, texts: list[str]) -> Topics:
    """A form's field often has one topic, where the biography names them all."""
    stated = stated_topics(texts) if len(labelled.value) == 1 else labelled
    if len(stated.value) <= 2 or any(
        labelled.value[0] in topic or topic in labelled.value[0] for topic in stated.value
    ):
        return labelled
    return QuotedValue((*labelled.value, *stated.value), f"{labelled.quote} … {stated.quote}")


def _below_rank(body: Body, texts: list[str]) -> Topics | None:
    """A profile may open as a card does: the name, the rank, and then the subjects with no label."""
    head = [line.text for line in body.lines[:_CARD_LINES]]
    for rank, below in pairwise(head):
        is_words = not has_cjk(below) and is_only_words(below) and not below.endswith((".", "。"))
        if is_words and find_rank(rank) and is_post(rank) and are_topics(below) and below in texts:
            return QuotedValue(topics, below, Placement.HEAD) if (topics := split_topics(below)) else None
    return None


def own_texts(body: Body, site: SiteKnowledge, cited: set[int]) -> list[str]:
    lines = [*body.lines, *body.side]
    return [line.text for line in lines if not (line.number in cited or line.text in site.lines or line.is_link)]


def biography_of(texts: Sequence[str]) -> str:
    """The page's prose, for searching by keyword."""
    prose = "\n".join(text for text in texts if width(text) >= _PROSE_WIDTH)[: 2 * _BIOGRAPHY_CHARACTERS]
    return "\n".join(map(redact, prose.splitlines()))[:_BIOGRAPHY_CHARACTERS]


def _above_link(body: Body, place: int) -> bool:
    return any(line.is_link for line in body.lines[place + 1 : place + 2])
