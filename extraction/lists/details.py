"""All that rules can say of one person on a list."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from extraction.lists.captions import bare, is_unit, names_people
from extraction.lists.roles import heading_role, own_role, role_in, role_under, says_only_staff
from extraction.lists.tables import NAME_LABELS, Holds, label_holds
from extraction.lists.witness import Sighting, Witness
from extraction.page.emails import OwnAddresses, addresses_in, own_addresses, without_addresses
from extraction.page.labels import Label, entries_in
from extraction.page.name_shapes import IDEOGRAPH, Shape
from extraction.page.outline import Line
from extraction.page.privacy import no_contact, redact
from extraction.page.titles import find_rank, find_title, is_band, supervision
from extraction.page.topics import topics_in
from extraction.records import Empty, Evidence, Field, Hold, HoldKind, Observation, PageKind, Role, Supervises

_LONGEST_QUOTE = 200
_LONGEST_POST = 200  # characters; a longer line is a biography, which tells of past posts and other people's
_LONGEST_POST_IN_IDEOGRAPHS = 40
_LONGEST_MARK = 30
_OPENING = 60  # of a biography, where the present title stands
_LABELLED = re.compile(r"([^:：]{1,24})[:：] ?(.*)")
_MARK = re.compile(r"[(（\[【]([^()（）\[\]【】]{1,30})[)）\]】]")
_PAST = re.compile(r"曾|毕业|师从|\d{4}|(?i:\bformerly|\bpreviously|\breceived|\bwas\b|\bjoined)")
_SEVERAL = re.compile(r" (?:and|und|et|y|e|&) ")
_LIST_WORD = re.compile("名单|名录|一览表?|列表|简介|介绍")


class _Said(NamedTuple):
    """A value, and the text that says it."""

    value: str | None = None
    quote: str = ""


def describe(witness: Witness, sighting: Sighting) -> Observation:
    lines = [_labelled(line, witness) for line in witness.lines_of(sighting)]
    inner = [*(heading.text for heading in witness.headings.above(sighting.line)), sighting.mention.label]
    headings = [*witness.page_headings, *filter(None, inner)]
    posts, honorific = _posts(sighting, lines), sighting.mention.before
    title = (
        _own_title([each for each in posts if each != honorific])
        or _heading_title(headings)
        or _own_title(posts)
        or _Said()
    )
    role, role_quote = _role(posts, headings, inner, witness.sets_faculty_apart)
    addresses = _addresses(
        witness, sighting, [line for line in lines if line.text not in posts or addresses_in([line])]
    )
    topics, topics_quote = topics_in(lines)
    supervises, supervises_quote = _supervises(lines, headings)
    department = _department(lines, inner)
    link = None if sighting.link in witness.shared else sighting.link
    name_quote = witness.lines_of(sighting)[0].text if sighting.mention.pieces else _name_text(witness, sighting)
    quotes = {
        Field.NAME: name_quote,
        Field.ROLE: role_quote,
        Field.TITLE: title.quote,
        Field.EMAIL: addresses.quote,
        Field.RESEARCH: _as_shown(topics_quote, witness, sighting),
        Field.SUPERVISES: _as_shown(supervises_quote, witness, sighting),
        Field.DEPARTMENT: department.quote,
        Field.PROFILE_URL: name_quote if link else "",
    }
    url = witness.outline.url
    thin = sighting.mention.shape is Shape.WEAK and not (link or posts or addresses.emails or _has_company(sighting))
    return Observation(
        kind=PageKind.LIST,
        url=url,
        name=sighting.name,
        role=role,
        title=title.value,
        emails=addresses.emails,
        research=topics,
        supervises=supervises,
        profile_url=link,
        department=department.value,
        group=sighting.group,
        evidence={
            field: Evidence(url=url, quote=redact(quote)[:_LONGEST_QUOTE]) for field, quote in quotes.items() if quote
        },
        empty={Field.EMAIL: addresses.empty} if addresses.empty else {},
        holds=tuple(filter(None, [*addresses.holds, no_contact(lines), _doubt(sighting.name) if thin else None])),
    )


def _labelled(line: Line, witness: Witness) -> Line:
    """A cell with its column's label before it, as a card would have it."""
    column = witness.columns.get(line.number)
    if not column or not column.label or label_holds(column.label) in NAME_LABELS:
        return line
    return replace(line, text=f"{column.label}：{line.text}")


def _as_shown(quote: str, witness: Witness, sighting: Sighting) -> str:
    labels = {witness.columns[number].label for number in sighting.record if number in witness.columns}
    label, _, value = quote.partition("：")
    return value if label in labels else quote


def _name_text(witness: Witness, sighting: Sighting) -> str:
    lines = witness.outline.lines[sighting.line : sighting.line + sighting.mention.height]
    return " ".join(line.text for line in lines)


