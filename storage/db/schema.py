"""The database's tables. A released migration is never edited: add a new one below it."""

import json
from itertools import product

from sqlite_utils import Database, Migrations

from storage.db.first_format import keep_ids_and_reviews

migrations = Migrations("faculty")


@migrations()
def m001_first_tables(db: Database) -> None:
    db.executescript("""
        CREATE TABLE invocations (
            id TEXT PRIMARY KEY, started TEXT NOT NULL, stop_requested INTEGER NOT NULL DEFAULT 0,
            calls INTEGER NOT NULL DEFAULT 0, tokens INTEGER NOT NULL DEFAULT 0);
        CREATE TABLE runs (
            id TEXT PRIMARY KEY, source TEXT NOT NULL, started TEXT NOT NULL, updated TEXT NOT NULL,
            data TEXT NOT NULL);
        CREATE INDEX runs_by_source ON runs (source, started);
        CREATE TABLE invocation_runs (
            invocation TEXT NOT NULL, run TEXT NOT NULL, PRIMARY KEY (invocation, run));
        CREATE TABLE tasks (
            run TEXT NOT NULL, kind TEXT NOT NULL, url TEXT NOT NULL, name TEXT NOT NULL,
            position INTEGER NOT NULL, state TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (run, kind, url, name));

        CREATE TABLE pages (hash TEXT PRIMARY KEY, body BLOB NOT NULL);
        CREATE TABLE fetches (
            run TEXT NOT NULL, url TEXT NOT NULL, render INTEGER NOT NULL,
            page TEXT, final_url TEXT, headers TEXT, rendered INTEGER, gap TEXT, supplied INTEGER NOT NULL,
            PRIMARY KEY (run, url, render));

        CREATE TABLE observations (
            run TEXT NOT NULL, task INTEGER NOT NULL, position INTEGER NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (run, task, position));
        CREATE TABLE decisions (
            run TEXT NOT NULL, task INTEGER NOT NULL, position INTEGER NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (run, task, position));

        CREATE TABLE answers (key TEXT PRIMARY KEY, finish TEXT NOT NULL, data TEXT NOT NULL);
        CREATE TABLE run_answers (run TEXT NOT NULL, key TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (run, key));
        CREATE TABLE attempts (
            id TEXT PRIMARY KEY, invocation TEXT NOT NULL, run TEXT NOT NULL, key TEXT NOT NULL, time TEXT NOT NULL,
            reserved INTEGER NOT NULL, input_tokens INTEGER, output_tokens INTEGER, cached_tokens INTEGER,
            request_id TEXT, error TEXT);
        CREATE INDEX attempts_by_run ON attempts (run, key);
        CREATE TABLE dialects (endpoint TEXT PRIMARY KEY, dialect TEXT NOT NULL);

        CREATE TABLE reviews (id TEXT PRIMARY KEY, time TEXT NOT NULL, data TEXT NOT NULL);
        CREATE TABLE events (id TEXT PRIMARY KEY, run TEXT, time TEXT NOT NULL, data TEXT NOT NULL);
        CREATE INDEX events_by_run ON events (run, time);
        CREATE TABLE exports (
            file TEXT NOT NULL, hash TEXT NOT NULL, time TEXT NOT NULL, rows BLOB NOT NULL, PRIMARY KEY (file, hash));
        CREATE TABLE releases (
            file TEXT NOT NULL, number INTEGER NOT NULL, body BLOB NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (file, number));

        -- Derived from the observations, and made again whenever a source's stamp is out of date.
        CREATE TABLE people (
            source TEXT NOT NULL, position INTEGER NOT NULL, data TEXT NOT NULL, PRIMARY KEY (source, position));
        CREATE TABLE people_stamps (source TEXT PRIMARY KEY, stamp TEXT NOT NULL);
    """)


@migrations()
def m002_mentors(db: Database) -> None:
    db.executescript("""
        CREATE TABLE mentors (
            name TEXT NOT NULL, email TEXT, title TEXT, university TEXT, school TEXT, department TEXT,
            research_direction TEXT, recent_papers TEXT, profile_url TEXT, source_url TEXT, supervises TEXT,
            other_emails TEXT, title_raw TEXT, role TEXT, id TEXT NOT NULL, first_seen TEXT, last_seen TEXT,
            recruiting TEXT, recruiting_year INTEGER, homepage TEXT, grants TEXT);
        -- What each derived table was made from.
        CREATE TABLE stamps (name TEXT PRIMARY KEY, stamp TEXT NOT NULL);
    """)


@migrations()
def m003_person_ids(db: Database) -> None:
    db.executescript("""
        -- Every id that was given, in that order, with the one that is shown for its person.
        CREATE TABLE person_ids (id TEXT PRIMARY KEY, main TEXT NOT NULL);
        -- Derived: the earlier people whom someone may be.
        CREATE TABLE lookalikes (
            id TEXT NOT NULL, other TEXT NOT NULL, name TEXT NOT NULL, last_seen TEXT NOT NULL,
            PRIMARY KEY (id, other));
    """)
    keep_ids_and_reviews(db)


