import sqlite3
from contextlib import closing

from storage.people.columns import COLUMNS
from tests.observed import listed, store_run
from tests.product import NAMES


def test_the_table_is_the_default_export_after_every_command(faculty, site):
    def names_in_table():
        with closing(sqlite3.connect("faculty.db")) as db:
            rows = db.execute(f"select {', '.join(COLUMNS)} from mentors").fetchall()
        faculty("export", "mentors.csv")
        assert rows == [tuple(row[column] or None for column in COLUMNS) for row in faculty.sheet()]
        return [row[0] for row in rows]

    faculty.crawl(site.url("/people.html"), "--no-export")
    assert names_in_table() == NAMES[:6]
    faculty("review", "reject", NAMES[0])
    assert names_in_table() == NAMES[1:6]
    store_run(faculty.folder / "node.db", [listed("顾砚", "/a")])
    faculty("merge", "node.db")
    assert names_in_table() == [*NAMES[1:6], "顾砚"]
    faculty("reject")
    assert names_in_table() == NAMES[1:6]
