"""How the user's rulings apply to a run: which still match, and which flags they settle."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from extraction.discovery.tasks import Task, TaskState
from extraction.flags import Flag, FlagKind
from extraction.messages import Message, message
from extraction.people.person import Person
from extraction.people.rulings import Ruling, RulingKind, Rulings
from extraction.records import Field, Observation, Role
from extraction.text.names import name_key

_OF_ONE_PAGE = (FlagKind.ROLES, FlagKind.PAGE, FlagKind.SHOWS_NOBODY, FlagKind.NOT_OPENED, FlagKind.FELL_BACK)
_DOUBTED_ROLES = ("flag.role_doubts", "flag.role_group", "flag.role_group_under")


class Fit(StrEnum):
    MATCHES = "matches"
    UNREAD = "unread"  # its pages wait for a crawl, or are in a gap
    STALE = "stale"


def fit_of(
    ruling: Ruling, rulings: Rulings, tasks: Sequence[Task], observations: Sequence[Observation]
) -> tuple[Fit, int]:
    """Return whether the ruling matches one run, and the number of records that it covers."""
    records = sum(rulings.covers(ruling, seen) for seen in observations)
    pages = [task for task in tasks if not ruling.url or rulings.same_list(task.url, ruling.url)]
    is_left = any(rulings.same_list(link.url, ruling.url) for task in tasks for link in task.left_links)
    if records or (ruling.kind is RulingKind.SKIP and (pages or is_left)):
        return Fit.MATCHES, records
    if ruling.kind is RulingKind.READ and any(page.leads for page in pages):
        return Fit.MATCHES, 0
    is_unread = any(page.state is not TaskState.DONE for page in pages or tasks)
    return Fit.UNREAD if is_unread or (ruling.kind is RulingKind.READ and not pages) else Fit.STALE, 0


def offer_for(flag: Flag, source: str) -> Ruling | None:
    """Return a ruling that would settle the flag, and that is safe to make without checking.

    It only confirms a group's present role, or skips a list that gave no people.
    """
    params = flag.reason.params
    if flag.kind is FlagKind.ROLES and flag.reason.code != "flag.role_doubts":
        named = params.get("role")
        role = Role(str(named.params["value"])) if isinstance(named, Message) else Role.FACULTY
        return Ruling(kind=RulingKind.ROLE, url=flag.url, heading=str(params.get("heading", "")), role=role)
    if flag.reason.code == "flag.odd_names":
        return Ruling(kind=RulingKind.NO_NAME, name=str(params["example"]))
    if flag.kind is FlagKind.NOT_OPENED:
        return Ruling(kind=RulingKind.READ, url=flag.url)
    gave_nobody = flag.kind in (FlagKind.SHOWS_NOBODY, FlagKind.DEAD_LISTS) and flag.url != source
    return Ruling(kind=RulingKind.SKIP, url=flag.url) if gave_nobody else None


def is_settled(flag: Flag, rulings: Rulings, listed: Sequence[Observation]) -> bool:
    """Return whether the user's rulings cover everything that the flag doubts."""
    if flag.kind not in _OF_ONE_PAGE:
        return False
    if rulings.skips(flag.url):
        return True
    match offer_for(flag, source=flag.url):
        case Ruling(kind=RulingKind.ROLE) as group:
            doubted = [seen for seen in listed if rulings.covers(group, seen)]
            return bool(doubted) and all(map(rulings.deciding, doubted))
        case Ruling(kind=RulingKind.NO_NAME):
            decided = (rulings.deciding(seen) for seen in listed if rulings.same_list(seen.url, flag.url))
            return sum(bool(each and each.name) for each in decided) >= int(str(flag.reason.params.get("n", 1)))
        case Ruling(kind=RulingKind.READ, url=url):
            return rulings.has_read(url)
    return False


def is_answered(flag: Flag, rulings: Rulings, listed: Sequence[Observation], people: Sequence[Person]) -> bool:
    """Return whether other pages, or the user, have settled the roles that a list left in doubt."""
    if flag.reason.code not in _DOUBTED_ROLES:
        return False
    group = Ruling(kind=RulingKind.ROLE, url=flag.url, heading=str(flag.reason.params.get("heading", "")))
    doubted = {name_key(seen.name) for seen in listed if Field.ROLE in seen.doubts and rulings.covers(group, seen)}
    return (
        bool(doubted)
        and sum(Field.ROLE in each.doubts and name_key(each.listed_name) in doubted for each in people) <= 1
    )


def stale_ruling_flags(
    source: str, rulings: Rulings, tasks: Sequence[Task], listed: Sequence[Observation]
) -> Iterator[Flag]:
    for ruling in rulings.all:
        if fit_of(ruling, rulings, tasks, listed)[0] is Fit.STALE:
            reason = message("source.stale_ruling", id=ruling.id, ruling=ruling.description)
            yield Flag(kind=FlagKind.STALE_RULING, url=ruling.url or source, reason=reason)
