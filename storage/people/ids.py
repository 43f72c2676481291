"""Which ids belong to one person. Joined ids stay joined, and the oldest one in this database is shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from extraction.people.across_sources import matches
from extraction.people.matcher import Match
from extraction.people.person import Person
from extraction.people.reviews import Review
from storage.db.store import Store


class _Groups:
    """Groups of ids. `main` maps each id to the oldest id of its group."""

    def __init__(self, rows: Iterable[tuple[str, str]]) -> None:
        self.main = dict(rows)
        self._order = {each: number for number, each in enumerate(self.main)}
        self.members: dict[str, list[str]] = defaultdict(list)
        for each, main in self.main.items():
            self.members[main].append(each)

    def join(self, *ids: str) -> None:
        for each in ids:
            if each not in self.main:
                self.main[each], self._order[each], self.members[each] = each, len(self._order), [each]
        first, *others = sorted({self.main[each] for each in ids}, key=self._order.__getitem__)
        for other in others:
            self.main |= dict.fromkeys(self.members[other], first)
            self.members[first] += self.members.pop(other)


def _stored(store: Store) -> _Groups:
    return _Groups(store.rows("SELECT id, main FROM person_ids ORDER BY rowid"))


def _save(store: Store, groups: _Groups) -> None:
    sql = "INSERT INTO person_ids VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET main = ?2 WHERE main != ?2"
    store.execute_many(sql, groups.main.items())


def join_ids(store: Store, joins: Iterable[Sequence[str]]) -> None:
    """Record that the ids in each of these sets belong to one person."""
    with store.transaction():
        groups = _stored(store)
        for ids in joins:
            groups.join(*ids)
        _save(store, groups)


def joined_ids(store: Store) -> dict[str, str]:
    """Map each id of a person who has several to the id that is shown."""
    others = dict(store.rows("SELECT id, main FROM person_ids WHERE id != main"))
    return others | {main: main for main in others.values()}


def update_ids(store: Store, records: Sequence[Person], reviews: Sequence[Review]) -> None:
    """Store everyone's ids, join those of one person, and store the pairs that may be one person."""
    groups = _stored(store)
    for record in records:
        groups.join(*record.other_ids, record.id)
    for review in reviews:
        groups.join(review.person, *review.other_ids)
    splits = [(review.person, review.split_off) for review in reviews if review.split_off in groups.main]
    pairs = list(matches(records))
    listing = _listing(records)
    for earlier, later, result in pairs:
        sides = {groups.main[earlier.id], groups.main[later.id]}
        if (
            result is Match.SAME
            and len(sides) == 2
            and not any(sides == {groups.main[a], groups.main[b]} for a, b in splits)
        ):
            first, second = ({s for each in groups.members[side] for s in listing.get(each, ())} for side in sides)
            if first.isdisjoint(second):  # a source that lists both has told them apart
                groups.join(earlier.id, later.id)
    _save(store, groups)
    # Across sources, the same name proves little. Hold the person only if the earlier one has a review.
    reviewed = {groups.main[review.person] for review in reviews}
    doubts = [(b, a) for a, b, result in pairs if result is Match.DOUBTFUL and groups.main[a.id] in reviewed]
    by_id = {record.id: record for record in records}
    doubts += [(record, by_id[each]) for record in records for each in record.maybe if each in by_id]
    store.execute("DELETE FROM lookalikes")
    store.execute_many(
        "REPLACE INTO lookalikes VALUES (?, ?, ?, ?)",
        ((b.id, groups.main[a.id], a.name, a.last_seen) for b, a in doubts if groups.main[a.id] != groups.main[b.id]),
    )


def _listing(records: Sequence[Person]) -> dict[str, set[str]]:
    """Map each id to the sources that list it now."""
    sources: dict[str, set[str]] = defaultdict(set)
    for record in records:
        if not (record.gone or record.is_added):
            sources[record.id].add(record.source)
    return sources
