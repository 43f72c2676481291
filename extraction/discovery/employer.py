"""Whose site it is, by where its people say that they work. Many sites name their university only in a logo."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from extraction.discovery.affiliation import affiliation_in
from extraction.fields.careers import SIDE_POST, present_clauses
from extraction.roles.titles import find_rank
from extraction.text.clauses import sentences

_FEWEST_BIOGRAPHIES = 2
_LEAST_SHARE = 0.05  # of the biographies, since most leave their own university unsaid
_HOLDS_POST = re.compile(r"[现現]任|任职|就职")
# Chinese has no space before the name, so it begins after the last verb, preposition or date that precedes it.
_BEFORE_EMPLOYER = re.compile(r"^(?:(?!大[学學]|[学學]院).)*(?:[任就入][职職]|[任于於为為在是起入]|至今|目前|\d[年月])")


def common_university(biographies: Collection[str]) -> str | None:
    """Return the university at which most of those who name one hold a post today.

    >>> common_university(["曾任样本大学讲师，现任示例大学物理系教授。", "林知远，示例大学副教授。"])
    '示例大学'
    """
    counts = Counter(name for biography in biographies if (name := next(_employers(biography), None)))
    enough = max(_FEWEST_BIOGRAPHIES, _LEAST_SHARE * len(biographies))
    return next((name for name, count in counts.items() if count >= enough and 2 * count > counts.total()), None)


def _employers(biography: str) -> Iterator[str]:
    for clause in (clause.text for sentence in sentences(biography) for clause in present_clauses(sentence)):
        is_post = (find_rank(clause) or _HOLDS_POST.search(clause)) and not SIDE_POST.search(clause)
        if is_post and (university := affiliation_in(_BEFORE_EMPLOYER.sub("", clause).split(" in ")).university):
            yield university
