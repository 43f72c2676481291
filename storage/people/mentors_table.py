"""The tables `mentors` and `papers`: the default export's rows, as plain text that any SQLite tool can read."""

from collections.abc import Sequence

from extraction.fields.careers import year_in
from extraction.people.person import Person
from storage.db.store import Store
from storage.errors import UserError
from storage.people.columns import COLUMNS, DOUBT, doubt_of, row_of
from storage.people.selection import Filters, select


def update_mentors(store: Store, people: Sequence[Person]) -> None:
    mentors = select(people, Filters()).people
    store.execute("DELETE FROM papers")
    store.execute("DELETE FROM mentors")
    sql = f"INSERT INTO mentors ({', '.join(COLUMNS)}, {DOUBT}) VALUES ({'?, ' * len(COLUMNS)}?)"
    store.execute_many(sql, map(_values, mentors))
    papers = ((p.id, n, paper, year_in(paper) or None) for p in mentors for n, paper in enumerate(p.papers, 1))
    store.execute_many("INSERT INTO papers VALUES (?, ?, ?, ?)", papers)


def _values(person: Person) -> list[str | None]:
    row = row_of(person)
    return [*(row[column] or None for column in COLUMNS), doubt_of(person, UserError.wording)]
