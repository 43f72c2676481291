"""The checks of a source's list pages: stated totals, dead links, and each page's own flags."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from extraction.audit.empty_lists import empty_list_gaps, pager_gaps, unseen_flags
from extraction.discovery.leads import Promise
from extraction.discovery.tasks import SkipReason, Task, lists_in
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.people.rulings import Rulings
from extraction.records import Action, Decision

_NAMES_SHOWN = 3


def list_gaps(source: str, tasks: Sequence[Task]) -> list[Gap]:
    """Return the gaps of a run's list pages. A cap that cut several lists short is one gap."""
    gaps = [*(gap for task in tasks for gap in task.gaps), *_shortfalls(tasks), *empty_list_gaps(tasks)]
    if not gaps and not any(task.records for task in tasks):
        gaps.append(nobody(source))
    caps = {gap.reason: gap for gap in gaps if gap.kind is GapKind.CAP}
    return list(dict.fromkeys([*(gap for gap in gaps if gap.kind is not GapKind.CAP), *caps.values()]))


def list_flags(tasks: Sequence[Task]) -> list[Flag]:
    return [*_page_flags(tasks), *unseen_flags(tasks)]


def shortfall(url: str, stated: int | None, records: int) -> Gap | None:
    """Return a gap if the list has fewer records than it states. Count `records` before merging, as the site does."""
    if stated is None or records >= stated:
        return None
    return Gap(kind=GapKind.SHORTFALL, url=url, reason=message("audit.shortfall", stated=stated, n=records))


def nobody(url: str) -> Gap:
    return Gap(kind=GapKind.NOBODY, url=url, reason=message("audit.nobody"))


def _shortfalls(tasks: Sequence[Task]) -> Iterator[Gap]:
    """Compare each list's stated total with the records on all of its pages."""
    for pages in lists_in(tasks):
        records = sum({page.fingerprint: page.records for page in pages}.values())
        stated = max(page.stated_total or 0 for page in pages)
        if records and (gap := shortfall(pages[0].url, stated, records)):
            yield gap
        if records and not 0 < stated <= records:
            yield from pager_gaps(pages, is_short=bool(stated))


def _page_flags(tasks: Sequence[Task]) -> Iterator[Flag]:
    """Yield the pages' own flags. Join those that repeat on the pages of one list, and add up their counts."""
    for pages in lists_in(tasks):
        doubts: dict[tuple[object, ...], list[tuple[Task, Message]]] = defaultdict(list)
        for page in pages:
            for reason in page.flags:
                doubts[reason.code, reason.params.get("heading")].append((page, reason))
        for raised in doubts.values():
            page, reason = raised[0]
            counts = [name for name in ("count", "n", "mentors") if isinstance(reason.params.get(name), int)]
            totals = {name: sum(int(str(each.params[name])) for _, each in raised) for name in counts}
            summed = Message(code=reason.code, params=reason.params | totals)
            yield Flag(kind=flag_kind(reason), url=page.url, reason=summed)


def flag_kind(reason: Message) -> FlagKind:
    """Return the kind of a flag that the audit of one page raised."""
    return FlagKind.ROLES if reason.code.startswith("flag.role_") else FlagKind.PAGE


def fall_back_flags(url: str, decisions: Sequence[Decision]) -> Iterator[Flag]:
    """Yield one flag if the built-in reader stood in for the model anywhere on the page."""
    if why := next((decision.reason for decision in decisions if decision.action is Action.FALL_BACK), None):
        yield Flag(kind=FlagKind.FELL_BACK, url=url, reason=message("phrase.fell_back", why=why))


def dead_list_flags(tasks: Sequence[Task], failures: Mapping[str, Gap], rulings: Rulings) -> Iterator[Flag]:
    """Yield one flag for all the dead links among the lists, since a stale menu has many."""
    promising = (task for task in tasks if task.promise in (Promise.LIST, Promise.SIBLING) and task.is_for_mentors)
    failed = (task for task in promising if task.skip_reason is SkipReason.DEAD_GUESS and task.url in failures)
    if dead := [
        task for task in failed if failures[task.url].kind is GapKind.DEAD_LINK and not rulings.skips(task.url)
    ]:
        reason = message("source.dead_lists", n=len(dead), labels=first_few([task.label or task.url for task in dead]))
        yield Flag(kind=FlagKind.DEAD_LISTS, url=dead[0].url, reason=reason)


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + ", …" * (len(names) > _NAMES_SHOWN)
