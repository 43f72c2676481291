"""Whose an email on a profile is: by its place, its label, its likeness to the name, and its recurrence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from extraction.fields.emails import (
    FoundEmail,
    OwnEmails,
    completed_by_name,
    emails_in,
    has_label,
    is_office_label,
    is_someone_elses,
    none_in,
    ranked,
)
from extraction.profiles.body import Body
from extraction.profiles.knowledge import SiteKnowledge
from extraction.records import Empty
from extraction.roles.titles import find_rank
from extraction.text.likeness import Likeness, likeness, may_be_a_name
from extraction.text.name_shapes import Shape, shape_of, surname_length
from extraction.text.names import clean_name, name_key
from extraction.text.normalising import HAN, width

_NEAR_LINES = 14  # from the name, within which an email needs no label
_CARD_LINES = 3  # above an email, which may name its owner
_SECTION_LINES = 150  # above an email, in which its section's heading is looked for
_HEADING_WIDTH = 60
_POSTER_PIXELS = 550  # a portrait is narrower
_POSTER_TEXT_WIDTH = 200  # of a name, a date and a counter
_LONGEST_FOOTER_LINE = 300  # characters
_INVITATION = re.compile(
    r"(?i)联系|来信|聯絡|发送?[至到]|投递|\b(?:contact|reach|write|send|kontakt|contacto?|contato)\b"
)
_OTHER_PEOPLE = re.compile(
    r"(?i)\W{0,3}(?:(?:(?:current|former|phd|graduate|lab|group|team|research) ){0,3}"
    r"(?:students?|members|alumni|staff|postdocs|people|assistants?|collaborators|references|referees|contact us)"
    r"|(?:团队|课题组|实验室)成员|(?:在读|毕业|指导的?)(?:学生|研究生|博士生|硕士生)|学生信息|相关教师|推荐人|联系我们)\W{0,2}$"
)
_ADDRESSED = re.compile(rf"([{HAN}]{{1,3}})(?:老师|女士|先生)")
_HAN_NAMES = re.compile(rf"(?=([{HAN}]{{2,3}}))")
_CONTACT_PERSON = re.compile(
    r"(?:(?i:contact|e-?mail|to|with|or)|[Dd]r\.|M[rs]s?\.) ([A-Z][a-z]{1,20} [A-Z][a-z]{1,20})"
)
_CITATION = re.compile(r"(?i:correspond)|通[讯信]作者|\[[JCM]\]")
_POSTAL = re.compile(r"邮编|邮政编码|郵遞區號|(?i:post ?code|zip)")
_SCRIPTED = re.compile(r"mailto:?['\"] ?\+|document\.write[^;]{0,200}(?:mailto|@|&#64;)|['\"]@['\"] ?\+")


class Ownership(NamedTuple):
    """`unclear` are emails in the person's part of the page that nothing ties to them, or to anyone else."""

    own: OwnEmails
    unclear: tuple[FoundEmail, ...] = ()


def ownership(body: Body, name: str, site: SiteKnowledge) -> Ownership:
    judge = _Judge(body, name, site)
    found = emails_in(body.outline.lines)
    free = [each for each in found if not is_someone_elses(each, name, body.outline.url)]
    undisputed = [each for each in free if judge.may_be_theirs(each)]
    introduced = [each for each in undisputed if judge.is_introduced(each)]
    if introduced and len({each.email for each in free}) == 1:
        return Ownership(ranked(name, introduced))  # the common case, settled without pinyin
    own = _chosen(name, free, undisputed, introduced) or list(completed_by_name(name, body.lines[:_NEAR_LINES]))[:1]
    if not own and body.is_own_page and len(free) == 1 and free[0].email not in site.emails:
        own = free if name.lower().endswith(f" {free[0].email.partition('@')[0]}") else []  # as in their site's menu
    if own:
        return Ownership(ranked(name, own))
    return Ownership(_why_none(body, found), tuple(each for each in undisputed if each.shown))


def _chosen(
    name: str, free: list[FoundEmail], undisputed: list[FoundEmail], introduced: list[FoundEmail]
) -> list[FoundEmail]:
    """Return their emails: any that is made from the name, and the others that stand near the best one."""
    clear = [each for each in [*undisputed, *free] if likeness(each.email, name) is Likeness.CLEAR]
    alike = [each for each in undisputed if likeness(each.email, name)]
    own = clear or alike[:1] or introduced[:1]
    beside = (each for each in [*alike, *introduced] if abs(each.line.number - own[0].line.number) <= 1)
    return [*own, *beside] if own else []


