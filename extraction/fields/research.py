"""Research topics: under a label, or stated in a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from extraction.document.elements import HEADING_TAGS, style_of
from extraction.document.labels import NUMBERING, Label, LabelledValue, label_of, labelled_values
from extraction.document.lines import Line, Piece
from extraction.fields.emails import without_emails
from extraction.fields.recruiting import recruiting_in
from extraction.fields.research_statements import first_clause, first_sentence, masked, statements_in
from extraction.text.normalising import HAN, has_cjk, width
from extraction.text.privacy import redact
from extraction.text.quoted import QuotedValue

MOST_TOPICS = 15
_FEW_TOPICS = 2
_MOST_JOINED = 3
_TERM_WIDTH = 7  # a Chinese term that stands alone has four characters, or nearly always
_MOST_KEYWORD_LISTS = 3  # more are those of papers
_MOST_ITEMS = 7
_MOST_LINES = 30  # under one label, explanations included
_TOPIC_WIDTH = 160
_SENTENCE_WIDTH = 400  # where a page describes its research and lists nothing, the first sentence stands for it
_LONGEST_QUOTE = 300
_LABEL_REACH = 150  # characters

_OPENERS = re.compile(
    rf"(?:{NUMBERING})?(?:(?:研究)?方向[一二三四五\d][：:、 ]|(?:主要|具体)?(?:包括|涉及|涵盖)[：:]?|以及|及(?!时)"
    r"|(?:主要|重点|尤其|特别)(?:研究|关注|聚焦于?|从事)|例?如[：:]?(?!何)"
    r"|(?:[Pp]rimary|[Ss]econdary): |specializing in |such as "
    r"|(?:with an? (?:\w+ )?(?:focus|emphasis)|focusing|concentrating) on "
    r"|(?:(?:mainly|primarily|broadly|generally|but|also|includes|and"
    r"|including|especially|particularly|in|on|at|within)(?: |$)){0,3}"
    r"(?:the (?:\w+ )?(?:intersection|interface|areas?|fields?) (?:of|between) )?)?"
)
_CLOSERS = re.compile(
    r"(?:(?<=..)等(?:.{0,12}(?:方面|领域|方向|研究|工作|问题|技术|学科|课题|内容|应用|理论|方法|主题|议题|专业).{0,4}|.{0,2}|_+|[的，,].*)|(?:相关)?(?:方面|领域|方向)(?:的(?:教学|科研|研究|基础|应用|理论).{0,8}|.{0,3}研究.{0,2})?"
    r"|的?(?:教学[与和及、]?)(?:科学)?(?:科研|研究)(?:工作)?|的?(?:研究|科研)工作|的研究|,? etc)$"
)
_WORDS_WITH_DENG = re.compile("[平高中初同均对相]等|等[奖离级价效式温值变静几熵距周参速]")
_SEPARATORS = re.compile(rf"[;；、，,。|•·]| / | (?={NUMBERING})(?=[(（①-⑳]|\d[.、)）])")
# What is done to a subject. One that follows another shares its subject: 复杂系统建模、分析与仿真.
_ACTION = (
    "(?:建模|分析|仿真|设计|优化|控制|制备|合成|表征|检测|监测|诊断|评[价估]|预测"
    "|开发|应用|融合|拼接|识别|跟踪|保护|利用|修复|管理|规划|调度|加工|改性|测试|验证|理论|方法)"
)
# Commas within one topic: "the relation between thought, language and reason", "编码理论，及其应用".
_ONE_TERM = re.compile(
    r"(?<!area )(?<!areas )(?<!field )(?<!fields )(?<!topics )\b(?:of|between) (?:[a-z]+, ){1,3}[a-z]+,? (?:and"
    r"|&) [a-z]+(?= ?[,;.]|$)|[，,]以?及其"
    r"|\bbetween [\w -]{2,30}, (?:[\w -]{2,30},? )?and\b|, (?:and )?(?=its |their |from the )"
    rf"|(?<={_ACTION})、(?={_ACTION}(?:[与和及、；;，,。]|技术|$))"
)
_EXAMPLES = re.compile(r"[(（](?:例?如|e\.g\.)[^()（）]{24,}[)）]")  # so many that they bury the topic
_ITEM_ENDS = re.compile("[;；，,。|•]")
_KEYWORDS = re.compile(
    r"(?i)(?:(?:\w+ )?key ?words|\w{0,4}关键[词字]|キーワード|palavras-chave|mots[ -]clés)(?: ?[:：] ?|$)(.*)"
)
_SEMICOLONS = re.compile(r"[;|•]")
_SPACES = re.compile(f"(?<=[{HAN}]{{2}}) (?=[{HAN}]{{2}})")
_NUMBERED = re.compile(NUMBERING).match
_PART_NUMBER = re.compile("[一二三四五六七八九十][、 .]").match
_LINK = re.compile(r"(?:https?://|www\.)[!-~]{1,300}")
_IS_PROSE = re.compile(r"\d|博士|教授|大学|毕业|本人|我|从事").search
_IS_SENTENCE = re.compile(r"(?:I|We|My|Our|His|Her|He|She|Dr\.|Prof\w{0,5}\.?) ").match
_NO_TOPIC = re.compile(
    r"(?i)^(?:人气|点击|访问|浏览|阅读|点赞|views?|visits?|hits)\w{0,3}\W{0,2}\d|复制|^(?:打印|关闭|返回|分享|收藏|展开|收起).{0,3}$|[?？]"
    r"|(?<!since )(?<!after )(?<!before )(?<!post-)(?:19|20)\d\d(?![s年]代?.{2})"
    r"|^(?:暂无.*|无|待.{0,3}|略|更多\W*|.{0,2}查看.*|详[细情].{0,2}"
    r"|n/?a|none|tb[ad]|(?:read |show |see )?more\W*)$|[:：]$|^[\W\d]*$|欢迎|^更多|详见|请见|请访问|版权所有|©"
    r"|发表|^(?:本人|我们|其目[标的]|旨在)|的$|奖(?:获得者|得主|项)?$|[一二三特]等奖|(?:入选|荣获|获得者|招收|招聘)"
    r"|(?:基金|面上|重点|青年)项目$"
    r"|\b(?:award|prize|medal)s?(?: winner)?$|\b(?:recipient|winner) of"
    r"|\bpositions? (?:are )?available|^(?:click|see|please) "
    r"|\b(?:the|an?|of|in|on|to|for|with|and|by)(?-i:(?<![A-Z]))$|^(?:reflected|my) "
)


Topics = QuotedValue[tuple[str, ...]]
_NONE: Topics = QuotedValue((), "")


def topics_in(lines: Sequence[Line]) -> Topics:
    entries = labelled_values(lines)
    found = labelled_topics(lines, entries, Label.RESEARCH)
    if not found.value:  # a bare "Research" may be a link or a tab, so it counts only with its value beside it
        found = labelled_topics(lines, [entry for entry in entries if entry.value], Label.RESEARCH_BROAD)
    found = found if found.value else keywords_in(lines)
    return found if found.value else stated_topics([line.text for line in lines])


def labelled_topics(lines: Sequence[Line], entries: Sequence[LabelledValue], label: Label) -> Topics:
    """Return the topics at the first such label that has any. If it has few, add a later label's."""
    labelled = {entry.place: entry for entry in entries}
    first_few = [entry for entry in entries if entry.label is label][:MOST_TOPICS]
    found = (topics for entry in first_few if (topics := _at_label(lines, entry, labelled)).value)
    first = next(found, _NONE)
    second = next(found, None) if 0 < len(first.value) <= _FEW_TOPICS else None
    if second is None or sum(map(width, second.value)) > _TOPIC_WIDTH:
        return first
    return QuotedValue(
        tuple(dict.fromkeys(first.value + second.value)), " … ".join(dict.fromkeys([first.quote, second.quote]))
    )


