"""The page as short lines of visible text, each tied to its elements."""

import re
import zlib
from dataclasses import dataclass
from itertools import islice, pairwise

from lxml import etree

from extraction import limits
from extraction.document.decode import decode
from extraction.document.disguises import disguised_text
from extraction.document.script_data import add_script_data, name_photos
from extraction.document.urls import web_url
from extraction.fields.text import plain, visible
from extraction.fields.wordlists import word_set
from extraction.gaps import Gap, GapKind
from extraction.records import Page

Element = etree._Element

_INLINE = word_set("inline-tags")
_UNSEEN = frozenset(["script", "style", "title", "template", "svg", "select", "iframe", "object", "noembed"])
_EARLY_END = re.compile(r"(?i)</(?:body|html)\s{0,20}>")
# Left open, these would hide the rest of the page.
_SWALLOWING = re.compile(r"(?i)<(/?)(title|textarea|iframe|select|object|svg|template|noembed|noframes|xmp)(?=[\s/>])")


@dataclass(slots=True, eq=False)
class Piece:
    """One text node. `path` is a hash of the tags above it, and `anchor` the nearest `<a>` around it."""

    text: str
    element: Element
    path: int
    anchor: Element | None


@dataclass(slots=True, eq=False)
class Line:
    """The text between two block borders or `<br>`s. `element` is its block, and `number` its index in the outline."""

    number: int
    text: str
    pieces: list[Piece]
    element: Element
    path: int


@dataclass(slots=True, eq=False)
class Outline:
    """`base` is what relative links resolve against. `gaps` says what of the page could not be read."""

    url: str
    base: str
    title: str
    root: Element
    lines: list[Line]
    gaps: list[Gap]
    rendered: bool = False


def outline_of(page: Page) -> Outline:
    gaps: list[Gap] = []
    if len(page.body) > limits.PAGE_BYTES:
        gaps.append(Gap(kind=GapKind.LIMIT, url=page.url, reason=f"the page is over {limits.PAGE_BYTES:,} bytes"))
    root, cut = _parse("" if gaps else decode(page.body, page.headers.get("content-type", "")))
    if cut:
        reason = f"tags nest over {limits.NESTING:,} deep, so the rest of the page is unread"
        gaps.append(Gap(kind=GapKind.LIMIT, url=page.url, reason=reason))
    if _cut_links(root):
        reason = f"the page has over {limits.LINKS:,} links, so the rest of it is unread"
        gaps.append(Gap(kind=GapKind.LIMIT, url=page.url, reason=reason))
    name_photos(root)
    add_script_data(root)
    base = next((web_url(tag.get("href", ""), page.url) for tag in root.iter("base") if tag.get("href")), None)
    title = plain(root.findtext(".//title") or "")
    return Outline(page.url, base or page.url, title, root, _lines(root), gaps, page.rendered)


def _parse(text: str) -> tuple[Element, bool]:
    parser = etree.HTMLParser(recover=True, huge_tree=True, encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(_mended(text).encode(errors="replace") or b"<html/>", parser)
    cut = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)
    return (etree.Element("html") if root is None else root), cut


def _mended(text: str) -> str:
    """Without early ends of the page, and with the comments and tags that are never closed made harmless."""
    text = _EARLY_END.sub("", text.replace("\x00", ""))
    closed = max(text.rfind("-->"), 0)
    text = text[:closed] + text[closed:].replace("<!--", "")
    unclosed: dict[str, list[re.Match[str]]] = {}
    for tag in _SWALLOWING.finditer(text):
        if tag[1]:
            unclosed.pop(tag[2].lower(), None)
        else:
            unclosed.setdefault(tag[2].lower(), []).append(tag)
    parts, done = [], 0
    for start, end in sorted(tag.span() for opened in unclosed.values() for tag in opened):
        parts += [text[done:start], "<span"]
        done = end
    return "".join([*parts, text[done:]])


def _cut_links(root: Element) -> bool:
    """Take the first link too many out of the tree, with all that follows it."""
    last = next(islice(root.iter("a"), limits.LINKS, None), None)
    if last is None:
        return False
    last.clear()
    for element in [last, *last.iterancestors()]:
        element.tail = None
        if (parent := element.getparent()) is not None:
            del parent[parent.index(element) + 1 :]
    return True


def _lines(root: Element) -> list[Line]:
    """Walk without recursion: pages nest deeper than Python's stack."""
    lines: list[Line] = []
    pieces: list[Piece] = []
    stack: list[tuple[Element, int, Element | None, Element, int]] = [(root, 0, None, root, 0)]
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        _, path, anchor, block, block_path = stack[-1]
        if pieces and tag not in _INLINE and tag not in _UNSEEN:
            if line_text := _joined(pieces):
                lines.append(Line(len(lines), line_text, [p for p in pieces if p.text.strip()], block, block_path))
            pieces = []
        if event == "start":
            path = zlib.crc32(tag.encode(), path)
            own_block = (block, block_path) if tag in _INLINE else (element, path)
            stack.append((element, path, element if tag == "a" else anchor, own_block[0], own_block[1]))
            text = "" if tag in _UNSEEN else disguised_text(element)
            if text is None:
                text = element.text
            else:
                walker.skip_subtree()
        else:
            stack.pop()
            text = element.tail
        if text and (pieces or not text.isspace()):
            pieces.append(Piece(visible(text), *stack[-1][:3]))
    return lines


def _joined(pieces: list[Piece]) -> str:
    """Join text nodes as a browser shows them, but keep apart what only styling separates: `Ann Lee` `Professor`."""
    parts = [pieces[0].text]
    for before, piece in pairwise(pieces):
        two_links = piece.anchor is not before.anchor and piece.anchor is not None and before.anchor is not None
        new_word = before.text[-1:].islower() and piece.text[:1].isupper()
        parts.append(f" {piece.text}" if two_links or new_word else piece.text)
    return " ".join("".join(parts).split())
