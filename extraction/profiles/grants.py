"""The funded projects that a profile lists. Each has a title: a funder's name alone is no project."""

import re
from collections.abc import Iterable, Iterator, Sequence

from extraction.document.labels import UNREAD_LABELS
from extraction.document.lines import Line
from extraction.fields.careers import year_in
from extraction.profiles.body import Body
from extraction.profiles.citations import NUMBERED, PRIZE, Citation, citations_in, is_full_citation, unnumbered
from extraction.profiles.line_shapes import ends_in_colon, is_heading_like, table_row
from extraction.text.normalising import HAN, has_cjk, width

_WIDTH = range(24, 500)
_HEADING_WIDTH = 100
_MOST_LINES = 7  # of one project: its title, funder, number, period, amount and role may each have one

_HEADING = re.compile(
    r"[^，。；,;]{0,24}(?:项目|课题|基金|計畫|項目|資助|资助)(?:情况|列表|一览|经历|信息|有|包括|如下)?(?:[（(][^()（）]{0,30}[)）])?\W{0,2}$"
    r"|(?i:\W{0,3}(?:[a-z&]+ ){0,3}(?:grants?|funding|projects|research support"
    r"|sponsored research)(?: [a-z&]+){0,3}\W{0,2}$)"
)
_NAMES_A_GRANT = re.compile(r"国家(?!级)|中央|[省市部委厅局](?![部级分])|大学|高校|[“《]|\d{3}(?!\d?年以来)|面上|青年")
_OTHER_PROJECTS = re.compile(r"教改|教学|课程|获奖|奖励|人才|(?i:student|course|software|teaching|source)")
_FUNDER = re.compile(
    r"基金|[科部委厅局省市国家]\w{0,10}(?:计划|专项|项目|课题)|(?:重[点大]|一般|青年|面上|横向|纵向|委托|合作|开放)(?:研究)?(?:项目|课题|专项)"
    r"|973|863|科研業務|業務費|业务费|科研費|國科會"
    r"|\b(?:NSFC?|NIH|DARPA|ERC|[EB]{1,2}P?SRC|[AS]HRC|MRC|UKRI|NSERC|SSHRC|CIHR|DFG|ANR|NWO|ARC|JSPS|NRF|RGC|ONR|AFOSR"
    r"|DOE|USDA|NASA|(?:[Cc]o-)?PI)\b|[$£€] ?\d"
    r"|(?i:\b(?:grant|funded|foundation|research council|principal investigator|horizon (?:2020|europe))\b)"
)
_NO_GRANT = re.compile(
    r"[\d多余十两二三四五六七八九]\s?[余多]?[项个](?![目人体性案])|等\w{0,6}(?:项目|课题)|等[。；]?$|专利(?:号|[，,：:（(]|$)|获得者|入选|评审|评议|专家[。；]?$"
    r"|发表|毕业|现任|志愿者|欢迎|精品课|奖学金|\[[JCM]\]|第\d{1,2}期|\d[(（]\d{1,2}[)）]|ISBN|出版社"
    r"|(?i:\b(?:reviewer|panel(?:ist)?|patent|has (?:been|received))\b)"
)
_OF_FUNDING = re.compile("项目|课题|基金|计划|专项|[Gg](?i:rant)|[Pp][Ii]|Award|funded")
_OPENS_AS_GRANT = re.compile(r"主持|参与|参加|负责|承担|国家|教育部|科技部|(?:19|20)\d\d|(?i:(?:co-)?pi\b|principal)")
_ENDS_AS_GRANT = re.compile(r"(?:在研|结题|结项|验收|鉴定|主持|负责人|参与|参加)\W{0,2}$")
_EVERY_LINE = re.compile("")
# In a biography: 主持国家社科基金项目“…”, or: the NSF CAREER Award on "…".
_IN_PROSE = re.compile(
    r"(?:主持|承担|国家|教育部)[^，,。；;、“”《》]{0,26}(?:项目|课题|基金)(?:[（(][^()（）]{1,24}[)）])?"
    r"[：:]? ?[“《][^“”《》]{6,60}[”》]"
    r"|\b(?:NSF|NIH|ERC|DARPA|[A-Z]{2,3}SRC)(?: [\w-]+){0,4} (?:[Aa]ward|[Gg]rant)"
    r"(?: on| for| titled|,)? [\"“][^\"“”]{20,160}[\"”]"
)

