"""What a view may use: the settings, the database for this request, and its people."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from flask import abort, current_app, flash, g, request

from extraction.people.person import Person, digest
from scraper.config import Config
from scraper.web.crawls import Crawls, Upload
from scraper.web.language import Refused, t
from scraper.web.progress import Kept
from storage.db.store import Store
from storage.releases.differences import Known
from storage.reports.news import Timelines
from storage.review.reviews import ReviewSession, review_session
from storage.roster import Roster
from storage.runs.runs import Run, newest_runs


@dataclass(frozen=True)
class Shared:
    config: Config
    crawls: Crawls
    roster: Roster
    kept: Kept = field(default_factory=Kept)
    timelines: Timelines = field(default_factory=Timelines)
    differences: Known = field(default_factory=dict)
    last_tracker: list[Upload] = field(default_factory=list)  # the one that was uploaded last, if any
    last_reader: dict[str, str] = field(default_factory=dict)  # the provider and model last chosen; never a key


def shared() -> Shared:
    found: Shared = current_app.extensions["faculty"]
    return found


def store_if_any() -> Store | None:
    """Return the database, or None if no crawl has created it yet."""
    if "store" not in g and shared().roster.path.exists():
        g.store = shared().roster.open()
    opened: Store | None = g.get("store")
    return opened


def store() -> Store:
    if opened := store_if_any():
        return opened
    raise Refused("error.no_database")


def store_or_404() -> Store:
    return store_if_any() or abort(404)


def close_store(_: BaseException | None) -> None:
    if opened := g.pop("store", None):
        opened.close()


def people() -> list[Person]:
    opened = store_if_any()
    return shared().roster.everyone(opened) if opened else []


def runs() -> list[Run]:
    """Return each source's newest run that was not rejected."""
    opened = store_if_any()
    return newest_runs(opened) if opened else []


def held() -> list[Person]:
    return [person for person in people() if person.holds and person.held and not person.gone]


def user() -> str:
    return shared().config.user


def review() -> AbstractContextManager[ReviewSession]:
    """Return a review session for this request's form. It recognises a second click on the same button."""
    return review_session(store(), user(), digest(request.path, json.dumps(sorted(request.form.lists()))))


def refuse_if_changed(name: str, version: str) -> None:
    """Raise Refused if the form's field of this name holds another version."""
    if request.form.get(name, version) != version:
        raise Refused("error.changed")


def tell(key: str, tone: str = "good", **values: object) -> None:
    """Show this notice at the top of the next page."""
    flash(t(key, **values), tone)
