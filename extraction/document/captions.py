"""Short texts that introduce people rather than name them."""

import re

from extraction.document.elements import HEADING_TAGS, is_only_child
from extraction.document.lines import Line
from extraction.roles.phrases import role_in, says_only_staff
from extraction.text.normalising import CJK_CHARACTER, fold, starts_cjk
from extraction.text.wordlists import folded_pattern, words

_LONGEST = 80
_LONGEST_IN_IDEOGRAPHS = 36
_MOST_PLAIN_WORDS = 6
_LONGEST_PLAIN_IN_IDEOGRAPHS = 16
_CAPTION_TAGS = HEADING_TAGS | {"caption", "legend", "summary"}
_EMPHASIS_TAGS = frozenset(["b", "strong", "th", "dt"])
_REMARK = re.compile(r"[(（][^()（）]{0,40}[)）]|[:：]$|(?:查看)?(?:更多|(?i:more))\W{0,4}$")
_UNIT = re.compile(
    r"(?:系|研究所|[^厕场]所|研究室|教研室|实验室|實驗室|中心|研究院|教研部|教学部|团队|课题组|학과|교실|専攻|研究科)$"
    r"|^(?:Department|Division|Institute|Section) (?:of|for) "
)
_SENTENCE = re.compile(r"[。！？@]|\d{3}|[:：].")


def caption_text(text: str) -> str:
    """Return a caption without its padding and remarks: `教 授（按拼音排序）：` becomes `教授`."""
    text = _REMARK.sub("", text).strip(" >»›|-—·•▪■●◆★【】[]")
    return text.replace(" ", "") if starts_cjk(text) and not re.search("[A-Za-z]", text) else text


def is_unit(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_UNIT.search(caption_text(text)))


def is_subject(text: str) -> bool:
    """Return whether it is the Chinese name of a field of study, such as 世界史 or 药物化学."""
    text, endings = caption_text(text), tuple(words("titles", "subject-endings"))
    is_named = text.endswith(endings) and not text.endswith(tuple(words("titles", "not-subjects")))
    return is_named and len(text) <= _LONGEST_PLAIN_IN_IDEOGRAPHS and not names_people(text)


def is_other_topic(text: str) -> bool:
    """Return whether it announces news, talks, courses or papers, where people are only mentioned."""
    text = caption_text(text)
    brief = len(text) <= 10 if starts_cjk(text) else len(text.split()) <= 4
    return brief and bool(folded_pattern("page", "other-topics").search(fold(text)))


def has_heading_tag(line: Line) -> bool:
    parent = line.element.getparent()
    return line.element.tag in _CAPTION_TAGS or (
        parent is not None and parent.tag in _CAPTION_TAGS and is_only_child(line.element)
    )


def is_caption(line: Line) -> bool:
    """Return whether the line is set off like a heading, or says what headings say."""
    if len(line.text) > _LONGEST or len(text := caption_text(line.text)) < 2:
        return False
    in_ideographs = starts_cjk(text)
    if in_ideographs and len(text) > _LONGEST_IN_IDEOGRAPHS:
        return False
    if has_heading_tag(line):
        return True
    if _SENTENCE.search(text):
        return False
    return _is_emphasised(line) or (
        is_brief_caption(text) and (names_people(text) or is_unit(text) or is_other_topic(text))
    )


def is_brief_caption(text: str) -> bool:
    """Return whether the text is short enough for a heading with no markup, and is no sentence."""
    text = caption_text(text)
    is_brief = (
        len(CJK_CHARACTER.findall(text)) <= _LONGEST_PLAIN_IN_IDEOGRAPHS and len(text.split()) <= _MOST_PLAIN_WORDS
    )
    return is_brief and len(text) > 1 and not _SENTENCE.search(text)


def names_people(text: str) -> bool:
    return role_in(text) is not None or says_only_staff(text)


def _is_emphasised(line: Line) -> bool:
    element = line.pieces[0].element
    parent = element.getparent()
    return not _EMPHASIS_TAGS.isdisjoint((element.tag, line.element.tag, "" if parent is None else parent.tag))


def announces_people(text: str) -> bool:
    """Return whether a caption names a kind of people, or people at large: "Members", 名录."""
    return names_people(text) or (len(text) <= _LONGEST and bool(folded_pattern("page", "people").search(fold(text))))