def keywords_in(lines: Sequence[Line]) -> Topics:
    """Return the topics under every label such as "Keywords:" or "Technical keywords:"."""
    found = ((n, _KEYWORDS.match(line.text)) for n, line in enumerate(lines) if not line.is_link)
    labels = {n: LabelledValue(Label.RESEARCH, label[1], n) for n, label in found if label}
    if not 0 < len(labels) <= _MOST_KEYWORD_LISTS:
        return _NONE
    labelled = {entry.place: entry for entry in labelled_values(lines)} | labels
    lists = [_at_label(lines, entry, labelled) for entry in labels.values()]
    topics = tuple(dict.fromkeys(topic for each in lists for topic in each.value))[:MOST_TOPICS]
    return QuotedValue(topics, " ".join(each.quote for each in lists)[:_LONGEST_QUOTE])


def _at_label(lines: Sequence[Line], entry: LabelledValue, labelled: dict[int, LabelledValue]) -> Topics:
    goes_on = not entry.value or _NUMBERED(entry.value) or entry.value.endswith((":", "：", "；", ";", "、"))
    below = list(_section(lines, entry.place, labelled)) if goes_on else _repeats(entry, labelled)
    below = below or _further_items(lines, entry.place, labelled)
    value = _parted(entry.value, lines[entry.place])
    below = [text for text in below if not _is_only_recruiting(text)]
    topics = _topics_under([value, *below] if value else below)
    return QuotedValue(topics, _quote(" ".join([lines[entry.place].text, *below]), topics)) if topics else _NONE


