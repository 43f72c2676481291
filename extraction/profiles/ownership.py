"""Whose address an address on a profile is: by its place, its label, its likeness to the name, and its recurrence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extraction.page.emails import Address, OwnAddresses, addresses_in, has_label, is_someone_elses, ranked, why_none
from extraction.page.likeness import Likeness, likeness
from extraction.page.names import find_name
from extraction.page.outline import Line
from extraction.page.phrases import width
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.records import Empty

_NEAR = 14  # lines from the name within which an address needs no label
_INVITATION = re.compile(
    r"(?i)联系|来信|聯絡|发送?[至到]|投递|\b(?:contact|reach|write|send|kontakt|contacto?|contato)\b"
)
_OTHER_PEOPLE = re.compile(
    r"(?i)^\W{0,3}(?:(?:current|former|phd|graduate|lab|group|team|research) ){0,3}"
    r"(?:students?|members|alumni|staff|postdocs|people"
    r"|assistants?|collaborators|references|referees|administrative (?:support|assistant|contact))\W{0,2}$"
    r"|^\W{0,3}(?:(?:团队|课题组|实验室)成员|(?:在读|毕业|指导的?)(?:学生|研究生|博士生|硕士生)|学生信息|相关教师|推荐人)\W{0,2}$"
)
_SCRIPTED = re.compile(r"(?i)mailto:?['\"] ?\+|document\.write[^;]{0,200}(?:mailto|@|&#64;)|['\"]@['\"] ?\+")
_HEADING_WIDTH = 60


class Ownership(NamedTuple):
    """`unclear` are addresses in the person's part of the page that nothing ties to them, or to anyone else."""

    own: OwnAddresses
    unclear: tuple[Address, ...] = ()


def ownership(body: Body, name: str, site: SiteKnowledge) -> Ownership:
    found = addresses_in(body.outline.lines)
    places = {line.number: place for place, line in enumerate([*body.side, *body.lines], -len(body.side))}
    free = [address for address in found if not is_someone_elses(address, name, body.outline.url)]
    inside = [a for a in free if a.line.number in places and a.email not in site.addresses]
    if len({a.email for a in free}) == 1 and inside and _is_plainly_theirs(inside[0], body, places):
        return Ownership(ranked(name, inside))  # the common case, settled without pinyin
    alike = [a for a in free if likeness(a.email, name) >= (Likeness.SOME if a in inside else Likeness.CLEAR)]
    unlike = [a for a in inside if a not in alike and not _is_a_colleagues(a, body, places, site)]
    introduced = [a for a in unlike if _is_introduced(a, places[a.line.number])]
    if own := _chosen(name, alike, introduced):
        return Ownership(ranked(name, own))
    return Ownership(OwnAddresses(empty=_why_none(body, found)), tuple(a for a in unlike if a.shown))


def _chosen(name: str, alike: list[Address], introduced: list[Address]) -> list[Address]:
    """The best address, and those that are as like the name or stand with it."""
    clear = [address for address in alike if likeness(address.email, name) is Likeness.CLEAR]
    own = clear or sorted([*alike, *introduced[:1]], key=lambda address: address.line.number)
    if not own:
        return []
    beside = [a for a in [*alike, *introduced] if abs(a.line.number - own[0].line.number) <= 1 and a not in own]
    return [*own, *beside]


def _is_plainly_theirs(address: Address, body: Body, places: dict[int, int]) -> bool:
    place = places[address.line.number]
    return address.shown and 0 <= place <= _NEAR and _is_labelled(address) and not _under_other_people(body, place)


def _is_labelled(address: Address) -> bool:
    return has_label(address.lead) or bool(_INVITATION.search(address.lead))


def _is_introduced(address: Address, place: int) -> bool:
    """Above the name there may be the site's own header, so there an address needs both a label and nearness."""
    if place < 0:
        return place >= -_NEAR / 2 and address.shown and _is_labelled(address)
    return place <= _NEAR or (address.shown and _is_labelled(address))


def _is_a_colleagues(address: Address, body: Body, places: dict[int, int], site: SiteKnowledge) -> bool:
    place = places[address.line.number]
    return (
        _under_other_people(body, place)
        or site.colleagues.could_own(address.email)
        or _names_owner(address, body, place)
    )


def _under_other_people(body: Body, place: int) -> bool:
    """Whether the nearest telling heading above is one such as "Students", and not "Contact"."""
    for line in reversed(body.lines[max(1, place - 10 * _NEAR) : max(place, 0)]):
        if width(line.text) <= _HEADING_WIDTH:
            if _OTHER_PEOPLE.match(line.text):
                return True
            if _INVITATION.search(line.text):
                return False
    return False


def _names_owner(address: Address, body: Body, place: int) -> bool:
    """Whether the address is made from another name that stands beside it."""
    own_name = body.lines[0].text
    nearby = " , ".join(
        [*(line.text[:_HEADING_WIDTH] for line in body.lines[max(1, place - 2) : max(place, 0)]), address.lead]
    )
    names = re.findall(
        r"[A-Z][a-z]{1,20} [A-Z][a-z]{1,20}|(?<![\u3400-\u9fff])[\u3400-\u9fff]{2,3}(?![\u3400-\u9fff])", nearby
    )
    return any(likeness(address.email, other) is Likeness.CLEAR and not find_name(other, own_name) for other in names)


def _why_none(body: Body, found: Sequence[Address]) -> Empty | None:
    lines: list[Line] = [*body.side, *body.lines]
    reason = why_none(lines, found)
    if reason in (None, Empty.NOT_THEIRS) and any(
        _SCRIPTED.search(s.text or "") for s in body.outline.root.iter("script")
    ):
        reason = Empty.NEEDS_BROWSER
    return Empty.PARTIAL_ADDRESS if reason is Empty.NEEDS_BROWSER and body.outline.rendered else reason
