"""What a view may use: the settings, the database for this request, and its people."""

from dataclasses import dataclass, field

from flask import current_app, flash, g

from extraction.people.person import Person
from scraper.config import Config
from scraper.web.crawls import Crawls
from scraper.web.language import Refused, t
from storage.roster import Roster
from storage.store import Store


@dataclass(frozen=True)
class Shared:
    config: Config
    crawls: Crawls
    roster: Roster
    last_reader: dict[str, str] = field(default_factory=dict)  # the provider and model last chosen; never a key


def shared() -> Shared:
    found: Shared = current_app.extensions["faculty"]
    return found


def store_if_any() -> Store | None:
    """Only a crawl creates the database, so there may be none yet."""
    if "store" not in g and shared().roster.path.exists():
        g.store = shared().roster.open()
    opened: Store | None = g.get("store")
    return opened


def store() -> Store:
    if opened := store_if_any():
        return opened
    raise Refused("error.no_database")


def close_store(_: BaseException | None) -> None:
    if opened := g.pop("store", None):
        opened.close()


def people() -> list[Person]:
    opened = store_if_any()
    return shared().roster.everyone(opened) if opened else []


def held() -> list[Person]:
    return [person for person in people() if person.holds and person.held and not person.gone]


def user() -> str:
    return shared().config.user


def tell(key: str, tone: str = "good", **values: object) -> None:
    """Say this at the top of the next page."""
    flash(t(key, **values), tone)
