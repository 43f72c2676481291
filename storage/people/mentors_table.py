"""The table `mentors`: the default export's rows, as plain text that any SQLite tool can read."""

from datetime import date

from extraction.people.person import Person
from storage.db.store import Store
from storage.errors import UserError
from storage.people.columns import COLUMNS, DOUBT, doubt_of, row_of
from storage.people.people import everyone, stamp
from storage.people.selection import Filters, select


def update_mentors(store: Store) -> None:
    """Write the table again, if a run, a review or the day has changed since it was written. Leaves end by date."""
    wanted = f"{stamp(store)} {date.today()}"
    if store.value("SELECT stamp FROM stamps WHERE name = 'mentors'") == wanted:
        return
    with store.transaction():
        mentors = select(everyone(store), Filters()).people
        store.execute("DELETE FROM mentors")
        sql = f"INSERT INTO mentors ({', '.join(COLUMNS)}, {DOUBT}) VALUES ({'?, ' * len(COLUMNS)}?)"
        store.execute_many(sql, map(_values, mentors))
        store.execute("REPLACE INTO stamps VALUES ('mentors', ?)", wanted)


def _values(person: Person) -> list[str | None]:
    row = row_of(person)
    return [*(row[column] or None for column in COLUMNS), doubt_of(person, UserError.wording)]
