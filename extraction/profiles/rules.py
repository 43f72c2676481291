"""A profile as the built-in reader reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.document.urls import without_fragment
from extraction.fields.emails import FoundEmail
from extraction.fields.leave import leave_in
from extraction.fields.recruiting import implied_supervision, recruiting_in
from extraction.profiles.body import Body, body_of, needs_browser
from extraction.profiles.education import phd_year_of
from extraction.profiles.homepage import homepage_of
from extraction.profiles.knowledge import SiteKnowledge
from extraction.profiles.line_shapes import ends_in_colon, leads_away
from extraction.profiles.ownership import ownership
from extraction.profiles.programmes import programmes_of
from extraction.profiles.research import biography_of, own_texts, research_of
from extraction.profiles.scholarly_ids import scholarly_ids
from extraction.profiles.sub_pages import (
    SOUGHT_FIELDS,
    description_of,
    embedded,
    is_part_of,
    outline_or_none,
    sub_pages,
    why_unread,
)
from extraction.profiles.title import department_of, role_sign, supervises, title_of
from extraction.profiles.works import works_of
from extraction.records import (
    PROFILE_FIELDS,
    Empty,
    Evidence,
    Field,
    Observation,
    Page,
    PageKind,
    ProfileReading,
    ReaderName,
    attribute_of,
)
from extraction.roles.evidence import stated_role
from extraction.text.names import find_name
from extraction.text.privacy import no_contact, redact
from extraction.text.quoted import Placement, QuotedValue

_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Part:
    """What one page of a profile says. `texts` are the person's own lines on it, without the papers."""

    body: Body
    observation: Observation
    texts: list[str]
    sources: dict[Field, Placement]
    unclear: tuple[FoundEmail, ...]


@dataclass(frozen=True)
class RuleReading:
    """With no `parts` the page is not the person's, and there is nothing to ask a model."""

    reading: ProfileReading
    parts: list[Part] = field(default_factory=list)

    def source(self, of: Field) -> Placement | None:
        return next((part.sources[of] for part in self.parts if of in part.sources), None)


def read_by_rule(pages: Sequence[Page], name: str, link: str, site: SiteKnowledge) -> RuleReading:
    """Return what the `pages`, a profile and then its sub-pages, say. `link` is the list's link to it."""
    blank = Observation(kind=PageKind.PROFILE, url=pages[0].url if pages else link, name=name, profile_url=link)
    outline = outline_or_none(pages[0]) if pages else None
    if outline is None:
        return _nothing(blank, Empty.PROFILE_UNREADABLE if pages else Empty.PROFILE_NOT_READ)
    body = Empty.PROFILE_WRONG if _went_home(outline, link, name) else body_of(outline, name, site)
    if isinstance(body, Empty):
        parts, wanted = [], embedded(outline)
    else:
        parts = [_part(body, blank, site)]
        if _lacking(parts) and (summary := description_of(outline, name)):
            parts += [_part(more, blank, site) for more in _sub_bodies([summary], outline, True, name, site)]
        wanted = tuple(dict.fromkeys((*sub_pages(outline, _lacking(parts), site), *_homepage_to_read(parts))))
    is_theirs = bool(parts) or find_name(name, outline.title)
    further = list(filter(None, map(outline_or_none, pages[1:])))
    parts += [_part(more, blank, site) for more in _sub_bodies(further, outline, is_theirs, name, site)]
    if isinstance(body, Empty) and not parts:
        return _nothing(blank, Empty.PROFILE_UNREACHABLE if outline.broke_off else body, wanted)
    observation = _joined([part.observation for part in parts])
    if outline.broke_off:
        unseen = {each: Empty.PROFILE_UNREACHABLE for each in PROFILE_FIELDS if each not in observation.evidence}
        observation = observation.model_copy(update={"empty": unseen})
    if not observation.evidence and not observation.biography and not wanted and needs_browser(outline):
        return _nothing(blank, Empty.NEEDS_BROWSER)
    observation = observation.model_copy(update={"is_partial": len(further) < len(wanted) or bool(outline.broke_off)})
    if reason := why_unread(parts[0].body, wanted, further):
        lacking = dict.fromkeys(sorted(_lacking(parts)), reason)
        observation = observation.model_copy(update={"empty": lacking | _telling(observation.empty, lacking)})
    return RuleReading(ProfileReading(observation=observation, sub_pages=wanted), parts)


