"""Finding a department's other lists, from its home page or from one of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from extraction.discovery.link_kinds import LinkKind, link_kind, names_everyone
from extraction.discovery.links import Link, Links, first_text, is_flat
from extraction.discovery.scope import (
    department_root,
    is_about_people,
    is_narrowed_to,
    is_no_list,
    is_shared_host,
    language_of,
    names_unit,
    same_site,
)
from extraction.document.elements import Element
from extraction.document.outline import Outline
from extraction.document.url_keys import Place, page_of, place_of
from extraction.document.urls import web_url, without_fragment
from extraction.fields.text import has_cjk, plain

_FEW_PEOPLE = 5  # a home page shows a dean and some names in the news
_FEWEST_INITIALS = 4  # fewer single letters are text sizes or icons
_LONGEST_MENU = 30  # links; in a larger group, a label that we don't know is likelier a person or a headline
_SUBJECT_LENGTH = range(4, 13)  # characters of a field such as 有机化学; names are shorter, and headlines longer
_SUB_SITE_SHARE = 0.5  # of a page's links that stay in one folder, where that folder is a site of its own
_TITLE_PARTS = re.compile(r"[|｜_:：>»·–—-]")
_ARTICLE = re.compile(r"/(?:19|20)\d\d[/-]?[01]\d|/\d+/\d+\.\w+$|(?:news|article|content)_?id=", re.IGNORECASE)
_PEOPLE_KINDS = (LinkKind.SECTION, LinkKind.LIST)


class ListLink(NamedTuple):
    """`label` is the link's text, where that may say something of the people behind it."""

    url: str
    label: str


def find_lists(outline: Outline, start: str, people: int, profile_links: Collection[str]) -> list[ListLink]:
    """Return the links to further lists. `people` were found on this page, and `profile_links` are theirs."""
    links = Links(outline, set(profile_links))
    here, this_page = place_of(outline.url), page_of(outline.url)
    language = _commonest_language(links, here)
    wanted = [
        link
        for link in _candidates(outline, links, people)
        if page_of(link.url) != this_page
        and not is_no_list(link.url)
        and language_of(link.place) in (language, language_of(here))
    ]
    found: dict[tuple[Place, str], ListLink] = {}
    # One page often has two links, such as 师资队伍 and its first tab, and the narrower label is the true one.
    for link in sorted(
        _in_department(wanted, outline, start, links, people), key=lambda link: link.kind is LinkKind.SECTION
    ):
        says_nothing = link.kind in (LinkKind.INITIAL, LinkKind.ALL, LinkKind.MORE)
        found.setdefault(page_of(link.url), ListLink(link.url, "" if says_nothing else link.text))
    frames = [url for url in _frames(outline) if people < _FEW_PEOPLE or place_of(url).host == here.host]
    return [
        *found.values(),
        *(ListLink(url, _titled_list(outline.title)) for url in frames if page_of(url) not in found),
    ]


def _candidates(outline: Outline, links: Links, people: int) -> Iterator[Link]:
    here = place_of(outline.url)
    # From the list itself, the way up to "People" leads only to the lists beside it, which its own menu shows.
    plain_labels = (LinkKind.LIST,) if people and _is_whole_list(outline.title) else _PEOPLE_KINDS
    named = [link for link in links.all if link.kind in plain_labels and not links.is_under_other_matter(link)]
    if people >= _FEW_PEOPLE:  # further down, "Members" are those of one professor's laboratory
        named = [link for link in named if link.kind is LinkKind.LIST or len(link.place.folders) <= len(here.folders)]
    yield from named
    if not named and not people:
        yield from (link for link in links.all if link.kind is LinkKind.MIXED and _is_body(link))
    yield from _under_people_headings(outline, links, people)
    if people or _titled_list(outline.title):
        yield from _initials(links, here)
        yield from _sibling_lists(links, here)


def _titled_list(title: str) -> str:
    """The part of a page's title that says whom it lists, if any does."""
    return next((part.strip() for part in _TITLE_PARTS.split(title) if link_kind(part) in _PEOPLE_KINDS), "")


def _is_whole_list(title: str) -> bool:
    return link_kind(listed := _titled_list(title)) is LinkKind.SECTION or names_everyone(listed)


def _under_people_headings(outline: Outline, links: Links, people: int) -> Iterator[Link]:
    """The entries of a sub-menu, a side bar or a box that opens with a label such as 师资队伍."""
    for box, entries in _people_boxes(outline, links).items():
        is_menu = len(entries) <= _LONGEST_MENU and not links.has_profiles(box)
        yield from (link for link in entries if _is_part(link, is_menu))
        more = [link for link in entries if link.kind in (LinkKind.MORE, LinkKind.ALL)]
        if len(more) == 1 and people < _FEW_PEOPLE and not _ARTICLE.search(more[0].url):
            yield more[0]


