"""All that rules can say of one person on a list."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.document.captions import bare, is_unit
from extraction.document.labels import Entry, Label, entries_in
from extraction.document.outline import Line
from extraction.document.tables import NAME_LABELS, label_holds
from extraction.fields.emails import OwnAddresses, addresses_in, own_addresses
from extraction.fields.name_shapes import Shape
from extraction.fields.privacy import no_contact, redact
from extraction.fields.research import topics_in
from extraction.fields.roles import role_in
from extraction.fields.titles import supervision
from extraction.lists.roles import Above, Said, posts_in, role_of, title_of, without_list_words
from extraction.lists.witness import Sighting, Witness
from extraction.records import Empty, Evidence, Field, Hold, HoldKind, Observation, PageKind, Supervises

_LONGEST_QUOTE = 200
_LONGEST_UNIT = 100


def describe(witness: Witness, sighting: Sighting) -> Observation:
    mention, above = sighting.mention, _above(witness, sighting)
    lines = [_labelled(line, witness) for line in witness.lines_of(sighting)]
    entries = entries_in(lines)
    posts = _posts(sighting, lines, entries)
    title = title_of(posts, mention.before, above)
    role, role_quote = role_of([*posts, *filter(role_in, [mention.before])], above)
    addresses = _addresses(witness, sighting.name, lines, posts)
    topics, topics_quote = topics_in(lines) if len(lines) > 1 or mention.rest else ((), "")
    supervises, supervises_quote = _supervises(lines, above)
    department = _department(entries, above)
    link = None if sighting.link in witness.shared else sighting.link
    name_quote = _name_quote(sighting, witness)
    quotes = {
        Field.NAME: name_quote,
        Field.ROLE: role_quote,
        Field.TITLE: title.quote,
        Field.EMAIL: addresses.quote,
        Field.RESEARCH: topics_quote,
        Field.SUPERVISES: supervises_quote,
        Field.DEPARTMENT: department.quote,
        Field.PROFILE_URL: name_quote if link else "",
    }
    thin = mention.shape is Shape.WEAK and len(lines) == 1 and not (link or mention.rest)
    return Observation(
        kind=PageKind.LIST,
        url=witness.outline.url,
        name=sighting.name,
        role=role,
        title=title.value,
        emails=addresses.emails,
        research=topics,
        supervises=supervises,
        profile_url=link,
        department=department.value,
        group=sighting.group,
        evidence=_evidence(quotes, sighting, witness),
        empty={Field.EMAIL: addresses.empty} if addresses.empty else {},
        holds=tuple(filter(None, [*addresses.holds, no_contact(lines), _doubt(sighting.name) if thin else None])),
    )


def _above(witness: Witness, sighting: Sighting) -> Above:
    column = witness.columns.get(sighting.line)
    headings = (heading.text for heading in witness.headings.above(sighting.line))
    inner = [*headings, column.label if column and not label_holds(column.label) else "", sighting.mention.label]
    return Above(witness.page_headings, tuple(filter(None, inner)), witness.sets_faculty_apart)


def _labelled(line: Line, witness: Witness) -> Line:
    """A cell with its column's label before it, as a card would have it."""
    column = witness.columns.get(line.number)
    if not column or not column.label or label_holds(column.label) in NAME_LABELS:
        return line
    return replace(line, text=f"{column.label}：{line.text}")


def _evidence(quotes: dict[Field, str], sighting: Sighting, witness: Witness) -> dict[Field, Evidence]:
    """Quotes are as the page shows them, without the column labels that were put in."""
    labels = {witness.columns[number].label for number in sighting.record if number in witness.columns}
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
    reason = "it stands among names but hardly looks like one, and has no link, title or address"
    return Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=reason, quote=name)


def _posts(sighting: Sighting, lines: Sequence[Line], entries: Sequence[Entry]) -> list[str]:
    """Those that are labelled as titles come first."""
    named = range(sighting.line, sighting.line + sighting.mention.height)
    labelled = [entry.value for entry in entries if entry.label is Label.TITLE and entry.value]
    return labelled + posts_in([sighting.mention.rest, *(line.text for line in lines if line.number not in named)])


def _addresses(witness: Witness, name: str, lines: Sequence[Line], posts: Sequence[str]) -> OwnAddresses:
    """The person's own posts are left out, since "Coordinator" above an address would make it someone else's."""
    found = own_addresses(name, [line for line in lines if line.text not in posts or addresses_in([line])])
    if not found.emails or witness.shared.isdisjoint(found.emails):
        return found
    emails = tuple(email for email in found.emails if email not in witness.shared)
    if not emails:
        return OwnAddresses(empty=Empty.NOT_THEIRS)
    return replace(found, emails=emails, quote=found.quote if emails[0] == found.emails[0] else emails[0])


def _supervises(lines: Sequence[Line], above: Above) -> tuple[Supervises | None, str]:
    """Only the innermost heading that speaks of supervising counts: the page may be called "博导、硕导"."""
    own = [(level, line.text) for line in lines if (level := supervision(line.text))]
    headed = [(level, text) for text in above.all if (level := supervision(without_list_words(text)))]
    return min(own + headed[-1:], key=lambda each: each[0] is not Supervises.DOCTORAL, default=(None, ""))


def _department(entries: Sequence[Entry], above: Above) -> Said:
    labelled = (entry.value for entry in entries if entry.label is Label.DEPARTMENT)
    quote = next(filter(None, labelled), None) or next(filter(is_unit, reversed(above.inner)), "")
    return Said(bare(quote), quote) if 0 < len(quote) <= _LONGEST_UNIT else Said()
