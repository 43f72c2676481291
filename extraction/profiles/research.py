"""A profile's longer texts: research and biography."""

from collections.abc import Sequence
from itertools import pairwise

from extraction.document.labels import Label, LabelledValue, label_of
from extraction.fields.details import are_topics, is_only_words, is_post
from extraction.fields.research import Topics, keywords_in, labelled_topics, split_topics, stated_topics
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
    papers = min((entry.place for entry in body.entries if entry.label is Label.PAPERS), default=None)
    if (found := keywords_in(body.lines[:papers])).value:  # later ones are a paper's
        return found._replace(source=Placement.LABEL)
    if below_rank := _below_rank(body, texts):
        return below_rank
    if not (found := stated_topics(texts)).value:
        unlinked = [entry for entry in body.entries if _opens_section(body, entry)]
        found = labelled_topics(body.lines, unlinked, Label.RESEARCH_BROAD)
    return found if found.value else None


def _with_stated(labelled: Topics, texts: list[str]) -> Topics:
    """Return the labelled topics. If there is only one, add those that the biography names."""
    stated = stated_topics(texts) if len(labelled.value) == 1 else labelled
    if len(stated.value) <= 2 or any(
        labelled.value[0] in topic or topic in labelled.value[0] for topic in stated.value
    ):
        return labelled
    return QuotedValue((*labelled.value, *stated.value), f"{labelled.quote} … {stated.quote}")


def _below_rank(body: Body, texts: list[str]) -> Topics | None:
    """Return the topics that stand with no label below the name and the rank, as on a card."""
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
    """Return the page's prose, for searching by keyword."""
    prose = "\n".join(text for text in texts if width(text) >= _PROSE_WIDTH)[: 2 * _BIOGRAPHY_CHARACTERS]
    return "\n".join(map(redact, prose.splitlines()))[:_BIOGRAPHY_CHARACTERS]


def _opens_section(body: Body, entry: LabelledValue) -> bool:
    """Return whether the label is neither a menu's heading nor the end of a title such as "Neural Fields: A Survey"."""
    if not entry.value:
        return not any(line.is_link for line in body.lines[entry.place + 1 : entry.place + 2])
    before = body.lines[entry.place].text.partition(":")[0]
    is_plain = not before.isascii() or "research" in before.lower() or label_of(before) is not None
    return is_plain or entry.label is not Label.RESEARCH_BROAD
