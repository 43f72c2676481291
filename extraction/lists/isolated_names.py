"""People outside any repeated structure: a head of department, a section of two, a last page of one."""

import re
from collections.abc import Collection, Iterator, Sequence

from extraction.document.captions import has_heading_tag, names_people
from extraction.document.layout import Layout
from extraction.fields.name_shapes import Shape
from extraction.fields.text import starts_cjk
from extraction.lists.families import is_corroborated, is_introduced
from extraction.lists.mentions import Mention

_HOUSE_NUMBER = re.compile(r"\d{4}")
_ADDRESS_REACH = 120


class IsolatedNames:
    """With no slot to vouch for them, each needs evidence of their own."""

    def __init__(self, layout: Layout, listed: Sequence[Mention], menus: Collection[int], about_people: bool) -> None:
        self._layout, self._menus = layout, menus
        self._lines = {each.line.number for each in listed}
        self._styles = {each.styles for each in listed}
        self._among = range(min(self._lines), max(self._lines)) if listed else range(0)
        self._only_list = about_people and not listed

    def among(self, mentions: Sequence[Mention]) -> Iterator[Mention]:
        likely = [mention for mention in mentions if mention.shape >= Shape.FAIR]
        named = self._lines | {mention.line.number for mention in likely}
        for mention in likely:
            if not (self._is_menu_entry(mention, named) or _is_postal(mention)) and self._is_person(mention):
                self._lines.add(mention.line.number)
                self._styles.add(mention.styles)
                yield mention

    def _is_person(self, mention: Mention) -> bool:
        number, corroborated = mention.line.number, is_corroborated(mention, self._layout)
        follows = bool(mention.pieces) or not self._lines.isdisjoint((number - 1, number + 1))
        introduced = mention.is_bare and (
            follows or (number - 1 not in self._menus and is_introduced(mention, self._layout))
        )
        set_off = mention.anchor is not None or has_heading_tag(mention.line)
        if mention.shape is Shape.STRONG:
            expected = number in self._among or (self._only_list and mention.anchor is not None)
            return introduced or corroborated or (expected and mention.is_bare)
        if starts_cjk(mention.name):
            return (
                introduced or mention.is_titled or (mention.is_bare and (corroborated or (self._only_list and set_off)))
            )
        # Two capitalised words are next to no evidence.
        fits = introduced or (set_off and (self._only_list or mention.styles in self._styles))
        return mention.is_titled or (fits and corroborated)

    def _is_menu_entry(self, mention: Mention, named: set[int]) -> bool:
        """A bare link between like links that are no names."""
        number, path = mention.line.number, mention.line.pieces[0].path
        if number in self._menus:
            return True
        beside = self._layout.lines[max(number - 2, 0) : number + 3]
        others = sum(line.pieces[0].path == path and line.number not in named for line in beside)
        return (
            mention.anchor is not None
            and others > 1
            and not mention.is_titled
            and not is_corroborated(mention, self._layout)
        )


def _is_postal(mention: Mention) -> bool:
    """Streets and buildings are named after people."""
    rest = mention.rest[:_ADDRESS_REACH]
    return bool(_HOUSE_NUMBER.search(rest)) and "@" not in rest and not names_people(rest)
