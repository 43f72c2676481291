"""The few lines of a profile that a model is shown."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from extraction.document.labels import Label
from extraction.fields.emails import without_emails
from extraction.profiles.line_shapes import ends_in_colon
from extraction.profiles.rules import Part, RuleReading
from extraction.profiles.title import CAPTION_WIDTH
from extraction.records import Field
from extraction.roles.titles import find_rank, find_title
from extraction.text.clauses import sentences
from extraction.text.names import find_name
from extraction.text.normalising import width
from extraction.text.privacy import redact
from extraction.text.quoted import Placement

CLAUSE_WIDTH = 60  # a "topic" that rules cut from prose and that is wider than this is a clause
# Widths: a token is about four, in Chinese and English alike.
_NAME_WIDTH = 150
_TITLE_WIDTH = 400
_RESEARCH_WIDTH = 600  # where the model checks what the rules found
_SEARCH_WIDTH = 1300  # where they found nothing
_EMAIL_WIDTH = 300
_SECTION_LINES = 16
_HEAD_LINES = 6
_PHRASE_WIDTH = 32  # a narrower line that speaks of research is a label or a menu's item
_OF_RESEARCH = re.compile(
    r"研究(?![生员員所院室]|中心)|从事|從事|致力|方向|领域|領域|专注|聚焦|关注|专长|専門|연구|(?i:research|interest|focus|speciali[sz]|expert"
    r"|\bworks? (?:on|in)\b|\bstud(?:y|ies)\b|investiga|pesquisa|recherche|ricerca|forsch|onderzoek|исследован)"
)


def excerpt_of(ruled: RuleReading, name: str) -> str:
    """Return the text for the model: a labelled field's own lines, or else every line that might bear on it."""
    first = ruled.parts[0].body
    naming = [first.lines[0].text if find_name(name, first.lines[0].text) else first.outline.title]
    texts = [
        *_within(_NAME_WIDTH, _sentences(naming)),
        *_within(_TITLE_WIDTH, _about_title(ruled)),
        *_within(_RESEARCH_WIDTH if ruled.reading.observation.research else _SEARCH_WIDTH, _about_research(ruled)),
    ]
    shown = [without_emails(text) for text in texts]
    if not ruled.reading.observation.emails:
        shown += _within(_EMAIL_WIDTH, (found.quote for part in ruled.parts for found in part.unclear))
    lines = list(dict.fromkeys(filter(None, shown)))
    return "\n".join(line for line in lines if not any(line in other and line != other for other in lines))


def may_say_more(ruled: RuleReading) -> bool:
    """Return whether the page seems to hold something that the rules did not get."""
    observation = ruled.reading.observation
    texts = [text for part in ruled.parts for text in part.texts]
    if not observation.emails and any(part.unclear for part in ruled.parts):
        return True
    if not observation.title and any(map(find_rank, texts)):
        return True
    if ruled.source(Field.RESEARCH) is Placement.PROSE:
        return any(width(topic) > CLAUSE_WIDTH for topic in observation.research)
    return not observation.research and any(width(text) > _PHRASE_WIDTH and _OF_RESEARCH.search(text) for text in texts)


def _about_title(ruled: RuleReading) -> Iterator[str]:
    if evidence := ruled.reading.observation.evidence.get(Field.TITLE):
        yield evidence.quote
    if ruled.source(Field.TITLE) is not Placement.LABEL:
        for part in ruled.parts:
            head = [text for text in part.texts[1:_HEAD_LINES] if width(text) <= CAPTION_WIDTH]
            yield from (text for text in head if not evidence or find_title(text))
            yield from filter(find_rank, _sentences(part.texts))


def _about_research(ruled: RuleReading) -> Iterator[str]:
    evidence = ruled.reading.observation.evidence.get(Field.RESEARCH)
    for part in ruled.parts:
        yield from _sections(part, Label.RESEARCH)
    if evidence:
        yield evidence.quote
    if ruled.source(Field.RESEARCH) is not Placement.LABEL:
        for part in ruled.parts:
            yield from filter(
                _OF_RESEARCH.search, _sentences(text for text in part.texts if width(text) > _PHRASE_WIDTH)
            )
            yield from _sections(part, Label.RESEARCH_BROAD)
    if not evidence:
        yield from (text for part in ruled.parts for text in part.texts)


def _sections(part: Part, label: Label) -> Iterator[str]:
    entries, own = part.body.entries, set(part.texts)
    for entry, following in zip_longest(entries, entries[1:]):
        if entry.label is label:
            end = min(following.place if following else len(part.body.lines), entry.place + _SECTION_LINES)
            below = [line.text for line in part.body.lines[entry.place + 1 : end] if line.text in own]
            if entry.value or below:
                yield part.body.lines[entry.place].text
                yield from below[: 1 if entry.value and not ends_in_colon(entry.value) else None]


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    return (sentence for text in texts for sentence in sentences(text) if sentence)


def _within(room: int, texts: Iterable[str]) -> Iterator[str]:
    """Yield as many texts as fit, with the last one cut short and private values removed."""
    seen: set[str] = set()
    for text in texts:
        if text not in seen:
            seen.add(text)
            text = redact(text)
            yield text if width(text) <= room else text[: len(text) * room // width(text)]
            room -= width(text)
            if room <= 0:
                return
