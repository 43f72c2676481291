"""Telling someone's own post from the words beside it about their supervisor, their employer or their research."""

import re
from functools import cache

from extraction.roles.titles import supervision
from extraction.text.name_shapes import is_common_word
from extraction.text.normalising import HAN
from extraction.text.wordlists import any_of, words

_REACH = 200  # characters; a line of a thousand names is searched once for each
_PROFESSOR = r"(?:Herrn |Frau )?Prof(?:essor\w*|s?\.?)(?: Dr\.?)? (?!Emerit)"
_CHINESE_PROFESSOR = rf"[{HAN}]{{2,3}}(?<![聘任席座级副理问职誉]) ?(?:副?教授|副?研究员|院士|老师)"
_THEIR_GROUP = re.compile(
    rf"{_PROFESSOR}(?:[A-Z][\w.-]+ )?[A-Z][\w-]+['’]s \w+"
    rf"|(?<=, ){_PROFESSOR}(?P<surname>[A-Z][\w-]+) (?:Lab|Laboratory|Group|Team|Office)\b"
    rf"|{_CHINESE_PROFESSOR}(?:课题组|团队|实验室)"
)
_RESEARCH = re.compile(r"(?<=[，,；; ])(?:主要)?研究(?:方向|领域|兴趣)[:：为是][^；;。]*")


def own_post(text: str) -> str:
    """Return the text without other people's ranks, and without a list of research topics.

    >>> own_post("博士生（导师：林知远教授）"), own_post("Assistant to Professor Lee")
    ('博士生', 'Assistant')
    """
    own = text.replace(supervisor_in(text), "")
    own = _THEIR_GROUP.sub(lambda found: found[0] if is_common_word(found["surname"] or "") else "", own)
    own = _RESEARCH.sub("", _served().sub("", own))
    return text if own == text else re.sub(r"[(（] ?[)）]", "", own).rstrip(" ,，")


def supervisor_in(text: str) -> str:
    """Return the words that name the person's own supervisor, or "". 导师：博导 names nobody."""
    found = _supervisor().search(text[:_REACH])
    return found[0] if found and not supervision(found["whom"]) else ""


@cache
def _supervisor() -> re.Pattern[str]:
    label = any_of(words("titles", "supervised-by"))
    whom = rf" ?[:：] ?[^;；()（）。]{{2,}}|[为是 ]?{_CHINESE_PROFESSOR}| {_PROFESSOR}[A-ZÀ-Þ][^;()]*"
    return re.compile(rf"(?:^|(?<=[,，;；(（。])|(?<=[{HAN}] )) ?(?i:{label})(?P<whom>{whom})")


@cache
def _served() -> re.Pattern[str]:
    """Return the pattern of the professors whom someone works for: "von Professor Meier"."""
    return re.compile(rf"(?<= )(?:{any_of(words('titles', 'prepositions'))}) {_PROFESSOR}[A-ZÀ-Þ][^;]*")
