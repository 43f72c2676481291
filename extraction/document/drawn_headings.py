"""Headings that are not one run of text: a picture's words, and Chinese written down a cell."""

from collections import Counter
from itertools import islice

from extraction.document.elements import Element
from extraction.document.lines import lines_of
from extraction.roles.phrases import group_role
from extraction.text.normalising import HAN_CHARACTER, plain

_LONGEST = 20  # characters


def write_out_headings(root: Element) -> None:
    """Put each such heading into the tree as plain text."""
    alts = {picture: plain(picture.get("alt", "")) for picture in root.iterfind(".//img[@alt]")}
    uses = Counter(alts.values())
    for picture, alt in alts.items():
        if uses[alt] == 1 and _stands_alone(picture) and _names_a_role(alt):
            picture.tail = alt
    for cell in list(root.iter("td", "th")):
        if _names_a_role(text := _written_down(cell)):
            cell[:], cell.text = [], text


def _names_a_role(text: str) -> bool:
    return 1 < len(text) <= _LONGEST and group_role(text) is not None


def _stands_alone(picture: Element) -> bool:
    parent = picture.getparent()
    is_alone = parent is not None and len(parent) == 1 and not f"{parent.text or ''}{picture.tail or ''}".strip()
    return is_alone and next(picture.iterancestors("a"), None) is None


def _written_down(cell: Element) -> str:
    """Return the cell's text if it has one ideograph in each line, or ""."""
    texts = list(islice(filter(None, map(str.strip, map(str, cell.itertext()))), _LONGEST + 1))
    is_spelled_out = 1 < len(texts) <= _LONGEST and all(map(HAN_CHARACTER.fullmatch, texts))
    return "".join(texts) if is_spelled_out and len(lines_of(cell, "")) == len(texts) else ""
