"""The table `mentors`: the default export's rows, as plain text that any SQLite tool can read."""

from storage.people import everyone, stamp
from storage.selection import Filters, select
from storage.sheets import COLUMNS, row_of
from storage.store import Store


def update_mentors(store: Store) -> None:
    """Write the table again, if a run or a review has changed since it was written."""
    if store.value("SELECT stamp FROM stamps WHERE name = 'mentors'") == stamp(store):
        return
    with store.transaction():
        rows = map(row_of, select(everyone(store), Filters()).people)
        store.execute("DELETE FROM mentors")
        sql = f"INSERT INTO mentors ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"
        store.execute_many(sql, ([row[column] or None for column in COLUMNS] for row in rows))
        store.execute("REPLACE INTO stamps VALUES ('mentors', ?)", stamp(store))
