"""Signs that a page lists people whom nobody has named."""

from collections import Counter
from collections.abc import Collection, Iterator

from extraction.document.captions import names_people
from extraction.document.lines import Line
from extraction.fields.emails import emails_in, is_someone_elses
from extraction.fields.names import name_key
from extraction.fields.privacy import redact
from extraction.gaps import Gap, GapKind
from extraction.lists.families import FEWEST
from extraction.lists.witness import Witness
from extraction.messages import message
from extraction.records import Observation

_LONGEST_ENTRY = 60
_QUOTED = 40


def missed_gap(witness: Witness, people: Collection[Observation]) -> Gap | None:
    """A gap if entries like the people's own, or several personal addresses, are left beside the `people` found."""
    keys = {name_key(person.name) for person in people}
    if entries := [line for line in _unread_entries(witness) if name_key(line.text) not in keys]:
        example = redact(entries[0].text)[:_QUOTED]
        reason = message("audit.unread_entries", n=len(entries), example=example)
    elif len(spare := _spare_emails(witness, people)) >= FEWEST:
        reason = message("audit.spare_emails", n=len(spare))
    else:
        return None
    return Gap(kind=GapKind.UNREAD, url=witness.outline.url, reason=reason)


def _unread_entries(witness: Witness) -> Iterator[Line]:
    """Links that stand among the names, at a path where nearly every link is a name."""
    linked = [each for each in witness.sightings if each.link and not each.mention.pieces]
    named = Counter(each.mention.line.pieces[0].path for each in linked)
    among = witness.outline.lines[linked[0].line : linked[-1].line] if linked else []
    taken = witness.recorded | witness.outline.menus | {heading.line.number for heading in witness.headings}
    spare = [line for line in among if line.number not in taken and _is_entry(line, witness)]
    unnamed = Counter(line.pieces[0].path for line in spare)
    return (line for line in spare if named[line.pieces[0].path] >= FEWEST * unnamed[line.pieces[0].path])


def _is_entry(line: Line, witness: Witness) -> bool:
    return (
        1 < len(line.text) <= _LONGEST_ENTRY
        and witness.outline.leads_away(line.pieces[0])
        and not names_people(line.text)
    )


def _spare_emails(witness: Witness, people: Collection[Observation]) -> set[str]:
    taken = witness.recorded | witness.outline.menus
    found = emails_in([line for line in witness.outline.lines if line.number not in taken])
    personal = {each.email for each in found if not is_someone_elses(each, "", witness.outline.url)}
    return personal.difference(*(person.emails for person in people))
