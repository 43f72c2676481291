"""Reading and exporting what crawls have stored."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, TypedDict, Unpack

from pydantic import ValidationError

from extraction.messages import Message, message
from extraction.people import person as people_records
from extraction.people.shortlist import STAR, STARRED, is_starred
from faculty_scraper.crawl_history import Change, Progress
from faculty_scraper.records import Explained, Match, Person, Source
from faculty_scraper.searches import SearchResult
from faculty_scraper.settings import config_of
from faculty_scraper.trackers import TrackResult
from scraper import demo
from scraper.config import Config
from scraper.output import phrases, search_notes, tracking
from scraper.output.chinese_sheets import style_for
from scraper.output.terminal import language, say, worded
from storage.database import open_store, update_tables
from storage.db.store import Store
from storage.errors import WrongUsage
from storage.people.people import called, everyone, not_to_contact
from storage.people.search import Found
from storage.people.selection import Filters, select
from storage.reports.changes_table import changes_in
from storage.reports.summaries import summary_of
from storage.review.reviews import only_one, review_session
from storage.runs.runs import latest_invocation, newest_runs, runs_in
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

    def __init__(self, path: Path, hide_no_contact: bool = False) -> None:
        self._path, self._hide_no_contact = path, hide_no_contact

    def __repr__(self) -> str:
        return f"Database({str(self._path)!r})"

    def mentors(self, **filters: Unpack[Chosen]) -> list[Person]:
        """Return the rows that `export` would write."""
        with open_store(self._path) as store:
            found = self._selected(store, filters_of(filters))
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
        if not (text.strip() or cv):
            raise WrongUsage(message("match.nothing"))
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
        """Return what `match` returns, with how the text was read and who was left out. No text lists everyone."""
        from faculty_scraper.matches import find

        if top < 1:
            raise WrongUsage(message("match.bad_top"))
        chosen = filters_of(filters)
        with open_store(self._path) as store:
            people, file = self._people(store), Path(cv) if cv else None
            found = find(store, people, config_of(settings), text, file, send_cv, chosen)
        _warn_of(found)
        return SearchResult._of(found, top)

    def export(
        self,
        file: str | os.PathLike[str] | BinaryIO,
        *,
        format: str = "csv",
        chinese: bool = False,
        force: bool = False,
        verbose: bool = False,
        **filters: Unpack[Chosen],
    ) -> int:
        """Write a .csv, .xlsx, .json or .jsonl file, and return its number of people.

        Only `force` replaces an edited file. `file` may also be a binary stream, which is written in `format`.
        """
        target = Path(file) if isinstance(file, str | os.PathLike) else file
        suffix, chosen = format_of(target if isinstance(target, Path) else Path(f"-.{format}")), filters_of(filters)
        with open_store(self._path) as store:
            found, style = self._selected(store, chosen), style_for(chinese, language())
            because = search_notes.reasons(found, found.people, style.words) if found.selection.unknown else None
            sheet = Sheet(found.people, style, chosen.everyone, because)
            if isinstance(target, Path):
                exports.export(store, target, sheet, force or demo.is_left_over(target, store))
            else:
                exports.export_to_stream(store, target, sheet, suffix)
        if verbose:
            _say_written(found, target if isinstance(target, Path) else Path("stdout"))
        else:
            _warn_of(found)
        return len(found.people)

    def track(self, file: str | os.PathLike[str], *, chinese: bool | None = None) -> TrackResult:
        """Take a tracker's edits in and update it, as `faculty track` does. `chinese` sets a new file's language."""
        from scraper.inputs.trackers import track  # its libraries are slow to import

        spoken = language() if chinese is None else "zh" if chinese else "en"
        with open_store(self._path) as store:
            return TrackResult(**tracking.record_of(track(store, Path(file), Config.load().user, spoken)))

    def explain(self, who: str) -> Explained:
        """Return the one person with this id or name, with a quote for each value."""
        with open_store(self._path) as store:
            return Explained._of(only_one(called(self._people(store), who), who))

    def star(self, who: Iterable[str]) -> None:
        """Add the people with these ids or names to the shortlist."""
        with open_store(self._path) as store, review_session(store, Config.load().user) as session:
            people = self._people(store)
            for person in [only_one(called(people, each), each) for each in ([who] if isinstance(who, str) else who)]:
                if not is_starred(person):
                    session.note(person, {STAR: STARRED})

    def changes(self, *, since: date | None = None, starred: bool = False) -> list[Change]:
        """Return what later crawls found to have changed, newest first. `starred` keeps to the shortlist."""
        with open_store(self._path) as store:
            update_tables(store)
            ids = {person.id for person in everyone(store) if is_starred(person)} if starred else None
            rows = (row for row in changes_in(store) if row.date >= str(since or "") and (ids is None or row.id in ids))
            return [Change(**row._asdict()) for row in rows]

    def sources(self, *, latest_crawl: bool = False) -> list[Source]:
        """Return how each source's newest run went, or only the runs of the latest crawl."""
        with open_store(self._path) as store:
            runs = runs_in(store, latest_invocation(store)) if latest_crawl else newest_runs(store)
            hidden = {person.name for person in not_to_contact(store).values()} if self._hide_no_contact else ()
            return [Source._of(summary_of(store, run))._without(hidden) for run in runs]

    def verdicts(self) -> dict[str, str | None]:
        """Return the verdict on each person's source, by their id."""
        by_source = {source.url: source.verdict for source in self.sources()}
        with open_store(self._path) as store:
            return {person.id: by_source.get(person.source) for person in self._people(store)}

    def progress(self) -> Progress | None:
        """Return how far the latest crawl is, in any process. None means that there has been no crawl."""
        with open_store(self._path) as store:
            return Progress._of(store, invocation) if (invocation := latest_invocation(store)) else None

    def _people(self, store: Store) -> list[people_records.Person]:
        return [person for person in everyone(store) if not (self._hide_no_contact and person.wants_no_contact)]

    def _selected(self, store: Store, filters: Filters) -> Found:
        return Found(select(self._people(store), filters), filters)


def open_database(
    path: str | os.PathLike[str] | None = None, *, create: bool = False, hide_no_contact: bool = False
) -> Database:
    """Return the database that a crawl made: by default, the one that FACULTY_DB names.

    With `hide_no_contact`, its reads never name anyone who asks not to be contacted. Without it, only their email is
    hidden.
    """
    with open_store(Path(path) if path else Config.load().db, create) as store:
        return Database(store.path, hide_no_contact)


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
