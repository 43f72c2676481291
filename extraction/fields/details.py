"""What a line with no label is, on a card or at the head of a profile: a post, or topics."""

import re

from extraction.document.captions import is_unit
from extraction.roles.phrases import title_says
from extraction.roles.titles import is_rank
from extraction.text.honorifics import is_honorific

LONGEST_DETAIL = 200
_NO_WORDS = re.compile(r"@|(?<![A-Za-z])\d(?![A-Z]\b)|^[^,，、]*[:：]|https?|www\.")
_NONE = re.compile(
    r"(?i)\W*(?:暂?无|暫?無|未定|未知|待定|其[他它]|なし|없음|none|null|nil|n/?a|tb[ad]|unknown|other)?\W*"
)
_SEVERAL = re.compile(r"[^;,；，、]{2}[;,；，、] ?[^;,；，、]{2}")
_NO_TOPICS = re.compile(
    r"(?i)universi|college|institut|department|school|faculty|cent(?:er|re)|\blab|hall|building|room|campus|street"
    r"|大学|学院|博士|硕士|人才|学者|会员|委员|[男女]，|党员|楼|奖|\b[a-z]+(?:ed|is|was) (?:a|an|the|in|on|at)\b"
)


def is_only_words(text: str) -> bool:
    """Return whether it has no label, number, email or URL."""
    return not _NO_WORDS.search(text)


def is_empty(value: str) -> bool:
    """Return whether a field's value only says that there is none."""
    return bool(_NONE.fullmatch(value))


def is_post(text: str) -> bool:
    return len(text) <= LONGEST_DETAIL and (is_rank(text) or bool(title_says(text)))


def may_be_topics(text: str) -> bool:
    return not (_NO_TOPICS.search(text) or is_post(text))


def are_topics(text: str) -> bool:
    """Return whether it enumerates subjects, and not degrees, honours or places."""
    is_other = not may_be_topics(text) or is_unit(text) or is_honorific(text.split(",")[0])
    return bool(_SEVERAL.search(text)) and len(text) <= LONGEST_DETAIL and not is_other