def _is_only_recruiting(text: str) -> bool:
    """Return whether the line is about taking students from its first clause on, and states no topic."""
    opening = first_clause(text)
    is_recruiting = recruiting_in([opening]) or (recruiting_in([text]) and not split_topics(opening))
    return bool(is_recruiting) and not any(statements_in([text]))


def stated_topics(texts: list[str]) -> Topics:
    """Return the topics of the sentence that states them most plainly, or of the numbered lines below it."""
    for n, start, statement in islice(statements_in(texts), _MOST_LINES):
        listed = [] if statement else list(takewhile(_NUMBERED, texts[n + 1 : n + 1 + MOST_TOPICS]))
        if topics := split_topics(statement) or _listed(listed):
            return QuotedValue(topics, _quote(" ".join([texts[n][start:], *listed]), topics))
    return _NONE


def _topics_under(texts: Sequence[str]) -> tuple[str, ...]:
    """Return the topics in what stands under a research label: a list, or prose."""
    if not texts:
        return ()
    numbered = [text for text in texts if _NUMBERED(text)]
    leads_in = _NUMBERED(texts[0]) or texts[0].endswith((":", "：", "。", ".")) or width(texts[0]) > _TOPIC_WIDTH / 2
    if len(numbered) > 1 and leads_in:
        return _listed(numbered)
    if stated := stated_topics([texts[0], *numbered]).value:
        return _tidied([*_opening_list(texts[0]), *stated])
    if _IS_SENTENCE(texts[0]):
        return stated_topics(list(texts)).value or _as_one_topic(texts[0])
    short = [text for text in texts if width(text) <= _TOPIC_WIDTH]
    is_list = len(short) > 1 and any(_listed([text]) for text in short if text != texts[0])
    return _listed(short) if is_list else split_topics(first_sentence(texts[0])) or _as_one_topic(texts[0])


def _as_one_topic(text: str) -> tuple[str, ...]:
    sentence = first_sentence(_without_emails_or_urls(text))
    return (
        (sentence,) if _TOPIC_WIDTH / 4 < width(sentence) <= _SENTENCE_WIDTH and not _NO_TOPIC.search(sentence) else ()
    )


def split_topics(text: str, is_item: bool = False) -> tuple[str, ...]:
    """Return the topics of a text such as `机器学习、数据挖掘等`. `is_item` says that it is one line of a list."""
    text = _without_emails_or_urls(text)
    if has_cjk(text) and "、" in text and (is_item or len(_split(text, _ITEM_ENDS)) > 1):
        return _tidied([part for item in _split(text, _ITEM_ENDS) for part in _item_parts(item)])
    parts = _split(text, _SEMICOLONS if ";" in text and not has_cjk(text) else _SEPARATORS)
    return _tidied(parts if len(parts) > 1 else _split(text, _SPACES))


def _item_parts(item: str) -> list[str]:
    """Return the topics in one item of a list. It stays whole if a part can't stand alone: 图像、视频分析."""
    parts = _split(item, _SEPARATORS)
    shares_subject = "的" in parts[0] and not any("的" in part for part in parts[1:]) if parts else False
    is_one = len(parts) <= _MOST_JOINED and (shares_subject or any(width(_tidy(part)) < _TERM_WIDTH for part in parts))
    return [item] if is_one else parts


def is_topic(text: str) -> bool:
    """Return whether it can be a topic. A Latin label such as "Education" or "Software" is also a field of research."""
    is_label = label_of(text) is not None and (not text.isascii() or "research" in text.lower())
    return len(text) > 1 and width(text) <= _TOPIC_WIDTH and not _NO_TOPIC.search(text) and not is_label


def _opening_list(text: str) -> tuple[str, ...]:
    """Return the topics that a text lists before it goes on as a sentence."""
    opening = first_clause(text)
    is_list = "、" in opening and not _IS_PROSE(opening) and not any(statements_in([opening]))
    return split_topics(opening) if is_list else ()


def _listed(items: Sequence[str]) -> tuple[str, ...]:
    """Return one topic for each item, without the explanation that may follow it."""
    parts: list[str] = []
    for item in items:
        item = _without_emails_or_urls(_without_opener(item))
        head = re.split("[：:]|——| [–—-] ", item, maxsplit=1)[0]
        text = first_sentence(head if width(item) > _TOPIC_WIDTH else item)
        is_several = (has_cjk(text) or ";" in text) and not re.search("[：:]", text)
        parts += split_topics(text, is_item=True) if is_several else [text]
    return _tidied(parts)


def _repeats(entry: LabelledValue, labelled: dict[int, LabelledValue]) -> list[str]:
    """Return the values of the same label on the next lines: `研究方向一：…`, `研究方向二：…`."""
    following = (labelled.get(place) for place in range(entry.place + 1, entry.place + MOST_TOPICS))
    return [each.value for each in takewhile(lambda e: e and e.label is entry.label, following) if each and each.value]


