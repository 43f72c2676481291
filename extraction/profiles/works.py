"""The papers and grants that a profile lists, as whole citations with the newest first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from extraction.document.labels import UNREAD_LABELS, Label
from extraction.document.lines import Line
from extraction.fields.careers import year_in
from extraction.profiles.body import Body
from extraction.profiles.citations import NUMBERED, Citation, citations_in, unnumbered
from extraction.profiles.line_shapes import ends_in_colon, link_texts
from extraction.text.normalising import has_cjk, width

_MOST_WORKS = 8
_PAPER_WIDTH = range(30, 900)
_GRANT_WIDTH = range(24, 500)
_HEADING_WIDTH = 100
_TITLE_WORDS = 4

_CITED = re.compile(
    r"\[[JCM]\]|》.{0,12}\d{4}|\d ?\(\d{1,2}\) ?[:：,]"
    r"|\b(?:Journal|Proceedings|Proc\.|Trans\.|Transactions|Conference|et al|doi|pp\.)"
)
# As one pattern these three take twice as long to search.
_NO_PAPER_IN_CHINESE = re.compile(
    r"主持|项目(?:[，,（(：:]|编号|负责)|课题|专利|软件著作权|发表.{0,20}[篇部]|余篇|编委|审稿|精品课|版权所有|地址[:：]|邮编"
    r"|基金[^》]{0,12}项目|现任|曾获|获奖情况|教学工作|毕业于|硕士学位[，。；]|博士学位[，。；]|学士学位[，。；]|研究方向"
    r"|特邀报告|主旨报告|大会报告|邀请报告|©"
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
_PRIZE = re.compile(r"[一二三特]等奖|荣获|获奖|奖[）)。；;]?$|称号|(?i:\b(?:award|prize|medal)\b)")
_TELLS_OF_WORK = re.compile("从事|研究方向|研究领域|研究兴趣")  # a section of results may open with a paragraph
_NEWS_OF_A_PAPER = re.compile(r"(?i)\b(?:papers?|preprint|(?:been|was|is) (?:accepted|published))\b")

_GRANTS_HEADING = re.compile(
    r"[^，。；,;]{0,24}(?:项目|课题|基金|計畫|項目|資助|资助)(?:情况|列表|一览|经历|信息|有|包括|如下)?(?:[（(][^()（）]{0,30}[)）])?\W{0,2}$"
    r"|(?i:\W{0,3}(?:[a-z&]+ ){0,3}(?:grants?|funding|projects|research support"
    r"|sponsored research)(?: [a-z&]+){0,3}\W{0,2}$)"
)
_NAMES_A_GRANT = re.compile(r"国家(?!级)|[省市部委厅局](?![部级分])|大学|高校|[“《]|\d{3}(?!\d?年以来)|面上|青年")
_OTHER_PROJECTS = re.compile(r"教改|教学|课程|获奖|奖励|人才|(?i:student|course|software|teaching|source)")
_FUNDER = re.compile(
    r"基金|[科部委厅局省市国家]\w{0,10}(?:计划|专项|项目|课题)|(?:重[点大]|一般|青年|面上|横向|纵向|委托|合作|开放)(?:研究)?(?:项目|课题|专项)"
    r"|973|863|科研業務|業務費|业务费|科研費|國科會"
    r"|\b(?:NSFC?|NIH|DARPA|ERC|[EB]{1,2}P?SRC|NSERC|SSHRC|DFG|ARC|JSPS|RGC|ONR|AFOSR|(?:[Cc]o-)?PI)\b|[$£€] ?\d"
    r"|(?i:\b(?:grant|funded|foundation|research council|principal investigator|horizon (?:2020|europe))\b)"
)
_NO_GRANT = re.compile(
    r"[\d多余十两二三四五六七八九]\s?[余多]?[项个](?!目)|等(?:\w{0,6})(?:项目|课题)|等[。；]?$|专利|获得者|入选|评审|评议|专家|发表|毕业|现任"
    r"|\[[JCM]\]|第?\d{1,2}期|ISBN|出版社|(?i:^[\w ]{0,20}(?:date|duration|amount):"
    r"|\b(?:reviewer|panel(?:ist)?|patent|fellowship|has (?:been|received))\b)"
)
_OF_FUNDING = re.compile("项目|课题|基金|计划|专项|[Gg](?i:rant)|[Pp][Ii]")
_TITLED = re.compile("研究|项目|课题|技术|系统|理论|开发|研制|调查|[“《]")  # as a post or an honour is not
_OPENS_AS_GRANT = re.compile(r"主持|参与|参加|负责|承担|国家|教育部|科技部|(?:19|20)\d\d|(?i:(?:co-)?pi\b|principal)")
_ENDS_AS_GRANT = re.compile(r"(?:在研|结题|结项|验收|鉴定|主持|负责人|参与|参加)\W{0,2}$")


class Works(NamedTuple):
    """`lines` are the numbers of all the lines that cite a work, be it among the newest or not."""

    papers: tuple[str, ...]
    grants: tuple[str, ...]
    lines: set[int]


def works_of(body: Body) -> Works:
    listed = [citation for section in _paper_sections(body) for citation in citations_in(section)]
    papers = list(filter(_is_paper, listed))
    papers = papers or [each for each in _numbered(body.lines) if _is_cited(each) and _is_paper(each)]
    papers = papers or list(_announced(body.lines))
    in_papers = {line.number for paper in papers for line in paper.lines}
    grants = [grant for grant in _grants(body) if grant.lines[0].number not in in_papers]
    cited = {line for each in (*listed, *papers, *grants) for line in each.lines}
    return Works(_newest(papers), _newest(grants), {e.number for e in cited if not _TELLS_OF_WORK.search(e.text)})


def _newest(works: Iterable[Citation]) -> tuple[str, ...]:
    texts = dict.fromkeys(unnumbered(work.text) for work in sorted(works, key=lambda work: work.year, reverse=True))
    return tuple(islice(texts, _MOST_WORKS))


def _is_paper(citation: Citation) -> bool:
    """A paper may have won a prize, but then it is cited in full."""
    text = citation.text
    is_prize = _PRIZE.search(text) and not _CITED.search(text)
    is_other = _NO_PAPER_BY_SHAPE.match(text) or _NO_PAPER_IN_CHINESE.search(text) or _NO_PAPER_IN_ENGLISH.search(text)
    return width(text) in _PAPER_WIDTH and not (is_other or is_prize)


def _is_cited(citation: Citation) -> bool:
    return bool(citation.year and _CITED.search(citation.text))


def _numbered(lines: Sequence[Line]) -> Iterator[Citation]:
    return (Citation.of([line]) for line in lines if NUMBERED.match(line.text))


def _paper_sections(body: Body) -> Iterator[list[Line]]:
    """A citation may hold a word such as "Address:", so a label with a value ends a section only in Chinese."""

    def is_start(label: Label, value: str, place: int) -> bool:
        is_section = label is Label.SECTION and has_cjk(body.lines[place].text[:8]) and not _CITED.search(value)
        return not value or label not in UNREAD_LABELS or (is_section and not NUMBERED.match(body.lines[place].text))

    starts = [entry for entry in body.entries if is_start(*entry)]
    for entry, following in zip_longest(starts, starts[1:]):
        if entry.label is Label.PAPERS:
            section = body.lines[entry.place + 1 : following.place if following else None]
            yield section[: next((n for n, line in enumerate(section) if _heads_grants(line)), None)]


def _announced(lines: Sequence[Line]) -> Iterator[Citation]:
    """Yield the titles that a page's news links to, as in "Our paper … has been accepted"."""
    for line in lines:
        if _NEWS_OF_A_PAPER.search(line.text) and line.element.tag == "li":
            for title in link_texts(line):
                if len(title.split()) >= _TITLE_WORDS and not (year_in(title) or line.is_link):
                    yield Citation([line], title, year_in(line.text))


