"""Finding a department's other lists, from its home page or from one of them. Start here.

Where a link stands decides, and its words are a hint: see `faculty_menus`, `attached` and `guesses`.
"""

from collections.abc import Iterator, Sequence

from extraction.discovery.attached import attached_lists, is_file
from extraction.discovery.bounds import Bounds
from extraction.discovery.faculty_menus import Judged, in_content, in_faculty_menus, is_site_menu
from extraction.discovery.guesses import MOST_GUESSES, ranked_guesses
from extraction.discovery.leads import FEW_PEOPLE, Arrival, Discovery, LeftLink, ListLink, Promise
from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind, link_kind, names_everyone, says
from extraction.discovery.links import Link, Links
from extraction.discovery.page_kinds import is_home, is_in_people_section, is_whole_list, own_names, titled_list
from extraction.discovery.scope import is_article, is_no_list, same_site
from extraction.document.outline import Outline
from extraction.document.url_keys import Place, page_key, place_of
from extraction.document.urls import web_url, without_fragment
from extraction.messages import Message, message
from extraction.records import Observation, Role
from extraction.roles.phrases import heading_role

_MOST_REJECTED = 200  # kept of one page
_SAYING_NOTHING = (LinkKind.INITIAL, LinkKind.ALL, LinkKind.MORE)
_OF_UNITS = (LinkKind.UNIT, LinkKind.UNITS)


def find_lists(outline: Outline, arrival: Arrival, people: Sequence[Observation]) -> Discovery:
    """Return the links to further lists, and those that were rejected. `people` are those whom the page lists."""
    if outline.is_attachment:
        return Discovery()
    links, here = Links(outline, people), place_of(outline.url)
    bounds = Bounds(outline, links, arrival, len(people))
    of_people = arrival.promise in (Promise.LIST, Promise.SECTION, Promise.CHOSEN) or is_in_people_section(outline)
    leads_on = len(people) < FEW_PEOPLE and not is_home(outline) and (of_people or _is_of_units(outline, arrival))

    named = list(_named(outline, links, len(people)))
    placed = list(in_faculty_menus(outline, links, here, bool(people or titled_list(outline))))
    below = list(in_content(links, of_people)) if leads_on else []
    followed, left = _sorted_out([*named, *placed, *below], links, bounds, {each.link for each in below})

    attached = list(attached_lists(outline, links, of_people or (bool(people) and not is_home(outline)), bool(people)))
    label = titled_list(outline) or arrival.label
    files = [each.model_copy(update={"label": each.label or label}) for each in attached if isinstance(each, ListLink)]
    shown = [*files, *_frames(outline, label, len(people))]
    onward = [_list_link(link, promise, links, arrival) for link, promise in followed.items()]
    kept = list({page_key(each.url): each for each in reversed([*onward, *shown])}.values())[::-1]
    pages = {page_key(each.url) for each in kept}
    rejected = {each.url: each for each in [*left, *attached] if isinstance(each, LeftLink)}
    names = [arrival.label, *own_names(outline)]
    has_parts = any(_is_part_of_page(link, links, here, names) for link in followed)
    return Discovery(
        kept,
        [each for each in rejected.values() if page_key(each.url) not in pages][:_MOST_REJECTED],
        _guesses(links, bounds) if _may_guess(outline, arrival, len(people)) else [],
        is_hub=(has_parts or bool(shown)) and not is_home(outline),
    )


def _is_of_units(outline: Outline, arrival: Arrival) -> bool:
    names = [arrival.label, *own_names(outline)[:1]]
    return arrival.promise is Promise.SIBLING or any(link_kind(name) in _OF_UNITS for name in names)


def _named(outline: Outline, links: Links, people_count: int) -> Iterator[Judged]:
    """The links whose words say that they lead to people, wherever they stand."""
    named = [link for link in links.all if link.kind in PEOPLE_KINDS]
    is_whole, depth = people_count and is_whole_list(outline), len(place_of(outline.url).folders)
    for link in named:
        if links.is_under_other_matter(link):
            yield Judged(link, message("left.other_matter"))
        elif link.kind is LinkKind.LIST:
            yield Judged(link, Promise.LIST)
        elif is_whole and not links.menu_of[link].head:
            yield Judged(link, message("left.way_up"))
        elif people_count >= FEW_PEOPLE and len(link.place.folders) > depth and not links.is_in_border(link):
            yield Judged(link, message("left.laboratory"))
        else:
            yield Judged(link, Promise.SECTION)
    if not named and not people_count:
        bodies = (link for link in links.all if link.kind is LinkKind.MIXED and names_everyone(link.text))
        yield from (Judged(link, Promise.SIBLING) for link in bodies if not is_article(link.url))


