"""A page's key to its marks and colours, such as "* emeritus" or 红色为博士生导师."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from extraction.document.elements import Element
from extraction.document.lines import Line
from extraction.fields.roles import role_in
from extraction.fields.titles import supervision
from extraction.lists.mentions import Mention

_SIGNS = "*＊#＃†‡§^▲△★☆◆◇※+"
_SIGN = re.compile(rf"([{_SIGNS}])\1{{0,2}}")
_EXPLAINED = re.compile(rf"(([{_SIGNS}])\2{{0,2}})[ \"”'’)）]{{0,2}}([^{_SIGNS},;，；。]{{2,70}})")
_COLOUR = re.compile(r"(?i)(?<![-\w])color ?: ?([^;]{1,30})")
_OF_COLOUR = re.compile(r"(?i)[色■●]|标[红蓝绿]|\b(?:colou?r\w*|red|blue|green|gr[ae]y|orange|purple)\b")
_LONGEST = 200  # characters of a line that may be a key
_WRAPPERS = 3

Legend = dict[str, str]


def legend_in(lines: Iterable[Line]) -> Legend:
    """Return the words that these lines give for each sign or colour. Of several, those about a role count."""
    explained = (each for line in lines if len(line.text) <= _LONGEST for each in _explained(line))
    return dict(sorted(explained, key=lambda each: is_about_role(each[1])))


def is_about_role(meaning: str) -> bool:
    return bool(role_in(meaning) or supervision(meaning))


def meanings(mention: Mention, legend: Legend) -> list[str]:
    """Return what the legend says of the signs beside this name, and of its colour."""
    if not legend:
        return []
    signs = [found[0] for found in _SIGN.finditer(f"{mention.before} {mention.rest[: _WRAPPERS + 1]}")]
    piece = next((each for each in mention.pieces or mention.line.pieces if mention.name[0] in each.text), None)
    return [legend[mark] for mark in [*signs, _colour(piece.element) if piece else ""] if mark in legend]


def _explained(line: Line) -> Iterator[tuple[str, str]]:
    yield from ((found[1], found[0].strip()) for found in _EXPLAINED.finditer(line.text))
    if _OF_COLOUR.search(line.text):
        for piece, following in zip(line.pieces, [*line.pieces[1:], None], strict=True):
            text = piece.text if role_in(piece.text) or not following else piece.text + following.text
            if colour := _colour(piece.element):
                yield colour, re.split("[,;，；。]", text.strip())[0]


def _colour(element: Element) -> str:
    for each in (element, *islice(element.iterancestors(), _WRAPPERS)):
        styled = _COLOUR.search(each.get("style", ""))
        if colour := styled[1] if styled else each.get("color"):
            return colour.replace(" ", "").lower()
    return ""