_FIELD_BREAK = re.compile(rf"[,;:|()\[\]，；：。（）【】“”\"、]|\s[-–—]\s|\.\s|\s(?=[{HAN}])|(?<=[{HAN}])\s|——")
_CHINESE_DETAIL = re.compile(
    r"(?:基金|国家|中央|[省市部委厅局校院]|大学|重[点大]|青年|面上|一般|委托|横向|纵向|合作|人才|计划|专项|博士后|\d{3}).*"
    r"(?:项目|课题|基金会?|计划|专项|资助|资金|[务经]费|工程|立项|項目|計畫)\W*$"
    r"|(?:大学|学院|研究[院所]|公司|集团|中心|实验室|委员会?|基金[会委]?|政府|[部厅局]|负责人|主持人|参[与加]人|成员|骨干|[验结]收|结[题项]|学者|人才|时间|编号|批准号|来源|类别|名称|支持|委托|团队|年月|金额|经费|万元?|\d项)\W*$"
)
_ENGLISH_DETAIL = re.compile(
    r"(?i)\b(?:foundation|council|grants?|awards?|fund(?:ing|ed|s)?|agency|endowment|ministry|department|office|trust"
    r"|universit\w+|institutes?|investigators?|fellowship|commission|program(?:me)?|scheme|co-pi|million|present|amount|date|duration)\b"
)
_QUOTED = re.compile(rf'(?:《.{{4,}}|[“"](?:[^“”"]{{12,}}|[{HAN}]{{6,}}))(?<!计划|人才|学者|工程|专项|项目)[》”"]')
_NUMBERS = re.compile(r"[\dA-Za-z&./—–~ -]*\d[\dA-Za-z./—–~ -]*[年月日]?度?|至今")
_WORD = re.compile(r"[^\W\d]{3,}")
_LABEL = re.compile(
    r"(?:项目|课题)?\w{0,4}(?:名称|题目|来源|类[别型]|时间|年月|经费|编号|批准号|负责人|角色) ?[:：]"
    r"|[A-Z][\w ()]{1,28}: "
)
_OPENS_WITH_ROLE = re.compile(r"^\W?(?:主持|参[与加])")
_DATE = re.compile(r"\W?(?:19|20)\d\d")
_TITLE_CHARACTERS = 5
_TITLE_WORDS = 3
_LONG_TITLE_WORDS = 9  # so many are a title, even with a word such as "program"


def grants_in(body: Body, in_papers: set[int]) -> list[Citation]:
    """Return the grants under a heading, or else those that stand anywhere. `in_papers` are line numbers."""
    lines = body.lines
    headings = {entry.place for entry in body.entries if not entry.value or entry.label not in UNREAD_LABELS}
    listed = (grant for section in _sections(lines, headings) for grant in _in_section(*section))
    if grants := [grant for grant in listed if grant.lines[0].number not in in_papers]:
        return grants
    rest = [line for line in lines if _OF_FUNDING.search(line.text) and not (line.is_link or line.number in in_papers)]
    if grants := list(filter(_is_grant, (Citation.of([line]) for line in rest if _stands_as_grant(line.text)))):
        return grants
    told = (Citation([], said, year_in(said)) for line in rest for said in _IN_PROSE.findall(line.text))
    return [grant for grant in told if _is_grant(grant) and _QUOTED.search(grant.text)]


def heads_grants(line: Line) -> bool:
    """Return whether it is a heading over grants. `国家自然科学基金面上项目` ends as one does, but names one grant."""
    text = line.text
    is_heading = width(text) <= _HEADING_WIDTH and _HEADING.match(text)
    return bool(is_heading) and (ends_in_colon(text) or not _NAMES_A_GRANT.search(unnumbered(text)))


def _sections(lines: Sequence[Line], headings: set[int]) -> Iterator[tuple[Line, Sequence[Line]]]:
    starts = [n for n, line in enumerate(lines) if heads_grants(line) and not line.is_link]
    if not starts:
        return
    ends = sorted({*starts, *(n for n in headings if not _FUNDER.search(lines[n].text)), len(lines)})
    for start in starts:
        if not _OTHER_PROJECTS.search(lines[start].text) or "科研" in lines[start].text:
            section = lines[start + 1 : next(end for end in ends if end > start)]
            end = next((n for n, line in enumerate(section) if is_heading_like(line, lines[start])), None)
            yield lines[start], section[:end]


