"""The signs of someone's role that a list gives. The classifier has a weight for each sign's name.

A name reads `where:what`, such as `title:staff3` or `heading:unknown`. It holds no text of the page.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.records import Role
from extraction.roles.phrases import (
    SURE,
    USUAL,
    Said,
    heading_role,
    heading_says,
    is_some_people,
    main_post,
    says_only_staff,
    title_says,
)
from extraction.roles.table import ANYONE, UNIT
from extraction.roles.titles import employer_in

UNKNOWN_TITLE = "title:unknown"
UNKNOWN_HEADING = "heading:unknown"

_STUDENTS_DOMAIN = re.compile(r"@(?:students?|stud|stu|studenti|alumni|alunos?)\.")
_DOCTOR = re.compile(r"(?i)\bdra?\b|\bph\.?d\b")
_OF_FACULTY = re.compile(r":(?:faculty|rank(?!s))")
_OF_OTHERS = re.compile(r"heading:(?:emeritus|adjunct|postdoc|staff|student)")
# Lists of the faculty include these people, so such a list says nothing against their own titles.
_OUTWEIGH_FACULTY = ("title:emeritus3", "title:adjunct3", "title:postdoc3", "mark:emeritus3", "mark:adjunct3")
_MOST = 0.8  # of a section's titles; with fewer of one role, the section is mixed
_FEWEST_TITLES = 2
_FEWEST_EMPLOYERS, _EMPLOYED_SHARE = 3, 0.25


class Sign(NamedTuple):
    name: str
    quote: str = ""  # none for what says nothing of this one person


class Card(NamedTuple):
    """What a list shows of one person."""

    posts: Sequence[str] = ()
    unknown_title: str = ""  # stands where the others have their titles, and isn't in the table
    honorific: str = ""
    marks: Sequence[str] = ()  # what the page's legend says of the signs beside the name, and their office or group
    supervises: str = ""  # the words that call them a supervisor
    supervisor: str = ""  # the words that name their own supervisor
    folders: Sequence[str] = ()  # those of their profile's URL that not everyone's has
    email: str = ""


class Section(NamedTuple):
    """Where on its page a card stands. Headings are given outermost first."""

    page_names: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    unsure: frozenset[str] = frozenset()  # headings that may be a link or a label after all
    partial: frozenset[str] = frozenset()  # headings over only some of the page's people
    topics: frozenset[str] = frozenset()  # names and headings that announce news, prizes or a committee
    ambiguous: frozenset[str] = frozenset()  # headings such as "Management", for an office or a subject
    is_unit: bool = False  # a heading names an institute, a group or a subject
    parts_by_role: bool = False  # some heading on the page sets those who teach apart
    links_to_faculty: bool = False  # no heading does, but a link leads to them
    has_many_employers: bool = False  # its people's posts are at different organisations
    peers: str = ""  # what the titles under the same heading say, from `usual_role`


def signs_of(card: Card, section: Section) -> list[Sign]:
    own = list(_of_card(card, section))
    is_titled = any(sign.name.startswith("title:") and sign.name[-1] in "23" for sign in own)
    where = "among" if any(sign.name.startswith("title:") for sign in own) else "peers"
    peers = [Sign(f"{where}:{section.peers}")] if section.peers and not is_titled else []
    signs = [*own, *_without_repeats(list(_of_headings(section))), *_of_links(card), *peers]
    if any(sign.name in _OUTWEIGH_FACULTY for sign in own):
        signs = [sign for sign in signs if sign in own or not _OF_FACULTY.search(sign.name)]
    return list({sign.name: sign for sign in reversed(signs)}.values())[::-1]


def speaks_of_faculty(name: str) -> bool:
    """Return whether the sign is a list's word for its faculty, among whom the retired often stay."""
    return bool(_OF_FACULTY.search(name)) and name.startswith(("heading:", "page:", "outer:", "peers:", "folder:"))


def usual_role(cards: Sequence[Card]) -> str:
    """Return the role that most of these people's titles give, "mixed", or "" where too few have a title."""
    posts = (main_post(said for post in (*card.posts, card.honorific) for said in title_says(post)) for card in cards)
    roles = Counter(post.role for post in posts if post and post.strength >= USUAL)
    # A visitor or a retired professor among professors doesn't make a list of everyone.
    roles[Role.FACULTY.value] += roles.pop(Role.EMERITUS.value, 0) + roles.pop(Role.ADJUNCT.value, 0)
    if roles.total() < max(_FEWEST_TITLES, (1 - _MOST) * len(cards)):
        return ""
    role, count = roles.most_common(1)[0]
    if role != Role.FACULTY and 2 * roles.total() < len(cards):
        return ""  # where a few are marked as postdocs, the unmarked are not
    return role if count >= _MOST * roles.total() else "mixed"


def have_many_employers(cards: Sequence[Card]) -> bool:
    """Return whether these people work for different organisations, as the members of an advisory board do."""
    employers = {employer_in(post) for card in cards for post in card.posts[:1]} - {""}
    return len(employers) >= max(_FEWEST_EMPLOYERS, _EMPLOYED_SHARE * len(cards))


