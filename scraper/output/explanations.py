"""Everything that the database knows about one name."""

from collections.abc import Iterator
from typing import NamedTuple

from extraction.document.outline import Outline, outline_of
from extraction.messages import Message
from extraction.people.person import Person
from extraction.people.reviews import Review
from extraction.pipeline import find_entries
from extraction.records import Decision, Observation, Page, PageKind
from extraction.text.names import find_name, name_key
from extraction.text.privacy import redact
from storage.db.store import Store
from storage.people.people import Overlay, called, everyone
from storage.runs.pages import fetches_of
from storage.runs.runs import Run, State, all_runs
from storage.runs.tasks import decisions_of, observations_of, tasks_of

_MOST_PAGES = 10
_QUOTE_CHARACTERS = 200


class Explanation(NamedTuple):
    person: Person
    observations: list[Observation]
    reviews: list[Review]


class PageWithName(NamedTuple):
    """A saved page that shows a name which is not in the export, with the reasons why it was left out."""

    run: Run
    url: str
    is_list: bool
    quote: str
    reasons: list[Message]
    decisions: list[Decision]


def explanations(store: Store, name: str) -> list[Explanation]:
    """Return everyone who has this name or id, with their observations and reviews."""
    people, overlay = called(everyone(store), name), Overlay(store)
    return [Explanation(person, _observations(store, person), overlay.reviews_of(person)) for person in people]


def _observations(store: Store, person: Person) -> list[Observation]:
    runs = [run for run in all_runs(store) if (run.source, run.started) == (person.source, person.last_seen)]
    key, ids = name_key(person.listed_name), (person.id, *person.other_ids)
    seen = [each for run in runs for each in observations_of(store, run.id)]
    links = {*person.links, *(each.profile_url for each in seen if each.person in ids)} - {None}
    return [
        each
        for each in seen
        if each.person in ids
        or (name_key(each.name) == key and (each.profile_url in links or not (each.person or each.profile_url)))
    ]


def pages_with_name(store: Store, name: str) -> list[PageWithName]:
    """Return the saved pages that show the name, from each source's newest run."""
    newest = {(run.source, run.state is State.REJECTED): run for run in all_runs(store)}
    found = (page for run in newest.values() for page in _pages_in(store, run, name))
    return sorted(found, key=lambda page: not page.is_list)[:_MOST_PAGES]


def _pages_in(store: Store, run: Run, name: str) -> Iterator[PageWithName]:
    lists = {task.url: task.label for task in tasks_of(store, run.id, PageKind.LIST)}
    decided = {task.url: decisions for task, decisions in decisions_of(store, run.id)}
    for url, _, fetched in fetches_of(store, run.id):
        outline = outline_of(fetched) if isinstance(fetched, Page) else None
        if outline and (line := next((line for line in outline.lines if find_name(name, line.text)), None)):
            reasons = _reasons(outline, lists[url], name) if url in lists else []
            about = [d for d in decided.get(url, ()) if find_name(name, "\n".join((d.text, *d.dropped)))]
            yield PageWithName(run, url, url in lists, redact(line.text)[:_QUOTE_CHARACTERS], reasons, about)


def _reasons(outline: Outline, label: str, name: str) -> list[Message]:
    rejected = find_entries(outline, label).rejected
    return list(dict.fromkeys(each.reason for each in rejected if find_name(name, each.text)))
