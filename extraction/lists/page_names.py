"""What a page as a whole is called."""

from itertools import islice

from extraction.document.breadcrumbs import breadcrumbs, last_crumb
from extraction.document.captions import announces_people, is_other_topic, names_people
from extraction.document.outline import Outline
from extraction.records import Role
from extraction.roles.phrases import heading_role, heading_says

_TEACHERS = (Role.FACULTY, Role.EMERITUS, Role.ADJUNCT)


def page_headings(outline: Outline, label: str) -> tuple[str, ...]:
    """Return what its title says of people, the `label` of the link that led here, and its breadcrumbs.

    Where the last crumb names an institute or an order, the nearest one before it may say whom the page lists.
    """
    crumbs = list(islice(filter(None, map(last_crumb, outline.lines)), 1))
    if crumbs and not any(map(names_people, [label, *crumbs])):
        crumbs[:0] = [step for step in breadcrumbs(outline) if heading_role(step) in _TEACHERS][-1:]
    titles = (part for place, part in enumerate(outline.title_parts) if _is_about_page(part, place))
    return tuple(filter(None, [*islice(titles, 1), label, *crumbs]))


def _is_about_page(part: str, place: int) -> bool:
    """Return whether this part of the title names people. A later one such as "Hotel Management" names the site."""
    said = heading_says(part)
    is_site = place > 0 and part.isascii() and said and said.role == Role.STAFF and "staff" not in part.lower()
    return names_people(part) and not is_site


def is_about_people(outline: Outline, label: str = "") -> bool:
    """Return whether any of its names speaks of people. Whole breadcrumbs count, for an institute's page."""
    announcements = (line.text for line in outline.lines if line.element.tag == "h1" or last_crumb(line))
    return any(map(announces_people, [*outline.title_parts, label, *announcements]))


def other_topic(outline: Outline, label: str = "") -> str | None:
    """Return the name of a page that is about news, courses, prizes or a committee."""
    tops = [line.text for line in outline.content if line.element.tag == "h1"]
    names = [*page_headings(outline, label), *outline.title_parts, *(tops if len(tops) == 1 else [])]
    return next(filter(is_other_topic, names), None)
