"""A person as a row of a tracker."""

from extraction.messages import Message, Wording, message
from extraction.people.person import Person
from extraction.people.shortlist import STAR, WHAT_CHANGED, is_starred, same_form
from storage.db.store import Store
from storage.people.columns import DOUBT, Row, doubt_of, row_of
from storage.reports.news import Timelines
from storage.sheets.workbook_writer import fitted


def tracker_row(store: Store, person: Person, timelines: Timelines, words: Wording) -> Row:
    """Return the person's cells, as they read back from a workbook."""
    changes = "\n".join(map(words, (*_warnings(person), *timelines.since_starred(store, person))))
    row = row_of(person.as_listed()) | {DOUBT: doubt_of(person, words) or "", WHAT_CHANGED: changes}
    row |= {"held": "; ".join(words(hold.reason) for hold in person.shown_holds), "gone": "yes" * person.gone}
    return {column: same_form(column, fitted(text)) for column, text in row.items()}


def _warnings(person: Person) -> list[Message]:
    """Return the reasons not to write to the person now."""
    reasons = {
        message("track.gone"): person.gone,
        message("track.no_contact"): person.wants_no_contact,
        message("track.held"): person.held and not (person.gone or person.wants_no_contact),
        message("track.rejected"): person.rejected,
        message("track.unstarred"): STAR in person.own_columns and not is_starred(person),
    }
    return [reason for reason, applies in reasons.items() if applies]