def signs_of_title(texts: Sequence[str], where: str) -> Iterator[Sign]:
    """Yield a sign for the main post in these texts, and one for each further role."""
    said = {each: text for text in reversed(texts) for each in title_says(text)}
    if main := main_post(each for text in texts for each in title_says(text)):
        yield Sign(_name(where, main), said[main])
        others = (
            each
            for each in said
            if each.role not in (main.role, Role.POSTDOC) and each.strength >= (USUAL if each.is_rank else SURE)
        )
        yield from (Sign(_name("also", each), said[each]) for each in others if where == "title")


def stated_role(sign: Sign) -> Role:
    """Return the role that a title's sign names."""
    return Role(sign.name.partition(":")[2][:-1])


def _without_repeats(signs: Sequence[Sign]) -> list[Sign]:
    """Return the signs with "Faculty" counted once. Above a section for another role, it doesn't count."""
    others = [sign for sign in signs if not _OF_FACULTY.search(sign.name)]
    if any(_OF_OTHERS.match(sign.name) for sign in others):
        return [sign for sign in others if sign.name != "heading:unit"]
    return [*others, *sorted((sign for sign in signs if sign not in others), key=_nearness)[:1]]


def _nearness(sign: Sign) -> tuple[int, bool]:
    return -int(sign.name[-1]), not sign.name.startswith("heading:")


def _name(where: str, said: Said) -> str:
    return f"{where}:{said.role}{said.strength}"


def _of_card(card: Card, section: Section) -> Iterator[Sign]:
    titles = list(signs_of_title([*card.posts, card.honorific], "title"))
    yield from titles
    if not titles and card.unknown_title:
        yield Sign(UNKNOWN_TITLE, card.unknown_title)
    has_rank = any(sign.name == "title:faculty3" for sign in titles)
    if section.has_many_employers or not has_rank:  # a professor's card often names their own university
        yield from (Sign("card:employer", post) for post in (*card.posts[:1], card.unknown_title) if employer_in(post))
    yield from [Sign("card:doctor")] if not has_rank and _DOCTOR.search(card.honorific) else ()
    yield from (
        Sign(_name("mark", said), mark)
        for mark in card.marks
        if (said := main_post(title_says(mark)) or heading_says(mark))
    )
    yield from [Sign("card:supervises", card.supervises)] if card.supervises else ()
    yield from [Sign("card:supervised", card.supervisor)] if card.supervisor else ()


def _of_headings(section: Section) -> Iterator[Sign]:
    """Yield a sign for the nearest heading that names a role, and lesser ones for those further out."""
    where = "heading"
    for text in reversed(section.headings):
        said = _says(text, section)
        if text in section.ambiguous:
            yield Sign(UNKNOWN_HEADING, text)
        elif said is None or said == Said(ANYONE, 1):
            yield from _of_other_heading(text, said, section) if where == "heading" else ()
        elif said.role == UNIT:
            yield Sign("heading:unit")
        elif heading_role(text) is None and not says_only_staff(text) and said.role != ANYONE:
            yield Sign("heading:office", text)
        elif text in section.unsure:
            yield _of_heading("unsure", said, text)
        elif text in section.partial:
            yield _of_heading(where, said, text)
            where = "outer"
        else:
            yield _of_heading("page", said, text)
    for text in section.page_names:
        if said := _says(text, section):
            yield Sign("heading:unit") if said.role == UNIT else _of_heading("page", said, text)
        elif text in section.topics:
            yield Sign("page:topic", text)


def _says(heading: str, section: Section) -> Said | None:
    """Return what the heading says. "Staff" means the non-teaching staff if the teachers are listed elsewhere."""
    is_apart = section.parts_by_role if heading in section.partial else section.links_to_faculty
    return Said(Role.STAFF.value, USUAL) if is_apart and says_only_staff(heading) else heading_says(heading)


def _of_heading(where: str, said: Said, text: str) -> Sign:
    """Return the heading's sign. A rank has its own sign, since it can stand under "Retired" and "Serving" can't."""
    if said.role == ANYONE:
        return Sign(f"{where}:{'ranks' if said.is_rank else ANYONE}")
    if said.role != Role.FACULTY:
        return Sign(_name(where, said), text)
    # That a whole page is called "Faculty" says little of any one person on it.
    return (
        Sign(f"{where}:rank{said.strength}", text)
        if said.is_rank
        else Sign(_name(where, said), text * (where != "page"))
    )


def _of_other_heading(text: str, said: Said | None, section: Section) -> Iterator[Sign]:
    is_partial = text in section.partial
    if text in section.topics:
        yield Sign("heading:topic" if is_partial else "page:topic", text)
    elif said and not (is_partial and section.parts_by_role and is_some_people(text) and not section.is_unit):
        yield Sign(f"{'heading' if is_partial else 'page'}:{ANYONE}")
    elif is_partial and len(text) > 1 and _is_of_unknown_kind(text, section):
        yield Sign(UNKNOWN_HEADING, text)


def _is_of_unknown_kind(heading: str, section: Section) -> bool:
    """Return whether the page parts people by role, and this section names no role or unit that we know."""
    others = (each for each in section.headings if each in section.partial and each != heading)
    is_known = section.is_unit or any(map(heading_says, others))
    return section.parts_by_role and not is_known


def _of_links(card: Card) -> Iterator[Sign]:
    for folder in card.folders:
        if (said := heading_says(folder.replace("-and-", " and "))) and said.role not in (ANYONE, UNIT):
            yield Sign(f"folder:{said.role}", f"/{folder}/")
    if _STUDENTS_DOMAIN.search(card.email):
        yield Sign("email:student", card.email)
