"""A profile's longer texts: research, papers and biography."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from extraction.document.labels import NUMBERING, UNREAD_LABELS, Label
from extraction.document.lines import Line
from extraction.fields.details import are_topics, is_only_words, is_post
from extraction.fields.privacy import redact
from extraction.fields.quoted import QuotedValue, Source
from extraction.fields.research import Topics, labelled_topics, split_topics, stated_topics
from extraction.fields.text import has_cjk, width
from extraction.fields.titles import find_rank
from extraction.profiles.body import HEADINGS, Body
from extraction.profiles.knowledge import SiteKnowledge

MOST_PAPERS = 8
_CITATION_WIDTH = range(30, 900)
_CITATION_LINES = 4  # authors, title and journal may each have their own
_CARD_LINES = 5
_PROSE_WIDTH = 70
_BIOGRAPHY_CHARACTERS = 3000
_YEAR = re.compile(r"(?:19(?<!\d19)[5-9]|20(?<!\d20)[0-3])\d(?!\d|[-–]\d{4}\.)")
_CITED = re.compile(
    r"\[[JCM]\]|》.{0,12}\d{4}|\d ?\(\d{1,2}\) ?[:：,]"
    r"|\b(?:Journal|Proceedings|Proc\.|Trans\.|Transactions|et al|doi|pp\.)"
)
_NO_PAPER = re.compile(
    r"主持|项目(?:[，,（(：:]|编号|负责)|课题|专利|[一二三特]等奖|发表.{0,20}[篇部]|余篇|编委|审稿"
    r"|基金[^》]{0,12}项目|^(?:19|20)\d\d\S{0,5} ?[-–—~至]"
    r"|\b(?:[Pp]atent\b|[Ee]ditor(?:ial)? (?:[Bb]oard|of|in)|[Rr]eviewer\b|has published)"
)
_TELLS_OF_WORK = re.compile("从事|研究方向|研究领域|研究兴趣")  # a section of results may open with a paragraph
_NUMBERED = re.compile(NUMBERING)


class _Citation(NamedTuple):
    lines: list[Line]
    year: str


def research_of(body: Body, texts: list[str]) -> Topics | None:
    """Return the topics. `texts` are the person's lines, without the site's own and the papers."""
    for lines, entries in ((body.lines, body.entries), (body.side, body.side_entries)):
        if (found := labelled_topics(lines, entries, Label.RESEARCH)).value:
            return found._replace(source=Source.LABEL)
    if below_rank := _below_rank(body, texts):
        return below_rank
    if not (found := stated_topics(texts)).value:
        unlinked = [entry for entry in body.entries if entry.value or not _above_link(body, entry.place)]
        found = labelled_topics(body.lines, unlinked, Label.RESEARCH_BROAD)
    return found if found.value else None


def _below_rank(body: Body, texts: list[str]) -> Topics | None:
    """A profile may open as a card does: the name, the rank, and then the subjects with no label."""
    head = [line.text for line in body.lines[:_CARD_LINES]]
    for rank, below in pairwise(head):
        is_list = are_topics(below) and is_only_words(below) and not below.endswith((".", "。"))
        if find_rank(rank) and is_post(rank) and is_list and below in texts and not has_cjk(below):
            return QuotedValue(topics, below, Source.HEAD) if (topics := split_topics(below)) else None
    return None


def papers_of(body: Body) -> tuple[tuple[str, ...], set[int]]:
    """The newest papers, and the numbers of all the lines that cite one."""
    citations = [citation for section in _paper_sections(body) for citation in _citations(section)]
    citations = citations or [_Citation([line], _year(line)) for line in body.lines if _is_cited(line)]
    newest = sorted(citations, key=lambda citation: citation.year, reverse=True)
    texts = dict.fromkeys(" ".join(line.text for line in citation.lines) for citation in newest)
    papers = (_unnumbered(text) for text in texts if width(text) in _CITATION_WIDTH and not _NO_PAPER.search(text))
    cited = {line.number for each in citations for line in each.lines if not _TELLS_OF_WORK.search(line.text)}
    return tuple(islice(papers, MOST_PAPERS)), cited


def own_texts(body: Body, site: SiteKnowledge, cited: set[int]) -> list[str]:
    lines = [*body.lines, *body.side]
    return [line.text for line in lines if not (line.number in cited or line.text in site.lines or line.is_link)]


def biography_of(texts: Sequence[str]) -> str:
    """The page's prose, for searching by keyword."""
    prose = "\n".join(text for text in texts if width(text) >= _PROSE_WIDTH)[: 2 * _BIOGRAPHY_CHARACTERS]
    return "\n".join(map(redact, prose.splitlines()))[:_BIOGRAPHY_CHARACTERS]


def _above_link(body: Body, place: int) -> bool:
    return any(line.is_link for line in body.lines[place + 1 : place + 2])


def _paper_sections(body: Body) -> Iterator[list[Line]]:
    starts = [entry for entry in body.entries if not entry.value or entry.label not in UNREAD_LABELS]
    for entry, following in zip(starts, [*starts[1:], None], strict=False):
        if entry.label is Label.PAPERS:
            yield body.lines[entry.place + 1 : following.place if following else None]


def _citations(section: Sequence[Line]) -> Iterator[_Citation]:
    """A citation ends with the line that has its year. A list's item needs none, and may have it in a heading."""
    pending: list[Line] = []
    heading_year = ""
    for line, below in zip(section, [*section[1:], None], strict=False):
        if pending and (_NUMBERED.match(line.text) or not _in_one_item(pending[0], line)):
            pending = []
        pending = [*pending[1 - _CITATION_LINES :], line]
        year = _year(line)
        is_item = pending[0].element.tag == "li" or _NUMBERED.match(pending[0].text)
        is_whole = below is None or _NUMBERED.match(below.text) or not _in_one_item(pending[0], below)
        if year and len(line.text) <= len("2020年:") and len(pending) == 1:
            heading_year, pending = year, []
        elif year or (is_item and is_whole and not line.is_link):
            yield _Citation(pending, year or heading_year)
            pending = []


def _is_cited(line: Line) -> bool:
    return bool(_NUMBERED.match(line.text) and _CITED.search(line.text) and _year(line))


def _year(line: Line) -> str:
    return max(_YEAR.findall(line.text), default="")


def _in_one_item(first: Line, line: Line) -> bool:
    if first.text.endswith((":", "：")) or first.element.tag in HEADINGS - {"h4"}:
        return False
    if first.element is line.element or first.text.endswith((";", ",", "，")):
        return True
    if first.element.tag == "p" and all(piece.element.tag in ("a", "b", "strong") for piece in first.pieces):
        return width(first.text) >= _PROSE_WIDTH / 2  # a paper's title, above its journal
    around = [*islice(first.element.iterancestors(), 2), first.element]
    item = next((each for each in islice(line.element.iterancestors(), 2) if each in around), None)
    is_small = item is not None and next(islice(item, _CITATION_LINES + 1, None), None) is None
    return is_small and (first.element.tag != "li" or item is first.element)


def _unnumbered(text: str) -> str:
    number = _NUMBERED.match(text)
    return text[number.end() :].strip() if number else text
