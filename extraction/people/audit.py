"""Checks on a whole list, made after its last page."""

from extraction.gaps import Gap, GapKind
from extraction.messages import message


def shortfall(url: str, stated: int | None, records: int) -> Gap | None:
    """`records` are counted before merging, as the site counts them."""
    if stated is None or records >= stated:
        return None
    return Gap(kind=GapKind.SHORTFALL, url=url, reason=message("audit.shortfall", stated=stated, n=records))


def nobody(url: str) -> Gap:
    return Gap(kind=GapKind.NOBODY, url=url, reason=message("audit.nobody"))
