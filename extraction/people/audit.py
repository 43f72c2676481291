"""Checks on a whole list, made after its last page."""

from extraction.gaps import Gap, GapKind


def shortfall(url: str, stated: int | None, records: int) -> Gap | None:
    """`records` are counted before merging, as the site counts them."""
    if stated is None or records >= stated:
        return None
    return Gap(kind=GapKind.SHORTFALL, url=url, reason=f"the page says {stated} people, and {records} were found")


def nobody(url: str) -> Gap:
    return Gap(kind=GapKind.NOBODY, url=url, reason="no people were found")