def _further_items(lines: Sequence[Line], place: int, labelled: dict[int, LabelledValue]) -> list[str]:
    """Return the bare items that follow a field in a list of fields, up to the next one."""
    end = next((n for n in range(place + 1, place + _MOST_ITEMS) if n in labelled), place)
    items = lines[place + 1 : end]
    is_list = all(line.element.tag == "li" and line.path == lines[place].path and not line.is_link for line in items)
    are_bare = all(
        has_cjk(line.text) and not re.search(r"[\d:：，。]", line.text) and not _IS_PROSE(line.text) for line in items
    )
    return [line.text for line in items] if is_list and are_bare else []


def _section(lines: Sequence[Line], place: int, labelled: dict[int, LabelledValue]) -> Iterator[str]:
    """Yield the lines under a label, up to the next label, the next heading, or another part of the page."""
    label, below = lines[place], lines[place + 1 : place + 1 + _MOST_LINES]
    for n, line in enumerate(below, place + 1):
        is_item = line.element.tag == "li" != label.element.tag and not re.search("[:：]", line.text)
        is_label = n in labelled and line.text.find(labelled[n].value) <= _LABEL_REACH  # and none in mid-paragraph
        if (is_label and not is_item) or _is_next_heading(line, label, below[0]):
            return
        if line is not below[0] and not _belong_together(line, below[0], lines[n - 1]):
            return
        yield _parted(line.text, line)


def _is_next_heading(line: Line, label: Line, first: Line) -> bool:
    if line.element.tag in HEADING_TAGS and label.element.tag in HEADING_TAGS:
        return line.element.tag <= label.element.tag
    if _numbering(label) not in ("", _numbering(first)) and _numbering(line) == _numbering(label):
        return True
    in_one_row = label.element.getparent() is first.element.getparent()
    if label.element.tag in ("td", "th", "dt") and line.path == label.path and in_one_row:
        return line.element not in (first.element, label.element)
    styled_alike = {piece.path for piece in line.pieces} == {label.pieces[0].path}
    return styled_alike and label.pieces[0].path != first.pieces[0].path and not _NUMBERED(line.text)


def _numbering(line: Line) -> str:
    """Return the style of the line's number or bullet."""
    number = _NUMBERED(line.text)
    return re.sub(r"\d+", "0", number[0]).strip() if number else ""


def _belong_together(line: Line, first: Line, above: Line) -> bool:
    if _PART_NUMBER(line.text) and not _PART_NUMBER(first.text):
        return False
    if line.path in (first.path, above.path):
        return not line.text.endswith((":", "：")) or bool(_NUMBERED(line.text))
    return bool(_NUMBERED(line.text)) or above.text.endswith((":", "："))


def _parted(text: str, line: Line) -> str:
    """Return the text with semicolons between topics that are each a link or a tag, with only space between them."""
    marked = (piece for piece in line.pieces if piece.anchor is not None or _is_tag(piece))
    tags = {piece.element if piece.anchor is None else piece.anchor: piece.text.strip() for piece in marked}
    is_parted = len(tags) > 1 and text in (" ".join(tags.values()), "".join(tags.values()))
    return "; ".join(tags.values()) if is_parted else text


def _is_tag(piece: Piece) -> bool:
    """Return whether the text has an element of its own, styled as its neighbour's. Word's spans have no such class."""
    element, style = piece.element, style_of(piece.element)
    is_styled = re.search(r"\..*[a-z]{3}", style) and not re.search("(?i)mso|spell|gram|run|font", style)
    return bool(is_styled) and style in (style_of(element.getnext()), style_of(element.getprevious()))


def _split(text: str, separators: re.Pattern[str]) -> list[str]:
    parts, done = [], 0
    for found in separators.finditer(_ONE_TERM.sub(lambda term: "_" * len(term[0]), masked(text))):
        parts.append(text[done : found.start()])
        done = found.end()
    return [part for part in [*parts, text[done:]] if part.strip()]


def _tidied(parts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(is_topic, map(_tidy, parts))))[:MOST_TOPICS]


def _tidy(part: str) -> str:
    part = _EXAMPLES.sub("", part)
    part = _without_opener(part.strip(" .;；。,，、…】"))
    closer = _CLOSERS.search(_WORDS_WITH_DENG.sub("__", masked(part)))
    return (part[: closer.start()] if closer else part).strip()


def _without_emails_or_urls(text: str) -> str:
    return _LINK.sub("", without_emails(text))


def _without_opener(text: str) -> str:
    return _OPENERS.sub("", text, count=1)


def _quote(text: str, topics: Sequence[str]) -> str:
    end = text.find(topics[-1])
    return redact(text[: end + len(topics[-1])] if end >= 0 else text)[:_LONGEST_QUOTE]
