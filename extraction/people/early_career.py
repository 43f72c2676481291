"""Whether a mentor is early in their career."""

import re
from datetime import date

from extraction.people.person import Person

EARLY_YEARS = 10  # since the doctorate
_EARLY_RANK = re.compile(
    r"青年(?:特聘|副)?(?:研究员|教授)|准聘|预聘|預聘|助理教授|助理研究[员員]|特[聘任]副?研究员|新体制|百人计划研究员|조교수|助教(?!授)"
    r"|(?i:\b(?:assistant|asst\.?|assist\.) (?:\w+ )?prof|\bjunior ?prof|\bjun\.-prof|\btenure[- ]track"
    r"|ayudante doctor)"
)
_LATE_RANK = re.compile(
    r"院士|讲席|講座教授|讲座教授|资深|荣休|(?i:emerit|distinguished|\bchair(?:ed)? prof|\bfull prof|\bregents?\b)"
)
_FULL_RANK = re.compile(r"(?:长聘|特聘|正)?教授|研究员|(?i:professor(?: (?:of|in) .*)?)")


def is_early_career(person: Person, today: date | None = None) -> bool | None:
    """Return True or False, or None if the pages don't say. The year of the doctorate counts before the rank."""
    if person.phd_year:
        return (today or date.today()).year - person.phd_year <= EARLY_YEARS
    title = person.title_raw or ""
    if _EARLY_RANK.search(title):
        return True
    return False if _LATE_RANK.search(title) or _FULL_RANK.fullmatch(title) else None
