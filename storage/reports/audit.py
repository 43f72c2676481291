"""The audit of a whole source: what someone would ask on opening the sheet, whatever the rules had reasoned."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from extraction.discovery.leads import Promise
from extraction.discovery.link_kinds import PEOPLE_KINDS, link_kind
from extraction.discovery.tasks import SkipReason, Task
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.people.person import Person
from extraction.people.rulings import Ruling, RulingKind, Rulings
from extraction.records import Field, Observation, PageKind
from extraction.text.names import name_key
from storage.db.store import Store
from storage.people.people import people_as_of
from storage.people.ruling_status import Fit, fit_of
from storage.people.rulings import offer_for, rulings_of
from storage.reports.summaries import is_profile_unread, listed_by
from storage.runs.lists import first_pages, list_records
from storage.runs.pages import failed_fetches
from storage.runs.runs import Run, previous_run, update_run
from storage.runs.tasks import tasks_of

AUDIT_GAPS = (GapKind.NO_MENTORS, GapKind.NO_LIST)
_AUDIT_FLAGS = (FlagKind.PROFILES_UNREAD, FlagKind.TWICE, FlagKind.STALE_RULING, FlagKind.DEAD_LISTS)
_OF_ONE_PAGE = (FlagKind.ROLES, FlagKind.PAGE, FlagKind.SHOWS_NOBODY, FlagKind.NOT_OPENED, FlagKind.FELL_BACK)
_DOUBTED_ROLES = ("flag.role_doubts", "flag.role_group", "flag.role_group_under")
_FEWEST_ON_A_LIST = 10  # mentors; a home page's news and greetings name fewer
_FEWEST_UNREAD = 3  # profiles; two dead links in a group of three say nothing about the site
_NAMESAKE_SHARE = 0.05  # of a sheet's rows; even a large Chinese college has fewer true namesakes
_USUAL_NAMESAKES = 3
_NAMES_SHOWN = 3


def audit(store: Store, run: Run) -> Run:
    """Return the finished run with the audit's gaps and flags, and without those that its source's rulings settle."""
    tasks = tasks_of(store, run.id, PageKind.LIST)
    rulings = Rulings(rulings_of(store, run.source), first_pages(store, run.id))
    is_needed = rulings.all or any(task.is_home or task.flags for task in tasks)
    listed = list_records(store, run.id) if is_needed else []
    people = listed_by(run, people_as_of(store, run, rematch=False))  # all sources are matched once, at the end
    mentors = [person for person in people if person.is_mentor and not person.rejected]
    gaps = crawls_gaps(run)
    gaps += _no_list(tasks, listed, len(mentors), rulings)
    flags = [
        *(flag for flag in (*run.flags, *run.settled_flags) if flag.kind not in _AUDIT_FLAGS),
        *_dead_lists(tasks, failed_fetches(store, run.id), rulings),
        *_unread_profiles(run, mentors),
        *_twice(run, [mentor for mentor in mentors if not (mentor.held or mentor.maybe)]),
    ]
    settled_gaps = tuple(gap for gap in gaps if gap.kind is not GapKind.CAP and rulings.skips(gap.url))
    settled = (f for f in flags if _is_settled(f, rulings, listed) or _is_answered(f, rulings, listed, people))
    settled_flags = tuple(settled)
    gaps = [gap for gap in gaps if gap not in settled_gaps]
    if not mentors and (people or not gaps):
        reason = message("source.no_mentors", n=len(people)) if people else message("source.all_left_out")
        gaps.append(Gap(kind=GapKind.NO_MENTORS, url=run.source, reason=reason))
    flags = [*(flag for flag in flags if flag not in settled_flags), *_stale_rulings(run, rulings, tasks, listed)]
    found = {"gaps": tuple(gaps), "flags": tuple(flags), "settled_gaps": settled_gaps, "settled_flags": settled_flags}
    return run.model_copy(update=found)


def store_audit(store: Store, run: Run) -> None:
    """Audit the run, or else the last finished one before it, and store what has changed."""
    if finished := (run if run.finished else previous_run(store, run)):
        changes = {name: value for name, value in audit(store, finished) if value != getattr(finished, name)}
        if changes:
            update_run(store, finished, **changes)


def crawls_gaps(run: Run) -> list[Gap]:
    """Return the gaps as the crawl met them, before the audit and the rulings."""
    return [gap for gap in (*run.gaps, *run.settled_gaps) if gap.kind not in AUDIT_GAPS]


def _no_list(tasks: Sequence[Task], listed: Sequence[Observation], mentors: int, rulings: Rulings) -> Iterator[Gap]:
    """A home page that names nobody at all is a gap already."""
    peopled = [task for task in tasks if task.records]
    if not peopled or mentors >= _FEWEST_ON_A_LIST or not all(task.is_home for task in peopled):
        return
    is_own_list = len(tasks) == 1 and all(set(map(link_kind, seen.headings)) & set(PEOPLE_KINDS) for seen in listed)
    if not is_own_list and not all(map(rulings.deciding, listed)):
        yield Gap(kind=GapKind.NO_LIST, url=peopled[0].url, reason=message("source.no_list", n=peopled[0].records))


def _is_answered(flag: Flag, rulings: Rulings, listed: Sequence[Observation], people: Sequence[Person]) -> bool:
    """Return whether other pages, or the user, have settled the roles that a list left in doubt."""
    if flag.reason.code not in _DOUBTED_ROLES:
        return False
    group = Ruling(kind=RulingKind.ROLE, url=flag.url, heading=str(flag.reason.params.get("heading", "")))
    doubted = {name_key(seen.name) for seen in listed if Field.ROLE in seen.doubts and rulings.covers(group, seen)}
    return (
        bool(doubted)
        and sum(Field.ROLE in each.doubts and name_key(each.listed_name) in doubted for each in people) <= 1
    )


def _dead_lists(tasks: Sequence[Task], failures: Mapping[str, Gap], rulings: Rulings) -> Iterator[Flag]:
    """Yield one flag for all the dead links among the lists, since a stale menu has many."""
    promising = (task for task in tasks if task.promise in (Promise.LIST, Promise.SIBLING) and task.is_for_mentors)
    failed = (task for task in promising if task.skip_reason is SkipReason.DEAD_GUESS and task.url in failures)
    if dead := [
        task for task in failed if failures[task.url].kind is GapKind.DEAD_LINK and not rulings.skips(task.url)
    ]:
        reason = message("source.dead_lists", n=len(dead), labels=_first_few([task.label or task.url for task in dead]))
        yield Flag(kind=FlagKind.DEAD_LISTS, url=dead[0].url, reason=reason)


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + ", …" * (len(names) > _NAMES_SHOWN)


def _unread_profiles(run: Run, mentors: Sequence[Person]) -> Iterator[Flag]:
    unread = sum(is_profile_unread(mentor, run) and not (mentor.email and mentor.research) for mentor in mentors)
    if unread >= _FEWEST_UNREAD and unread > len(mentors) / 2:
        reason = message("source.profiles_unread", n=unread, mentors=len(mentors))
        yield Flag(kind=FlagKind.PROFILES_UNREAD, url=run.source, reason=reason)


def _twice(run: Run, sheet: Sequence[Person]) -> Iterator[Flag]:
    """Yield a flag for names that may be one person in two rows. Where there are many, only emails part them."""
    by_name: dict[str, list[Person]] = defaultdict(list)
    for person in sheet:
        by_name[name_key(person.name)].append(person)
    repeated = [rows for rows in by_name.values() if len(rows) > 1]
    if len(sheet) - len(by_name) <= max(_USUAL_NAMESAKES, _NAMESAKE_SHARE * len(sheet)):
        repeated = [rows for rows in repeated if not all(_are_two(*pair) for pair in combinations(rows, 2))]
    else:
        repeated = [rows for rows in repeated if len({row.email for row in rows} - {None}) < len(rows)]
    if repeated:
        names = _first_few([rows[0].name for rows in repeated])
        yield Flag(kind=FlagKind.TWICE, url=run.source, reason=message("source.twice", n=len(repeated), names=names))


def _are_two(one: Person, other: Person) -> bool:
    """Return whether the site shows namesakes to be two: by their emails or titles, or by one page that links both."""
    differ = any(a and b and a != b for a, b in ((one.email, other.email), (one.title, other.title)))
    return differ or bool(one.links and other.links and set(one.seen_on) & set(other.seen_on))


def _is_settled(flag: Flag, rulings: Rulings, listed: Sequence[Observation]) -> bool:
    """Return whether the user's rulings have answered all that the flag doubts."""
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


def _stale_rulings(run: Run, rulings: Rulings, tasks: Sequence[Task], listed: Sequence[Observation]) -> Iterator[Flag]:
    for ruling in rulings.all:
        if fit_of(ruling, rulings, tasks, listed)[0] is Fit.STALE:
            reason = message("source.stale_ruling", id=ruling.id, ruling=ruling.description)
            yield Flag(kind=FlagKind.STALE_RULING, url=ruling.url or run.source, reason=reason)
