"""The papers and books that a profile lists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from extraction.document.labels import UNREAD_LABELS, Label, LabelledValue
from extraction.document.lines import Line
from extraction.fields.careers import year_in
from extraction.profiles.body import Body
from extraction.profiles.citations import NUMBERED, PRIZE, Citation, citations_in, is_full_citation, unnumbered
from extraction.profiles.grants import heads_grants
from extraction.profiles.line_shapes import is_heading_like, link_texts
from extraction.text.normalising import has_cjk, width

_PAPER_WIDTH = range(30, 900)
_HEADING_WIDTH = 90
_TITLE_WORDS = 4
_FEW = 4  # papers; a page that heads so few may have the rest under a heading that we don't know

# Headings in free words, which the list of labels can't hold.
_HEADING = re.compile(
    r"[^。，,；;]{0,24}(?:论文|论著|著作|文章|論文|代表作)[^。，,；;《]{0,8}(?:[（(][^()（）]{0,50}[)）])?\W{0,2}$"
    r"|(?i:\W{0,3}(?:[\w&-]+ ){0,3}(?:publications|papers|articles|preprints)(?: [\w&—–-]+){0,4}(?: ?[(\[].*)?\W{0,2}$)"
)
_NO_HEADING = re.compile(
    r"奖|指导|学位|毕业|写作|[\d余多]篇[。；]?$|(?i:accepted|call for|\b(?:all|more|view|see|our)\b)"
)
_MAY_HEAD = re.compile("论|著|文章|論|代表作|(?i:ublications|apers|rticles|reprints)").search
_OF_PAPERS = re.compile(
    r"论|著|期刊|会议|文章|(?i:journal|conference|book|chapter|paper|article|preprint|review|thes[ie]s)|\d{4}"
)
_CITED = re.compile(
    r"\[[JCM]\]|》.{0,12}\d{4}|\d ?\(\d{1,2}\) ?[:：,]"
    r"|\b(?:Journal|Proceedings|Proc\.|Trans\.|Transactions|Conference|et al|doi|pp\.)"
)
# As one pattern these three take twice as long to search.
_NO_PAPER_IN_CHINESE = re.compile(
    r"主持|项目(?:[，,（(：:]|编号|负责)|课题|专利|软件著作权|发表.{0,20}[篇部]|余篇|编委|审稿|精品课|版权所有|地址[:：]|邮编"
    r"|基金[^》]{0,12}项目|现任|曾获|获奖情况|教学工作|毕业于|硕士学位[，。；]|博士学位[，。；]|学士学位[，。；]|研究方向"
    r"|特邀报告|主旨报告|大会报告|邀请报告|©|会议(?:报告|发言)|入选.{0,20}(?:人才|计划)|人才[（(；。]|委托[。；]?$|(?:重点|一般|青年)项目[。；]?$"
)
_NO_PAPER_IN_ENGLISH = re.compile(
    r"\b(?:[Pp]atent\b|[Ee]ditor(?:ial)? (?:[Bb]oard|of|in)|[Rr]eviewer\b|has published|[Aa]ll [Rr]ights"
    r"|[Cc]opyright \W?\d"
    r"|[Ll]ast (?:[Uu]pdated|[Mm]odified)|[Ii]nvited [Tt]alk|[Kk]eynote|[Ff]or a (?:full|complete) list)"
)
_NO_PAPER_BY_SHAPE = re.compile(
    r"(?:19|20)\d\d\S{0,5} ?[-–—~至]|[(（](?![\w ]{1,20}[)）].{12})|《[^》]+》[\W\d年月日第期卷号刊]+$"
    r"|\D*(?:19|20)\d\d ?[-–—] ?(?:19|20)\d\d$"
)
_NO_WORK = re.compile(  # a link alone, or a post
    r"(?i)\W*(?:(?:doi|https?|arxiv)\b:? ?\S+$|(?:this|the) (?:paper|article|work)\b|(?:[\w-]+ ){0,2}"
    r"(?:member|chair|advis[eo]r|editor|fellow(?:ship)?|curator)(?: of\b|,| [—–-] ))"
)
_UNDATED = re.compile(r'^\W?[“"].{15,}[”"].{0,3}\w{4}|\[[JCM]\]|《.{4,}》.{0,3}《')  # a citation, though it has no year
_NEWS_OF_A_PAPER = re.compile(r"(?i)\b(?:papers?|preprint|(?:been|was|is) (?:accepted|published))\b")


def papers_in(body: Body) -> tuple[list[Citation], list[Citation]]:
    """Return the papers, and everything that stands under a heading for papers."""
    listed = [citation for section in _sections(body) for citation in citations_in(section, alone=_UNDATED)]
    papers = list(filter(_is_paper, listed))
    if len(papers) < _FEW:
        papers += filter(_is_paper, _unheaded(body.lines, {line.number for each in listed for line in each.lines}))
    return papers or list(_announced(body.lines)), listed


def _unheaded(lines: Sequence[Line], taken: set[int]) -> Iterator[Citation]:
    """Yield the other lines that are citations by their form alone."""
    for line in (line for line in lines if line.number not in taken and year_in(line.text)):
        if (NUMBERED.match(line.text) and _CITED.search(line.text)) or is_full_citation(line.text):
            yield from citations_in([line])


def _is_paper(citation: Citation) -> bool:
    """Return whether it is a paper. One that has won a prize is cited in full."""
    text = citation.text
    is_prize = PRIZE.search(text) and not _CITED.search(text)
    is_other = _NO_PAPER_BY_SHAPE.match(text) or _NO_PAPER_IN_CHINESE.search(text) or _NO_PAPER_IN_ENGLISH.search(text)
    return width(text) in _PAPER_WIDTH and not (is_other or is_prize or _NO_WORK.match(unnumbered(text)))


def _sections(body: Body) -> Iterator[list[Line]]:
    """Yield the lines under each heading for papers, with any that follow the heading on its own line."""
    lines = body.lines
    starts = {entry.place: entry for entry in body.entries if _starts_section(entry, lines[entry.place])}
    free = {n: LabelledValue(Label.PAPERS, "", n) for n, line in enumerate(lines) if _is_free_heading(line)}
    entries = [entry for _, entry in sorted((free | starts).items())]
    for entry, following in zip_longest(entries, entries[1:]):
        if entry.label is Label.PAPERS:
            heading, section = lines[entry.place], lines[entry.place + 1 : following.place if following else None]
            end = next((n for n, line in enumerate(section) if _ends_section(line, heading)), None)
            beside = [replace(heading, text=entry.value)] if year_in(entry.value) and _CITED.search(entry.value) else []
            yield [*beside, *section[:end]]


def _starts_section(entry: LabelledValue, line: Line) -> bool:
    """Return whether the label begins a section. One with a value, as "Address:" in a citation, does so in Chinese."""
    is_section = entry.label is Label.SECTION and has_cjk(line.text[:8]) and not _CITED.search(entry.value)
    return not entry.value or entry.label not in UNREAD_LABELS or (is_section and not NUMBERED.match(line.text))


def _is_free_heading(line: Line) -> bool:
    text = line.text
    if len(text) > _HEADING_WIDTH or not _MAY_HEAD(text) or line.is_link or line.element.tag == "li":
        return False
    return bool(_HEADING.match(text)) and not _NO_HEADING.search(text)


def _ends_section(line: Line, heading: Line) -> bool:
    return heads_grants(line) or (is_heading_like(line, heading) and not _OF_PAPERS.search(line.text))


def _announced(lines: Sequence[Line]) -> Iterator[Citation]:
    """Yield the titles that a page's news links to, as in "Our paper … has been accepted"."""
    for line in lines:
        if _NEWS_OF_A_PAPER.search(line.text) and line.element.tag == "li":
            for title in link_texts(line):
                if len(title.split()) >= _TITLE_WORDS and not (year_in(title) or line.is_link):
                    yield Citation([line], title, year_in(line.text))