def _has_company(sighting: Sighting) -> bool:
    return len(sighting.record) > 1


def _doubt(name: str) -> Hold:
    reason = "it stands among names but hardly looks like one, and has no link, title or address"
    return Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=reason, quote=name)


def _posts(sighting: Sighting, lines: Sequence[Line]) -> list[str]:
    """The texts of a record that give the person's present titles and marks, those labelled so first."""
    named = range(sighting.line, sighting.line + sighting.mention.height)
    labelled = [entry.value for entry in entries_in(lines) if entry.label is Label.TITLE and entry.value]
    texts = [sighting.mention.rest, *(line.text for line in lines if line.number not in named)]
    plain = [post for text in texts if (post := _post(text))]
    return [*labelled, *plain, *filter(role_in, [sighting.mention.before])]


def _post(text: str) -> str | None:
    field = _LABELLED.fullmatch(text)
    if field and not find_title(field[1]):
        text = field[2] if label_holds(field[1]) in (Holds.TITLE, None) and len(field[2]) <= _LONGEST_MARK else ""
    elif field and label_holds(field[1]):
        text = ""
    in_ideographs = bool(IDEOGRAPH.search(text[:_OPENING]))
    text = without_addresses(text)
    if len(text) > (_LONGEST_POST_IN_IDEOGRAPHS if in_ideographs else _LONGEST_POST):
        text = text[: _OPENING * (1 if in_ideographs else 2)]
        return find_rank(_PAST.split(text)[0])
    is_mark = len(text) <= _LONGEST_MARK and role_in(text) not in (None, Role.STAFF, Role.STUDENT)
    return text if is_mark or find_title(text) or (not in_ideographs and own_role([text])) else None


def _own_title(posts: Sequence[str]) -> _Said | None:
    found = (_Said(title, post) for find in (find_rank, find_title) for post in posts if (title := find(post)))
    return next(found, None)


def _heading_title(headings: Sequence[str]) -> _Said | None:
    """The rank that the innermost heading about people names. "Professors and lecturers" names none."""
    heading = next(filter(names_people, reversed(headings)), "")
    text = _LIST_WORD.sub("", bare(heading))
    if is_band(text):
        return _Said(text, heading)
    title = find_rank(text) if heading_role(text) and not _SEVERAL.search(text) else None
    return _Said(title, heading) if title else None


def _role(posts: Sequence[str], headings: Sequence[str], inner: Sequence[str], faculty_apart: bool) -> tuple[Role, str]:
    """A mark or a title says more than a heading, except that a rank doesn't undo "Retired" or "Office staff"."""
    marked = own_role([mark for post in posts for mark in _MARK.findall(post) if len(mark) <= _LONGEST_MARK])
    own, under = own_role(posts), role_under(headings)
    stated = [each for each in (own, marked, under) if each]
    if retired := next((each for each in stated if each[0] is Role.EMERITUS), None):
        return retired
    if own and own[0] is Role.STAFF and under and (under[0] is not Role.FACULTY or under[1] in inner):
        return under
    if other := next((each for each in stated if each[0] is not Role.FACULTY), None):
        return other
    if not own and faculty_apart and (staff := next(filter(says_only_staff, inner), None)):
        return Role.STAFF, staff
    return own or (under if under and under[1] in inner else (Role.FACULTY, ""))


def _addresses(witness: Witness, sighting: Sighting, lines: Sequence[Line]) -> OwnAddresses:
    found = own_addresses(sighting.name, lines)
    if not found.emails or witness.shared.isdisjoint(found.emails):
        return found
    emails = tuple(email for email in found.emails if email not in witness.shared)
    if not emails:
        return OwnAddresses(empty=Empty.NOT_THEIRS)
    return replace(found, emails=emails, quote=found.quote if emails[0] == found.emails[0] else emails[0])


def _supervises(lines: Sequence[Line], headings: Sequence[str]) -> tuple[Supervises | None, str]:
    texts = [*(line.text for line in lines), *(_LIST_WORD.sub("", bare(heading)) for heading in headings[::-1])]
    found = [(level, text) for text in texts if (level := supervision(text))]
    return min(found, key=lambda each: each[0] is not Supervises.DOCTORAL, default=(None, ""))


def _department(lines: Sequence[Line], headings: Sequence[str]) -> _Said:
    labelled = (entry.value for entry in entries_in(lines) if entry.label is Label.DEPARTMENT)
    units = (heading for heading in reversed(headings) if is_unit(heading))
    quote = next(filter(None, labelled), None) or next(units, "")
    return _Said(bare(quote), quote) if quote and len(quote) <= _LONGEST_POST else _Said()
