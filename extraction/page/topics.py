"""Research topics: under a label, or stated in a sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from extraction.page.emails import without_addresses
from extraction.page.labels import NUMBERING, Entry, Label, entries_in, label_of
from extraction.page.outline import Line
from extraction.page.phrases import CJK, HAN, any_of, width
from extraction.page.privacy import redact
from extraction.wordlists import words

MOST_TOPICS = 15
_MOST_LINES = 30  # under one label, explanations included
_LONGEST_TOPIC = 160  # in Latin letters; a Chinese character counts as three
_LONGEST_QUOTE = 300
_LONGEST_STATEMENT = 600

_FIELD = "(?:研究|科研|学术|學術)(?:方向|领域|領域|兴趣|興趣|专长|專長|重点|内容|工作|范围)"
_VERB = "(?:包括|包含|涵盖|涉及|覆盖|集中[在于]|聚焦[在于]?|侧重[在于]?|围绕|专注于|在于|[为為是有：:])"
# The surest first.
_CHINESE_CUES = [
    re.compile(
        rf"{_FIELD}(?:[与和及](?:研究)?(?:方向|领域|兴趣))?(?:目前|主要|则){{0,2}}{_VERB}(?:以下[^：:]{{0,8}})?[：:]?"
    ),
    re.compile(
        r"(?:主要|目前|长期|一直|重点|近年来|现)(?:研究(?!方向|领域|兴趣|成果|内容|工作|项目|课题|经历|生|员)|关注)[：:]?|主攻"
    ),
    re.compile(r"(?:从事|從事|致力于|致力於|专注于|聚焦于)(?=[^。]{2,160}?(?:研究|科研|研发))"),
]
_SENTENCE_END = re.compile(r"[。！!]|(?<![A-Z])(?<!e\.g)(?<!i\.e)(?<!\d)\.(?= [A-Z]| ?$| ?[\u3400-\u9fff]{2})")
_NEXT_CLAUSE = re.compile(
    r"[，,；;] ?(?:并|已|曾|现|先后|近年|近[几三五十\d]|目前|迄今|至今|共|累计|主持|承担|参与|发表|出版|获|取得|担任|兼任|入选"
    r"|主讲|讲授|提出|在(?!线)|其中|"
    r"相关|研究成果|成果|具有|欢迎|是|为|以第|作为|致力|旨在|尤其|特别是|重点|主要|\d{4}年)(?!代|象|取|性|融合|式)"
    r"|,? (?:with (?:an? |particular |special )|where |which |and (?:he|she|I|has|is) )"
)
_OPENERS = re.compile(
    rf"(?:{NUMBERING})?(?:(?:研究)?方向[一二三四五\d][：:、 ]|(?:主要|具体)?(?:包括|涉及)[：:]?|以及|及(?!时)|例?如[：:]?(?!何)"
    r"|(?:(?:mainly|primarily|broadly|generally|and|including|especially|particularly|in|on|at|within) ){1,3}"
    r"(?:the (?:\w+ )?(?:intersection|interface|areas?|fields?) (?:of|between) )?)?"
)
_CLOSERS = re.compile(
    r"(?:等.{0,14}|(?:相关)?(?:方面|领域|方向)(?:的.{0,10}|.{0,3}研究.{0,2})?|的?(?:教学[与和及、]?)(?:科学)?(?:科研|研究)(?:工作)?"
    r"|的?(?:研究|科研)工作|的研究|,? etc)$"
)
_WORDS_WITH_DENG = re.compile("[平高中初同均对相]等|等[离级价效式温值变]")
_CLAUSE_OF_WORK = re.compile(r"(?:研究|科研|研发)(?:[与和及](?:教学|开发|应用))?(?:工作)?(?=[，,；;]|$)")
_BRACKETS = re.compile(r"[(（《“][^()（）《》“”]{0,120}[)）》”]")
_SEPARATORS = re.compile(rf"[;；、，,。|•·]| / | (?={NUMBERING})(?=[(（①-⑳]|\d[.、)）])")
_STRONG_SEPARATORS = re.compile(r"[;；。|•]")
_SPACES = re.compile(f"(?<=[{HAN}]{{2}}) (?=[{HAN}]{{2}})")
_NUMBERED = re.compile(NUMBERING).match
_CJK = re.compile(f"[{CJK}]")
_LINK = re.compile(r"(?:https?://|www\.)[!-~]{1,300}")
_NO_TOPIC = re.compile(
    r"(?i)(?:19|20)\d\d|^(?:暂无.*|无|待.{0,3}|略|更多|.{0,2}查看.*|详[细情].{0,2}"
    r"|n/?a|none|tb[ad]|(?:read |show |see )?more)$"
    r"|[:：]$|^[\W\d]*$|欢迎|版权|©|发表|^(?:本人|我们?)"
)
_IS_PROSE = re.compile(r"\d|博士|教授|大学|毕业|本人|我|从事").search
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "dt", "th"])


class Topics(NamedTuple):
    topics: tuple[str, ...] = ()
    quote: str = ""


def topics_in(lines: Sequence[Line]) -> Topics:
    found = labelled_topics(lines, entries_in(lines), Label.RESEARCH)
    return found if found.topics else stated_topics([line.text for line in lines])


def labelled_topics(lines: Sequence[Line], entries: Sequence[Entry], label: Label) -> Topics:
    """The topics at the first such label that has any."""
    labelled = {entry.place for entry in entries}
    for entry in entries:
        if entry.label is label:
            goes_on = not entry.value or _NUMBERED(entry.value) or entry.value.endswith((":", "：", "；", ";", "、"))
            below = list(_section(lines, entry.place, labelled)) if goes_on else []
            if topics := topics_of([entry.value, *below] if entry.value else below):
                return Topics(topics, _quote(" ".join([lines[entry.place].text, *below]), topics))
    return Topics()


def stated_topics(texts: Sequence[str]) -> Topics:
    """The topics of the sentence that most plainly states them."""
    for cue in (_CHINESE_CUES[0], _cues(), *_CHINESE_CUES[1:]):
        for n, text in enumerate(texts):
            for found in cue.finditer(text):
                statement = _statement(text[found.end() : found.end() + _LONGEST_STATEMENT], cue is _CHINESE_CUES[-1])
                listed = [] if statement else [each for each in texts[n + 1 : n + 9] if _NUMBERED(each)]
                if topics := split_topics(statement) or _listed(listed):
                    return Topics(topics, _quote(" ".join([text[max(0, found.start() - 12) :], *listed]), topics))
    return Topics()


def topics_of(texts: Sequence[str]) -> tuple[str, ...]:
    """The topics in what stands under a research label: a list, or prose."""
    if not texts:
        return ()
    if not _NUMBERED(texts[0]) and (stated := stated_topics([texts[0], *filter(_NUMBERED, texts[1:])]).topics):
        return _tidied([*_opening_list(texts[0]), *stated])
    numbered = [text for text in texts if _NUMBERED(text)]
    if len(numbered) > 1:
        return _listed(numbered)
    short = [text for text in texts if width(text) <= _LONGEST_TOPIC]
    return _listed(short) if len(short) > 1 else split_topics(_first_sentence(texts[0]))


def split_topics(text: str) -> tuple[str, ...]:
    """`机器学习、数据挖掘等` as its topics. Brackets keep their contents together."""
    text = _LINK.sub("", without_addresses(text))
    separators = _SEPARATORS if _CJK.search(text) or ";" not in text else _STRONG_SEPARATORS
    parts = _split(text, separators)
    return _tidied(parts if len(parts) > 1 else _split(text, _SPACES))


def _opening_list(text: str) -> tuple[str, ...]:
    """The topics with which a text begins, before it goes on as a sentence."""
    opening = _statement(text, ends_with_work=False)
    return (
        split_topics(opening)
        if "、" in opening and not _IS_PROSE(opening) and not stated_topics([opening]).topics
        else ()
    )


def _listed(items: Sequence[str]) -> tuple[str, ...]:
    """One topic to an item, without the explanation that may follow it."""
    parts: list[str] = []
    for item in items:
        item = _LINK.sub("", without_addresses(item[_end_of(_OPENERS, item) :]))
        head = re.split("[：:]|——| [–—-] ", item, maxsplit=1)[0]
        text = _first_sentence(head if width(item) > _LONGEST_TOPIC else item)
        parts += split_topics(text) if _CJK.search(text) and not re.search("[：:]", text) else [text]
    return _tidied(parts)


def _section(lines: Sequence[Line], place: int, labelled: set[int]) -> Iterator[str]:
    """The lines under a label, up to the next label, the next heading, or another part of the page."""
    label, below = lines[place], lines[place + 1 : place + 1 + _MOST_LINES]
    for n, line in enumerate(below, place + 1):
        heading = line.element.tag in _HEADINGS and line.path == label.path != below[0].path
        next_cell = label.element.tag in ("td", "th", "dt") and line.path == label.path and n > place + 1
        if n in labelled or heading or (next_cell and line.element is not below[0].element):
            return
        if n > place + 1 and not _belong_together(line, below[0], lines[n - 1]):
            return
        if line.element.tag in _HEADINGS and line.element.tag <= label.element.tag < "i":
            return
        yield line.text


def _belong_together(line: Line, first: Line, above: Line) -> bool:
    if re.match("[一二三四五六七八九十][、 .]", line.text) and not re.match("[一二三四五六七八九十]", first.text):
        return False
    if line.path in (first.path, above.path):
        return not line.text.endswith((":", "：")) or bool(_NUMBERED(line.text))
    return bool(_NUMBERED(line.text)) or above.text.endswith((":", "："))


def _statement(text: str, ends_with_work: bool) -> str:
    """What follows a cue, up to where the sentence turns to something else."""
    text = _first_sentence(text.lstrip(" :："))
    if turn := _NEXT_CLAUSE.search(text):
        text = text[: turn.start()]
    if ends_with_work:
        work = _CLAUSE_OF_WORK.search(text)
        return text[: work.end()] if work else text if "研究" in text else ""
    return text


def _first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(_masked(text))
    return text[: end.start()] if end else text


def _split(text: str, separators: re.Pattern[str]) -> list[str]:
    parts, done = [], 0
    for found in separators.finditer(_masked(text)):
        parts.append(text[done : found.start()])
        done = found.end()
    return [part for part in [*parts, text[done:]] if part.strip()]


def _masked(text: str) -> str:
    return _BRACKETS.sub(lambda found: "_" * len(found[0]), text)


def _tidied(parts: Sequence[str]) -> tuple[str, ...]:
    topics = (_tidy(part) for part in parts)
    return tuple(dict.fromkeys(topic for topic in topics if is_topic(topic)))[:MOST_TOPICS]


def _tidy(part: str) -> str:
    part = part.strip(" .;；。,，、…】]")
    part = part[_end_of(_OPENERS, part) :]
    closer = _CLOSERS.search(_WORDS_WITH_DENG.sub("__", _masked(part)))
    return (part[: closer.start()] if closer else part).strip()


def is_topic(text: str) -> bool:
    return len(text) > 1 and width(text) <= _LONGEST_TOPIC and not _NO_TOPIC.search(text) and not _is_heading(text)


def _is_heading(text: str) -> bool:
    """A Latin label such as "Education" or "Software" is also a field of research."""
    return label_of(text) is not None and (not text.isascii() or "research" in text.lower())


def _end_of(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _quote(text: str, topics: Sequence[str]) -> str:
    end = text.find(topics[-1])
    return redact(text[: end + len(topics[-1])] if end >= 0 else text)[:_LONGEST_QUOTE]


@cache
def _cues() -> re.Pattern[str]:
    return re.compile(any_of(words("research-cues")), re.IGNORECASE)
