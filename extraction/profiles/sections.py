"""Whom a part of a profile is about: the person's own career, or their students and their group."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from extraction.document.lines import Line
from extraction.fields.careers import YEAR
from extraction.text.normalising import width

CAREER_WORDS = re.compile(
    r"教育|[学學][习習历歷歴位]|求学|简历|簡歷|[经經履][历歷]|简介|학력|略歴"
    r"|(?i:educat|degree|qualific|background|biograph|\bbio\b|about|vita|\bcv\b|career|experience|forma[cçzt]|ausbildung)"
)
_OTHER_PEOPLE = re.compile(
    r"[学學]生|研究生|[博硕]士生|毕业生|成员|毕业去向|指导|培养"
    r"|(?i:student|alumni|advis(?:ee|ing)|supervision|members|people|theses|postdocs|collaborators|graduates)"
)
_OTHER_MATTER = re.compile(
    r"新闻|动态|奖|荣誉|招生|联系|论文|成果|项目|链接|(?i:prospective|news|award|hono|contact|publication|research|teaching|links)"
)
_INVITES = re.compile("招|(?i:prospective|for students)")
_NO_HEADING = re.compile(r"[:：] ?\S|导师|大学|学院|(?i:universi|professor)")
_HEADING_WIDTH = 36


class About(Enum):
    CAREER = auto()
    OTHER_PEOPLE = auto()
    OTHER_MATTER = auto()


def section_at(lines: Sequence[Line], place: int) -> About | None:
    """Return what the nearest heading above this line announces, or None if no heading says."""
    for line in reversed(lines[:place]):
        text = line.text
        if width(text) <= _HEADING_WIDTH and not (line.is_link or YEAR.search(text) or _NO_HEADING.search(text)):
            if CAREER_WORDS.search(text):
                return About.CAREER
            if _OTHER_PEOPLE.search(text) and not _INVITES.search(text):
                return About.OTHER_PEOPLE
            if _OTHER_MATTER.search(text):
                return About.OTHER_MATTER
    return None