def _sorted_out(
    judged: Sequence[Judged], links: Links, bounds: Bounds, below: set[Link]
) -> tuple[dict[Link, Promise], list[LeftLink]]:
    """Return the links to follow with their promises, and those that are left with the reasons.

    Of two verdicts on a link, the stronger promise holds. Then the department's bounds have their say.
    """
    promises: dict[Link, Promise] = {}
    reasons: dict[Link, Message] = {}
    for link, verdict in (each for each in judged if not is_file(each.link) and not bounds.is_here(each.link)):
        if isinstance(verdict, Message):
            reasons.setdefault(link, verdict)
        else:
            promises[link] = min(verdict, promises.get(link, verdict), key=list(Promise).index)
    outside = bounds.outside(list(promises), below)
    # One page often has two links, such as 师资队伍 and its first tab, and the narrower label is the true one.
    order = sorted(promises, key=lambda link: (link.kind in _SAYING_NOTHING, link.kind is LinkKind.SECTION))
    followed = {link: promises[link] for link in order if link not in outside}
    left = [LeftLink(url=link.url, label=link.text, reason=reason) for link, reason in reasons.items()]
    for link, reason in outside.items():
        may_list = promises[link] in (Promise.LIST, Promise.SIBLING) and _is_missed(link, reason, links, bounds)
        left.append(LeftLink(url=link.url, label=link.text, reason=reason, may_list=may_list))
    return followed, left


def _is_missed(link: Link, reason: Message, links: Links, bounds: Bounds) -> bool:
    """Whether a link that leaves the department stands in its own faculty menu, and not in the university's."""
    menu = links.menu_of[link]
    beside = [each for each in [*menu.entries, menu.parent] if each and each.kind in PEOPLE_KINDS]
    is_own_menu = not is_site_menu(menu) and any(map(bounds.holds, beside))
    is_for_mentors = heading_role(link.text) in (None, Role.FACULTY) and not says(link.text, "portal")
    return reason == message("left.elsewhere") and is_own_menu and is_for_mentors


def _list_link(link: Link, promise: Promise, links: Links, arrival: Arrival) -> ListLink:
    """Return the link with the label that says whom it lists: the institutes under "Retired" list the retired."""
    menu = links.menu_of[link]
    is_own = link.kind in PEOPLE_KINDS
    above = menu.head or ("" if links.is_in_border(link) else arrival.label)
    if not is_own and heading_role(above) not in (None, Role.FACULTY):
        return ListLink(url=link.url, label=above, promise=promise)
    if link.kind in _SAYING_NOTHING:
        label = menu.head if link_kind(menu.head) is LinkKind.LIST else arrival.label
        return ListLink(url=link.url, label=label, promise=promise)
    return ListLink(url=link.url, label=link.text, promise=promise)


def _is_part_of_page(link: Link, links: Links, here: Place, names: Sequence[str]) -> bool:
    """Whether it drops down from this page's entry or is in its content, and is not merely a neighbour."""
    menu = links.menu_of[link]
    if any(entry.place == here for entry in menu.entries) or is_site_menu(menu):
        return False
    if (link_kind(menu.head) in PEOPLE_KINDS and menu.head in names) or (menu.parent and menu.parent.place == here):
        return True
    return not links.is_in_border(link) and link_kind(menu.head) is not LinkKind.SECTION


def _may_guess(outline: Outline, arrival: Arrival, people_count: int) -> bool:
    """Return whether links are guessed at from here: only the start page, its frames and its site map."""
    if arrival.depth == 0:
        return not people_count or is_home(outline)
    is_frame = arrival.depth == 1 and arrival.promise is Promise.GUESS and not arrival.label
    return not people_count and (is_frame or link_kind(arrival.label) is LinkKind.SITE_MAP)


def _guesses(links: Links, bounds: Bounds) -> list[ListLink]:
    ranked = [link for link in ranked_guesses(links) if not is_file(link) and not bounds.is_here(link)]
    outside = bounds.outside(ranked, {link for link in ranked if link.kind is LinkKind.UNIT}, are_guesses=True)
    distinct = {page_key(link.url): link for link in reversed(ranked) if link not in outside}
    inside = sorted(distinct.values(), key=ranked.index)
    return [ListLink(url=link.url, label=link.text) for link in inside[:MOST_GUESSES]]


def _frames(outline: Outline, label: str, people_count: int) -> Iterator[ListLink]:
    sources = (frame.get("src") for frame in outline.root.iter("frame", "iframe"))
    urls = (without_fragment(url) for src in sources if src and (url := web_url(src, outline.base)))
    for url in dict.fromkeys(urls):
        is_near = place_of(url).host == place_of(outline.url).host or people_count < FEW_PEOPLE
        if same_site(url, outline.url) and is_near and not is_no_list(url) and url != outline.url and ".pdf" not in url:
            yield ListLink(
                url=url, label=label, promise=Promise.SIBLING if label and not people_count else Promise.GUESS
            )
