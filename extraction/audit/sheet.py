"""The checks of the people who came out: no mentors, a name twice, unread profiles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from extraction.audit.lists import first_few
from extraction.discovery.link_kinds import PEOPLE_KINDS, link_kind
from extraction.discovery.tasks import Task
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.people.person import Person
from extraction.people.rulings import Rulings
from extraction.records import Observation
from extraction.text.names import name_key

_FEWEST_ON_A_LIST = 10  # mentors; a home page's news and greetings name fewer
_FEWEST_UNREAD = 3  # profiles; two dead links in a group of three say nothing about the site
_NAMESAKE_SHARE = 0.05  # of a sheet's rows; even a large Chinese college has fewer true namesakes
_USUAL_NAMESAKES = 3


def no_mentors_gap(source: str, people: Sequence[Person]) -> Gap | None:
    if any(person.is_mentor and not person.rejected for person in people):
        return None
    reason = message("source.no_mentors", n=len(people)) if people else message("source.all_left_out")
    return Gap(kind=GapKind.NO_MENTORS, url=source, reason=reason)


def no_list_gaps(tasks: Sequence[Task], listed: Sequence[Observation], mentors: int, rulings: Rulings) -> Iterator[Gap]:
    """Yield a gap if only a home page named people. A home page that names nobody has a gap already."""
    peopled = [task for task in tasks if task.records]
    if not peopled or mentors >= _FEWEST_ON_A_LIST or not all(task.is_home for task in peopled):
        return
    is_own_list = len(tasks) == 1 and all(set(map(link_kind, seen.headings)) & set(PEOPLE_KINDS) for seen in listed)
    if not is_own_list and not all(map(rulings.deciding, listed)):
        yield Gap(kind=GapKind.NO_LIST, url=peopled[0].url, reason=message("source.no_list", n=peopled[0].records))


def twice_flags(source: str, people: Sequence[Person]) -> Iterator[Flag]:
    """Yield a flag for names that may be one person in two rows. If there are many, only emails tell them apart."""
    sheet = [person for person in people if person.is_mentor and not (person.rejected or person.held or person.maybe)]
    by_name: dict[str, list[Person]] = defaultdict(list)
    for person in sheet:
        by_name[name_key(person.name)].append(person)
    repeated = [rows for rows in by_name.values() if len(rows) > 1]
    if len(sheet) - len(by_name) <= max(_USUAL_NAMESAKES, _NAMESAKE_SHARE * len(sheet)):
        repeated = [rows for rows in repeated if not all(_are_two(*pair) for pair in combinations(rows, 2))]
    else:
        repeated = [rows for rows in repeated if len({row.email for row in rows} - {None}) < len(rows)]
    if repeated:
        names = first_few([rows[0].name for rows in repeated])
        yield Flag(kind=FlagKind.TWICE, url=source, reason=message("source.twice", n=len(repeated), names=names))


def _are_two(one: Person, other: Person) -> bool:
    """Return whether two namesakes surely differ: by their emails or titles, or because one page links both."""
    differ = any(a and b and a != b for a, b in ((one.email, other.email), (one.title, other.title)))
    return differ or bool(one.links and other.links and set(one.seen_on) & set(other.seen_on))


def unread_profile_flags(source: str, unread: Sequence[Person], mentors: int) -> Iterator[Flag]:
    """Yield a flag if most mentors lack an email or research because their profiles were not read."""
    lacking = sum(not (mentor.email and mentor.research) for mentor in unread)
    if lacking >= _FEWEST_UNREAD and lacking > mentors / 2:
        reason = message("source.profiles_unread", n=lacking, mentors=mentors)
        yield Flag(kind=FlagKind.PROFILES_UNREAD, url=source, reason=reason)
