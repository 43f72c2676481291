"""What to tell the user after a tracker was updated."""

from collections.abc import Iterator, Sequence
from typing import Any

from extraction.messages import Message, message
from extraction.people.person import Person
from scraper.catalogue import words
from scraper.output.phrases import first_few, heading
from storage.sheets.tracker import Tracked

_CHARACTERS_SHOWN = 80


def done(tracked: Tracked) -> Iterator[Message]:
    imported = tracked.imported
    if imported.noted or imported.corrected:
        yield message("track.taken", noted=imported.noted, corrected=imported.corrected)
    if tracked.added:
        yield message("track.added", names=_names(tracked.added))
    if tracked.changed:
        yield message("track.changed", names=_names(tracked.changed))
    if tracked.due:
        yield message("track.due", names=_names(tracked.due))
    if not tracked.people:
        yield message("shortlist.empty")


def problems(tracked: Tracked) -> Iterator[Message]:
    for (place, column, text), name, stored, why in tracked.unsettled:
        texts = {"text": _short(text), "stored": _short(stored)}
        yield message("track.left", place=place.named, name=name, column=heading(column), why=why, **texts)
    for place, column, text in tracked.no_dates:
        yield message("track.no_date", place=place.named, column=heading(column), text=_short(text))
    for place, _, text in tracked.strangers:
        yield message("track.stranger", place=place.named, text=_short(text))


def record_of(tracked: Tracked) -> dict[str, Any]:
    """Return the result as JSON, for `--json` and the library. People are given by name."""
    groups = {"people": tracked.people, "added": tracked.added, "changed": tracked.changed, "due": tracked.due}
    counts = {"noted": tracked.imported.noted, "corrected": tracked.imported.corrected}
    names = {key: [person.name for person in people] for key, people in groups.items()}
    return {**names, **counts, "problems": list(map(words, problems(tracked)))}


def _names(people: Sequence[Person]) -> str:
    return first_few([person.name for person in people])


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text[:_CHARACTERS_SHOWN] + "…" * (len(text) > _CHARACTERS_SHOWN)