def evidence_for(url: str, quote: str, value: str = "", reader: ReaderName = ReaderName.BUILT_IN) -> Evidence:
    """Return the evidence, with private values removed from the quote and a long quote cut round the value."""
    quote = redact(quote)
    start = max(0, quote.find(value) - _LONGEST_QUOTE // 2) if len(quote) > _LONGEST_QUOTE else 0
    return Evidence(url=url, quote=quote[start : start + _LONGEST_QUOTE], reader=reader)


def _lacking(parts: Sequence[Part]) -> frozenset[Field]:
    return SOUGHT_FIELDS.difference(*(part.observation.evidence for part in parts))


def _homepage_to_read(parts: Sequence[Part]) -> list[str]:
    """Return their home page, if the profile lacks an email, research or word of recruiting."""
    seen = parts[0].observation
    return [without_fragment(seen.homepage)] if seen.homepage and (_lacking(parts) or not seen.recruiting) else []


def _sub_bodies(
    outlines: Sequence[Outline], profile: Outline, is_theirs: bool, name: str, site: SiteKnowledge
) -> Iterator[Body]:
    """Yield the person's part of each sub-page. A linked CV must name them, but a frame or a tab need not."""
    for outline in outlines:
        body = body_of(outline, name, site, part=is_theirs and is_part_of(outline.url, profile))
        if isinstance(body, Body):
            yield body


def _went_home(outline: Outline, link: str, name: str) -> bool:
    """Return whether a dead link was redirected to the site's front page, whose news may name the person."""
    asked, got = urlsplit(link), urlsplit(outline.url)
    return (
        got.path in ("", "/")
        and not got.query
        and len(asked.path) > 1
        and asked.netloc == got.netloc
        and not find_name(name, outline.title)
    )


def _nothing(blank: Observation, reason: Empty, wanted: tuple[str, ...] = ()) -> RuleReading:
    observation = blank.model_copy(update={"empty": dict.fromkeys(PROFILE_FIELDS, reason)})
    return RuleReading(ProfileReading(observation=observation, sub_pages=wanted))


def _part(body: Body, blank: Observation, site: SiteKnowledge) -> Part:
    url = body.outline.url
    papers, grants, cited = works_of(body)
    texts = own_texts(body, site, cited)
    own, unclear = ownership(body, blank.name, site)
    lines = [line for line in body.lines if line.number not in cited]
    title, said = title_of(body, blank.name), _own_words(lines, site)
    intake, sign = recruiting_in(said), role_sign(title, body, blank.name)
    stated: dict[Field, QuotedValue[Any] | None] = {
        Field.TITLE: title,
        Field.ROLE: QuotedValue(stated_role(sign), sign.quote) if sign else None,
        Field.RESEARCH: research_of(body, texts),
        Field.SUPERVISES: supervises(body) or implied_supervision(said),
        Field.RECRUITING: QuotedValue(intake.value.answer, intake.quote) if intake else None,
        Field.HOMEPAGE: homepage_of(body, blank.name, site, cited),
        Field.DEPARTMENT: department_of(body),
        Field.PAPERS: papers,
        Field.GRANTS: grants,
        Field.PHD_YEAR: phd_year_of(body, blank.name),
        Field.ON_LEAVE: leave_in(said),
        Field.PROGRAMMES: programmes_of(body),
        **scholarly_ids(body, blank.name, site, cited),
    }
    found = {name: each for name, each in stated.items() if each}
    evidence = {name: evidence_for(url, each.quote, str(each.value)) for name, each in found.items()}
    request = no_contact(line.text for line in lines if line.text not in site.lines)
    values = {
        "role_signs": sign.name if sign else "",
        "emails": own.emails,
        "recruiting_year": intake and intake.value.year,
        "biography": biography_of(texts),
        "evidence": evidence | ({Field.EMAIL: evidence_for(url, own.quote)} if own.quote else {}),
        "empty": {Field.EMAIL: own.empty} if own.empty else {},
        "email_picture": own.picture,
        "holds": (*own.holds, request) if request else own.holds,
    }
    observation = blank.model_copy(update=values | {attribute_of(name): each.value for name, each in found.items()})
    return Part(body, observation, texts, {name: each.source for name, each in found.items()}, unclear)


def _own_words(lines: Sequence[Line], site: SiteKnowledge) -> list[str]:
    """Return the lines that are neither a menu's nor on every profile. A template's label counts for what it heads."""
    unlinked = [line.text for line in lines if not leads_away(line)]
    is_own = [text not in site.lines for text in unlinked]
    return [
        text for n, text in enumerate(unlinked) if is_own[n] or (ends_in_colon(text) and any(is_own[n + 1 : n + 2]))
    ]


def _telling(reasons: dict[Field, Empty], others: dict[Field, Empty]) -> dict[Field, Empty]:
    """Return the reasons, less "only an office's" where the others know better: every footer has an office's email."""
    return {field: why for field, why in reasons.items() if why is not Empty.NOT_THEIRS or field not in others}


def _joined(observations: Sequence[Observation]) -> Observation:
    """Return the first observation, with its empty fields filled from the later ones."""
    whole = observations[0]
    for more in observations[1:]:
        new = [name for name in more.evidence if name not in whole.evidence]
        values = more.attributes(*new)
        evidence = more.evidence | whole.evidence
        empty = more.empty | _telling(whole.empty, more.empty)
        rest = {
            "evidence": evidence,
            "empty": {name: why for name, why in empty.items() if name not in evidence},
            "biography": "\n".join(filter(None, dict.fromkeys([whole.biography, more.biography]))),
            "holds": (*whole.holds, *more.holds),
            "email_picture": whole.email_picture or more.email_picture,
        }
        whole = whole.model_copy(update=values | rest)
    return whole
