"""The checks for people who may have been missed: an empty list, or a page or link that was not opened."""

from collections.abc import Iterator, Mapping, Sequence

from extraction.discovery.leads import Emptiness, Promise
from extraction.discovery.tasks import Origin, SkipReason, Task
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import message, term

_IN_PLACE_OF_A_LIST = (Emptiness.LOGIN, Emptiness.NOTICE, Emptiness.PICTURE, Emptiness.HOME)
# A page with text may be an introduction, and a letter of an index may have no names.
_WORTH_A_GAP = {Promise.LIST: (*_IN_PLACE_OF_A_LIST, Emptiness.BLANK)}
_WORTH_A_FLAG = {
    Promise.LIST: (Emptiness.TEXT, Emptiness.NO_RESULTS),
    Promise.SECTION: (*_IN_PLACE_OF_A_LIST, Emptiness.BLANK),
    Promise.SIBLING: (*_IN_PLACE_OF_A_LIST, Emptiness.BLANK),
    Promise.INITIAL: (Emptiness.LOGIN, Emptiness.PICTURE, Emptiness.HOME),
}


def empty_list_gaps(tasks: Sequence[Task]) -> Iterator[Gap]:
    for task in _showing(tasks, _WORTH_A_GAP):
        yield _shows_nobody(task)


def pager_gaps(pages: Sequence[Task], is_short: bool) -> Iterator[Gap]:
    """Yield the gaps in the pages of one pager. A list that `is_short` of its stated total has a gap already."""
    if any(page.gaps for page in pages):
        return
    read = len({page.fingerprint for page in pages if page.records})
    stated = max(page.stated_pages or 0 for page in pages)
    # Many pagers go on past the end. The end has come if the last page with people was not full.
    fullest = max(page.records for page in pages)
    expected = {url for page in pages if page.records == fullest or read < stated for url in page.next_pages}
    turned = [page for page in pages if page.origin is Origin.NEXT_PAGE and page.url in expected]
    gaps = [] if 0 < stated <= read else [gap for page in turned if (gap := _turning_gap(page))]
    yield from gaps
    if read < stated and not gaps and not is_short:
        yield Gap(kind=GapKind.SHORTFALL, url=pages[0].url, reason=message("unseen.pages", stated=stated, n=read))


def _turning_gap(page: Task) -> Gap | None:
    if page.skip_reason is SkipReason.REPEAT and page.redirected and page.records:
        return Gap(kind=GapKind.UNREAD, url=page.url, reason=message("unseen.turned_back"))
    is_past_end = page.emptiness is Emptiness.NO_RESULTS or (
        page.next_pages and page.emptiness not in _IN_PLACE_OF_A_LIST
    )
    return _shows_nobody(page) if page.emptiness and not is_past_end else None


def _shows_nobody(task: Task) -> Gap:
    reason = message("unseen.nobody", shows=term(task.emptiness or Emptiness.BLANK))
    return Gap(kind=GapKind.UNREAD if task.origin is Origin.NEXT_PAGE else GapKind.NOBODY, url=task.url, reason=reason)


def unseen_flags(tasks: Sequence[Task]) -> Iterator[Flag]:
    """Yield a flag for each link that may lead to mentors, and that was not opened or led to an empty page."""
    visited = {task.url for task in tasks}
    for link in (link for task in tasks for link in task.left_links if link.may_list and link.url not in visited):
        reason = message("unseen.not_opened", label=link.label or link.url, why=link.reason)
        yield Flag(kind=FlagKind.NOT_OPENED, url=link.url, reason=reason)
    for task in _showing(tasks, _WORTH_A_FLAG) if any(task.records for task in tasks) else ():
        why = term(task.emptiness or Emptiness.BLANK)
        reason = message("unseen.shows_nobody", label=task.label or task.url, why=why)
        yield Flag(kind=FlagKind.SHOWS_NOBODY, url=task.url, reason=reason)


def _showing(tasks: Sequence[Task], worth: Mapping[Promise, Sequence[Emptiness]]) -> list[Task]:
    found = (task for task in tasks if task.origin is not Origin.NEXT_PAGE and not task.gaps and task.is_for_mentors)
    return [task for task in found if task.promise and task.emptiness in worth.get(task.promise, ())]
