"""The lines in which a person tells of their research. Degrees, employers and awards are none."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from extraction.people.person import Person
from extraction.text.clauses import CLAUSE_BREAK, sentences
from extraction.text.normalising import HAN

_MOST_STRETCHES = 20  # of one biography
_OF_RESEARCH = re.compile(
    r"研究(?![生员所院室]|中心)|从事|致力|方向|领域|兴趣|关注|专注|聚焦|提出|探讨|考察|主持"
    r"|[Rr]esearch(?! [A-Z]|er)|[Ii]nterest|\bfocus|speciali[sz]|expert|\bwork(?:s|ing)? (?:on|in)\b|\bstud(?:y|ies)\b"
    r"|investiga|\bdevelop|\bexplor|[Pp]esquisa|recherche|ricerca|[Ff]orsch"
)
_OF_A_CAREER = re.compile(
    r"学位|毕业|学士|硕士|博士|访问学者|访学|留学|任职|任教|就职|入职|[现曾兼担历]任|大学|学院|研究[所院]|学会|协会|委员|理事|编委|主编|审稿"
    r"|教授|讲师|主任|会员|奖|称号|入选|人才|主讲|讲授|课程|期刊|杂志|刊物|发表|出版社|公司"
    r"|\b(?:Ph\.? ?D|B\.?[AS]\b|M\.?[AS]\b|[Dd]egree|[Uu]niversi|College|Institute|Department|School of"
    r"|[Pp]rofessor|[Pp]ostdoc"
    r"|[Aa]ward|[Pp]rize|[Ff]ellow|[Ee]ditor|[Cc]ommittee|Journal|[Tt]eaches|joined|received)"
)
# In English one clause often has both: "She is a professor at … whose research is on …".
_TURNS_TO_RESEARCH = re.compile(
    r"(?:从事|研究方向|研究领域|研究兴趣|\b(?:[Hh]is|[Hh]er|[Mm]y|whose) research|\b(?:works|working) on\b).*"
)
_FUNDER = re.compile(r"(?:国家|教育部|[省市]|大学|高校|青年)[^，,。“《（(：:]{0,18}?(?:基金|项目|课题|计划|专项)")
_PUBLISHER = re.compile(rf"[{HAN}]{{2,14}}(?:学报|出版社)")


class PassageKind(IntEnum):
    """From the most telling to the least."""

    DIRECTION = 0
    BIOGRAPHY = 1
    GRANT = 2
    PAPER = 3


class Statement(NamedTuple):
    kind: PassageKind
    text: str

    @property
    def searched(self) -> str:
        """The text without funders and publishers, whose names have words such as 教育, 青年 and 管理."""
        if self.kind is PassageKind.DIRECTION or self.text.isascii():
            return self.text
        return (_PUBLISHER if self.kind is PassageKind.PAPER else _FUNDER).sub(" ", self.text)


def statements_of(person: Person) -> list[Statement]:
    return [
        *(Statement(PassageKind.DIRECTION, text) for text in person.research),
        *(Statement(PassageKind.BIOGRAPHY, text) for text in person.programmes),  # a whole school may share one
        *(Statement(PassageKind.BIOGRAPHY, text) for text in said_of_research(person.biography)[:_MOST_STRETCHES]),
        *(Statement(PassageKind.GRANT, text) for text in person.grants),
        *(Statement(PassageKind.PAPER, text) for text in person.papers),
    ]


def said_of_research(biography: str) -> list[str]:
    """Return the stretches of a biography that are about research.

    >>> said_of_research("毕业于示例大学管理学院，现任系主任，长期从事乡村治理研究，曾获青年科技奖。")
    ['长期从事乡村治理研究']
    """
    telling = (sentence for sentence in sentences(biography) if _OF_RESEARCH.search(sentence))
    return [stretch for sentence in telling for stretch in _stretches(sentence) if _OF_RESEARCH.search(stretch)]


def _stretches(sentence: str) -> Iterator[str]:
    """Yield each unbroken run of clauses that tell of no career."""
    start = done = 0
    for end, following in (
        *(found.span() for found in CLAUSE_BREAK.finditer(sentence)),
        (len(sentence), len(sentence)),
    ):
        if _OF_A_CAREER.search(sentence, done, end):
            yield sentence[start:done].strip(" ，；;,")
            turn = _TURNS_TO_RESEARCH.search(sentence, done, end)
            start = turn.start() if turn and not _OF_A_CAREER.search(turn[0]) else following
        done = following
    yield sentence[start:].strip(" 。")
