"""The fields stage: a listed person's title, email, research and link."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from extraction.document.captions import caption_text, is_unit
from extraction.document.labels import Label, LabelledValue
from extraction.document.lines import Line
from extraction.fields.details import is_empty
from extraction.fields.doctorate import DOCTORATE, doctorate_years
from extraction.fields.emails import OwnEmails, emails_in, own_emails
from extraction.fields.leave import leave_in, leave_under
from extraction.fields.research import Topics, split_topics, topics_in
from extraction.lists.needs_browser import has_scripted_email
from extraction.lists.posts import title_of, without_list_words
from extraction.lists.records import PagePatterns, Record
from extraction.lists.rule_result import Entry, RuleResult
from extraction.lists.score import LIKELY, SURE
from extraction.messages import message
from extraction.records import Empty, Evidence, Field, Hold, HoldKind, Observation, PageKind, Supervises, attribute_of
from extraction.roles.titles import highest_degree, supervision
from extraction.text.privacy import no_contact, redact
from extraction.text.quoted import QuotedValue

_LONGEST_QUOTE = 200
_LONGEST_UNIT = 100
_BOTH_LEVELS = re.compile("博.*[硕碩]|[硕碩].*博")
_LEVEL_REMARK = re.compile("[(（]([博硕碩]士?(?:研究)?生?[导導][师師]?)[)）]")
_CUT_SHORT = re.compile(
    r"[,;，；、。：:]?[^,;，；、。：:]{0,200}(?:\.{3,6}|…{1,2})(?: ?\[?(?:详细|更多|(?i:more))\]?)?$"
)


def read_fields(ruled: RuleResult, entry: Entry) -> Observation:
    """Return the fields of one person on a list, each with its quote."""
    mention, record, card = entry.mention, ruled.record(entry), ruled.card(entry)
    lines, section = record.lines, ruled.sections.of(mention)
    above = (*section.page_names, *section.headings)
    own = _emails(ruled, entry.name, lines, record.posts)
    link = None if entry.link in ruled.shared else entry.link
    name_quote = _name_quote(entry, ruled)
    said = [
        f"{mention.label} {mention.before}{entry.name}{mention.rest}"
        if mention.pieces and line.number == entry.line
        else line.text
        for line in lines
        if not (card.supervisor and line.text.startswith(card.supervisor))
    ]
    stated: dict[Field, QuotedValue[Any] | None] = {
        Field.NAME: QuotedValue(entry.name, name_quote),
        Field.TITLE: title_of(record.posts, mention.before, card.unknown_title, above),
        Field.RESEARCH: _research(record, ruled.patterns) if len(lines) > 1 or mention.rest else None,
        Field.SUPERVISES: _supervises([*said, *card.marks], above),
        Field.PHD_YEAR: _phd_year(said),
        Field.ON_LEAVE: leave_in([*said, *card.marks]) or leave_under(section.headings),
        Field.DEPARTMENT: _department(record.labelled, section.headings),
        Field.PROFILE_URL: QuotedValue(link, name_quote) if link else None,
    }
    found = {field: each for field, each in stated.items() if each}
    quotes = {field: each.quote for field, each in found.items()} | {Field.EMAIL: own.quote}
    is_doubtful, request = entry.score < LIKELY, no_contact(line.text for line in lines)
    return Observation(
        kind=PageKind.LIST,
        url=ruled.outline.url,
        doubts={Field.NAME: message("doubt.may_be_no_name")} if LIKELY <= entry.score < SURE else {},
        emails=own.emails,
        group=entry.group,
        headings=section.headings,
        evidence=evidence_of(quotes, entry, ruled),
        empty={Field.EMAIL: why} if (why := _why_no_email(ruled, entry, own)) else {},
        email_picture=own.picture,
        holds=tuple(filter(None, [*own.holds, request, _name_hold(entry.name) if is_doubtful else None])),
        **{attribute_of(field): each.value for field, each in found.items()},
    )


def _research(record: Record, patterns: PagePatterns) -> Topics:
    """Return the topics, without one that a card cuts short with "…"."""
    found = topics_in([replace(line, text=_without_cut_end(line.text)) for line in record.lines])
    if not found.value and (line := patterns.topics(record)):
        return QuotedValue(split_topics(_without_cut_end(line.text)), line.text)
    return found


def _without_cut_end(text: str) -> str:
    is_cut = "..." in text[-16:] or "…" in text[-16:]
    return (_CUT_SHORT.sub("", text) or text) if is_cut and "等" not in text[-8:] else text


def evidence_of(quotes: dict[Field, str], entry: Entry, ruled: RuleResult) -> dict[Field, Evidence]:
    """Return each field's quote as the page shows it, without the column labels that were put in."""
    labels = {ruled.outline.columns[number].label for number in entry.record if number in ruled.outline.columns}
    shown = {
        field: parts[2] if (parts := quote.partition("："))[0] in labels and parts[2] else quote
        for field, quote in quotes.items()
    }
    return {
        field: Evidence(url=ruled.outline.url, quote=redact(quote)[:_LONGEST_QUOTE])
        for field, quote in shown.items()
        if quote
    }


