"""Rebuilding a list that scrolls virtually. Its page holds only a window of its rows at a time."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import zip_longest

from lxml import etree

from extraction.document.elements import Element
from scraper.browser.captures import parsed, text_and_links

_DIGITS = re.compile(r"\d+")


def joined_windows(windows: Sequence[str]) -> str | None:
    """Return the first window's page with the rows of all, each once, or None where that would lose any text."""
    roots = list(map(parsed, windows))
    path, texts = _path_to_rows(roots[0], roots[-1]), set().union(*map(_texts, roots))
    try:
        target, *others = (_follow(path, root) for root in roots)
    except IndexError:
        return None
    before = list(map(text_and_links, target))
    for holder in others:
        now = list(map(text_and_links, holder))
        overlap = _overlap(before, now)
        for row, text in zip(holder, now, strict=True):
            overlap[text] -= 1
            if text and overlap[text] < 0:
                target.append(deepcopy(row))
        before = now
    return etree.tostring(roots[0], method="html", encoding="unicode") if texts <= _texts(roots[0]) else None


def _overlap(before: list[str], now: list[str]) -> Counter[str]:
    """Return the rows that two windows share. Use their order where possible, since two people may have one name."""
    old, new = ([text for text in texts if text] for texts in (before, now))
    pinned = next((n for n, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), len(old))
    rest = old[pinned:]
    ends = (rest[start:] for start in range(len(rest)) if rest[start:] == new[pinned : len(old) - start])
    return Counter(old[:pinned] + next(ends, rest))


def _path_to_rows(first: Element, last: Element) -> list[int]:
    """Return the path to the element that holds the rows. Go down while one child holds most of the differences."""
    path: list[int] = []
    while True:
        sizes = [_difference(one, other) for one, other in zip_longest(first, last)]
        place = max(range(len(sizes)), key=sizes.__getitem__, default=0)
        if place >= min(len(first), len(last)) or 3 * sizes[place] <= 2 * sum(sizes) or not len(first[place]):
            return path
        path.append(place)
        first, last = first[place], last[place]


def _difference(one: Element | None, other: Element | None) -> int:
    """Return the number of texts that are not the same, in the same place, in both."""
    return sum(a != b for a, b in zip_longest(*(_in_order(each) for each in (one, other))))


def _in_order(element: Element | None) -> list[str]:
    return (
        [] if element is None else [_DIGITS.sub("", text) for each in element.itertext() if (text := str(each).strip())]
    )


def _texts(root: Element) -> set[str]:
    """Return the texts without digits, since a counter such as "11–20 of 60" differs in every window."""
    return set(_in_order(root))


def _follow(path: list[int], element: Element) -> Element:
    for place in path:
        element = element[place]
    return element