def _heads_grants(line: Line) -> bool:
    """`国家自然科学基金面上项目` ends as a heading does, but names one grant."""
    text = line.text
    is_heading = width(text) <= _HEADING_WIDTH and _GRANTS_HEADING.match(text)
    return bool(is_heading) and (ends_in_colon(text) or not _NAMES_A_GRANT.search(unnumbered(text)))


def _grants(body: Body) -> list[Citation]:
    headings = {entry.place for entry in body.entries if not entry.value or entry.label not in UNREAD_LABELS}
    listed = [grant for section in _grant_sections(body.lines, headings) for grant in _in_section(*section)]
    anywhere = (Citation.of([line]) for line in body.lines if _stands_as_grant(line.text) and not line.is_link)
    return listed or list(filter(_is_grant, anywhere))


def _grant_sections(lines: Sequence[Line], headings: set[int]) -> Iterator[tuple[Line, Sequence[Line]]]:
    starts = [n for n, line in enumerate(lines) if _heads_grants(line) and not line.is_link]
    if not starts:
        return
    ends = sorted({*starts, *(n for n in headings if not _FUNDER.search(lines[n].text)), len(lines)})
    for start in starts:
        if not _OTHER_PROJECTS.search(lines[start].text) or "科研" in lines[start].text:
            yield lines[start], lines[start + 1 : next(end for end in ends if end > start)]


def _in_section(heading: Line, lines: Sequence[Line]) -> Iterator[Citation]:
    """In English a project need not be a funded one, so either the heading or the item must say so."""
    says_funded = has_cjk(heading.text) or "project" not in heading.text.lower() or "fund" in heading.text.lower()
    for each in citations_in(lines, alone=_FUNDER):
        is_titled = _TITLED.search(each.text) if has_cjk(each.text) else not _CITED.search(each.text)
        is_item = is_titled and (each.year or NUMBERED.match(each.text))
        if _is_grant(each) and (_FUNDER.search(each.text) or (says_funded and is_item)):
            yield each


def _is_grant(citation: Citation) -> bool:
    text = unnumbered(citation.text)
    is_prize = _PRIZE.search(text) and has_cjk(text)
    return width(text) in _GRANT_WIDTH and not (_NO_GRANT.search(text) or is_prize or ends_in_colon(text))


def _stands_as_grant(text: str) -> bool:
    """With no heading above it, a grant names its funder and a title, and is no sentence of a biography."""
    if not _OF_FUNDING.search(text):
        return False
    bare = unnumbered(text)
    has_title = re.search("[“《：:]", bare) or len(re.findall("[，,]", bare)) >= 2
    is_item = _OPENS_AS_GRANT.match(bare) or _ENDS_AS_GRANT.search(bare)
    return bool(has_title and is_item and _FUNDER.search(bare)) and "。" not in bare[:-1] and not _CITED.search(bare)