@migrations()
def m004_rulings(db: Database) -> None:
    db.execute(
        "CREATE TABLE rulings (id TEXT PRIMARY KEY, source TEXT NOT NULL, time TEXT NOT NULL, data TEXT NOT NULL)"
    )


@migrations()
def m005_sources_and_sheets(db: Database) -> None:
    db.executescript("""
        -- A source that has no replacement was removed.
        CREATE TABLE source_changes (
            time TEXT NOT NULL, source TEXT NOT NULL, replacement TEXT, PRIMARY KEY (time, source));
        -- The rows of each export, by the id that they carry. Those from before rows had one go by their time.
        CREATE TABLE sheets (id TEXT PRIMARY KEY, time TEXT NOT NULL, rows BLOB NOT NULL);
        INSERT OR IGNORE INTO sheets SELECT 'first ' || time, time, rows FROM exports;
        -- The cells that each import has taken from the rows of one export.
        CREATE TABLE imports (
            time TEXT NOT NULL, sheet TEXT NOT NULL, file TEXT NOT NULL, rows BLOB NOT NULL, PRIMARY KEY (time, sheet));
        -- The hashes of files whose every cell the database has.
        CREATE TABLE known_files (hash TEXT PRIMARY KEY);
        INSERT OR IGNORE INTO known_files SELECT hash FROM exports WHERE hash != '';
        DROP TABLE exports;
    """)


@migrations()
def m006_doubt(db: Database) -> None:
    db.executescript("""
        ALTER TABLE mentors ADD COLUMN doubt TEXT;
        DELETE FROM stamps WHERE name = 'mentors';
    """)


@migrations()
def m007_replaced_notes(db: Database) -> None:
    """Record which note each note replaced, so that a merge can keep notes that were written separately."""
    sql = """SELECT reviews.id, time, data, coalesce(main, json_extract(data, '$.person')) FROM reviews
             LEFT JOIN person_ids ON person_ids.id = json_extract(data, '$.person') ORDER BY time, reviews.id"""
    latest: dict[tuple[str, str], str] = {}
    for key, time, data, person in db.execute(sql).fetchall():
        cells = [(person, column) for column in json.loads(data).get("own_columns", ())]
        if replaced := sorted({latest[cell] for cell in cells if cell in latest}):
            update = "UPDATE reviews SET data = json_set(data, '$.replaces', json(?)) WHERE id = ?"
            db.execute(update, [json.dumps(replaced), key])
        latest |= dict.fromkeys(cells, time)


@migrations()
def m008_review_version(db: Database) -> None:
    """Count the changes to reviews and ids, so that the reviews are parsed again only after a change."""
    db.executescript("CREATE TABLE review_version (number INTEGER NOT NULL); INSERT INTO review_version VALUES (0);")
    for table, change in product(("reviews", "person_ids", "lookalikes"), ("insert", "update", "delete")):
        db.execute(f"""CREATE TRIGGER {table}_{change} AFTER {change} ON {table}
                       BEGIN UPDATE review_version SET number = number + 1; END""")


@migrations()
def m009_career_columns(db: Database) -> None:
    texts = dict.fromkeys(("on_leave", "programmes", "orcid", "scholar", "dblp"), "TEXT")
    for name, kind in {"phd_year": "INTEGER", **texts, "latest_paper_year": "INTEGER"}.items():
        db.execute(f"ALTER TABLE mentors ADD COLUMN {name} {kind}")
    db.execute("DELETE FROM stamps WHERE name = 'mentors'")


@migrations()
def m010_tables_for_sql(db: Database) -> None:
    """Give `mentors` a primary key. It is made again and not renamed, so that the user's own views of it stay valid."""
    for name in ("papers", "changes"):
        if db[name].exists():  # the user's own
            db.execute(f"ALTER TABLE {name} RENAME TO my_{name}")
    columns = ", ".join(
        f"{each.name} {each.type}{' NOT NULL' * each.notnull}{' PRIMARY KEY' * (each.name == 'id')}"
        for each in db["mentors"].columns
    )
    db.executescript(f"""
        CREATE TEMP TABLE old_mentors AS SELECT * FROM mentors;
        DROP TABLE mentors;
        CREATE TABLE mentors ({columns});
        INSERT OR IGNORE INTO mentors SELECT * FROM old_mentors;
        DROP TABLE old_mentors;
        CREATE TABLE papers (
            id TEXT NOT NULL REFERENCES mentors (id), position INTEGER NOT NULL, citation TEXT NOT NULL, year INTEGER,
            PRIMARY KEY (id, position));
        CREATE TABLE changes (
            date TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, university TEXT, school TEXT,
            change TEXT NOT NULL, field TEXT, old_value TEXT, new_value TEXT, source TEXT NOT NULL, run TEXT NOT NULL);
        CREATE INDEX changes_by_source ON changes (source);
        DELETE FROM stamps WHERE name = 'mentors';
    """)