def _people_boxes(outline: Outline, links: Links) -> dict[Element, list[Link]]:
    boxes = {}
    for piece in (piece for line in outline.lines for piece in line.pieces):
        text = plain(piece.text)
        group = links.group_of(piece.element) if link_kind(text) in _PEOPLE_KINDS else None
        if group is None or first_text(group[0]) != text:
            continue
        box, entries = group
        # Under a plain heading with people beneath it, a laboratory's link is part of someone's record.
        if not (links.has_profiles(box) if piece.anchor is None else is_flat(box)):
            boxes[box] = entries
    return boxes


def _sibling_lists(links: Links, here: Place) -> Iterator[Link]:
    """The links beside the one to this page, where that one is a tab; and the parts of this page's own address."""
    groups = (links.group_of(link.element) for link in links.all if link.place == here and _has_sibling_lists(link))
    for beside in dict(filter(None, groups)).values():
        if len(beside) <= _LONGEST_MENU:
            yield from (link for link in beside if _is_part(link, is_menu=False))
    if here.folders and is_about_people(here.folders[-1]):
        yield from (link for link in links.all if here.holds(link.place) and _is_part(link, is_menu=False))


def _has_sibling_lists(link: Link) -> bool:
    """Beside "Faculty" stands the rest of the site's top menu, "Research Groups" included."""
    return link.kind is LinkKind.UNIT or (link.kind is LinkKind.LIST and has_cjk(link.text))


def _initials(links: Links, here: Place) -> Iterator[Link]:
    """Each letter of an index; or only "All", where the index has it."""
    groups = (links.group_of(link.element) for link in links.all if link.kind is LinkKind.INITIAL)
    for beside in dict(filter(None, groups)).values():
        letters = [link for link in beside if link.kind is LinkKind.INITIAL and link.place != here]
        if len(letters) >= _FEWEST_INITIALS:
            yield from [link for link in beside if link.kind is LinkKind.ALL] or letters


def _is_part(link: Link, is_menu: bool) -> bool:
    """Whether a link among lists of people is another of them."""
    if _ARTICLE.search(link.url):
        return False
    if link.kind is LinkKind.UNKNOWN:
        return is_menu and has_cjk(link.text) and len(link.text.replace(" ", "")) in _SUBJECT_LENGTH
    return link.kind is LinkKind.UNIT or (link.kind is LinkKind.MIXED and is_menu and _is_body(link))


def _is_body(link: Link) -> bool:
    """物理系教师 is a list, and 王芳教授 is not."""
    return names_everyone(link.text) and not _ARTICLE.search(link.url)


def _in_department(wanted: list[Link], outline: Outline, start: str, links: Links, people: int) -> list[Link]:
    here = place_of(outline.url)
    on_start_host = place_of(start).host == here.host
    origin = start if on_start_host else outline.url
    root = _own_folder(wanted, origin) or department_root(origin)
    inside = [link for link in wanted if root.holds(link.place)]
    on_host = [link for link in wanted if link.place.host == here.host]
    is_lost = not inside and people < _FEW_PEOPLE
    if not (is_shared_host(origin) or names_unit(origin)) and (
        is_lost or not _is_sub_site(root, origin, links, people)
    ):
        inside = on_host
    if inside or people >= _FEW_PEOPLE or place_of(start) != here:
        return inside
    # The department keeps its list in the university's directory.
    return [link for link in wanted if link.kind in _PEOPLE_KINDS and is_narrowed_to(link.url, start)]


def _own_folder(wanted: list[Link], start: str) -> Place | None:
    """A start such as /science/physics/ is itself the root, where /science/physics/people exists."""
    place = place_of(start)
    below = (link.place.folders[len(place.folders) :] for link in wanted if place.holds(link.place))
    is_home = not any(map(is_about_people, place.folders))
    return place if is_home and any(folders and is_about_people(folders[0]) for folders in below) else None


def _is_sub_site(root: Place, start: str, links: Links, people: int) -> bool:
    """On a school's host, a folder may be one department's site, or only a column of the school's."""
    if people < _FEW_PEOPLE or any(map(is_about_people, place_of(start).folders)):
        return True
    on_host = [link for link in links.all if link.place.host == root.host]
    return sum(root.holds(link.place) for link in on_host) >= _SUB_SITE_SHARE * len(on_host)


def _commonest_language(links: Links, here: Place) -> str:
    counts = Counter(language_of(link.place) for link in links.all if link.place.host == here.host)
    return counts.most_common(1)[0][0] if counts else ""


def _frames(outline: Outline) -> list[str]:
    sources = (
        web_url(src, outline.base) for frame in outline.root.iter("frame", "iframe") if (src := frame.get("src"))
    )
    urls = dict.fromkeys(without_fragment(url) for url in sources if url and same_site(url, outline.url))
    return [url for url in urls if not is_no_list(url) and url != outline.url]
