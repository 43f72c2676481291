"""All that rules can say of one person on a list."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from extraction.document.captions import caption_text, is_unit
from extraction.document.labels import NAME_LABELS, Label, LabelledValue, field_label, labelled_values
from extraction.document.lines import Line
from extraction.fields.emails import OwnEmails, emails_in, own_emails
from extraction.fields.name_shapes import Shape
from extraction.fields.privacy import no_contact, redact
from extraction.fields.quoted import QuotedValue
from extraction.fields.research import topics_in
from extraction.fields.roles import role_in
from extraction.fields.titles import supervision
from extraction.lists.roles import Above, posts_in, role_of, title_of, without_list_words
from extraction.lists.witness import Sighting, Witness
from extraction.messages import message
from extraction.records import Empty, Evidence, Field, Hold, HoldKind, Observation, PageKind, Supervises

_LONGEST_QUOTE = 200
_LONGEST_UNIT = 100


def describe(witness: Witness, sighting: Sighting) -> Observation:
    """Return all that the rules can say of one person on a list."""
    mention, above = sighting.mention, _above(witness, sighting)
    lines = [_labelled(line, witness) for line in witness.lines_of(sighting)]
    entries = labelled_values(lines)
    posts = _posts(sighting, lines, entries)
    own = _emails(witness, sighting.name, lines, posts)
    link = None if sighting.link in witness.shared else sighting.link
    name_quote = _name_quote(sighting, witness)
    stated: dict[Field, QuotedValue[Any] | None] = {
        Field.NAME: QuotedValue(sighting.name, name_quote),
        Field.ROLE: role_of([*posts, *filter(role_in, [mention.before])], above),
        Field.TITLE: title_of(posts, mention.before, above),
        Field.RESEARCH: topics_in(lines) if len(lines) > 1 or mention.rest else None,
        Field.SUPERVISES: _supervises(lines, above),
        Field.DEPARTMENT: _department(entries, above),
        Field.PROFILE_URL: QuotedValue(link, name_quote) if link else None,
    }
    found = {field: each for field, each in stated.items() if each}
    quotes = {field: each.quote for field, each in found.items()} | {Field.EMAIL: own.quote}
    thin = mention.shape is Shape.WEAK and len(lines) == 1 and not (link or mention.rest)
    return Observation(
        kind=PageKind.LIST,
        url=witness.outline.url,
        emails=own.emails,
        group=sighting.group,
        headings=above.inner,
        evidence=_evidence(quotes, sighting, witness),
        empty={Field.EMAIL: own.empty} if own.empty else {},
        email_picture=own.picture,
        holds=tuple(filter(None, [*own.holds, no_contact(lines), _doubt(sighting.name) if thin else None])),
        **{field.value: each.value for field, each in found.items()},
    )


def _above(witness: Witness, sighting: Sighting) -> Above:
    column = witness.outline.columns.get(sighting.line)
    headings = (heading.text for heading in witness.headings.above(sighting.line))
    inner = [*headings, column.label if column and not field_label(column.label) else "", sighting.mention.label]
    return Above(witness.page_headings, tuple(filter(None, inner)), witness.sets_faculty_apart)


def _labelled(line: Line, witness: Witness) -> Line:
    """A cell with its column's label before it, as a card would have it."""
    column = witness.outline.columns.get(line.number)
    if not column or not column.label or field_label(column.label) in NAME_LABELS:
        return line
    return replace(line, text=f"{column.label}：{line.text}")


def _evidence(quotes: dict[Field, str], sighting: Sighting, witness: Witness) -> dict[Field, Evidence]:
    """Quotes are as the page shows them, without the column labels that were put in."""
    labels = {witness.outline.columns[number].label for number in sighting.record if number in witness.outline.columns}
    shown = {
        field: parts[2] if (parts := quote.partition("："))[0] in labels and parts[2] else quote
        for field, quote in quotes.items()
    }
    return {
        field: Evidence(url=witness.outline.url, quote=redact(quote)[:_LONGEST_QUOTE])
        for field, quote in shown.items()
        if quote
    }


def _name_quote(sighting: Sighting, witness: Witness) -> str:
    mention = sighting.mention
    parts = mention.pieces or witness.outline.lines[sighting.line : sighting.line + mention.height]
    return " ".join(part.text for part in parts)


def _doubt(name: str) -> Hold:
    reason = message("doubt.name")
    return Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=reason, quote=name)


def _posts(sighting: Sighting, lines: Sequence[Line], entries: Sequence[LabelledValue]) -> list[str]:
    """Return the texts that give the person's posts, the labelled ones first."""
    named = range(sighting.line, sighting.line + sighting.mention.height)
    labelled = [entry.value for entry in entries if entry.label is Label.TITLE and entry.value]
    return labelled + posts_in([sighting.mention.rest, *(line.text for line in lines if line.number not in named)])


def _emails(witness: Witness, name: str, lines: Sequence[Line], posts: Sequence[str]) -> OwnEmails:
    """Return their own emails. Their posts are left out, since "Coordinator" above an email would disown it."""
    found = own_emails(name, [line for line in lines if line.text not in posts or emails_in([line])])
    if not found.emails or witness.shared.isdisjoint(found.emails):
        return found
    emails = tuple(email for email in found.emails if email not in witness.shared)
    if not emails:
        return OwnEmails(empty=Empty.NOT_THEIRS)
    return replace(found, emails=emails, quote=found.quote if emails[0] == found.emails[0] else emails[0])


def _supervises(lines: Sequence[Line], above: Above) -> QuotedValue[Supervises] | None:
    """Only the innermost heading that speaks of supervising counts: the page may be called "博导、硕导"."""
    own = [QuotedValue(level, line.text) for line in lines if (level := supervision(line.text))]
    headed = [QuotedValue(level, text) for text in above.all if (level := supervision(without_list_words(text)))]
    return min(own + headed[-1:], key=lambda each: each.value is not Supervises.DOCTORAL, default=None)


def _department(entries: Sequence[LabelledValue], above: Above) -> QuotedValue[str] | None:
    labelled = (entry.value for entry in entries if entry.label is Label.DEPARTMENT)
    quote = next(filter(None, labelled), None) or next(filter(is_unit, reversed(above.inner)), "")
    return QuotedValue(caption_text(quote), quote) if 0 < len(quote) <= _LONGEST_UNIT else None
