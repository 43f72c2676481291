"""Migrating a database of the first format, which stored no ids but derived them from the observations."""

import json
from collections import defaultdict
from collections.abc import Sequence

from sqlite_utils import Database

from extraction.document.url_keys import url_key
from extraction.people.person import Person
from extraction.people.reviews import Review, ReviewKind, first_format_version, hold_version, value_version
from extraction.records import Observation, PageKind
from extraction.text.names import name_key


def keep_ids_and_reviews(db: Database) -> None:
    """Store the ids that the table `people` last showed, and update the reviews' hashes."""
    sql = """SELECT data FROM people
             ORDER BY (SELECT min(started) FROM runs WHERE runs.source = people.source), position"""
    people = [Person.model_validate_json(data) for (data,) in db.execute(sql)]
    namesakes: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for person in people:
        namesakes[person.source, name_key(person.name)].append(person)
    db.conn.executemany("INSERT OR IGNORE INTO person_ids VALUES (?1, ?1)", [(person.id,) for person in people])
    _label_observations(db, namesakes)
    _restate_reviews(db, people, namesakes)


def _label_observations(db: Database, namesakes: dict[tuple[str, str], list[Person]]) -> None:
    sql = "SELECT o.rowid, o.data, source, started FROM observations o JOIN runs ON runs.id = o.run"
    labels = []
    for row, data, source, time in db.execute(sql):
        if (seen := Observation.model_validate_json(data)).kind is PageKind.LIST:
            then = [p for p in namesakes.get((source, name_key(seen.name)), ()) if p.first_seen <= time <= p.last_seen]
            labels += [(owner.id, row)] if (owner := _owner(seen, then)) else []
    db.conn.executemany("UPDATE observations SET data = json_set(data, '$.person', ?) WHERE rowid = ?", labels)


def _owner(seen: Observation, namesakes: Sequence[Person]) -> Person | None:
    if len(namesakes) == 1:
        return namesakes[0]
    link = url_key(seen.profile_url or "")
    theirs = (p for p in namesakes if link in map(url_key, p.links) or not set(p.emails).isdisjoint(seen.emails))
    unmarked = (p for p in namesakes if not (link or seen.emails) and seen.url in p.seen_on)
    return next(theirs, None) or next(unmarked, None)


def _restate_reviews(db: Database, people: Sequence[Person], namesakes: dict[tuple[str, str], list[Person]]) -> None:
    """Give each valid review hashes without quotes. Join each added person to the one whom a crawl found later."""
    records: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        records[person.id].append(person)
    for key, data in db.execute("SELECT id, data FROM reviews").fetchall():
        review = Review.model_validate_json(data)
        hashes = {field: list(versions) for field, versions in review.versions.items()}
        for person in (record for each in (review.person, *review.other_ids) for record in records[each]):
            for field in (f for f, versions in review.versions.items() if first_format_version(person, f) in versions):
                hashes[field] += [
                    value_version(person, field),
                    *(hold_version(h) for h in person.holds if h.field is field),
                ]
        db.execute(
            "UPDATE reviews SET data = json_set(data, '$.evidence', json(?)) WHERE id = ?", [json.dumps(hashes), key]
        )
        found = [p for p in namesakes.get((review.source, name_key(review.name)), ()) if p.first_seen > review.time]
        if review.kind is ReviewKind.ADD and found:
            db.execute("INSERT OR IGNORE INTO person_ids VALUES (?, ?)", [review.person, found[-1].id])
