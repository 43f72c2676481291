"""Reading and exporting what crawls have stored."""

import os
import warnings
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, TypedDict, Unpack

from pydantic import ValidationError

from extraction.messages import Message, message
from faculty_scraper.records import Match, Person
from faculty_scraper.searches import SearchResult
from faculty_scraper.settings import config_of
from faculty_scraper.trackers import TrackResult
from scraper import demo
from scraper.config import Config
from scraper.output import phrases, search_notes, tracking
from scraper.output.chinese_sheets import style_for
from scraper.output.terminal import language, say, worded
from storage.database import open_store
from storage.db.store import Store
from storage.errors import WrongUsage
from storage.people.people import everyone
from storage.people.search import Found
from storage.people.selection import Filters, select
from storage.sheets import exports
from storage.sheets.formats import Sheet, format_of

# The filters that take one text or several, with their names in `Filters`.
_REPEATABLE = {
    "university": "universities",
    "department": "departments",
    "title": "titles",
    "research": "research",
    "status": "statuses",
    "column": "columns",
}


class Chosen(TypedDict, total=False):
    """The filters of `faculty export`. `everyone` is `--all`, and `source` is the URL that a crawl began at."""

    university: str | Sequence[str]
    department: str | Sequence[str]
    title: str | Sequence[str]
    research: str | Sequence[str]
    supervises: str | None
    recruiting: bool
    early_career: bool
    published_since: int | None
    keep_unknown: bool | None
    has_email: bool
    has_doubt: bool
    starred: bool
    status: str | Sequence[str]
    column: str | Sequence[str]
    new_since: date | None
    everyone: bool
    source: str | None


class Database:
    """The people that crawls have stored, with reviews applied. Each call opens the database and closes it again."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __repr__(self) -> str:
        return f"Database({str(self._path)!r})"

    def mentors(self, **filters: Unpack[Chosen]) -> list[Person]:
        """Return the rows that `export` would write."""
        with open_store(self._path) as store:
            found = _selected(store, filters_of(filters))
        _warn_of(found)
        return [Person._of(person) for person in found.people]

    def match(
        self,
        text: str = "",
        *,
        top: int = 15,
        cv: str | os.PathLike[str] | None = None,
        send_cv: bool = False,
        settings: Mapping[str, Any] | None = None,
        **filters: Unpack[Chosen],
    ) -> list[Match]:
        """Return the mentors whose research fits a topic, a paragraph or a CV, best first, as `faculty match` does."""
        return self.search(text, top=top, cv=cv, send_cv=send_cv, settings=settings, **filters).people

    def search(
        self,
        text: str = "",
        *,
        top: int = 15,
        cv: str | os.PathLike[str] | None = None,
        send_cv: bool = False,
        settings: Mapping[str, Any] | None = None,
        **filters: Unpack[Chosen],
    ) -> SearchResult:
        """Return what `match` returns, with how the text was read and who was left out."""
        from faculty_scraper.matches import find

        if top < 1:
            raise WrongUsage(message("match.bad_top"))
        chosen = filters_of(filters)
        with open_store(self._path) as store:
            found = find(store, config_of(settings), text, Path(cv) if cv else None, send_cv, chosen)
        _warn_of(found)
        return SearchResult._of(found, top)

    def export(
        self,
        file: str | os.PathLike[str],
        *,
        chinese: bool = False,
        force: bool = False,
        verbose: bool = False,
        **filters: Unpack[Chosen],
    ) -> int:
        """Write a .csv, .xlsx or .jsonl file, and return its number of people. Only `force` replaces an edited file."""
        file, chosen = Path(file), filters_of(filters)
        format_of(file)
        with open_store(self._path) as store:
            found, style = _selected(store, chosen), style_for(chinese, language())
            because = search_notes.reasons(found, found.people, style.words) if found.selection.unknown else None
            force = force or demo.is_left_over(file, store)
            exports.export(store, file, Sheet(found.people, style, chosen.everyone, because), force)
        if verbose:
            _say_written(found, file)
        else:
            _warn_of(found)
        return len(found.people)

    def track(self, file: str | os.PathLike[str], *, chinese: bool | None = None) -> TrackResult:
        """Take a tracker's edits in and update it, as `faculty track` does. `chinese` sets a new file's language."""
        from scraper.inputs.trackers import track  # its libraries are slow to import

        spoken = language() if chinese is None else "zh" if chinese else "en"
        with open_store(self._path) as store:
            return TrackResult(**tracking.record_of(track(store, Path(file), Config.load().user, spoken)))


def open_database(path: str | os.PathLike[str] | None = None) -> Database:
    """Return the database that a crawl made: by default, the one that FACULTY_DB names."""
    with open_store(Path(path) if path else Config.load().db) as store:
        return Database(store.path)


def filters_of(chosen: Mapping[str, Any]) -> Filters:
    values: dict[str, Any] = {}
    for name, value in chosen.items():
        if name not in Chosen.__annotations__:
            raise TypeError(f"There is no filter {name!r}. The filters are: {', '.join(Chosen.__annotations__)}.")
        values[_REPEATABLE.get(name, name)] = (value,) if name in _REPEATABLE and isinstance(value, str) else value
    try:
        return Filters(**{name: v for name, v in values.items() if v is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise WrongUsage(message("library.bad_filter", name=problem["loc"][0], why=problem["msg"])) from None


def _selected(store: Store, filters: Filters) -> Found:
    return Found(select(everyone(store), filters), filters)


def _warn_of(found: Found) -> None:
    for said in search_notes.unmatched(found):
        warnings.warn(worded(said), stacklevel=3)


def _say_written(found: Found, file: Path) -> None:
    selection, is_everyone = found.selection, found.filters.everyone

    def people(n: int) -> Message:
        return message("count.people", n=n) if is_everyone else message("count.mentors", n=n)

    say(message("written.people", who=people(len(selection.people)), file=file))
    if not is_everyone and (gone := sum(person.gone for person in selection.people)):
        say(message("shortlist.gone", n=gone), "yellow")
    if selection.held:
        say(message("written.held", n=selection.held), "yellow")
    if selection.rejected:
        say(message("written.rejected", n=selection.rejected))
    for name, number in selection.unjudged.items():
        say(message("written.unjudged", filter=phrases.filter_name(name), who=people(number)), "yellow")
    if selection.left_out:
        say(message("match.to_keep"))
    if selection.unknown:
        say(message("match.kept", n=len(selection.unknown)), "yellow")
    for said in search_notes.unmatched(found):
        say(said, "yellow")