def _name_quote(entry: Entry, ruled: RuleResult) -> str:
    mention = entry.mention
    parts = mention.pieces or ruled.outline.lines[entry.line : entry.line + mention.height]
    return " ".join(part.text for part in parts)


def _name_hold(name: str) -> Hold:
    reason = message("doubt.name")
    return Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=reason, quote=name)


def _emails(ruled: RuleResult, name: str, lines: Sequence[Line], posts: Sequence[str]) -> OwnEmails:
    """Return their own emails. Their posts are left out, since "Coordinator" above an email would disown it."""
    found = own_emails(name, [line for line in lines if line.text not in posts or emails_in([line])])
    if not found.emails or ruled.shared.isdisjoint(found.emails):
        return found
    emails = tuple(email for email in found.emails if email not in ruled.shared)
    if not emails:
        return OwnEmails(empty=Empty.NOT_THEIRS)
    return replace(found, emails=emails, quote=found.quote if emails[0] == found.emails[0] else emails[0])


def _why_no_email(ruled: RuleResult, entry: Entry, own: OwnEmails) -> Empty | None:
    if ruled.outline.rendered:
        return Empty.PARTIAL_ADDRESS if own.empty is Empty.NEEDS_BROWSER else own.empty
    is_scripted = not (own.emails or own.picture) and has_scripted_email(ruled, entry)
    return Empty.NEEDS_BROWSER if is_scripted else own.empty


def _supervises(texts: Sequence[str], above: Sequence[str]) -> QuotedValue[Supervises] | None:
    """Return the highest degree stated. Only the innermost such heading counts, and not if it names both levels."""
    own = [QuotedValue(level, text) for text in texts if (level := supervision(text))]
    headed = [QuotedValue(level, text) for text in above if (level := supervision(_with_level_remark(text)))]
    is_mixed = headed and _BOTH_LEVELS.search(without_list_words(headed[-1].quote))
    return highest_degree(own if is_mixed else own + headed[-1:])


def _with_level_remark(heading: str) -> str:
    """Return a heading without its remarks, except one that is only a level: `教授（博士生导师）`."""
    return " ".join([without_list_words(heading), *_LEVEL_REMARK.findall(heading)])


def _phd_year(texts: Sequence[str]) -> QuotedValue[int] | None:
    dated = (text for text in texts if DOCTORATE.search(text))
    years = dict(found for text in dated for found in doctorate_years(text, is_row=False))
    return QuotedValue(*years.popitem()) if len(years) == 1 else None


def _department(entries: Sequence[LabelledValue], headings: Sequence[str]) -> QuotedValue[str] | None:
    labelled = (entry.value for entry in entries if entry.label is Label.DEPARTMENT and not is_empty(entry.value))
    quote = next(filter(None, labelled), None) or next(filter(is_unit, reversed(headings)), "")
    return QuotedValue(caption_text(quote), quote) if 0 < len(quote) <= _LONGEST_UNIT else None
