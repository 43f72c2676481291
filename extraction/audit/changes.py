"""The checks that compare a run with an earlier one."""

from collections.abc import Collection, Iterator, Mapping

from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import message

_FORBIDDING = (GapKind.BLOCKED, GapKind.ROBOTS)
_FEWEST_LOST = 3  # one retirement in a department of four is no sharp fall


def shrank_flags(source: str, before: int, now: int, limit: float, is_whole: bool) -> Iterator[Flag]:
    """Yield a flag if the number of people fell by more than the share `limit`."""
    if before - now > before * limit and before - now >= min(_FEWEST_LOST, before):
        counts = {"before": before, "now": now}
        reason = message("crawl.shrank", **counts) if is_whole else message("crawl.fewer_seen", **counts)
        yield Flag(kind=FlagKind.SHRANK, url=source, reason=reason)


def newly_forbidden_flags(failures: Mapping[str, Gap], were_open: Collection[str]) -> Iterator[Flag]:
    """Yield a flag if the site now blocks pages that it served before."""
    if shut := [gap for url, gap in failures.items() if gap.kind in _FORBIDDING and url in were_open]:
        reason = message("crawl.newly_forbidden", n=len(shut), why=shut[0].reason)
        yield Flag(kind=FlagKind.NEWLY_FORBIDDEN, url=shut[0].url, reason=reason)
