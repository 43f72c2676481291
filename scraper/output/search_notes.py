"""What a search or a filter says about its result. The commands, the web page and the sheets use the same words."""

from collections.abc import Sequence

from extraction.messages import Message, Wording, message, term, verbatim
from extraction.people.person import Person
from extraction.records import Supervises
from scraper.output.phrases import filter_name
from storage.people.search import Found

_MOST_WORDS = 10  # that a line names; a CV has hundreds


def understood(found: Found) -> list[Message]:
    """Return how the text was read: its topics, its filters, and the words that were ignored."""
    filters = tuple(_filter_phrase(name, value) for name, value in found.typed.chosen().items())
    return [
        *([message("search.topics", words=_quoted(found.topics))] if found.topics else []),
        *([message("search.filters", filters=filters)] if filters else []),
        *([message("search.ignored", words=_quoted(found.ignored))] if found.ignored else []),
    ]


def warnings(found: Found) -> list[Message]:
    """Return the words and the filters' values that match nobody, and say so if nobody is on the topic."""
    is_all_near = found.people and all(map(found.is_near, found.people))
    return [
        *unmatched(found),
        *([message("search.not_found", words=_quoted(found.not_found))] if found.not_found else []),
        *([message("search.only_near")] if is_all_near else []),
    ]


def unmatched(found: Found) -> list[Message]:
    return [message("search.unmatched", filter=filter_name(name), value=v) for name, v in found.selection.unmatched]


def counted(found: Found) -> Message:
    counts = found.counts
    parts = (
        (message("search.on_count" if found.topics else "search.fit_count", n=counts.on_topic), True),
        (message("search.near_count", n=counts.near), counts.near),
        (message("search.unknown_count", n=counts.unknown), counts.unknown),
    )
    return message("phrase.parts", parts=tuple(part for part, is_said in parts if is_said))


def marks(found: Found, person: Person) -> list[Message]:
    """Return what must be said beside a person: that they are only near the topic, or that a filter can't tell."""
    unknown = [message("search.unknown", filter=filter_name(name)) for name in found.unknown(person)]
    return [message("search.near"), *unknown] if found.is_near(person) else unknown


def reasons(found: Found, people: Sequence[Person], words: Wording) -> dict[str, list[str]] | None:
    """Return a sheet's column `because` by id: the marks, then the matching lines. None if there is nothing to say."""
    if not (found.ranked or found.filters.research or found.selection.unknown):
        return None
    return {
        person.id: [*(f"[{words(mark)}]" for mark in marks(found, person)), *(q.text for q in found.because(person))]
        for person in people
    }


def _filter_phrase(name: str, value: object) -> Message:
    if value is True:
        return filter_name(name)
    if isinstance(value, Supervises):
        return message("search.filter", filter=filter_name(name), values=(term(value, "filter"),))
    values = value if isinstance(value, tuple) else (value,)
    return message("search.filter", filter=filter_name(name), values=tuple(verbatim(str(each)) for each in values))


def _quoted(words: Sequence[str]) -> tuple[Message, ...]:
    return (*(verbatim(f"“{word}”") for word in words[:_MOST_WORDS]), *[verbatim("…")] * (len(words) > _MOST_WORDS))
