"""The reviews and the ids of each person, parsed once for all of a command's sources."""

from collections import defaultdict

from extraction.people.person import Person
from extraction.people.reviews import IdentityDecisions, Review, ReviewKind
from storage.db.store import Store
from storage.people.ids import joined_ids


class ReviewIndex:
    """`main` maps each id of a person who has several to the id that is shown. `ids` is the reverse."""

    def __init__(self, store: Store) -> None:
        self.reviews = _reviews(store)
        self.decided = IdentityDecisions.by(self.reviews)
        self.splits = sum(review.kind is ReviewKind.SPLIT for review in self.reviews)
        self.added = list({r.person: _added(r) for r in self.reviews if r.kind is ReviewKind.ADD}.values())
        self.lookalikes = {row[0]: row[1:] for row in store.rows("SELECT * FROM lookalikes ORDER BY last_seen")}
        self.main = joined_ids(store)
        self.ids: dict[str, list[str]] = defaultdict(list)
        for each, main in self.main.items():
            self.ids[main].append(each)
        self._by_person: dict[str, list[Review]] = defaultdict(list)
        for review in self.reviews:
            self._by_person[self.main.get(review.person, review.person)].append(review)

    def of(self, any_id: str) -> list[Review]:
        return self._by_person.get(self.main.get(any_id, any_id), [])


def review_index(store: Store) -> ReviewIndex:
    return store.kept("reviews", store.value("SELECT number FROM review_version"), lambda: ReviewIndex(store))


def _reviews(store: Store) -> list[Review]:
    """Return the reviews, oldest first, without the cancelled ones."""
    reviews = list(store.records(Review, "SELECT data FROM reviews ORDER BY time, id"))
    cancelled = {review.cancels for review in reviews}
    return [review for review in reviews if review.time not in cancelled]


def _added(review: Review) -> Person:
    dates = {"first_seen": review.time, "last_seen": review.time}
    return Person(id=review.person, name=review.name, source=review.source, is_added=True, **dates)