def _in_section(heading: Line, lines: Sequence[Line]) -> Iterator[Citation]:
    """Yield the section's grants. In English a project need not be funded, so the heading or the item must say so."""
    says_funded = has_cjk(heading.text) or "project" not in heading.text.lower() or "fund" in heading.text.lower()
    items = (each for each in citations_in(lines, alone=_EVERY_LINE) if not ends_in_colon(each.text))
    items = (each for each in items if width(each.text) < _WIDTH.stop)
    for each in _with_details(items):
        is_item = each.year or NUMBERED.match(each.text) or _LABEL.match(each.text) or each.lines[0].element.tag == "li"
        is_item = is_item or ("研究" in each.text and "。" not in each.text[:-1] and not each.lines[0].is_link)
        if _is_grant(each) and (_FUNDER.search(each.text) or (says_funded and is_item)):
            yield each


def _with_details(items: Iterable[Citation]) -> Iterator[Citation]:
    """Yield each title with the lines that give only its funder, dates or amount. These stand before it or after."""
    held, has_title = None, False
    for item in items:
        is_titled = _has_title(item.text)
        if held and not (has_title and is_titled) and _goes_on(held, item, has_title):
            text = f"{held.text} {item.text}"
            held, has_title = (
                Citation([*held.lines, *item.lines], text, year_in(text) or held.year),
                has_title or is_titled,
            )
        else:
            yield from [held] if held and has_title else ()
            held, has_title = item, is_titled
    yield from [held] if held and has_title else ()


def _goes_on(held: Citation, item: Citation, has_title: bool) -> bool:
    """Return whether the item is a part of the held project. It is not if it repeats what that one has."""
    is_row = table_row(item.lines[0]) is not None or table_row(held.lines[0]) is not None
    if is_row or NUMBERED.match(item.text) or len(held.lines) >= _MOST_LINES:
        return False
    if label := _LABEL.match(item.text):
        return label[0] not in held.text
    has_two_funders = any(each.search(held.text) and each.search(item.text) for each in (_FUNDER, _OPENS_WITH_ROLE))
    has_two_dates = _DATE.match(held.text) and _DATE.match(item.text)
    is_detail = _FUNDER.search(item.text) or year_in(item.text) or _ENDS_AS_GRANT.search(item.text)
    return not (has_two_funders or has_two_dates) and bool(is_detail or not has_title)


def _has_title(text: str) -> bool:
    """Return whether a part of the text is more than a funder, a programme, a date, an amount or a role."""
    return bool(_QUOTED.search(text)) or any(map(_is_title, _FIELD_BREAK.split(unnumbered(text))))


def _is_title(field: str) -> bool:
    if has_cjk(field):
        words = _NUMBERS.sub("", field)
        return len(words) >= _TITLE_CHARACTERS and not _CHINESE_DETAIL.search(words)
    count = len(_WORD.findall(field))
    return count >= _TITLE_WORDS and (count >= _LONG_TITLE_WORDS or not _ENGLISH_DETAIL.search(field))


def _is_grant(citation: Citation) -> bool:
    text = unnumbered(citation.text)
    is_other = _NO_GRANT.search(text) or (PRIZE.search(text) and has_cjk(text)) or ends_in_colon(text)
    is_paper = is_full_citation(text) and not _FUNDER.search(text)
    return width(text) in _WIDTH and not (is_other or is_paper)


def _stands_as_grant(text: str) -> bool:
    """Return whether a line with no heading above it names a funder and a title, and is no part of a biography."""
    if width(text) not in _WIDTH:
        return False
    bare = unnumbered(text)
    has_parts = re.search("[“《：:]", bare) or len(re.findall("[，,]", bare)) >= 2
    is_item = _OPENS_AS_GRANT.match(bare) or _ENDS_AS_GRANT.search(bare)
    is_told = "。" in bare[:-1] or re.search(r"\b(?:I|[Ww]e|[Oo]ur|was|is)\b", bare)
    return bool(has_parts and is_item and _FUNDER.search(bare) and _has_title(bare)) and not (
        is_told or is_full_citation(bare)
    )
