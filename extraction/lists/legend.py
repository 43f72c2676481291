"""A page's key to its marks and colours, such as "* emeritus" or 红色为博士生导师."""

import re
from collections.abc import Iterable, Iterator

from extraction.document.elements import Element, and_ancestors
from extraction.document.lines import Line
from extraction.lists.mentions import Mention
from extraction.roles.phrases import role_in
from extraction.roles.titles import supervision
from extraction.text.clauses import clauses

_SIGNS = "*＊#＃†‡§^▲△★☆◆◇※+"
_SIGN = re.compile(rf"([{_SIGNS}])\1{{0,2}}")
_EXPLAINED = re.compile(rf"(([{_SIGNS}])\2{{0,2}})[ \"”'’)）]{{0,2}}([^{_SIGNS},;，；。]{{2,70}})")
_COLOUR = re.compile(r"(?i)(?<![-\w])color ?: ?([^;]{1,30})")
_OF_COLOUR = re.compile(r"(?i)[色■●]|标[红蓝绿]|\b(?:colou?r\w*|red|blue|green|gr[ae]y|orange|purple)\b")
# In the order of their channels. A key may name its colour without showing it.
_HUES = {
    hue: re.compile(rf"(?i){han}色|标{han}|\bin {hue}\b")
    for hue, han in {"red": "红", "green": "绿", "blue": "蓝"}.items()
}
_DARK = 48  # of 255; below it a tint passes for black
_LONGEST = 200  # characters of a line that may be a key
_WRAPPERS = 3
_SIGN_REACH = 4  # characters after a name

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
    signs = [found[0] for found in _SIGN.finditer(f"{mention.before} {mention.rest[:_SIGN_REACH]}")]
    piece = next((each for each in mention.pieces or mention.line.pieces if mention.name[0] in each.text), None)
    colour = _colour(piece.element) if piece else ""
    return [legend[mark] for mark in [*signs, colour if colour in legend else _hue(colour)] if mark in legend]


def _explained(line: Line) -> Iterator[tuple[str, str]]:
    yield from ((found[1], found[0].strip()) for found in _EXPLAINED.finditer(line.text))
    if _OF_COLOUR.search(line.text):
        for piece, following in zip(line.pieces, [*line.pieces[1:], None], strict=True):
            text = piece.text if role_in(piece.text) or not following else piece.text + following.text
            if colour := _colour(piece.element):
                yield colour, clauses(text.strip())[0]
        for clause in clauses(line.text):
            yield from ((hue, clause.strip()) for hue, named in _HUES.items() if named.search(clause))


def _hue(colour: str) -> str:
    """Return the primary colour that a CSS colour plainly is, if any.

    >>> _hue("#c00"), _hue("rgb(0,0,255)"), _hue("#333333")
    ('red', 'blue', '')
    """
    if re.fullmatch("#(?:[0-9a-f]{3}){1,2}", colour):
        levels = list(bytes.fromhex(colour[1:] if len(colour) > 4 else "".join(2 * digit for digit in colour[1:])))
    elif len(levels := [int(level) for level in re.findall(r"\d+", colour)[:3]]) < 3:
        return colour
    return list(_HUES)[levels.index(max(levels))] if max(levels) > 2 * sorted(levels)[1] + _DARK else ""


def _colour(element: Element) -> str:
    for each in and_ancestors(element, _WRAPPERS):
        styled = _COLOUR.search(each.get("style", ""))
        if colour := styled[1] if styled else each.get("color"):
            return colour.replace(" ", "").lower()
    return ""
