"""The page as short lines of visible text, each tied to its elements."""

import zlib
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from lxml import etree

from extraction import limits
from extraction.document.disguises import disguised_text
from extraction.document.elements import Element, style_of
from extraction.text.email_notes import NO_NOTES, EmailNotes
from extraction.text.normalising import visible
from extraction.text.wordlists import words

_INLINE = words("page", "inline-tags")
_UNSEEN = frozenset(["script", "style", "title", "template", "svg", "select", "iframe", "object", "noembed"])
_SMART_TAGS = ("st1:", "st2:")  # which Word puts round dates, places and measures in mid-sentence
_MOST_PICTURES = 4  # after one line; more are a gallery
_MOST_LEADING_PIECES = 40  # of text before a picture; more are a page without lines


@dataclass(slots=True, eq=False)
class Piece:
    """One text node. `path` is a hash of the tags above it, and `anchor` the nearest `<a>` around it."""

    text: str
    element: Element
    path: int
    anchor: Element | None


@dataclass(slots=True, eq=False)
class Picture:
    """An `<img>` with no text. `lead` is its line's text before it, and `base` what its `src` resolves against."""

    element: Element
    lead: str
    base: str


@dataclass(slots=True, eq=False)
class Line:
    """The text between two block borders or `<br>`s. `element` is its block, and `number` its index in the outline."""

    number: int
    text: str
    pieces: list[Piece]
    element: Element
    path: int
    pictures: tuple[Picture, ...] = ()  # in the line, or between it and the next
    email_notes: EmailNotes = NO_NOTES  # what its page says about reading emails

    @property
    def is_link(self) -> bool:
        return all(piece.anchor is not None and piece.anchor.get("href") for piece in self.pieces)

    @property
    def markup(self) -> Hashable:
        """The same for lines that are marked up alike."""
        return self.pieces[0].path, style_of(self.element)


def lines_of(root: Element, base: str) -> list[Line]:
    """Return the lines in order. The walk has no recursion, since pages nest deeper than Python's stack."""
    lines: list[Line] = []
    pieces: list[Piece] = []
    pictures: list[tuple[int, Picture]] = []  # each with the number of its line
    # For each open element: itself, its path, the link around it, its block, and the path of that block.
    stack: list[tuple[Element, int, Element | None, Element, int]] = [(root, 0, None, root, 0)]
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        _, path, anchor, block, block_path = stack[-1]
        is_inline = tag in _INLINE or tag.startswith(_SMART_TAGS)
        if pieces and not is_inline and tag not in _UNSEEN:
            if line_text := _joined(pieces):
                lines.append(Line(len(lines), line_text, [p for p in pieces if p.text.strip()], block, block_path))
            pieces = []
        if event == "start":
            path = zlib.crc32(tag.encode(), path)
            own_block = (block, block_path) if is_inline else (element, path)
            stack.append((element, path, element if tag == "a" else anchor, own_block[0], own_block[1]))
            text = "" if tag in _UNSEEN else disguised_text(element)
            if text is None:
                text = element.text
                if tag == "img" and len(pieces) <= _MOST_LEADING_PIECES:
                    lead = _joined(pieces) if pieces else "".join(line.text for line in lines[-1:])
                    pictures.append((len(lines) - (not pieces), Picture(element, lead, base)))
            else:
                walker.skip_subtree()
        else:
            stack.pop()
            text = element.tail
        if text and (pieces or not text.isspace()):
            pieces.append(Piece(visible(text), *stack[-1][:3]))
    _attach(pictures, lines)
    return lines


def cut_text(lines: list[Line]) -> bool:
    """Take out the line that passes the limit on text, with all that follow it. Return whether there was one."""
    ends = accumulate(len(line.text) for line in lines)
    first = next((number for number, end in enumerate(ends) if end > limits.CHARACTERS), None)
    if first is not None:
        del lines[first:]
    return first is not None


def _attach(pictures: list[tuple[int, Picture]], lines: list[Line]) -> None:
    for number, picture in pictures:
        if 0 <= number < len(lines) and len(lines[number].pictures) < _MOST_PICTURES:
            lines[number].pictures += (picture,)


def _joined(pieces: list[Piece]) -> str:
    """Join text nodes as a browser shows them, but keep apart what only styling separates: `Ann Lee` `Professor`."""
    parts = [pieces[0].text]
    for before, piece in pairwise(pieces):
        two_links = piece.anchor is not before.anchor and piece.anchor is not None and before.anchor is not None
        new_word = before.text[-1:].islower() and piece.text[:1].isupper()
        parts.append(f" {piece.text}" if two_links or new_word else piece.text)
    return " ".join("".join(parts).split())
