"""People whom a page only mentions, under a heading such as "Seminars" or "Publications"."""

from itertools import groupby

from extraction.document.captions import is_other_topic, names_people
from extraction.document.outline import Outline
from extraction.fields.emails import emails_in
from extraction.lists.families import FEWEST
from extraction.lists.headings import Heading, Headings
from extraction.lists.mentions import Mention
from extraction.lists.sifting import Rejected, Sifted
from extraction.messages import message

_REACH = 8  # lines between such a heading and the first name that it explains away


def outside_other_topics(
    mentions: list[Mention], headings: Headings, outline: Outline, about_people: bool
) -> Sifted[Mention]:
    sifted: Sifted[Mention] = Sifted([], [])
    for topic, under in groupby(mentions, lambda mention: _topic_of(mention, headings)):
        section = list(under)
        far = topic and section[0].line.number - topic.start > _REACH
        is_own_list = far and (len(section) >= FEWEST or section[0].anchor is not None)
        if not topic or is_own_list or _is_directory(section, outline, about_people):
            sifted.kept.extend(section)
        else:
            sifted.rejected.extend(
                Rejected(each.name, message("rejected.topic", heading=topic.text)) for each in section
            )
    return sifted


def _topic_of(mention: Mention, headings: Headings) -> Heading | None:
    above = reversed(headings.above(mention.line.number))
    telling = next((each for each in above if is_other_topic(each.text) or names_people(each.text)), None)
    return telling if telling and is_other_topic(telling.text) else None


def _is_directory(section: list[Mention], outline: Outline, about_people: bool) -> bool:
    """A box of news may stand just before the list, but its speakers are no links and show no emails."""
    first, last = section[0].line.number, section[-1].line.number
    in_a_row = 2 * len(section) > last - first and not section[0].pieces
    if 2 * sum(each.anchor is not None for each in section) > len(section) >= FEWEST and (in_a_row or about_people):
        return True
    return len(section) > 1 and 2 * len(emails_in(outline.lines[first : last + _REACH // 2])) > len(section)
