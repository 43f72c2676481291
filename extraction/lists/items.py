"""A line cut into the items that it enumerates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from extraction.document.labels import Label
from extraction.document.lines import Line, Piece
from extraction.text.name_shapes import Shape, shape_of
from extraction.text.names import leading_shape, split_name
from extraction.text.normalising import has_cjk, starts_cjk
from extraction.text.wordlists import any_of, words

_BRACKET = r"[(（\[【][^()（）\[\]【】]{0,80}[)）\]】]"
_HAN_ITEM = re.compile(rf"{_BRACKET}|[^\s、，,;；/|。：()（）\[\]【】]+")
_ALPHABETIC_ITEM = re.compile(rf"(?:{_BRACKET}|(?! and |(?<=:) )[^,;|•·、])+")
_INVERTED_ITEM = re.compile(rf"(?:{_BRACKET}|[^;|•])+")
_LONGEST_NAME = 25


def items_of(line: Line, start: int) -> Iterator[Piece]:
    """Yield the items from `start` on. A link is one item; other text is cut at its separators."""
    skipped = len(line.text[:start].replace(" ", ""))
    for target, group in groupby(line.pieces, target_of):
        pieces = list(group)
        text = line.text if len(pieces) == len(line.pieces) == 1 else _spaced(pieces)
        while skipped and text:
            text, skipped = text[1:].lstrip(), skipped - 1
        whole_link = target is not None and "、" not in text
        yield from (replace(pieces[0], text=item) for item in ([text] if whole_link else _cut_up(text)) if item)


def target_of(piece: Piece) -> object:
    """Return what tells the piece's link from others. Two links to one page are one, as an editor leaves them."""
    if piece.anchor is None:
        return None
    href = piece.anchor.get("href", "")
    return piece.anchor if len(href) < 2 or href.startswith("javascript") else href


def _spaced(pieces: list[Piece]) -> str:
    """Return the pieces' text, with a bar before each name that only styling keeps apart from the last."""
    parts: list[str] = []
    for piece in pieces:
        text = " ".join(piece.text.split())
        whole = len(text) > 1 and leading_shape(text) >= Shape.FAIR and piece.anchor is None
        parts.append(f"|{text}" if whole and parts else piece.text)
    return " ".join("".join(parts).split())


def _cut_up(text: str) -> list[str]:
    if not has_cjk(text):
        pattern = _INVERTED_ITEM if ";" in text else _ALPHABETIC_ITEM
        return [item.strip().removeprefix("and ") for item in pattern.findall(text)]
    items: list[str] = []
    for found in _HAN_ITEM.finditer(text):
        item, is_spaced = found[0], text[found.start() - 1].isspace() and text[found.start() - 2].isalpha()
        if items and (is_spaced or not starts_cjk(item)) and _continues(items[-1], item):
            items[-1] += f" {item}"
        else:
            items += _unjoined(item)
    return items


def _unjoined(item: str) -> list[str]:
    """Return the two Chinese names that a missing separator has joined, or else the item itself.

    >>> _unjoined("林知远沈若溪"), _unjoined("欧阳清和")
    (['林知远', '沈若溪'], ['欧阳清和'])
    """
    if len(item) not in (5, 6) or shape_of(item) >= Shape.FAIR:
        return [item]
    halves = ([item[:cut], item[cut:]] for cut in (3, 2))
    return next((pair for pair in halves if all(shape_of(half) is Shape.STRONG for half in pair)), [item])


def _continues(before: str, item: str) -> bool:
    """Return whether a space between the two is inside a name: `王 湛`, `山田 太郎`, `Ann Lee`."""
    if not starts_cjk(before):
        return before[-1].isalpha() and item[0].isalpha() and not starts_cjk(item) and len(before) < _LONGEST_NAME
    return " " not in before and len(split_name(f"{before} {item}").name) > len(before)


def with_labels_apart(text: str) -> str:
    """Return the text with a space before each label that is glued to the words before it.

    >>> with_labels_apart("林知远研究方向：数据库讲授课程：编译原理")
    '林知远 研究方向：数据库 讲授课程：编译原理'
    """
    if text.isascii() or ("：" not in text and ":" not in text):
        return text
    return _labels().sub(lambda found: f" {found[0]}" if has_cjk(text[: found.start()][-2:-1]) else found[0], text)


@cache
def _labels() -> re.Pattern[str]:
    labels = (word for word in words("labels", *Label) if starts_cjk(word) and len(word) > 1)
    return re.compile(f"{any_of(filter(starts_cjk, words('labels', 'qualifiers')))}{{0,3}}{any_of(labels)}[:：]")
