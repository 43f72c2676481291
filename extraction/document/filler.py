"""Shortening a huge page by cutting out the middle of long stretches that can't list anyone."""

import re
from functools import lru_cache
from itertools import groupby

from extraction.document.lines import Line
from extraction.text.name_shapes import Shape
from extraction.text.names import leading_shape
from extraction.text.normalising import HAN

_FEWEST_LINES = 5_000  # a shorter page costs little, and is read whole
_KEPT = 100  # lines at each end of a stretch, where a record may end or a heading stand
_OTHER_SCRIPT = re.compile(rf"[^\W\x00-\x7f{HAN}]")  # the rules may miss its names, which a model would find
_LIKE_PROSE = re.compile(r"\d|[.。!！?？]$")
_NUMBER = re.compile(r"\d+")


def without_filler(lines: list[Line]) -> list[Line]:
    """Return the lines that are worth reading, numbered anew."""
    if len(lines) < _FEWEST_LINES:
        return lines
    kept: list[Line] = []
    for is_filler, group in groupby(lines, _is_filler):
        stretch = list(group)
        kept += stretch[:_KEPT] + stretch[_KEPT:][-_KEPT:] if is_filler else stretch
    for number, line in enumerate(kept):
        line.number = number
    return kept


def _is_filler(line: Line) -> bool:
    has_link = any(piece.anchor is not None for piece in line.pieces)
    return not (has_link or line.pictures) and _names_nobody(_NUMBER.sub("1", line.text))


@lru_cache(maxsize=1024)
def _names_nobody(text: str) -> bool:
    if "@" in text or _OTHER_SCRIPT.search(text):
        return False
    shape = leading_shape(text.title() if text.islower() else text)
    return shape is Shape.NONE or (shape is Shape.WEAK and bool(text.islower() or _LIKE_PROSE.search(text)))