@dataclass(frozen=True)
class _Judge:
    body: Body
    name: str
    site: SiteKnowledge

    @cached_property
    def _places(self) -> dict[int, int]:
        """Return each line's distance from the name, by line number. It is negative above the name."""
        lines = [*self.body.side, *self.body.lines]
        return {line.number: place for place, line in enumerate(lines, -len(self.body.side))}

    def may_be_theirs(self, found: FoundEmail) -> bool:
        """Return whether it is in the person's part of the page, and nothing there gives it to someone else."""
        place = self._places.get(found.line.number)
        if place is None or found.email in self.site.emails:
            return False
        if self._names_another(found) or self._is_under_other_people(place):
            return False
        doubted = self._is_on_anothers_card(found, place) or self.site.colleagues.could_own(found.email)
        return not doubted or bool(likeness(found.email, self.name))

    def is_introduced(self, found: FoundEmail) -> bool:
        """Return whether its place or its label says that it is theirs, whatever it looks like."""
        place = self._places[found.line.number]
        labelled = has_label(found.lead) or bool(_INVITATION.search(found.lead))
        if self._could_be_the_sites(found, place):
            return False
        if place < 0:
            return labelled or found.line.text.lower() == found.email
        is_near = place <= _NEAR_LINES
        return (is_near and (labelled or width(found.lead) < _HEADING_WIDTH / 2)) or (labelled and found.shown)

    def _could_be_the_sites(self, found: FoundEmail, place: int) -> bool:
        """Return whether the email is in a header or a last postal line, where it may be the site's."""
        if self.site.lines:
            return False
        if place < 0:
            parent = found.line.element.getparent()
            return parent is None or parent.tag == "body"
        return place >= len(self.body.lines) - 2 and bool(_POSTAL.search(found.line.text, 0, _LONGEST_FOOTER_LINE))

    def _names_another(self, found: FoundEmail) -> bool:
        """Return whether the words just before the email give it to someone else."""
        addressed = _ADDRESSED.findall(found.lead)
        if _CITATION.search(found.lead) or (addressed and not any(self.name[:1] in each for each in addressed)):
            return True
        others = [other for other in _HAN_NAMES.findall(found.lead) if surname_length(other) and other not in self.name]
        if may_be_a_name(found.email) and any(likeness(found.email, other) is Likeness.CLEAR for other in others):
            return True
        return any(map(self._is_other_name, _CONTACT_PERSON.findall(found.lead)))

    def _is_on_anothers_card(self, found: FoundEmail, place: int) -> bool:
        card = [line.text for line in self.body.lines[max(1, place - _CARD_LINES) : max(place, 0)]]
        card = [text for text in card if width(text) <= _HEADING_WIDTH]
        if card and _INVITATION.match(card[-1]):
            return False
        return any(map(is_office_label, card)) or any(map(self._is_other_name, [*card[-2:], found.lead.strip()]))

    def _is_other_name(self, text: str) -> bool:
        other = clean_name(text)
        is_name = other in self.site.colleagues or (other.isascii() and shape_of(other) is Shape.STRONG)
        is_theirs = name_key(other) == name_key(self.name) or other in self.body.lines[0].text
        return is_name and not is_theirs and not find_rank(other)

    def _is_under_other_people(self, place: int) -> bool:
        """Return whether the nearest telling heading above is one such as "Students", and not "Contact"."""
        above = reversed(self.body.lines[max(1, place - _SECTION_LINES) : max(place, 0)])
        headings = (line.text for line in above if width(line.text) <= _HEADING_WIDTH)
        telling = next((text for text in headings if _OTHER_PEOPLE.match(text) or _INVITATION.search(text)), "")
        return bool(_OTHER_PEOPLE.match(telling))


def _why_none(body: Body, found: Sequence[FoundEmail]) -> OwnEmails:
    """Return why the profile gives no email. A footer's picture, like a footer's email, is the site's."""
    none = none_in([*body.side, *body.lines], found)
    scripts = (script.text or "" for script in body.outline.root.iter("script"))
    if none.empty in (None, Empty.NOT_THEIRS) and any(map(_SCRIPTED.search, scripts)):
        none = OwnEmails(empty=Empty.NEEDS_BROWSER)
    if none.empty in (None, Empty.NOT_THEIRS) and _is_poster(body):
        return OwnEmails(empty=Empty.PROFILE_IS_PICTURE)
    is_still_hidden = none.empty is Empty.NEEDS_BROWSER and body.outline.rendered
    return OwnEmails(empty=Empty.PARTIAL_ADDRESS) if is_still_hidden else none


def _is_poster(body: Body) -> bool:
    """Return whether a picture as wide as the page stands in place of the profile's text."""
    widths = (picture.element.get("width", "") for line in body.lines for picture in line.pictures)
    has_little_text = sum(width(line.text) for line in body.lines) < _POSTER_TEXT_WIDTH
    return has_little_text and any(each.isdecimal() and int(each[:5]) >= _POSTER_PIXELS for each in widths)
